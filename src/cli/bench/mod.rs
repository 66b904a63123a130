//! `tilewright bench`

mod recorder;
mod replay_file;
mod report;
mod subject;

use std::path::PathBuf;
use std::sync::atomic::Ordering;
use std::time::Instant;

use clap::{Args, Subcommand};

use self::recorder::Recorder;
use self::replay_file::ReplayFile;
use self::report::{Conditions, Results};
use self::subject::Subject;
use super::flags::{
    BlocksBotFlag, BlocksFlags, BotFlags, BudgetFlags, Threads, Twenty48Flags, thread_count,
};
use super::{Failure, interrupt, print, print_json, progress};
use crate::blocks::{Blocks, TopOut};
use crate::game::{Bot as _, Bounded, Game, Observer, Playout, Seed, for_each_seed};
use crate::twenty48::Twenty48;

/// Under most rules of blocks a good bot never loses.
const DEFAULT_PIECES: u64 = 2_000;

#[derive(Subcommand)]
pub enum Bench {
    /// Play 2048 games
    #[command(name = "2048")]
    Twenty48 {
        #[command(flatten)]
        player: BotFlags,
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
        player: BlocksBotFlag,
        #[command(flatten)]
        flags: Flags,
        #[command(flatten)]
        rules: BlocksFlags,
    },
}

#[derive(Args)]
pub struct Flags {
    /// How many games to play
    #[arg(long, value_name = "N", default_value = "10")]
    games: Bounded<1, 100_000_000>,
    /// The first game's seed. Game i has seed S + i, and equals the served game with that seed
    #[arg(long, value_name = "S", default_value = "1")]
    seed: u64,
    /// How many games to play at once [default: one a core]
    #[arg(long, value_name = "T")]
    threads: Option<Threads>,
    /// Write one replay a line, in the order of the seeds
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,
    /// Add the position and the value of each move to every step in --out
    #[arg(long, requires = "out")]
    positions: bool,
    /// Print the report as JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    budget: BudgetFlags,
}

impl Bench {
    pub fn run(self) -> Result<(), Failure> {
        match self {
            Self::Twenty48 { player, max_moves, flags, rules } => {
                let sample = flags.sample::<Twenty48>(&rules.setup())?;
                flags.run(
                    &sample,
                    &rules.setup(),
                    player.bot(&sample)?,
                    max_moves.map(Bounded::get),
                )
            }
            Self::Blocks { player, flags, rules } => {
                let setup = rules.setup()?;
                let sample = flags.sample::<Blocks>(&setup)?;
                let ends = sample.rule_set().max_pieces.is_some()
                    || sample.rule_set().top_out == TopOut::Overflow;
                let max_pieces =
                    rules.max_pieces.map(Bounded::get).or((!ends).then_some(DEFAULT_PIECES));
                flags.run(&sample, &setup, player.bot()?, max_pieces)
            }
        }
    }
}

impl Flags {
    /// The start of the first game.
    fn sample<G: Game<Setup: Clone>>(&self, setup: &G::Setup) -> Result<G, Failure> {
        Ok(G::create(setup.clone(), &mut Seed::from(self.seed).for_start())?.0)
    }

    fn run<G: Subject<Setup: Clone>>(
        &self,
        sample: &G,
        setup: &G::Setup,
        bot: G::Bot,
        max_moves: Option<u64>,
    ) -> Result<(), Failure> {
        let games = self.games.get();
        if self.seed.checked_add(games - 1).is_none() {
            return Err(Failure::BadInput(
                "--seed plus --games passes the largest seed, 2^64 - 1".into(),
            ));
        }
        let budget = self.budget.budget()?;
        let threads = thread_count(self.threads).min(games as usize);
        let mut replays =
            self.out.as_deref().map(|path| ReplayFile::create(path, self.seed)).transpose()?;

        let interrupt = interrupt::flag()?;
        let play = |number: u64| {
            let (start, _) = G::create(setup.clone(), &mut Seed::from(number).for_start()).ok()?;
            let mut recorder =
                self.out.is_some().then(|| Recorder::new(start.clone(), self.positions));
            let mut note = recorder
                .as_mut()
                .map(|recorder| |before: &_, advice: &_, step| recorder.note(before, advice, step));
            let observe = note.as_mut().map(|note| note as Observer<_>);
            let game = Playout::play(
                start,
                number.into(),
                (&bot, budget),
                max_moves.unwrap_or(u64::MAX),
                interrupt,
                observe,
            )?;
            Some((number, recorder.map(|recorder| recorder.into_json(&game.end)), game))
        };

        let progress = progress::bar(games, "games");
        let mut results = Results::new();
        let clock = Instant::now();
        let outcome = for_each_seed(self.seed, games, threads, play, |(number, replay, game)| {
            results.add(&game);
            progress.set_message(format!("mean {:.0}", results.mean_so_far()));
            progress.inc(1);
            let written = replays
                .iter_mut()
                .zip(replay)
                .try_for_each(|(file, replay)| file.add(number, replay));
            written.inspect_err(|_| interrupt.store(true, Ordering::Relaxed))
        });
        progress.finish_and_clear();
        outcome?;
        replays.map(ReplayFile::finish).transpose()?;

        let conditions = Conditions {
            game: G::NAME,
            bot: bot.info().name,
            budget: budget.into(),
            rules: sample.opening().rules,
            max_moves,
            seed: self.seed.to_string(),
            threads,
            seconds: clock.elapsed().as_secs_f64(),
            interrupted: interrupt.load(Ordering::Relaxed),
        };
        let report = results
            .report(conditions)
            .ok_or_else(|| Failure::Runtime("interrupted before any game had finished".into()))?;
        if self.json { print_json(&report) } else { print(report) }
    }
}
