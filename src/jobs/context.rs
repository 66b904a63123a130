//! All that a running job has of the server. Nothing here waits for the database.

use std::collections::BTreeMap;
use std::convert::Infallible;
use std::ops::Range;
use std::path::PathBuf;
use std::sync::{Arc, OnceLock};
use std::time::Instant;

use parking_lot::Mutex;
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};
use tilewright_core::{Executor, ModelHash, Progress, SearchControl, for_each_seed};

use crate::live::Services;
use crate::pool::JobExecutor;
use crate::store::{JobNews, Part, StoredModel};

pub struct JobContext {
    pub executor: JobExecutor,
    /// Still works after a cancellation, to make a result of what there is.
    pub final_executor: JobExecutor,
    pub(super) checkpoint: Option<Vec<u8>>,
    /// Those that had been made when the work began.
    pub(super) items: OnceLock<Vec<(i64, Vec<u8>)>>,
    /// The numbers of the items that are this run's to make.
    pub(super) range: Range<u64>,
    /// The workers of all the nodes that made items, if the job was split.
    pub(super) cluster_threads: OnceLock<usize>,
    /// For a checkpoint that is too large for the database. It is removed when the job ends.
    pub folder: PathBuf,
    pub(super) start: Instant,
    pub(super) earlier_seconds: Mutex<f64>,
    pub(super) news: Mutex<JobNews>,
}

/// Stops a site's threads when its run is dropped, as at a shutdown. The next run resumes it.
pub(super) struct Dismissal(pub Arc<JobContext>);

impl Drop for Dismissal {
    fn drop(&mut self) {
        self.0.executor.cancel();
        self.0.final_executor.cancel();
    }
}

impl JobContext {
    /// With nothing from an earlier run.
    pub(super) fn new(services: &Services, threads: usize) -> Self {
        let executor = || services.pool.executor(threads, services.limits.search_time);
        Self {
            executor: executor(),
            final_executor: executor(),
            checkpoint: None,
            items: OnceLock::new(),
            range: 0..u64::MAX,
            cluster_threads: OnceLock::new(),
            folder: PathBuf::new(),
            start: Instant::now(),
            earlier_seconds: Mutex::default(),
            news: Mutex::default(),
        }
    }

    pub fn threads(&self) -> usize {
        self.cluster_threads.get().copied().unwrap_or(self.executor.size())
    }

    /// Spent running, across restarts.
    pub fn seconds(&self) -> f64 {
        *self.earlier_seconds.lock() + self.start.elapsed().as_secs_f64()
    }

    /// Work that was lost does not count towards the job's limit.
    pub fn start_again(&self) {
        *self.earlier_seconds.lock() = 0.0;
    }

    /// Shows how far the job is, with the fields of `details`.
    pub fn show(&self, progress: Progress, details: Value) {
        self.news.lock().progress = Some(joined(&progress, details).to_string());
    }

    pub fn save(&self, checkpoint: &impl Serialize) {
        self.news.lock().checkpoint = Some(json!(checkpoint).to_string().into_bytes());
    }

    /// What was last saved, if anything.
    pub fn saved<T: DeserializeOwned>(&self) -> Result<Option<T>, String> {
        self.checkpoint.as_deref().map(read).transpose()
    }

    /// A file is its parts joined in order.
    pub fn add_part(&self, name: &str, number: u64, content: impl Into<Vec<u8>>) {
        let part = Part { name: name.into(), number: number as i64, content: content.into() };
        self.news.lock().parts.push(part);
    }

    pub fn add_model(&self, game: &'static str, file: impl Into<Vec<u8>>) -> ModelHash {
        let model = StoredModel::new(game, file.into());
        let hash = model.hash;
        self.news.lock().models.push(model);
        hash
    }

    /// The items that earlier runs made, by their numbers.
    pub fn kept_items<T: DeserializeOwned>(&self) -> Result<BTreeMap<u64, T>, String> {
        let items = self.items.get().into_iter().flatten();
        items.map(|(number, item)| Ok((*number as u64, read(item)?))).collect()
    }

    /// Makes and saves each of `count` items that is missing, and gives all that there are, in order.
    pub fn complete<T: Serialize + Send>(
        &self,
        mut items: BTreeMap<u64, T>,
        (count, unit): (u64, &'static str),
        make: impl Fn(u64, &dyn SearchControl) -> Option<T> + Sync,
    ) -> Vec<T> {
        let wanted = self.range.start..self.range.end.min(count);
        let missing: Vec<_> = wanted.filter(|number| !items.contains_key(number)).collect();
        let show =
            |done: usize| self.show(Progress { done: done as u64, total: count, unit }, json!({}));
        show(items.len());
        let make = |place: u64, control: &dyn SearchControl| {
            let number = missing[place as usize];
            make(number, control).map(|item| (number, item))
        };
        let Ok(()) =
            for_each_seed(0, missing.len() as u64, &self.executor, make, |(number, item)| {
                self.add_part(Part::ITEMS, number, json!(item).to_string());
                items.insert(number, item);
                show(items.len());
                Ok::<_, Infallible>(())
            });
        items.into_values().collect()
    }
}

fn read<T: DeserializeOwned>(json: &[u8]) -> Result<T, String> {
    serde_json::from_slice(json).map_err(|error| format!("its checkpoint is damaged: {error}"))
}

/// One object with the fields of both.
pub fn joined(first: &impl Serialize, second: Value) -> Value {
    let fields = [json!(first), second].into_iter().filter_map(|value| match value {
        Value::Object(fields) => Some(fields),
        _ => None,
    });
    Value::Object(fields.flatten().collect())
}
