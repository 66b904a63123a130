//! A game as it stood after some of its moves.

use serde::Serialize;
use utoipa::ToSchema;

use super::game::HostedGame;

#[derive(Serialize, ToSchema)]
pub struct Progress {
    move_count: u64,
    score: u64,
    over: bool,
}

#[derive(Serialize)]
#[serde(bound = "")]
pub struct PastPosition<G: HostedGame> {
    #[serde(flatten)]
    progress: Progress,
    position: G::Snapshot,
}

impl<G: HostedGame> PastPosition<G> {
    pub fn new(position: &G, move_count: u64) -> Self {
        let progress = Progress { move_count, score: position.score(), over: position.is_over() };
        Self { progress, position: position.snapshot() }
    }
}
