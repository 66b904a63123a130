//! The players of either recipe.

use serde::{Deserialize, Serialize};
use tilewright_core::{GameRng, Stopped};

use super::evolution_strategy::EvolutionStrategy;
use super::player::Player;
use super::steady_state::SteadyStateGa;
use super::tournament::{Outcome, Tournament};

/// How players are bred.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema))]
#[serde(rename_all = "lowercase")]
pub enum Recipe {
    /// One parent and many children, whose results steer all its weights at once.
    #[default]
    #[serde(alias = "default")]
    Guided,
    /// Eight players, of which the worst gives way to a child of the best two.
    Original,
}

/// The state of breeding, by its [`Recipe`].
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Population {
    /// Under [`Recipe::Guided`].
    Guided(EvolutionStrategy),
    /// Under [`Recipe::Original`].
    Original(Box<SteadyStateGa>),
}

impl Population {
    /// Before any round.
    pub fn new(recipe: Recipe) -> Self {
        match recipe {
            Recipe::Guided => Self::Guided(EvolutionStrategy::new()),
            Recipe::Original => Self::Original(SteadyStateGa::new().into()),
        }
    }

    /// Plays one round, and gives how its games went. If it is stopped, nothing changes.
    pub fn breed(
        &mut self,
        tournament: &Tournament,
        most_patterns: usize,
        rng: &mut GameRng,
    ) -> Result<Outcome, Stopped> {
        match self {
            Self::Guided(evolution_strategy) => {
                evolution_strategy.breed(tournament, most_patterns, rng)
            }
            Self::Original(steady_state) => steady_state.breed(tournament, most_patterns, rng),
        }
    }

    /// The best player so far.
    pub fn champion(&self) -> Player {
        match self {
            Self::Guided(evolution_strategy) => evolution_strategy.champion(),
            Self::Original(steady_state) => steady_state.champion(),
        }
    }
}
