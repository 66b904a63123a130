//! The legal moves of a position, which the server has no route for.

use serde::Serialize;
use tilewright_2048::{Direction, Twenty48};
use tilewright_blocks::{ActionSet, Blocks, NumberedGame, RankedMove};
use tilewright_core::{Choice, SearchLimits};
use tilewright_hosted::HostedGame;

pub trait ListedGame: HostedGame {
    /// A move as Python is shown it.
    type Described: Serialize;

    fn legal_moves(&self) -> Vec<Self::Move>;
    fn describe_moves(&self, moves: Vec<Self::Move>) -> Vec<Self::Described>;
}

impl ListedGame for Twenty48 {
    type Described = Direction;

    fn legal_moves(&self) -> Vec<Direction> {
        self.board().legal_moves().collect()
    }

    fn describe_moves(&self, moves: Vec<Direction>) -> Vec<Direction> {
        moves
    }
}

impl ListedGame for Blocks {
    type Described = RankedMove;

    fn legal_moves(&self) -> Vec<Self::Move> {
        let game = NumberedGame::new(self.clone(), ActionSet::Placements);
        game.moves().map(|(_, action)| action).collect()
    }

    fn describe_moves(&self, moves: Vec<Self::Move>) -> Vec<RankedMove> {
        let choices: Vec<_> =
            moves.into_iter().map(|action| Choice { action, value: 0.0 }).collect();
        self.describe(&choices, false, &SearchLimits::default())
    }
}
