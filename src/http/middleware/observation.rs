//! Gives each request an id, logs it and counts it.

use std::time::Instant;

use axum::extract::{MatchedPath, Request};
use axum::http::{HeaderName, HeaderValue};
use axum::middleware::Next;
use axum::response::Response;
use metrics::{counter, histogram};
use tracing::Instrument;
use uuid::Uuid;

pub const REQUEST_ID: HeaderName = HeaderName::from_static("x-request-id");
const LONGEST_ID: usize = 64;
/// A label must have few values, and a client can make up a method.
const METHODS: [&str; 6] = ["GET", "HEAD", "POST", "PATCH", "DELETE", "OPTIONS"];

/// A proxy's id is kept if it is plain, so that one id finds a request in both logs.
fn id_of(request: &Request) -> String {
    let is_plain = |id: &&str| {
        (1..=LONGEST_ID).contains(&id.len())
            && id.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"-_.".contains(&byte))
    };
    let given = request.headers().get(REQUEST_ID).and_then(|id| id.to_str().ok()).filter(is_plain);
    given.map_or_else(|| Uuid::new_v4().simple().to_string(), String::from)
}

/// A route is named by its pattern. Paths and queries are never logged, since they hold users' text.
pub async fn observe(request: Request, next: Next) -> Response {
    let (id, start) = (id_of(&request), Instant::now());
    let method = METHODS.into_iter().find(|&name| request.method() == name).unwrap_or("other");
    let route = request.extensions().get().map_or("unknown", MatchedPath::as_str).to_owned();
    // At the level of errors, so that whatever is logged within has its request's id.
    let span = tracing::error_span!("request", id, method, route);
    let mut response = next.run(request).instrument(span.clone()).await;

    let (status, seconds) = (response.status(), start.elapsed().as_secs_f64());
    tracing::debug!(parent: &span, status = status.as_u16(), seconds, "answered");
    histogram!("tilewright_request_seconds", "route" => route.clone()).record(seconds);
    counter!("tilewright_requests_total", "method" => method, "route" => route, "status" => status.as_str().to_owned()).increment(1);
    response.headers_mut().extend(HeaderValue::try_from(id).map(|id| (REQUEST_ID, id)));
    response
}
