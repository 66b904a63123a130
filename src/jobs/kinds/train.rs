use std::fs::{self, File};
use std::io::{self, BufWriter};
use std::path::Path;
use std::time::Duration;

use serde::{Deserialize, Serialize};
use tilewright_2048::learning::Trainer;
use tilewright_2048::{Rules, Setup, Twenty48};
use tilewright_core::{Bounded, Executor, Game, Invalid, ModelHash, Progress};
use tilewright_lab::train::{DEFAULT_BYTES, Point, Report, Training};
use utoipa::ToSchema;

use crate::hosted::Fields;
use crate::jobs::error::Failure;
use crate::jobs::kind::{JobContext, JobKind};
use crate::jobs::request::{JobLimits, JobSpec, Seeding};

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
    /// The side of a square board (default 4). Give this, or `rows` and `cols`.
    #[schema(minimum = 2, maximum = 4)]
    size: Option<usize>,
    /// The board's height.
    #[schema(minimum = 2, maximum = 4)]
    rows: Option<usize>,
    /// The board's width.
    #[schema(minimum = 2, maximum = 4)]
    cols: Option<usize>,
    /// The chance that a spawn is a 4 (default 0.1).
    four_probability: Option<f64>,
    /// The most that the model's file may take (default 8,000,000). Any that is allowed can be uploaded.
    #[schema(inline)]
    max_bytes: Option<Bounded<1_000_000, { 32 << 20 }>>,
}

pub type Form = (JobSpec, TrainFields, Seeding);

pub struct TrainJob {
    rules: Rules,
    planned: Duration,
    seed: u64,
    max_bytes: usize,
}

pub fn plan(limits: &JobLimits, fields: Fields) -> Result<TrainJob, Invalid> {
    let (_, own, Seeding { seed }) = fields.parse::<Form>()?;
    limits.allow_seconds(own.seconds.get())?;
    let TrainFields { size, rows, cols, four_probability, .. } = own;
    let (rules, _) = Setup { size, rows, cols, four_probability, ..Setup::default() }.checked()?;
    Trainer::check(&rules)?;
    Ok(TrainJob {
        rules,
        planned: Duration::from_secs(own.seconds.get()),
        seed,
        max_bytes: own.max_bytes.map_or(DEFAULT_BYTES.get(), Bounded::get) as usize,
    })
}

#[derive(Serialize)]
#[serde(tag = "stage", rename_all = "lowercase")]
pub enum Stage {
    Training { curve: Vec<Point> },
    Packing { curve: Vec<Point> },
}

#[derive(Serialize)]
struct Output {
    #[serde(flatten)]
    report: Report,
    model: ModelHash,
    files: [&'static str; 1],
}

impl JobKind for TrainJob {
    type Checkpoint = Training;
    type Item = ();
    type Details = Stage;

    fn run(self, mut context: JobContext<Self>) -> Result<Option<impl Serialize>, Failure> {
        let Self { rules, planned, seed, max_bytes } = self;
        let saved = context.checkpoint.take().and_then(|training| {
            let trainer = read_checkpoint(&context.folder, training.moves).inspect_err(|error| {
                tracing::warn!(id = %context.job.id, %error, "a checkpoint was discarded, so training starts again");
            });
            Some((trainer.ok()?, training))
        });
        let (mut trainer, mut training) = saved.unwrap_or_else(|| {
            context.forget_earlier_seconds();
            (Trainer::new(&rules).expect("the plan checked the rules"), Training::default())
        });
        let interval = (planned / CHECKPOINTS).clamp(SHORTEST_INTERVAL, LONGEST_INTERVAL);
        let (mut last_saved, executor) = (training.time, &context.executor);
        let progress = |time: Duration| Progress {
            done: time.min(planned).as_secs(),
            total: planned.as_secs(),
            unit: "seconds",
        };
        while !training.is_over(planned, executor) {
            if training.time >= last_saved + interval {
                write_checkpoint(&mut trainer, &context.folder)?;
                context.save(training.clone());
                last_saved = training.time;
            }
            context
                .show(progress(training.time), Stage::Training { curve: training.curve.clone() });
            training.train_interval(&mut trainer, (planned, seed), executor);
        }
        let mut file = Vec::new();
        if trainer.played.moves > 0 && !context.final_executor.is_cancelled() {
            context.show(progress(training.time), Stage::Packing { curve: training.curve.clone() });
            file = trainer.pack(max_bytes, &context.final_executor);
        }
        if context.is_suspended() && training.time > last_saved {
            write_checkpoint(&mut trainer, &context.folder)?;
            context.save(training.clone());
        }
        if file.is_empty() || context.final_executor.is_cancelled() {
            return Ok(None);
        }
        let report = training.report(&trainer, executor, &file);
        context.add_part(MODEL, 0, file.clone());
        Ok(Some(Output { report, model: context.add_model(Twenty48::NAME, file), files: [MODEL] }))
    }
}

/// The file stays on its machine, so it may be missing, or be behind what another node has trained.
fn read_checkpoint(folder: &Path, saved_moves: u64) -> io::Result<Trainer> {
    let file = File::open(folder.join(CHECKPOINT))?;
    let trainer = Trainer::read_checkpoint(file).map_err(io::Error::other)?;
    if trainer.played.moves < saved_moves {
        return Err(io::Error::other("the file is older than the job's saved progress"));
    }
    Ok(trainer)
}

/// The draft has a fixed name, so that one which a crash leaves is replaced by the next.
fn write_checkpoint(trainer: &mut Trainer, folder: &Path) -> io::Result<()> {
    fs::create_dir_all(folder)?;
    let draft = folder.join("draft");
    let file = File::create(&draft)?;
    trainer.write_checkpoint(BufWriter::new(&file))?;
    // Otherwise a power cut could leave a torn file in place of the last good one.
    file.sync_all()?;
    drop(file);
    fs::rename(draft, folder.join(CHECKPOINT))?;
    // The new name must be on disk before the database refers to it. Not every system can sync a folder.
    for folder in folder.ancestors() {
        let _ = File::open(folder).and_then(|folder| folder.sync_all());
    }
    Ok(())
}
