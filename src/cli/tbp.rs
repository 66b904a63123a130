//! `tilewright tbp`

use std::io::{self, BufRead, Write};
use std::path::PathBuf;

use clap::Args;
use tilewright_blocks::tbp::{Message, Session};
use tilewright_blocks::{Blocks, Setup};
use tilewright_core::Invalid;
use tilewright_lab::bench::start;

use super::flags::{BotFlags, BudgetFlags, written_rules};
use super::{Failure, print_json};

#[derive(Args)]
pub struct Tbp {
    /// The front end's rules: a preset, a JSON or TOML file, or JSON in place
    #[arg(
        long,
        value_name = "PRESET|FILE",
        default_value = r#"{"preset": "versus", "half_turn": false}"#
    )]
    rules: PathBuf,
    #[command(flatten)]
    player: BotFlags<Blocks>,
    #[command(flatten)]
    budget: BudgetFlags,
}

impl Tbp {
    pub fn run(self) -> Result<(), Failure> {
        let setup = Setup { rules: written_rules("--rules", &self.rules)?, ..Setup::default() };
        let bot = self.player.bot(&start(&setup, 0)?)?;
        let mut session = Session::new(setup.rules.resolve()?, bot, self.budget.budget()?)?;
        print_json(&Session::info())?;
        for (number, line) in (1_u64..).zip(io::stdin().lock().split(b'\n')) {
            let line = line.map_err(|error| Failure::runtime("cannot read stdin", error))?;
            let reply = match serde_json::from_slice(&line) {
                _ if line.trim_ascii().is_empty() => Ok(None),
                Ok(Message::Quit) => break,
                Ok(message) => session.receive(message),
                Err(error) => Err(Invalid::malformed(error.to_string())),
            };
            match reply {
                Ok(reply) => reply.iter().try_for_each(print_json)?,
                // The protocol's only error says that the rules are unsupported.
                Err(why) => _ = writeln!(io::stderr(), "message {number} was ignored: {why}"),
            }
        }
        Ok(())
    }
}
