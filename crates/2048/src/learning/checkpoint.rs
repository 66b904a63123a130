//! The state of training as a file: the odds of a 4, the counts of [`TrainingStats`], each weight's value,
//! then each weight's two sums of errors. All are little-endian, and weights are in memory's order.

use std::io::{self, Read, Write};

use tilewright_core::{Invalid, ModelKind, read_array};

use super::model::STEP;
use super::self_play::TrainingStats;
use super::tuples::{ALL_WEIGHTS, SHORT_SIZE};
use super::weights::Weights;

const KIND: ModelKind = ModelKind { name: "2048-checkpoint", version: 1 };

fn blocks() -> impl Iterator<Item = std::ops::Range<usize>> {
    (0..ALL_WEIGHTS).step_by(SHORT_SIZE).map(|first| first..first + SHORT_SIZE)
}

pub fn write(
    file: impl Write,
    four_probability: f64,
    played: TrainingStats,
    weights: Weights,
) -> io::Result<()> {
    let header = [four_probability.to_bits(), played.moves, played.games, played.total_score];
    KIND.write(file, 1, |out| {
        out.write_all(header.map(u64::to_le_bytes).as_flattened())?;
        write_each(out, |place| [weights.state(place)[0] * STEP])?;
        write_each(out, |place| {
            let [_, net, gross] = weights.state(place);
            [net, gross]
        })
    })
}

fn write_each<const N: usize>(
    out: &mut dyn Write,
    numbers: impl Fn(usize) -> [f32; N],
) -> io::Result<()> {
    blocks().try_for_each(|block| {
        let bytes: Vec<_> = block.map(|place| numbers(place).map(f32::to_le_bytes)).collect();
        out.write_all(bytes.as_flattened().as_flattened())
    })
}

/// Fills `weights`, and gives the odds of a 4 and what had been played.
pub fn read(file: impl Read, weights: Weights) -> Result<(f64, TrainingStats), Invalid> {
    KIND.read(file, |file| {
        let mut word = || read_array(file).map(u64::from_le_bytes);
        let four_probability = f64::from_bits(word()?);
        if !(0.0..=1.0).contains(&four_probability) {
            return Err(io::Error::other("its odds of a 4 are not from 0 to 1"));
        }
        let played = TrainingStats { moves: word()?, games: word()?, total_score: word()? };
        read_each(file, |place, [value]| weights.set_state(place, [value / STEP, 0.0, 0.0]))?;
        read_each(file, |place, [net, gross]| {
            weights.set_state(place, [weights.state(place)[0], net, gross]);
        })?;
        Ok((four_probability, played))
    })
}

fn read_each<const N: usize>(
    file: &mut dyn Read,
    keep: impl Fn(usize, [f32; N]),
) -> io::Result<()> {
    let mut bytes = vec![[[0; 4]; N]; SHORT_SIZE];
    for block in blocks() {
        file.read_exact(bytes.as_flattened_mut().as_flattened_mut())?;
        for (place, bytes) in block.zip(&bytes) {
            let numbers = bytes.map(f32::from_le_bytes);
            if !numbers.iter().all(|number| number.is_finite()) {
                return Err(io::Error::other("a weight is not a finite number"));
            }
            // Memory that is never written takes no room.
            if numbers != [0.0; N] {
                keep(place, numbers);
            }
        }
    }
    Ok(())
}
