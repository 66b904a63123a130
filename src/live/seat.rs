//! Who plays a game.

use serde::{Deserialize, Deserializer, Serialize};
use utoipa::ToSchema;

use super::Games;
use crate::game::{Bot, Bounded, Budget, BudgetFields, Game, Invalid};

pub type PaceMs = Bounded<0, 3_600_000>;

const DEFAULT_PACE: PaceMs = PaceMs::of::<100>();
const LONGEST_NAME: usize = 64;

/// A name to show beside a game: at most 64 characters.
#[derive(Clone, Debug, Deserialize)]
#[serde(try_from = "String")]
pub struct PlayerName(pub String);

impl TryFrom<String> for PlayerName {
    type Error = String;

    fn try_from(name: String) -> Result<Self, String> {
        let length = name.chars().count();
        if length > LONGEST_NAME {
            return Err(format!("a name has at most {LONGEST_NAME} characters, not {length}"));
        }
        match name.chars().position(char::is_control) {
            Some(index) => Err(format!("character {} is a control character", index + 1)),
            None => Ok(Self(name)),
        }
    }
}

#[derive(Default, Deserialize, ToSchema)]
pub struct SeatFields {
    /// The bot that plays the game on the server. Null takes the game back.
    #[serde(default, deserialize_with = "present")]
    #[schema(value_type = Option<String>)]
    pub bot: Option<Option<String>>,
    /// The time from one of the bot's moves to the next (default 100); 0 is flat out.
    #[schema(inline)]
    pub pace_ms: Option<PaceMs>,
}

/// Tells a field that is null, `Some(None)`, from one that is absent.
pub fn present<'de, T: Deserialize<'de>, D: Deserializer<'de>>(
    field: D,
) -> Result<Option<T>, D::Error> {
    T::deserialize(field).map(Some)
}

/// A bot in charge of a game.
#[derive(Clone)]
pub struct Seat<G: Game> {
    name: &'static str,
    /// Absent while the server lacks the bot's model. The game then waits in the bot's hands.
    pub bot: Option<G::Bot>,
    pub budget: Budget,
    pub pace: PaceMs,
}

pub type SeatIdentity = (&'static str, Budget, PaceMs);

/// The stored form of a seat, but for its bot.
#[derive(Serialize, Deserialize)]
struct StoredTerms {
    budget: BudgetFields,
    pace_ms: PaceMs,
}

impl<G: Game> Seat<G> {
    /// The seat after a request. What the request leaves out stays, except that a different bot
    /// starts from its own default budget.
    pub fn amended(
        current: Option<&Self>,
        fields: SeatFields,
        budget: BudgetFields,
        position: &G,
        games: &Games<G>,
    ) -> Result<Option<Self>, Invalid> {
        let budget =
            Some(games.services.limits.budget(budget)?).filter(|&budget| budget != Budget::Default);
        let choose = |name: String| G::Bot::choose(Some(&name), position, &games.models);
        let bot = match fields.bot {
            Some(name) => name.map(choose).transpose()?.map(|bot| (bot.info().name, Some(bot))),
            None => current.map(|seat| (seat.name, seat.bot.clone())),
        };
        let Some((name, bot)) = bot else {
            return match (budget, fields.pace_ms) {
                (None, None) => Ok(None),
                (_, Some(_)) => Err(Invalid::request("pace_ms: it needs a `bot` to play the game")),
                (Some(_), _) => Err(Invalid::request("a budget needs a `bot` to play the game")),
            };
        };
        let kept_budget = current.filter(|seat| seat.name == name).map(|seat| seat.budget);
        let pace = fields.pace_ms.or(current.map(|seat| seat.pace)).unwrap_or(DEFAULT_PACE);
        Ok(Some(Self { name, bot, budget: budget.or(kept_budget).unwrap_or_default(), pace }))
    }

    pub fn name(&self) -> &'static str {
        self.name
    }

    /// Equal for seats that play alike.
    pub fn identity(&self) -> SeatIdentity {
        (self.name(), self.budget, self.pace)
    }

    pub fn stored_terms(&self) -> String {
        let terms = StoredTerms { budget: self.budget.into(), pace_ms: self.pace };
        serde_json::to_string(&terms).expect("the terms are plain data")
    }

    pub fn from_stored(
        name: &str,
        terms: &str,
        position: &G,
        models: &G::Models,
    ) -> Result<Self, Box<dyn std::error::Error>> {
        let StoredTerms { budget, pace_ms } = serde_json::from_str(terms)?;
        let name = G::Bot::CATALOGUE
            .iter()
            .find(|info| info.name == name)
            .ok_or("its bot is unknown")?
            .name;
        let bot = G::Bot::choose(Some(name), position, models);
        let bot = bot.inspect_err(|why| tracing::warn!(%why, "a game is waiting for its bot")).ok();
        Ok(Self { name, bot, budget: budget.try_into()?, pace: pace_ms })
    }
}
