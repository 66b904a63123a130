//! What one client may ask of a public server: so many requests and so much search time a second,
//! and so many bot games and bytes of bodies at once.

use std::cell::Cell;
use std::net::IpAddr;
use std::num::NonZeroU32;
use std::sync::Arc;
use std::time::{Duration, Instant};

use governor::{DefaultKeyedRateLimiter, Quota};
use tilewright_core::SearchControl;

use super::keyed_semaphore::{KeyedPermit, KeyedSemaphore};
use crate::live::Error;
use crate::pool::{Pool, TaskKind};

/// A client that has been quiet may spend this many seconds' worth at once.
const BURST_SECONDS: NonZeroU32 = NonZeroU32::new(10).unwrap();
const MILLISECOND: Duration = Duration::from_millis(1);

const SEARCH_TIME: &str = "search time";
/// Two of the largest.
const BODY_BYTES: usize = 64 << 20;

/// A rate for each client, with its burst. With none, there is no limit.
struct Ration(Option<(DefaultKeyedRateLimiter<IpAddr>, NonZeroU32)>);

impl Ration {
    fn new(per_second: u32) -> Self {
        Self(NonZeroU32::new(per_second).map(|rate| {
            let burst = rate.saturating_mul(BURST_SECONDS);
            (DefaultKeyedRateLimiter::keyed(Quota::per_second(rate).allow_burst(burst)), burst)
        }))
    }

    /// Nothing costs more than half a burst, so that a client who waits can pay for anything.
    fn take(&self, client: IpAddr, amount: usize, what: &'static str) -> Result<(), Error> {
        let Some((limiter, burst)) = &self.0 else { return Ok(()) };
        let amount = NonZeroU32::new(amount.min(burst.get() as usize / 2) as u32);
        match amount.map(|amount| limiter.check_key_n(&client, amount)) {
            None | Some(Ok(Ok(()))) => Ok(()),
            Some(_) => Err(Error::RateLimited(what)),
        }
    }
}

pub struct RateLimiter {
    moves: Ration,
    search_ms: Ration,
    bot_games: Arc<KeyedSemaphore>,
    body_bytes: Arc<KeyedSemaphore>,
}

impl RateLimiter {
    /// A rate of 0 is no limit.
    pub fn new(moves_per_second: u32, search_ms_per_second: u32, bot_games: usize) -> Arc<Self> {
        Arc::new(Self {
            moves: Ration::new(moves_per_second),
            search_ms: Ration::new(search_ms_per_second),
            bot_games: KeyedSemaphore::new(bot_games, "bot games"),
            body_bytes: KeyedSemaphore::new(BODY_BYTES, "room for large bodies"),
        })
    }

    pub async fn forget_quiet_clients(self: Arc<Self>) {
        loop {
            tokio::time::sleep(Duration::from_secs(BURST_SECONDS.get().into())).await;
            [&self.moves.0, &self.search_ms.0]
                .into_iter()
                .flatten()
                .for_each(|(own, _)| own.retain_recent());
        }
    }
}

/// One client's share. The default has no limit.
#[derive(Clone, Default)]
pub struct ClientQuota(Option<(Arc<RateLimiter>, IpAddr)>);

impl ClientQuota {
    pub fn of(client: IpAddr, rations: Arc<RateLimiter>) -> Self {
        Self(Some((rations, client)))
    }

    pub fn take_move(&self) -> Result<(), Error> {
        self.0.iter().try_for_each(|(rations, client)| {
            rations.moves.take(*client, 1, "moves and other requests")
        })
    }

    /// Takes one millisecond, which is also the least that a search costs.
    pub fn take_search(&self) -> Result<(), Error> {
        self.take_search_ms(1)
    }

    pub fn take_search_ms(&self, ms: usize) -> Result<(), Error> {
        self.0
            .iter()
            .try_for_each(|(rations, client)| rations.search_ms.take(*client, ms, SEARCH_TIME))
    }

    pub fn hold_bot_game(&self) -> Result<Option<KeyedPermit>, Error> {
        self.0.as_ref().map(|(rations, client)| rations.bot_games.take(*client, 1)).transpose()
    }

    /// Of no bytes yet.
    pub fn hold_body(&self) -> Result<Option<KeyedPermit>, Error> {
        self.0.as_ref().map(|(rations, client)| rations.body_bytes.take(*client, 0)).transpose()
    }
}

/// Charges a search as it runs, so that many at once get no more than one would. It lends no helpers.
struct Metered<'a> {
    control: &'a dyn SearchControl,
    quota: ClientQuota,
    /// Until when the search has been paid for, with its pauses.
    paid_until: Cell<Instant>,
    is_spent: Cell<bool>,
}

impl SearchControl for Metered<'_> {
    fn proceed(&self) -> bool {
        let now = Instant::now();
        while self.paid_until.get() < now {
            if self.quota.take_search().is_err() {
                self.is_spent.set(true);
                return false;
            }
            self.paid_until.set(self.paid_until.get() + MILLISECOND);
        }
        let may_proceed = self.control.proceed();
        self.paid_until.set(self.paid_until.get() + now.elapsed());
        may_proceed
    }
}

impl ClientQuota {
    /// Runs a client's search on the pool. Its first millisecond was paid for when it was let in.
    /// Gives its outcome, and the refusal that cut it short if the client's share ran out.
    pub async fn search<T: Send + 'static>(
        &self,
        pool: &Pool,
        deadline: Instant,
        work: impl FnOnce(&dyn SearchControl) -> T + Send + 'static,
    ) -> Result<(T, Option<Error>), Error> {
        let quota = self.clone();
        let work = move |control: &dyn SearchControl| {
            if quota.0.is_none() {
                return (work(control), None);
            }
            let paid_until = Cell::new(Instant::now() + MILLISECOND);
            let metered = Metered { control, quota, paid_until, is_spent: Cell::new(false) };
            (work(&metered), metered.is_spent.get().then_some(Error::RateLimited(SEARCH_TIME)))
        };
        Ok(pool.run(TaskKind::Query { deadline }, work).await?)
    }
}
