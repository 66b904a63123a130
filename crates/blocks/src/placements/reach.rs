//! The placement generator. It follows all the positions of a facing at once: a lane for each
//! column, and a bit for each row.
//!
//! Over a low stack, whatever a straight drop reaches is known without a search. Shifts then spread
//! under the overhangs, and turns, which cost most, are tried only into what is still unreached.
//!
//! Each `black_box` keeps some lanes together in memory. Without it the compiler takes them apart
//! one by one, which halves the speed; `cargo bench --bench perft` shows it.

use std::hint::black_box;

use super::placement::{Corners, Placement};
use crate::grid::cells::{LONGEST_SIDE, ones};
use crate::grid::field::Field;
use crate::grid::lanes::{LANES, Lanes, Word, is_any, lanes, with_word_of};
use crate::grid::piece::{Entry, Facing, Offset, Piece, Shift};
use crate::rules::{Movement, Rules, Spin};

const MARGIN: usize = LONGEST_SIDE;

/// Every placement of a piece, each set of cells once.
pub fn all(rules: &Rules, field: &Field, piece: &Piece) -> Vec<Placement> {
    let mut placements = Vec::new();
    add_all(rules, field, piece, &mut placements);
    placements
}

/// Adds every placement to `found`: by facing, then column, then row.
#[inline(always)]
pub fn add_all(rules: &Rules, field: &Field, piece: &Piece, found: &mut Vec<Placement>) {
    let task = Task::new(rules, field, piece);
    with_word_of!(task.rows(), |W| Reach::<W>::new(&task).explored().list(found));
}

#[inline(always)]
pub fn count(rules: &Rules, field: &Field, piece: &Piece) -> u64 {
    let task = Task::new(rules, field, piece);
    with_word_of!(task.rows(), |W| Reach::<W>::new(&task).explored().count())
}

struct Task<'a> {
    rules: &'a Rules,
    field: &'a Field,
    piece: &'a Piece,
    top: usize,
    /// Whether the piece can come down anywhere in any facing.
    is_open: bool,
}

impl<'a> Task<'a> {
    #[inline(always)]
    fn new(rules: &'a Rules, field: &'a Field, piece: &'a Piece) -> Self {
        let (top, below_spawn) =
            (field.top(), piece.facings[0].inset[1] as usize + piece.deepest_kick);
        let can_turn_at_spawn = piece.side <= rules.width && top + below_spawn < rules.height;
        Self {
            rules,
            field,
            piece,
            top,
            is_open: can_turn_at_spawn || rules.set.movement == Movement::Drop,
        }
    }

    /// How many rows matter: in the open, those from which a turn can end beside the stack.
    #[inline(always)]
    fn rows(&self) -> usize {
        if self.is_open { self.top + self.piece.headroom } else { self.rules.ceiling() }
    }
}

/// Lanes with a margin on each side, so that they can be read shifted sideways.
#[derive(Clone, Copy)]
struct Padded<W>([W; LANES + 2 * MARGIN]);

impl<W: Word> Padded<W> {
    #[inline(always)]
    fn of(field: &Field) -> Self {
        let mut walled = Self([W::max_value(); _]);
        walled.set(lanes!(|x| W::of(field.0[x])));
        walled
    }

    #[inline(always)]
    fn set(&mut self, lanes: Lanes<W>) {
        self.0[MARGIN..][..LANES].copy_from_slice(&lanes);
    }

    #[inline(always)]
    fn get(&self) -> Lanes<W> {
        lanes!(|x| self.0[MARGIN + x])
    }

    #[inline(always)]
    fn moved(&self, offset: Offset) -> Lanes<W> {
        self.shifted(Shift::by(offset))
    }

    #[inline(always)]
    fn shifted(&self, Shift { left, up, down }: Shift) -> Lanes<W> {
        let first = MARGIN.wrapping_add_signed(left.into()) % (2 * MARGIN);
        let (up, down) = (usize::from(up) % W::BITS, usize::from(down) % W::BITS);
        let window: Lanes<W> = *self.0[first..].first_chunk().expect("the margin is wide enough");
        lanes!(|x| window[x] << up >> down)
    }
}

struct Reach<'a, W> {
    task: &'a Task<'a>,
    /// The positions of each facing at which it meets nothing, and those that it can get to.
    free: [Padded<W>; 4],
    reached: [Padded<W>; 4],
}

impl<'a, W: Word> Reach<'a, W> {
    #[inline(always)]
    fn new(task: &'a Task<'a>) -> Self {
        let none = [Padded([W::zero(); _]); 4];
        Self { task, free: none, reached: none }
    }

    #[inline(always)]
    fn explored(&mut self) -> &Self {
        let Task { rules, piece, .. } = *self.task;
        let is_done = match self.explore_by_constants() {
            true => !rules.set.half_turn,
            false => !self.come_down(),
        };
        while !is_done && self.shift_and_fall() && piece.can_turn() && self.turn() {}
        self
    }

    /// Finds all that shifts, falls and quarter turns reach, if there is a quicker way for this task.
    #[inline(always)]
    fn explore_by_constants(&mut self) -> bool {
        #[cfg(target_arch = "x86_64")]
        if let Task { rules, field, piece, is_open: true, .. } = *self.task
            && W::BITS == 16
            && piece.is_standard
            && rules.set.movement == Movement::Srs
            && rules.set.kicks.are_srs()
            && super::avx2::is_available()
        {
            let [free, reached] =
                &super::avx2::explore(piece.letter(), &lanes!(|x| field.0[x] as u16));
            for facing in 0..4 {
                self.free[facing].set(lanes!(|x| W::of(free[facing][x].into())));
                self.reached[facing].set(lanes!(|x| W::of(reached[facing][x].into())));
            }
            return true;
        }
        false
    }

    /// Finds the free positions, and reaches those in the open or else the spawn. Gives whether any are left.
    #[inline(always)]
    fn come_down(&mut self) -> bool {
        let Task { rules, field, piece, top, is_open } = *self.task;
        if top >= rules.height && rules.blocks_spawn(field, piece) {
            return false;
        }
        let solid = Padded::<W>::of(field);
        let is_dropped = rules.set.movement == Movement::Drop;
        let mut hidden = [W::zero(); LANES];
        for (index, facing) in piece.facings.iter().enumerate() {
            if facing.twin != index {
                self.free[index].set(self.free[facing.twin % 4].get());
                self.reached[index].set(self.reached[facing.twin % 4].get());
                continue;
            }
            let (inside, blocked) = (inside::<W>(facing, rules), blocked(&solid, facing));
            let open_rows = if is_open { W::max_value() } else { W::zero() };
            let in_open = lanes!(|x| inside[x] & open_rows & !blocked[x].filled_down());
            let free = if is_dropped { in_open } else { lanes!(|x| inside[x] & !blocked[x]) };
            self.free[index].set(free);
            self.reached[index].set(in_open);
            hidden = lanes!(|x| hidden[x] | (free[x] ^ in_open[x]));
        }
        if !is_open {
            let spawn = rules.spawn(piece);
            self.reached[0].0[MARGIN + usize::from(spawn.x)] = W::of(1 << spawn.y);
        }
        is_any(&hidden)
    }

    /// Gives whether any free position is left unreached.
    #[inline(always)]
    fn shift_and_fall(&mut self) -> bool {
        loop {
            let [mut gained, mut hidden] = [[W::zero(); LANES]; 2];
            for (reached, free) in black_box(&mut self.reached).iter_mut().zip(&self.free) {
                let (before, free) = (reached.get(), free.get());
                let [left, right] = [reached.moved([-1, 0]), reached.moved([1, 0])];
                let shifted: Lanes<W> = lanes!(|x| before[x] | (free[x] & (left[x] | right[x])));
                let after = lanes!(|x| shifted[x] | (free[x] & shifted[x] >> 1));
                reached.set(after);
                gained = lanes!(|x| gained[x] | (after[x] ^ before[x]));
                hidden = lanes!(|x| hidden[x] | (free[x] ^ after[x]));
            }
            if !is_any(&hidden) || !is_any(&gained) {
                return is_any(&hidden);
            }
        }
    }

    /// Gives whether it reached anything new.
    #[inline(always)]
    fn turn(&mut self) -> bool {
        let mut gained = [W::zero(); LANES];
        for facing in 0..4 {
            let (reached, free) = (self.reached[facing].get(), self.free[facing].get());
            let hidden = lanes!(|x| free[x] ^ reached[x]);
            if is_any(&hidden) {
                let entries = self.turned_into(facing, &hidden, false);
                self.reached[facing].set(lanes!(|x| reached[x] | entries[x]));
                gained = lanes!(|x| gained[x] | entries[x]);
            }
        }
        is_any(&gained)
    }

    /// Those of the `wanted` free positions that a turn ends on.
    #[inline(always)]
    fn turned_into(&self, facing: usize, wanted: &Lanes<W>, by_last_kick: bool) -> Lanes<W> {
        let mut found = [W::zero(); LANES];
        for Entry { from, shift, earlier, is_last_kick } in &self.task.piece.facings[facing].entries
        {
            let sources = self.reached[from % 4].shifted(*shift);
            let mut arrivals: Lanes<W> = lanes!(|x| wanted[x] & sources[x]);
            if (by_last_kick && !is_last_kick) || !is_any(black_box(&arrivals)) {
                continue;
            }
            for &shift in earlier {
                let forestalled = self.free[facing].shifted(shift);
                black_box(&mut arrivals);
                arrivals = lanes!(|x| arrivals[x] & !forestalled[x]);
            }
            black_box((&mut arrivals, &mut found));
            found = lanes!(|x| found[x] | arrivals[x]);
        }
        found
    }

    /// Where a shape can lock, in this facing or the opposite one; nowhere for a facing's later twin.
    #[inline(always)]
    fn resting(&self, index: usize) -> Option<Lanes<W>> {
        let Task { rules, piece, .. } = self.task;
        if piece.facings[index].twin != index {
            return None;
        }
        let (inside, opposite) =
            (W::of(rows_for(&piece.facings[index], rules.usable_rows())), (index + 2) % 4);
        let twin = if piece.facings[opposite].twin == index { opposite } else { index };
        let (own, twins, free) =
            (self.reached[index].get(), self.reached[twin].get(), self.free[index].get());
        Some(lanes!(|x| (own[x] | twins[x]) & !(free[x] << 1) & inside))
    }

    #[inline(always)]
    fn count(&self) -> u64 {
        let mut counts = [W::zero(); LANES];
        for facing in 0..4 {
            if let Some(resting) = self.resting(facing) {
                counts = lanes!(|x| counts[x] + resting[x].ones());
            }
        }
        let mut count = W::zero();
        for in_column in counts {
            count = count + in_column;
        }
        count.widened()
    }

    #[inline(always)]
    fn list(&self, found: &mut Vec<Placement>) {
        let Task { rules, piece, .. } = self.task;
        for facing in 0..4 {
            let Some(resting) = self.resting(facing) else { continue };
            // Most often each column has one placement, and they can be listed without a branch.
            let columns = (rules.width + 1).saturating_sub(piece.facings[facing].width);
            let is_plain = !is_any(&lanes!(|x| resting[x] & resting[x].wrapping_sub(&W::one())));
            let spins = match rules.can_spin(piece) {
                true if piece.is_t => self.t_spins(facing, &resting),
                true => self.other_spins(facing, &resting),
                false => None,
            };
            if is_plain
                && spins.is_none()
                && resting[..columns].iter().fold(true, |all, rows| all & !rows.is_zero())
            {
                let only = |x: usize| Placement {
                    facing: facing as u8,
                    x: x as u8,
                    y: resting[x].trailing_zeros() as u8,
                    spin: Spin::None,
                };
                found.extend((0..columns.min(LANES)).map(only));
                continue;
            }
            for (x, rows) in resting.into_iter().enumerate().take(rules.width) {
                for y in ones(rows.widened()) {
                    let spin = match &spins {
                        Some([_, full]) if full[x].widened() >> y & 1 == 1 => Spin::Full,
                        Some([spun, _]) if spun[x].widened() >> y & 1 == 1 => Spin::Mini,
                        _ => Spin::None,
                    };
                    found.push(Placement { facing: facing as u8, x: x as u8, y: y as u8, spin });
                }
            }
        }
    }

    /// The `resting` positions that a T can spin into, and those where the spin is full.
    #[inline(always)]
    fn t_spins(&self, facing: usize, resting: &Lanes<W>) -> Option<[Lanes<W>; 2]> {
        let solid = Padded::<W>::of(self.task.field);
        let [left, right] = Corners::<W>::columns(facing);
        let (left, right) = (solid.moved([-left, 0]), solid.moved([-right, 0]));
        let corners: Lanes<Corners<W>> = lanes!(|x| Corners::between(left[x], right[x], facing));
        let cornered = lanes!(|x| resting[x] & corners[x].three);
        if !is_any(&cornered) {
            return None;
        }
        let (spun, by_last_kick) =
            (self.turned_into(facing, &cornered, false), self.turned_into(facing, &cornered, true));
        Some([spun, lanes!(|x| (spun[x] & corners[x].front) | by_last_kick[x])])
    }

    /// The same for another piece, which spins if it is turned to where it cannot move.
    #[inline(always)]
    fn other_spins(&self, facing: usize, resting: &Lanes<W>) -> Option<[Lanes<W>; 2]> {
        let Task { rules, piece, .. } = self.task;
        let [left, right, above] = [[1, 0], [-1, 0], [0, -1]].map(|by| self.free[facing].moved(by));
        let immobile = lanes!(|x| resting[x] & !(left[x] | right[x] | above[x]));
        if !is_any(&immobile) {
            return None;
        }
        let mut spun = [W::zero(); LANES];
        for twin in (0..4).filter(|&own| piece.facings[own].twin == facing) {
            let entries = self.turned_into(twin, &immobile, false);
            spun = lanes!(|x| spun[x] | entries[x]);
        }
        Some([spun, if rules.set.all_spin == Spin::Full { spun } else { [W::zero(); LANES] }])
    }
}

/// The positions at which a shape meets a filled cell.
#[inline(always)]
fn blocked<W: Word>(columns: &Padded<W>, facing: &Facing) -> Lanes<W> {
    let mut blocked = [W::zero(); LANES];
    for &[dx, dy] in &facing.cells {
        let under_cell = columns.shifted(Shift { left: dx as i8, up: 0, down: dy });
        blocked = lanes!(|x| blocked[x] | under_cell[x]);
    }
    blocked
}

/// The positions at which a shape lies between the walls and under the ceiling.
#[inline(always)]
fn inside<W: Word>(facing: &Facing, rules: &Rules) -> Lanes<W> {
    let (rows, last_column) =
        (W::of(rows_for(facing, rules.ceiling())), rules.width as i16 - facing.width as i16);
    lanes!(|x| if x as i16 <= last_column { rows } else { W::zero() })
}

/// The rows at which a shape lies within the lowest `rows`.
#[inline(always)]
fn rows_for(facing: &Facing, rows: usize) -> u64 {
    (1 << (rows + 1).saturating_sub(facing.height)) - 1
}
