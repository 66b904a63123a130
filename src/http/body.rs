//! A request's body, which arrives within a time limit and at its client's rate.

use axum::body::{Body, BodyDataStream};
use bytes::Bytes;
use futures_util::StreamExt;
use tilewright_core::Invalid;
use tokio::time::{Instant, timeout_at};

use super::caller::Caller;
use super::problem::{Code, Problem};
use crate::live::Reservation;

pub const MIB: usize = 1 << 20;
/// Small bodies are bounded by the connections, and so cannot be crowded out by uploads.
const SMALL_BODY: usize = 16 << 10;

/// Bytes that count against the memory for buffers until their last copy is dropped.
pub struct Reserved<T>(pub T, pub Reservation);

impl<T: AsRef<[u8]>> AsRef<[u8]> for Reserved<T> {
    fn as_ref(&self) -> &[u8] {
        self.0.as_ref()
    }
}

pub struct RequestBody {
    pub caller: Caller,
    chunks: BodyDataStream,
    deadline: Instant,
    received: usize,
    reservation: Reservation,
}

impl RequestBody {
    pub fn new(body: Body, caller: Caller) -> Self {
        let deadline = Instant::now() + caller.policy.body_timeout;
        let (chunks, reservation) = (body.into_data_stream(), Reservation::default());
        Self { caller, chunks, deadline, received: 0, reservation }
    }

    pub async fn collect(mut self, limit: usize) -> Result<(Bytes, Caller), Problem> {
        let mut whole = Vec::new();
        while let Some(chunk) = self.next().await? {
            if self.received > limit {
                let detail = format!("the body is over the limit of {} MiB", limit / MIB);
                return Err(Problem::new(Code::TooLarge, detail));
            }
            if self.received > SMALL_BODY {
                self.reserve(self.received)?;
            }
            whole.extend_from_slice(&chunk);
        }
        Ok((Bytes::from_owner(Reserved(whole, self.reservation)), self.caller))
    }

    async fn next(&mut self) -> Result<Option<Bytes>, Problem> {
        let Ok(chunk) = timeout_at(self.deadline, self.chunks.next()).await else {
            let limit = self.caller.policy.body_timeout.as_millis();
            let detail = format!("the body did not arrive within {limit} ms");
            return Err(Problem::new(Code::RequestTimeout, detail));
        };
        let broken = |error| Invalid::malformed(format!("the body broke off: {error}"));
        let Some(chunk) = chunk.transpose().map_err(broken)? else { return Ok(None) };
        self.received += chunk.len();
        if self.received > SMALL_BODY {
            self.caller.quota.transfer(chunk.len()).await;
        }
        Ok(Some(chunk))
    }

    fn reserve(&mut self, bytes: usize) -> Result<(), Problem> {
        let Caller { services, quota, .. } = &self.caller;
        Ok(services.buffers.grow(&mut self.reservation, quota, bytes)?)
    }
}
