//! A game as a start and an append-only log, and the position that they fold into.

use std::sync::Arc;

use super::{Game, Illegal, Seed};

/// Stored entries that begin with this byte or a higher one are not steps.
pub const FIRST_MARKER: u8 = 0xf0;
const UNDO: u8 = FIRST_MARKER;
const SETTINGS: u8 = FIRST_MARKER + 1;

/// An undo refolds from the last kept position, so it never costs more than this many steps.
const CHECKPOINT_INTERVAL: usize = 1024;

/// One line of a game's log. Each raises `seq` by one.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Entry<Step> {
    Step(Step),
    Undo,
    /// The player or the bot changed, and the position did not.
    Settings,
}

/// Decides what chance does in one game.
#[derive(Clone)]
pub struct Dealer<G: Game> {
    seed: Seed,
    /// The steps of an imported replay, whose outcomes came from no seed of ours.
    script: Arc<[G::Step]>,
}

impl<G: Game> Dealer<G> {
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
    dealer: Dealer<G>,
    log: Vec<Entry<G::Step>>,
    /// The steps that have not been undone.
    standing: Vec<G::Step>,
    /// The start, then the position after every [`CHECKPOINT_INTERVAL`] standing steps.
    checkpoints: Vec<G>,
    position: G,
}

impl<G: Game> Timeline<G> {
    pub fn new(start: G, seed: Seed) -> Self {
        Self {
            dealer: Dealer::new(seed),
            log: Vec::new(),
            standing: Vec::new(),
            checkpoints: vec![start.clone()],
            position: start,
        }
    }

    /// Folds a stored log, the first `imported` entries of which came from a replay.
    pub fn unpack(start: G, seed: Seed, mut log: &[u8], imported: u64) -> Result<Self, Illegal> {
        let mut timeline = Self::new(start, seed);
        while let [first, rest @ ..] = log {
            let read = match *first {
                UNDO => Some((Entry::Undo, rest)),
                SETTINGS => Some((Entry::Settings, rest)),
                _ => G::unpack(log).map(|(step, rest)| (Entry::Step(step), rest)),
            };
            let (entry, rest) = read.ok_or_else(|| Illegal("the log is unreadable".into()))?;
            log = rest;
            timeline.append(entry)?;
            if timeline.seq() == imported {
                timeline.keep_as_script();
            }
        }
        Ok(timeline)
    }

    /// The stored form of the log from `seq` on.
    pub fn pack_from(&self, seq: u64) -> Vec<u8> {
        let mut bytes = Vec::new();
        for entry in &self.log[seq as usize..] {
            match *entry {
                Entry::Step(step) => G::pack(step, &mut bytes),
                Entry::Undo => bytes.push(UNDO),
                Entry::Settings => bytes.push(SETTINGS),
            }
        }
        bytes
    }

    /// Makes the standing steps the outcomes that the same moves meet again after an undo.
    pub fn keep_as_script(&mut self) {
        self.dealer.script = self.standing.as_slice().into();
    }

    pub fn play(&mut self, action: G::Move) -> Result<(), Illegal> {
        let move_count = self.move_count();
        let step = self.dealer.play(&mut self.position, move_count, action)?;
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
        self.log.push(Entry::Step(step));
        self.standing.push(step);
        if self.standing.len().is_multiple_of(CHECKPOINT_INTERVAL) {
            self.checkpoints.push(self.position.clone());
        }
    }

    fn take_back(&mut self) -> Result<(), Illegal> {
        self.standing.pop().ok_or_else(|| Illegal("there is no move to undo".into()))?;
        let checkpoint = self.standing.len() / CHECKPOINT_INTERVAL;
        self.checkpoints.truncate(checkpoint + 1);
        self.position = self.checkpoints[checkpoint].clone();
        let since = &self.standing[checkpoint * CHECKPOINT_INTERVAL..];
        since.iter().try_for_each(|&step| self.position.apply(step))?;
        self.position.forget_last_move();
        self.log.push(Entry::Undo);
        Ok(())
    }

    /// The entry that was accepted when the game stood at `seq`.
    pub fn accepted_at(&self, seq: u64) -> Option<Entry<G::Step>> {
        self.log.get(usize::try_from(seq).ok()?).copied()
    }

    /// Whether the position is still the one that stood at `seq`.
    pub fn has_not_moved_since(&self, seq: u64) -> bool {
        self.log
            .get(seq as usize..)
            .is_some_and(|since| since.iter().all(|entry| *entry == Entry::Settings))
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

    pub fn steps(&self) -> &[G::Step] {
        &self.standing
    }

    pub fn seed(&self) -> Seed {
        self.dealer.seed
    }

    pub fn dealer(&self) -> &Dealer<G> {
        &self.dealer
    }
}
