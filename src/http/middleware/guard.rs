//! Who is asking, and whether they may: keys, rate limits and trusted proxies.

use std::sync::Arc;
use std::time::Instant;

use axum::extract::{FromRequestParts, Request, State};
use axum::http::request::Parts;
use tokio::sync::OwnedSemaphorePermit;

use super::cors;
use super::policy::Policy;
use super::proxies::subscriber;
use crate::http::problem::{Code, Problem};
use crate::http::server::peer::Peer;
use crate::live::{ClientQuota, Services};

/// The last words of the routes that are charged search time. The API's others are charged a move.
const SEARCHES: [&str; 7] =
    ["best-move", "best-moves", "move", "hint", "position", "placements", "assist"];

/// The sender of a request that has been let in.
#[derive(Clone)]
pub struct Caller {
    pub arrival: Instant,
    pub quota: ClientQuota,
    pub policy: Arc<Policy>,
    has_key: bool,
    /// A socket keeps this, and so goes on counting as a connection.
    _peer: Arc<Peer>,
    /// A trusted proxy's connection counts as the client's whose request or socket it carries.
    _proxied: Option<Arc<OwnedSemaphorePermit>>,
}

pub async fn admit(
    State((policy, services)): State<(Arc<Policy>, Arc<Services>)>,
    mut request: Request,
) -> Result<Request, Problem> {
    let peer = request
        .extensions_mut()
        .remove::<Arc<Peer>>()
        .ok_or_else(|| Problem::internal("a request has no peer"))?;
    peer.check()?;
    policy.hosts.check(request.headers())?;
    let has_key = policy.keys.check(request.headers())?;
    let is_stranger = !has_key && policy.is_public;
    let client = is_stranger.then(|| policy.proxies.client(peer.address, request.headers()));
    let quota = client.map(|client| services.quota_of(client)).unwrap_or_default();
    let proxied = client.filter(|&client| client != subscriber(peer.address));
    let proxied = proxied.map_or(Ok(None), |_| quota.hold_connection())?.map(Arc::new);
    let path = request.uri().path();
    if path.rsplit('/').next().is_some_and(|word| SEARCHES.contains(&word)) {
        quota.take_search()?;
    } else if path.starts_with("/v1/") {
        quota.take_request()?;
    }
    request.extensions_mut().insert(Caller {
        arrival: Instant::now(),
        quota,
        policy,
        has_key,
        _peer: peer,
        _proxied: proxied,
    });
    Ok(request)
}

impl Caller {
    pub fn of(parts: &Parts) -> Result<Self, Problem> {
        parts
            .extensions
            .get()
            .cloned()
            .ok_or_else(|| Problem::internal("a request was not admitted"))
    }
}

/// A caller who may start jobs and upload models, which fill cores and disks, and read the metrics.
pub struct Privileged;

impl<S: Sync> FromRequestParts<S> for Privileged {
    type Rejection = Problem;

    async fn from_request_parts(parts: &mut Parts, _: &S) -> Result<Self, Problem> {
        cors::refuse_foreign(&parts.headers)?;
        let Caller { has_key, policy, .. } = Caller::of(parts)?;
        match (has_key, policy.keys.is_empty()) {
            (true, _) => Ok(Self),
            (false, true) if !policy.is_public => Ok(Self),
            (false, false) => Err(Problem::new(
                Code::MissingToken,
                "on this server, jobs, uploads and metrics need an API key, as `X-API-Key`",
            )),
            (false, true) => Err(Problem::new(
                Code::FeatureDisabled,
                "on a public server, jobs, uploads and metrics need an API key, and its operator has set no --api-key",
            )),
        }
    }
}
