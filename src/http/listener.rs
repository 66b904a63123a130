//! Accepts connections, within limits, and ends those that stall. `axum::serve` would do neither.

use std::collections::HashMap;
use std::net::IpAddr;
use std::pin::pin;
use std::sync::Arc;
use std::time::Duration;

use axum::Router;
use axum::http::Request;
use hyper::body::Incoming;
use hyper::server::conn::http1;
use hyper::service::{Service, service_fn};
use hyper_util::rt::{TokioIo, TokioTimer};
use hyper_util::service::TowerToHyperService;
use metrics::gauge;
use parking_lot::Mutex;
use tokio::net::{TcpListener, TcpStream};
use tokio_util::sync::CancellationToken;

use super::guard::{Guard, household};
use super::problem::{Code, Problem};
use crate::live::Services;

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
    /// Only of those who are limited.
    by_client: HashMap<IpAddr, usize>,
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
}

impl Peer {
    fn new(address: IpAddr, guard: &Guard, census: &Arc<Mutex<Census>>) -> Option<Self> {
        let (mut counts, client) = (census.lock(), household(address));
        let standing = match counts.by_client.get(&client) {
            _ if counts.admitted >= guard.max_connections => Standing::ServerIsFull,
            Some(&own) if own >= guard.max_client_connections => Standing::ClientHasTooMany,
            _ => Standing::Admitted,
        };
        match standing {
            Standing::Admitted => {
                counts.admitted += 1;
                gauge!("tilewright_connections").set(counts.admitted as f64);
                if guard.is_public && !guard.trusts(address) {
                    *counts.by_client.entry(client).or_default() += 1;
                }
            }
            _ if counts.refused >= MOST_REFUSALS => return None,
            _ => counts.refused += 1,
        }
        Some(Self { address, standing, census: census.clone() })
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
        let (mut counts, client) = (self.census.lock(), household(self.address));
        let Standing::Admitted = self.standing else { return counts.refused -= 1 };
        counts.admitted -= 1;
        gauge!("tilewright_connections").set(counts.admitted as f64);
        match counts.by_client.get_mut(&client) {
            Some(own) if *own > 1 => *own -= 1,
            _ => _ = counts.by_client.remove(&client),
        }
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
                    guard.idle_timeout,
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
    idle_timeout: Duration,
    shutdown: CancellationToken,
) {
    // Without this, a small frame can wait 40 ms for an acknowledgement.
    let _ = socket.set_nodelay(true);
    // The kernel then drops a peer that takes none of an answer.
    #[cfg(target_os = "linux")]
    let _ = socket2::SockRef::from(&socket).set_tcp_user_timeout(Some(idle_timeout));

    let (is_admitted, peer, router) =
        (peer.check().is_ok(), Arc::new(peer), TowerToHyperService::new(router));
    let service = service_fn(move |mut request: Request<Incoming>| {
        request.extensions_mut().insert(peer.clone());
        router.call(request)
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
