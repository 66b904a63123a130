//! Whether the server is alive, and whether it can do its work.

use std::sync::Arc;

use axum::Router;
use axum::extract::State;
use serde::Serialize;
use utoipa::ToSchema;

use crate::http::json::Json;
use crate::http::openapi::{Document, Operation};
use crate::http::problem::{Code, Problem};
use crate::live::Services;
use crate::pool::Load;

#[derive(Serialize, ToSchema)]
struct Health {
    /// Always `ok`.
    status: &'static str,
}

#[derive(Serialize, ToSchema)]
struct Readiness {
    /// Always `ready`.
    status: &'static str,
    workers: usize,
    /// The searches that hold a worker.
    running: usize,
    /// The searches that are waiting for one.
    waiting: usize,
}

pub fn routes(document: &mut Document) -> Router<Arc<Services>> {
    let (health, readiness) = (document.named::<Health>(), document.named::<Readiness>());
    let alive = Operation::get("/healthz", "health", "Whether the process is alive")
        .tag("probes")
        .answers(&health)
        .route(document, async || Json(Health { status: "ok" }));
    let able = Operation::get(
        "/readyz",
        "readiness",
        "Whether the database can be read and written, and how busy the workers are",
    )
    .tag("probes")
    .answers(&readiness)
    .route(document, ready);
    alive.merge(able)
}

async fn ready(State(services): State<Arc<Services>>) -> Result<Json<Readiness>, Problem> {
    if !services.store.health.is_healthy().await {
        let detail = "the database cannot be read or written; the server's log says why";
        return Err(Problem::new(Code::StoreUnavailable, detail));
    }
    let Load { running, waiting, .. } = services.pool.load();
    Ok(Json(Readiness { status: "ready", workers: services.pool.workers(), running, waiting }))
}
