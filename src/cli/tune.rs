//! `tilewright tune`

use clap::{Args, Subcommand};
use tilewright_2048::calibration;
use tilewright_blocks::Blocks;
use tilewright_blocks::tuning::{AssistUse, Trial, try_assist};
use tilewright_core::{Bounded, Budget, Executor, Plan, Seed, Stopped};
use tilewright_lab::bench::start;
use {tilewright_2048 as twenty48, tilewright_blocks as blocks};

use super::flags::{BlocksFlags, BotFlags, BudgetFlags, Threads, thread_count};
use super::{Failure, interrupt, print};

#[derive(Subcommand)]
pub enum Tune {
    /// Tune the weights of the 2048 heuristic
    #[command(name = "2048")]
    Twenty48(Flags),
    /// Tune the weights of the features bot, for whatever the rules pay
    Blocks {
        #[command(flatten)]
        flags: Flags,
        #[command(flatten)]
        rules: BlocksFlags,
    },
    /// Check the chances of 2048 against playouts, and print the weights that those playouts would give
    Chances {
        /// The default bot's own games to sample
        #[arg(long, default_value = "300")]
        games: usize,
        /// Playouts from weak games, in each tenth of the range
        #[arg(long, default_value = "150")]
        playouts: usize,
        /// The first seed
        #[arg(long, default_value = "1000000000")]
        seed: u64,
    },
    /// Measure the default assist, with --bot standing in for a player
    Assist {
        #[command(flatten)]
        player: BotFlags<Blocks>,
        #[command(flatten)]
        flags: Flags,
        #[command(flatten)]
        rules: BlocksFlags,
    },
}

#[derive(Args)]
pub struct Flags {
    /// How many rounds to run; each prints its weights, so Ctrl-C loses at most one
    #[arg(long, default_value = "60")]
    rounds: u64,
    /// Mirrored pairs of candidates in a round
    #[arg(long, default_value = "12")]
    pairs: Bounded<1, 1000>,
    /// Games for each candidate
    #[arg(long, default_value = "20")]
    games: Bounded<1, 1_000_000>,
    /// The first seed, far from those that benchmarks use
    #[arg(long, default_value = "1000000000")]
    seed: u64,
    /// How many games to play at once [default: one a core]
    #[arg(long)]
    threads: Option<Threads>,
    #[command(flatten)]
    budget: BudgetFlags,
}

impl Flags {
    fn plan(&self) -> Result<Plan, Failure> {
        Ok(Plan {
            rounds: self.rounds,
            pairs: self.pairs.get() as usize,
            games: self.games.get(),
            budget: self.budget.budget()?,
            first_seed: self.seed,
            threads: thread_count(self.threads),
        })
    }
}

fn report(mean: f64, weights: &impl std::fmt::Debug) -> Result<(), Failure> {
    print(format_args!("mean {mean:.0}: {weights:.3?}"))
}

impl Tune {
    pub fn run(self) -> Result<(), Failure> {
        match self {
            Self::Twenty48(flags) => twenty48::tuning::tune(&flags.plan()?, report),
            Self::Blocks { flags, rules } => {
                let max_pieces = rules.max_pieces.map_or(u64::MAX, Bounded::get);
                blocks::tuning::tune(&flags.plan()?, &rules.setup()?, max_pieces, report)
            }
            Self::Chances { games, playouts, seed } => calibrate(games, playouts, seed),
            Self::Assist { player, flags, rules } => {
                measure_assist(&player, &flags.plan()?, &rules)
            }
        }
    }
}

fn calibrate(games: usize, playouts: usize, first_seed: u64) -> Result<(), Failure> {
    let executor: &dyn Executor = &interrupt::executor(None)?;
    let interrupted = |Stopped| Failure::Runtime("interrupted".into());
    let strong = executor.map(games, |place, _| {
        let seed = Seed::from(first_seed + place as u64);
        Ok(calibration::of_strong_game(
            &calibration::game((&twenty48::Bot::Auto, Budget::Default), seed),
            seed,
        ))
    });
    let strong = strong.map_err(interrupted)?;
    let weak = calibration::of_weak_games(first_seed, playouts, executor).map_err(interrupted)?;
    calibration::check(&weak, &strong)
        .iter()
        .try_for_each(|tenth| print(format_args!("{tenth:.3?}")))?;
    print(format_args!("{:.6?}", calibration::fit(&[weak, strong.concat()].concat())))
}

fn measure_assist(
    player: &BotFlags<Blocks>,
    plan: &Plan,
    rules: &BlocksFlags,
) -> Result<(), Failure> {
    let (setup, max_pieces) = (rules.setup()?, rules.max_pieces.map_or(u64::MAX, Bounded::get));
    let bot = player.bot(&start(&setup, 0)?)?;
    for usage in [AssistUse::Free, AssistUse::Offers, AssistUse::OffersAndTouches] {
        let Trial { score, lines, survival, offered, obtained } =
            try_assist(plan, &setup, (&bot, usage), max_pieces)?;
        print(format_args!(
            "{usage:?}: score {score:.0?}, lines {lines:.0?}, survival {survival:.3}, \
             its choice offered {offered:.3} and obtained {obtained:.3}"
        ))?;
    }
    Ok(())
}
