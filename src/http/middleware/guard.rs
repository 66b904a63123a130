//! Who is asking, and whether they may: keys, rate limits and trusted proxies.

use std::sync::Arc;
use std::time::Instant;

use axum::extract::{FromRequestParts, Request, State};
use axum::http::header::ORIGIN;
use axum::http::request::Parts;
use axum::http::{HeaderMap, Method};
use axum::middleware::Next;
use axum::response::{IntoResponse, Response};

use super::access::{Access, AccessTable, Cost};
use super::cors;
use super::policy::Policy;
use super::transfer::meter;
use crate::http::caller::Caller;
use crate::http::problem::{Code, Problem};
use crate::http::server::peer::Peer;
use crate::live::{ClientQuota, Services};

/// What a request that is otherwise free, or refused, counts as, so that a flood of them is slowed.
const LEAST_TRANSFER: usize = 16 << 10;

pub struct Guard {
    pub policy: Arc<Policy>,
    pub services: Arc<Services>,
    pub access: AccessTable,
}

impl Guard {
    /// For a request that has not shown itself to be trusted.
    fn anonymous_quota(&self, peer: &Peer, headers: &HeaderMap) -> ClientQuota {
        self.services.quota_of(Some(self.policy.proxies.client(peer.address, headers)))
    }
}

/// The CORS layer answers these by itself, so they never reach [`serve`].
pub async fn slow_preflights(State(guard): State<Arc<Guard>>, request: Request) -> Request {
    let peer =
        request.extensions().get::<Arc<Peer>>().filter(|_| request.method() == Method::OPTIONS);
    if let Some(quota) = peer.map(|peer| guard.anonymous_quota(peer, request.headers())) {
        quota.transfer(LEAST_TRANSFER).await;
    }
    request
}

/// Lets a request in or refuses it, and charges for its answer.
pub async fn serve(State(guard): State<Arc<Guard>>, mut request: Request, next: Next) -> Response {
    let access = guard.access.of(&request);
    let Some(peer) = request.extensions_mut().remove::<Arc<Peer>>() else {
        return Problem::internal("a request has no peer").into_response();
    };
    let caller = match identify(&guard, &peer, request.headers(), access) {
        Ok(caller) => caller,
        Err(refusal) => {
            guard.anonymous_quota(&peer, request.headers()).transfer(LEAST_TRANSFER).await;
            return refusal.into_response();
        }
    };
    let quota = caller.quota.clone();
    request.extensions_mut().insert(caller);
    let paid = match access.cost {
        Cost::Free => Ok(()),
        Cost::Request | Cost::Download => quota.take_request(),
        Cost::Search => quota.take_search(),
    };
    if paid.is_err() || matches!(access.cost, Cost::Free | Cost::Download) {
        quota.transfer(LEAST_TRANSFER).await;
    }
    if let Err(refusal) = paid {
        return Problem::from(refusal).into_response();
    }
    let response = next.run(request).await;
    // The answer to a change must not be refused.
    if access.cost == Cost::Request {
        return response;
    }
    meter(response, &guard.services.buffers, quota).await.into_response()
}

fn identify(
    guard: &Guard,
    peer: &Arc<Peer>,
    headers: &HeaderMap,
    access: Access,
) -> Result<Caller, Problem> {
    let Guard { policy, services, .. } = guard;
    peer.check()?;
    policy.hosts.check(headers)?;
    let has_key = policy.keys.check(headers)?;
    let is_foreign = policy.origins.is_unlisted(headers)? && !has_key;
    // A link or a frame has no origin, and shows the answer only to the user.
    let may_list = !is_foreign || policy.is_public || !headers.contains_key(ORIGIN);
    let is_limited = is_foreign || (policy.is_public && !has_key);
    let quota =
        if is_limited { guard.anonymous_quota(peer, headers) } else { ClientQuota::default() };
    // A public server has counted a direct client's connection already.
    let is_counted = policy.is_public && !policy.proxies.contains(peer.address);
    let connection = if is_counted { None } else { quota.hold_connection()?.map(Arc::new) };
    let arrival = Instant::now();
    let caller = Caller {
        arrival,
        deadline: arrival + services.limits.search_time,
        quota,
        policy: policy.clone(),
        services: services.clone(),
        input_bytes: 0,
        has_key,
        may_list,
        _peer: peer.clone(),
        _connection: connection,
    };
    if access.is_listing {
        caller.check_may_list()?;
    }
    Ok(caller)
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
                "on this server, jobs, uploads and metrics need an API key, as `X-API-Key`; a game's token will do for its review",
            )),
            (false, true) => Err(Problem::new(
                Code::FeatureDisabled,
                "on a public server, jobs, uploads and metrics need an API key, and its operator has set no --api-key; a game's token will do for its review",
            )),
        }
    }
}
