//! The OpenAPI document, and Swagger UI to explore it. Nothing is loaded from another host.

use std::sync::Arc;

use axum::Router;
use axum::http::Uri;
use axum::http::header::CONTENT_TYPE;
use axum::response::{IntoResponse, Redirect, Response};
use axum::routing::get;
use bytes::Bytes;
use utoipa_swagger_ui::Config;

use super::fallback::unknown_route;
use crate::http::problem::Problem;

pub fn routes(yaml: String) -> Router {
    // The explorer's copy has a relative address, so that it works under a proxy's prefix too.
    // Client generators cannot read one.
    let for_explorer = format!("{yaml}servers:\n- url: ..\n");
    let serve = |yaml: String| {
        let yaml = Bytes::from(yaml);
        get(async move || ([(CONTENT_TYPE, "application/yaml")], yaml))
    };
    Router::new()
        .route("/openapi.yaml", serve(yaml))
        .route("/docs/openapi.yaml", serve(for_explorer))
        .route("/docs", get(async || Redirect::temporary("docs/")))
        .route("/docs/", get(file))
        .route("/docs/{file}", get(file))
}

async fn file(uri: Uri) -> Result<Response, Problem> {
    let config = Config::new(["./openapi.yaml"])
        .use_base_layout()
        .validator_url("none")
        .try_it_out_enabled(true);
    let name = uri.path().trim_start_matches("/docs/");
    let found = utoipa_swagger_ui::serve(name, Arc::new(config)).map_err(Problem::internal)?;
    match found {
        Some(file) => Ok(([(CONTENT_TYPE, file.content_type)], file.bytes).into_response()),
        None => Err(unknown_route(uri.clone()).await),
    }
}
