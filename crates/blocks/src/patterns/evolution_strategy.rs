//! The default recipe: an evolution strategy on the weights, while patterns come and go.
//!
//! Each round watches the parent play, to learn which changes matter. Then it drops a pattern that
//! the others can stand in for, adds new ones at a weight of 0, and moves all the weights towards
//! those of the fitter children, generation after generation.

use serde::{Deserialize, Serialize};
use tilewright_core::{GameRng, Stopped};

use super::axes::Axes;
use super::decisions::{Decisions, Sensitivity};
use super::pattern::Pattern;
use super::player::{MAX_PATTERNS, MAX_WEIGHT, Player};
use super::tournament::{Fitness, Outcome, Tournament};

const GENERATIONS: u64 = 8;
/// Twins differ from their parent in opposite ways.
const TWINS: usize = 8;
/// A child plays about this many moves, in as few games as that takes.
const MOVES_EACH: f64 = 300.0;
const MAX_GAMES: f64 = 8.0;

/// How far a child strays, as a share of the margins by which its parent chooses: at first, and at last.
const STEP_SIZE: [f64; 2] = [0.4, 0.2];
const STEP_SIZE_HALVED: f64 = 30.0;
const RATE: f64 = 0.5;
const RATE_SETTLING: f64 = 50.0;
/// The champion is the parent's mean over about this last share of the rounds.
const REMEMBERED: f64 = 0.125;
/// Only the weights' ratios matter, so their root mean square is kept at this.
const TYPICAL_WEIGHT: f64 = 1000.0;

const MAX_NEW_PATTERNS: usize = 4;
const TRIES_EACH: usize = 4;
/// A new pattern has this many rounds to find its weight.
const PROBATION: u64 = 8;
/// What each cell leaves of a new pattern's appeal. Small patterns say more that is of use.
const CELL_DISCOUNT: f64 = 0.3;

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Gene {
    /// None for the height of a move.
    pattern: Option<Pattern>,
    weight: f64,
    mean_weight: f64,
    born: u64,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct EvolutionStrategy {
    #[serde(deserialize_with = "sound_genes")]
    genes: Vec<Gene>,
    rounds: u64,
    /// Of a game in the last round.
    mean_moves: f64,
}

fn sound_genes<'de, D: serde::Deserializer<'de>>(genes: D) -> Result<Vec<Gene>, D::Error> {
    let is_sound = |gene: &Gene| gene.weight.abs().max(gene.mean_weight.abs()) <= MAX_WEIGHT.into();
    Some(Vec::<Gene>::deserialize(genes)?)
        .filter(|genes| {
            let count = patterns_of(genes).count();
            (1..=MAX_PATTERNS).contains(&count)
                && genes.len() <= count + 1
                && genes.iter().all(is_sound)
        })
        .ok_or_else(|| serde::de::Error::custom("its patterns are too many, too few or too heavy"))
}

fn patterns_of(genes: &[Gene]) -> impl Iterator<Item = Pattern> {
    genes.iter().filter_map(|gene| gene.pattern)
}

impl EvolutionStrategy {
    pub fn new() -> Self {
        let gene = |(pattern, weight): (Pattern, i32)| Gene {
            pattern: Some(pattern),
            weight: weight.into(),
            mean_weight: weight.into(),
            born: 0,
        };
        Self {
            genes: Player::ancestor().patterns().map(gene).collect(),
            rounds: 0,
            mean_moves: 1.0,
        }
    }

    pub fn champion(&self) -> Player {
        self.player(|place| self.genes[place].mean_weight)
    }

    fn child(&self, change: impl Fn(usize) -> f64) -> Player {
        self.player(|place| self.genes[place].weight + change(place))
    }

    fn player(&self, weight: impl Fn(usize) -> f64) -> Player {
        let patterns = || self.genes.iter().map(|gene| gene.pattern);
        let height = patterns().position(|own| own.is_none());
        Player::new(patterns().enumerate().filter_map(|(place, own)| Some((own?, weight(place)))))
            .with_height_weight(height.map_or(0.0, &weight))
    }

    fn add_gene(&mut self, pattern: Option<Pattern>) {
        self.genes.push(Gene { pattern, weight: 0.0, mean_weight: 0.0, born: self.rounds });
    }

    pub fn breed(
        &mut self,
        tournament: &Tournament,
        most_patterns: usize,
        rng: &mut GameRng,
    ) -> Result<Outcome, Stopped> {
        let mut next = self.clone();
        let axes = next.renew_patterns(tournament, most_patterns, rng)?;
        let games = (MOVES_EACH / self.mean_moves.max(1.0)).round().clamp(1.0, MAX_GAMES) as u64;
        let mut outcome = Outcome { fitness: Vec::new(), games };
        for generation in 0..GENERATIONS {
            let tournament = Tournament {
                seed: tournament.seed.wrapping_add(generation * games),
                ..*tournament
            };
            outcome.fitness.extend(next.run_generation(&axes, &tournament, games, rng)?);
        }
        next.end_round(outcome.mean_moves());
        *self = next;
        Ok(outcome)
    }

    fn renew_patterns(
        &mut self,
        tournament: &Tournament,
        most_patterns: usize,
        rng: &mut GameRng,
    ) -> Result<Axes, Stopped> {
        if self.genes.iter().all(|gene| gene.pattern.is_some()) {
            self.add_gene(None);
        }
        let mut patterns: Vec<_> = patterns_of(&self.genes).collect();
        let known = patterns.len();
        let places = most_patterns.saturating_sub(known).clamp(1, MAX_NEW_PATTERNS);
        for _ in 0..places * TRIES_EACH {
            let [a, b, c] = [(); 3].map(|()| patterns[rng.draw().below(known)]);
            let smallest =
                [b, c].into_iter().fold(a, |a, b| if b.size() < a.size() { b } else { a });
            patterns.push(smallest.varied(rng));
        }
        let fresh = patterns.split_off(known);
        let genes = self.genes.iter().map(|gene| gene.pattern);
        let all: Vec<_> = genes.chain(fresh.iter().copied().map(Some)).collect();
        let mut sensitivities =
            Decisions::watch(&self.child(|_| 0.0), tournament)?.sensitivities(&all, tournament)?;
        let mut candidates: Vec<(Pattern, Sensitivity)> =
            fresh.into_iter().zip(sensitivities.drain(self.genes.len()..)).collect();

        let mut axes = Axes::new(sensitivities);
        if known >= most_patterns {
            axes = self.drop_a_pattern(axes);
        }
        for _ in 0..places.min(most_patterns.saturating_sub(patterns_of(&self.genes).count())) {
            candidates.retain(|(own, _)| patterns_of(&self.genes).all(|known| known != *own));
            let appeals =
                candidates.iter().enumerate().filter_map(|(place, (pattern, sensitivity))| {
                    Some((place, axes.novelty(sensitivity)? * CELL_DISCOUNT.powi(pattern.size())))
                });
            let Some((place, _)) = appeals.max_by(|a, b| a.1.total_cmp(&b.1)) else { break };
            let (pattern, sensitivity) = candidates.swap_remove(place);
            axes.add(sensitivity);
            self.add_gene(Some(pattern));
        }
        Ok(axes)
    }

    /// Drops the one that is least missed, if any of the least missed third has had its chance.
    fn drop_a_pattern(&mut self, axes: Axes) -> Axes {
        let loss = |(place, gene): (usize, &Gene)| {
            (place, gene.weight.powi(2) * axes.gentlest_change(place).1)
        };
        let mut losses: Vec<_> =
            self.genes.iter().enumerate().filter(|own| own.1.pattern.is_some()).map(loss).collect();
        losses.sort_by(|a, b| a.1.total_cmp(&b.1));
        let mut least = losses[..losses.len() / 3].iter().map(|&(place, _)| place);
        let is_tried =
            |&place: &usize| self.rounds.saturating_sub(self.genes[place].born) >= PROBATION;
        let Some(place) = least.find(is_tried) else { return axes };
        let dropped = self.genes[place];
        for (gene, share) in self.genes.iter_mut().zip(axes.gentlest_change(place).0) {
            gene.weight -= share * dropped.weight;
            gene.mean_weight -= share * dropped.mean_weight;
        }
        self.genes.remove(place);
        axes.without(place)
    }

    fn run_generation(
        &mut self,
        axes: &Axes,
        tournament: &Tournament,
        games: u64,
        rng: &mut GameRng,
    ) -> Result<Vec<Fitness>, Stopped> {
        let (age, [first, last]) = (self.rounds as f64, STEP_SIZE);
        let step_size = last + (first - last) / (1.0 + age / STEP_SIZE_HALVED);
        let spread = step_size / (self.genes.len() as f64).sqrt();
        let changes = [(); TWINS].map(|()| axes.change(|_| spread * rng.normal()));
        let twins =
            |change: &Vec<f64>| [1.0, -1.0].map(|sign| self.child(|place| sign * change[place]));
        let fitness = tournament.hold(changes.each_ref().map(twins).as_flattened(), games)?;

        // By rank, since scores have any scale and a long tail.
        let standing = |own: &Fitness| {
            let wins: f64 = fitness.iter().map(|other| f64::from(own.cmp(other) as i8)).sum();
            wins / fitness.len() as f64
        };
        let rate = RATE / (1.0 + age / RATE_SETTLING).sqrt() / TWINS as f64;
        for (change, [one, other]) in changes.iter().zip(fitness.as_chunks().0) {
            let step = rate * (standing(one) - standing(other));
            self.genes.iter_mut().zip(change).for_each(|(gene, part)| gene.weight += step * part);
        }
        Ok(fitness)
    }

    fn end_round(&mut self, mean_moves: f64) {
        let squares: f64 = self.genes.iter().map(|gene| gene.weight.powi(2)).sum();
        let scale = TYPICAL_WEIGHT / (squares / self.genes.len() as f64).sqrt().max(1e-9);
        let memory = 1.0 + REMEMBERED * self.rounds as f64;
        for gene in &mut self.genes {
            gene.weight *= scale;
            gene.mean_weight += (gene.weight - gene.mean_weight) / memory;
        }
        (self.rounds, self.mean_moves) = (self.rounds.saturating_add(1), mean_moves);
    }
}
