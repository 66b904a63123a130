//! Colour for boards in a terminal.

use std::io::{self, IsTerminal};

use crossterm::style::{Color, Stylize};
use tilewright_2048::{Board, picture};

/// Backgrounds from the 256-colour palette, from 2 upwards, all light enough for black text.
const TILE_COLOURS: [u8; 14] = [255, 230, 223, 216, 209, 211, 177, 147, 117, 80, 78, 149, 220, 207];

/// The board's picture, in colour if stdout is a terminal. crossterm honours `NO_COLOR`.
pub fn painted(board: &Board) -> String {
    let in_colour = io::stdout().is_terminal();
    picture(board, |exponent, text| {
        if exponent == 0 || !in_colour {
            return text;
        }
        let background = TILE_COLOURS[usize::from(exponent - 1) % TILE_COLOURS.len()];
        text.with(Color::AnsiValue(16)).on(Color::AnsiValue(background)).to_string()
    })
}
