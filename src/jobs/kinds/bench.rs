use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use tilewright_core::{Bounded, BudgetFields, Executor, Game, Invalid};
use tilewright_lab::bench::{Bench, Played, Recording, Run, Seeds, Subject, start};
use utoipa::ToSchema;

use super::{JobSpec, Seeding, Task};
use crate::hosted::{Fields, HostedGame};
use crate::jobs::Error;
use crate::jobs::context::{JobContext, joined};
use crate::jobs::ranges::Split;
use crate::live::{BotChoice, Games};

const UNIT: &str = "games";
const REPLAYS: &str = "replays.jsonl";
const MOST_REPLAY_BYTES: usize = 128 << 20;
const MOST_POSITIONS: u64 = 50_000;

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
struct Item<G: Subject> {
    played: Played<G>,
    replay_bytes: usize,
}

pub async fn plan<G: Subject + HostedGame>(
    games: &Arc<Games<G>>,
    fields: Fields,
) -> Result<(Task, Split), Error> {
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
        Recording::Positions => Some(limits.bot_moves.min(MOST_POSITIONS)),
    };
    let max_moves = own.max_moves.map(Bounded::get).or(sample.default_move_limit()).or(longest);
    if let Some((asked, most)) = max_moves.zip(longest).filter(|(asked, most)| asked > most) {
        return Err(Invalid::request(format!(
            "max_moves: a replay has at most {most} moves here, not {asked}"
        ))
        .into());
    }
    let chosen = games.choose(&choice, &sample).await?;
    let bench = Bench::<G> {
        bot: G::Bot::clone(&chosen),
        budget: limits.budget(budget)?,
        seeds: Seeds::new(seed, own.games.map_or(10, Bounded::get))?,
        setup,
        max_moves,
        recording,
    };
    let split = Split { count: bench.seeds.count, unit: UNIT, most_bytes: MOST_REPLAY_BYTES };
    let task: Task = Box::new(move |context| {
        let _in_use = chosen;
        run(&bench, &sample, context)
    });
    Ok((task, split))
}

fn run<G: Subject>(bench: &Bench<G>, sample: &G, context: &JobContext) -> Result<Value, String> {
    let kept = context.kept_items::<Item<G>>()?;
    let bytes = AtomicUsize::new(kept.values().map(|item| item.replay_bytes).sum());
    let items = context.complete(kept, (bench.seeds.count, UNIT), |number, control| {
        let (played, replay) = bench.play(bench.seeds.first + number, control)?;
        let replay_bytes = replay.as_ref().map_or(0, String::len);
        (bytes.fetch_add(replay_bytes, Ordering::Relaxed) + replay_bytes <= MOST_REPLAY_BYTES)
            .then_some(())?;
        replay.into_iter().for_each(|replay| context.add_part(REPLAYS, number, replay + "\n"));
        Some(Item { played, replay_bytes })
    });
    if bytes.into_inner() > MOST_REPLAY_BYTES {
        let (most, games) = (MOST_REPLAY_BYTES >> 20, items.len());
        return Err(format!("its replays passed {most} MiB after {games} games; ask for fewer"));
    }
    let run = Run {
        threads: context.threads(),
        seconds: context.seconds(),
        interrupted: context.executor.is_cancelled(),
    };
    let files = Vec::from_iter(Some(REPLAYS).filter(|_| bench.recording != Recording::Nothing));
    let report = bench.report(sample, items.into_iter().map(|item| item.played).collect(), run);
    Ok(report.map_or(Value::Null, |report| joined(&report, json!({ "files": files }))))
}
