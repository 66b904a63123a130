//! A token bucket that can be overdrawn, since the cost of most work is known only afterwards.

use std::time::Duration;

use parking_lot::Mutex;
use tokio::time::Instant;

pub struct TokenBucket {
    /// Zero if there is no limit.
    seconds_per_token: f64,
    /// How long an empty bucket takes to fill.
    burst: Duration,
    full_at: Mutex<Instant>,
}

impl TokenBucket {
    /// A full bucket. A rate of 0 is no limit.
    pub fn new(per_second: f64, burst: Duration) -> Self {
        let seconds_per_token = if per_second > 0.0 { per_second.recip() } else { 0.0 };
        Self { seconds_per_token, burst, full_at: Instant::now().into() }
    }

    /// Takes tokens if they are there, or else gives how long they will take to come.
    pub fn try_take(&self, tokens: f64) -> Result<(), Duration> {
        let (mut full_at, now) = (self.full_at.lock(), Instant::now());
        let after = self.after(*full_at, now, tokens);
        match (after - now).checked_sub(self.burst) {
            Some(wait) if !wait.is_zero() => Err(wait),
            _ => {
                *full_at = after;
                Ok(())
            }
        }
    }

    /// Takes tokens whether or not they are there, and gives how long any debt will last.
    pub fn charge(&self, tokens: f64) -> Duration {
        let (mut full_at, now) = (self.full_at.lock(), Instant::now());
        *full_at = self.after(*full_at, now, tokens);
        (*full_at - now).saturating_sub(self.burst)
    }

    /// How long until the bucket is filled to that share.
    pub fn until_filled(&self, share: f64) -> Duration {
        let to_full = self.full_at.lock().saturating_duration_since(Instant::now());
        to_full.saturating_sub(self.burst.mul_f64(1.0 - share))
    }

    fn after(&self, full_at: Instant, now: Instant, tokens: f64) -> Instant {
        full_at.max(now) + Duration::from_secs_f64(tokens * self.seconds_per_token)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const SECOND: Duration = Duration::from_secs(1);

    #[tokio::test(start_paused = true)]
    async fn a_debt_is_paid_off_before_anything_more_is_taken() {
        let bucket = TokenBucket::new(2.0, 10 * SECOND);
        assert_eq!(bucket.try_take(20.0), Ok(()));
        assert_eq!(bucket.try_take(2.0), Err(SECOND));
        assert_eq!(bucket.charge(6.0), 3 * SECOND);
        assert_eq!(bucket.until_filled(0.5), 8 * SECOND);
        tokio::time::advance(4 * SECOND).await;
        assert_eq!([bucket.try_take(2.0), bucket.try_take(2.0)], [Ok(()), Err(SECOND)]);
        tokio::time::advance(100 * SECOND).await;
        assert_eq!(bucket.try_take(22.0), Err(SECOND), "it holds no more than its burst");
    }

    #[test]
    fn a_rate_of_zero_is_no_limit() {
        let bucket = TokenBucket::new(0.0, SECOND);
        assert_eq!((bucket.charge(1e12), bucket.try_take(1e12)), (Duration::ZERO, Ok(())));
    }
}
