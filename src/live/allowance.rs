//! What one client may ask of a public server: so many requests, and so much search time, a second.

use std::cell::Cell;
use std::net::IpAddr;
use std::num::NonZeroU32;
use std::sync::Arc;
use std::time::{Duration, Instant};

use governor::{DefaultKeyedRateLimiter, Quota};

use super::{Error, Services};
use crate::game::Supervisor;
use crate::pool::Terms;

/// A client that has been quiet may spend this many seconds' worth at once.
const BURST_SECONDS: NonZeroU32 = NonZeroU32::new(10).unwrap();
const MILLISECOND: Duration = Duration::from_millis(1);

/// A rate for each client. With none, there is no limit.
struct Ration(Option<DefaultKeyedRateLimiter<IpAddr>>);

impl Ration {
    fn new(per_second: u32) -> Self {
        Self(NonZeroU32::new(per_second).map(|rate| {
            let quota = Quota::per_second(rate).allow_burst(rate.saturating_mul(BURST_SECONDS));
            DefaultKeyedRateLimiter::keyed(quota)
        }))
    }

    fn take(&self, client: IpAddr, what: &'static str) -> Result<(), Error> {
        let Some(limiter) = &self.0 else { return Ok(()) };
        limiter.check_key(&client).map_err(|_| Error::RateLimited(what))
    }
}

pub struct Rations {
    moves: Ration,
    search_ms: Ration,
}

impl Rations {
    /// A rate of 0 is no limit.
    pub fn new(moves_per_second: u32, search_ms_per_second: u32) -> Arc<Self> {
        Self { moves: Ration::new(moves_per_second), search_ms: Ration::new(search_ms_per_second) }
            .into()
    }

    pub async fn forget_quiet_clients(self: Arc<Self>) {
        loop {
            tokio::time::sleep(Duration::from_secs(BURST_SECONDS.get().into())).await;
            [&self.moves.0, &self.search_ms.0]
                .into_iter()
                .flatten()
                .for_each(|own| own.retain_recent());
        }
    }
}

/// One client's share. The default has no limit.
#[derive(Clone, Default)]
pub struct Allowance(Option<(Arc<Rations>, IpAddr)>);

impl Allowance {
    pub fn of(client: IpAddr, rations: Arc<Rations>) -> Self {
        Self(Some((rations, client)))
    }

    pub fn take_move(&self) -> Result<(), Error> {
        self.0.iter().try_for_each(|(rations, client)| {
            rations.moves.take(*client, "moves and other requests")
        })
    }

    /// Takes one millisecond, which is also the least that a search costs.
    pub fn take_search(&self) -> Result<(), Error> {
        self.0
            .iter()
            .try_for_each(|(rations, client)| rations.search_ms.take(*client, "search time"))
    }
}

/// Charges a search as it runs, so that many at once get no more than one would. It lends no helpers.
struct Metered<'a> {
    supervisor: &'a dyn Supervisor,
    allowance: Allowance,
    /// Until when the search has been paid for, with its pauses.
    paid_until: Cell<Instant>,
}

impl Supervisor for Metered<'_> {
    fn proceed(&self) -> bool {
        let now = Instant::now();
        while self.paid_until.get() < now {
            if self.allowance.take_search().is_err() {
                return false;
            }
            self.paid_until.set(self.paid_until.get() + MILLISECOND);
        }
        let may_proceed = self.supervisor.proceed();
        self.paid_until.set(self.paid_until.get() + now.elapsed());
        may_proceed
    }
}

impl Services {
    /// Runs a client's search on the pool. Its first millisecond was paid for when it was let in.
    pub async fn query<T: Send + 'static>(
        &self,
        deadline: Instant,
        allowance: &Allowance,
        work: impl FnOnce(&dyn Supervisor) -> T + Send + 'static,
    ) -> Result<T, Error> {
        let allowance = allowance.clone();
        let work = move |supervisor: &dyn Supervisor| match allowance.0 {
            None => work(supervisor),
            Some(_) => work(&Metered {
                supervisor,
                allowance,
                paid_until: Cell::new(Instant::now() + MILLISECOND),
            }),
        };
        Ok(self.pool.run(Terms::Query { deadline }, work).await?)
    }
}
