//! `tilewright tbp`

use std::io::{self, BufRead, Write};

use clap::Args;
use tilewright_blocks::tbp::{INFO, Message, Session};
use tilewright_blocks::{Blocks, Setup};
use tilewright_core::Invalid;
use tilewright_lab::bench::start;

use super::flags::{BotFlags, BudgetFlags};
use super::{Failure, print_json};

#[derive(Args)]
pub struct Tbp {
    #[command(flatten)]
    player: BotFlags<Blocks>,
    #[command(flatten)]
    budget: BudgetFlags,
}

impl Tbp {
    pub fn run(self) -> Result<(), Failure> {
        let mut session =
            Session::new(self.player.bot(&start(&Setup::default(), 0)?)?, self.budget.budget()?)?;
        print_json(&INFO)?;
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
