//! Who may start a job, and who may stop it.

use std::sync::Arc;

use axum::extract::FromRequestParts;
use axum::http::request::Parts;
use uuid::Uuid;

use super::wire::JobPath;
use crate::hosted::Fields;
use crate::http::caller::Caller;
use crate::http::middleware::cors::refuse_foreign;
use crate::http::middleware::guard::Privileged;
use crate::http::problem::{Code, Problem};
use crate::http::request::bearer_token;
use crate::jobs::Jobs;
use crate::jobs::kinds::review;
use crate::live::{self, Players, Services};

/// A caller who may start some job. Any other is refused before its body is read.
pub enum Submitter {
    Privileged,
    /// It may review the game of its token, and gets the refusal for anything else.
    Player {
        token: String,
        refusal: Problem,
    },
}

impl<S: Sync> FromRequestParts<S> for Submitter {
    type Rejection = Problem;

    async fn from_request_parts(parts: &mut Parts, state: &S) -> Result<Self, Problem> {
        let Err(refusal) = Privileged::from_request_parts(parts, state).await else {
            return Ok(Self::Privileged);
        };
        refuse_foreign_unless_public(parts)?;
        match bearer_token(&parts.headers) {
            Some(token) => Ok(Self::Player { token: token.into(), refusal }),
            None => Err(refusal),
        }
    }
}

impl Submitter {
    pub async fn check(self, fields: &Fields, services: &Services) -> Result<(), Problem> {
        let Self::Player { token, refusal } = self else { return Ok(()) };
        match review::subject(fields)? {
            Some(game) if Players(services).controls(&token, game).await? => Ok(()),
            Some(_) => Err(live::Error::WrongToken.into()),
            None => Err(refusal),
        }
    }
}

/// The `{id}` in the path, from a request that carries that job's token.
pub struct OwnedJob(pub Uuid);

impl FromRequestParts<Arc<Jobs>> for OwnedJob {
    type Rejection = Problem;

    async fn from_request_parts(parts: &mut Parts, jobs: &Arc<Jobs>) -> Result<Self, Problem> {
        let JobPath { id, .. } = JobPath::from_request_parts(parts, jobs).await?;
        refuse_foreign_unless_public(parts)?;
        let refusal = match bearer_token(&parts.headers) {
            Some(token) if jobs.services.tokens.is_valid(id, token) => return Ok(Self(id)),
            Some(_) => Problem::new(Code::WrongToken, "this is not the job's token"),
            None => Problem::new(
                Code::MissingToken,
                "this needs the job's token, as `Authorization: Bearer TOKEN`",
            ),
        };
        // A job that does not exist is reported as that, whatever the token.
        jobs.read(id).await?;
        Err(refusal)
    }
}

/// On a public server, a page on any origin may review its own games, since a quota limits it.
fn refuse_foreign_unless_public(parts: &Parts) -> Result<(), Problem> {
    if Caller::of(parts)?.policy.is_public { Ok(()) } else { refuse_foreign(&parts.headers) }
}
