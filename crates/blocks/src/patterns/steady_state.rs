//! The original recipe: eight players, one game each, and the child of the best two replaces the worst.

use serde::{Deserialize, Serialize};
use tilewright_core::{GameRng, Invalid, Stopped};

use super::pattern::Pattern;
use super::player::{Player, Weighted};
use super::tournament::{Outcome, Tournament};

const PLAYERS: usize = 8;
/// Of a new pattern in a child, and then of one more.
const ADDITION_ODDS: f64 = 0.4;
/// The spread of a new pattern's weight, beside the ancestor's weights of 100.
const ADDITION_SPREAD: f64 = 100.0;
/// For each pattern of a child.
const REWEIGHTING_ODDS: f64 = 0.15;
const REWEIGHTING_SPREAD: f64 = 0.4;
const RESHAPING_ODDS: f64 = 0.01;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct SteadyStateGa {
    /// Best first, by the last round; then the child that has yet to play.
    players: [Member; PLAYERS],
}

/// This recipe gives height no weight, so a checkpoint has only a player's patterns.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "Vec<Weighted>", into = "Vec<Weighted>")]
struct Member(Player);

impl TryFrom<Vec<Weighted>> for Member {
    type Error = Invalid;

    fn try_from(patterns: Vec<Weighted>) -> Result<Self, Invalid> {
        patterns.try_into().map(Self)
    }
}

impl From<Member> for Vec<Weighted> {
    fn from(member: Member) -> Self {
        member.0.patterns().map(|(rows, weight)| Weighted { rows, weight }).collect()
    }
}

impl SteadyStateGa {
    pub fn new() -> Self {
        Self { players: std::array::from_fn(|_| Member(Player::ancestor())) }
    }

    pub fn champion(&self) -> Player {
        self.players[0].0.clone()
    }

    pub fn breed(
        &mut self,
        tournament: &Tournament,
        most_patterns: usize,
        rng: &mut GameRng,
    ) -> Result<Outcome, Stopped> {
        let fitness = tournament.hold(&self.players.clone().map(|own| own.0), 1)?;
        let mut order: [usize; PLAYERS] = std::array::from_fn(|place| place);
        order.sort_by_key(|&place| std::cmp::Reverse(fitness[place]));
        self.players = order.map(|place| self.players[place].clone());
        self.players[PLAYERS - 1] =
            Member(child_of([&self.players[0].0, &self.players[1].0], most_patterns, rng));
        Ok(Outcome { fitness, games: 1 })
    }
}

/// Half of the patterns from each parent. A pattern that both have is always passed on.
fn child_of(parents: [&Player; 2], most_patterns: usize, rng: &mut GameRng) -> Player {
    let weight_in = |parent: &Player, pattern| {
        parent.patterns().find(|&(own, _)| own == pattern).map(|(_, weight)| f64::from(weight))
    };
    let mut known: Vec<Pattern> =
        parents.iter().flat_map(|parent| parent.patterns().map(|(pattern, _)| pattern)).collect();
    known.sort();
    known.dedup();
    let mut patterns = Vec::new();
    for &pattern in &known {
        let Some(mut weight) = weight_in(parents[rng.draw().below(2)], pattern) else { continue };
        if rng.happens(REWEIGHTING_ODDS) {
            weight *= (REWEIGHTING_SPREAD * rng.normal()).exp();
        }
        let is_reshaped = rng.happens(RESHAPING_ODDS);
        patterns.push((if is_reshaped { pattern.varied(rng) } else { pattern }, weight));
    }
    while patterns.is_empty() || rng.happens(ADDITION_ODDS) {
        let pattern = known[rng.draw().below(known.len())].varied(rng);
        patterns.push((pattern, ADDITION_SPREAD * rng.normal()));
    }
    while patterns.len() > most_patterns {
        patterns.swap_remove(rng.draw().below(patterns.len()));
    }
    Player::new(patterns)
}
