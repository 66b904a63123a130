//! Moves as Python is shown them, with no bot's values.

use serde::Serialize;
use tilewright_2048::{Direction, Twenty48};
use tilewright_blocks::{Blocks, RankedMove};
use tilewright_core::{Choice, SearchLimits};
use tilewright_hosted::HostedGame;

pub trait ListedGame: HostedGame {
    /// A move as Python is shown it.
    type Described: Serialize;

    fn describe_moves(&self, moves: Vec<Self::Move>) -> Vec<Self::Described>;
}

impl ListedGame for Twenty48 {
    type Described = Direction;

    fn describe_moves(&self, moves: Vec<Direction>) -> Vec<Direction> {
        moves
    }
}

impl ListedGame for Blocks {
    type Described = RankedMove;

    fn describe_moves(&self, moves: Vec<Self::Move>) -> Vec<RankedMove> {
        let choices: Vec<_> =
            moves.into_iter().map(|action| Choice { action, value: 0.0 }).collect();
        self.describe(&choices, false, &SearchLimits::default())
    }
}
