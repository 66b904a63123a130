//! Each kind of job: the fields that it takes, and its work.

mod balance;
mod bench;
mod evolve;
mod review;
mod train;

use serde::{Deserialize, Serialize};
use serde_json::Value;
use utoipa::ToSchema;

use super::site::Site;
use super::{Error, Jobs};
use crate::game::{Bounded, Effort, Fields, Invalid, Rounds, Seconds, as_text};

pub type BalanceForm = balance::Form;
pub type BenchForm<G> = bench::Form<G>;
pub type EvolveForm = evolve::Form;
pub type ReviewForm = review::Form;
pub type TrainForm = train::Form;

/// The file of what a job was given, beside its request.
pub const INPUT: &str = ".input";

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
pub struct Order {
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

/// A review takes seconds and someone is waiting, so it must not queue behind hours of training.
#[derive(Clone, Copy)]
pub(super) enum Lane {
    Long,
    Reviews,
}

impl Lane {
    pub fn name(self) -> &'static str {
        match self {
            Self::Long => "long",
            Self::Reviews => "reviews",
        }
    }
}

/// Gives the result, or null if it was cancelled with nothing to show; or else why it failed.
type Task = Box<dyn FnOnce(&Site) -> Result<Value, String> + Send>;

pub(super) struct Plan {
    pub lane: Lane,
    pub threads: usize,
    pub input: Option<Vec<u8>>,
    pub task: Task,
}

impl Jobs {
    /// Checks a request: when it is made, and again before each run, with the input that it then had.
    pub(super) async fn plan(&self, fields: Fields, input: Option<Vec<u8>>) -> Result<Plan, Error> {
        let Order { kind, game, threads } = fields.peek()?;
        let workers = self.services.pool.workers();
        let threads = threads.map_or(workers, |threads| threads.get() as usize);
        if threads > workers {
            return Err(Invalid::request(format!(
                "threads: this server has {workers} workers, not {threads}"
            ))
            .into());
        }
        let long = |task| (Lane::Long, task, None);
        let short = |(task, input)| (Lane::Reviews, task, Some(input));
        let only_for =
            |game| Invalid::request(format!("game: this kind of job is only for {game}"));
        let (lane, task, input) = match (kind, game) {
            (Kind::Bench, GameName::Twenty48) => long(bench::plan(&self.twenty48, fields).await?),
            (Kind::Bench, GameName::Blocks) => long(bench::plan(&self.blocks, fields).await?),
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
        };
        Ok(Plan { lane, threads, input, task })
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
