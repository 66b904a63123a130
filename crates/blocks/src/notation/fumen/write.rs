//! Writing fumens, which the `fumen` crate encodes.

use fumen::{CellColor, Fumen};

use super::marks::{COLOURS, PIECES, ROTATIONS, ROWS, WIDTH};
use crate::grid::cells::Cells;
use crate::grid::piece::Piece;
use crate::notation::picture::Picture;

/// A fumen with a page for each placement. It leaves out what is above a fumen's 23 rows.
pub struct Pages(Fumen);

impl Pages {
    /// Nothing unless the field is 10 wide.
    pub fn new(width: usize) -> Option<Self> {
        (width == WIDTH).then(|| Self(Fumen::default()))
    }

    /// A piece that fumens do not have is drawn into the field.
    pub fn add(&mut self, picture: &Picture, piece: &Piece, cells: Cells) {
        let is_inside = usize::from(cells.y) + cells.height() <= ROWS;
        let kind = PIECES.iter().find(|(name, _)| piece.is_standard && *name == &piece.name);
        let facing = piece.facings.iter().position(|own| own.shape == cells.at(0, 0));
        let page = self.add_field(picture);
        match kind.zip(facing).filter(|_| is_inside) {
            Some((&(_, kind), facing)) => {
                let [dx, dy] = piece.centre(facing);
                let (x, y) = ((cells.x + dx).into(), (cells.y + dy).into());
                page.piece = Some(fumen::Piece { kind, rotation: ROTATIONS[facing], x, y });
            }
            None => {
                for [x, y] in cells.iter().filter(|&[_, y]| usize::from(y) < ROWS) {
                    page.field[usize::from(y)][usize::from(x)] = colour(piece.letter());
                }
            }
        }
    }

    /// Ends with a page of the field that is left.
    pub fn finish(mut self, picture: &Picture) -> String {
        self.add_field(picture);
        self.0.encode()
    }

    fn add_field(&mut self, picture: &Picture) -> &mut fumen::Page {
        let page = self.0.add_page();
        let mark = |x, y: usize| picture.rows.get(y).map(|row| row[x]);
        page.field = std::array::from_fn(|y| {
            std::array::from_fn(|x| mark(x, y).map_or(CellColor::Empty, colour))
        });
        page
    }
}

fn colour(mark: u8) -> CellColor {
    COLOURS.iter().find(|(own, _)| *own == mark).map_or(CellColor::Grey, |&(_, colour)| colour)
}

impl Picture {
    /// Nothing if the field is not 10 wide, or is filled above row 22.
    pub fn fumen(&self) -> Option<String> {
        Some(Pages::new(self.width).filter(|_| self.rows.len() <= ROWS)?.finish(self))
    }
}
