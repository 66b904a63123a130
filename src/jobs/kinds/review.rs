use std::sync::Arc;

use serde::Deserialize;
use serde_json::json;
use tilewright_core::{Bot, Bounded, BudgetFields, Invalid, OneSearch, Replay, Seed};
use tilewright_lab::bench::Subject;
use tilewright_lab::review::{Judged, Review};
use tokio::task::spawn_blocking;
use utoipa::ToSchema;
use uuid::Uuid;

use super::{JobSpec, Task};
use crate::hosted::{Fields, HostedGame, Timeline};
use crate::jobs::Error;
use crate::jobs::context::joined;
use crate::live::{self, BotChoice, Games};

/// The result holds every move with its position.
const MOST_MOVES: usize = 50_000;

#[derive(Deserialize, ToSchema)]
pub struct ReviewFields {
    /// A stored game. It is reviewed as it stands now.
    game_id: Uuid,
    /// The number of the first move to review (default 1).
    #[schema(inline)]
    first_move: Option<Bounded<1, 1_000_000_000>>,
}

pub type Form = (JobSpec, ReviewFields, BotChoice, BudgetFields);

/// Gives the game's replay too, since the game may be undone or deleted before the job has run.
pub async fn plan<G: Subject + HostedGame>(
    games: &Arc<Games<G>>,
    fields: Fields,
    replay: Option<Vec<u8>>,
) -> Result<(Task, Vec<u8>), Error> {
    let (_, ReviewFields { game_id, first_move }, choice, budget) = fields.parse::<Form>()?;
    let budget = games.services.limits.budget(budget)?;
    let replay = match replay {
        Some(replay) => replay,
        None => games.replay_json(game_id).await?,
    };
    let read = spawn_blocking(move || {
        Replay::<G>::read(&replay, Seed::from(0)).map(|game| (game, replay))
    });
    let (game, replay) = read.await.map_err(live::Error::from)??;
    let skipped =
        moves_to_skip(first_move.map_or(1, Bounded::get) as usize, game.move_count() as usize)?;
    let bot = games.choose(&choice, game.start()).await?;

    let task: Task = Box::new(move |context| {
        let turns = turns(&game, skipped);
        let moves = context.complete(
            context.kept_items()?,
            (turns.len() as u64, "moves"),
            |place, control| {
                let (before, step) = &turns[place as usize];
                let analysis = bot.analyze(before, budget, &OneSearch::new(budget, control));
                let number = 1 + skipped as u64 + place;
                Judged::new(number, before, *step, &analysis).filter(|_| control.proceed())
            },
        );
        let (info, budget) = (bot.info(), BudgetFields::from(budget));
        let terms = json!({ "game_id": game_id, "bot": info.name, "unit": info.unit, "budget": budget, "files": [] });
        Ok(joined(&terms, json!(Review::of(moves))))
    });
    Ok((task, replay))
}

fn moves_to_skip(first_move: usize, moves: usize) -> Result<usize, Invalid> {
    let least = 1 + moves.saturating_sub(MOST_MOVES);
    if (least..=moves.max(1)).contains(&first_move) {
        return Ok(first_move - 1);
    }
    Err(Invalid::request(format!(
        "first_move: the game has {moves} moves and a review takes at most {MOST_MOVES}, so give one from {least} to {}",
        moves.max(1)
    )))
}

/// Each position, with the step that was taken from it.
fn turns<G: HostedGame>(game: &Timeline<G>, skipped: usize) -> Vec<(G, G::Step)> {
    let (mut position, mut turns) = (game.start().clone(), Vec::new());
    for (number, step) in game.steps().enumerate() {
        turns.extend((number >= skipped).then(|| (position.clone(), step)));
        position.apply(step).expect("the replay was checked");
    }
    turns
}
