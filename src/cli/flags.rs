//! Flags that several commands share.

use std::fmt::Display;
use std::marker::PhantomData;
use std::path::{Path, PathBuf};
use std::thread;
use std::time::{Duration, Instant};

use clap::Args;
use serde::Serialize;
use serde::de::{self, DeserializeOwned, IntoDeserializer};
use tilewright_2048::{Setup, Twenty48};
use tilewright_blocks::{self as blocks, Blocks, WrittenRules};
use tilewright_core::{
    Bot as _, Bounded, Budget, BudgetFields, Depth, Game, Invalid, ModelSet, Nodes, Rounds,
    RunLength, SearchLimits, Seconds, TimeMs, read_text,
};

use super::{Failure, files, print, print_json};

/// Long enough to solve a small board on demand.
const WARM_UP: Duration = Duration::from_millis(100);

pub type Threads = Bounded<1, 1024>;

/// The threads asked for, or else one for each core.
pub fn thread_count(asked: Option<Threads>) -> usize {
    let cores = || thread::available_parallelism().map_or(1, usize::from);
    asked.map_or_else(cores, |threads| threads.get() as usize)
}

/// Reads a flag's value as the API reads it.
pub fn by_name<T: DeserializeOwned>(name: &str) -> Result<T, de::value::Error> {
    T::deserialize(name.into_deserializer())
}

#[derive(Args)]
pub struct RunFlags {
    /// How many threads to use [default: one a core]
    #[arg(long, value_name = "T")]
    pub threads: Option<Threads>,
    /// Print the report as JSON
    #[arg(long)]
    pub json: bool,
}

impl RunFlags {
    pub fn print(&self, report: &(impl Serialize + Display)) -> Result<(), Failure> {
        if self.json { print_json(report) } else { print(report) }
    }
}

#[derive(Args)]
pub struct SeedFlag {
    /// Fixes all chance
    #[arg(long = "seed", id = "seed", value_name = "S", default_value = "1")]
    pub value: u64,
}

/// The help of a game's `--bot` and `--model`.
pub trait BotHelp: Game {
    const BOT: &'static str;
    const MODEL: &'static str;
}

impl BotHelp for Twenty48 {
    const BOT: &'static str =
        "random, empties, snake, heuristic, learned, exact or auto [default: auto]";
    const MODEL: &'static str =
        "A model from `train`, for the learned bot, or a solution from `solve`, for the exact bot";
}

impl BotHelp for Blocks {
    const BOT: &'static str =
        "random, features, dellacherie, dt10, rvce, patterns or auto [default: auto]";
    const MODEL: &'static str = "A player from `evolve`, for the patterns bot";
}

#[derive(Args)]
pub struct BotFlags<G: BotHelp> {
    #[arg(long, value_name = "NAME", help = G::BOT)]
    pub bot: Option<String>,
    #[arg(long, value_name = "FILE", help = G::MODEL)]
    model: Option<PathBuf>,
    #[arg(skip)]
    game: PhantomData<G>,
}

impl<G: BotHelp> BotFlags<G> {
    pub fn new(bot: Option<String>, model: Option<PathBuf>) -> Self {
        Self { bot, model, game: PhantomData }
    }

    pub fn bot(&self, position: &G) -> Result<G::Bot, Failure> {
        let models = match &self.model {
            Some(path) => files::load(path, ModelSet::read)?,
            None => ModelSet::unrestricted(G::Models::default()),
        };
        let bot = models.choose(self.bot.as_deref(), position)?;
        // The first search builds the bot's tables, which no clock should count.
        let limits = SearchLimits::until(Some(Instant::now() + WARM_UP));
        bot.analyze(position, Budget::Depth(Depth::of::<1>()), &limits);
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
#[command(next_help_heading = "Rules")]
pub struct BlocksFlags {
    #[command(flatten)]
    rules: RulesFlag,
    /// Stop each game after this many pieces [default: 2000, unless the rules have max_pieces or end by overflow]
    #[arg(long, value_name = "N")]
    pub max_pieces: Option<Bounded<1, { u64::MAX }>>,
}

impl BlocksFlags {
    pub fn setup(&self) -> Result<blocks::Setup, Failure> {
        Ok(blocks::Setup { rules: self.rules.written()?, ..blocks::Setup::default() })
    }
}

#[derive(Args)]
pub struct RulesFlag {
    /// modern, versus, classic, research or sz; a JSON or TOML file; or JSON in place
    #[arg(long, value_name = "PRESET|FILE", default_value = "modern")]
    rules: PathBuf,
}

impl RulesFlag {
    pub fn written(&self) -> Result<WrittenRules, Failure> {
        written_rules("--rules", &self.rules)
    }
}

/// Rules that can be played, from a flag that names a preset or a file, or holds JSON.
pub fn written_rules(flag: &str, value: &Path) -> Result<WrittenRules, Failure> {
    let text = value.to_string_lossy();
    let is_preset = blocks::presets().any(|(name, _)| name.eq_ignore_ascii_case(&text));
    let names_file = value.exists() || text.contains(['.', '/']);
    if is_preset || !names_file || text.trim_start().starts_with('{') {
        let rules = WrittenRules(text.into());
        rules.resolve().map_err(|error| error.within(flag))?;
        return Ok(rules);
    }
    files::load(value, |file| {
        let text = read_text(file).map_err(|error| Invalid::rules(error.to_string()))?;
        let rules = WrittenRules::parse(&text)?;
        rules.resolve().map(|_| rules)
    })
}

#[derive(Args)]
#[group(multiple = false)]
pub struct RunLengthFlags {
    /// How long to breed [default: 60]
    #[arg(long, value_name = "N")]
    seconds: Option<Seconds>,
    /// Breed for this many rounds instead; the result then repeats on any number of threads
    #[arg(long, value_name = "N")]
    rounds: Option<Rounds>,
}

impl RunLengthFlags {
    pub fn run_length(&self, default: RunLength) -> Result<RunLength, Invalid> {
        RunLength::new(self.seconds, self.rounds, default)
    }
}
