//! The parts of a request, and of a refusal, that are the same in every game.

use serde::Deserialize;
use tilewright_core::ModelHash;
use utoipa::ToSchema;

/// Why a finished game refuses a move.
pub const GAME_OVER: &str = "the game is over; it can only be undone";

#[derive(Deserialize, ToSchema)]
pub struct BotChoice {
    /// The default is `auto`: the strongest for the rules, or the bot that `model` is for.
    pub bot: Option<String>,
    #[schema(inline)]
    pub model: Option<ModelHash>,
}
