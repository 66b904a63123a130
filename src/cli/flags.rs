//! Flags that several commands share.

use std::path::{Path, PathBuf};
use std::thread;
use std::time::{Duration, Instant};

use clap::Args;

use super::{Failure, files};
use crate::blocks::{self, WrittenRules};
use crate::game::{Alarm, Bot as _, Bounded, Budget, BudgetFields, Depth, Invalid, Nodes, TimeMs};
use crate::twenty48::{Bot, Models, Setup, Twenty48};

/// Long enough to solve a small board on demand.
const WARM_UP: Duration = Duration::from_millis(100);

pub type Threads = Bounded<1, 1024>;

/// The threads asked for, or else one for each core.
pub fn thread_count(asked: Option<Threads>) -> usize {
    let cores = || thread::available_parallelism().map_or(1, usize::from);
    asked.map_or_else(cores, |threads| threads.get() as usize)
}

#[derive(Args)]
pub struct BotFlags {
    /// random, empties, snake, heuristic, learned, exact or auto [default: auto]
    #[arg(long, value_name = "NAME")]
    pub bot: Option<String>,
    /// A model from `train`, for the learned bot, or a solution from `solve`, for the exact bot
    #[arg(long, value_name = "FILE")]
    model: Option<PathBuf>,
}

impl BotFlags {
    pub fn bot(&self, position: &Twenty48) -> Result<Bot, Failure> {
        let mut models = Models::default();
        let load = |path| files::load(path, |file| models.add(file));
        let its_bot = self.model.as_deref().map(load).transpose()?;
        // A model must not go unused unnoticed, so with one `auto` can only mean its bot.
        let name = match (self.bot.as_deref(), its_bot) {
            (None | Some("auto"), Some(its_bot)) => Some(its_bot),
            (Some(name), Some(its_bot)) if name != its_bot => {
                return Err(Failure::BadInput(format!(
                    "this --model is only for the {its_bot} bot"
                )));
            }
            (name, _) => name,
        };
        let bot = Bot::choose(name, position, &models)?;
        if its_bot.is_some() && matches!(bot, Bot::Exact(None)) {
            return Err(Failure::BadInput(
                "this --model solves another size or four_probability".into(),
            ));
        }
        // The first search builds the bot's tables, which no clock should count.
        bot.advise(
            position,
            Budget::Depth(Depth::of::<1>()),
            &Alarm::until(Some(Instant::now() + WARM_UP)),
        );
        Ok(bot)
    }
}

#[derive(Args)]
#[group(multiple = false)]
#[command(next_help_heading = "Budget (at most one; the default is worth a few milliseconds)")]
pub struct BudgetFlags {
    /// Look this many moves ahead, with no pruning that changes a value
    #[arg(long, value_name = "N")]
    depth: Option<Depth>,
    /// Score about this many positions
    #[arg(long, value_name = "N")]
    nodes: Option<Nodes>,
    /// Think for this many milliseconds
    #[arg(long, value_name = "MS")]
    time_ms: Option<TimeMs>,
}

impl BudgetFlags {
    pub fn budget(&self) -> Result<Budget, Invalid> {
        BudgetFields { depth: self.depth, nodes: self.nodes, time_ms: self.time_ms }.try_into()
    }
}

#[derive(Args)]
#[command(next_help_heading = "Rules")]
pub struct Twenty48Flags {
    /// The side of a square board, from 2 to 16 [default: 4]
    #[arg(long, value_name = "N")]
    size: Option<usize>,
    /// With --cols, in place of --size
    #[arg(long, value_name = "N")]
    rows: Option<usize>,
    /// With --rows, in place of --size
    #[arg(long, value_name = "N")]
    cols: Option<usize>,
    /// The chance that a spawn is a 4 [default: 0.1]
    #[arg(long, value_name = "P")]
    four_probability: Option<f64>,
    /// The tile that wins [default: 2048]
    #[arg(long, value_name = "TILE")]
    target: Option<u64>,
}

impl Twenty48Flags {
    pub fn setup(&self) -> Setup {
        let Self { size, rows, cols, four_probability, target } = *self;
        Setup { size, rows, cols, four_probability, target, ..Setup::default() }
    }
}

#[derive(Args)]
pub struct BlocksBotFlag {
    /// random, features, dellacherie, dt10, rvce or auto [default: auto]
    #[arg(long, value_name = "NAME")]
    bot: Option<String>,
}

impl BlocksBotFlag {
    pub fn bot(&self) -> Result<blocks::Bot, Invalid> {
        blocks::Bot::named(self.bot.as_deref())
    }
}

#[derive(Args)]
#[command(next_help_heading = "Rules")]
pub struct BlocksFlags {
    /// modern, classic, research or sz; a JSON or TOML file; or JSON in place
    #[arg(long, value_name = "PRESET|FILE", default_value = "modern")]
    rules: PathBuf,
    /// Stop each game after this many pieces [default: 2000, unless the rules have max_pieces or end by overflow]
    #[arg(long, value_name = "N")]
    pub max_pieces: Option<Bounded<1, { u64::MAX }>>,
}

impl BlocksFlags {
    pub fn setup(&self) -> Result<blocks::Setup, Failure> {
        let text = self.rules.to_string_lossy();
        let is_preset = blocks::presets().any(|(name, _)| name == text);
        let names_file = self.rules.exists() || text.contains(['.', '/']);
        let rules = if is_preset || !names_file || text.trim_start().starts_with('{') {
            let rules = WrittenRules(text.into());
            rules.resolve().map_err(|error| error.within("--rules"))?;
            rules
        } else {
            read_rules(&self.rules)?
        };
        Ok(blocks::Setup { rules, ..blocks::Setup::default() })
    }
}

fn read_rules(path: &Path) -> Result<WrittenRules, Failure> {
    files::load(path, |file| {
        let text = files::read_text(file).map_err(|error| Invalid::rules(error.to_string()))?;
        let rules = WrittenRules::parse(&text)?;
        rules.resolve().map(|_| rules)
    })
}
