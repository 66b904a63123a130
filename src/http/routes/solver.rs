//! The routes that rank moves.

use std::time::Duration;

use axum::extract::State;
use axum::response::{IntoResponse, Response};
use serde::Serialize;
use tilewright_core::{Bot, BotInfo, Budget, BudgetFields, SearchControl};
use utoipa::ToSchema;
use uuid::Uuid;

use crate::hosted::{Answer, Fields, HostedGame, Question};
use crate::http::caller::Caller;
use crate::http::json::Json;
use crate::http::problem::{Code, Problem};
use crate::http::request::{Games, Input, OwnedGame};
use crate::live::BotChoice;

pub type QueryForm<G> =
    (<G as HostedGame>::Query, <G as HostedGame>::Goal, BotChoice, BudgetFields);
pub type SearchForm<G> = (<G as HostedGame>::Goal, BotChoice, BudgetFields);

/// Runs a bot's `work` on the pool. Dropping the future, as a hang-up does, frees the worker.
pub async fn run_bot<G: HostedGame, T: Send + 'static>(
    games: &Games<G>,
    position: G,
    (choice, budget): (BotChoice, BudgetFields),
    caller: &Caller,
    work: impl FnOnce(&G, &G::Bot, Budget, &dyn SearchControl) -> T + Send + 'static,
) -> Result<T, Problem> {
    let bot = games.models.choose(&choice, &position, &caller.quota).await?;
    run_search(budget, caller, move |budget, control| work(&position, &bot, budget, control)).await
}

/// Runs any search on the pool, within its budget and the caller's quota.
pub async fn run_search<T: Send + 'static>(
    budget: BudgetFields,
    caller: &Caller,
    work: impl FnOnce(Budget, &dyn SearchControl) -> T + Send + 'static,
) -> Result<T, Problem> {
    let services = &caller.services;
    let budget = services.limits.budget(budget)?;
    let deadline =
        budget.time().map_or(caller.deadline, |time| caller.arrival + search_share(time));
    if deadline > caller.deadline {
        return Err(out_of_time());
    }
    let work = move |control: &dyn SearchControl| work(budget, control);
    Ok(caller.quota.search(&services.pool, deadline, work).await?.0)
}

/// `encode` runs on the pool too, since an answer can be large.
pub async fn search<G: HostedGame, T: Send + 'static>(
    games: &Games<G>,
    position: G,
    (goal, choice, budget): SearchForm<G>,
    caller: &Caller,
    encode: impl FnOnce(Answer<G>) -> T + Send + 'static,
) -> Result<T, Problem> {
    let arrival = caller.arrival;
    let find = move |position: &G, bot: &G::Bot, budget, control: &dyn SearchControl| {
        encode(Answer::find(position, Question { bot, budget, goal }, arrival, control, None))
    };
    run_bot(games, position, (choice, budget), caller, find).await
}

/// For a query of a batch, which shares one time limit with the others.
pub fn out_of_time() -> Problem {
    let detail = "the batch's time ran out before this query was finished; send it again, and alone if it needs all the time";
    Problem::new(Code::Overloaded, detail)
}

/// The part of a time budget that goes to the search. The rest is for sending the answer.
fn search_share(time: Duration) -> Duration {
    time - (time / 5).min(Duration::from_millis(5))
}

pub async fn read_query<G: HostedGame>(
    fields: Fields,
    caller: &Caller,
) -> Result<(G, SearchForm<G>), Problem> {
    let read = move || {
        let (query, goal, choice, budget) = fields.parse::<QueryForm<G>>()?;
        Ok((G::from_query(query)?, (goal, choice, budget)))
    };
    caller.decode(read).await
}

pub async fn best_move<G: HostedGame>(
    State(games): State<Games<G>>,
    Input { fields, caller }: Input,
) -> Result<Response, Problem> {
    let (position, form) = read_query::<G>(fields, &caller).await?;
    search(&games, position, form, &caller, |answer| Json(answer).into_response()).await
}

pub async fn position<G: HostedGame>(
    Input { fields, caller }: Input,
) -> Result<Json<G::View>, Problem> {
    caller.decode(move || Ok(Json(G::from_query(fields.parse::<(_,)>()?.0)?.view()))).await
}

pub async fn hint<G: HostedGame>(
    State(games): State<Games<G>>,
    OwnedGame(id): OwnedGame,
    input: Input,
) -> Result<Response, Problem> {
    let form = input.fields.parse()?;
    give_hint(&games, id, form, &input.caller, |_, answer| Json(answer).into_response()).await
}

/// `encode` is told the `seq` of the position too.
pub async fn give_hint<G: HostedGame, T: Send + 'static>(
    games: &Games<G>,
    id: Uuid,
    form: SearchForm<G>,
    caller: &Caller,
    encode: impl FnOnce(u64, Answer<G>) -> T + Send + 'static,
) -> Result<T, Problem> {
    let (position, seq) = games.sessions.position_for("hint", id, &caller.quota).await?;
    let answer = search(games, position, form, caller, move |answer| encode(seq, answer)).await?;
    // Only now, since a refused request must change nothing.
    games.play.note_hint(id, &caller.quota).await?;
    Ok(answer)
}

#[derive(Serialize, ToSchema)]
pub struct Bots {
    #[schema(value_type = Vec<BotInfo>)]
    bots: &'static [BotInfo],
}

pub async fn bots<G: HostedGame>(input: Input) -> Result<Json<Bots>, Problem> {
    input.fields.parse::<()>()?;
    Ok(Json(Bots { bots: G::Bot::CATALOGUE }))
}
