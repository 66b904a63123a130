//! A solution as a file. `docs/reference/formats.md` has the format.

use std::io::{self, BufRead, BufReader, Read, Write};

use tilewright_core::{Invalid, ModelKind, read_array};

use super::solution::{Layer, Solution, largest_target, solvable_shape};
use crate::bitboard::Bitboard;
use crate::shape::Shape;

pub(super) const WHOLE: ModelKind = ModelKind { name: "2048-solution", version: 1 };
const ABRIDGED: ModelKind = ModelKind { name: "2048-abridged-solution", version: 1 };
/// Unrounded values hardly compress, so a higher level only takes longer.
const ZSTD_LEVEL: i32 = 1;
const ABRIDGED_ZSTD_LEVEL: i32 = 16;
/// What reading may allocate. A 3×3 has about 1,000 layers and 31 million boards.
const MAX_BOARDS: usize = 1 << 25;
const WORDS_PER_READ: usize = 1024;

impl Solution {
    /// Whether a file that starts with these bytes claims to be one.
    pub(crate) fn begins(start: &[u8]) -> bool {
        WHOLE.begins(start) || ABRIDGED.begins(start)
    }

    /// Saves it.
    pub fn write(&self, file: impl Write) -> io::Result<()> {
        let (kind, level) =
            if self.is_abridged { (ABRIDGED, ABRIDGED_ZSTD_LEVEL) } else { (WHOLE, ZSTD_LEVEL) };
        kind.write(file, level, |out| {
            out.write_all(&[self.shape.rows, self.shape.cols])?;
            out.write_all(&self.four_probability.to_le_bytes())?;
            out.write_all(&(self.layers.len() as u16).to_le_bytes())?;
            self.layers.iter().try_for_each(|Layer { boards, values, chances }| {
                out.write_all(&(boards.len() as u32).to_le_bytes())?;
                if self.is_abridged {
                    out.write_all(&[chances.len() as u8])?;
                }
                let gaps = boards
                    .iter()
                    .zip([&0].into_iter().chain(boards))
                    .map(|(board, last)| board - last);
                let words = gaps.chain(values.iter().map(|value| value.to_bits()));
                out.write_all(words.map(u64::to_le_bytes).collect::<Vec<_>>().as_flattened())?;
                // High bytes apart from low ones compress better.
                let planes = chances.iter().flat_map(|column| {
                    [0, 1].map(|byte| column.iter().map(move |chance| chance.to_be_bytes()[byte]))
                });
                out.write_all(&planes.flatten().collect::<Vec<_>>())
            })
        })
    }

    /// Loads a file, unless it would take more than `max_bytes` in memory.
    pub fn read(file: impl Read, max_bytes: usize) -> Result<Self, Invalid> {
        let mut file = BufReader::new(file);
        let is_abridged = ABRIDGED.begins(file.fill_buf().unwrap_or_default());
        let kind = if is_abridged { ABRIDGED } else { WHOLE };
        kind.read(file, |file| {
            let [rows, cols] = read_array(file)?;
            let shape = solvable_shape(rows.into(), cols.into()).map_err(io::Error::other)?;
            let four_probability = f64::from_le_bytes(read_array(file)?);
            if !(0.0..=1.0).contains(&four_probability) {
                return Err(io::Error::other("its odds of a 4 are not from 0 to 1"));
            }
            let count = u16::from_le_bytes(read_array(file)?);
            if u32::from(count) > 2 << (rows * cols + 1) {
                return Err(io::Error::other("it has more layers than its board can reach"));
            }
            let (mut layers, mut total, mut bytes) = (Vec::new(), 0_usize, 0);
            for number in 0..u32::from(count) {
                let boards = u32::from_le_bytes(read_array(file)?) as usize;
                total = total.saturating_add(boards);
                if total > MAX_BOARDS {
                    return Err(io::Error::other("it has too many boards"));
                }
                let [targets] = if is_abridged { read_array(file)? } else { [0] };
                if targets >= largest_target(shape) {
                    return Err(io::Error::other("it has chances of too many tiles"));
                }
                bytes += boards * Layer::bytes_per_board(targets.into());
                if bytes > max_bytes {
                    return Err(io::ErrorKind::OutOfMemory.into());
                }
                let mut layer = read_layer(file, shape, 2 * number, boards)?;
                layer.chances =
                    (0..targets).map(|_| read_chances(file, boards)).collect::<Result<_, _>>()?;
                layers.push(layer);
            }
            Ok(Self { shape, four_probability, layers, is_abridged })
        })
    }
}

/// Refuses the first board that cannot be in the layer, since nonsense can compress to almost nothing.
fn read_layer(file: &mut dyn Read, shape: Shape, tile_sum: u32, count: usize) -> io::Result<Layer> {
    let mut last = 0_u64;
    let boards = read_words(file, count, |gap| {
        last = last.checked_add(gap).filter(|_| gap > 0).ok_or("its boards are out of order")?;
        let belongs = shape.tile_sum(Bitboard(last)) == Some(tile_sum);
        belongs.then_some(last).ok_or("a board does not belong in its layer")
    })?;
    let values = read_words(file, count, |bits| {
        let value = f64::from_bits(bits);
        (0.0..f64::INFINITY).contains(&value).then_some(value).ok_or("a value is no score")
    })?;
    Ok(Layer { boards, values, chances: Vec::new() })
}

fn read_chances(file: &mut dyn Read, count: usize) -> io::Result<Vec<u16>> {
    let mut bytes = vec![0; 2 * count];
    file.read_exact(&mut bytes)?;
    let (high, low) = bytes.split_at(count);
    Ok(high.iter().zip(low).map(|(&high, &low)| u16::from_be_bytes([high, low])).collect())
}

/// Takes memory as the words arrive, and never more than `count` of them need.
fn read_words<T>(
    file: &mut dyn Read,
    count: usize,
    mut decode: impl FnMut(u64) -> Result<T, &'static str>,
) -> io::Result<Vec<T>> {
    let (mut items, mut buffer) = (Vec::new(), [[0; 8]; WORDS_PER_READ]);
    while let left @ 1.. = count - items.len() {
        let words = &mut buffer[..left.min(WORDS_PER_READ)];
        file.read_exact(words.as_flattened_mut())?;
        if items.capacity() - items.len() < words.len() {
            items.try_reserve_exact(items.len().clamp(words.len(), left))?;
        }
        for &word in &*words {
            items.push(decode(u64::from_le_bytes(word)).map_err(io::Error::other)?);
        }
    }
    Ok(items)
}
