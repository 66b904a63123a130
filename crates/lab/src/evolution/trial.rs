//! A point on the learning curve: the champion's fresh games under the rules as they were given.

use serde::{Deserialize, Serialize};
use tilewright_blocks::patterns::{Field, PatternEvaluator, Player, Scratch};
use tilewright_core::{Executor, Game, Sample, Stopped};

use super::arena::Arena;

/// A trial's game is stopped here, if nothing else ends it.
pub const MAX_PIECES: u64 = 50_000;
const GAMES_AT_ONCE: usize = 4;
const MAX_GAMES: usize = 400;

/// The champion's fresh games, at one point of a run.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema), schema(as = EvolutionTrial))]
#[serde(deny_unknown_fields)]
pub struct Trial {
    /// When it was held.
    pub round: u64,
    /// When it was held.
    pub seconds: f64,
    /// How many the champion had.
    pub patterns: usize,
    /// How many it played.
    pub games: usize,
    /// Of a game.
    pub mean_score: f64,
    /// Half the width of the mean score's 95% interval.
    pub ci95: f64,
    /// Of a game.
    pub mean_lines: f64,
    /// Of a game.
    pub mean_pieces: f64,
    /// The games that reached the piece limit.
    pub survived: usize,
}

impl Trial {
    /// Plays until it has placed about that many pieces. The caller fills in when it was held.
    pub(super) fn hold(
        player: &Player,
        (arena, seed): (&Arena, u64),
        pieces: u64,
        executor: &dyn Executor,
    ) -> Result<Self, Stopped> {
        let (evaluator, mut ends) = (PatternEvaluator::new(player), Vec::<[u64; 4]>::new());
        while ends.len() < MAX_GAMES && ends.iter().map(|end| end[2]).sum::<u64>() <= pieces {
            let first = seed.wrapping_add(ends.len() as u64);
            ends.extend(executor.map(GAMES_AT_ONCE, |game, control| {
                let mut scratch = Scratch::default();
                let mut choose = |before: &Field, afters: &[Field]| {
                    evaluator.choose(before, afters, &mut scratch)
                };
                let seed = first.wrapping_add(game as u64);
                let (end, pieces) = arena.finish(seed, &mut choose, control)?;
                Ok([end.score(), end.lines(), pieces, u64::from(!end.has_topped_out())])
            })?);
        }
        let [score, lines, pieces, survival] = [0, 1, 2, 3].map(|figure| {
            Sample::of(&ends.iter().map(|end| end[figure] as f64).collect::<Vec<_>>())
                .expect("it has played")
        });
        Ok(Self {
            round: 0,
            seconds: 0.0,
            patterns: player.patterns().len(),
            games: ends.len(),
            mean_score: score.mean,
            ci95: score.ci95.unwrap_or_default(),
            mean_lines: lines.mean,
            mean_pieces: pieces.mean,
            survived: (survival.mean * ends.len() as f64).round() as usize,
        })
    }
}
