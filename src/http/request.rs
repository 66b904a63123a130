//! Extractors whose refusals are problems, where axum's are plain text.

use axum::extract::{FromRequest, FromRequestParts, Path, Request};
use axum::http::header::AUTHORIZATION;
use axum::http::request::Parts;
use axum::http::{HeaderMap, Method};
use bytes::Bytes;
use sha2::{Digest, Sha256};
use tilewright_core::Invalid;
use uuid::Uuid;

use super::body::{MIB, RequestBody};
use super::problem::{Code, Problem};
use crate::hosted::{Fields, HostedGame};
use crate::http::caller::Caller;
use crate::live::{self, ChallengeName, ChallengeView, Challenges, Idempotency, Players, Tokens};
use crate::store::StoredPlayer;

pub type Games<G> = std::sync::Arc<live::Games<G>>;

const MAX_BODY: usize = MIB;
const MAX_UPLOAD: usize = 32 * MIB;

/// The query string of a GET, or else the JSON body, whatever its `Content-Type`.
pub struct Input {
    pub fields: Fields,
    pub caller: Caller,
}

impl<S: Sync> FromRequest<S> for Input {
    type Rejection = Problem;

    async fn from_request(request: Request, state: &S) -> Result<Self, Problem> {
        if !matches!(*request.method(), Method::GET | Method::HEAD) {
            let JsonText(json, caller) = JsonText::from_request(request, state).await?;
            let parse = move || Ok(Fields::from_json(&json).map_err(|why| why.within("the body"))?);
            return Ok(Self { fields: caller.decode(parse).await?, caller });
        }
        let (parts, body) = request.into_parts();
        let (body, mut caller) =
            RequestBody::new(body, Caller::of(&parts)?).collect(MAX_BODY).await?;
        if !body.is_empty() {
            return Err(Invalid::request("a GET takes its fields in the URL, not in a body").into());
        }
        caller.input_bytes = parts.uri.query().map_or(0, str::len);
        let parse = move || Ok(Fields::from_query(parts.uri.query().unwrap_or_default()));
        Ok(Self { fields: caller.decode(parse).await?, caller })
    }
}

/// A JSON body that has yet to be parsed.
pub struct JsonText(pub Bytes, pub Caller);

impl<S: Sync> FromRequest<S> for JsonText {
    type Rejection = Problem;

    async fn from_request(request: Request, state: &S) -> Result<Self, Problem> {
        let body = RequestBody::from_request(request, state).await?;
        let (body, mut caller) = body.collect(MAX_BODY).await?;
        caller.input_bytes = body.len();
        // Windows tools start a UTF-8 file with a byte-order mark.
        let json = body.strip_prefix("\u{feff}".as_bytes()).unwrap_or(&body);
        Ok(Self(body.slice_ref(json), caller))
    }
}

/// A body that is a file, byte for byte.
pub struct Upload(pub Bytes);

impl<S: Sync> FromRequest<S> for Upload {
    type Rejection = Problem;

    async fn from_request(request: Request, state: &S) -> Result<Self, Problem> {
        let body = RequestBody::from_request(request, state).await?;
        body.collect(MAX_UPLOAD).await.map(|(file, _)| Self(file))
    }
}

/// The body of a request that must have nothing in its URL.
impl<S: Sync> FromRequest<S> for RequestBody {
    type Rejection = Problem;

    async fn from_request(request: Request, _: &S) -> Result<Self, Problem> {
        let (parts, body) = request.into_parts();
        if parts.uri.query().is_some_and(|query| !query.is_empty()) {
            let detail = format!("a {} takes its fields in the body, not in the URL", parts.method);
            return Err(Invalid::request(detail).into());
        }
        Ok(Self::new(body, Caller::of(&parts)?))
    }
}

/// The `{id}` in the path. Text that is no id names no game.
pub struct GameId(pub Uuid);

impl<S: Send + Sync> FromRequestParts<S> for GameId {
    type Rejection = Problem;

    async fn from_request_parts(parts: &mut Parts, state: &S) -> Result<Self, Problem> {
        let Path(id) =
            Path::from_request_parts(parts, state).await.map_err(|_| live::Error::NotFound)?;
        Ok(Self(id))
    }
}

/// The `{id}` in the path, from a request that carries that game's token.
pub struct OwnedGame(pub Uuid);

impl<G: HostedGame> FromRequestParts<Games<G>> for OwnedGame {
    type Rejection = Problem;

    async fn from_request_parts(parts: &mut Parts, games: &Games<G>) -> Result<Self, Problem> {
        let GameId(id) = GameId::from_request_parts(parts, games).await?;
        games.play.authorize(id, bearer_token(&parts.headers)).await.map_err(
            |error| match error {
                live::Error::MissingToken => Problem::new(
                    Code::MissingToken,
                    format!("{error}, as `Authorization: Bearer TOKEN`"),
                ),
                other => other.into(),
            },
        )?;
        Ok(Self(id))
    }
}

/// The player whose token a request for a new game carries, if it carries one.
pub struct Owner(pub Option<StoredPlayer>);

impl<G: HostedGame> FromRequestParts<Games<G>> for Owner {
    type Rejection = Problem;

    async fn from_request_parts(parts: &mut Parts, games: &Games<G>) -> Result<Self, Problem> {
        // A client may send a game's token, or its gateway's, with every request.
        match bearer_token(&parts.headers).filter(|token| Tokens::looks_like_players(token)) {
            Some(token) => Ok(Self(Some(Players(&games.services).authenticate(token).await?))),
            None => Ok(Self(None)),
        }
    }
}

impl Owner {
    /// What an idempotency key is tied to, beside the body.
    pub fn scope<G: HostedGame>(&self, route: &str) -> String {
        let owner = self.0.as_ref().map(|player| player.id.to_string()).unwrap_or_default();
        format!("{}/{route}{owner}", G::NAME)
    }
}

/// An id is known only to those who were given it, but a daily challenge is a list of others' games.
pub fn check_may_find(name: ChallengeName, caller: &Caller) -> Result<(), Problem> {
    match name {
        ChallengeName::Id(_) => Ok(()),
        ChallengeName::Daily(_) => caller.check_may_list(),
    }
}

/// The challenge that the path names.
pub struct NamedChallenge(pub ChallengeView);

impl<G: HostedGame> FromRequestParts<Games<G>> for NamedChallenge {
    type Rejection = Problem;

    async fn from_request_parts(parts: &mut Parts, games: &Games<G>) -> Result<Self, Problem> {
        let path = Path::<String>::from_request_parts(parts, games).await.ok();
        let name = path.and_then(|name| name.parse().ok()).ok_or(live::Error::NoSuchChallenge)?;
        check_may_find(name, &Caller::of(parts)?)?;
        Ok(Self(ChallengeView::new(Challenges(&games.services).find::<G>(name).await?)?))
    }
}

pub fn bearer_token(headers: &HeaderMap) -> Option<&str> {
    let (scheme, token) = headers.get(AUTHORIZATION)?.to_str().ok()?.split_once(' ')?;
    scheme.eq_ignore_ascii_case("bearer").then(|| token.trim())
}

/// The request's `Idempotency-Key`, if it has one, tied to this route and body.
pub fn idempotency(
    headers: &HeaderMap,
    route: &str,
    body: &[u8],
) -> Result<Option<Idempotency>, Invalid> {
    idempotency_of(headers, Sha256::new().chain_update(route).chain_update(body))
}

/// The same, given the hash of the route and the body.
pub fn idempotency_of(
    headers: &HeaderMap,
    request: Sha256,
) -> Result<Option<Idempotency>, Invalid> {
    headers.get("idempotency-key").map(|key| Idempotency::new(key.as_bytes(), request)).transpose()
}
