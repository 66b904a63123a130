//! A trained network as a file: pruned, and rounded to whole steps.
//!
//! `docs/reference/formats.md` has the format. Like things lie together, to compress well.

use std::io::{self, BufReader, Read, Write};

use tilewright_core::{Invalid, ModelKind, read_array};

use super::huge_array::HugeArray;
use super::tuples::{ALL_WEIGHTS, LONG_WEIGHTS, SHORT_WEIGHTS, relocated};

const KIND: ModelKind = ModelKind { name: "2048-network", version: 1 };
/// What a weight of 1 stands for. Coarser rounding hurts more than pruning does.
pub const STEP: f32 = 1.0 / 4096.0;
const ZSTD_LEVEL: i32 = 16;

#[derive(Debug, PartialEq)]
pub struct Model {
    pub(super) four_probability: f64,
    /// Indices, ascending, and weights. All other weights are 0.
    pub(super) weights: Vec<(u32, i16)>,
}

impl Model {
    pub fn to_bytes(&self) -> Vec<u8> {
        let mut file = Vec::new();
        KIND.write(&mut file, ZSTD_LEVEL, |out| self.write_body(out))
            .expect("memory takes every write");
        file
    }

    fn write_body(&self, out: &mut dyn Write) -> io::Result<()> {
        out.write_all(&self.four_probability.to_le_bytes())?;
        out.write_all(&(self.weights.len() as u32).to_le_bytes())?;
        let (mut gaps, mut low, mut high, mut next) = (Vec::new(), Vec::new(), Vec::new(), 0);
        for &(index, weight) in &self.weights {
            let gap = index - next;
            gaps.extend(
                std::iter::repeat_n(u8::MAX, gap as usize / 255).chain([(gap % 255) as u8]),
            );
            let [low_byte, high_byte] = (weight << 1 ^ weight >> 15).to_le_bytes();
            low.push(low_byte);
            high.push(high_byte);
            next = index + 1;
        }
        [gaps, low, high].iter().try_for_each(|stream| out.write_all(stream))
    }
}

/// Every weight of a model, at its place in memory.
pub struct Unpacked {
    pub long: HugeArray<i16>,
    pub short: Vec<i16>,
}

impl Unpacked {
    pub const BYTES: usize = size_of::<[i16; LONG_WEIGHTS]>();

    /// Decodes in place. Beside the result it needs only a bit for each weight.
    pub fn read(file: impl Read, max_bytes: usize) -> Result<Self, Invalid> {
        KIND.read(file, |file| {
            if Self::BYTES > max_bytes {
                return Err(io::ErrorKind::OutOfMemory.into());
            }
            let _four_probability: [u8; 8] = read_array(file)?;
            let count = u32::from_le_bytes(read_array(file)?);
            let mut bytes = BufReader::new(file).bytes();
            let mut next_byte = || bytes.next().unwrap_or_else(|| Err(wrong_size()));
            let present = read_indices(count, &mut next_byte)?;

            let mut weights =
                Self { long: HugeArray::zeroed(LONG_WEIGHTS), short: vec![0; SHORT_WEIGHTS] };
            weights.update(&present, |_| next_byte().map(i16::from))?;
            weights.update(&present, |low| {
                let zigzag = u16::from_le_bytes([low as u8, next_byte()?]);
                Ok((zigzag >> 1) as i16 ^ -((zigzag & 1) as i16))
            })?;
            if bytes.next().transpose()?.is_some() { Err(wrong_size()) } else { Ok(weights) }
        })
    }

    /// Replaces each weight whose index is in the set, in the order of the indices.
    fn update(
        &mut self,
        indices: &[u64],
        mut new: impl FnMut(i16) -> io::Result<i16>,
    ) -> io::Result<()> {
        let long = self.long.as_mut_slice();
        for (first, mut bits) in (0..).step_by(64).zip(indices.iter().copied()) {
            while bits != 0 {
                let place = relocated(first + bits.trailing_zeros()) as usize;
                let weight =
                    long.get_mut(place).unwrap_or_else(|| &mut self.short[place - LONG_WEIGHTS]);
                *weight = new(*weight)?;
                bits &= bits - 1;
            }
        }
        Ok(())
    }
}

/// The indices of the weights that the file holds, as a set of bits.
fn read_indices(count: u32, mut next_byte: impl FnMut() -> io::Result<u8>) -> io::Result<Vec<u64>> {
    let (mut present, mut index, mut left) = (vec![0_u64; ALL_WEIGHTS.div_ceil(64)], 0, count);
    while left > 0 {
        let gap = next_byte()?;
        index += usize::from(gap);
        if index >= ALL_WEIGHTS {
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
