use std::sync::Arc;

use serde::{Deserialize, Serialize};
use tilewright_core::{
    Bot, Bounded, Budget, BudgetFields, Executor, Invalid, SearchClock, SearchLimits, Seed,
    Timeline,
};
use tilewright_lab::bench::Benchmarkable;
use tilewright_lab::review::{MoveReview, Review, turns};
use tokio::task::spawn_blocking;
use utoipa::ToSchema;
use uuid::Uuid;

use crate::hosted::{Fields, HostedGame, PackedReplay};
use crate::jobs::error::{Error, Failure};
use crate::jobs::kind::{JobContext, JobKind};
use crate::jobs::request::JobSpec;
use crate::live::{self, BotChoice, ClientQuota, Games, LoadedBot};

/// The result holds every move with its position.
const MAX_MOVES: usize = 50_000;
/// Only this many positions are in memory at once.
const BATCH: usize = 1024;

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

/// Gives the job's input too, since the game may be undone or deleted before the job has run.
pub async fn plan<G: Benchmarkable + HostedGame>(
    games: &Arc<Games<G>>,
    fields: Fields,
    input: Option<Vec<u8>>,
) -> Result<(ReviewJob<G>, Vec<u8>), Error> {
    let (_, ReviewFields { game_id, first_move }, choice, budget) = fields.parse::<Form>()?;
    let budget = games.services.limits.budget(budget)?;
    let game = match input {
        Some(input) => spawn_blocking(move || read_input::<G>(&input)),
        None => {
            let (replay, _reservation) =
                games.play.replay(game_id, &ClientQuota::default()).await?;
            spawn_blocking(move || play_through(replay))
        }
    };
    let game = game.await.map_err(live::Error::from)??;
    let skipped =
        moves_to_skip(first_move.map_or(1, Bounded::get) as usize, game.move_count() as usize)?;
    let bot = games.models.choose(&choice, game.start(), &ClientQuota::default()).await?;
    let input = write_input(&game);
    Ok((ReviewJob { game_id, game, skipped, bot, budget }, input))
}

#[derive(Serialize)]
#[serde(bound = "")]
struct Output<G: Benchmarkable> {
    game_id: Uuid,
    bot: &'static str,
    unit: &'static str,
    budget: BudgetFields,
    files: [&'static str; 0],
    #[serde(flatten)]
    review: Review<G>,
}

impl<G: Benchmarkable + HostedGame> JobKind for ReviewJob<G> {
    type Checkpoint = ();
    type Item = MoveReview;
    type Details = ();

    fn run(self, mut context: JobContext<Self>) -> Result<Option<impl Serialize>, Failure> {
        let Self { game_id, game, skipped, bot, budget } = self;
        // An item's number is its move's place among those that are reviewed.
        let (first_move, total) = (1 + skipped as u64, game.move_count() - skipped as u64);
        let mut turns = turns(&game).skip(skipped);
        for start in (0..=total).step_by(BATCH) {
            let batch: Vec<_> = turns.by_ref().take(BATCH).collect();
            let places = start..start + batch.len() as u64;
            context.make_items(places, (total, "moves"), |place, control| {
                let (_, before, step) = &batch[(place - start) as usize];
                let analysis = bot.analyze(before, budget, &SearchClock::new(budget, control));
                MoveReview::new(*step, &analysis).filter(|_| control.proceed())
            });
            if context.executor.is_cancelled() {
                break;
            }
        }
        drop(turns);
        let judged = context.items.into_iter().map(|(place, judged)| (first_move + place, judged));
        let (info, review) = (bot.info(), Review::of(game, judged.collect()));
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

/// A job's input is the replay of the game's start, a newline, and its packed steps.
fn write_input<G: HostedGame>(game: &Timeline<G>) -> Vec<u8> {
    let start = PackedReplay::of(&Timeline::new(game.start().clone(), game.seed()));
    start.into_json_chunks().flatten().chain([b'\n']).chain(game.packed_steps()).collect()
}

/// The first release stored the whole replay, on one line.
fn read_input<G: HostedGame>(input: &[u8]) -> Result<Timeline<G>, live::Error> {
    let mut lines = input.splitn(2, |&byte| byte == b'\n');
    let game = play_through(PackedReplay::<G>::parse(lines.next().unwrap_or_default(), u64::MAX)?)?;
    let Some(steps) = lines.next() else { return Ok(game) };
    let damaged = |_| Invalid::malformed("the game that it kept is damaged").into();
    Timeline::unpack(game.start().clone(), game.seed(), steps, 0, &SearchLimits::default())
        .map_err(damaged)
}

fn play_through<G: HostedGame>(replay: PackedReplay<G>) -> Result<Timeline<G>, live::Error> {
    Ok(replay.check(Seed::from(0), &SearchLimits::default())?)
}
