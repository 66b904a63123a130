//! `tilewright bench`

mod recorder;
mod replay_file;
mod report;

use std::path::PathBuf;
use std::sync::atomic::Ordering;
use std::time::Instant;

use clap::{Args, Subcommand};

use self::recorder::Recorder;
use self::replay_file::ReplayFile;
use self::report::{Conditions, Report, Results};
use super::flags::{BotFlags, BudgetFlags, Threads, Twenty48Flags, thread_count};
use super::{Failure, interrupt, print, print_json, progress};
use crate::game::{Bot as _, Bounded, Game, Observer, Playout, Seed, for_each_seed};
use crate::twenty48::Twenty48;

#[derive(Subcommand)]
pub enum Bench {
    /// Play 2048 games
    #[command(name = "2048")]
    Twenty48(Flags),
}

#[derive(Args)]
pub struct Flags {
    #[command(flatten)]
    player: BotFlags,
    /// How many games to play
    #[arg(long, value_name = "N", default_value = "10")]
    games: Bounded<1, 100_000_000>,
    /// The first game's seed. Game i has seed S + i, and equals the served game with that seed
    #[arg(long, value_name = "S", default_value = "1")]
    seed: u64,
    /// How many games to play at once [default: one a core]
    #[arg(long, value_name = "T")]
    threads: Option<Threads>,
    /// Stop each game after this many moves; on large boards a bot may never lose
    #[arg(long, value_name = "N")]
    max_moves: Option<Bounded<1, { u64::MAX }>>,
    /// Write one replay a line, in the order of the seeds
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,
    /// Add the board and the value of each move to every step in --out
    #[arg(long, requires = "out")]
    positions: bool,
    /// Print the report as JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    budget: BudgetFlags,
    #[command(flatten)]
    rules: Twenty48Flags,
}

impl Bench {
    pub fn run(self) -> Result<(), Failure> {
        let Self::Twenty48(flags) = self;
        let report = flags.measure()?;
        if flags.json { print_json(&report) } else { print(report) }
    }
}

impl Flags {
    fn measure(&self) -> Result<Report, Failure> {
        let games = self.games.get();
        if self.seed.checked_add(games - 1).is_none() {
            return Err(Failure::BadInput(
                "--seed plus --games passes the largest seed, 2^64 - 1".into(),
            ));
        }
        let start_of = |seed: Seed| Twenty48::create(self.rules.setup(), &mut seed.for_start());
        let (sample, _) = start_of(self.seed.into())?;
        let bot = self.player.bot(&sample)?;
        let budget = self.budget.budget()?;
        let max_moves = self.max_moves.map_or(u64::MAX, Bounded::get);
        let threads = thread_count(self.threads).min(games as usize);
        let mut replays =
            self.out.as_deref().map(|path| ReplayFile::create(path, self.seed)).transpose()?;

        let interrupt = interrupt::flag()?;
        let play = |number: u64| {
            let (start, _) = start_of(number.into()).ok()?;
            let mut recorder =
                self.out.is_some().then(|| Recorder::new(start.clone(), self.positions));
            let mut note = recorder
                .as_mut()
                .map(|recorder| |before: &_, advice: &_, step| recorder.note(before, advice, step));
            let observe = note.as_mut().map(|note| note as Observer<_>);
            let game =
                Playout::play(start, number.into(), (&bot, budget), max_moves, interrupt, observe)?;
            Some((number, recorder.map(|recorder| recorder.into_json(&game.end)), game))
        };

        let progress = progress::bar(games, "games");
        let mut results = Results::default();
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
            game: Twenty48::NAME,
            bot: bot.info().name,
            budget: budget.into(),
            rules: *sample.rules(),
            seed: self.seed.to_string(),
            threads,
            seconds: clock.elapsed().as_secs_f64(),
            interrupted: interrupt.load(Ordering::Relaxed),
        };
        results
            .report(conditions)
            .ok_or_else(|| Failure::Runtime("interrupted before any game had finished".into()))
    }
}
