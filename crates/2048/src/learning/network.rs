//! A model unpacked for play.

use std::io::{self, BufRead, BufReader, Read};
use std::sync::atomic::{AtomicU32, Ordering::Relaxed};

use tilewright_core::Invalid;

use super::logistic::logistic;
use super::model::{FIRST_VERSION, KIND, Variant};
use super::oriented::Oriented;
use super::symmetric::Symmetric;
use crate::Rules;
use crate::bitboard::Bitboard;
use crate::book::{Book, BookLookup};
use crate::shape::Shape;

/// A trained n-tuple network, ready to play on one size of board. It takes 64 MiB, or 128 MiB if
/// its model is of version 1.
pub struct Network {
    pub(crate) shape: Shape,
    /// Tells it from every other network of the process, and is never 0.
    pub(super) id: u32,
    tables: Tables,
}

enum Tables {
    Symmetric(Symmetric),
    Oriented(Box<Oriented>),
}

impl Network {
    /// Unpacks a model, unless it would take more than `max_bytes` in memory.
    pub fn read(file: impl Read, max_bytes: usize) -> Result<Self, Invalid> {
        let room_for = |bytes| match bytes <= max_bytes {
            true => Ok(()),
            false => Err(io::Error::from(io::ErrorKind::OutOfMemory)),
        };
        let mut file = BufReader::new(file);
        if FIRST_VERSION.is_header_of(file.fill_buf().unwrap_or_default()) {
            return FIRST_VERSION.read(file, |file| {
                room_for(Symmetric::BYTES)?;
                let tables = Tables::Symmetric(Symmetric::read(file)?);
                Ok(Self::new(Shape::STANDARD, tables))
            });
        }
        KIND.read(file, |file| {
            room_for(Oriented::BYTES)?;
            let Variant { shape, .. } = Variant::read(file)?;
            Ok(Self::new(shape, Tables::Oriented(Oriented::read(file, shape)?.into())))
        })
    }

    fn new(shape: Shape, tables: Tables) -> Self {
        static NEXT_ID: AtomicU32 = AtomicU32::new(1);
        Self { shape, id: NEXT_ID.fetch_add(1, Relaxed), tables }
    }

    pub(crate) fn bytes(&self) -> usize {
        match self.tables {
            Tables::Symmetric(_) => Symmetric::BYTES,
            Tables::Oriented(_) => Oriented::BYTES,
        }
    }

    /// Unpacks the book, if it plays with one.
    pub(crate) fn prepare(&self) {
        self.lookup(Bitboard(0), Rules::STANDARD.four_probability);
    }

    /// The book as it applies to a position. A network of version 1 never learned to lead into the book.
    #[inline]
    pub(super) fn lookup(
        &self,
        position: Bitboard,
        four_probability: f64,
    ) -> Option<BookLookup<'static>> {
        match self.tables {
            Tables::Symmetric(_) => None,
            Tables::Oriented(_) => Book::for_game(self.shape, four_probability)?.lookup(position),
        }
    }

    /// Tells `each` the number and the sum of every board, in order. The more, the quicker each is.
    #[inline(always)]
    pub(super) fn sums(&self, boards: &[Bitboard], each: impl FnMut(usize, i32)) {
        match &self.tables {
            Tables::Symmetric(tables) => tables.sums(boards, each),
            Tables::Oriented(tables) => tables.sums(boards, each),
        }
    }

    pub(super) fn sum(&self, board: Bitboard) -> i32 {
        let mut found = 0;
        self.sums(&[board], |_, sum| found = sum);
        found
    }

    /// Of a board straight after a slide.
    pub(super) fn value(&self, after: Bitboard) -> f64 {
        logistic(self.sum(after)).into()
    }
}
