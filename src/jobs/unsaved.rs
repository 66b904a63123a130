//! What an attempt has made since its last save.

use serde::Serialize;
use tilewright_core::Progress;

use crate::store::JobUpdate;

type LazyJson = Box<dyn FnOnce() -> String + Send>;

/// A job may replace its progress and its checkpoint many times between saves, so they are kept as
/// values, and only those that are saved are serialised.
#[derive(Default)]
pub struct Unsaved {
    /// All but the progress and the checkpoint.
    pub update: JobUpdate,
    progress: Option<LazyJson>,
    checkpoint: Option<LazyJson>,
}

impl Unsaved {
    pub fn set_progress(&mut self, progress: Progress, details: impl Serialize + Send + 'static) {
        #[derive(Serialize)]
        struct Detailed<T> {
            #[serde(flatten)]
            progress: Progress,
            #[serde(flatten)]
            details: T,
        }
        self.update.done = Some(progress.done as i64);
        self.progress = Some(Box::new(move || to_json(&Detailed { progress, details })));
    }

    pub fn set_checkpoint(&mut self, checkpoint: impl Serialize + Send + 'static) {
        self.checkpoint = Some(Box::new(move || to_json(&checkpoint)));
    }

    pub fn into_update(self) -> JobUpdate {
        JobUpdate {
            progress: self.progress.map(|json| json()),
            checkpoint: self.checkpoint.map(|json| json().into()),
            ..self.update
        }
    }
}

pub fn to_json(value: &impl Serialize) -> String {
    serde_json::to_string(value).expect("what a job makes is plain data")
}

#[cfg(test)]
mod tests {
    use serde::Serializer;

    use super::*;

    struct Replaced;

    impl Serialize for Replaced {
        fn serialize<S: Serializer>(&self, _: S) -> Result<S::Ok, S::Error> {
            panic!("a value that was never saved was serialised");
        }
    }

    #[test]
    fn only_the_latest_progress_and_checkpoint_are_serialised() {
        let progress = |done| Progress { done, total: 9, unit: "rounds" };
        let mut unsaved = Unsaved::default();
        unsaved.set_checkpoint(Replaced);
        unsaved.set_progress(progress(1), Replaced);
        unsaved.set_checkpoint([2]);
        unsaved.set_progress(progress(2), ());

        let JobUpdate { progress, done, checkpoint, .. } = unsaved.into_update();
        assert_eq!(progress.unwrap(), r#"{"done":2,"total":9,"unit":"rounds"}"#);
        assert_eq!((done, checkpoint.unwrap()), (Some(2), b"[2]".to_vec()));
    }
}
