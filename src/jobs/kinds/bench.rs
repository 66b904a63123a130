use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use serde::{Deserialize, Serialize};
use tilewright_core::{Bounded, BudgetFields, Executor, Game, Invalid};
use tilewright_lab::bench::{Bench, Benchmarkable, GameRecord, Recording, Run, Seeds, start};
use utoipa::ToSchema;

use crate::hosted::{Fields, HostedGame};
use crate::jobs::error::{Error, Failure};
use crate::jobs::kind::{JobContext, JobKind};
use crate::jobs::request::{JobSpec, Seeding};
use crate::jobs::split::Split;
use crate::live::{BotChoice, ClientQuota, Games, LoadedBot};

const UNIT: &str = "games";
const REPLAYS: &str = "replays.jsonl";
const MAX_REPLAY_BYTES: usize = 128 << 20;
const MAX_POSITIONS: u64 = 50_000;

#[derive(Deserialize, ToSchema)]
pub struct BenchFields {
    /// How many games to play (default 10). Game i has seed `seed` + i.
    #[schema(inline)]
    games: Option<Bounded<1, 100_000>>,
    /// Stop each game after this many moves, or pieces.
    #[serde(alias = "max_pieces")]
    #[schema(inline)]
    max_moves: Option<Bounded<1, { u64::MAX }>>,
    /// Keep a file with one replay a line.
    replays: Option<bool>,
    /// Keep replays, with the position and the value of each move in every step.
    positions: Option<bool>,
}

pub type Form<G> = (JobSpec, <G as Game>::Setup, BenchFields, Seeding, BotChoice, BudgetFields);

#[derive(Serialize, Deserialize)]
#[serde(bound = "")]
pub struct Item<G: Benchmarkable> {
    played: GameRecord<G>,
    replay_bytes: usize,
}

pub struct BenchJob<G: Benchmarkable + HostedGame> {
    bench: Bench<G>,
    /// The start of its first game.
    sample: G,
    _model_in_use: LoadedBot<G>,
}

pub async fn plan<G: Benchmarkable + HostedGame>(
    games: &Arc<Games<G>>,
    fields: Fields,
) -> Result<BenchJob<G>, Error> {
    let (_, setup, own, Seeding { seed }, choice, budget) = fields.parse::<Form<G>>()?;
    let sample = start::<G>(&setup, seed)?;
    let recording = match (own.replays, own.positions) {
        (Some(false), Some(true)) => {
            return Err(Invalid::request("positions: they are kept in the replays").into());
        }
        (_, Some(true)) => Recording::Positions,
        (Some(true), _) => Recording::Replays,
        _ => Recording::Nothing,
    };
    let limits = games.services.limits;
    // A recorded game is held in memory until it ends.
    let longest = match recording {
        Recording::Nothing => None,
        Recording::Replays => Some(limits.bot_moves),
        Recording::Positions => Some(limits.bot_moves.min(MAX_POSITIONS)),
    };
    let max_moves = own.max_moves.map(Bounded::get).or(sample.default_move_limit()).or(longest);
    if let Some((asked, most)) = max_moves.zip(longest).filter(|(asked, most)| asked > most) {
        return Err(Invalid::request(format!(
            "max_moves: a replay has at most {most} moves here, not {asked}"
        ))
        .into());
    }
    let chosen = games.models.choose(&choice, &sample, &ClientQuota::default()).await?;
    let bench = Bench::<G> {
        bot: G::Bot::clone(&chosen),
        budget: limits.budget(budget)?,
        seeds: Seeds::new(seed, own.games.map_or(10, Bounded::get))?,
        setup,
        max_moves,
        recording,
    };
    Ok(BenchJob { bench, sample, _model_in_use: chosen })
}

#[derive(Serialize)]
struct Output<Report> {
    #[serde(flatten)]
    report: Report,
    files: &'static [&'static str],
}

impl<G: Benchmarkable + HostedGame> JobKind for BenchJob<G> {
    type Checkpoint = ();
    type Item = Item<G>;
    type Details = ();

    fn split(&self) -> Option<Split> {
        Some(Split { count: self.bench.seeds.count, unit: UNIT, max_bytes: MAX_REPLAY_BYTES })
    }

    fn run(self, mut context: JobContext<Self>) -> Result<Option<impl Serialize>, Failure> {
        let (bench, attempt) = (&self.bench, Arc::clone(&context));
        let Seeds { first, count } = bench.seeds;
        let numbers = attempt.range.clone().unwrap_or(0..count as i64).map(|number| number as u64);
        let bytes = AtomicUsize::new(context.items.values().map(|item| item.replay_bytes).sum());
        context.make_items(numbers, (count, UNIT), |number, control| {
            let (played, replay) = bench.play(first + number, control)?;
            let replay_bytes = replay.as_ref().map_or(0, String::len);
            if bytes.fetch_add(replay_bytes, Ordering::Relaxed) + replay_bytes > MAX_REPLAY_BYTES {
                return None;
            }
            replay.into_iter().for_each(|replay| attempt.add_part(REPLAYS, number, replay + "\n"));
            Some(Item { played, replay_bytes })
        });
        if bytes.into_inner() > MAX_REPLAY_BYTES {
            let (mebibytes, games) = (MAX_REPLAY_BYTES >> 20, context.items.len());
            return Err(Failure::ReplaysTooLarge { mebibytes, games });
        }
        let run = Run {
            threads: attempt.cluster_threads.get().copied().unwrap_or(attempt.executor.size()),
            seconds: attempt.seconds(),
            interrupted: attempt.executor.is_cancelled(),
        };
        let games = context.items.into_values().map(|item| item.played).collect();
        let files: &[_] = if bench.recording == Recording::Nothing { &[] } else { &[REPLAYS] };
        Ok(bench.report(&self.sample, games, run).map(|report| Output { report, files }))
    }
}
