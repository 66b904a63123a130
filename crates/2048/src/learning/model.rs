//! A trained network as a file: pruned, and rounded to whole steps.
//!
//! `docs/learning.md` has the format. Like things lie together in it, so that they compress well.

use std::io::{self, Read, Write};

use tilewright_core::{Invalid, ModelKind, read_array};

use super::tuples::ALL_WEIGHTS;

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

    pub fn read(file: impl Read) -> Result<Self, Invalid> {
        KIND.read(file, |file| {
            let four_probability = f64::from_le_bytes(read_array(file)?);
            let count = u32::from_le_bytes(read_array(file)?) as usize;
            // No file is longer than this, whatever its count claims.
            let mut body = Vec::new();
            file.take(3 * ALL_WEIGHTS as u64 + 1).read_to_end(&mut body)?;
            let weights = decode(&body, count)
                .ok_or_else(|| io::Error::other("its weights do not fit the network"))?;
            Ok(Self { four_probability, weights })
        })
    }
}

fn decode(body: &[u8], count: usize) -> Option<Vec<(u32, i16)>> {
    let (gaps, values) = body.split_at(body.len().checked_sub(count.checked_mul(2)?)?);
    let mut values =
        values.iter().zip(&values[count..]).map(|(&low, &high)| u16::from_le_bytes([low, high]));
    let (mut weights, mut index) = (Vec::with_capacity(count), 0);
    for &gap in gaps {
        index += usize::from(gap);
        if gap != u8::MAX {
            let zigzag = values.next().filter(|_| index < ALL_WEIGHTS)?;
            weights.push((index as u32, (zigzag >> 1) as i16 ^ -((zigzag & 1) as i16)));
            index += 1;
        }
    }
    (weights.len() == count).then_some(weights)
}
