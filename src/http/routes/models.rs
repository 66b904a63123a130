//! Uploading a model, and getting it back.

use axum::body::Body;
use axum::extract::rejection::PathRejection;
use axum::extract::{Path, State};
use axum::http::StatusCode;
use axum::http::header::{CONTENT_LENGTH, CONTENT_TYPE, LOCATION};
use axum::response::{IntoResponse, Response};
use futures_util::Stream;
use tilewright_core::ModelHash;

use crate::hosted::HostedGame;
use crate::http::json::Json;
use crate::http::middleware::guard::Privileged;
use crate::http::problem::{Code, Problem};
use crate::http::request::{Games, Input, Upload};
use crate::store;

pub async fn upload<G: HostedGame>(
    State(games): State<Games<G>>,
    _: Privileged,
    Upload(file): Upload,
) -> Result<Response, Problem> {
    let uploaded = games.models.upload(file).await?;
    let location = format!("/v1/{}/models/{}", G::NAME, uploaded.model);
    Ok((StatusCode::CREATED, [(LOCATION, location)], Json(uploaded)).into_response())
}

pub async fn download<G: HostedGame>(
    State(games): State<Games<G>>,
    hash: Result<Path<ModelHash>, PathRejection>,
    input: Input,
) -> Result<Response, Problem> {
    input.fields.parse::<()>()?;
    let unknown = || Problem::new(Code::NotFound, "there is no such model");
    let Path(hash) = hash.map_err(|_| unknown())?;
    let models = &games.services.store.models;
    let bytes = models.model_bytes(G::NAME, hash).await?.ok_or_else(unknown)?;
    Ok(download_of("application/octet-stream", bytes, models.read_model(G::NAME, hash)))
}

/// An answer that is read from the database as the client takes it. If what it reads is deleted
/// meanwhile, the body falls short of its length and the connection is closed.
pub(super) fn download_of(
    media_type: &'static str,
    bytes: i64,
    chunks: impl Stream<Item = Result<Vec<u8>, store::Error>> + Send + 'static,
) -> Response {
    ([(CONTENT_TYPE, media_type)], [(CONTENT_LENGTH, bytes)], Body::from_stream(chunks))
        .into_response()
}
