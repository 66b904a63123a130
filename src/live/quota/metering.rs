//! A client's work on the search pool, charged by the time that it takes.

use std::cell::Cell;
use std::time::{Duration, Instant};

use tilewright_core::{SearchControl, SearchLimits};
use tokio::sync::OwnedSemaphorePermit;
use tokio::task::spawn_blocking;

use super::client::{Client, ClientQuota, SEARCHES_AT_ONCE};
use crate::live::Error;
use crate::pool::{BRIEF_WORK, Pool, TaskKind};

const MILLISECOND: Duration = Duration::from_millis(1);
const NO_DEADLINE: Duration = Duration::from_secs(24 * 3600);

/// Charges work as it runs, so that many tasks at once get no more than one would. It lends no helpers.
struct Metered<'a> {
    control: &'a dyn SearchControl,
    quota: &'a ClientQuota,
    /// Whether the work must stop once the client is in debt.
    stops_in_debt: bool,
    /// Until when the work has been paid for, with its pauses.
    paid_until: Cell<Instant>,
    is_spent: Cell<bool>,
}

impl<'a> Metered<'a> {
    fn new(control: &'a dyn SearchControl, quota: &'a ClientQuota, prepaid: Duration) -> Self {
        let paid_until = Cell::new(Instant::now() + prepaid);
        Self { control, quota, stops_in_debt: false, paid_until, is_spent: Cell::new(false) }
    }

    /// Gives false if nothing was due.
    fn pay_until(&self, now: Instant) -> bool {
        let due = now.checked_duration_since(self.paid_until.get());
        due.inspect(|&due| {
            self.quota.charge_search(due);
            self.paid_until.set(now);
        })
        .is_some()
    }
}

impl SearchControl for Metered<'_> {
    fn proceed(&self) -> bool {
        let now = Instant::now();
        if self.pay_until(now) && self.stops_in_debt && self.quota.check_search().is_err() {
            self.is_spent.set(true);
        }
        let may_proceed = self.control.proceed();
        self.paid_until.set(self.paid_until.get() + now.elapsed());
        may_proceed && !self.is_spent.get()
    }

    fn is_interrupted(&self) -> bool {
        self.is_spent.get() || self.control.is_interrupted()
    }

    fn time_left(&self) -> Option<Duration> {
        self.control.time_left()
    }

    fn search_time(&self) -> Option<Duration> {
        self.control.search_time()
    }
}

impl Drop for Metered<'_> {
    fn drop(&mut self) {
        self.pay_until(Instant::now());
    }
}

impl Client {
    /// The work that its next task is ranked as having had, so that a heavy client's tasks go behind
    /// other clients' quick ones, however small it cuts them.
    fn penalty(&self) -> Duration {
        let at_once = SEARCHES_AT_ONCE - self.searches.available_permits();
        let is_heavy = !self.search_ms.until_filled(0.95).is_zero();
        let slices = if is_heavy { 4 } else { at_once.saturating_sub(1).min(4) };
        MILLISECOND * slices as u32
    }
}

/// Permission to run one piece of heavy work that is no search.
pub struct Turn {
    quota: ClientQuota,
    _permit: Option<OwnedSemaphorePermit>,
}

impl Turn {
    /// Runs it off the network's threads. Once begun it is finished, on credit if need be.
    pub async fn run<T: Send + 'static>(
        self,
        pool: &Pool,
        work: impl FnOnce(&dyn SearchControl) -> T + Send + 'static,
    ) -> Result<T, Error> {
        let Some(client) = &self.quota.0 else {
            return Ok(spawn_blocking(move || work(&SearchLimits::default())).await?);
        };
        let kind =
            TaskKind::Query { deadline: Instant::now() + NO_DEADLINE, penalty: client.penalty() };
        let work = move |control: &dyn SearchControl| {
            let turn = self;
            let metered = Metered::new(control, &turn.quota, Duration::ZERO);
            work(&metered)
        };
        Ok(pool.run(kind, work).await?)
    }
}

impl ClientQuota {
    /// Runs a search whose first millisecond has been paid for. Gives its outcome, and the refusal
    /// that cut it short if the client's share ran out.
    pub async fn search<T: Send + 'static>(
        &self,
        pool: &Pool,
        deadline: Instant,
        work: impl FnOnce(&dyn SearchControl) -> T + Send + 'static,
    ) -> Result<(T, Option<Error>), Error> {
        let Some(client) = &self.0 else {
            let kind = TaskKind::Query { deadline, penalty: Duration::ZERO };
            return Ok((pool.run(kind, work).await?, None));
        };
        let (permit, quota) = (client.searches.clone().acquire_owned().await, self.clone());
        self.check_search()?;
        let work = move |control: &dyn SearchControl| {
            let (_permit, mut metered) = (permit, Metered::new(control, &quota, MILLISECOND));
            metered.stops_in_debt = true;
            let refusal = Error::RateLimited { what: "search time", wait: Duration::ZERO };
            (work(&metered), metered.is_spent.get().then_some(refusal))
        };
        Ok(pool.run(TaskKind::Query { deadline, penalty: client.penalty() }, work).await?)
    }

    /// Waits for a turn at other heavy work. A client in debt is refused.
    pub async fn turn(&self) -> Result<Turn, Error> {
        let permit = match &self.0 {
            Some(client) => client.searches.clone().acquire_owned().await.ok(),
            None => None,
        };
        self.check_search().map(|()| Turn { quota: self.clone(), _permit: permit })
    }

    /// The same without waiting, for a caller that holds a game's lock.
    pub fn try_turn(&self) -> Result<Turn, Error> {
        let _permit = self.hold(|client| &client.searches, 1, "searches at once")?;
        self.check_search().map(|()| Turn { quota: self.clone(), _permit })
    }

    /// Runs a bot's turn, which may be refused for want of search time, but is never cut short.
    pub async fn play<T: Send + 'static>(
        &self,
        pool: &Pool,
        work_limit: Duration,
        work: impl FnOnce(&dyn SearchControl) -> T + Send + 'static,
    ) -> Result<T, Error> {
        let Some(client) = &self.0 else {
            return Ok(pool
                .run(TaskKind::SelfPlay { work_limit, penalty: Duration::ZERO }, work)
                .await?);
        };
        let _permit = match work_limit > BRIEF_WORK {
            true => Some(client.slow_moves.acquire().await),
            false => None,
        };
        let wait = self.background_delay();
        if !wait.is_zero() {
            return Err(Error::RateLimited { what: "search time", wait });
        }
        let quota = self.clone();
        let work =
            move |control: &dyn SearchControl| work(&Metered::new(control, &quota, Duration::ZERO));
        Ok(pool.run(TaskKind::SelfPlay { work_limit, penalty: client.penalty() }, work).await?)
    }

    /// Charges for a job's work, which is never cut short.
    pub fn meter<T>(
        &self,
        control: &dyn SearchControl,
        work: impl FnOnce(&dyn SearchControl) -> T,
    ) -> T {
        match self.0 {
            Some(_) => work(&Metered::new(control, self, Duration::ZERO)),
            None => work(control),
        }
    }

    /// How long the client's bots and reviews must wait. They leave half of its burst for its own requests.
    pub fn background_delay(&self) -> Duration {
        self.0.as_ref().map_or(Duration::ZERO, |client| client.search_ms.until_filled(0.5))
    }
}
