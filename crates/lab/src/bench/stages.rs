//! Where 4×4 games of 2048 are lost.
//!
//! A stage is the making of one more 512. How hard it is depends on how many cells the large tiles
//! take meanwhile, which is the count of ones in the stage's number.

use std::collections::BTreeMap;
use std::fmt;

use serde::{Deserialize, Serialize};
use tilewright_2048::{Board, Game, Twenty48};

use crate::numbers::grouped;

const LARGE_EXPONENT: u8 = 9;

/// The stages that one game played to their end.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Stages {
    first: u64,
    /// The one in which it was lost, or stopped.
    last: u64,
    is_lost: bool,
}

impl Stages {
    /// Nothing on another size than 4×4.
    pub fn between(start: &Twenty48, end: &Twenty48) -> Option<Self> {
        let (first, board) = (stage_of(start.board()), end.board());
        let stages = Self { first, last: stage_of(board).max(first), is_lost: end.is_over() };
        ((board.rows(), board.cols()) == (4, 4)).then_some(stages)
    }
}

/// A stage lasts until its 512 has merged as far as it can.
fn stage_of(board: &Board) -> u64 {
    let large = board.exponents().iter().filter_map(|tile| tile.checked_sub(LARGE_EXPONENT));
    let (sum, set) = large.fold((0, 0), |(sum, set), tile| (sum + (1 << tile), set | 1 << tile));
    if sum == set { sum } else { sum - 1 }
}

/// How the stages with one count of large tiles went.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct StageRisk {
    /// The tiles of 512 or more on the board, while one more 512 is made.
    pub large_tiles: u32,
    /// The stages that were passed or lost.
    pub played: u64,
    /// The games that ended in one.
    pub lost: u64,
    /// The share of them that were lost.
    pub risk: f64,
}

impl StageRisk {
    /// By the count of large tiles, ascending.
    pub(super) fn over(games: impl Iterator<Item = Stages>) -> Vec<Self> {
        let mut counts = BTreeMap::<u32, (u64, u64)>::new();
        for Stages { first, last, is_lost } in games {
            for stage in first..last + u64::from(is_lost) {
                let (played, lost) = counts.entry(stage.count_ones()).or_default();
                *played += 1;
                *lost += u64::from(stage == last);
            }
        }
        let risk = |(large_tiles, (played, lost))| Self {
            large_tiles,
            played,
            lost,
            risk: lost as f64 / played as f64,
        };
        counts.into_iter().map(risk).collect()
    }
}

impl fmt::Display for StageRisk {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let (percent, lost, played) = (100.0 * self.risk, grouped(self.lost), grouped(self.played));
        write!(out, "{} large     {percent:.2}% lost: {lost} of {played} stages", self.large_tiles)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn risks(start: &str, ends: &[&str]) -> Vec<(u32, u64, u64)> {
        let game = |text: &str| Twenty48::from(text.parse::<Board>().unwrap());
        let games = ends.iter().filter_map(|end| Stages::between(&game(start), &game(end)));
        let risks = StageRisk::over(games);
        risks.iter().map(|risk| (risk.large_tiles, risk.played, risk.lost)).collect()
    }

    const START: &str = "1024,2,0,0/0,0,0,0/0,0,0,0/0,0,0,2";

    #[test]
    fn a_lost_game_counts_each_stage_that_it_passed_and_the_one_that_it_lost() {
        let lost_with_2048_and_512 = "2048,512,4,2/2,4,2,4/4,2,4,2/2,4,2,4";
        assert_eq!(risks(START, &[lost_with_2048_and_512]), [(1, 2, 0), (2, 2, 1)]);
    }

    #[test]
    fn a_game_that_is_lost_before_its_large_tiles_merge_is_lost_in_the_stage_that_made_them() {
        let unmerged = "1024,2,1024,2/2,4,2,4/4,2,4,2/2,4,2,4";
        assert_eq!(risks(START, &[unmerged]), [(1, 1, 0), (2, 1, 1)]);
    }

    #[test]
    fn the_stage_in_which_a_game_was_stopped_does_not_count() {
        assert_eq!(risks(START, &[START, "1024,512,0,0/0,0,0,0/0,0,0,0/0,0,0,2"]), [(1, 1, 0)]);
    }

    #[test]
    fn other_sizes_have_no_stages() {
        assert_eq!(risks("2,0/0,2", &["2,4/4,2"]), []);
    }
}
