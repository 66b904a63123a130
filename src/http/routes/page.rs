//! The web page, from `assets/web`. Nothing is loaded from another host.

use axum::Router;
use axum::http::header::{
    CACHE_CONTROL, CONTENT_SECURITY_POLICY, CONTENT_TYPE, ETAG, X_CONTENT_TYPE_OPTIONS,
};
use axum::http::{HeaderMap, StatusCode, Uri};
use axum::response::{IntoResponse, Response};
use axum::routing::get;
use headers::{HeaderMapExt, IfNoneMatch};
use rust_embed::Embed;

use super::fallback::unknown_route;

/// No inline script or style, and no string may become markup.
const POLICY: &str = "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; \
                      connect-src 'self'; frame-src 'self'; base-uri 'none'; form-action 'none'; \
                      frame-ancestors 'none'; require-trusted-types-for 'script'; trusted-types 'none'";

#[derive(Embed)]
#[folder = "assets/web"]
struct Files;

pub fn routes() -> Router {
    Router::new().route("/", get(file)).route("/web/{*file}", get(file))
}

async fn file(uri: Uri, request: HeaderMap) -> Response {
    let name = uri.path().strip_prefix("/web/").unwrap_or("index.html");
    let Some(file) = Files::get(name) else { return unknown_route(uri).await.into_response() };
    let tag = format!("\"{}\"", hex::encode(&file.metadata.sha256_hash()[..16]));
    let headers = [
        (CONTENT_TYPE, file.metadata.mimetype()),
        (CONTENT_SECURITY_POLICY, POLICY),
        (X_CONTENT_TYPE_OPTIONS, "nosniff"),
        // A browser asks each time, so that it never mixes the modules of two releases.
        (CACHE_CONTROL, "no-cache"),
        (ETAG, &tag),
    ];
    let held = request.typed_get::<IfNoneMatch>().zip(tag.parse().ok());
    if held.is_some_and(|(held, tag)| !held.precondition_passes(&tag)) {
        return (StatusCode::NOT_MODIFIED, headers).into_response();
    }
    (headers, file.data.clone()).into_response()
}
