//! Turns a request into the work of its kind.

use std::sync::Arc;

use futures_util::FutureExt;
use futures_util::future::BoxFuture;
use tilewright_2048::Twenty48;
use tilewright_blocks::Blocks;
use tilewright_core::Invalid;

use super::attempt::Attempt;
use super::error::Error;
use super::kind::{JobKind, Outcome, execute};
use super::kinds::{balance, bench, evolve, review, train};
use super::request::{GameName, JobLimits, JobSpec, Kind, Origin};
use crate::hosted::Fields;
use crate::live::{BotChoice, ClientQuota, Games};

pub struct Plan {
    /// What a new job must keep beside its request.
    pub input: Option<Vec<u8>>,
    pub work: Box<dyn FnOnce(Arc<Attempt>) -> BoxFuture<'static, Outcome> + Send>,
}

impl Plan {
    fn long(job: impl JobKind) -> Self {
        let work = Box::new(|attempt| execute(job, attempt).boxed());
        Self { input: None, work }
    }

    fn review((job, input): (impl JobKind, Vec<u8>)) -> Self {
        Self { input: Some(input), ..Self::long(job) }
    }
}

pub struct Planner {
    pub twenty48: Arc<Games<Twenty48>>,
    pub blocks: Arc<Games<Blocks>>,
    pub limits: JobLimits,
}

impl Planner {
    /// The plan of a job that is about to be stored.
    pub async fn plan_new(&self, fields: Fields, quota: &ClientQuota) -> Result<Plan, Error> {
        let plan = self.plan(fields.clone(), Origin::New(quota)).await?;
        let (spec, workers) = (fields.peek::<JobSpec>()?, self.blocks.services.pool.workers());
        if let Some(threads) = spec.threads().filter(|&threads| threads > workers) {
            let detail = format!("threads: this server has {workers} workers, not {threads}");
            return Err(Invalid::request(detail).into());
        }
        let BotChoice { model, .. } = fields.peek()?;
        match spec.game {
            GameName::Twenty48 => self.twenty48.models.renew(model).await?,
            GameName::Blocks => self.blocks.models.renew(model).await?,
        }
        Ok(plan)
    }

    /// Checks a request: when it is made, and again before each attempt.
    pub async fn plan(&self, fields: Fields, origin: Origin<'_>) -> Result<Plan, Error> {
        use GameName::{Blocks, Twenty48};
        let (JobSpec { kind, game, .. }, Self { twenty48, blocks, limits }) =
            (fields.peek()?, self);
        let only_for =
            |game| Invalid::request(format!("game: this kind of job is only for {game}"));
        Ok(match (kind, game) {
            (Kind::Bench, Twenty48) => Plan::long(bench::plan(twenty48, fields).await?),
            (Kind::Bench, Blocks) => Plan::long(bench::plan(blocks, fields).await?),
            (Kind::Review, Twenty48) => Plan::review(review::plan(twenty48, fields, origin).await?),
            (Kind::Review, Blocks) => Plan::review(review::plan(blocks, fields, origin).await?),
            (Kind::Train, Twenty48) => Plan::long(train::plan(limits, fields)?),
            (Kind::Evolve, Blocks) => Plan::long(evolve::plan(limits, fields)?),
            (Kind::Balance, Blocks) => Plan::long(balance::plan(limits, fields)?),
            (Kind::Train, _) => return Err(only_for("2048").into()),
            (Kind::Evolve | Kind::Balance, _) => return Err(only_for("blocks").into()),
        })
    }
}
