//! A challenge as clients see it.

use std::collections::HashMap;

use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use serde_json::value::RawValue;
use tilewright_core::Bounded;
use utoipa::ToSchema;
use uuid::Uuid;

use super::catalogue::{MOST_SEATS, Seats};
use super::phase::Phase;
use crate::live::session::timestamp;
use crate::live::{Error, Services};
use crate::store::{ChallengeStatus, StoredChallenge, StoredEntry};

#[derive(Clone, Copy, PartialEq, Deserialize, ToSchema)]
#[serde(rename_all = "lowercase")]
enum Entrants {
    People,
    Bots,
}

#[derive(Default, Deserialize, ToSchema)]
pub struct StandingsFilter {
    /// Only the standings of people, or of bots.
    #[schema(inline)]
    players: Option<Entrants>,
    /// The most entrants to list (default 250).
    #[schema(inline)]
    limit: Option<Seats>,
}

#[derive(Clone, PartialEq, Serialize, ToSchema)]
pub struct Standing {
    /// That of the entrant's game.
    pub id: Uuid,
    /// The order of joining, from 1. Of equal scores, the lower seat ranks first.
    seat: i64,
    #[schema(required)]
    player: Option<String>,
    #[schema(required)]
    bot: Option<String>,
    score: i64,
    pub move_count: i64,
    over: bool,
}

#[derive(Clone, Serialize, ToSchema)]
pub struct OwnStanding {
    /// From 1, among the `players` that were asked for.
    rank: i64,
    #[serde(flatten)]
    #[schema(inline)]
    standing: Standing,
}

#[derive(Clone, Serialize, ToSchema)]
pub struct ChallengeView {
    pub id: Uuid,
    /// The day, by UTC, if it is a daily challenge.
    #[schema(required)]
    date: Option<String>,
    #[schema(value_type = Object)]
    rules: Box<RawValue>,
    #[schema(value_type = String, format = DateTime)]
    created_at: Timestamp,
    #[schema(value_type = Option<String>, format = DateTime, required)]
    closes_at: Option<Timestamp>,
    #[schema(required)]
    seats: Option<i64>,
    /// How many have joined.
    entrants: i64,
    /// Whether anyone may still join.
    joinable: bool,
    /// Whether the standings can still change.
    open: bool,
    /// Best first.
    pub standings: Vec<Standing>,
    /// With the token of a player who has joined: their attempt that counts.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schema(nullable = false)]
    own: Option<OwnStanding>,
}

impl From<StoredEntry> for Standing {
    fn from(
        StoredEntry { id, seat, player, bot, score, move_count, is_over }: StoredEntry,
    ) -> Self {
        Self { id, seat, player, bot, score, move_count, over: is_over }
    }
}

impl ChallengeView {
    /// With no standings yet.
    pub fn new(challenge: StoredChallenge) -> Result<Self, Error> {
        // The rest of an opening has the first pieces, which nobody is shown before they join.
        #[derive(Deserialize)]
        struct Opening {
            rules: Box<RawValue>,
        }
        let StoredChallenge { id, created_ms, date, opening, status, .. } = challenge;
        let damaged = |why| Error::Internal(format!("stored challenge {id} is damaged: {why}"));
        let Opening { rules } = serde_json::from_str(&opening).map_err(damaged)?;
        let mut view = Self {
            id,
            date,
            rules,
            created_at: timestamp(created_ms),
            closes_at: status.closes_ms.map(timestamp),
            seats: status.seats,
            entrants: 0,
            joinable: false,
            open: false,
            standings: Vec::new(),
            own: None,
        };
        view.set_status(status);
        Ok(view)
    }

    pub(super) fn set_status(&mut self, status: ChallengeStatus) -> Phase {
        let phase = Phase::now(status);
        (self.entrants, self.joinable, self.open) =
            (status.entrants, phase == Phase::Joinable, phase.is_open());
        phase
    }

    /// The standings that differ from those before, if nothing else does and the same entrants are listed.
    pub(super) fn changes_since(&self, before: &Self) -> Option<Vec<&Standing>> {
        let outline = |own: &Self| (own.entrants, own.joinable, own.open, own.standings.len());
        let earlier: HashMap<_, _> = before.standings.iter().map(|own| (own.id, own)).collect();
        let is_listed = |own: &Standing| earlier.contains_key(&own.id);
        (outline(self) == outline(before) && self.standings.iter().all(is_listed))
            .then(|| self.standings.iter().filter(|&own| earlier[&own.id] != own).collect())
    }

    pub async fn read_standings(
        &mut self,
        StandingsFilter { players, limit }: StandingsFilter,
        viewer: Option<Uuid>,
        services: &Services,
    ) -> Result<(), Error> {
        let (store, is_bot) =
            (&services.store.challenges, players.map(|own| own == Entrants::Bots));
        let entries =
            store.standings(self.id, is_bot, limit.map_or(MOST_SEATS, Bounded::get) as i64).await?;
        self.standings = entries.into_iter().map(Standing::from).collect();
        if let Some(player) = viewer.filter(|_| is_bot != Some(true))
            && let Some(entry) = store.entry_of(self.id, player).await?
        {
            let rank = store.rank(self.id, is_bot, &entry).await?;
            self.own = Some(OwnStanding { rank, standing: entry.into() });
        }
        Ok(())
    }
}
