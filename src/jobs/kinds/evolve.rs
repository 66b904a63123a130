use std::convert::Infallible;

use serde::{Deserialize, Serialize};
use tilewright_blocks::patterns::{Player, Recipe};
use tilewright_blocks::{Blocks, WrittenRules};
use tilewright_core::{Executor, Game, Invalid, ModelHash, RunLength};
use tilewright_lab::evolution::{Evolution, MaxPatterns, MaxPieces, Report, Settings, Trial};
use utoipa::ToSchema;

use crate::hosted::Fields;
use crate::jobs::error::Failure;
use crate::jobs::kind::{JobContext, JobKind};
use crate::jobs::request::{JobLimits, JobSpec, RunLengthFields, Seeding};

const PLAYER: &str = "player.txt";

#[derive(Deserialize, ToSchema)]
pub struct EvolveFields {
    #[serde(default)]
    rules: WrittenRules,
    #[schema(inline)]
    recipe: Option<Recipe>,
    /// Breed for the score of this many pieces (default 500, unless the rules end a game by themselves).
    #[schema(inline)]
    max_pieces: Option<MaxPieces>,
    #[schema(inline)]
    max_patterns: Option<MaxPatterns>,
}

pub type Form = (JobSpec, EvolveFields, RunLengthFields, Seeding);

pub struct EvolveJob(Settings, RunLength);

pub fn plan(limits: &JobLimits, fields: Fields) -> Result<EvolveJob, Invalid> {
    let (_, own, run_length, Seeding { seed }) = fields.parse::<Form>()?;
    let rules = own.rules.resolve().map_err(|error| error.within("rules"))?;
    let breeding = (own.recipe.unwrap_or_default(), own.max_patterns);
    Ok(EvolveJob(
        Settings::new(&rules.set, own.max_pieces, breeding, seed),
        limits.run_length(run_length, Evolution::DEFAULT_RUN)?,
    ))
}

#[derive(Clone, Serialize)]
pub struct Champion {
    model: ModelHash,
    #[serde(flatten)]
    player: Player,
    curve: Vec<Trial>,
}

#[derive(Serialize)]
struct Output {
    #[serde(flatten)]
    report: Report,
    threads: usize,
    interrupted: bool,
    model: ModelHash,
    files: [&'static str; 1],
}

impl JobKind for EvolveJob {
    type Checkpoint = Evolution;
    type Item = ();
    type Details = Champion;

    fn run(self, mut context: JobContext<Self>) -> Result<Option<impl Serialize>, Failure> {
        let Self(terms, run_length) = self;
        let mut evolution = context.checkpoint.take().unwrap_or_else(|| Evolution::new(terms));
        // The champion is stored at each trial, so that clients can watch it play as it learns.
        let store_champion = |evolution: &Evolution| {
            let player = evolution.champion();
            let model = context.add_model(Blocks::NAME, player.to_file());
            Champion { model, player, curve: evolution.curve().to_vec() }
        };
        let (mut champion, executor) = (store_champion(&evolution), &context.executor);
        context.show(run_length.progress(evolution.spent()), champion.clone());
        let Ok(()) = evolution.run(run_length, executor, |evolution| {
            context.save(evolution.clone());
            if evolution.curve().len() != champion.curve.len() {
                champion = store_champion(evolution);
            }
            context.show(run_length.progress(evolution.spent()), champion.clone());
            Ok::<_, Infallible>(())
        });

        if context.final_executor.is_cancelled() {
            return Ok(None);
        }
        let Champion { model, player, .. } = store_champion(&evolution);
        context.add_part(PLAYER, 0, player.to_file());
        let (threads, interrupted) = (executor.size(), executor.is_cancelled());
        Ok(Some(Output {
            report: evolution.report(),
            threads,
            interrupted,
            model,
            files: [PLAYER],
        }))
    }
}
