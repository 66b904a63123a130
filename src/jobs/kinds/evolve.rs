use std::convert::Infallible;

use serde::Deserialize;
use serde_json::{Value, json};
use tilewright_blocks::patterns::Recipe;
use tilewright_blocks::{Blocks, WrittenRules};
use tilewright_core::{Effort, Executor, Game, Invalid};
use tilewright_lab::evolution::{Evolution, MaxPatterns, MaxPieces, Terms};
use utoipa::ToSchema;

use super::{EffortFields, JobSpec, Seeding, Task};
use crate::hosted::Fields;
use crate::jobs::Jobs;
use crate::jobs::context::{JobContext, joined};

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

pub type Form = (JobSpec, EvolveFields, EffortFields, Seeding);

pub fn plan(jobs: &Jobs, fields: Fields) -> Result<Task, Invalid> {
    let (_, own, effort, Seeding { seed }) = fields.parse::<Form>()?;
    let rules = own.rules.resolve().map_err(|error| error.within("rules"))?;
    let breeding = (own.recipe.unwrap_or_default(), own.max_patterns);
    let (terms, effort) =
        (Terms::new(&rules.set, own.max_pieces, breeding, seed), jobs.effort(effort)?);
    Ok(Box::new(move |context| run(terms, effort, context)))
}

fn run(terms: Terms, effort: Effort, context: &JobContext) -> Result<Value, String> {
    let mut evolution = context.saved()?.unwrap_or_else(|| Evolution::new(terms));
    // The champion is stored at each trial, so that clients can watch it play as it learns.
    let (mut trials, mut shown) = (usize::MAX, Value::Null);
    let mut show = |evolution: &Evolution| {
        if std::mem::replace(&mut trials, evolution.curve().len()) != evolution.curve().len() {
            let champion = evolution.champion();
            let model = context.add_model(Blocks::NAME, champion.to_file());
            shown = json!({ "model": model, "patterns": champion, "curve": evolution.curve() });
        }
        context.show(effort.progress(evolution.spent()), shown.clone());
    };
    show(&evolution);
    let Ok(()) = evolution.run(effort, &context.executor, |evolution| {
        context.save(evolution);
        show(evolution);
        Ok::<_, Infallible>(())
    });

    let player = evolution.champion().to_file();
    context.add_part(PLAYER, 0, player.clone());
    let (model, executor) = (context.add_model(Blocks::NAME, player), &context.executor);
    let own = json!({ "threads": executor.size(), "interrupted": executor.is_cancelled(), "model": model, "files": [PLAYER] });
    Ok(joined(&evolution.report(), own))
}
