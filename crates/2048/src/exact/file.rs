//! A solution as a file. `docs/reference/formats.md` has the format.

use std::io::{self, Read, Write};

use tilewright_core::{Invalid, ModelKind, read_array};

use super::shape::Shape;
use super::solution::{Layer, Solution};

/// The values hardly compress, so a higher level only takes longer.
const ZSTD_LEVEL: i32 = 1;
/// What reading may allocate. A 3×3 has about 1,000 layers and 31 million boards.
const MAX_BOARDS: usize = 1 << 25;
const BYTES_PER_BOARD: usize = size_of::<(u64, f64)>();

impl Solution {
    pub(crate) const KIND: ModelKind = ModelKind { name: "2048-solution", version: 1 };

    /// Saves it.
    pub fn write(&self, file: impl Write) -> io::Result<()> {
        Self::KIND.write(file, ZSTD_LEVEL, |out| {
            out.write_all(&[self.shape.rows, self.shape.cols])?;
            out.write_all(&self.four_probability.to_le_bytes())?;
            out.write_all(&(self.layers.len() as u16).to_le_bytes())?;
            self.layers.iter().try_for_each(|Layer { boards, values }| {
                out.write_all(&(boards.len() as u32).to_le_bytes())?;
                let gaps = boards
                    .iter()
                    .zip([&0].into_iter().chain(boards))
                    .map(|(board, last)| board - last);
                let words = gaps.chain(values.iter().map(|value| value.to_bits()));
                out.write_all(words.map(u64::to_le_bytes).collect::<Vec<_>>().as_flattened())
            })
        })
    }

    /// Loads a file, unless it would take more than `max_bytes` in memory.
    pub fn read(file: impl Read, max_bytes: usize) -> Result<Self, Invalid> {
        Self::KIND.read(file, |file| {
            let [rows, cols] = read_array(file)?;
            let shape = Shape::new(rows.into(), cols.into()).map_err(io::Error::other)?;
            let four_probability = f64::from_le_bytes(read_array(file)?);
            if !(0.0..=1.0).contains(&four_probability) {
                return Err(io::Error::other("its odds of a 4 are not from 0 to 1"));
            }
            let count = u16::from_le_bytes(read_array(file)?);
            let mut room = MAX_BOARDS.min(max_bytes / BYTES_PER_BOARD);
            if u32::from(count) > 2 << (rows * cols + 1) {
                return Err(io::Error::other("it has more layers than its board can reach"));
            }
            let layers =
                (0..count).map(|_| read_layer(file, &mut room)).collect::<Result<_, _>>()?;
            Ok(Self { shape, four_probability, layers })
        })
    }
}

fn read_layer(file: &mut dyn Read, room: &mut usize) -> io::Result<Layer> {
    let count = u32::from_le_bytes(read_array(file)?) as usize;
    *room = room.checked_sub(count).ok_or(io::ErrorKind::OutOfMemory)?;
    let mut last = 0_u64;
    let boards = read_words(file, count, |gap| {
        last = last.wrapping_add(gap);
        last
    })?;
    let values = read_words(file, count, f64::from_bits)?;
    let is_score = |value| (0.0..f64::INFINITY).contains(value);
    if !boards.is_sorted_by(|a, b| a < b) || !values.iter().all(is_score) {
        return Err(io::Error::other("its boards are out of order, or a value is no score"));
    }
    Ok(Layer { boards, values })
}

fn read_words<T>(
    file: &mut dyn Read,
    count: usize,
    mut decode: impl FnMut(u64) -> T,
) -> io::Result<Vec<T>> {
    let (mut items, mut buffer) = (Vec::new(), [[0; 8]; 1024]);
    items.try_reserve_exact(count)?;
    while items.len() < count {
        let words = &mut buffer[..(count - items.len()).min(1024)];
        file.read_exact(words.as_flattened_mut())?;
        items.extend(words.iter().map(|&word| decode(u64::from_le_bytes(word))));
    }
    Ok(items)
}
