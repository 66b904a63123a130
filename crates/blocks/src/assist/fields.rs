//! Assist's settings as a request or a replay writes them.

use serde::{Deserialize, Serialize};
use tilewright_core::{Bot as _, Bounded, Invalid, ModelHash, Nodes};

use crate::bots::{Bot, Models};
use crate::position::assist_settings::{AssistSettings, OfferCount};
use crate::rules::Rules;

/// Few enough that the server's time limit does not make a search's answer vary.
pub type AssistNodes = Bounded<1, 1_000_000>;

pub const DEFAULT_COUNT: OfferCount = OfferCount::of::<3>();

/// How a game's offers are made. It is fixed at creation, so a touch places the outline that was shown.
#[derive(Clone, Default, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema))]
#[serde(
    deny_unknown_fields,
    expecting = "an object with any of `bot`, `model`, `nodes` and `count`"
)]
#[cfg_attr(feature = "schema", schema(as = BlocksAssist))]
pub struct AssistFields {
    /// The default is `auto`.
    pub bot: Option<String>,
    /// A player for the `patterns` bot.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[cfg_attr(feature = "schema", schema(inline))]
    pub model: Option<ModelHash>,
    /// The budget of each search, in positions scored.
    #[cfg_attr(feature = "schema", schema(inline))]
    pub nodes: Option<AssistNodes>,
    /// How many placements to offer (default 3).
    #[cfg_attr(feature = "schema", schema(inline))]
    pub count: Option<OfferCount>,
}

impl AssistFields {
    pub(crate) fn checked(self, rules: &Rules) -> Result<AssistSettings, Invalid> {
        let name = match (self.bot.as_deref(), self.model) {
            (None | Some("auto" | "patterns"), Some(_)) => Some("patterns"),
            (_, Some(_)) => return Err(Invalid::request("a model is only for the patterns bot")),
            (name, None) => name,
        };
        let bot = Bot::named(name, rules, &Models::default())?;
        let nodes = self.nodes.and_then(|nodes| Nodes::new(nodes.get()));
        Ok(AssistSettings {
            bot: bot.info().name,
            model: self.model,
            nodes: nodes.unwrap_or_else(|| bot.default_nodes(rules)),
            count: self.count.unwrap_or(DEFAULT_COUNT),
        })
    }
}

impl From<AssistSettings> for AssistFields {
    fn from(AssistSettings { bot, model, nodes, count }: AssistSettings) -> Self {
        Self {
            bot: Some(bot.into()),
            model,
            nodes: AssistNodes::new(nodes.get()),
            count: Some(count),
        }
    }
}
