//! The answers that no route gives.

use std::any::Any;

use axum::http::{Method, Uri};
use axum::response::{IntoResponse, Response};
use tilewright_core::quoted;

use crate::http::problem::{Code, Problem};

pub async fn unknown_route(uri: Uri) -> Problem {
    Problem::new(
        Code::NotFound,
        format!("there is no route {}; /docs lists them", quoted(uri.path())),
    )
}

pub async fn unknown_method(method: Method) -> Problem {
    let detail = format!(
        "this route does not take {}; the Allow header says what it does",
        quoted(method.as_str())
    );
    Problem::new(Code::MethodNotAllowed, detail)
}

pub fn after_panic(_: Box<dyn Any + Send>) -> Response {
    Problem::internal("a request panicked").into_response()
}
