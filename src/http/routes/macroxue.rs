//! `GET /move?board=HEX`: what front ends written for macroxue's 2048 AI call.

use axum::Router;
use axum::extract::State;
use serde::Deserialize;
use tilewright_2048::{Bot, Direction, Format, Query, Twenty48, WrittenBoard};
use tilewright_core::{BudgetFields, Invalid, SearchControl};
use utoipa::ToSchema;

use super::solver::run_bot;
use crate::hosted::HostedGame;
use crate::http::middleware::access::Cost;
use crate::http::openapi::{Document, Operation};
use crate::http::problem::Problem;
use crate::http::request::{Games, Input};
use crate::live::BotChoice;

#[derive(Deserialize, ToSchema)]
struct HexBoard {
    /// One exponent a character, top left first; g is 65536.
    #[schema(examples("EDC1BA9187611111"))]
    board: String,
}

type Form = (HexBoard, BotChoice, BudgetFields);

pub fn routes(document: &mut Document) -> Router<Games<Twenty48>> {
    let parameters = document.form::<Form>();
    Operation::get("/move", "moveLetter", "The best move as one letter")
        .costs(Cost::Search)
        .tag(Twenty48::TYPE_NAME)
        .describe("For front ends of macroxue's 2048 AI.")
        .parameters(&parameters)
        .answers_text("`u`, `d`, `l` or `r`, or `g` if the game is over")
        .route(document, move_letter)
}

async fn move_letter(
    State(games): State<Games<Twenty48>>,
    input: Input,
) -> Result<&'static str, Problem> {
    let (HexBoard { board }, choice, budget) = input.fields.parse::<Form>()?;
    let digits = board.chars().count();
    if digits != 16 {
        return Err(
            Invalid::board(format!("board: this route takes 16 hex digits, not {digits}")).into()
        );
    }
    let query = Query::new(WrittenBoard(board.into()), Some(Format::Hex));
    let find = |game: &Twenty48, bot: &Bot, budget, control: &dyn SearchControl| {
        bot.search(game, budget, control).best_move()
    };
    let best = run_bot(&games, Twenty48::from_query(query)?, (choice, budget), &input.caller, find)
        .await?;
    Ok(best.map_or("g", Direction::letter))
}
