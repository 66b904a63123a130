//! Joining a challenge.

use tilewright_core::{BudgetFields, SearchControl, Seed, Timeline};
use uuid::Uuid;

use super::catalogue::{ChallengeName, Challenges};
use super::phase::Phase;
use crate::hosted::HostedGame;
use crate::live::creation::{Creator, Idempotency, owned_by};
use crate::live::session::{AssignmentFields, Attempt, Session, State};
use crate::live::{ClientQuota, Error, Name, Services};
use crate::store::{Role, StoredChallenge, StoredPlayer};

pub struct Entrant {
    pub name: Option<Name>,
    pub bot: (AssignmentFields, BudgetFields),
    pub owner: Option<StoredPlayer>,
}

/// Gives the entrant's game: the one that a player has under way, or else a new one.
pub async fn enter<G: HostedGame>(
    creator: &Creator<G>,
    name: ChallengeName,
    entrant: Entrant,
    idempotency: Option<Idempotency>,
    quota: &ClientQuota,
) -> Result<(Uuid, State), Error> {
    // An attempt loses only to one that takes the last seat, or its own player's, and the next then sees that.
    for _ in 0..2 {
        if let Some(earlier) = creator.made_by(idempotency.as_ref(), quota).await? {
            return Ok(earlier);
        }
        let challenge = Challenges(creator.services()).find::<G>(name).await?;
        let (id, phase) = (challenge.id, Phase::now(challenge.status));
        let mut session = start(challenge, creator.services(), quota).await?;
        session.player = entrant.name.clone().map(|name| name.0);
        creator.assign(&mut session, entrant.bot.clone(), quota).await?;
        // A bot's game is no player's, since their list would show it to them.
        let owner = entrant.owner.clone().filter(|_| session.assignment.is_none());
        let first = match &owner {
            Some(owner) => creator.services().store.challenges.entry_of(id, owner.id).await?,
            None => None,
        };
        let role = match (phase, first) {
            (_, Some(first)) if !first.is_over => return creator.existing(first.id, quota).await,
            (Phase::Expired, None) => {
                return Err(Error::ChallengeClosed("this challenge has closed"));
            }
            (_, Some(_)) => Role::Practice,
            (Phase::Joinable, None) if session.assignment.is_some() => Role::Bot,
            (Phase::Joinable, None) => Role::Person,
            (_, None) => {
                return Err(Error::ChallengeClosed("every seat in this challenge is taken"));
            }
        };
        session.attempt = Some(Attempt { challenge: id, role });
        if let Some(made) =
            creator.insert(owned_by(owner, session), idempotency.as_ref(), quota).await?
        {
            return Ok(made);
        }
    }
    Err(Error::Overloaded("this challenge is being joined by many at once".into()))
}

/// Large rules take a while to check, so this runs off the network's threads.
async fn start<G: HostedGame>(
    StoredChallenge { id, opening, seed, .. }: StoredChallenge,
    services: &Services,
    quota: &ClientQuota,
) -> Result<Session<G>, Error> {
    let read = move |_: &dyn SearchControl| {
        let start = G::from_opening(serde_json::from_str(&opening).ok()?).ok()?;
        Some(Session::new(Timeline::new(start, Seed(seed.try_into().ok()?))))
    };
    let session = quota.turn().await?.run(&services.pool, read).await?;
    session.ok_or_else(|| Error::Internal(format!("stored challenge {id} is damaged")))
}
