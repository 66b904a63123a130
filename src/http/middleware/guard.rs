//! Who is asking, and whether they may: keys, rate limits and trusted proxies.

use std::sync::Arc;
use std::time::Instant;

use axum::extract::{FromRequestParts, Request, State};
use axum::http::request::Parts;
use tokio::sync::OwnedSemaphorePermit;

use super::access::{AccessTable, Cost};
use super::cors;
use super::policy::Policy;
use crate::http::problem::{Code, Problem};
use crate::http::server::peer::Peer;
use crate::live::{ClientQuota, Services};

pub struct Guard {
    pub policy: Arc<Policy>,
    pub services: Arc<Services>,
    pub access: AccessTable,
}

/// The sender of a request that has been let in.
#[derive(Clone)]
pub struct Caller {
    pub arrival: Instant,
    pub quota: ClientQuota,
    pub guard: Arc<Guard>,
    has_key: bool,
    /// A socket keeps this, and so goes on counting as a connection.
    _peer: Arc<Peer>,
    /// A proxy's or a browser's connection counts as the client's whose request or socket it carries.
    _connection: Option<Arc<OwnedSemaphorePermit>>,
}

pub async fn admit(
    State(guard): State<Arc<Guard>>,
    mut request: Request,
) -> Result<Request, Problem> {
    let peer = request
        .extensions_mut()
        .remove::<Arc<Peer>>()
        .ok_or_else(|| Problem::internal("a request has no peer"))?;
    let (Guard { policy, services, access }, headers) = (&*guard, request.headers());
    let access = access.of(&request);
    peer.check()?;
    policy.hosts.check(headers)?;
    let has_key = policy.keys.check(headers)?;
    let is_foreign = policy.origins.is_unlisted(headers)? && !has_key;
    if is_foreign && access.is_listing && !policy.is_public {
        let detail = "a page on another origin may see this server's games and jobs only if --cors-origin lists it";
        return Err(Problem::new(Code::ForbiddenOrigin, detail));
    }
    let is_stranger = is_foreign || (policy.is_public && !has_key);
    let client = is_stranger.then(|| policy.proxies.client(peer.address, headers));
    let quota = client.map(|client| services.quota_of(client)).unwrap_or_default();
    // A public server has counted a direct client's connection already.
    let is_counted = policy.is_public && !policy.proxies.contains(peer.address);
    let connection = if is_counted { None } else { quota.hold_connection()?.map(Arc::new) };
    match access.cost {
        Cost::Free => {}
        Cost::Request | Cost::Download => quota.take_request()?,
        Cost::Search => quota.take_search()?,
    }
    request.extensions_mut().insert(Caller {
        arrival: Instant::now(),
        quota,
        guard,
        has_key,
        _peer: peer,
        _connection: connection,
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
        let Caller { has_key, guard, .. } = Caller::of(parts)?;
        let policy = &guard.policy;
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
