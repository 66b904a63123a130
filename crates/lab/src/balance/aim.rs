//! Moves that are chosen with no look at the field.

use std::fmt;

use serde::{Deserialize, Serialize};
use tilewright_blocks::Blocks;
use tilewright_core::{Game, SearchControl, Stopped};

use super::games::Games;

/// So many clockwise turns, and then a drop with the piece's leftmost cell in that column.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Aim {
    pub turns: u8,
    pub column: u8,
}

impl fmt::Display for Aim {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let turned = ["", " turned right", " upside down", " turned left"];
        write!(out, "{}{}", u16::from(self.column) + 1, turned[usize::from(self.turns % 4)])
    }
}

/// A strategy that is blind to the field.
pub trait Blind {
    /// For one game: is told each piece by its name, and aims it.
    fn aimer(&self) -> impl FnMut(&str) -> Aim;

    /// The total score and the total moves of some games.
    fn totals(&self, games: &Games, control: &dyn SearchControl) -> Result<(u64, u64), Stopped> {
        let (mut score, mut moves) = (0, 0);
        for game in 0..games.count {
            let ((mut game, mut rng), mut aim) = (games.start(game), self.aimer());
            let mut play = |game: &mut Blocks| {
                let Aim { turns, column } = aim(game.piece_in_hand());
                game.play_nearest(turns, column, &mut rng)
            };
            moves += (0..games.max_pieces).take_while(|_| play(&mut game)).count() as u64;
            score += game.score();
            control.proceed().then_some(()).ok_or(Stopped)?;
        }
        Ok((score, moves))
    }
}

/// The aims of a cycle, without end.
pub fn repeated(aims: &[Aim]) -> impl FnMut() -> Aim {
    let mut aims = aims.iter().cycle();
    move || aims.next().copied().unwrap_or_default()
}
