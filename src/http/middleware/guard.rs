//! Who is asking, and whether they may: keys, rate limits and trusted proxies.

use std::net::{IpAddr, Ipv6Addr};
use std::str::FromStr;
use std::sync::Arc;
use std::time::{Duration, Instant};

use axum::extract::{FromRequestParts, Request, State};
use axum::http::HeaderMap;
use axum::http::request::Parts;
use ipnet::IpNet;
use sha2::{Digest, Sha256};
use tokio::sync::Semaphore;

use super::cors;
use crate::http::problem::{Code, Problem};
use crate::http::server::listener::Peer;
use crate::live::{ClientQuota, KeyedPermit, KeyedSemaphore, RateLimiter};

const SHORTEST_KEY: usize = 16;
/// The last words of the routes that are charged search time. The API's others are charged a move.
const SEARCHES: [&str; 7] =
    ["best-move", "best-moves", "move", "hint", "position", "placements", "assist"];

/// Only its hash is kept, so comparing takes no time that tells of the key.
#[derive(Clone, PartialEq)]
pub struct ApiKey([u8; 32]);

impl ApiKey {
    /// The refusal does not repeat the key.
    pub fn new(key: &str) -> Result<Self, String> {
        match key.len() >= SHORTEST_KEY && key.bytes().all(|byte| byte.is_ascii_graphic()) {
            true => Ok(Self(Sha256::digest(key).into())),
            false => {
                Err(format!("a key has {SHORTEST_KEY} or more ASCII characters, and no spaces"))
            }
        }
    }
}

/// An address, or a range such as `10.0.0.0/8`.
#[derive(Clone, Copy)]
pub struct Proxy(IpNet);

impl FromStr for Proxy {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let range = text.parse().or_else(|_| text.parse::<IpAddr>().map(IpNet::from));
        range.map(Self).map_err(|_| "expected an address, or a range such as 10.0.0.0/8")
    }
}

pub struct Guard {
    /// Whether clients are strangers. If not, nothing is rationed and nothing needs a key.
    pub is_public: bool,
    pub keys: Vec<ApiKey>,
    pub proxies: Vec<Proxy>,
    pub rations: Arc<RateLimiter>,
    pub max_connections: usize,
    pub client_connections: Arc<KeyedSemaphore>,
    /// From the first byte of a request's headers to the last.
    pub header_timeout: Duration,
    /// For a connection to send a request's headers, or to take some of an answer.
    pub idle_timeout: Duration,
    pub body_timeout: Duration,
    /// A permit for each byte of all the bodies that are in memory.
    pub body_room: Arc<Semaphore>,
}

impl Guard {
    pub fn trusts(&self, address: IpAddr) -> bool {
        self.proxies.iter().any(|proxy| proxy.0.contains(&address))
    }

    /// The last address in the chain that is no trusted proxy's. Those before it are on its word.
    fn client(&self, peer: IpAddr, headers: &HeaderMap) -> IpAddr {
        let lines = headers.get_all("x-forwarded-for").iter().rev();
        let hops = lines.flat_map(|line| line.as_bytes().rsplit(|&byte| byte == b','));
        let mut hops = hops.map(|hop| str::from_utf8(hop).ok()?.trim().parse::<IpAddr>().ok());
        let mut client = peer;
        while self.trusts(client)
            && let Some(Some(earlier)) = hops.next()
        {
            client = earlier.to_canonical();
        }
        household(client)
    }

    fn has_key(&self, headers: &HeaderMap) -> Result<bool, Problem> {
        match headers.get("x-api-key").filter(|_| !self.keys.is_empty()) {
            None => Ok(false),
            Some(key) if self.keys.contains(&ApiKey(Sha256::digest(key).into())) => Ok(true),
            Some(_) => Err(Problem::new(
                Code::WrongToken,
                "X-API-Key: this is not one of the server's keys",
            )),
        }
    }
}

/// One customer commonly has a whole /64 of IPv6.
pub fn household(address: IpAddr) -> IpAddr {
    match address {
        IpAddr::V6(address) => Ipv6Addr::from_bits(address.to_bits() >> 64 << 64).into(),
        other => other,
    }
}

/// The sender of a request that has been let in.
#[derive(Clone)]
pub struct Caller {
    pub arrival: Instant,
    pub quota: ClientQuota,
    pub guard: Arc<Guard>,
    is_stranger: bool,
    /// A socket keeps this, and so goes on counting as a connection.
    _peer: Arc<Peer>,
    /// A trusted proxy's connection counts as the client's whose request or socket it carries.
    _proxied: Option<Arc<KeyedPermit>>,
}

pub async fn admit(
    State(guard): State<Arc<Guard>>,
    mut request: Request,
) -> Result<Request, Problem> {
    let peer = request
        .extensions_mut()
        .remove::<Arc<Peer>>()
        .ok_or_else(|| Problem::internal("a request has no peer"))?;
    peer.check()?;
    let is_stranger = !guard.has_key(request.headers())? && guard.is_public;
    let client = is_stranger.then(|| guard.client(peer.address, request.headers()));
    let quota =
        client.map(|client| ClientQuota::of(client, guard.rations.clone())).unwrap_or_default();
    let proxied = client.filter(|&client| client != household(peer.address));
    let proxied =
        proxied.map(|client| guard.client_connections.take(client, 1).map(Arc::new)).transpose()?;
    let path = request.uri().path();
    if path.rsplit('/').next().is_some_and(|word| SEARCHES.contains(&word)) {
        quota.take_search()?;
    } else if path.starts_with("/v1/") {
        quota.take_move()?;
    }
    request.extensions_mut().insert(Caller {
        arrival: Instant::now(),
        quota,
        guard,
        is_stranger,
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

/// A caller who may start jobs and upload models, which fill cores and disks.
pub struct Privileged;

impl<S: Sync> FromRequestParts<S> for Privileged {
    type Rejection = Problem;

    async fn from_request_parts(parts: &mut Parts, _: &S) -> Result<Self, Problem> {
        cors::refuse_foreign(&parts.headers)?;
        let Caller { is_stranger, guard, .. } = Caller::of(parts)?;
        match (is_stranger, guard.keys.is_empty()) {
            (false, _) => Ok(Self),
            (true, false) => Err(Problem::new(
                Code::MissingToken,
                "on this server, jobs and uploads need an API key, as `X-API-Key`",
            )),
            (true, true) => Err(Problem::new(
                Code::FeatureDisabled,
                "on a public server, jobs and uploads need an API key, and its operator has set no --api-key",
            )),
        }
    }
}
