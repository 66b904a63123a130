//! One game in memory, and its translation to and from the store.

use std::sync::Arc;

use tilewright_core::{Entry, ModelSet, SearchControl, Seed, Timeline, read_log};
use uuid::Uuid;

use super::assignment::BotAssignment;
use super::state::{Common, State, now_ms, timestamp};
use crate::hosted::HostedGame;
use crate::live::{Conflict, ConflictKind, Error};
use crate::store::{Head, LogOffset, Origin, Role, StoredGame};

type Damage = Box<dyn std::error::Error>;

/// The time of a game's last move is rounded down to this.
const MOVE_TIME_STEP_MS: i64 = 5_000;

/// A game's place in a challenge.
#[derive(Clone, Copy)]
pub struct Attempt {
    pub challenge: Uuid,
    pub role: Role,
}

pub struct Session<G: HostedGame> {
    pub id: Uuid,
    pub created_ms: i64,
    /// The house channel that plays this game, and then only while someone watches.
    pub house: Option<String>,
    /// The player whose token controls the game too.
    pub owner: Option<Uuid>,
    pub attempt: Option<Attempt>,
    pub timeline: Timeline<G>,
    pub player: Option<String>,
    pub title: Option<String>,
    pub assignment: Option<Box<BotAssignment<G>>>,
    /// The leaderboard that the game counts for, as long as it is ranked.
    pub preset: Option<String>,
    pub is_assisted: bool,
    /// The node that plays for the bot.
    pub driver: Option<Uuid>,
    /// The bot that had the game, if nobody has moved since it was stopped.
    pub stopped_bot: Option<String>,
    /// Absent before the first move here, and once a bot is stopped.
    pub moved_ms: Option<i64>,
    /// Of the last commit that this knows of.
    pub revision: i64,
    pub committed: LogOffset,
    /// The most that its stored state has taken.
    pub state_bytes: usize,
}

/// All that a change can touch beside the log.
pub struct Settings<G: HostedGame> {
    player: Option<String>,
    title: Option<String>,
    assignment: Option<Box<BotAssignment<G>>>,
    preset: Option<String>,
    is_assisted: bool,
    driver: Option<Uuid>,
    stopped_bot: Option<String>,
    moved_ms: Option<i64>,
}

impl<G: HostedGame> Session<G> {
    /// A game that has not been stored, and has no bot.
    pub fn new(timeline: Timeline<G>) -> Self {
        Self {
            id: Uuid::new_v4(),
            created_ms: now_ms(),
            house: None,
            owner: None,
            attempt: None,
            timeline,
            player: None,
            title: None,
            assignment: None,
            preset: None,
            is_assisted: false,
            driver: None,
            stopped_bot: None,
            moved_ms: None,
            revision: 0,
            committed: LogOffset::default(),
            state_bytes: 0,
        }
    }

    /// A game that a bot plays by an uploaded model is unranked: the bot's leaderboard is that of its own.
    pub fn assign_first(&mut self, assignment: Option<BotAssignment<G>>) {
        self.preset.take_if(|_| assignment.as_ref().is_some_and(|own| own.model.is_some()));
        self.assignment = assignment.map(Box::new);
    }

    /// Gives the game to a bot, or with none back to its person.
    pub fn assign(&mut self, assignment: Option<BotAssignment<G>>) {
        match (&self.assignment, &assignment) {
            (Some(stopped), None) => {
                (self.stopped_bot, self.moved_ms) = (Some(stopped.name().into()), None);
            }
            (_, Some(_)) => self.stopped_bot = None,
            (None, None) => {}
        }
        self.assignment = assignment.map(Box::new);
    }

    /// Notes that a move has just been made.
    pub fn note_move(&mut self) {
        self.moved_ms = Some(now_ms() / MOVE_TIME_STEP_MS * MOVE_TIME_STEP_MS);
        self.stopped_bot = None;
    }

    pub fn settings(&self) -> Settings<G> {
        Settings {
            player: self.player.clone(),
            title: self.title.clone(),
            assignment: self.assignment.clone(),
            preset: self.preset.clone(),
            is_assisted: self.is_assisted,
            driver: self.driver,
            stopped_bot: self.stopped_bot.clone(),
            moved_ms: self.moved_ms,
        }
    }

    pub fn set(&mut self, settings: Settings<G>) {
        Settings {
            player: self.player,
            title: self.title,
            assignment: self.assignment,
            preset: self.preset,
            is_assisted: self.is_assisted,
            driver: self.driver,
            stopped_bot: self.stopped_bot,
            moved_ms: self.moved_ms,
        } = settings;
    }

    pub fn is_over(&self) -> bool {
        self.timeline.position().is_over()
    }

    /// Refuses any change to how a game ended, if a player's bests or a challenge's standings link to it.
    pub fn check_not_final(&self) -> Result<(), Error> {
        if self.is_over()
            && (self.attempt.is_some() || self.owner.is_some() && self.preset.is_some())
        {
            let detail = "the game is over and its result stands; importing its replay makes a copy that can be changed";
            return Err(self.conflict(ConflictKind::GameOver, detail));
        }
        Ok(())
    }

    /// `what` is the kind of help, such as an undo.
    pub fn forbid_in_challenge(&self, what: &'static str) -> Result<(), Error> {
        self.attempt.map_or(Ok(()), |_| Err(Error::ForbiddenInChallenge(what)))
    }

    fn role(&self) -> Option<Role> {
        self.attempt.map(|attempt| attempt.role)
    }

    /// Whoever enters a bot in a challenge may be an entrant too, so no answer to them has its state.
    pub fn forbid_for_challenge_bot(&self) -> Result<(), Error> {
        match self.role() {
            Some(Role::Bot) => Err(Error::ForbiddenInChallenge("change to a bot's game")),
            _ => Ok(()),
        }
    }

    /// What a repeated creation is answered with. For a bot in a challenge, that is still the start.
    pub fn state_for_creator(&self) -> State {
        if self.role() != Some(Role::Bot) {
            return self.state();
        }
        let &Self { id, created_ms, attempt, ref timeline, .. } = self;
        let timeline = Timeline::new(timeline.start().clone(), timeline.seed());
        let mut start = Self { id, created_ms, attempt, ..Self::new(timeline) };
        start.set(self.settings());
        start.state()
    }

    /// The assignment of a bot that still has moves to make.
    pub fn active_assignment(&self) -> Option<&BotAssignment<G>> {
        self.assignment.as_deref().filter(|_| !self.is_over())
    }

    /// The same, if that node plays for it.
    pub fn assignment_on(&self, node: Option<Uuid>) -> Option<&BotAssignment<G>> {
        self.active_assignment().filter(|_| self.driver == node)
    }

    pub fn state(&self) -> State {
        let (position, assignment) = (self.timeline.position(), self.assignment.as_deref());
        let common = Common {
            id: self.id,
            seq: self.timeline.seq(),
            score: position.score(),
            move_count: self.timeline.move_count(),
            over: position.is_over(),
            player: self.player.as_deref(),
            title: self.title.as_deref(),
            bot: assignment.map(BotAssignment::name),
            stopped_bot: self.stopped_bot.as_deref(),
            model: assignment.and_then(|assignment| assignment.model),
            budget: assignment.map(|assignment| assignment.budget.into()),
            pace_ms: assignment.map(|assignment| assignment.pace),
            ranked: self.preset.is_some() || self.role().is_some_and(|role| role != Role::Practice),
            challenge: self.attempt.map(|attempt| attempt.challenge),
            assisted: G::HAS_ASSIST.then_some(self.is_assisted),
            created_at: timestamp(self.created_ms),
        };
        State::new(common, position.view())
    }

    pub fn conflict(&self, kind: ConflictKind, detail: impl Into<String>) -> Error {
        let listed =
            self.timeline.position().listed_moves().filter(|_| kind == ConflictKind::IllegalMove);
        let legal_moves = listed.and_then(|moves| serde_json::to_value(moves).ok());
        Error::Conflict(Box::new(Conflict {
            kind,
            detail: detail.into(),
            game: self.state(),
            legal_moves,
        }))
    }

    /// The head of the next commit.
    pub fn head(&self, state: &State) -> Head {
        Head {
            revision: self.revision + 1,
            driver: self.driver,
            seq: self.timeline.seq() as i64,
            updated_ms: now_ms(),
            player: self.player.clone(),
            title: self.title.clone(),
            bot: self.assignment.as_deref().map(|assignment| assignment.name().to_owned()),
            bot_terms: self.assignment.as_deref().map(BotAssignment::stored_terms),
            preset: self.preset.clone(),
            is_assisted: self.is_assisted,
            is_over: self.is_over(),
            score: self.timeline.position().score() as i64,
            move_count: self.timeline.move_count() as i64,
            state: state.json().to_owned(),
            moved_ms: self.moved_ms.filter(|_| !self.is_over() && self.attempt.is_none()),
            stopped_bot: self.stopped_bot.clone(),
        }
    }

    /// The record of a new game. Any steps that it has already came from a replay.
    pub fn to_stored(&self, state: &State) -> StoredGame {
        let origin = Origin {
            id: self.id,
            game: G::NAME.to_owned(),
            created_ms: self.created_ms,
            opening: serde_json::to_string(&self.timeline.start().opening())
                .expect("an opening is plain data"),
            seed: self.timeline.seed().0.to_vec(),
            imported: self.timeline.seq() as i64,
            house: self.house.clone(),
            owner: self.owner,
            challenge: self.attempt.map(|attempt| attempt.challenge),
            role: self.role(),
        };
        StoredGame { origin, head: self.head(state), log: self.timeline.pack_from(0) }
    }

    /// Notes that the store has all of this, at that revision, by so many more bytes of log.
    pub fn note_commit(&mut self, revision: i64, bytes: usize) {
        self.revision = revision;
        self.committed =
            LogOffset { seq: self.timeline.seq() as i64, bytes: self.committed.bytes + bytes };
    }

    pub fn from_stored(
        stored: StoredGame,
        model_set: Option<Arc<ModelSet<G>>>,
        control: &dyn SearchControl,
    ) -> Result<Self, Error> {
        let id = stored.origin.id;
        Self::fold(stored, model_set, control)
            .map_err(|why| Error::Internal(format!("stored game {id} is damaged: {why}")))
    }

    fn fold(
        StoredGame { origin, head, log }: StoredGame,
        model_set: Option<Arc<ModelSet<G>>>,
        control: &dyn SearchControl,
    ) -> Result<Self, Damage> {
        let start = G::from_opening(serde_json::from_str(&origin.opening)?)?;
        let seed = Seed(origin.seed.as_slice().try_into()?);
        let timeline = Timeline::unpack(start, seed, &log, origin.imported.try_into()?, control)?;
        let Origin { id, created_ms, house, owner, challenge, role, .. } = origin;
        let attempt = challenge.zip(role).map(|(challenge, role)| Attempt { challenge, role });
        let mut session = Self { id, created_ms, house, owner, attempt, ..Self::new(timeline) };
        session.take_settings(&head, model_set)?;
        session.check_head(&head, log.len()).map(|()| session)
    }

    /// Folds in what other nodes have committed, and shows `logged` the game after each entry.
    pub fn catch_up(
        &mut self,
        StoredGame { head, log, .. }: &StoredGame,
        model_set: Option<Arc<ModelSet<G>>>,
        mut logged: impl FnMut(&Self),
    ) -> Result<(), Damage> {
        let entries = read_log::<G>(log).collect::<Result<Vec<_>, _>>()?;
        // The log does not say what the settings became. They hold from the last entry that can change them.
        let settled = entries.iter().rposition(|entry| !matches!(entry, Entry::Step(_)));
        let (before, after) = entries.split_at(settled.unwrap_or(0));
        let mut append = |session: &mut Self, entries: &[Entry<G::Step>]| {
            entries
                .iter()
                .try_for_each(|&entry| session.timeline.append(entry).map(|()| logged(session)))
        };
        append(self, before)?;
        self.take_settings(head, model_set)?;
        append(self, after)?;
        self.check_head(head, log.len())
    }

    fn take_settings(
        &mut self,
        head: &Head,
        model_set: Option<Arc<ModelSet<G>>>,
    ) -> Result<(), Damage> {
        let assignment = head.bot.as_ref().zip(head.bot_terms.as_ref());
        let assignment = assignment.map(|(bot, terms)| {
            BotAssignment::from_stored(bot, terms, self.timeline.position(), model_set)
        });
        self.set(Settings {
            player: head.player.clone(),
            title: head.title.clone(),
            assignment: assignment.transpose()?.map(Box::new),
            preset: head.preset.clone(),
            is_assisted: head.is_assisted,
            driver: head.driver,
            stopped_bot: head.stopped_bot.clone(),
            moved_ms: head.moved_ms,
        });
        Ok(())
    }

    fn check_head(&mut self, head: &Head, bytes: usize) -> Result<(), Damage> {
        self.note_commit(head.revision, bytes);
        self.state_bytes = self.state_bytes.max(head.state.len());
        match self.committed.seq {
            seq if seq == head.seq => Ok(()),
            seq => Err(format!("its log has {seq} entries, but its seq is {}", head.seq).into()),
        }
    }
}
