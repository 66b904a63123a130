//! A job as clients see it.

use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use serde_json::value::RawValue;
use utoipa::ToSchema;
use uuid::Uuid;

use super::Error;
use super::kinds::JobSpec;
use crate::live::{self, timestamp};
use crate::store::{JobStatus, StoredJob};

#[derive(Serialize, ToSchema)]
pub struct Job {
    pub id: Uuid,
    #[serde(flatten)]
    #[schema(inline)]
    order: JobSpec,
    #[schema(inline)]
    pub status: JobStatus,
    /// The fields that made it.
    #[schema(value_type = Object)]
    request: Box<RawValue>,
    /// `done` of `total`, in some `unit`, and whatever its kind adds. Null until it has started.
    #[schema(value_type = Option<Object>, required)]
    progress: Option<Box<RawValue>>,
    /// What the command of its kind reports, with `files` and any `model`. A cancelled job has one
    /// too, if it had got anywhere.
    #[schema(value_type = Option<Object>, required)]
    result: Option<Box<RawValue>>,
    /// Why it failed, or why the server cancelled it.
    #[schema(required)]
    error: Option<String>,
    #[schema(value_type = String, format = DateTime)]
    created_at: Timestamp,
}

#[derive(Deserialize)]
struct Listing {
    files: Vec<String>,
}

impl Job {
    pub(super) fn of(job: StoredJob) -> Result<Self, Error> {
        let id = job.id;
        let read = || {
            Ok(Self {
                id,
                order: serde_json::from_str(&job.request)?,
                status: job.status,
                request: RawValue::from_string(job.request)?,
                progress: job.progress.map(RawValue::from_string).transpose()?,
                result: job.result.map(RawValue::from_string).transpose()?,
                error: job.error,
                created_at: timestamp(job.created_ms),
            })
        };
        read().map_err(|error: serde_json::Error| {
            live::Error::Internal(format!("stored job {id} is damaged: {error}")).into()
        })
    }

    pub(super) fn files(&self) -> Vec<String> {
        let listing =
            self.result.as_ref().and_then(|result| serde_json::from_str(result.get()).ok());
        listing.map_or_else(Vec::new, |Listing { files }| files)
    }
}
