//! A request's body, which arrives within a time limit and at its client's rate.

use std::io::{self, Read};
use std::time::Duration;

use axum::body::{Body, BodyDataStream};
use bytes::{Buf, Bytes};
use futures_util::StreamExt;
use sha2::{Digest, Sha256};
use tilewright_core::Invalid;
use tokio::runtime::Handle;
use tokio::time::{Instant, timeout_at};

use super::caller::Caller;
use super::problem::{Code, Problem};
use crate::live::Reservation;

pub const MIB: usize = 1 << 20;
/// Small bodies are bounded by the connections, and so cannot be crowded out by uploads.
const SMALL_BODY: usize = 16 << 10;

/// Something that counts against the memory for buffers until it is dropped.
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

    /// Has `parse` read the body as it arrives, on a thread of its own, and adds the bytes to `hash`.
    /// What is parsed must take at most a quarter of the bytes that were read.
    pub async fn parse<T: Send + 'static>(
        self,
        hash: Sha256,
        parse: impl FnOnce(&mut dyn Read) -> Result<T, Invalid> + Send + 'static,
    ) -> Result<(Reserved<T>, Sha256), Problem> {
        let turn = self.caller.quota.bulk_turn().await?;
        let (services, runtime) = (self.caller.services.clone(), Handle::current());
        let read = move || {
            let (_turn, mut reader) = (
                turn,
                Reader {
                    body: self,
                    runtime,
                    chunk: Bytes::new(),
                    hash,
                    refusal: None,
                    waited: Duration::ZERO,
                },
            );
            let started = Instant::now();
            let parsed = parse(&mut reader);
            reader.body.caller.quota.charge_search(started.elapsed().saturating_sub(reader.waited));
            reader.refusal.map_or(Ok(()), Err)?;
            Ok((Reserved(parsed?, reader.body.reservation), reader.hash))
        };
        services.pool.spawn_background(read).await?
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

struct Reader {
    runtime: Handle,
    body: RequestBody,
    chunk: Bytes,
    hash: Sha256,
    /// Why the body ended early, which matters more than what the parser made of that.
    refusal: Option<Problem>,
    waited: Duration,
}

impl Read for Reader {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if self.chunk.is_empty() && self.refusal.is_none() {
            let asked = Instant::now();
            let reserved = self.body.reserve(MIB + self.body.received / 4);
            match reserved.and_then(|()| self.runtime.block_on(self.body.next())) {
                Ok(chunk) => self.chunk = chunk.unwrap_or_default(),
                Err(refusal) => self.refusal = Some(refusal),
            }
            self.waited += asked.elapsed();
            self.hash.update(&self.chunk);
        }
        (&mut self.chunk).reader().read(buffer)
    }
}
