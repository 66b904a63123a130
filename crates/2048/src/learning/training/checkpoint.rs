//! The state of training as a file: its [`Variant`], the counts of [`TrainingStats`], each weight's
//! value in steps, and then each weight's two sums of errors. All are little-endian.

use std::io::{self, Read, Write};

use tilewright_core::{Invalid, ModelKind, read_array};

use super::self_play::TrainingStats;
use super::weights::{Tables, Weights};
use crate::learning::model::Variant;
use crate::learning::oriented::WEIGHTS;

const KIND: ModelKind = ModelKind { name: "2048-checkpoint", version: 2 };
const BLOCK: usize = 1 << 16;

fn blocks() -> impl Iterator<Item = std::ops::Range<usize>> {
    (0..WEIGHTS).step_by(BLOCK).map(|first| first..first + BLOCK)
}

/// Neither this nor [`read`] is generic, so that their loops are compiled here and not in a caller's test build.
pub fn write(
    file: &mut dyn Write,
    variant: Variant,
    played: TrainingStats,
    weights: Weights,
) -> io::Result<()> {
    KIND.write(file, 1, |out| {
        variant.write(out)?;
        let counts = [played.moves, played.games, played.total_score];
        out.write_all(counts.map(u64::to_le_bytes).as_flattened())?;
        write_each(out, |place| [weights.state(place)[0]])?;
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

pub fn read(file: &mut dyn Read) -> Result<(Variant, TrainingStats, Tables), Invalid> {
    KIND.read(file, |file| {
        let variant = Variant::read(file)?;
        let mut tables = Tables::zeroed(variant.shape);
        let weights = tables.weights();
        let mut word = || read_array(file).map(u64::from_le_bytes);
        let played = TrainingStats { moves: word()?, games: word()?, total_score: word()? };
        read_each(file, |place, [value]| weights.set_state(place, [value, 0.0, 0.0]))?;
        read_each(file, |place, [net, gross]| {
            weights.set_state(place, [weights.state(place)[0], net, gross]);
        })?;
        Ok((variant, played, tables))
    })
}

fn read_each<const N: usize>(
    file: &mut dyn Read,
    keep: impl Fn(usize, [f32; N]),
) -> io::Result<()> {
    let mut bytes = vec![[[0; 4]; N]; BLOCK];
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
