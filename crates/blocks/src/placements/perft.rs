//! Counts sequences of placements, to check and to time the generator.

use std::convert::Infallible;
use std::sync::Arc;

use tilewright_core::{Executor, Invalid, SearchControl, for_each_seed, with_best_instructions};

use super::reach;
use crate::grid::field::Field;
use crate::grid::piece::PieceId;
use crate::notation::WrittenQueue;
use crate::rules::{Rules, preset};

/// Deeper than this, a count looks up to see whether it should go on.
const UNWATCHED_DEPTH: usize = 3;

/// From an empty `modern` field, with no hold. Only a blocked spawn ends a branch.
pub struct Perft {
    rules: Arc<Rules>,
    queue: Vec<PieceId>,
}

impl Perft {
    /// For a queue such as `IOLJ`.
    pub fn new(queue: &str) -> Result<Self, Invalid> {
        let rules = preset("modern")?;
        match WrittenQueue(queue.into()).read(&rules)? {
            queue if queue.is_empty() => {
                Err(Invalid::request("give one piece at least, such as IOLJ"))
            }
            queue => Ok(Self { rules, queue }),
        }
    }

    /// Gives nothing if the executor is cancelled. `progress` is told how many branches are done, and
    /// of how many.
    pub fn count(
        &self,
        executor: &dyn Executor,
        mut progress: impl FnMut(u64, u64),
    ) -> Option<u64> {
        let (shared, rest) = self.queue.split_at((self.queue.len() - 1).min(2));
        let branches =
            shared.iter().fold(vec![Field::empty(self.rules.width)], |fields, &piece| {
                fields.iter().flat_map(|field| self.fields_after(field, piece)).collect()
            });
        let (mut total, mut done, count) = (0, 0, branches.len() as u64);
        let work = |branch, control: &dyn SearchControl| {
            self.sequences(&branches[branch as usize], rest, control)
        };
        let Ok(()) = for_each_seed(0, count, executor, work, |sequences| {
            (total, done) = (total + sequences, done + 1);
            progress(done, count);
            Ok::<_, Infallible>(())
        });
        (done == count).then_some(total)
    }

    fn fields_after(&self, field: &Field, piece: PieceId) -> impl Iterator<Item = Field> {
        let piece = self.rules.piece(piece);
        reach::all(&self.rules, field, piece).into_iter().map(|placement| {
            let mut after = *field;
            after.place(placement.cells(piece));
            after
        })
    }

    fn sequences(
        &self,
        field: &Field,
        queue: &[PieceId],
        control: &dyn SearchControl,
    ) -> Option<u64> {
        let rules = &*self.rules;
        match *queue {
            [] => Some(1),
            [piece, last] => Some(with_best_instructions(
                #[inline(always)]
                || {
                    let (piece, mut root_moves, mut count) =
                        (rules.piece(piece), Vec::with_capacity(64), 0);
                    reach::add_all(rules, field, piece, &mut root_moves);
                    for placement in root_moves {
                        let mut after = *field;
                        after.place(placement.cells(piece));
                        count += reach::count(rules, &after, rules.piece(last));
                    }
                    count
                },
            )),
            _ if queue.len() > UNWATCHED_DEPTH && !control.proceed() => None,
            [piece, ref rest @ ..] => self
                .fields_after(field, piece)
                .map(|after| self.sequences(&after, rest, control))
                .sum(),
        }
    }
}
