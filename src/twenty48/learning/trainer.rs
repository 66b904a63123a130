//! A network in training, and its checkpoint.

use std::io::{self, Read, Write};
use std::sync::atomic::AtomicU32;
use std::thread;

use super::Played;
use super::huge_array::HugeArray;
use super::packing::pack;
use super::self_play::Player;
use super::tuples::{ALL_WEIGHTS, LONG_WEIGHTS, SHORT_TUPLES, SYMMETRIES};
use super::weights::{NUMBERS, Weights};
use crate::game::{Invalid, ModelKind, Supervisor, read_array, scramble};

/// The odds of a 4, the counts of [`Played`], then the numbers: all little-endian.
const CHECKPOINT: ModelKind = ModelKind { name: "2048-checkpoint", version: 1 };
const NUMBERS_PER_WRITE: usize = 1 << 16;
const MOST_PACKING_GAMES: u64 = 5000;
/// Every board starts at a value of 0.95. Hoping for the best makes the network try everything.
const STARTING_SUM: f32 = 3.0;

pub struct Trainer {
    numbers: HugeArray<AtomicU32>,
    pub four_probability: f64,
    /// Since the very start, across checkpoints.
    pub played: Played,
}

impl Trainer {
    pub fn new(four_probability: f64) -> Self {
        let mut numbers = HugeArray::zeroed(NUMBERS);
        let weights = Weights::new(numbers.as_mut_slice());
        let share = STARTING_SUM / (SHORT_TUPLES.len() * SYMMETRIES) as f32;
        (LONG_WEIGHTS..ALL_WEIGHTS).for_each(|index| weights.set_value(index, share));
        Self { numbers, four_probability, played: Played::default() }
    }

    /// Trains until the supervisor says stop, for at least one game on each thread.
    pub fn train(
        &mut self,
        threads: usize,
        seed: u64,
        supervisor: &(dyn Supervisor + Sync),
    ) -> Played {
        // Each stretch of training meets chance of its own.
        let seed = scramble(seed) ^ scramble(!self.played.moves);
        let (weights, four_probability) =
            (Weights::new(self.numbers.as_mut_slice()), self.four_probability);
        let practise = |thread: u64| {
            let mut player = Player::new(weights, four_probability, seed.wrapping_add(thread));
            let mut played = player.practise();
            while supervisor.proceed() {
                played = played + player.practise();
            }
            played
        };
        let played = thread::scope(|scope| {
            let threads: Vec<_> =
                (0..threads as u64).map(|thread| scope.spawn(move || practise(thread))).collect();
            threads.into_iter().fold(Played::default(), |sum, thread| {
                sum + thread.join().expect("training does not panic")
            })
        });
        self.played = self.played + played;
        played
    }

    /// The model's file, pruned and rounded until it fits `max_bytes`.
    pub fn pack(&mut self, max_bytes: usize, threads: usize) -> Vec<u8> {
        // Packing learns from games which weights matter. It should not outlast the training.
        let games = (self.played.games / 10).clamp(1, MOST_PACKING_GAMES);
        pack(
            Weights::new(self.numbers.as_mut_slice()),
            self.four_probability,
            max_bytes,
            games,
            threads,
        )
    }

    pub fn write_checkpoint(&mut self, file: impl Write) -> io::Result<()> {
        let Played { moves, games, total_score } = self.played;
        CHECKPOINT.write(file, 1, |out| {
            out.write_all(
                [self.four_probability.to_bits(), moves, games, total_score]
                    .map(u64::to_le_bytes)
                    .as_flattened(),
            )?;
            self.numbers.as_mut_slice().chunks_mut(NUMBERS_PER_WRITE).try_for_each(|numbers| {
                let bytes: Vec<_> =
                    numbers.iter_mut().map(|number| number.get_mut().to_le_bytes()).collect();
                out.write_all(bytes.as_flattened())
            })
        })
    }

    pub fn read_checkpoint(file: impl Read) -> Result<Self, Invalid> {
        CHECKPOINT.read(file, |file| {
            let mut word = || read_array(file).map(u64::from_le_bytes);
            let four_probability = f64::from_bits(word()?);
            if !(0.0..=1.0).contains(&four_probability) {
                return Err(io::Error::other("its odds of a 4 are not from 0 to 1"));
            }
            let played = Played { moves: word()?, games: word()?, total_score: word()? };
            let mut numbers = HugeArray::<AtomicU32>::zeroed(NUMBERS);
            for numbers in numbers.as_mut_slice().chunks_mut(NUMBERS_PER_WRITE) {
                let mut bytes = vec![[0; 4]; numbers.len()];
                file.read_exact(bytes.as_flattened_mut())?;
                if !bytes.iter().all(|&bytes| f32::from_le_bytes(bytes).is_finite()) {
                    return Err(io::Error::other("a weight is not a finite number"));
                }
                numbers
                    .iter_mut()
                    .zip(bytes)
                    .for_each(|(number, bytes)| *number.get_mut() = u32::from_le_bytes(bytes));
            }
            Ok(Self { numbers, four_probability, played })
        })
    }
}
