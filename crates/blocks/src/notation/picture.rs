//! A field with the letter of the piece that filled each cell, for front ends to colour.

use crate::grid::cells::{Cells, ones};
use crate::grid::field::{Field, WIDEST};
use crate::grid::piece::Piece;
use crate::rules::Rules;

pub const EMPTY: u8 = b'.';

#[derive(Clone, Debug, PartialEq)]
pub struct Picture {
    pub(super) width: usize,
    /// From the bottom, up to the highest filled cell.
    pub(super) rows: Vec<[u8; WIDEST]>,
}

/// A field, with whatever its source says of the pieces to place on it.
pub struct Diagram {
    pub picture: Picture,
    pub piece: Option<String>,
    pub queue: Vec<String>,
    pub hold: Option<String>,
}

impl Picture {
    /// Reads rows, top first.
    pub(super) fn read(lines: &[String], rules: &Rules) -> Result<Self, String> {
        let (width, most) = (rules.width, rules.usable_rows());
        if lines.len() > most {
            return Err(format!(
                "it has {} rows, and these rules have room for {most}",
                lines.len()
            ));
        }
        let mut rows = Vec::new();
        for (number, line) in (1..).zip(lines) {
            let is_cell = |mark: char| mark == '.' || mark == '#' || mark.is_ascii_alphabetic();
            if let Some((column, mark)) = (1..).zip(line.chars()).find(|&(_, mark)| !is_cell(mark))
            {
                return Err(format!(
                    "row {number}, column {column}: {mark:?} is not a cell; write `.` for an empty one and `#` for a filled one"
                ));
            }
            if line.len() != width {
                return Err(format!(
                    "row {number} has {} cells, but the field is {width} wide",
                    line.len()
                ));
            }
            if !line.contains('.') {
                return Err(format!("row {number} is full, so it would have been cleared"));
            }
            let mut row = [EMPTY; WIDEST];
            row[..width].copy_from_slice(line.as_bytes());
            rows.push(row);
        }
        rows.reverse();
        let mut picture = Self { width, rows };
        picture.trim();
        Ok(picture)
    }

    fn trim(&mut self) {
        while self.rows.pop_if(|row| *row == [EMPTY; WIDEST]).is_some() {}
    }

    pub fn is_empty(&self) -> bool {
        self.rows.is_empty()
    }

    pub fn field(&self) -> Field {
        let mut field = Field::empty(self.width);
        for (y, row) in self.rows.iter().enumerate() {
            field
                .0
                .iter_mut()
                .zip(row)
                .for_each(|(column, &mark)| *column |= u64::from(mark != EMPTY) << y);
        }
        field
    }

    /// Follows [`Field::place`], which gave `cleared`.
    pub fn place(&mut self, cells: Cells, letter: u8, cleared: u64) {
        self.rows
            .resize(self.rows.len().max(usize::from(cells.y) + cells.height()), [EMPTY; WIDEST]);
        for [x, y] in cells.iter() {
            self.rows[usize::from(y)][usize::from(x)] = letter;
        }
        for (removed, row) in ones(cleared).enumerate() {
            self.rows.remove(row - removed);
        }
        self.trim();
    }

    /// With the piece placed, and any full rows cleared.
    pub fn after(&self, cells: Cells, piece: &Piece) -> Self {
        let mut after = self.clone();
        after.place(cells, piece.letter(), self.field().place(cells));
        after
    }

    /// Puts rows with one hole under the stack. Gives false if that pushed cells past the `limit` of
    /// rows, which are then lost.
    pub fn raise(&mut self, rows: u8, hole: u8, limit: usize) -> bool {
        let is_open = |x| x == usize::from(hole) || x >= self.width;
        let row = std::array::from_fn(|x| if is_open(x) { EMPTY } else { b'#' });
        self.rows.splice(..0, std::iter::repeat_n(row, rows.into()));
        let fits = self.rows.len() <= limit;
        self.rows.truncate(limit);
        self.trim();
        fits
    }

    /// Top first.
    pub fn lines(&self) -> Vec<String> {
        self.rows
            .iter()
            .rev()
            .map(|row| row[..self.width].iter().copied().map(char::from).collect())
            .collect()
    }
}
