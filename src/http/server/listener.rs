//! Accepts connections, within limits, and ends those that stall. `axum::serve` would do neither.

use std::pin::pin;
use std::sync::Arc;
use std::time::Duration;

use axum::Router;
use axum::http::Request;
use futures_util::TryFutureExt;
use hyper::body::Incoming;
use hyper::server::conn::http1;
use hyper::service::{Service, service_fn};
use hyper_util::rt::{TokioIo, TokioTimer};
use hyper_util::service::TowerToHyperService;
use tokio::net::{TcpListener, TcpStream};
use tokio_util::sync::CancellationToken;

use super::peer::Peer;
use super::socket::{Exchange, TimedSocket};
use crate::http::middleware::policy::Policy;
use crate::live::Services;

const REFUSAL_TIMEOUT: Duration = Duration::from_secs(2);
/// The most that a request's line and headers may take.
const LARGEST_HEAD: usize = 128 << 10;
#[cfg(target_os = "linux")]
const MOST_UNSENT: u32 = 128 << 10;
/// Accepting fails while the process has no descriptor to spare.
const ACCEPT_PAUSE: Duration = Duration::from_millis(50);
/// A shutdown waits for the longest search, and this much more for a slow client.
const SHUTDOWN_GRACE: Duration = Duration::from_secs(2);

/// Accepts until the shutdown. Each connection is one of the services' tasks, and then ends after its answer.
pub async fn serve(listener: TcpListener, router: Router, policy: &Policy, services: &Services) {
    let (counts_of_all, shutdown) = (Arc::default(), &services.shutdown);
    while let Some(accepted) = shutdown.run_until_cancelled(listener.accept()).await {
        match accepted {
            Ok((socket, from)) => {
                let Some(peer) =
                    Peer::new(from.ip().to_canonical(), (policy, services), &counts_of_all)
                else {
                    continue;
                };
                services.tasks.spawn(serve_connection(
                    socket,
                    peer,
                    router.clone(),
                    [
                        policy.idle_timeout,
                        policy.header_timeout,
                        services.limits.search_time + SHUTDOWN_GRACE,
                    ],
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

async fn serve_connection(
    socket: TcpStream,
    peer: Peer,
    router: Router,
    [idle_timeout, header_timeout, shutdown_timeout]: [Duration; 3],
    shutdown: CancellationToken,
) {
    // Without this, a small frame can wait 40 ms for an acknowledgement.
    let _ = socket.set_nodelay(true);
    // The kernel then drops a peer that takes none of an answer.
    #[cfg(target_os = "linux")]
    let _ = socket2::SockRef::from(&socket).set_tcp_user_timeout(Some(idle_timeout));
    // It would otherwise take megabytes of an answer that nobody is reading.
    #[cfg(target_os = "linux")]
    let _ = socket2::SockRef::from(&socket).set_tcp_notsent_lowat(MOST_UNSENT);

    let (is_admitted, peer, router) =
        (peer.check().is_ok(), Arc::new(peer), TowerToHyperService::new(router));
    let exchange = Arc::new(Exchange::default());
    let socket = TimedSocket::new(socket, exchange.clone(), header_timeout, peer.quota.clone());
    let service = service_fn(move |mut request: Request<Incoming>| {
        request.extensions_mut().insert(peer.clone());
        let (request, exchange) = (request.map(|body| exchange.begin(body)), exchange.clone());
        router.call(request).map_ok(move |mut response| {
            exchange.finish(&mut response);
            response
        })
    });
    let connection = http1::Builder::new()
        .timer(TokioTimer::new())
        .header_read_timeout(if is_admitted { idle_timeout } else { REFUSAL_TIMEOUT })
        .keep_alive(is_admitted)
        .max_buf_size(LARGEST_HEAD)
        .serve_connection(TokioIo::new(socket), service)
        .with_upgrades();
    let mut connection = pin!(connection);
    // How a connection ends is the peer's affair.
    if shutdown.run_until_cancelled(connection.as_mut()).await.is_none() {
        connection.as_mut().graceful_shutdown();
        let _ = tokio::time::timeout(shutdown_timeout, connection).await;
    }
}
