//! A network in training.

use std::io::{self, Read, Write};

use parking_lot::Mutex;
use tilewright_core::{Executor, Invalid, scramble};

use super::checkpoint;
use super::packing::pack;
use super::schedule::Hyperparameters;
use super::self_play::{SelfPlayer, TrainingStats};
use super::weights::Tables;
use crate::Rules;
use crate::book::Book;
use crate::learning::model::Variant;
use crate::shape::Shape;

const MAX_PACKING_MOVES: u64 = 100_000_000;

/// Trains a network by temporal-difference learning from its own games.
///
/// ```no_run
/// use std::time::Instant;
/// use tilewright_2048::Rules;
/// use tilewright_2048::core::ThreadExecutor;
/// use tilewright_2048::learning::Trainer;
///
/// let (mut trainer, executor) = (Trainer::new(&Rules::STANDARD)?, ThreadExecutor::new(4));
/// for minute in 0..10 {
///     let (start, left) = (Instant::now(), 1.0 - minute as f32 / 10.0);
///     trainer.train(&executor, 1, left, &|| start.elapsed().as_secs() < 60);
/// }
/// std::fs::write("network.bin", trainer.pack(8_000_000, &executor))?;
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct Trainer {
    tables: Tables,
    /// With their games in hand, which go on from one interval of training to the next.
    players: Vec<SelfPlayer>,
    variant: Variant,
    /// Since the very start, across checkpoints.
    pub played: TrainingStats,
}

impl Trainer {
    /// A network that knows nothing.
    pub fn new(rules: &Rules) -> Result<Self, Invalid> {
        let variant = variant_of(rules)?;
        Ok(Self::from_parts(variant, TrainingStats::default(), Tables::zeroed(variant.shape)))
    }

    fn from_parts(variant: Variant, played: TrainingStats, tables: Tables) -> Self {
        // Unpacked now, so that it takes none of the time that was meant for training.
        Book::prepare(variant.shape);
        Self { tables, players: Vec::new(), variant, played }
    }

    /// Refuses rules that no network can be trained for.
    pub fn check(rules: &Rules) -> Result<(), Invalid> {
        variant_of(rules).map(drop)
    }

    /// Those that it trains for, with no more rows than columns.
    pub fn rules(&self) -> Rules {
        self.variant.rules()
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
            SelfPlayer::new(self.variant, seed)
        });
        let parameters = Hyperparameters::new(self.variant.shape, self.played.moves, left);
        let weights = self.tables.weights();
        let (players, played) =
            (Mutex::new(self.players.iter_mut()), Mutex::new(TrainingStats::default()));
        executor.on_each_thread(usize::MAX, &|control| {
            let Some(player) = players.lock().next() else { return };
            let mut own = TrainingStats::default();
            while (own.games == 0 || should_continue()) && control.proceed() {
                own = own + player.play_episode(weights, Some(&parameters), |_| {});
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
        pack(self.tables.weights(), self.variant, max_bytes, moves, executor)
    }

    /// Saves all that training needs to go on.
    pub fn write_checkpoint(&mut self, mut file: impl Write) -> io::Result<()> {
        checkpoint::write(&mut file, self.variant, self.played, self.tables.weights())
    }

    /// Loads what [`Self::write_checkpoint`] saved.
    pub fn read_checkpoint(mut file: impl Read) -> Result<Self, Invalid> {
        let (variant, played, tables) = checkpoint::read(&mut file)?;
        Ok(Self::from_parts(variant, played, tables))
    }
}

fn variant_of(rules: &Rules) -> Result<Variant, Invalid> {
    let Rules { rows, cols, four_probability, .. } = rules.checked()?;
    let shape = Shape::new(rows, cols).ok_or_else(|| {
        Invalid::rules(format!("boards of up to 4×4 can be trained for, but not {rows}×{cols}"))
    })?;
    Ok(Variant { shape, four_probability })
}
