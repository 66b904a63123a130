//! `tilewright tune`

use clap::Args;

use super::flags::{BudgetFlags, Threads, thread_count};
use super::{Failure, print};
use crate::game::Bounded;
use crate::twenty48::tuning::{Plan, tune};

#[derive(Args)]
pub struct Tune {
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

impl Tune {
    pub fn run(self) -> Result<(), Failure> {
        let plan = Plan {
            rounds: self.rounds,
            pairs: self.pairs.get() as usize,
            games: self.games.get(),
            budget: self.budget.budget()?,
            first_seed: self.seed,
            threads: thread_count(self.threads),
        };
        tune(&plan, |mean, weights| print(format_args!("mean score {mean:.0}: {weights:.3?}")))
    }
}
