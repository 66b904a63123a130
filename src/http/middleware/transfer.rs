//! Charges a client for a large answer: for its bytes, and for the memory that it holds until it is read.

use axum::body::{Body, HttpBody, to_bytes};
use axum::http::StatusCode;
use axum::response::Response;
use bytes::Bytes;
use futures_util::StreamExt;

use crate::http::body::Reserved;
use crate::http::problem::Problem;
use crate::live::{Buffers, ClientQuota};

/// Small answers are bounded by the connections, and so cannot be crowded out by large ones.
const SMALL_ANSWER: u64 = 64 << 10;
/// What a streamed answer holds at a time, with the connection's own buffer.
const STREAM_BYTES: usize = 512 << 10;

pub async fn meter(
    response: Response,
    buffers: &Buffers,
    quota: ClientQuota,
) -> Result<Response, Problem> {
    let length = response.body().size_hint().exact();
    if length.is_some_and(|length| length <= SMALL_ANSWER) || response.status() != StatusCode::OK {
        return Ok(response);
    }
    let reservation =
        buffers.reserve(&quota, length.map_or(STREAM_BYTES, |length| length as usize))?;
    let (parts, body) = response.into_parts();
    let body = if length.is_some() {
        let bytes = to_bytes(body, usize::MAX).await.map_err(Problem::internal)?;
        quota.transfer(bytes.len()).await;
        Bytes::from_owner(Reserved(bytes, reservation)).into()
    } else {
        Body::from_stream(body.into_data_stream().then(move |chunk| {
            let (quota, _held) = (quota.clone(), &reservation);
            async move {
                quota.transfer(chunk.as_ref().map_or(0, Bytes::len)).await;
                // A client that reads quickly must not keep the thread from others.
                tokio::task::yield_now().await;
                chunk
            }
        }))
    };
    Ok(Response::from_parts(parts, body))
}
