//! What the bots that need a file have loaded.

use std::io::{BufRead, BufReader, Read};
use std::sync::Arc;

use tilewright_core::Invalid;

use crate::exact::{self, CELLS_ON_DEMAND, Solution};
use crate::learning::Network;
use crate::{Rules, Twenty48};

/// The networks and solutions that have been loaded. The default has the built-in network.
#[derive(Default)]
pub struct Models {
    /// Takes the place of the built-in one.
    network: Option<Arc<Network>>,
    solutions: Vec<Arc<Solution>>,
}

impl tilewright_core::Models for Models {
    /// The file is from `train` or from `solve`.
    fn add_within(&mut self, file: impl Read, max_bytes: usize) -> Result<&'static str, Invalid> {
        let mut file = BufReader::new(file);
        if Solution::begins(file.fill_buf().unwrap_or_default()) {
            self.solutions.push(Solution::read(file, max_bytes)?.into());
            return Ok("exact");
        }
        let network = Network::read(file, max_bytes)?;
        if self.network.is_some() {
            return Err(Invalid::request("only one network can be loaded, and this is a second"));
        }
        self.network = Some(network.into());
        Ok("learned")
    }

    fn bytes_in_memory(&self) -> usize {
        let solutions: usize = self.solutions.iter().map(|solution| solution.bytes()).sum();
        solutions + self.network.as_ref().map_or(0, |_| Network::BYTES)
    }
}

impl Models {
    pub(crate) fn network(&self) -> Arc<Network> {
        self.network.clone().unwrap_or_else(Network::built_in)
    }

    /// The loaded solution that covers a position, or nothing if it is left to be solved on demand.
    pub(crate) fn solution(&self, position: &Twenty48) -> Result<Option<Arc<Solution>>, Invalid> {
        let rules @ Rules { rows, cols, four_probability, .. } = position.rules();
        let loaded = self.solutions.iter().find(|solution| solution.is_for(rules));
        if rows * cols <= CELLS_ON_DEMAND {
            return Ok(loaded.cloned());
        }
        exact::Solver::new(rules, 1)
            .map_err(|why| Invalid::request(format!("bot: exact: {}", why.detail)))?;
        match loaded {
            Some(solution) if solution.reaches(position.board()) => Ok(Some(solution.clone())),
            Some(_) => Err(Invalid::request(format!(
                "bot: exact cannot play this board, whose tiles add up to more than a {rows}×{cols} game reaches"
            ))),
            None => {
                let loaded =
                    self.solutions.iter().map(|other| format!("; one is loaded for {other}"));
                Err(Invalid::request(format!(
                    "bot: exact needs a solution of {rows}×{cols} with four_probability {four_probability}, \
                     which `tilewright solve` makes and --model loads{}",
                    loaded.collect::<String>()
                )))
            }
        }
    }
}
