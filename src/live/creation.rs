//! New games: fresh ones, and imported replays.

use std::sync::Arc;

use bytes::Bytes;
use serde::Deserialize;
use sha2::{Digest, Sha256};
use tilewright_core::{BudgetFields, Invalid, Replay, Seed};
use utoipa::ToSchema;
use uuid::Uuid;

use super::assignment::BotAssignment;
use super::rooms::Visit;
use super::session::Session;
use super::state::now_ms;
use super::{AssignmentFields, ClientQuota, Error, Games, PlayerName, State};
use crate::hosted::{HostedGame, Timeline};
use crate::store::{Claim, Creation, Written};

/// A key earns its game's token, so it must be too long to guess.
const SHORTEST_KEY: usize = 22;
/// What an import is charged as search time, for the work to check it and the room to store it.
const REPLAY_BYTES_PER_MS: usize = 16 << 10;
const KEY_LIFE_MS: i64 = 24 * 60 * 60 * 1000;

#[derive(Default, Deserialize, ToSchema)]
pub struct NewGame {
    /// A game with a seed of your own is unranked. One that the server chooses is never revealed.
    #[schema(inline)]
    seed: Option<Seed>,
    /// A name to show beside the game.
    #[schema(value_type = Option<String>, max_length = 64)]
    player: Option<PlayerName>,
}

/// Makes a creation safe to repeat.
pub struct Idempotency(Claim);

impl Idempotency {
    pub fn new(key: &[u8], route: &str, body: &[u8]) -> Result<Self, Invalid> {
        if key.len() < SHORTEST_KEY {
            return Err(Invalid::request(format!(
                "Idempotency-Key: it has {} characters, and needs at least {SHORTEST_KEY}; a UUID will do",
                key.len()
            )));
        }
        Ok(Self(Claim {
            key_hash: Sha256::digest(key).into(),
            request_hash: Sha256::new().chain_update(route).chain_update(body).finalize().into(),
            oldest_ms: now_ms() - KEY_LIFE_MS,
        }))
    }

    /// An id that only the key's holder can have made.
    pub fn id(&self) -> Uuid {
        uuid::Builder::from_random_bytes(std::array::from_fn(|place| self.0.key_hash[place]))
            .into_uuid()
    }
}

impl<G: HostedGame> Session<G> {
    /// A game at its start, in nobody's hands yet.
    pub(super) fn fresh(
        setup: G::Setup,
        NewGame { seed, player }: NewGame,
    ) -> Result<Self, Invalid> {
        let key = seed.unwrap_or_else(Seed::random);
        let (start, preset) = G::create(setup, &mut key.for_start())?;
        let (player, preset) = (player.map(|name| name.0), preset.filter(|_| seed.is_none()));
        Ok(Self { player, preset, ..Self::new(Timeline::new(start, key)) })
    }

    /// A bot's leaderboard is that of its own model.
    pub(super) fn seat_first(&mut self, assignment: Option<BotAssignment<G>>) {
        self.preset
            .take_if(|_| assignment.as_ref().is_some_and(|assignment| assignment.model.is_some()));
        self.assignment = assignment.map(Box::new);
    }
}

impl<G: HostedGame> Games<G> {
    pub async fn create(
        self: &Arc<Self>,
        (setup, new_game): (G::Setup, NewGame),
        (assignment, budget): (AssignmentFields, BudgetFields),
        idempotency: Option<Idempotency>,
        quota: &ClientQuota,
    ) -> Result<(Uuid, State), Error> {
        let mut session = Session::<G>::fresh(setup, new_game)?;
        let position = session.timeline.position();
        self.assist_models(position).await?;
        self.renew_model(position.assist_model()).await?;
        let assignment = BotAssignment::amended(
            None,
            self.assignment_change(assignment, budget).await?,
            position,
        )?;
        session.seat_first(assignment);
        self.admit(session, idempotency, quota).await
    }

    /// Checks a replay and stores it as an unranked game.
    pub async fn import(
        self: &Arc<Self>,
        replay: Bytes,
        idempotency: Option<Idempotency>,
        quota: &ClientQuota,
    ) -> Result<(Uuid, State), Error> {
        quota.take_search_ms(replay.len() / REPLAY_BYTES_PER_MS)?;
        let timeline =
            tokio::task::spawn_blocking(move || Replay::read(&replay, Seed::random())).await??;
        self.admit(Session::new(timeline), idempotency, quota).await
    }

    /// Stores a new game, unless its key has made one already.
    pub(super) async fn admit(
        self: &Arc<Self>,
        mut session: Session<G>,
        idempotency: Option<Idempotency>,
        quota: &ClientQuota,
    ) -> Result<(Uuid, State), Error> {
        let claim = idempotency.map(|idempotency| idempotency.0);
        if let Some(earlier) = self.made_by(claim.as_ref()).await? {
            return Ok(earlier);
        }
        let needs_place = session.active_assignment().is_some() && session.house.is_none();
        let bot_place = needs_place.then(|| self.bot_place(quota)).transpose()?;
        session.driver = self.services.store.node();
        let games = self.clone();
        self.to_the_end(async move {
            let (id, state) = (session.id, session.state());
            let (room, stored) = (games.rooms.lock(id).await?, session.to_stored(&state));
            session.note_commit(stored.head.revision, stored.log.len());
            let written = games.services.store.games.create(stored, claim.clone()).await;
            if !matches!(written, Ok(Written::Done)) {
                games.rooms.discard(id, room);
                written?;
                let taken_back =
                    || Error::Overloaded("this key's game has just been deleted".into());
                return games.made_by(claim.as_ref()).await?.ok_or_else(taken_back);
            }
            let mut visit = Visit { session: Box::new(session), room };
            games.match_driver_to_seat(&mut visit, bot_place);
            visit.leave();
            Ok((id, state))
        })
        .await
    }

    async fn made_by(
        self: &Arc<Self>,
        claim: Option<&Claim>,
    ) -> Result<Option<(Uuid, State)>, Error> {
        let Some(claim) = claim else { return Ok(None) };
        match self.services.store.games.creation(claim).await? {
            Some(Creation { id, is_same_request: true }) => Ok(Some((id, self.state(id).await?))),
            Some(_) => Err(Error::IdempotencyConflict),
            None => Ok(None),
        }
    }
}
