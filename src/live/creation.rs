//! New games: fresh ones, and imported replays.

use serde::Deserialize;
use sha2::{Digest, Sha256};
use tilewright_core::{BudgetFields, Invalid, SearchControl, Seed, Timeline};
use utoipa::ToSchema;
use uuid::Uuid;

use super::error::Error;
use super::name::Name;
use super::quota::{ClientQuota, Turn};
use super::services::Services;
use super::session::{
    AssignmentChange, AssignmentFields, BotAssignment, Committer, Session, State, now_ms,
};
use crate::hosted::{HostedGame, PackedReplay};
use crate::store::{Creation, IdempotencyKey, StoredPlayer};

/// A key earns its game's token, so it must be too long to guess.
const SHORTEST_KEY: usize = 22;
const KEY_LIFE_MS: i64 = 24 * 60 * 60 * 1000;

#[derive(Default, Deserialize, ToSchema)]
pub struct NewGame {
    /// A game with a seed of your own is unranked. One that the server chooses is never revealed.
    #[schema(inline)]
    seed: Option<Seed>,
    /// A name to show beside the game. With a player's token, the default is their name.
    #[schema(value_type = Option<String>, max_length = 64)]
    player: Option<Name>,
}

/// Makes a creation safe to repeat.
pub struct Idempotency(IdempotencyKey);

impl Idempotency {
    /// `request` has been fed the route and the body.
    pub fn new(key: &[u8], request: Sha256) -> Result<Self, Invalid> {
        if key.len() < SHORTEST_KEY {
            return Err(Invalid::request(format!(
                "Idempotency-Key: it has {} characters, and needs at least {SHORTEST_KEY}; a UUID will do",
                key.len()
            )));
        }
        Ok(Self(IdempotencyKey {
            key_hash: Sha256::digest(key).into(),
            request_hash: request.finalize().into(),
            oldest_ms: now_ms() - KEY_LIFE_MS,
        }))
    }

    /// An id that only the key's holder can have made.
    pub fn id(&self) -> Uuid {
        uuid::Builder::from_random_bytes(std::array::from_fn(|place| self.0.key_hash[place]))
            .into_uuid()
    }
}

/// A game at its start, which a bot may be given to play.
pub fn new_session<G: HostedGame>(
    setup: G::Setup,
    NewGame { seed, player }: NewGame,
) -> Result<Session<G>, Invalid> {
    let key = seed.unwrap_or_else(Seed::random);
    let (start, preset) = G::create(setup, &mut key.for_start())?;
    let (player, preset) = (player.map(|name| name.0), preset.filter(|_| seed.is_none()));
    Ok(Session { player, preset, ..Session::new(Timeline::new(start, key)) })
}

pub fn owned_by<G: HostedGame>(owner: Option<StoredPlayer>, session: Session<G>) -> Session<G> {
    let Some(StoredPlayer { id, name, .. }) = owner else { return session };
    let name = name.filter(|_| session.assignment.is_none());
    Session { owner: Some(id), player: session.player.or(name), ..session }
}

pub struct Creator<G: HostedGame> {
    committer: Committer<G>,
}

impl<G: HostedGame> Creator<G> {
    pub fn new(committer: Committer<G>) -> Self {
        Self { committer }
    }

    pub async fn create(
        &self,
        mut session: Session<G>,
        bot: (AssignmentFields, BudgetFields),
        owner: Option<StoredPlayer>,
        idempotency: Option<Idempotency>,
        quota: &ClientQuota,
    ) -> Result<(Uuid, State), Error> {
        let (position, models) = (session.timeline.position(), &self.committer.sessions.models);
        models.for_assist(position, quota).await?;
        models.renew(position.assist_model()).await?;
        self.assign(&mut session, bot, quota).await?;
        self.store(owned_by(owner, session), idempotency.as_ref(), quota).await
    }

    /// Checks a replay and stores it as an unranked game.
    pub async fn import(
        &self,
        (replay, turn): (PackedReplay<G>, Turn),
        owner: Option<StoredPlayer>,
        idempotency: Option<Idempotency>,
        quota: &ClientQuota,
    ) -> Result<(Uuid, State), Error> {
        let check = move |control: &dyn SearchControl| replay.check(Seed::random(), control);
        let timeline = turn.run(&self.services().pool, check).await??;
        // A replay may be of someone else's play, so it does not get its owner's name.
        let session = Session { owner: owner.map(|owner| owner.id), ..Session::new(timeline) };
        self.store(session, idempotency.as_ref(), quota).await
    }

    pub(super) fn services(&self) -> &Services {
        &self.committer.sessions.services
    }

    /// Gives a new game the bot that a request names, if it names one.
    pub(super) async fn assign(
        &self,
        session: &mut Session<G>,
        bot: (AssignmentFields, BudgetFields),
        quota: &ClientQuota,
    ) -> Result<(), Error> {
        let models = &self.committer.sessions.models;
        let change = AssignmentChange::new(bot, quota, &self.services().limits, models).await?;
        session.assign_first(BotAssignment::amended(None, change, session.timeline.position())?);
        Ok(())
    }

    /// Stores a new game, unless its key has made one already.
    async fn store(
        &self,
        session: Session<G>,
        idempotency: Option<&Idempotency>,
        quota: &ClientQuota,
    ) -> Result<(Uuid, State), Error> {
        if let Some(earlier) = self.made_by(idempotency, quota).await? {
            return Ok(earlier);
        }
        if let Some(made) = self.insert(session, idempotency, quota).await? {
            return Ok(made);
        }
        let deleted = || Error::Overloaded("this key's game has just been deleted".into());
        self.made_by(idempotency, quota).await?.ok_or_else(deleted)
    }

    /// Gives nothing if another game has taken its key, or its seat in a challenge.
    pub(super) async fn insert(
        &self,
        session: Session<G>,
        idempotency: Option<&Idempotency>,
        quota: &ClientQuota,
    ) -> Result<Option<(Uuid, State)>, Error> {
        let (id, claim) = (session.id, idempotency.map(|idempotency| idempotency.0.clone()));
        let permit =
            session.active_assignment().map(|_| self.services().bot_permit(quota)).transpose()?;
        Ok(self.committer.create(session, quota, claim, permit).await?.map(|state| (id, state)))
    }

    pub(super) async fn made_by(
        &self,
        idempotency: Option<&Idempotency>,
        quota: &ClientQuota,
    ) -> Result<Option<(Uuid, State)>, Error> {
        let Some(Idempotency(key)) = idempotency else { return Ok(None) };
        match self.services().store.games.creation(key).await? {
            Some(Creation { id, is_same_request: true }) => {
                self.existing(id, quota).await.map(Some)
            }
            Some(_) => Err(Error::IdempotencyConflict),
            None => Ok(None),
        }
    }

    /// The answer to a request for a game that was made before.
    pub(super) async fn existing(
        &self,
        id: Uuid,
        quota: &ClientQuota,
    ) -> Result<(Uuid, State), Error> {
        self.committer
            .sessions
            .inspect(id, quota, |session, _| (id, session.state_for_creator()))
            .await
    }
}
