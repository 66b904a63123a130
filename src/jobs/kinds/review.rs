use std::sync::Arc;

use serde::{Deserialize, Serialize};
use tilewright_core::{Bot, Bounded, Budget, BudgetFields, Invalid, OneSearch, Replay, Seed};
use tilewright_lab::bench::Subject;
use tilewright_lab::review::{Judged, Review};
use tokio::task::spawn_blocking;
use utoipa::ToSchema;
use uuid::Uuid;

use crate::hosted::{Fields, HostedGame, Timeline};
use crate::jobs::error::{Error, Failure};
use crate::jobs::kind::{JobContext, JobKind};
use crate::jobs::request::JobSpec;
use crate::live::{self, BotChoice, Games, LoadedBot};

/// The result holds every move with its position.
const MAX_MOVES: usize = 50_000;

#[derive(Deserialize, ToSchema)]
pub struct ReviewFields {
    /// A stored game. It is reviewed as it stands now.
    game_id: Uuid,
    /// The number of the first move to review (default 1).
    #[schema(inline)]
    first_move: Option<Bounded<1, 1_000_000_000>>,
}

pub type Form = (JobSpec, ReviewFields, BotChoice, BudgetFields);

pub struct ReviewJob<G: HostedGame> {
    game_id: Uuid,
    game: Timeline<G>,
    skipped: usize,
    bot: LoadedBot<G>,
    budget: Budget,
}

/// Gives the game's replay too, since the game may be undone or deleted before the job has run.
pub async fn plan<G: Subject + HostedGame>(
    games: &Arc<Games<G>>,
    fields: Fields,
    replay: Option<Vec<u8>>,
) -> Result<(ReviewJob<G>, Vec<u8>), Error> {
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
    Ok((ReviewJob { game_id, game, skipped, bot, budget }, replay))
}

#[derive(Serialize)]
struct Output {
    game_id: Uuid,
    bot: &'static str,
    unit: &'static str,
    budget: BudgetFields,
    files: [&'static str; 0],
    #[serde(flatten)]
    review: Review,
}

impl<G: Subject + HostedGame> JobKind for ReviewJob<G> {
    type Checkpoint = ();
    type Item = Judged;
    type Details = ();

    fn run(self, mut context: JobContext<Self>) -> Result<Option<impl Serialize>, Failure> {
        let Self { game_id, game, skipped, bot, budget } = self;
        let turns = turns(&game, skipped);
        let total = turns.len() as u64;
        context.make_items(0..total, (total, "moves"), |place, control| {
            let (before, step) = &turns[place as usize];
            let analysis = bot.analyze(before, budget, &OneSearch::new(budget, control));
            let number = 1 + skipped as u64 + place;
            Judged::new(number, before, *step, &analysis).filter(|_| control.proceed())
        });
        let (info, review) = (bot.info(), Review::of(context.items.into_values().collect()));
        Ok(Some(Output {
            game_id,
            bot: info.name,
            unit: info.unit,
            budget: budget.into(),
            files: [],
            review,
        }))
    }
}

fn moves_to_skip(first_move: usize, moves: usize) -> Result<usize, Invalid> {
    let least = 1 + moves.saturating_sub(MAX_MOVES);
    if (least..=moves.max(1)).contains(&first_move) {
        return Ok(first_move - 1);
    }
    Err(Invalid::request(format!(
        "first_move: the game has {moves} moves and a review takes at most {MAX_MOVES}, so give one from {least} to {}",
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
