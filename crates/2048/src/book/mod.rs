//! The book: exact play for the hardest parts of a 4×4 game.
//!
//! When the six largest tiles fill a corner block of 2×3 cells, only ten cells are left to play in,
//! and making the next tile can be solved exactly. The book keeps the boards that such play meets.

mod file;
mod goal;
mod lookup;
mod ranking;
mod risk;
mod selection;
mod solver;
mod table;
#[cfg(test)]
mod tests;

use std::io::{self, Read, Write};
use std::sync::LazyLock;

use tilewright_core::{Executor, Invalid, Stopped};

use self::goal::Goal;
pub(crate) use self::lookup::BookLookup;
use self::solver::SolvedGoal;
use self::table::GoalTable;
use crate::bitboard::Bitboard;
use crate::shape::Shape;

/// One table for each tile that can be made beside a block: 128, 256, 512 and 1024.
///
/// ```no_run
/// use tilewright_2048::book::Book;
/// use tilewright_2048::core::ThreadExecutor;
///
/// let mut book = Book::default();
/// while let Some(tile) = book.next_tile() {
///     let chance = book.add_table(&ThreadExecutor::new(4), &|_, _| {})?;
///     println!("a {tile} is made with a chance of {chance}");
/// }
/// book.write(std::fs::File::create("book.bin")?)?;
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Default)]
pub struct Book {
    tables: Vec<GoalTable>,
}

impl Book {
    /// The built-in book, unpacked on first use. It is solved for the standard odds, but helps under any.
    #[inline]
    pub(crate) fn for_shape(shape: Shape) -> Option<&'static Self> {
        static BOOK: LazyLock<Book> = LazyLock::new(|| {
            Book::read(tilewright_2048_book::BOOK).expect("the built-in book is whole")
        });
        (shape == Shape::STANDARD).then(|| &*BOOK)
    }

    /// Unpacks the built-in book now, if such a board has one.
    pub(crate) fn prepare(shape: Shape) {
        Self::for_shape(shape);
    }

    #[inline]
    pub(crate) fn lookup(&self, position: Bitboard) -> Option<BookLookup<'_>> {
        BookLookup::find(&self.tables, position)
    }

    /// The tile of the first table that it lacks.
    pub fn next_tile(&self) -> Option<u64> {
        Goal::ALL.get(self.tables.len()).map(|goal| 1 << goal.0)
    }

    /// Solves the table of [`Self::next_tile`], and gives the best chance of making that tile
    /// from the start. `watch` is told how many layers are done, and how many there are.
    ///
    /// # Panics
    ///
    /// If the book is whole.
    pub fn add_table(
        &mut self,
        executor: &dyn Executor,
        watch: &dyn Fn(usize, usize),
    ) -> Result<f64, Stopped> {
        let solved = SolvedGoal::new(Goal::ALL[self.tables.len()], executor, watch)?;
        self.tables.push(selection::select(&solved, solved.goal.coverage()));
        Ok(solved.chance_at_start())
    }

    /// How many boards it has.
    pub fn boards(&self) -> usize {
        self.tables.iter().map(|table| table.entries().len()).sum()
    }

    /// Saves it, whole or not.
    pub fn write(&self, file: impl Write) -> io::Result<()> {
        file::write(file, &self.tables)
    }

    /// Loads what [`Self::write`] saved.
    pub fn read(file: impl Read) -> Result<Self, Invalid> {
        file::read(file).map(|tables| Self { tables })
    }
}
