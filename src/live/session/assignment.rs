//! Who plays a game.

use std::sync::Arc;

use serde::{Deserialize, Deserializer, Serialize};
use tilewright_core::{Bot, Budget, BudgetFields, Invalid, ModelHash, ModelSet};
use utoipa::ToSchema;

use super::state::PaceMs;
use crate::hosted::HostedGame;
use crate::live::models::{LoadedBot, ModelCache};
use crate::live::quota::ClientId;
use crate::live::{ClientQuota, Error, Limits};

const DEFAULT_PACE: PaceMs = PaceMs::of::<100>();

#[derive(Clone, Default, Deserialize, ToSchema)]
pub struct AssignmentFields {
    /// The bot that plays the game on the server. Null takes the game back.
    #[serde(default, deserialize_with = "present")]
    #[schema(value_type = Option<String>)]
    pub bot: Option<Option<String>>,
    /// A model for the bot, or with no `bot` for the one that it is for. The game is then unranked.
    #[schema(inline)]
    pub model: Option<ModelHash>,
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
pub struct BotAssignment<G: HostedGame> {
    name: &'static str,
    /// Absent while the server lacks the bot's model. The game then waits for its bot.
    pub bot: Option<LoadedBot<G>>,
    pub model: Option<ModelHash>,
    pub budget: Budget,
    pub pace: PaceMs,
    /// Who is charged for the bot's time, if anyone is.
    pub client: Option<ClientId>,
}

/// A bot's name and its model.
pub type BotId = (&'static str, Option<ModelHash>);
pub type AssignmentIdentity = (BotId, Budget, PaceMs, Option<ClientId>);

/// The stored form of an assignment, but for its bot.
#[derive(Serialize, Deserialize)]
struct StoredAssignment {
    budget: BudgetFields,
    pace_ms: PaceMs,
    #[serde(skip_serializing_if = "Option::is_none")]
    model: Option<ModelHash>,
    #[serde(skip_serializing_if = "Option::is_none")]
    client: Option<ClientId>,
}

/// The model in an assignment's stored terms.
pub fn stored_model(terms: &str) -> Option<ModelHash> {
    serde_json::from_str::<StoredAssignment>(terms).ok()?.model
}

pub fn stored_client(terms: &str) -> Option<ClientId> {
    serde_json::from_str::<StoredAssignment>(terms).ok()?.client
}

/// A request's wishes for an assignment, checked as far as they can be without the game.
#[derive(Clone)]
pub struct AssignmentChange<G: HostedGame> {
    fields: AssignmentFields,
    budget: Option<Budget>,
    client: Option<ClientId>,
    model_set: Arc<ModelSet<G>>,
}

impl<G: HostedGame> AssignmentChange<G> {
    pub async fn new(
        (fields, budget): (AssignmentFields, BudgetFields),
        quota: &ClientQuota,
        limits: &Limits,
        models: &Arc<ModelCache<G>>,
    ) -> Result<Self, Error> {
        let budget = Some(limits.budget(budget)?).filter(|&own| own != Budget::Default);
        models.renew(fields.model).await?;
        Ok(Self {
            model_set: models.get(fields.model, quota).await?,
            fields,
            budget,
            client: quota.client(),
        })
    }
}

impl<G: HostedGame> BotAssignment<G> {
    /// The assignment after a request. What the request leaves out stays, except that a different bot
    /// starts from its own default budget.
    pub fn amended(
        current: Option<&Self>,
        AssignmentChange {
            fields: AssignmentFields { bot, model, pace_ms },
            budget,
            client,
            model_set,
        }: AssignmentChange<G>,
        position: &G,
    ) -> Result<Option<Self>, Invalid> {
        let assignment = match (bot, model) {
            (None, None) => current.cloned(),
            (Some(None), None) => None,
            (Some(None), Some(_)) => {
                return Err(Invalid::request("model: it needs a `bot` to play the game"));
            }
            (name, _) => {
                let bot = LoadedBot::new(model_set, name.flatten().as_deref(), position)?;
                let (name, budget, pace) = (bot.info().name, Budget::Default, DEFAULT_PACE);
                Some(Self { name, bot: Some(bot), model, budget, pace, client })
            }
        };
        let Some(assignment) = assignment else {
            return match (budget, pace_ms) {
                (None, None) => Ok(None),
                (_, Some(_)) => Err(Invalid::request("pace_ms: it needs a `bot` to play the game")),
                (Some(_), _) => Err(Invalid::request("a budget needs a `bot` to play the game")),
            };
        };
        let kept_budget = current.filter(|own| own.name == assignment.name).map(|own| own.budget);
        let pace = pace_ms.or(current.map(|own| own.pace)).unwrap_or(DEFAULT_PACE);
        let amended =
            Self { budget: budget.or(kept_budget).unwrap_or_default(), pace, ..assignment };
        // Whoever changes how a bot plays takes over its cost.
        let is_unchanged = current.map(Self::identity) == Some(amended.identity());
        Ok(Some(if is_unchanged { amended } else { Self { client, ..amended } }))
    }

    pub fn bot_id(&self) -> BotId {
        (self.name, self.model)
    }

    pub fn name(&self) -> &'static str {
        self.name
    }

    /// Equal for assignments that play alike.
    pub fn identity(&self) -> AssignmentIdentity {
        (self.bot_id(), self.budget, self.pace, self.client)
    }

    pub fn stored_terms(&self) -> String {
        let terms = StoredAssignment {
            budget: self.budget.into(),
            pace_ms: self.pace,
            model: self.model,
            client: self.client,
        };
        serde_json::to_string(&terms).expect("the terms are plain data")
    }

    /// `model_set` has the model of the terms. It is absent if there is no room for that, or no need.
    pub fn from_stored(
        name: &str,
        terms: &str,
        position: &G,
        model_set: Option<Arc<ModelSet<G>>>,
    ) -> Result<Self, Box<dyn std::error::Error>> {
        let StoredAssignment { budget, pace_ms, model, client } = serde_json::from_str(terms)?;
        let name = G::Bot::CATALOGUE
            .iter()
            .find(|info| info.name == name)
            .ok_or("its bot is unknown")?
            .name;
        let bot = model_set.and_then(|model_set| {
            let bot = LoadedBot::new(model_set, Some(name), position);
            bot.inspect_err(|why| tracing::warn!(%why, "a game is waiting for its bot")).ok()
        });
        Ok(Self { name, bot, model, budget: budget.try_into()?, pace: pace_ms, client })
    }
}
