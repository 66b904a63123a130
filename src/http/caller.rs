//! The sender of a request, as its handler knows it.

use std::sync::Arc;
use std::time::Instant;

use axum::http::request::Parts;
use tokio::sync::OwnedSemaphorePermit;

use super::middleware::policy::Policy;
use super::problem::{Code, Problem};
use super::server::peer::Peer;
use crate::live::{ClientQuota, Services, Viewer};

/// Input of up to this many bytes takes only microseconds to decode.
const QUICK_INPUT: usize = 4 << 10;

#[derive(Clone)]
pub struct Caller {
    pub arrival: Instant,
    /// When the server's time limit ends its searches.
    pub deadline: Instant,
    pub quota: ClientQuota,
    pub policy: Arc<Policy>,
    pub services: Arc<Services>,
    /// The size of its query string or its body, once that has been read.
    pub input_bytes: usize,
    pub has_key: bool,
    /// Whether it may be told of games and jobs that it did not make.
    pub may_list: bool,
    /// A socket keeps this, and so goes on counting as a connection.
    pub _peer: Arc<Peer>,
    /// A proxy's or a browser's connection counts as the client's whose request or socket it carries.
    pub _connection: Option<Arc<OwnedSemaphorePermit>>,
}

impl Caller {
    /// Runs work whose cost grows with the request's size. For a large one, that is on the pool.
    pub async fn decode<T: Send + 'static>(
        &self,
        work: impl FnOnce() -> Result<T, Problem> + Send + 'static,
    ) -> Result<T, Problem> {
        if self.input_bytes <= QUICK_INPUT {
            return work();
        }
        let on_pool =
            async { self.quota.turn().await?.run(&self.services.pool, move |_| work()).await };
        Box::pin(on_pool).await?
    }

    /// The same caller, for a message of that size which has just come on its socket.
    pub fn for_message(&self, input_bytes: usize) -> Self {
        let arrival = Instant::now();
        Self {
            arrival,
            deadline: arrival + self.services.limits.search_time,
            input_bytes,
            ..self.clone()
        }
    }

    /// A private server keeps its lists from the pages of other sites.
    pub fn check_may_list(&self) -> Result<(), Problem> {
        let detail = "a page on another origin may see this server's games and jobs only if --cors-origin lists it";
        if self.may_list { Ok(()) } else { Err(Problem::new(Code::ForbiddenOrigin, detail)) }
    }

    /// As a reader of games, who has shown that token.
    pub fn viewer<'a>(&'a self, token: Option<&'a str>) -> Viewer<'a> {
        Viewer { token, quota: &self.quota }
    }

    pub fn of(parts: &Parts) -> Result<Self, Problem> {
        parts
            .extensions
            .get()
            .cloned()
            .ok_or_else(|| Problem::internal("a request was not admitted"))
    }
}
