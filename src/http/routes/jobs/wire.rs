//! Jobs as clients see them.

use axum::extract::{FromRequestParts, Path};
use axum::http::request::Parts;
use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use serde_json::value::RawValue;
use utoipa::ToSchema;
use uuid::Uuid;

use crate::http::problem::Problem;
use crate::jobs::{self, JobSpec};
use crate::live::timestamp;
use crate::store::{JobStatus, StoredJob};

#[derive(Serialize, ToSchema)]
pub struct Job<'a> {
    id: Uuid,
    #[serde(flatten)]
    #[schema(inline)]
    spec: JobSpec,
    #[schema(inline)]
    status: JobStatus,
    /// The fields that made it.
    #[schema(value_type = Object)]
    request: &'a RawValue,
    /// `done` of `total`, in some `unit`, and whatever its kind adds. Null until it has started.
    #[schema(value_type = Option<Object>, required)]
    progress: Option<&'a RawValue>,
    /// What the command of its kind reports, with `files` and any `model`. A cancelled job has one
    /// too, if it had got anywhere.
    #[schema(value_type = Option<Object>, required)]
    result: Option<&'a RawValue>,
    /// Why it failed, or why the server cancelled it.
    #[schema(required)]
    error: Option<&'a str>,
    #[schema(value_type = String, format = DateTime)]
    created_at: Timestamp,
}

impl<'a> Job<'a> {
    pub fn new(job: &'a StoredJob, result: Option<&'a [u8]>) -> serde_json::Result<Self> {
        Ok(Self {
            id: job.id,
            spec: serde_json::from_str(&job.request)?,
            status: job.status,
            request: serde_json::from_str(&job.request)?,
            progress: job.progress.as_deref().map(serde_json::from_str).transpose()?,
            result: result.map(serde_json::from_slice).transpose()?,
            error: job.error.as_deref(),
            created_at: timestamp(job.created_ms),
        })
    }
}

#[derive(Serialize)]
pub struct JobAnswer<'a> {
    #[serde(flatten)]
    pub job: Job<'a>,
    /// Only in the answer to the request that made it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub token: Option<String>,
}

#[derive(Serialize)]
#[serde(rename_all = "lowercase")]
pub enum FrameType {
    Snapshot,
    Progress,
    Over,
}

#[derive(Serialize)]
pub struct Frame<'a> {
    #[serde(rename = "type")]
    pub kind: FrameType,
    pub job: &'a Job<'a>,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub result_omitted: bool,
}

/// What the path names. Text that is no id names no job.
#[derive(Deserialize)]
pub struct JobPath {
    pub id: Uuid,
    #[serde(default)]
    pub name: String,
}

impl<S: Send + Sync> FromRequestParts<S> for JobPath {
    type Rejection = Problem;

    async fn from_request_parts(parts: &mut Parts, state: &S) -> Result<Self, Problem> {
        let path = Path::from_request_parts(parts, state).await;
        Ok(path.map_err(|_| jobs::Error::no_such_job())?.0)
    }
}
