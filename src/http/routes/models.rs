//! Uploading a model, and getting it back.

use axum::extract::rejection::PathRejection;
use axum::extract::{Path, State};
use axum::http::StatusCode;
use axum::http::header::{CONTENT_TYPE, LOCATION};
use axum::response::{IntoResponse, Response};
use tilewright_core::ModelHash;

use crate::hosted::HostedGame;
use crate::http::json::Json;
use crate::http::middleware::guard::Privileged;
use crate::http::problem::{Code, Problem};
use crate::http::request::{Games, Input, Upload};

pub async fn upload<G: HostedGame>(
    State(games): State<Games<G>>,
    _: Privileged,
    Upload(file, _): Upload,
) -> Result<Response, Problem> {
    let uploaded = games.upload(file).await?;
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
    let file = games.services.store.models.model(G::NAME, hash).await?.ok_or_else(unknown)?;
    Ok(([(CONTENT_TYPE, "application/octet-stream")], file).into_response())
}
