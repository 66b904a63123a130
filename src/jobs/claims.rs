//! Lets one task at a time on this node do something for a job.

use std::collections::HashSet;

use parking_lot::Mutex;
use uuid::Uuid;

#[derive(Default)]
pub struct Claims(Mutex<HashSet<Uuid>>);

/// Released when it is dropped.
pub struct Claim<'a>(&'a Claims, Uuid);

impl Claims {
    /// Gives nothing if the job is claimed already.
    pub fn claim(&self, job: Uuid) -> Option<Claim<'_>> {
        self.0.lock().insert(job).then(|| Claim(self, job))
    }
}

impl Drop for Claim<'_> {
    fn drop(&mut self) {
        self.0.0.lock().remove(&self.1);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_job_has_one_claim_at_a_time() {
        let (claims, job) = (Claims::default(), Uuid::from_u128(1));
        let first = claims.claim(job).unwrap();
        assert!(claims.claim(job).is_none());
        assert!(claims.claim(job).is_none(), "a refusal must not release the claim");
        assert!(claims.claim(Uuid::from_u128(2)).is_some());
        drop(first);
        assert!(claims.claim(job).is_some());
    }
}
