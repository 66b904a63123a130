//! JSON answers. axum's own start with 128 bytes of room, and growing that took a twentieth of a quick query.

use std::convert::Infallible;

use axum::body::Body;
use axum::http::header::CONTENT_TYPE;
use axum::http::{HeaderName, HeaderValue};
use axum::response::{IntoResponse, Response};
use futures_util::{Stream, StreamExt};
use serde::Serialize;

/// Enough for the ranked moves or the state of a standard game of 2048.
const USUAL_BYTES: usize = 1000;

pub struct Json<T>(pub T);

fn media_type() -> [(HeaderName, HeaderValue); 1] {
    [(CONTENT_TYPE, HeaderValue::from_static("application/json"))]
}

impl<T: Serialize> IntoResponse for Json<T> {
    fn into_response(self) -> Response {
        (media_type(), encode(&self.0)).into_response()
    }
}

pub fn encode(value: &impl Serialize) -> Vec<u8> {
    let mut json = Vec::with_capacity(USUAL_BYTES);
    serde_json::to_writer(&mut json, value).expect("an answer is plain data");
    json
}

/// An answer whose parts are made only as the client takes them.
pub fn streamed(parts: impl Stream<Item = Vec<u8>> + Send + 'static) -> Response {
    (media_type(), Body::from_stream(parts.map(Ok::<_, Infallible>))).into_response()
}
