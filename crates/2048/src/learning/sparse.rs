//! A network's weights in its file: pruned, and rounded to whole steps.
//!
//! `docs/reference/formats.md` has the format. Like things lie together, to compress well.

use std::io::{self, BufReader, Read, Write};

use tilewright_core::read_array;

/// `weights` has indices, ascending, and their weights. All others are 0.
pub fn write(out: &mut dyn Write, weights: &[(u32, i16)]) -> io::Result<()> {
    out.write_all(&(weights.len() as u32).to_le_bytes())?;
    let (mut gaps, mut low, mut high, mut next) = (Vec::new(), Vec::new(), Vec::new(), 0);
    for &(index, weight) in weights {
        let gap = index - next;
        gaps.extend(std::iter::repeat_n(u8::MAX, gap as usize / 255).chain([(gap % 255) as u8]));
        let [low_byte, high_byte] = (weight << 1 ^ weight >> 15).to_le_bytes();
        low.push(low_byte);
        high.push(high_byte);
        next = index + 1;
    }
    [gaps, low, high].iter().try_for_each(|stream| out.write_all(stream))
}

/// One of a weight's two bytes. They lie far apart in the file, so a weight is decoded in place.
#[derive(Clone, Copy)]
pub enum Byte {
    Low(u8),
    High(u8),
}

impl Byte {
    #[inline(always)]
    pub fn applied_to(self, weight: i16) -> i16 {
        match self {
            Self::Low(low) => low.into(),
            Self::High(high) => {
                let zigzag = u16::from_le_bytes([weight as u8, high]);
                (zigzag >> 1) as i16 ^ -((zigzag & 1) as i16)
            }
        }
    }
}

/// Reads the rest of a file, and hands `keep` each byte with its weight's index, which is below
/// `size`. It needs only a bit of memory for each weight.
pub fn read(file: &mut dyn Read, size: usize, mut keep: impl FnMut(u32, Byte)) -> io::Result<()> {
    let count = u32::from_le_bytes(read_array(file)?);
    let mut bytes = BufReader::new(file).bytes();
    let mut next_byte = || bytes.next().unwrap_or_else(|| Err(wrong_size()));
    let present = read_indices(count, size, &mut next_byte)?;
    for is_high in [false, true] {
        for (first, mut bits) in (0..).step_by(64).zip(present.iter().copied()) {
            while bits != 0 {
                let byte = next_byte()?;
                let byte = if is_high { Byte::High(byte) } else { Byte::Low(byte) };
                keep(first + bits.trailing_zeros(), byte);
                bits &= bits - 1;
            }
        }
    }
    if bytes.next().transpose()?.is_some() { Err(wrong_size()) } else { Ok(()) }
}

/// The indices of the weights that the file holds, as a set of bits.
fn read_indices(
    count: u32,
    size: usize,
    mut next_byte: impl FnMut() -> io::Result<u8>,
) -> io::Result<Vec<u64>> {
    let (mut present, mut index, mut left) = (vec![0_u64; size.div_ceil(64)], 0, count);
    while left > 0 {
        let gap = next_byte()?;
        index += usize::from(gap);
        if index >= size {
            return Err(wrong_size());
        }
        if gap != u8::MAX {
            present[index / 64] |= 1 << (index % 64);
            (index, left) = (index + 1, left - 1);
        }
    }
    Ok(present)
}

fn wrong_size() -> io::Error {
    io::Error::other("its weights do not fit the network")
}
