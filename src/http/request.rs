//! Extractors whose refusals are problems, where axum's are plain text.

use axum::body::Body;
use axum::extract::{FromRequest, FromRequestParts, Path, Request};
use axum::http::header::AUTHORIZATION;
use axum::http::request::Parts;
use axum::http::{HeaderMap, Method};
use bytes::{Bytes, BytesMut};
use futures_util::StreamExt;
use tilewright_core::Invalid;
use tokio::sync::OwnedSemaphorePermit;
use tokio::time::timeout;
use uuid::Uuid;

use super::problem::{Code, Problem};
use crate::hosted::{Fields, HostedGame};
use crate::http::middleware::guard::Caller;
use crate::live::{self, Idempotency};

pub type Games<G> = std::sync::Arc<live::Games<G>>;

const MIB: usize = 1 << 20;
const SMALL_BODY: usize = 16 << 10;
const MAX_BODY: usize = MIB;
const MAX_UPLOAD: usize = 32 * MIB;

/// The query string of a GET, or else the JSON body, whatever its `Content-Type`.
pub struct Input {
    pub fields: Fields,
    pub caller: Caller,
}

impl<S: Sync> FromRequest<S> for Input {
    type Rejection = Problem;

    async fn from_request(request: Request, _: &S) -> Result<Self, Problem> {
        let (parts, body) = request.into_parts();
        let caller = Caller::of(&parts)?;
        let body = collect(body, MAX_BODY, &caller).await?;
        let fields = match parts.method {
            Method::GET | Method::HEAD if body.is_empty() => {
                Fields::from_query(parts.uri.query().unwrap_or_default())
            }
            Method::GET | Method::HEAD => {
                return Err(
                    Invalid::request("a GET takes its fields in the URL, not in a body").into()
                );
            }
            _ => Fields::from_json(&content(&parts, &body)?)
                .map_err(|error| error.within("the body"))?,
        };
        Ok(Self { fields, caller })
    }
}

/// A body that is a file, and may be large.
pub struct Upload(pub Bytes, pub Caller);

impl<S: Sync> FromRequest<S> for Upload {
    type Rejection = Problem;

    async fn from_request(request: Request, _: &S) -> Result<Self, Problem> {
        let (parts, body) = request.into_parts();
        let caller = Caller::of(&parts)?;
        let body = collect(body, MAX_UPLOAD, &caller).await?;
        Ok(Self(content(&parts, &body)?, caller))
    }
}

/// The body of a request that must have nothing in its URL.
fn content(parts: &Parts, body: &Bytes) -> Result<Bytes, Problem> {
    if parts.uri.query().is_some_and(|query| !query.is_empty()) {
        return Err(Invalid::request(format!(
            "a {} takes its fields in the body, not in the URL",
            parts.method
        ))
        .into());
    }
    // Windows tools start a UTF-8 file with a byte-order mark.
    Ok(body.slice_ref(body.strip_prefix("\u{feff}".as_bytes()).unwrap_or(body)))
}

/// A body, which takes room among all the bodies in memory until its last copy is dropped.
#[derive(Default)]
struct Received {
    bytes: BytesMut,
    room: Vec<(OwnedSemaphorePermit, Option<OwnedSemaphorePermit>)>,
}

impl Received {
    fn make_room(&mut self, bytes: usize, caller: &Caller) -> Result<(), Problem> {
        let more = caller.guard.policy.body_room.clone().try_acquire_many_owned(bytes as u32);
        let more = more
            .map_err(|_| Problem::new(Code::Overloaded, "too many large bodies are being sent"))?;
        self.room.push((more, caller.quota.hold_buffer(bytes as u32)?));
        Ok(())
    }
}

impl AsRef<[u8]> for Received {
    fn as_ref(&self) -> &[u8] {
        &self.bytes
    }
}

async fn collect(body: Body, limit: usize, caller: &Caller) -> Result<Bytes, Problem> {
    let time_limit = caller.guard.policy.body_timeout;
    timeout(time_limit, receive(body, limit, caller)).await.map_err(|_| {
        let detail = format!("the body did not arrive within {} ms", time_limit.as_millis());
        Problem::new(Code::RequestTimeout, detail)
    })?
}

async fn receive(body: Body, limit: usize, caller: &Caller) -> Result<Bytes, Problem> {
    let (mut chunks, mut whole) = (body.into_data_stream(), Received::default());
    while let Some(chunk) = chunks.next().await {
        let chunk =
            chunk.map_err(|error| Invalid::malformed(format!("the body broke off: {error}")))?;
        let fits = match whole.bytes.len() + chunk.len() {
            // Small bodies are bounded by the connections, and so cannot be crowded out by uploads.
            ..=SMALL_BODY => Ok(()),
            length if length <= limit => whole.make_room(chunk.len(), caller),
            _ => Err(Problem::new(
                Code::TooLarge,
                format!("the body is over the limit of {} MiB", limit / MIB),
            )),
        };
        fits?;
        whole.bytes.extend_from_slice(&chunk);
    }
    Ok(Bytes::from_owner(whole))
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
    let claim = |key| Idempotency::new(key, route, body);
    headers.get("idempotency-key").map(|key| claim(key.as_bytes())).transpose()
}
