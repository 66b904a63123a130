//! Accepts connections, within limits, and ends those that stall. `axum::serve` would do neither.

use std::net::IpAddr;
use std::pin::pin;
use std::sync::Arc;
use std::time::Duration;

use axum::Router;
use axum::http::{Request, StatusCode};
use futures_util::TryFutureExt;
use hyper::body::Incoming;
use hyper::server::conn::http1;
use hyper::service::{Service, service_fn};
use hyper_util::rt::{TokioIo, TokioTimer};
use hyper_util::service::TowerToHyperService;
use metrics::gauge;
use parking_lot::Mutex;
use tokio::net::{TcpListener, TcpStream};
use tokio_util::sync::CancellationToken;

use super::head_timer::{HeadTimer, Phase};
use crate::http::middleware::guard::{Guard, household};
use crate::http::problem::{Code, Problem};
use crate::live::{KeyedPermit, Services};

/// So many connections beyond the limits are told why, if they ask at once. Any more are dropped.
const MOST_REFUSALS: usize = 256;
const REFUSAL_PATIENCE: Duration = Duration::from_secs(2);
/// The most that a request's line and headers may take.
const LARGEST_HEAD: usize = 128 << 10;
/// Accepting fails while the process has no descriptor to spare.
const ACCEPT_PAUSE: Duration = Duration::from_millis(50);

#[derive(Default)]
struct Census {
    admitted: usize,
    refused: usize,
}

#[derive(Clone, Copy)]
enum Standing {
    Admitted,
    ServerIsFull,
    ClientHasTooMany,
}

/// The far end of a connection, counted for as long as this lives.
pub struct Peer {
    pub address: IpAddr,
    standing: Standing,
    census: Arc<Mutex<Census>>,
    _clients_own: Option<KeyedPermit>,
}

impl Peer {
    fn new(address: IpAddr, guard: &Guard, census: &Arc<Mutex<Census>>) -> Option<Self> {
        let is_limited = guard.is_public && !guard.trusts(address);
        let held =
            is_limited.then(|| guard.client_connections.take(household(address), 1)).transpose();
        let mut counts = census.lock();
        let (standing, _clients_own) = match held {
            _ if counts.admitted >= guard.max_connections => (Standing::ServerIsFull, None),
            Ok(held) => (Standing::Admitted, held),
            Err(_) => (Standing::ClientHasTooMany, None),
        };
        match standing {
            Standing::Admitted => {
                counts.admitted += 1;
                gauge!("tilewright_connections").set(counts.admitted as f64);
            }
            _ if counts.refused >= MOST_REFUSALS => return None,
            _ => counts.refused += 1,
        }
        Some(Self { address, standing, census: census.clone(), _clients_own })
    }

    pub fn check(&self) -> Result<(), Problem> {
        match self.standing {
            Standing::Admitted => Ok(()),
            Standing::ServerIsFull => {
                Err(Problem::new(Code::Overloaded, "too many connections are open"))
            }
            Standing::ClientHasTooMany => {
                Err(Problem::new(Code::RateLimited, "you have too many connections open"))
            }
        }
    }
}

impl Drop for Peer {
    fn drop(&mut self) {
        let mut counts = self.census.lock();
        let Standing::Admitted = self.standing else { return counts.refused -= 1 };
        counts.admitted -= 1;
        gauge!("tilewright_connections").set(counts.admitted as f64);
    }
}

/// Accepts until the shutdown. Each connection is one of the services' tasks, and then ends after its answer.
pub async fn serve(listener: TcpListener, router: Router, guard: &Guard, services: &Services) {
    let (census, shutdown) = (Arc::default(), &services.shutdown);
    while let Some(accepted) = shutdown.run_until_cancelled(listener.accept()).await {
        match accepted {
            Ok((socket, from)) => {
                let Some(peer) = Peer::new(from.ip().to_canonical(), guard, &census) else {
                    continue;
                };
                services.tasks.spawn(converse(
                    socket,
                    peer,
                    router.clone(),
                    [guard.idle_timeout, guard.header_timeout],
                    shutdown.clone(),
                ));
            }
            Err(error) => {
                tracing::warn!(%error, "a connection could not be accepted");
                tokio::time::sleep(ACCEPT_PAUSE).await;
            }
        }
    }
}

async fn converse(
    socket: TcpStream,
    peer: Peer,
    router: Router,
    [idle_timeout, header_timeout]: [Duration; 2],
    shutdown: CancellationToken,
) {
    // Without this, a small frame can wait 40 ms for an acknowledgement.
    let _ = socket.set_nodelay(true);
    // The kernel then drops a peer that takes none of an answer.
    #[cfg(target_os = "linux")]
    let _ = socket2::SockRef::from(&socket).set_tcp_user_timeout(Some(idle_timeout));

    let (is_admitted, peer, router) =
        (peer.check().is_ok(), Arc::new(peer), TowerToHyperService::new(router));
    let phase = Phase::default();
    let socket = HeadTimer::new(socket, phase.clone(), header_timeout);
    let service = service_fn(move |mut request: Request<Incoming>| {
        request.extensions_mut().insert(peer.clone());
        let answering = phase.answer();
        router.call(request).inspect_ok(|response| {
            if response.status() != StatusCode::SWITCHING_PROTOCOLS {
                answering.await_next_request();
            }
        })
    });
    let connection = http1::Builder::new()
        .timer(TokioTimer::new())
        .header_read_timeout(if is_admitted { idle_timeout } else { REFUSAL_PATIENCE })
        .keep_alive(is_admitted)
        .max_buf_size(LARGEST_HEAD)
        .serve_connection(TokioIo::new(socket), service)
        .with_upgrades();
    let mut connection = pin!(connection);
    // How a connection ends is the peer's affair.
    if shutdown.run_until_cancelled(connection.as_mut()).await.is_none() {
        connection.as_mut().graceful_shutdown();
        let _ = connection.await;
    }
}
