//! The routes of jobs.

mod access;
pub mod wire;

use std::sync::Arc;

use axum::Router;
use axum::extract::State;
use axum::http::header::{CONTENT_SECURITY_POLICY, CONTENT_TYPE, LOCATION};
use axum::http::{HeaderMap, StatusCode};
use axum::response::{IntoResponse, Response};
use futures_util::StreamExt;
use futures_util::stream::iter;
use serde_json::{Value, json};
use tilewright_2048::Twenty48;
use tilewright_blocks::Blocks;

use self::access::{OwnedJob, Submitter};
use self::wire::{Job, JobAnswer, JobPath};
use super::models::download_of;
use crate::http::middleware::access::Cost;
use crate::http::openapi::{Document, Operation, object};
use crate::http::problem::Problem;
use crate::http::request::{Input, idempotency};
use crate::http::stream;
use crate::jobs::Jobs;
use crate::jobs::kinds::{balance, bench, evolve, review, train};
use crate::store::{Part, StoredJob};

/// A report holds its user's rules, so it may run nothing and fetch nothing.
const FILE_POLICY: &str = "default-src 'none'; style-src 'unsafe-inline'; sandbox allow-downloads";

pub fn routes(document: &mut Document) -> Router<Arc<Jobs>> {
    let job = document.named::<Job>();
    let created = json!({ "allOf": [job, object(json!({ "token": { "type": "string" } }))] });
    let mut update =
        object(json!({ "type": { "enum": ["snapshot", "progress", "over"] }, "job": job }));
    update["properties"]["result_omitted"] = json!({
        "type": "boolean",
        "description": "Present if the result is over 256 KiB. `job.result` is then null, and `getJob` gives it.",
    });
    let frame = json!({ "oneOf": [update, object(json!({ "type": { "enum": ["heartbeat"] } }))] });
    let (request, frame) = (requests(document), document.define("JobFrame", frame));
    Router::new()
        .merge(
            Operation::post("/v1/jobs", "createJob", "Queue a benchmark, training, breeding, a balance test or a review")
                .tag("jobs")
                .describe("It takes the fields of the command of that name, but no paths. In place of an API key, a review can carry its game's token.")
                .needs_key_or_token()
                .takes_idempotency_key()
                .body(&request)
                .creates(202, "The queued job, with the token that cancels it.", &created)
                .route(document, create),
        )
        .merge(
            Operation::get("/v1/jobs/{id}", "getJob", "A job's status, progress and result")
                .listing()
                .costs(Cost::Download)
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
            Operation::post("/v1/jobs/{id}/resume", "resumeJob", "Let a cancelled review go on from where it stopped")
                .tag("jobs")
                .describe("A review that is under way or done is left as it is.")
                .costs(Cost::Download)
                .needs_token()
                .answers(&job)
                .route(document, resume),
        )
        .merge(
            Operation::get("/v1/jobs/{id}/stream", "streamJob", "Follow a job over a WebSocket")
                .listing()
                .costs(Cost::Download)
                .tag("jobs")
                .describe("A `snapshot` comes first, then `progress` at each change, then `over`, and the socket closes.")
                .streams(&frame)
                .route(document, stream::job),
        )
        .merge(
            Operation::get("/v1/jobs/{id}/files/{name}", "getJobFile", "A file that the job's result lists")
                .listing()
                .costs(Cost::Download)
                .tag("jobs")
                .answers_file()
                .route(document, file),
        )
}

fn requests(document: &mut Document) -> Value {
    let kinds = [
        ("Twenty48BenchJob", "bench", json!(["2048"]), document.form::<bench::Form<Twenty48>>()),
        ("BlocksBenchJob", "bench", json!(["blocks"]), document.form::<bench::Form<Blocks>>()),
        ("TrainJob", "train", json!(["2048"]), document.form::<train::Form>()),
        ("EvolveJob", "evolve", json!(["blocks"]), document.form::<evolve::Form>()),
        ("BalanceJob", "balance", json!(["blocks"]), document.form::<balance::Form>()),
        ("ReviewJob", "review", json!(["2048", "blocks"]), document.form::<review::Form>()),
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

async fn create(
    State(jobs): State<Arc<Jobs>>,
    submitter: Submitter,
    headers: HeaderMap,
    input: Input,
) -> Result<Response, Problem> {
    submitter.check(&input.fields, &jobs.services).await?;
    let key = idempotency(&headers, "jobs", input.fields.canonical().as_bytes())?;
    let job = jobs.submit(input.fields, key, &input.caller.quota).await?;
    let (location, token) = (format!("/v1/jobs/{}", job.id), jobs.services.tokens.issue(job.id));
    Ok((StatusCode::ACCEPTED, [(LOCATION, location)], answer(&jobs, &job, Some(token))?)
        .into_response())
}

async fn read(
    State(jobs): State<Arc<Jobs>>,
    path: JobPath,
    input: Input,
) -> Result<Response, Problem> {
    input.fields.parse::<()>()?;
    answer(&jobs, &jobs.read(path.id).await?, None)
}

async fn cancel(
    State(jobs): State<Arc<Jobs>>,
    OwnedJob(id): OwnedJob,
    input: Input,
) -> Result<Response, Problem> {
    input.fields.parse::<()>()?;
    answer(&jobs, &jobs.cancel(id).await?, None)
}

async fn resume(
    State(jobs): State<Arc<Jobs>>,
    OwnedJob(id): OwnedJob,
    input: Input,
) -> Result<Response, Problem> {
    input.fields.parse::<()>()?;
    answer(&jobs, &jobs.resume(id, &input.caller.quota).await?, None)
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
    let bytes = jobs.file_bytes(id, &name).await?;
    let file = download_of(media_type, bytes, jobs.services.store.jobs.read_file(id, &name));
    Ok(([(CONTENT_SECURITY_POLICY, FILE_POLICY)], file).into_response())
}

/// The job's JSON. Its result can be tens of megabytes, and is streamed into its place.
fn answer(jobs: &Jobs, job: &StoredJob, token: Option<String>) -> Result<Response, Problem> {
    const JSON: &str = "application/json";
    const KEY: &str = r#""result":"#;
    let json = Job::new(job, None)
        .and_then(|job| serde_json::to_string(&JobAnswer { job, token }))
        .map_err(|error| Problem::internal(format!("stored job {} is damaged: {error}", job.id)))?;
    let Some(result_bytes) = job.result_bytes else {
        return Ok(([(CONTENT_TYPE, JSON)], json).into_response());
    };
    // Only strings follow the result, and a quote in a string is escaped.
    let place = json.rfind(KEY).expect("a job has a result field") + KEY.len();
    let (head, tail) = (&json[..place], &json[place + "null".len()..]);
    let result = jobs.services.store.jobs.read_file(job.id, Part::RESULT);
    let chunks = iter([Ok(head.into())]).chain(result).chain(iter([Ok(tail.into())]));
    Ok(download_of(JSON, result_bytes + (head.len() + tail.len()) as i64, chunks))
}
