//! What a kind of job must provide, and what it gets to work with.

use std::collections::BTreeMap;
use std::convert::Infallible;
use std::ops::Deref;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use futures_util::TryStreamExt;
use serde::Serialize;
use serde::de::DeserializeOwned;
use tilewright_core::{Progress, SearchControl, for_each_seed};

use super::attempt::{Attempt, retry};
use super::error::Failure;
use super::split::Split;
use super::unsaved::to_json;
use crate::store::Part;

/// An item is charged once, for itself and for its part of the result, however often that is rewritten.
const STORED_PER_ITEM_BYTE: usize = 2;

/// A checked request. The JSON of each of its types is a stored format.
pub trait JobKind: Sized + Send + 'static {
    /// The state that a later attempt goes on from.
    type Checkpoint: Serialize + DeserializeOwned + Send;
    /// One of many independent pieces of work, each of which is saved once.
    type Item: Serialize + DeserializeOwned + Send;
    /// What it adds to `progress`.
    type Details: Serialize + Send;

    /// Present if any node can make its items.
    fn split(&self) -> Option<Split> {
        None
    }

    /// Runs on a thread of its own. Gives its `result`, unless it was cancelled with nothing to show.
    fn run(self, context: JobContext<Self>) -> Result<Option<impl Serialize>, Failure>;
}

/// An attempt, with what the earlier ones saved.
pub struct JobContext<K: JobKind> {
    attempt: Arc<Attempt>,
    pub checkpoint: Option<K::Checkpoint>,
    pub items: BTreeMap<u64, K::Item>,
}

impl<K: JobKind> Deref for JobContext<K> {
    type Target = Arc<Attempt>;

    fn deref(&self) -> &Arc<Attempt> {
        &self.attempt
    }
}

impl<K: JobKind> JobContext<K> {
    pub fn show(&self, progress: Progress, details: K::Details) {
        self.unsaved.lock().set_progress(progress, details);
    }

    /// The next save writes it, unless a later one has replaced it by then.
    pub fn save(&self, checkpoint: K::Checkpoint) {
        self.unsaved.lock().set_checkpoint(checkpoint);
    }

    /// Makes and saves those of these items that are missing, out of `total` that the job has.
    pub fn make_items(
        &mut self,
        numbers: impl Iterator<Item = u64>,
        (total, unit): (u64, &'static str),
        make: impl Fn(u64, &dyn SearchControl) -> Option<K::Item> + Sync,
    ) {
        let Self { attempt, items, .. } = self;
        let mut missing: Vec<_> = numbers.filter(|number| !items.contains_key(number)).collect();
        let show = |done: usize| {
            attempt.unsaved.lock().set_progress(Progress { done: done as u64, total, unit }, ())
        };
        show(items.len());
        // The workers stop for a pause, and only this thread waits: searches need them.
        let is_paused = AtomicBool::new(true);
        while is_paused.swap(false, Ordering::Relaxed) && attempt.wait_for_turn() {
            let make = |place: u64, control: &dyn SearchControl| {
                if attempt.must_pause() || is_paused.load(Ordering::Relaxed) {
                    is_paused.store(true, Ordering::Relaxed);
                    return None;
                }
                let number = missing[place as usize];
                attempt
                    .quota
                    .meter(control, |control| make(number, control))
                    .map(|item| (number, item))
            };
            let Ok(()) = for_each_seed(
                0,
                missing.len() as u64,
                &attempt.executor,
                make,
                |(number, item)| {
                    let json = to_json(&item);
                    attempt.quota.charge_storage(STORED_PER_ITEM_BYTE * json.len());
                    attempt.add_part(Part::ITEMS, number, json);
                    items.insert(number, item);
                    show(items.len());
                    Ok::<_, Infallible>(())
                },
            );
            missing.retain(|number| !items.contains_key(number));
        }
    }
}

/// The last part of the result's JSON, if there is a result.
pub type Outcome = Result<Option<Vec<u8>>, Failure>;

/// Runs a job from where its earlier attempts left it.
pub async fn execute<K: JobKind>(job: K, attempt: Arc<Attempt>) -> Outcome {
    let services = attempt.services.clone();
    attempt.start_clock();
    if let Some(split) =
        job.split().filter(|_| services.store.cluster().is_some() && attempt.range.is_none())
    {
        split.run(&attempt).await;
    }
    if attempt.is_suspended() {
        return Ok(None);
    }
    let own = (attempt.job.id, attempt.job.run);
    retry(|| services.store.jobs.discard_unfinished_parts(own, attempt.range.clone())).await;
    let numbers = attempt.range.clone().unwrap_or(0..i64::MAX);
    let items = retry(|| {
        let items = services.store.jobs.read_items(attempt.job.id, numbers.clone());
        items
            .map_ok(|(number, json)| {
                serde_json::from_slice(&json).map(|item| (number as u64, item))
            })
            .try_collect::<Vec<_>>()
    });
    let context = JobContext {
        items: items.await.into_iter().collect::<Result<_, _>>()?,
        checkpoint: attempt.job.checkpoint.as_deref().map(serde_json::from_slice).transpose()?,
        attempt: attempt.clone(),
    };
    let work = move || {
        // The result of one range is of no use.
        let output = job.run(context)?.filter(|_| attempt.range.is_none());
        Ok(output.and_then(|output| attempt.write_result(&output)))
    };
    services.pool.spawn_job_thread(work).await?
}
