//! What the server needs of a game, beyond its rules.

mod packed_replay;

pub use packed_replay::PackedReplay;
use tilewright_2048::Twenty48;
use tilewright_blocks::Blocks;
pub use tilewright_core::{Answer, ChanceSource, Entry, Fields, Timeline, Unresolved, read_log};
use tilewright_core::{Game, Invalid};

pub type QueryOf<G> = <G as Game>::Query;

pub fn position_of<G: HostedGame>(query: QueryOf<G>) -> Result<G, Invalid> {
    G::from_query(query)
}

pub trait HostedGame: Game {}

impl HostedGame for Twenty48 {}
impl HostedGame for Blocks {}
