use std::time::Instant;

use serde::Serialize;
use utoipa::ToSchema;

use super::{Budget, Game, Invalid, Playout, SearchControl, SearchStats, Seed, quoted};

/// A player of `G`. Its advice rests on a position, and never on the game's generator.
pub trait Bot<G: Game>: Clone + Send + Sync + 'static {
    const CATALOGUE: &'static [BotInfo];

    /// Builds the tables that would otherwise make the first search late.
    fn prepare(_models: &G::Models) {}
    /// The bot of that name. `auto`, or no name, is the strongest for the position's rules.
    fn choose(name: Option<&str>, position: &G, models: &G::Models) -> Result<Self, Invalid>;
    fn info(&self) -> &'static BotInfo;
    /// What a file for this bot must have been, if it was chosen with one and yet does not use it.
    fn passed_over_model(&self) -> Option<&'static str> {
        None
    }
    /// Ranks every legal move. Depth 1 is always finished, whatever the supervisor says.
    fn analyze(&self, position: &G, budget: Budget, control: &dyn SearchControl) -> Analysis<G>;
    /// Makes some of the moves that its advice would lead to, if it has a quicker way, up to
    /// `max_moves` in all. It must take no more than milliseconds.
    fn sprint(&self, _game: &mut Playout<G>, _seed: Seed, _budget: Budget, _max_moves: u64) {}
}

/// What a bot needs and what its values mean.
#[derive(Debug, Serialize, ToSchema)]
pub struct BotInfo {
    pub name: &'static str,
    pub description: &'static str,
    /// The rules or files that the bot depends on.
    pub needs: &'static str,
    /// The name of what its values measure.
    pub unit: &'static str,
    /// How to read a value. Higher is always better.
    pub values: &'static str,
}

impl BotInfo {
    /// The last entry of every catalogue.
    pub const AUTO: Self = Self {
        name: "auto",
        description: "The strongest bot for the rules, and the default. Answers name its choice.",
        needs: "nothing",
        unit: "varies",
        values: "those of the bot that it chose",
    };

    /// The refusal of a name that a catalogue lacks.
    pub fn unknown(name: &str, catalogue: &[Self]) -> Invalid {
        let known: Vec<_> = catalogue.iter().map(|info| info.name).collect();
        Invalid::request(format!("bot: {} is not one of {}", quoted(name), known.join(", ")))
    }
}

/// The result of a search.
pub struct Analysis<G: Game> {
    /// Every legal move, best first.
    pub choices: Vec<Choice<G>>,
    /// The deepest finished depth.
    pub depth: u8,
    /// False if the search was stopped before its own budget was spent.
    pub complete: bool,
    pub stats: SearchStats,
}

impl<G: Game> Analysis<G> {
    pub fn best_move(&self) -> Option<G::Move> {
        self.choices.first().map(|choice| choice.action)
    }
}

/// A legal move and what a bot thinks of it.
#[derive(Clone)]
pub struct Choice<G: Game> {
    pub action: G::Move,
    pub value: f64,
}

/// Advice as the API and `best-move --json` give it.
#[derive(Serialize)]
#[serde(bound = "")]
pub struct Answer<G: Game> {
    #[serde(rename = "move")]
    pub best: Option<G::Best>,
    #[serde(flatten)]
    pub search: SearchReport,
    pub moves: Vec<G::Ranked>,
}

#[derive(Serialize, ToSchema)]
pub struct SearchReport {
    /// The bot that answered; never `auto`.
    pub bot: &'static str,
    /// What the values measure. The list of bots explains each unit.
    pub unit: &'static str,
    /// The deepest finished depth.
    pub depth: u8,
    /// False if a limit of the server's, nearly always that on time, ended the search before its budget did.
    pub complete: bool,
    /// Positions scored, over all depths.
    pub nodes: u64,
    pub elapsed_ms: f64,
}

impl<G: Game> Answer<G> {
    /// Asks `bot`, on a clock that started at `since`.
    pub fn find(
        position: &G,
        bot: &G::Bot,
        budget: Budget,
        since: Instant,
        control: &dyn SearchControl,
    ) -> Self {
        let analysis = bot.analyze(position, budget, control);
        let moves = position.describe(&analysis.choices, control);
        Self {
            best: moves.first().map(G::headline),
            search: SearchReport::new(bot, &analysis, since),
            moves,
        }
    }
}

impl SearchReport {
    pub fn new<G: Game>(bot: &G::Bot, analysis: &Analysis<G>, since: Instant) -> Self {
        let BotInfo { name, unit, .. } = *bot.info();
        Self {
            bot: name,
            unit,
            depth: analysis.depth,
            complete: analysis.complete,
            nodes: analysis.stats.nodes,
            elapsed_ms: since.elapsed().as_micros() as f64 / 1000.0,
        }
    }
}
