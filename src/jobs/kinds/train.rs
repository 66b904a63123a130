use std::fs::{self, File};
use std::io::{self, BufWriter};
use std::path::Path;
use std::time::Duration;

use serde::Deserialize;
use serde_json::{Value, json};
use tilewright_2048::Twenty48;
use tilewright_2048::learning::Trainer;
use tilewright_core::{Bounded, Executor, Game, Invalid, Progress};
use tilewright_lab::train::{DEFAULT_BYTES, Training, checked_odds};
use utoipa::ToSchema;

use super::{JobSpec, Seeding, Task};
use crate::hosted::Fields;
use crate::jobs::Jobs;
use crate::jobs::context::{JobContext, joined};

const MODEL: &str = "model.bin";
const CHECKPOINT: &str = "checkpoint";
/// A checkpoint takes seconds to write, so there are this many in a run, within these bounds.
const CHECKPOINTS: u32 = 5;
const SHORTEST_INTERVAL: Duration = Duration::from_secs(2);
const LONGEST_INTERVAL: Duration = Duration::from_secs(300);

#[derive(Deserialize, ToSchema)]
pub struct TrainFields {
    #[schema(inline)]
    seconds: Bounded<1, 100_000_000>,
    /// The chance that a spawn is a 4 (default 0.1).
    four_probability: Option<f64>,
    /// The most that the model's file may take (default 8,000,000). Any that is allowed can be uploaded.
    #[schema(inline)]
    max_bytes: Option<Bounded<1_000_000, { 32 << 20 }>>,
}

pub type Form = (JobSpec, TrainFields, Seeding);

pub fn plan(jobs: &Jobs, fields: Fields) -> Result<Task, Invalid> {
    let (_, own, Seeding { seed }) = fields.parse::<Form>()?;
    jobs.allow_seconds(own.seconds.get())?;
    let (odds, planned) =
        (checked_odds(own.four_probability)?, Duration::from_secs(own.seconds.get()));
    let max_bytes = own.max_bytes.map_or(DEFAULT_BYTES.get(), Bounded::get) as usize;
    Ok(Box::new(move |context| run(odds, (planned, seed), max_bytes, context)))
}

fn run(
    odds: f64,
    (planned, seed): (Duration, u64),
    max_bytes: usize,
    context: &JobContext,
) -> Result<Value, String> {
    // The file stays on its machine. Without it, or if the job has gone further elsewhere, it starts again.
    let saved = context.saved::<Training>()?.and_then(|training| {
        let trainer = Trainer::read_checkpoint(File::open(context.folder.join(CHECKPOINT)).ok()?);
        Some((trainer.ok().filter(|trainer| trainer.played.moves >= training.moves)?, training))
    });
    let (mut trainer, mut training) = saved.unwrap_or_else(|| {
        context.start_again();
        (Trainer::new(odds), Training::default())
    });
    let interval = (planned / CHECKPOINTS).clamp(SHORTEST_INTERVAL, LONGEST_INTERVAL);
    let (mut last_saved, executor) = (training.time, &context.executor);
    let show = |training: &Training, stage| {
        let progress = Progress {
            done: training.time.min(planned).as_secs(),
            total: planned.as_secs(),
            unit: "seconds",
        };
        context.show(progress, json!({ "stage": stage, "curve": training.curve }));
    };
    while !training.is_over(planned, executor) {
        if training.time >= last_saved + interval {
            write_checkpoint(&mut trainer, &context.folder)
                .map_err(|error| format!("cannot write its checkpoint: {error}"))?;
            context.save(&training);
            last_saved = training.time;
        }
        show(&training, "training");
        training.stretch(&mut trainer, (planned, seed), executor);
    }
    if trainer.played.moves == 0 || context.final_executor.is_cancelled() {
        return Ok(Value::Null);
    }
    show(&training, "packing");
    let file = trainer.pack(max_bytes, &context.final_executor);
    let report = training.report(&trainer, executor, &file);
    context.add_part(MODEL, 0, file.clone());
    Ok(joined(
        &report,
        json!({ "model": context.add_model(Twenty48::NAME, file), "files": [MODEL] }),
    ))
}

/// The draft has a fixed name, so that one which a crash leaves is replaced by the next.
fn write_checkpoint(trainer: &mut Trainer, folder: &Path) -> io::Result<()> {
    fs::create_dir_all(folder)?;
    let draft = folder.join("draft");
    trainer.write_checkpoint(BufWriter::new(File::create(&draft)?))?;
    fs::rename(draft, folder.join(CHECKPOINT))
}
