//! A solution as a file. `docs/exact.md` has the format.

use std::io::{self, Read, Write};

use tilewright_core::{Invalid, ModelKind, read_array};

use super::shape::Shape;
use super::solution::{Layer, Solution};

/// The values hardly compress, so a higher level only takes longer.
const ZSTD_LEVEL: i32 = 1;
/// What reading may allocate. A 3×3 has about 1,000 layers and 31 million boards.
const MOST_BOARDS: usize = 1 << 25;

impl Solution {
    pub const KIND: ModelKind = ModelKind { name: "2048-solution", version: 1 };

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

    pub fn read(file: impl Read) -> Result<Self, Invalid> {
        Self::KIND.read(file, |file| {
            let [rows, cols] = read_array(file)?;
            let shape = Shape::new(rows.into(), cols.into()).map_err(io::Error::other)?;
            let four_probability = f64::from_le_bytes(read_array(file)?);
            if !(0.0..=1.0).contains(&four_probability) {
                return Err(io::Error::other("its odds of a 4 are not from 0 to 1"));
            }
            let (count, mut room) = (u16::from_le_bytes(read_array(file)?), MOST_BOARDS);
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
    *room = room.checked_sub(count).ok_or_else(|| io::Error::other("it has too many boards"))?;
    // Memory grows with what the file holds, not with what it claims.
    let mut bytes = Vec::new();
    if file.take(16 * count as u64).read_to_end(&mut bytes)? < 16 * count {
        return Err(io::ErrorKind::UnexpectedEof.into());
    }
    let (gaps, values) = bytes.as_chunks().0.split_at(count);
    let mut last = 0_u64;
    let next_board = |&gap| {
        last = last.wrapping_add(u64::from_le_bytes(gap));
        last
    };
    let boards: Vec<_> = gaps.iter().map(next_board).collect();
    let values: Vec<_> = values.iter().copied().map(f64::from_le_bytes).collect();
    if !boards.is_sorted() || !values.iter().all(|value| (0.0..f64::INFINITY).contains(value)) {
        return Err(io::Error::other("its boards are out of order, or a value is no score"));
    }
    Ok(Layer { boards, values })
}
