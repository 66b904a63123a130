//! The memory that large requests and answers hold, limited for each client and for all.

use std::sync::Arc;

use tokio::sync::{OwnedSemaphorePermit, Semaphore};

use super::client::ClientQuota;
use crate::live::Error;

const ALL_BUFFER_BYTES: usize = 128 << 20;
/// Half of one client's share, so that whatever it asks for can be done alone.
const LARGEST_RESERVATION: usize = 8 << 20;

pub struct Buffers(Arc<Semaphore>);

/// Counted for as long as it lives.
#[derive(Default)]
pub struct Reservation {
    of_all: Option<OwnedSemaphorePermit>,
    of_client: Option<OwnedSemaphorePermit>,
}

impl Default for Buffers {
    fn default() -> Self {
        Self(Arc::new(Semaphore::new(ALL_BUFFER_BYTES)))
    }
}

impl Buffers {
    pub fn reserve(&self, quota: &ClientQuota, bytes: usize) -> Result<Reservation, Error> {
        let mut reservation = Reservation::default();
        self.grow(&mut reservation, quota, bytes).map(|()| reservation)
    }

    /// Makes a reservation at least that large.
    pub fn grow(
        &self,
        reservation: &mut Reservation,
        quota: &ClientQuota,
        bytes: usize,
    ) -> Result<(), Error> {
        let most = quota.client().map_or(ALL_BUFFER_BYTES / 2, |_| LARGEST_RESERVATION);
        let held = reservation.of_all.as_ref().map_or(0, OwnedSemaphorePermit::num_permits);
        let more = bytes.min(most).saturating_sub(held) as u32;
        let of_client = quota.hold_buffer(more)?;
        let of_all = self.0.clone().try_acquire_many_owned(more);
        let full =
            |_| Error::Overloaded("too many large requests and answers are in memory".into());
        merge(&mut reservation.of_all, Some(of_all.map_err(full)?));
        merge(&mut reservation.of_client, of_client);
        Ok(())
    }
}

fn merge(held: &mut Option<OwnedSemaphorePermit>, more: Option<OwnedSemaphorePermit>) {
    match (held, more) {
        (Some(held), Some(more)) => held.merge(more),
        (held, more) => *held = more,
    }
}
