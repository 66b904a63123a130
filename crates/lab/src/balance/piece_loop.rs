//! Loops that know the piece but not the field: each kind of piece goes round a cycle of its own.

use std::collections::BTreeMap;
use std::fmt;

use serde::{Deserialize, Serialize};
use tilewright_blocks::Rules;
use tilewright_core::{Executor, Seed, Stopped};

use super::aim::{Aim, Blind, repeated};
use super::games::Games;
use super::packing::Packing;

/// In one piece's cycle.
const LONGEST: usize = 24;
const GAMES: usize = 8;

/// Each piece's aims, by its name.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct PieceLoop(BTreeMap<String, Vec<Aim>>);

impl Blind for PieceLoop {
    fn aimer(&self) -> impl FnMut(&str) -> Aim {
        let mut cycles: BTreeMap<_, _> =
            self.0.iter().map(|(name, aims)| (name.as_str(), repeated(aims))).collect();
        move |name| cycles.get_mut(name).map(|next| next()).unwrap_or_default()
    }
}

impl PieceLoop {
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Packs a fresh loop of each promising length, and becomes whichever lasts longest in real games.
    pub fn improve(&mut self, games: &Games, executor: &dyn Executor) -> Result<(), Stopped> {
        let (games, lengths) = (games.first(GAMES), lengths(&games.rules));
        let found = executor.map(1 + lengths.len(), |index, control| {
            let own = match lengths.get(index) {
                None => self.clone(),
                Some(&length) => {
                    let rng = &mut Seed::from(games.seed).for_move(index as u64);
                    let aims = Packing::new(&games, length).anneal(rng, control)?;
                    Self(games.rules.shapes().map(|(name, _)| name.into()).zip(aims).collect())
                }
            };
            let (score, moves) = own.totals(&games, control)?;
            Ok(((moves, score), own))
        })?;
        // Of equals, the last: the loop in hand stays until it is beaten.
        let found = found.into_iter().filter(|(_, own)| !own.is_empty());
        *self = found.max_by_key(|(fitness, _)| *fitness).expect("there are lengths").1;
        Ok(())
    }
}

/// A loop can last for ever only if its pieces fill whole rows. A short one may outlast a game all the same.
fn lengths(rules: &Rules) -> Vec<usize> {
    let cells: usize = rules.shapes().map(|(_, [shape, ..])| shape.iter().count()).sum();
    let whole = (3..=LONGEST).filter(|length| (length * cells).is_multiple_of(rules.width));
    [1, 2].into_iter().chain(whole.take(4)).collect()
}

impl fmt::Display for PieceLoop {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let cycle = |(name, aims): (&String, &Vec<Aim>)| {
            format!("{name} at {}", aims.iter().map(Aim::to_string).collect::<Vec<_>>().join(", "))
        };
        let cycles: Vec<_> = self.0.iter().map(cycle).collect();
        write!(out, "drop each kind of piece at its own columns in turn: {}", cycles.join("; "))
    }
}
