//! What the bots that need a file have loaded.

use std::io::{BufRead, BufReader, Read};
use std::sync::Arc;

use tilewright_core::Invalid;

use super::built_in;
use crate::exact::{self, CELLS_ON_DEMAND, Solution};
use crate::learning::Network;
use crate::shape::Shape;
use crate::{Rules, Twenty48};

/// The networks and solutions that have been loaded. The default has only the built-in ones.
#[derive(Default)]
pub struct Models {
    /// Each takes the place of the built-in one for its size.
    networks: Vec<Arc<Network>>,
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
        if self.networks.iter().any(|loaded| loaded.shape == network.shape) {
            return Err(Invalid::request(format!(
                "only one network can be loaded for {}, and this is a second",
                network.shape
            )));
        }
        self.networks.push(network.into());
        Ok("learned")
    }

    fn bytes_in_memory(&self) -> usize {
        let solutions: usize = self.solutions.iter().map(|solution| solution.bytes()).sum();
        solutions + self.networks.iter().map(|network| network.bytes()).sum::<usize>()
    }
}

impl Models {
    fn network_for(&self, shape: Shape) -> Option<Arc<Network>> {
        let loaded = self.networks.iter().find(|network| network.shape == shape);
        loaded.cloned().or_else(|| built_in::network(shape))
    }

    pub(crate) fn network(&self, position: &Twenty48) -> Result<Arc<Network>, Invalid> {
        let Rules { rows, cols, .. } = *position.rules();
        Shape::new(rows, cols).and_then(|shape| self.network_for(shape)).ok_or_else(|| {
            Invalid::request(format!(
                "bot: learned plays on 4×4, 3×4, 3×3, 2×4 and a loaded model's size, but not on {rows}×{cols}"
            ))
        })
    }

    /// The solution that covers a position, or nothing if it is left to be solved on demand.
    pub(crate) fn solution(&self, position: &Twenty48) -> Result<Option<Arc<Solution>>, Invalid> {
        let rules @ Rules { rows, cols, four_probability, .. } = position.rules();
        let loaded = self.solutions.iter().find(|solution| solution.is_for(rules));
        if rows * cols <= CELLS_ON_DEMAND {
            return Ok(loaded.cloned());
        }
        exact::Solver::new(rules, 1)
            .map_err(|why| Invalid::request(format!("bot: exact: {}", why.detail)))?;
        match loaded.cloned().or_else(|| built_in::solution(rules)) {
            Some(solution) if solution.reaches(position.board()) => Ok(Some(solution)),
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
