use std::sync::Arc;

use serde::{Deserialize, Serialize};
use tilewright_core::{
    Bounded, Budget, BudgetFields, Executor, Invalid, SearchControl, SearchLimits, Seed, Timeline,
};
use tilewright_lab::review::{MoveReview, Review, Reviewable, turns};
use tokio::task::spawn_blocking;
use utoipa::ToSchema;
use uuid::Uuid;

use crate::hosted::{Fields, HostedGame, PackedReplay};
use crate::jobs::error::{Error, Failure};
use crate::jobs::kind::{JobContext, JobKind};
use crate::jobs::request::{JobSpec, Kind, Origin};
use crate::live::{self, BotChoice, ClientQuota, Games, LoadedBot, Viewer};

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

/// The game that a request is to review, if it is for a review.
pub fn subject(fields: &Fields) -> Result<Option<Uuid>, Invalid> {
    match fields.peek::<JobSpec>() {
        Ok(JobSpec { kind: Kind::Review, .. }) => Ok(Some(fields.peek::<ReviewFields>()?.game_id)),
        _ => Ok(None),
    }
}

/// Gives the job's input too, since the game may be undone or deleted before the job has run.
pub async fn plan<G: Reviewable + HostedGame>(
    games: &Arc<Games<G>>,
    fields: Fields,
    origin: Origin<'_>,
) -> Result<(ReviewJob<G>, Vec<u8>), Error> {
    let (_, ReviewFields { game_id, first_move }, choice, budget) = fields.parse::<Form>()?;
    let (budget, pool) = (games.services.limits.budget(budget)?, &games.services.pool);
    let (game, quota) = match origin {
        Origin::Stored(input) => {
            let game = spawn_blocking(move || read_input::<G>(&input));
            (game.await.map_err(live::Error::from)??, &ClientQuota::default())
        }
        Origin::New(quota) => {
            // Anyone who has a job's id can read it, so it gets no hidden game.
            let viewer = Viewer { token: None, quota };
            let (replay, _reservation) = games.reader.replay(game_id, viewer).await?;
            (
                quota
                    .turn()
                    .await?
                    .run(pool, move |control| play_through(replay, control))
                    .await??,
                quota,
            )
        }
    };
    let skipped =
        moves_to_skip(first_move.map_or(1, Bounded::get) as usize, game.move_count() as usize)?;
    let bot = games.models.choose(&choice, game.start(), quota).await?;
    let input = write_input(&game);
    Ok((ReviewJob { game_id, game, skipped, bot, budget }, input))
}

#[derive(Serialize)]
#[serde(bound = "")]
struct Output<G: Reviewable> {
    game_id: Uuid,
    files: [&'static str; 0],
    #[serde(flatten)]
    review: Review<G>,
}

impl<G: Reviewable + HostedGame> JobKind for ReviewJob<G> {
    type Checkpoint = ();
    type Item = MoveReview;
    type Details = ();

    fn run(self, mut context: JobContext<Self>) -> Result<Option<impl Serialize>, Failure> {
        let Self { game_id, game, skipped, bot, budget } = self;
        // An item's number is its move's place among those that are reviewed.
        let (first_move, total) = (1 + skipped as u64, game.move_count() - skipped as u64);
        let mut turns = turns(&game).skip(skipped);
        for start in (0..=total).step_by(BATCH) {
            let batch: Vec<_> = context.charged(|| turns.by_ref().take(BATCH).collect());
            let places = start..start + batch.len() as u64;
            context.make_items(places, (total, "moves"), |place, control| {
                MoveReview::new(&batch[(place - start) as usize], (&bot, budget), control)
            });
            if context.executor.is_cancelled() {
                break;
            }
        }
        drop(turns);
        let judged = (0..).map_while(|place| context.items.remove(&place)).collect();
        Ok(Some(Output {
            game_id,
            files: [],
            review: context.charged(|| Review::new(game, (&bot, budget), first_move, judged)),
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
    let start = PackedReplay::<G>::parse(lines.next().unwrap_or_default(), u64::MAX)?;
    let game = play_through(start, &SearchLimits::default())?;
    let Some(steps) = lines.next() else { return Ok(game) };
    let damaged = |_| Invalid::malformed("the game that it kept is damaged").into();
    Timeline::unpack(game.start().clone(), game.seed(), steps, 0, &SearchLimits::default())
        .map_err(damaged)
}

fn play_through<G: HostedGame>(
    replay: PackedReplay<G>,
    control: &dyn SearchControl,
) -> Result<Timeline<G>, live::Error> {
    Ok(replay.check(Seed::from(0), control)?)
}
