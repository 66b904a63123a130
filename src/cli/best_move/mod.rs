//! `tilewright best-move`

mod blocks;
mod search;
mod twenty48;

use clap::Subcommand;

use super::Failure;

#[derive(Subcommand)]
pub enum BestMove {
    /// Rank the moves of a 2048 board
    #[command(name = "2048")]
    Twenty48(twenty48::BoardQuery),
    /// Rank the placements of a piece on a field of blocks
    Blocks(blocks::FieldQuery),
}

impl BestMove {
    pub fn run(self) -> Result<(), Failure> {
        match self {
            Self::Twenty48(query) => query.run(),
            Self::Blocks(query) => query.run(),
        }
    }
}
