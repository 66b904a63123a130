//! The routes of jobs.

use std::sync::Arc;

use axum::Router;
use axum::extract::{FromRequestParts, Path, State};
use axum::http::header::{CONTENT_SECURITY_POLICY, CONTENT_TYPE, LOCATION};
use axum::http::request::Parts;
use axum::http::{HeaderMap, StatusCode};
use axum::response::{IntoResponse, Response};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use tilewright_2048::Twenty48;
use tilewright_blocks::Blocks;
use uuid::Uuid;

use crate::http::json::Json;
use crate::http::middleware::cors::refuse_foreign;
use crate::http::middleware::guard::Privileged;
use crate::http::openapi::{Document, Operation, object};
use crate::http::problem::{Code, Problem};
use crate::http::request::{Input, bearer_token, idempotency};
use crate::http::stream;
use crate::jobs::kinds::{BalanceForm, BenchForm, EvolveForm, ReviewForm, TrainForm};
use crate::jobs::{self, Job, Jobs};

/// A report holds its user's rules, so it may run nothing and fetch nothing.
const FILE_POLICY: &str = "default-src 'none'; style-src 'unsafe-inline'; sandbox allow-downloads";

pub fn routes(document: &mut Document) -> Router<Arc<Jobs>> {
    let job = document.named::<Job>();
    let created = json!({ "allOf": [job, object(json!({ "token": { "type": "string" } }))] });
    let frame = json!({ "oneOf": [
        object(json!({ "type": { "enum": ["snapshot", "progress", "over"] }, "job": job })),
        object(json!({ "type": { "enum": ["heartbeat"] } })),
    ] });
    let (request, frame) = (requests(document), document.define("JobFrame", frame));
    Router::new()
        .merge(
            Operation::post("/v1/jobs", "createJob", "Queue a benchmark, training, breeding, a balance test or a review")
                .tag("jobs")
                .describe("It takes the fields of the command of that name, but no paths.")
                .needs_key()
.takes_idempotency_key()
                .body(&request)
                .creates(202, "The queued job, with the token that cancels it.", &created)
                .route(document, create),
        )
        .merge(
            Operation::get("/v1/jobs/{id}", "getJob", "A job's status, progress and result")
                .tag("jobs")
                .answers(&job)
                .route(document, read),
        )
        .merge(
            Operation::delete("/v1/jobs/{id}", "cancelJob", "Cancel a job, which keeps its best so far")
                .tag("jobs")
                .describe("It answers when the job has made its result, or after 10 s if it is still doing so.")
                .needs_token()
                .answers(&job)
                .route(document, cancel),
        )
        .merge(
            Operation::get("/v1/jobs/{id}/stream", "streamJob", "Follow a job over a WebSocket")
                .tag("jobs")
                .describe("A `snapshot` comes first, then `progress` at each change, then `over`, and the socket closes.")
                .streams(&frame)
                .route(document, stream::job),
        )
        .merge(
            Operation::get("/v1/jobs/{id}/files/{name}", "getJobFile", "A file that the job's result lists")
                .tag("jobs")
                .answers_file()
                .route(document, file),
        )
}

fn requests(document: &mut Document) -> Value {
    let kinds = [
        ("Twenty48BenchJob", "bench", json!(["2048"]), document.form::<BenchForm<Twenty48>>()),
        ("BlocksBenchJob", "bench", json!(["blocks"]), document.form::<BenchForm<Blocks>>()),
        ("TrainJob", "train", json!(["2048"]), document.form::<TrainForm>()),
        ("EvolveJob", "evolve", json!(["blocks"]), document.form::<EvolveForm>()),
        ("BalanceJob", "balance", json!(["blocks"]), document.form::<BalanceForm>()),
        ("ReviewJob", "review", json!(["2048", "blocks"]), document.form::<ReviewForm>()),
    ];
    let kinds = kinds.map(|(name, kind, games, mut form)| {
        let fields = &mut form["properties"];
        (fields["kind"]["enum"], fields["game"]["enum"]) = (json!([kind]), games);
        if kind == "bench" {
            fields["max_pieces"] = fields["max_moves"].clone();
            // Those are of a game's creation.
            form.as_object_mut().map(|form| form.remove("examples"));
        }
        document.define(name, form)
    });
    let example = json!({ "kind": "evolve", "game": "blocks", "rules": "sz", "seconds": 10 });
    json!({ "oneOf": kinds, "examples": [example] })
}

/// What the path names. Text that is no id names no job.
#[derive(Deserialize)]
pub struct JobPath {
    pub id: Uuid,
    #[serde(default)]
    name: String,
}

impl<S: Send + Sync> FromRequestParts<S> for JobPath {
    type Rejection = Problem;

    async fn from_request_parts(parts: &mut Parts, state: &S) -> Result<Self, Problem> {
        let path = Path::from_request_parts(parts, state).await;
        Ok(path.map_err(|_| jobs::Error::no_such_job())?.0)
    }
}

#[derive(Serialize)]
struct Created {
    #[serde(flatten)]
    job: Job,
    token: String,
}

async fn create(
    State(jobs): State<Arc<Jobs>>,
    _: Privileged,
    headers: HeaderMap,
    input: Input,
) -> Result<Response, Problem> {
    let key = idempotency(&headers, "jobs", input.fields.canonical().as_bytes())?;
    let job = jobs.submit(input.fields, key).await?;
    let (location, token) = (format!("/v1/jobs/{}", job.id), jobs.services.tokens.issue(job.id));
    Ok((StatusCode::ACCEPTED, [(LOCATION, location)], Json(Created { job, token })).into_response())
}

async fn read(
    State(jobs): State<Arc<Jobs>>,
    path: JobPath,
    input: Input,
) -> Result<Json<Job>, Problem> {
    input.fields.parse::<()>()?;
    Ok(Json(jobs.read(path.id).await?))
}

async fn cancel(
    State(jobs): State<Arc<Jobs>>,
    JobPath { id, .. }: JobPath,
    headers: HeaderMap,
    input: Input,
) -> Result<Json<Job>, Problem> {
    refuse_foreign(&headers)?;
    let refusal = match bearer_token(&headers) {
        Some(token) if jobs.services.tokens.is_valid(id, token) => {
            input.fields.parse::<()>()?;
            return Ok(Json(jobs.cancel(id).await?));
        }
        Some(_) => Problem::new(Code::WrongToken, "this is not the job's token"),
        None => Problem::new(
            Code::MissingToken,
            "this needs the job's token, as `Authorization: Bearer TOKEN`",
        ),
    };
    // A job that does not exist is reported as that, whatever the token.
    jobs.read(id).await?;
    Err(refusal)
}

async fn file(
    State(jobs): State<Arc<Jobs>>,
    JobPath { id, name }: JobPath,
    input: Input,
) -> Result<Response, Problem> {
    input.fields.parse::<()>()?;
    let media_type = match name.rsplit('.').next() {
        Some("html") => "text/html; charset=utf-8",
        Some("txt") => "text/plain; charset=utf-8",
        Some("json") => "application/json",
        Some("jsonl") => "application/jsonl",
        _ => "application/octet-stream",
    };
    let headers = [(CONTENT_TYPE, media_type), (CONTENT_SECURITY_POLICY, FILE_POLICY)];
    Ok((headers, jobs.file(id, &name).await?).into_response())
}
