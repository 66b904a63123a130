//! A game as a start and an append-only log, and the position that they fold into.

use std::sync::Arc;

use super::log::{Entry, Log, read_log};
use super::{Game, Illegal, Seed};

/// An undo refolds from the last kept position, so it never costs more than this many steps.
const CHECKPOINT_INTERVAL: usize = 1024;

/// Decides what chance does in one game.
#[derive(Clone)]
pub struct ChanceSource<G: Game> {
    seed: Seed,
    /// The steps of an imported replay, whose outcomes came from no seed of ours.
    script: Arc<[G::Step]>,
}

impl<G: Game> ChanceSource<G> {
    pub fn new(seed: Seed) -> Self {
        Self { seed, script: Arc::default() }
    }

    /// Plays a move on a position with `move_count` moves behind it. The outcome depends on
    /// nothing else, so a move that is undone and made again meets the same chance.
    pub fn play(&self, game: &mut G, move_count: u64, action: G::Move) -> Result<G::Step, Illegal> {
        match self.script.get(move_count as usize).and_then(|&step| G::again(step, action)) {
            Some(step) if game.apply(step).is_ok() => Ok(step),
            _ => game.play(action, &mut self.seed.for_move(move_count)),
        }
    }
}

pub struct Timeline<G: Game> {
    chance_source: ChanceSource<G>,
    log: Log<G>,
    /// The places in the log of the steps that have not been undone.
    standing: Vec<u32>,
    /// The start, then the position after every [`CHECKPOINT_INTERVAL`] standing steps.
    checkpoints: Vec<G>,
    position: G,
}

impl<G: Game> Timeline<G> {
    pub fn new(start: G, seed: Seed) -> Self {
        Self {
            chance_source: ChanceSource::new(seed),
            log: Log::new(),
            standing: Vec::new(),
            checkpoints: vec![start.clone()],
            position: start,
        }
    }

    /// Folds a stored log, the first `imported` entries of which came from a replay.
    pub fn unpack(start: G, seed: Seed, log: &[u8], imported: u64) -> Result<Self, Illegal> {
        let mut timeline = Self::new(start, seed);
        for entry in read_log::<G>(log) {
            timeline.append(entry?)?;
            if timeline.seq() == imported {
                timeline.keep_as_script();
            }
        }
        Ok(timeline)
    }

    /// The game as it stood at `seq`, folded afresh.
    pub fn until(&self, seq: u64) -> Self {
        let start = Self::new(self.start().clone(), self.seed());
        let mut earlier = Self { chance_source: self.chance_source.clone(), ..start };
        for entry in self.log.entries_from(0).take(seq as usize) {
            earlier.append(entry).expect("it was accepted before");
        }
        earlier
    }

    /// The stored form of the log from `seq` on.
    pub fn pack_from(&self, seq: u64) -> Vec<u8> {
        self.log.packed_from(seq).to_vec()
    }

    /// Makes the standing steps the outcomes that the same moves meet again after an undo.
    pub fn keep_as_script(&mut self) {
        self.chance_source.script = self.steps().collect();
    }

    pub fn play(&mut self, action: G::Move) -> Result<(), Illegal> {
        let move_count = self.move_count();
        let step = self.chance_source.play(&mut self.position, move_count, action)?;
        self.record_step(step);
        Ok(())
    }

    /// Adds an entry to the log. An impossible one changes nothing.
    pub fn append(&mut self, entry: Entry<G::Step>) -> Result<(), Illegal> {
        match entry {
            Entry::Step(step) => {
                self.position.apply(step)?;
                self.record_step(step);
            }
            Entry::Undo => self.take_back()?,
            Entry::Settings => self.note_settings(),
        }
        Ok(())
    }

    pub fn note_settings(&mut self) {
        self.log.push(Entry::Settings);
    }

    fn record_step(&mut self, step: G::Step) {
        self.standing.push(self.log.len() as u32);
        self.log.push(Entry::Step(step));
        if self.standing.len().is_multiple_of(CHECKPOINT_INTERVAL) {
            self.checkpoints.push(self.position.clone());
        }
    }

    fn take_back(&mut self) -> Result<(), Illegal> {
        self.standing.pop().ok_or_else(|| Illegal("there is no move to undo".into()))?;
        let checkpoint = self.standing.len() / CHECKPOINT_INTERVAL;
        self.checkpoints.truncate(checkpoint + 1);
        let mut position = self.checkpoints[checkpoint].clone();
        self.steps_from(checkpoint * CHECKPOINT_INTERVAL)
            .try_for_each(|step| position.apply(step))?;
        position.forget_last_move();
        self.position = position;
        self.log.push(Entry::Undo);
        Ok(())
    }

    /// The entry that was accepted when the game stood at `seq`.
    pub fn accepted_at(&self, seq: u64) -> Option<Entry<G::Step>> {
        self.log.entries_from(seq).next()
    }

    /// Whether the position is still the one that stood at `seq`.
    pub fn has_not_moved_since(&self, seq: u64) -> bool {
        seq <= self.seq() && self.log.entries_from(seq).all(|entry| entry == Entry::Settings)
    }

    pub fn seq(&self) -> u64 {
        self.log.len() as u64
    }

    pub fn move_count(&self) -> u64 {
        self.standing.len() as u64
    }

    pub fn start(&self) -> &G {
        &self.checkpoints[0]
    }

    pub fn position(&self) -> &G {
        &self.position
    }

    /// Those that have not been undone.
    pub fn steps(&self) -> impl Iterator<Item = G::Step> {
        self.steps_from(0)
    }

    fn steps_from(&self, move_count: usize) -> impl Iterator<Item = G::Step> {
        self.standing[move_count..].iter().map(|&seq| match self.accepted_at(seq.into()) {
            Some(Entry::Step(step)) => step,
            _ => unreachable!("only steps stand"),
        })
    }

    pub fn seed(&self) -> Seed {
        self.chance_source.seed
    }

    pub fn chance_source(&self) -> &ChanceSource<G> {
        &self.chance_source
    }
}
