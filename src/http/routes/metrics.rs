//! Metrics for Prometheus.

use std::sync::Arc;
use std::time::Duration;

use axum::Router;
use axum::extract::State;
use axum::http::header::CONTENT_TYPE;
use axum::response::IntoResponse;
use metrics::gauge;
use metrics_exporter_prometheus::{PrometheusBuilder, PrometheusHandle};
use tilewright_2048::Twenty48;
use tilewright_blocks::Blocks;
use tilewright_core::Game;

use crate::http::middleware::guard::Privileged;
use crate::http::openapi::{Document, Operation};
use crate::http::request::Games;
use crate::live::Services;
use crate::pool::Load;

const SECONDS: [f64; 9] = [0.0005, 0.001, 0.005, 0.01, 0.05, 0.1, 0.5, 1.0, 5.0];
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

type Sources = Arc<(PrometheusHandle, Games<Twenty48>, Games<Blocks>)>;

pub fn routes(document: &mut Document) -> Router<Sources> {
    Operation::get("/metrics", "metrics", "Metrics for Prometheus")
        .tag("probes")
        .needs_key()
        .answers_text("The text format of Prometheus")
        .route(document, scrape)
}

async fn scrape(State(sources): State<Sources>, _: Privileged) -> impl IntoResponse {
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
