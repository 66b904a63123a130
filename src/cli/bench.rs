//! `tilewright bench`

use std::path::PathBuf;
use std::time::Instant;

use clap::{Args, Subcommand};
use tilewright_2048::{Format, Setup, Twenty48, WrittenBoard};
use tilewright_blocks::Blocks;
use tilewright_core::{Bounded, Executor, SearchControl, for_each_seed};
use tilewright_lab::bench::{self, Benchmarkable, Recording, Run, Seeds, start};

use super::flags::{
    BlocksFlags, BotFlags, BudgetFlags, RunFlags, SeedFlag, Twenty48Flags, by_name,
};
use super::replay_file::ReplayFile;
use super::{Failure, interrupt, progress};

#[derive(Subcommand)]
pub enum Bench {
    /// Play 2048 games
    #[command(name = "2048")]
    Twenty48 {
        #[command(flatten)]
        player: BotFlags<Twenty48>,
        /// Start each game from this board, such as 512,256,0/0,4,0/0,0,2
        #[arg(long, allow_hyphen_values = true)]
        board: Option<String>,
        /// How --board writes its tiles: values, exponents, hex or bitboard [default: values]
        #[arg(long, requires = "board", value_parser = by_name::<Format>)]
        format: Option<Format>,
        /// Stop each game after this many moves; on large boards a bot may never lose
        #[arg(long, value_name = "N")]
        max_moves: Option<Bounded<1, { u64::MAX }>>,
        #[command(flatten)]
        flags: Flags,
        #[command(flatten)]
        rules: Twenty48Flags,
    },
    /// Play games of blocks
    Blocks {
        #[command(flatten)]
        player: BotFlags<Blocks>,
        #[command(flatten)]
        flags: Flags,
        #[command(flatten)]
        rules: BlocksFlags,
    },
}

#[derive(Args)]
#[command(mut_arg("seed", |arg| arg.help(
    "The first game's seed. Game i has seed S + i, and equals the served game with that seed"
)))]
#[command(mut_arg("threads", |arg| arg.help(
    "How many games to play at once [default: one a core]"
)))]
pub struct Flags {
    /// How many games to play
    #[arg(long, value_name = "N", default_value = "10")]
    games: Bounded<1, 100_000_000>,
    #[command(flatten)]
    seed: SeedFlag,
    /// Write one replay a line, in the order of the seeds
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,
    /// Add the position and the value of each move to every step in --out
    #[arg(long, requires = "out")]
    positions: bool,
    #[command(flatten)]
    run: RunFlags,
    #[command(flatten)]
    budget: BudgetFlags,
}

impl Bench {
    pub fn run(self) -> Result<(), Failure> {
        match self {
            Self::Twenty48 { player, board, format, max_moves, flags, rules } => {
                let board = board.map(|text| WrittenBoard(text.into()));
                let setup = Setup { board, format, ..rules.setup() };
                flags.run::<Twenty48>(setup, max_moves, |sample| player.bot(sample))
            }
            Self::Blocks { player, flags, rules } => {
                flags.run::<Blocks>(rules.setup()?, rules.max_pieces, |sample| player.bot(sample))
            }
        }
    }
}

impl Flags {
    fn run<G: Benchmarkable>(
        &self,
        setup: G::Setup,
        max_moves: Option<Bounded<1, { u64::MAX }>>,
        bot: impl FnOnce(&G) -> Result<G::Bot, Failure>,
    ) -> Result<(), Failure> {
        let (sample, games) = (start::<G>(&setup, self.seed.value)?, self.games.get());
        let bench = bench::Bench::<G> {
            setup,
            bot: bot(&sample)?,
            budget: self.budget.budget()?,
            seeds: Seeds::new(self.seed.value, games)?,
            max_moves: max_moves.map(Bounded::get).or(sample.default_move_limit()),
            recording: match (&self.out, self.positions) {
                (None, _) => Recording::Nothing,
                (_, false) => Recording::Replays,
                (_, true) => Recording::Positions,
            },
        };
        let mut replays = self
            .out
            .as_deref()
            .map(|path| ReplayFile::create(path, self.seed.value))
            .transpose()?;

        let (executor, progress) =
            (interrupt::executor(self.run.threads)?, progress::bar(games, "games"));
        let (mut played, mut total_score, clock) = (Vec::new(), 0.0, Instant::now());
        let play = |seed, control: &dyn SearchControl| Some((seed, bench.play(seed, control)?));
        let outcome =
            for_each_seed(self.seed.value, games, &executor, play, |(seed, (game, replay))| {
                total_score += game.score as f64;
                played.push(game);
                progress.set_message(format!("mean {:.0}", total_score / played.len() as f64));
                progress.inc(1);
                let written = replays
                    .iter_mut()
                    .zip(replay)
                    .try_for_each(|(file, replay)| file.add(seed, replay));
                written.inspect_err(|_| interrupt::cancel(&executor))
            });
        progress.finish_and_clear();
        outcome?;
        replays.map(ReplayFile::finish).transpose()?;

        let (threads, seconds) =
            (executor.count.min(games as usize), clock.elapsed().as_secs_f64());
        let report = bench
            .report(&sample, played, Run { threads, seconds, interrupted: executor.is_cancelled() })
            .ok_or_else(|| Failure::Runtime("interrupted before any game had finished".into()))?;
        self.run.print(&report)
    }
}
