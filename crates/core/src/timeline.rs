//! A game as a start and an append-only log, and the position that they fold into.

use std::sync::Arc;

use crate::log::{Entry, Log, read_log};
use crate::{Illegal, Invalid, Poller, Replay, SearchControl, SearchLimits, Seed, Storable};

/// An undo refolds from the last kept position, so it never costs more than this many steps.
const CHECKPOINT_INTERVAL: usize = 1024;
/// In steps applied. One takes microseconds on the largest boards and fields.
const POLL_INTERVAL: usize = 32;
const ACCEPTED: &str = "it was accepted before";

/// Decides what chance does in one game.
#[derive(Clone)]
pub struct ChanceSource<G: Storable> {
    seed: Seed,
    /// The steps of an imported replay, whose outcomes came from no seed of ours.
    script: Option<Arc<Log<G>>>,
}

impl<G: Storable> ChanceSource<G> {
    /// With no imported steps.
    pub fn new(seed: Seed) -> Self {
        Self { seed, script: None }
    }

    /// Plays a move on a position with `move_count` moves behind it. The outcome depends on
    /// nothing else, so a move that is undone and made again meets the same chance.
    pub fn play(&self, game: &mut G, move_count: u64, action: G::Move) -> Result<G::Step, Illegal> {
        let scripted =
            match self.script.as_ref().and_then(|log| log.entries_from(move_count).next()) {
                Some(Entry::Step(step)) => G::step_for_same_move(step, action),
                _ => None,
            };
        match scripted {
            Some(step) if game.apply(step).is_ok() => Ok(step),
            _ => game.play(action, &mut self.seed.for_move(move_count)),
        }
    }
}

/// A game with its history: a start, and a log of steps and undos.
#[derive(Clone)]
pub struct Timeline<G: Storable> {
    chance_source: ChanceSource<G>,
    log: Log<G>,
    /// The places in the log of the steps that have not been undone.
    standing: Vec<u32>,
    /// The start, then the position after every [`CHECKPOINT_INTERVAL`] standing steps.
    checkpoints: Vec<G>,
    position: G,
}

impl<G: Storable> Timeline<G> {
    /// Before any move.
    pub fn new(start: G, seed: Seed) -> Self {
        Self {
            chance_source: ChanceSource::new(seed),
            log: Log::new(),
            standing: Vec::new(),
            checkpoints: vec![start.clone()],
            position: start,
        }
    }

    /// Folds a stored log, the first `imported` entries of which came from a replay. It always
    /// finishes, but `control` may pause it.
    pub fn unpack(
        start: G,
        seed: Seed,
        log: &[u8],
        imported: u64,
        control: &dyn SearchControl,
    ) -> Result<Self, Illegal> {
        let (mut timeline, poller) = (Self::new(start, seed), Poller::new(control, POLL_INTERVAL));
        // Only the steps that stand are made, since each undo would make up to a thousand again.
        let mut ends_in_undo = false;
        for entry in read_log::<G>(log) {
            match entry? {
                Entry::Step(step) => {
                    timeline.log_step(step);
                    ends_in_undo = false;
                }
                Entry::Undo => {
                    timeline.log_undo()?;
                    ends_in_undo = true;
                }
                Entry::Settings => timeline.note_settings(),
            }
            poller.add(1);
            if timeline.seq() == imported {
                timeline.keep_as_script();
            }
        }
        let (mut position, mut checkpoints) = (timeline.start().clone(), Vec::new());
        for (count, step) in (1_usize..).zip(timeline.steps()) {
            position.apply(step)?;
            checkpoints.extend(count.is_multiple_of(CHECKPOINT_INTERVAL).then(|| position.clone()));
            poller.add(1);
        }
        if ends_in_undo {
            position.forget_last_move();
        }
        timeline.checkpoints.extend(checkpoints);
        Ok(Self { position, ..timeline })
    }

    /// Checks a replay step by step. `seed` decides chance if the game is played on from there.
    /// `after_each_step` may give up.
    pub fn import<E: From<Invalid>>(
        replay: Replay<G, impl IntoIterator<Item = G::Step>>,
        seed: Seed,
        mut after_each_step: impl FnMut() -> Result<(), E>,
    ) -> Result<Self, E> {
        let mut timeline = Self::new(replay.start.clone(), seed);
        timeline.position = replay.verify(|step, after| {
            if timeline.log_step(step) {
                timeline.checkpoints.push(after.clone());
            }
            after_each_step()
        })?;
        timeline.keep_as_script();
        Ok(timeline)
    }

    /// An estimate of the heap that it holds, in constant time.
    pub fn bytes_in_memory(&self) -> usize {
        let script = self.chance_source.script.as_ref().map_or(0, |log| log.bytes_in_memory());
        let positions = self.checkpoints.capacity() * size_of::<G>()
            + (self.checkpoints.len() + 1) * self.position.heap_bytes();
        let standing = self.standing.capacity() * size_of::<u32>();
        self.log.bytes_in_memory() + script + standing + positions + self.position.shared_bytes()
    }

    /// Forgets the entries from `seq` on, as if they had never been made.
    pub fn truncate(&mut self, seq: u64) {
        let has_undo = self.log.entries_from(seq).any(|entry| entry == Entry::Undo);
        self.log.truncate(seq);
        if has_undo {
            // Only the whole log tells which step was undone.
            let (start, log) = (self.start().clone(), self.log.packed_from(0));
            let earlier = Self::unpack(start, self.seed(), log, 0, &SearchLimits::default());
            *self = Self { chance_source: self.chance_source.clone(), ..earlier.expect(ACCEPTED) };
            return;
        }
        self.standing.truncate(self.standing.partition_point(|&place| u64::from(place) < seq));
        self.refold().expect(ACCEPTED);
        let since_last_step = self.standing.last().map_or(0, |&place| place.into());
        if self.log.entries_from(since_last_step).any(|entry| entry == Entry::Undo) {
            self.position.forget_last_move();
        }
    }

    /// The stored form of the log from `seq` on.
    pub fn pack_from(&self, seq: u64) -> Vec<u8> {
        self.log.packed_from(seq).to_vec()
    }

    /// Makes the steps so far the outcomes that the same moves meet again after an undo.
    fn keep_as_script(&mut self) {
        self.chance_source.script = Some(self.log.clone().into());
    }

    /// Makes a move, with the chance that the seed gives it.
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

    /// Logs an [`Entry::Settings`].
    pub fn note_settings(&mut self) {
        self.log.push(Entry::Settings);
    }

    fn record_step(&mut self, step: G::Step) {
        if self.log_step(step) {
            self.checkpoints.push(self.position.clone());
        }
    }

    /// Gives whether a checkpoint is due.
    fn log_step(&mut self, step: G::Step) -> bool {
        self.standing.push(self.log.len() as u32);
        self.log.push(Entry::Step(step));
        self.standing.len().is_multiple_of(CHECKPOINT_INTERVAL)
    }

    fn log_undo(&mut self) -> Result<(), Illegal> {
        self.standing.pop().ok_or_else(|| Illegal("there is no move to undo".into()))?;
        self.log.push(Entry::Undo);
        Ok(())
    }

    fn take_back(&mut self) -> Result<(), Illegal> {
        self.log_undo()?;
        self.refold()?;
        self.position.forget_last_move();
        Ok(())
    }

    /// Makes the position that of the standing steps, which have become fewer.
    fn refold(&mut self) -> Result<(), Illegal> {
        let checkpoint = self.standing.len() / CHECKPOINT_INTERVAL;
        self.checkpoints.truncate(checkpoint + 1);
        let mut position = self.checkpoints[checkpoint].clone();
        self.steps_from(checkpoint * CHECKPOINT_INTERVAL)
            .try_for_each(|step| position.apply(step))?;
        self.position = position;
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

    /// The length of the log.
    pub fn seq(&self) -> u64 {
        self.log.len() as u64
    }

    /// The steps that have not been undone.
    pub fn move_count(&self) -> u64 {
        self.standing.len() as u64
    }

    /// The first position.
    pub fn start(&self) -> &G {
        &self.checkpoints[0]
    }

    /// The position now.
    pub fn position(&self) -> &G {
        &self.position
    }

    /// The position after that many of the standing steps. `earlier` is one from fewer, with their
    /// count, which may save making steps again.
    pub fn position_after(&self, move_count: u64, earlier: Option<(G, u64)>) -> G {
        if move_count >= self.move_count() {
            return self.position.clone();
        }
        let checkpoint = move_count as usize / CHECKPOINT_INTERVAL;
        let first = (checkpoint * CHECKPOINT_INTERVAL) as u64;
        let (mut position, from) = earlier
            .filter(|(_, from)| (first..=move_count).contains(from))
            .unwrap_or_else(|| (self.checkpoints[checkpoint].clone(), first));
        for step in self.steps_from(from as usize).take((move_count - from) as usize) {
            position.apply(step).expect(ACCEPTED);
        }
        position
    }

    /// Those that have not been undone.
    pub fn steps(&self) -> impl Iterator<Item = G::Step> {
        self.steps_from(0)
    }

    /// Those steps in their stored form, end to end.
    pub fn packed_steps(&self) -> Vec<u8> {
        let mut bytes = Vec::new();
        self.standing
            .iter()
            .for_each(|&seq| bytes.extend_from_slice(self.log.packed_entry(seq as usize)));
        bytes.shrink_to_fit();
        bytes
    }

    fn steps_from(&self, move_count: usize) -> impl Iterator<Item = G::Step> {
        self.standing[move_count..].iter().map(|&seq| match self.accepted_at(seq.into()) {
            Some(Entry::Step(step)) => step,
            _ => unreachable!("only steps stand"),
        })
    }

    /// What fixes its chance.
    pub fn seed(&self) -> Seed {
        self.chance_source.seed
    }

    /// For playing on from a copy of the position.
    pub fn chance_source(&self) -> &ChanceSource<G> {
        &self.chance_source
    }
}
