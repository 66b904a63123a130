//! A model unpacked for play.

use std::io::{self, BufRead, BufReader, Read};
use std::sync::atomic::{AtomicU32, Ordering::Relaxed};

use tilewright_core::{Invalid, read_array};

use super::logistic::logistic;
use super::model::{FIRST_VERSION, KIND, Variant};
use super::oriented::Oriented;
use super::sum_cache;
use super::symmetric::Symmetric;
use crate::bitboard::Bitboard;
use crate::book::{Book, BookLookup};
use crate::shape::Shape;

/// A trained n-tuple network, ready to play on one size of board. It takes 64 MiB, or 128 MiB if
/// its model is of version 1.
pub struct Network {
    pub(crate) shape: Shape,
    /// That it was trained for.
    four_probability: f64,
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
                let four_probability = f64::from_le_bytes(read_array(file)?);
                let variant = Variant { shape: Shape::STANDARD, four_probability };
                Ok(Self::new(variant, Tables::Symmetric(Symmetric::read(file)?)))
            });
        }
        KIND.read(file, |file| {
            room_for(Oriented::BYTES)?;
            let variant = Variant::read(file)?;
            Ok(Self::new(variant, Tables::Oriented(Oriented::read(file, variant.shape)?.into())))
        })
    }

    fn new(Variant { shape, four_probability }: Variant, tables: Tables) -> Self {
        static NEXT_ID: AtomicU32 = AtomicU32::new(1);
        Self { shape, four_probability, id: NEXT_ID.fetch_add(1, Relaxed), tables }
    }

    pub(crate) fn bytes(&self) -> usize {
        match self.tables {
            Tables::Symmetric(_) => Symmetric::BYTES,
            Tables::Oriented(_) => Oriented::BYTES,
        }
    }

    /// A game of only 4s plays as its half does with only 2s, which most networks know far better.
    pub(super) fn plays_halved(&self, four_probability: f64) -> bool {
        four_probability == 1.0 && self.four_probability < 0.5
    }

    /// The book as it applies to a position. A network of version 1 never learned to lead into the book.
    #[inline]
    pub(super) fn lookup(&self, position: Bitboard) -> Option<BookLookup<'static>> {
        match self.tables {
            Tables::Symmetric(_) => None,
            Tables::Oriented(_) => Book::for_shape(self.shape)?.lookup(position),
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
        let mut value = 0.0;
        sum_cache::sums::<1>(self, &[after], |_, sum| value = logistic(sum));
        value.into()
    }
}
