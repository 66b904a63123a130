//! The choices that a player has faced, which show how much a change to it would alter its play.

use std::cmp::Reverse;

use tilewright_core::{GameRng, Seed, Stopped};

use super::evaluator::{PatternEvaluator, Scratch};
use super::pattern::{Pattern, Window};
use super::player::Player;
use super::tournament::Tournament;
use super::windows::{Field, Region};

/// The watching is split this many ways, however many threads there are.
const PARTS: usize = 4;
const MOVES_IN_PART: usize = 250;
/// Added to each margin, as a share of their mean, so that near ties do not count for everything.
const CUSHION: f64 = 0.3;

/// How far a unit of one pattern's weight would move each decision, as a share of its margin.
pub type Sensitivity = Vec<f32>;

/// A field that the player chose, and one that it passed over.
struct Decision {
    /// The windows in which they differ.
    windows: Vec<[Window; 2]>,
    /// How much higher the chosen change lies.
    height: f64,
    margin: f64,
}

pub struct Decisions(Vec<Decision>);

impl Decisions {
    pub fn watch(player: &Player, tournament: &Tournament) -> Result<Self, Stopped> {
        let evaluator = PatternEvaluator::new(player);
        let parts = tournament.executor.map(PARTS, |part, control| {
            let (mut scratch, mut found, mut moves) = (Scratch::default(), Vec::new(), 0);
            for game in 0..MOVES_IN_PART {
                let seed = tournament.seed.wrapping_sub((1 + part + PARTS * game) as u64);
                let mut rng = Seed::from(seed).for_move(0);
                let mut choose = |before: &Field, afters: &[Field]| {
                    let evaluations = evaluator.evaluate(before, afters, &mut scratch);
                    let mut order: Vec<_> = (0..afters.len()).collect();
                    order.sort_by_key(|&place| Reverse(evaluations[place]));
                    let best = *order.first().filter(|_| moves < MOVES_IN_PART)?;
                    moves += 1;
                    found.extend(rivals(&order, &mut rng).map(|rival| Decision {
                        windows: differences(&afters[best], &afters[rival]),
                        height: (evaluations[rival].lowness - evaluations[best].lowness) as f64,
                        margin: (evaluations[best].gain - evaluations[rival].gain) as f64,
                    }));
                    Some(best)
                };
                tournament.arena.play(seed, &mut choose, control)?;
                if moves == MOVES_IN_PART {
                    break;
                }
            }
            Ok(found)
        })?;
        Ok(Self(parts.into_iter().flatten().collect()))
    }

    /// Of each pattern's weight, or with no pattern, of the height's.
    pub fn sensitivities(
        &self,
        patterns: &[Option<Pattern>],
        tournament: &Tournament,
    ) -> Result<Vec<Sensitivity>, Stopped> {
        let count = self.0.len().max(1) as f64;
        let mean_margin = self.0.iter().map(|decision| decision.margin).sum::<f64>() / count;
        let cushion = (CUSHION * mean_margin).max(1.0);
        tournament.executor.map(patterns.len(), |place, _| {
            let images: Vec<_> = patterns[place].into_iter().flat_map(Pattern::images).collect();
            let sensitivity = |Decision { windows, height, margin }: &Decision| {
                let mut lead = 0_i16;
                for &(cells, filled) in &images {
                    let count = |window: Window| i16::from(window & cells == filled);
                    for &[chosen, rival] in windows {
                        lead = lead.wrapping_add(count(chosen).wrapping_sub(count(rival)));
                    }
                }
                let lead = if images.is_empty() { *height } else { lead.into() };
                (lead / (margin + cushion) / count.sqrt()) as f32
            };
            Ok(self.0.iter().map(sensitivity).collect())
        })
    }
}

/// A close rival of the best, and any other.
fn rivals(order: &[usize], rng: &mut GameRng) -> impl Iterator<Item = usize> {
    let others = order.len() - 1;
    let places = [others.min(3), others].map(|among| 1 + rng.draw().below(among));
    places.into_iter().filter_map(|place| order.get(place).copied())
}

fn differences(chosen: &Field, rival: &Field) -> Vec<[Window; 2]> {
    let (region, mut windows, mut place) = (Region::of_change(chosen, rival), Vec::new(), 0);
    region.scan(chosen, |_, _, window| windows.push([window; 2]));
    region.scan(rival, |_, _, window| {
        windows[place][1] = window;
        place += 1;
    });
    windows.retain(|[chosen, rival]| chosen != rival);
    windows
}
