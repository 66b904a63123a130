//! Request ids, the log of requests, and Prometheus metrics.

use std::sync::Arc;
use std::time::{Duration, Instant};

use axum::Router;
use axum::extract::{MatchedPath, Request, State};
use axum::http::header::CONTENT_TYPE;
use axum::http::{HeaderName, HeaderValue};
use axum::middleware::Next;
use axum::response::{IntoResponse, Response};
use metrics::{counter, gauge, histogram};
use metrics_exporter_prometheus::{PrometheusBuilder, PrometheusHandle};
use tilewright_2048::Twenty48;
use tilewright_blocks::Blocks;
use tilewright_core::Game;
use tracing::Instrument;
use uuid::Uuid;

use crate::http::openapi::{Document, Operation};
use crate::http::request::Games;
use crate::live::Services;
use crate::pool::Load;

pub const REQUEST_ID: HeaderName = HeaderName::from_static("x-request-id");
const LONGEST_ID: usize = 64;
const SECONDS: [f64; 9] = [0.0005, 0.001, 0.005, 0.01, 0.05, 0.1, 0.5, 1.0, 5.0];
/// A label must have few values, and a client can make up a method.
const METHODS: [&str; 6] = ["GET", "HEAD", "POST", "PATCH", "DELETE", "OPTIONS"];
/// Timings pile up between scrapes unless they are folded into their buckets.
const UPKEEP_INTERVAL: Duration = Duration::from_secs(5);

/// Starts recording. Metrics are the whole process's, so this is called once.
pub fn start(services: &Services) -> PrometheusHandle {
    let recorder = PrometheusBuilder::new()
        .set_buckets(&SECONDS)
        .and_then(PrometheusBuilder::install_recorder);
    let metrics = recorder.expect("there are buckets, and no other recorder");
    let own = metrics.clone();
    services.until_shutdown(async move {
        loop {
            tokio::time::sleep(UPKEEP_INTERVAL).await;
            own.run_upkeep();
        }
    });
    metrics
}

/// A proxy's id is kept if it is plain, so that one id finds a request in both logs.
fn id_of(request: &Request) -> String {
    let is_plain = |id: &&str| {
        (1..=LONGEST_ID).contains(&id.len())
            && id.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"-_.".contains(&byte))
    };
    let given = request.headers().get(REQUEST_ID).and_then(|id| id.to_str().ok()).filter(is_plain);
    given.map_or_else(|| Uuid::new_v4().simple().to_string(), String::from)
}

/// A route is named by its pattern. Paths and queries are never logged, since they hold users' text.
pub async fn observe(request: Request, next: Next) -> Response {
    let (id, start) = (id_of(&request), Instant::now());
    let method = METHODS.into_iter().find(|&name| request.method() == name).unwrap_or("other");
    let route = request.extensions().get().map_or("unknown", MatchedPath::as_str).to_owned();
    // At the level of errors, so that whatever is logged within has its request's id.
    let span = tracing::error_span!("request", id, method, route);
    let mut response = next.run(request).instrument(span.clone()).await;

    let (status, seconds) = (response.status(), start.elapsed().as_secs_f64());
    tracing::debug!(parent: &span, status = status.as_u16(), seconds, "answered");
    histogram!("tilewright_request_seconds", "route" => route.clone()).record(seconds);
    counter!("tilewright_requests_total", "method" => method, "route" => route, "status" => status.as_str().to_owned()).increment(1);
    response.headers_mut().extend(HeaderValue::try_from(id).map(|id| (REQUEST_ID, id)));
    response
}

type Sources = Arc<(PrometheusHandle, Games<Twenty48>, Games<Blocks>)>;

pub fn routes(document: &mut Document) -> Router<Sources> {
    Operation::get("/metrics", "metrics", "Metrics for Prometheus")
        .tag("probes")
        .answers_text("The text format of Prometheus")
        .route(document, scrape)
}

async fn scrape(State(sources): State<Sources>) -> impl IntoResponse {
    let (metrics, twenty48, blocks) = &*sources;
    let services = &blocks.services;
    let Load { running, waiting, helping } = services.pool.load();
    gauge!("tilewright_workers").set(services.pool.workers() as f64);
    for (state, count) in [("running", running), ("waiting", waiting), ("helping", helping)] {
        gauge!("tilewright_searches", "state" => state).set(count as f64);
    }
    for (game, count) in
        [(Twenty48::NAME, twenty48.sessions.count()), (Blocks::NAME, blocks.sessions.count())]
    {
        gauge!("tilewright_games_in_memory", "game" => game).set(count as f64);
    }
    gauge!("tilewright_bot_games").set(services.bot_games() as f64);
    // The rest matters most just when the database is away.
    let jobs = services.store.jobs.unfinished_jobs().await;
    gauge!("tilewright_database_up").set(u8::from(jobs.is_ok()));
    if let Ok((queued, running)) = jobs {
        gauge!("tilewright_jobs", "status" => "queued").set(queued as f64);
        gauge!("tilewright_jobs", "status" => "running").set(running as f64);
    }
    ([(CONTENT_TYPE, "text/plain; version=0.0.4")], metrics.render())
}
