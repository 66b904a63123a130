//! Each kind of job: the fields that it takes, and its work.

mod balance;
mod bench;
mod evolve;
mod review;
mod train;

use serde::{Deserialize, Serialize};
use serde_json::Value;
use tilewright_core::{Bounded, Effort, Invalid, Rounds, Seconds, as_text};
use utoipa::ToSchema;

use super::context::JobContext;
use super::ranges::Split;
use super::{Error, Jobs};
use crate::hosted::Fields;
use crate::live::BotChoice;
use crate::store::JobQueue;

pub type BalanceForm = balance::Form;
pub type BenchForm<G> = bench::Form<G>;
pub type EvolveForm = evolve::Form;
pub type ReviewForm = review::Form;
pub type TrainForm = train::Form;

#[derive(Clone, Copy, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "lowercase")]
enum Kind {
    Bench,
    Train,
    Evolve,
    Balance,
    Review,
}

#[derive(Clone, Copy, Serialize, Deserialize, ToSchema)]
enum GameName {
    #[serde(rename = "2048")]
    Twenty48,
    #[serde(rename = "blocks")]
    Blocks,
}

#[derive(Clone, Copy, Serialize, Deserialize, ToSchema)]
pub struct JobSpec {
    #[schema(inline)]
    kind: Kind,
    #[schema(inline)]
    game: GameName,
    /// The most workers that it takes at once (default all).
    #[serde(skip_serializing)]
    #[schema(inline, write_only)]
    threads: Option<Bounded<1, 1024>>,
}

#[derive(Deserialize, ToSchema)]
pub struct Seeding {
    /// Fixes the job's chance (default 1). A string of digits will do.
    #[serde(default = "first_seed", with = "as_text")]
    #[schema(value_type = Value, examples(1))]
    seed: u64,
}

fn first_seed() -> u64 {
    1
}

#[derive(Deserialize, ToSchema)]
pub struct EffortFields {
    /// How long to breed (default 60).
    #[schema(inline)]
    seconds: Option<Seconds>,
    /// Breed for this many rounds instead. The result then repeats exactly.
    #[schema(inline)]
    rounds: Option<Rounds>,
}

/// Gives the result, or null if it was cancelled with nothing to show; or else why it failed.
type Task = Box<dyn FnOnce(&JobContext) -> Result<Value, String> + Send>;

pub(super) struct Plan {
    pub lane: JobQueue,
    pub threads: Option<usize>,
    pub input: Option<Vec<u8>>,
    pub task: Task,
    /// If its items can be made on many nodes.
    pub split: Option<Split>,
}

impl Jobs {
    /// The plan of a job that is about to be stored.
    pub(super) async fn plan_new(&self, fields: Fields) -> Result<Plan, Error> {
        let (plan, workers) =
            (self.plan(fields.clone(), None).await?, self.services.pool.workers());
        if let Some(threads) = plan.threads.filter(|&threads| threads > workers) {
            let detail = format!("threads: this server has {workers} workers, not {threads}");
            return Err(Invalid::request(detail).into());
        }
        let (JobSpec { game, .. }, BotChoice { model, .. }) = (fields.peek()?, fields.peek()?);
        match game {
            GameName::Twenty48 => self.twenty48.renew_model(model).await?,
            GameName::Blocks => self.blocks.renew_model(model).await?,
        }
        Ok(plan)
    }

    /// Checks a request: when it is made, and again before each run, with the input that it then had.
    pub(super) async fn plan(&self, fields: Fields, input: Option<Vec<u8>>) -> Result<Plan, Error> {
        let JobSpec { kind, game, threads } = fields.peek()?;
        let threads = threads.map(|threads| threads.get() as usize);
        let long = |task| Plan { lane: JobQueue::Long, threads, input: None, task, split: None };
        let split = |(task, split)| Plan { split: Some(split), ..long(task) };
        let short =
            |(task, input)| Plan { lane: JobQueue::Reviews, input: Some(input), ..long(task) };
        let only_for =
            |game| Invalid::request(format!("game: this kind of job is only for {game}"));
        Ok(match (kind, game) {
            (Kind::Bench, GameName::Twenty48) => split(bench::plan(&self.twenty48, fields).await?),
            (Kind::Bench, GameName::Blocks) => split(bench::plan(&self.blocks, fields).await?),
            (Kind::Review, GameName::Twenty48) => {
                short(review::plan(&self.twenty48, fields, input).await?)
            }
            (Kind::Review, GameName::Blocks) => {
                short(review::plan(&self.blocks, fields, input).await?)
            }
            (Kind::Train, GameName::Twenty48) => long(train::plan(self, fields)?),
            (Kind::Evolve, GameName::Blocks) => long(evolve::plan(self, fields)?),
            (Kind::Balance, GameName::Blocks) => long(balance::plan(self, fields)?),
            (Kind::Train, _) => return Err(only_for("2048").into()),
            (Kind::Evolve | Kind::Balance, _) => return Err(only_for("blocks").into()),
        })
    }

    fn allow_seconds(&self, asked: u64) -> Result<(), Invalid> {
        match self.limits.seconds {
            most if asked > most => Err(Invalid::request(format!(
                "seconds: {asked} is above this server's limit of {most}"
            ))),
            _ => Ok(()),
        }
    }

    fn effort(&self, EffortFields { seconds, rounds }: EffortFields) -> Result<Effort, Invalid> {
        self.allow_seconds(seconds.map_or(0, Seconds::get))?;
        Effort::new(seconds, rounds)
    }
}
