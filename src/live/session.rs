//! One game in memory, and its translation to and from the store.

use std::sync::Arc;

use uuid::Uuid;

use super::seat::Seat;
use super::state::{now_ms, timestamp};
use super::{Common, Conflict, ConflictKind, Error, State};
use crate::game::{Game, Kit, Seed, Timeline};
use crate::store::{Head, Origin, StoredGame};

pub struct Session<G: Game> {
    pub id: Uuid,
    pub created_ms: i64,
    /// The house channel that plays this game, and then only while someone watches.
    pub house: Option<String>,
    pub timeline: Timeline<G>,
    pub player: Option<String>,
    pub seat: Option<Seat<G>>,
    /// The leaderboard that the game counts for, as long as it is ranked.
    pub preset: Option<String>,
    pub is_assisted: bool,
}

impl<G: Game> Session<G> {
    pub fn is_over(&self) -> bool {
        self.timeline.position().is_over()
    }

    /// The seat of a bot that still has moves to make.
    pub fn active_seat(&self) -> Option<&Seat<G>> {
        self.seat.as_ref().filter(|_| !self.is_over())
    }

    pub fn state(&self) -> State {
        let (position, seat) = (self.timeline.position(), self.seat.as_ref());
        let common = Common {
            id: self.id,
            seq: self.timeline.seq(),
            score: position.score(),
            move_count: self.timeline.move_count(),
            over: position.is_over(),
            player: self.player.as_deref(),
            bot: seat.map(Seat::name),
            model: seat.and_then(|seat| seat.model),
            budget: seat.map(|seat| seat.budget.into()),
            pace_ms: seat.map(|seat| seat.pace),
            ranked: self.preset.is_some(),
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

    pub fn head(&self, state: &State) -> Head {
        Head {
            seq: self.timeline.seq() as i64,
            updated_ms: now_ms(),
            player: self.player.clone(),
            bot: self.seat.as_ref().map(|seat| seat.name().to_owned()),
            bot_terms: self.seat.as_ref().map(Seat::stored_terms),
            preset: self.preset.clone(),
            is_assisted: self.is_assisted,
            is_over: self.is_over(),
            score: self.timeline.position().score() as i64,
            move_count: self.timeline.move_count() as i64,
            state: state.json().to_owned(),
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
        };
        StoredGame { origin, head: self.head(state), log: self.timeline.pack_from(0) }
    }

    pub fn from_stored(stored: StoredGame, kit: Option<Arc<Kit<G>>>) -> Result<Self, Error> {
        let id = stored.origin.id;
        Self::fold(stored, kit)
            .map_err(|why| Error::Internal(format!("stored game {id} is damaged: {why}")))
    }

    fn fold(
        StoredGame { origin, head, log }: StoredGame,
        kit: Option<Arc<Kit<G>>>,
    ) -> Result<Self, Box<dyn std::error::Error>> {
        let start = G::from_opening(serde_json::from_str(&origin.opening)?)?;
        let seed = Seed(origin.seed.as_slice().try_into()?);
        let timeline = Timeline::unpack(start, seed, &log, origin.imported.try_into()?)?;
        if timeline.seq() != u64::try_from(head.seq)? {
            return Err(format!(
                "its log has {} entries, but its seq is {}",
                timeline.seq(),
                head.seq
            )
            .into());
        }
        let seat = head
            .bot
            .zip(head.bot_terms)
            .map(|(bot, terms)| Seat::from_stored(&bot, &terms, timeline.position(), kit));
        Ok(Self {
            id: origin.id,
            created_ms: origin.created_ms,
            house: origin.house,
            player: head.player,
            seat: seat.transpose()?,
            preset: head.preset,
            is_assisted: head.is_assisted,
            timeline,
        })
    }
}
