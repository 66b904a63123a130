//! The stored form of a step, which can never change.

use tilewright_core::Storable;

use crate::grid::cells::Cells;
use crate::grid::field::WIDEST;
use crate::grid::piece::Name;
use crate::position::state::{Blocks, LastPlacement};
use crate::position::step::{Drawn, Holes, Move, Step};
use crate::rules::Spin;

/// By the number in the top two bits of x.
const SPINS: [Option<Spin>; 4] = [None, Some(Spin::None), Some(Spin::Mini), Some(Spin::Full)];
/// Set in y if the step has garbage.
const HAS_GARBAGE: u8 = 1 << 7;

impl Storable for Blocks {
    /// A byte of flags and lengths; x with the spin, and y; a byte for each column; any touch; each
    /// drawn name after its length; and with garbage, the rows received and the holes after their count.
    fn pack(step: Step, bytes: &mut Vec<u8>) {
        let Move { cells, use_hold, spin, touch } = step.action;
        let x = cells.x | spin.map_or(0, |spin| 1 + spin as u8) << 6;
        let flags = u8::from(use_hold) | u8::from(touch.is_some()) << 1;
        let (width, draws) = (cells.width(), step.drawn.names().count());
        let has_garbage = step.received > 0 || !step.holes.is_empty();
        let y = if has_garbage { cells.y | HAS_GARBAGE } else { cells.y };
        bytes.extend([flags | (draws as u8) << 2 | (width as u8) << 4, x, y]);
        bytes.extend(cells.columns[..width].iter().chain(touch.iter().flatten()));
        for name in step.drawn.names() {
            bytes.push(name.len() as u8);
            bytes.extend(name.bytes());
        }
        if has_garbage {
            bytes.extend([step.received, step.holes.columns().len() as u8]);
            bytes.extend(step.holes.columns());
        }
    }

    fn unpack(mut bytes: &[u8]) -> Option<(Step, &[u8])> {
        let mut take = |count: u8| bytes.split_off(..usize::from(count));
        let [head, x, y] = take(3)?.try_into().ok()?;
        let mut columns = Cells::default().columns;
        columns.get_mut(..usize::from(head >> 4))?.copy_from_slice(take(head >> 4)?);
        let touch = if head & 2 != 0 { Some(take(2)?.try_into().ok()?) } else { None };
        let mut drawn = Drawn::default();
        for name in drawn.0.get_mut(..usize::from(head >> 2 & 3))? {
            let length = take(1)?[0];
            *name = Some(Name::from(str::from_utf8(take(length)?).ok()?).ok()?);
        }
        let [received, count] =
            if y & HAS_GARBAGE != 0 { take(2)?.try_into().ok()? } else { [0; 2] };
        let holes = Holes::new(take(count)?)?;
        let (cells, spin) =
            (Cells { columns, x: x & 63, y: y & !HAS_GARBAGE }, SPINS[usize::from(x >> 6)]);
        let action = Move { cells, use_hold: head & 1 != 0, spin, touch };
        Some((Step { action, drawn, holes, received }, bytes))
    }

    fn heap_bytes(&self) -> usize {
        size_of::<LastPlacement>()
            + self.rules().height * WIDEST
            + self.observation.hand.queue.capacity()
            + self.incoming.heap_bytes()
    }

    fn shared_bytes(&self) -> usize {
        self.rules().preset_name().map_or_else(|| self.rules().bytes_in_memory(), |_| 0)
    }

    fn forget_last_move(&mut self) {
        self.last = None;
    }
}
