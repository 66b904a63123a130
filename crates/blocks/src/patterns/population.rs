//! The players of either recipe.

use serde::{Deserialize, Serialize};
use tilewright_core::{GameRng, Stopped};

use super::contest::{Contest, Outcome};
use super::flock::Flock;
use super::lineage::Lineage;
use super::player::Player;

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

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Population {
    Guided(Lineage),
    Original(Box<Flock>),
}

impl Population {
    pub fn new(recipe: Recipe) -> Self {
        match recipe {
            Recipe::Guided => Self::Guided(Lineage::new()),
            Recipe::Original => Self::Original(Flock::new().into()),
        }
    }

    /// Plays one round, and gives how its games went. If it is stopped, nothing changes.
    pub fn breed(
        &mut self,
        contest: &Contest,
        most_patterns: usize,
        rng: &mut GameRng,
    ) -> Result<Outcome, Stopped> {
        match self {
            Self::Guided(lineage) => lineage.breed(contest, most_patterns, rng),
            Self::Original(flock) => flock.breed(contest, most_patterns, rng),
        }
    }

    pub fn champion(&self) -> Player {
        match self {
            Self::Guided(lineage) => lineage.champion(),
            Self::Original(flock) => flock.champion(),
        }
    }
}
