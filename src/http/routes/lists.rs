//! Lists of games and the leaderboard, straight from the store.

use axum::extract::State;
use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use tilewright_core::Bounded;
use utoipa::ToSchema;
use uuid::Uuid;

use super::paging::Page;
use crate::hosted::HostedGame;
use crate::http::json::Json;
use crate::http::problem::Problem;
use crate::http::request::{Games, Input};
use crate::live::{self, now_ms, timestamp};
use crate::store::{self, Leader, Table};

type Limit = Bounded<1, 100>;

/// A game is moving for this long after a move.
const MOVING_MS: i64 = 20_000;

#[derive(Clone, Copy, PartialEq, Deserialize, ToSchema)]
#[serde(rename_all = "lowercase")]
enum Status {
    Live,
    Moving,
    Over,
}

#[derive(Deserialize, ToSchema)]
pub struct ListFilter {
    /// `live` games are all that are not over, and `moving` ones those of them that have just moved.
    #[schema(inline)]
    status: Option<Status>,
}

#[derive(Serialize)]
pub struct GameList {
    games: Vec<live::State>,
    next: Option<String>,
}

#[derive(Clone, Copy, Deserialize, ToSchema)]
#[serde(rename_all = "lowercase")]
enum Period {
    Day,
    Week,
    Month,
    All,
}

#[derive(Deserialize, ToSchema)]
pub struct LeaderboardFilter {
    /// Only the games that ended today, this week or this month, by UTC. The default is `all`.
    #[schema(inline)]
    period: Option<Period>,
    /// Only the tables of this preset, such as `4x4` or `modern`.
    preset: Option<String>,
    /// The most games in each table (default 10).
    #[schema(inline)]
    limit: Option<Limit>,
}

#[derive(Serialize, ToSchema)]
pub struct Leaderboard {
    /// One for each preset and kind of player that has a finished, ranked game.
    tables: Vec<LeaderboardTable>,
}

#[derive(Serialize, ToSchema)]
struct LeaderboardTable {
    preset: String,
    /// `people`, `assisted` or `bot`. The people's table is on trust, since anyone can ask the solver.
    players: &'static str,
    #[schema(required)]
    bot: Option<String>,
    /// Best first.
    games: Vec<LeaderboardGame>,
}

#[derive(Serialize, ToSchema)]
struct LeaderboardGame {
    id: Uuid,
    #[schema(required)]
    player: Option<String>,
    score: i64,
    move_count: i64,
    #[schema(value_type = String, format = DateTime)]
    created_at: Timestamp,
    #[schema(value_type = String, format = DateTime)]
    finished_at: Timestamp,
}

impl From<Table> for LeaderboardTable {
    fn from(Table { preset, bot, is_assisted, leaders }: Table) -> Self {
        let game =
            |Leader { id, player, score, move_count, created_ms, finished_ms }| LeaderboardGame {
                id,
                player,
                score,
                move_count,
                created_at: timestamp(created_ms),
                finished_at: timestamp(finished_ms),
            };
        let people = if is_assisted { "assisted" } else { "people" };
        let players = if bot.is_some() { "bot" } else { people };
        Self { preset, players, bot, games: leaders.into_iter().map(game).collect() }
    }
}

/// A page of games, newest first.
pub async fn list<G: HostedGame>(
    State(games): State<Games<G>>,
    input: Input,
) -> Result<Json<GameList>, Problem> {
    let (ListFilter { status }, page) = input.fields.parse::<(_, Page)>()?;
    let (store, before, count) = (&games.services.store.games, page.before()?, page.rows_to_read());
    let mut rows = match status {
        Some(Status::Moving) => {
            store.list_moving(G::NAME, now_ms() - MOVING_MS, before, count).await?
        }
        _ => {
            store.list(G::NAME, status.map(|status| status == Status::Over), before, count).await?
        }
    };
    let next = page.cut(&mut rows, |&(number, _)| number);
    let games: Result<_, _> =
        rows.into_iter().map(|(_, state)| live::State::from_stored(state)).collect();
    Ok(Json(GameList { games: games.map_err(damaged_state)?, next }))
}

pub fn damaged_state(error: serde_json::Error) -> Problem {
    Problem::internal(format!("a stored state is damaged: {error}"))
}

pub async fn leaderboard<G: HostedGame>(
    State(games): State<Games<G>>,
    input: Input,
) -> Result<Json<Leaderboard>, Problem> {
    let (filter,) = input.fields.parse::<(LeaderboardFilter,)>()?;
    let limit = filter.limit.map_or(10, Limit::get) as i64;
    let period = match filter.period {
        Some(Period::Day) => Some(store::Period::Day(Timestamp::now())),
        Some(Period::Week) => Some(store::Period::Week(Timestamp::now())),
        Some(Period::Month) => Some(store::Period::Month(Timestamp::now())),
        Some(Period::All) | None => None,
    };
    // Every size of board has tables of its own, so this can take hundreds of queries.
    let read =
        games.services.store.games.leaderboard(G::NAME, filter.preset.as_deref(), period, limit);
    let tables = input.caller.quota.bulk_read(read).await??;
    Ok(Json(Leaderboard { tables: tables.into_iter().map(LeaderboardTable::from).collect() }))
}
