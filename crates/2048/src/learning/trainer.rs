//! A network in training.

use std::io::{self, Read, Write};

use parking_lot::Mutex;
use tilewright_core::{Executor, Invalid, scramble};

use super::checkpoint;
use super::model::STEP;
use super::packing::pack;
use super::self_play::{SelfPlayer, TrainingStats};
use super::tuples::{ALL_WEIGHTS, LONG_WEIGHTS, SHORT_TUPLES, SYMMETRIES};
use super::weights::{Rates, Tables};

/// Every board starts at a value of 0.95. Hoping for the best makes the network try everything.
const STARTING_SUM: f32 = 3.0;
const LONG_RATE: f32 = 0.055;
/// The short tuples do most of the early learning, but later their noise hides the long ones'
/// detail. Their rate has halved after this many moves, and it goes on falling.
const SHORT_RATE: f32 = 0.14;
const SHORT_RATE_HALVED: f32 = 100e6;
/// The rates fall to nothing over this last share of a run, which lets the weights settle.
const COOLING: f32 = 0.5;
const MAX_PACKING_MOVES: u64 = 100_000_000;

/// Trains a network by temporal-difference learning from its own games.
///
/// ```no_run
/// use std::time::Instant;
/// use tilewright_2048::core::ThreadExecutor;
/// use tilewright_2048::learning::Trainer;
///
/// let (mut trainer, executor) = (Trainer::new(0.1), ThreadExecutor::new(4));
/// for minute in 0..10 {
///     let (start, left) = (Instant::now(), 1.0 - minute as f32 / 10.0);
///     trainer.train(&executor, 1, left, &|| start.elapsed().as_secs() < 60);
/// }
/// std::fs::write("network.bin", trainer.pack(8_000_000, &executor))?;
/// # Ok::<(), std::io::Error>(())
/// ```
pub struct Trainer {
    tables: Tables,
    /// With their games in hand, which go on from one interval of training to the next.
    players: Vec<SelfPlayer>,
    /// The chance that a spawn is a 4.
    pub four_probability: f64,
    /// Since the very start, across checkpoints.
    pub played: TrainingStats,
}

impl Trainer {
    /// A network that knows nothing.
    pub fn new(four_probability: f64) -> Self {
        let mut tables = Tables::zeroed();
        let weights = tables.weights();
        let share = STARTING_SUM / STEP / (SHORT_TUPLES.len() * SYMMETRIES) as f32;
        (LONG_WEIGHTS..ALL_WEIGHTS).for_each(|place| weights.set_state(place, [share, 0.0, 0.0]));
        Self { tables, players: Vec::new(), four_probability, played: TrainingStats::default() }
    }

    /// Trains while `should_continue`, for at least one game on each thread unless the executor is
    /// cancelled. `left` is the share of the whole run that is still to come.
    pub fn train(
        &mut self,
        executor: &dyn Executor,
        seed: u64,
        left: f32,
        should_continue: &(dyn Fn() -> bool + Sync),
    ) -> TrainingStats {
        // A resumed run meets chance of its own.
        let mut seed = scramble(seed) ^ scramble(!self.played.moves);
        self.players.resize_with(executor.size(), || {
            seed = seed.wrapping_add(1);
            SelfPlayer::new(self.four_probability, seed)
        });
        let (weights, rates) = (self.tables.weights(), Some(rates(self.played.moves, left)));
        let (players, played) =
            (Mutex::new(self.players.iter_mut()), Mutex::new(TrainingStats::default()));
        executor.on_each_thread(usize::MAX, &|control| {
            let Some(player) = players.lock().next() else { return };
            let mut own = player.play_episode(weights, rates, |_| {});
            while should_continue() && control.proceed() {
                own = own + player.play_episode(weights, rates, |_| {});
            }
            let mut played = played.lock();
            *played = *played + own;
        });
        let played = played.into_inner();
        self.played = self.played + played;
        played
    }

    /// The model's file, pruned and rounded until it fits `max_bytes`.
    pub fn pack(&mut self, max_bytes: usize, executor: &dyn Executor) -> Vec<u8> {
        // Packing learns from games which weights matter. It should not outlast the training.
        let moves = (self.played.moves / 40).min(MAX_PACKING_MOVES);
        pack(self.tables.weights(), self.four_probability, max_bytes, moves, executor)
    }

    /// Saves all that training needs to go on.
    pub fn write_checkpoint(&mut self, file: impl Write) -> io::Result<()> {
        checkpoint::write(file, self.four_probability, self.played, self.tables.weights())
    }

    /// Loads what [`Self::write_checkpoint`] saved.
    pub fn read_checkpoint(file: impl Read) -> Result<Self, Invalid> {
        let mut tables = Tables::zeroed();
        let (four_probability, played) = checkpoint::read(file, tables.weights())?;
        Ok(Self { tables, players: Vec::new(), four_probability, played })
    }
}

fn rates(moves: u64, left: f32) -> Rates {
    let heat = (left / COOLING).min(1.0);
    let maturity = (1.0 + 3.0 * moves as f32 / SHORT_RATE_HALVED).sqrt();
    Rates { long: heat * LONG_RATE, short: heat * SHORT_RATE / maturity }
}
