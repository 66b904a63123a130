//! The heuristic on 5×5. As on a bitboard, every line is slid and costed once for all spawns, and
//! each spawn only swaps its own line's share.

use std::array::from_fn;

use super::SELECTIVITY;
use super::tables::{Heuristic, score_of};
use crate::five_by_five::{FiveByFive, Line, LineSlider, SIDE, cells};
use crate::search::{Evaluator, Expander, Replies, Selectivity, Spawned};

/// No legal move costs this much.
const ILLEGAL: u64 = u64::MAX;

impl Heuristic {
    /// Of the line at `index` among the rows or the columns.
    #[inline(always)]
    fn cost_of_five(&self, index: usize, line: Line) -> u64 {
        let is_inner = index != 0 && index != SIDE - 1;
        let cost = |line| if is_inner { &self.inner } else { &self.edge }.of(cells(line));
        self.costs_of_five[usize::from(is_inner)].get(line, cost)
    }
}

impl Evaluator<FiveByFive> for Heuristic {
    const SELECTIVITY: Selectivity = SELECTIVITY;

    fn score(&self, board: &FiveByFive) -> f64 {
        let lines = [board.0, board.transposed().0].into_iter().flat_map(|lines| (0..).zip(lines));
        score_of(lines.map(|(index, line)| self.cost_of_five(index, line)).sum::<u64>() as i64)
    }

    #[inline(always)]
    fn expander(&self, before_spawn: &FiveByFive) -> impl Expander<FiveByFive> {
        let (rows, cols) = (before_spawn.0, before_spawn.transposed().0);
        let slide = |lines, end| Slide::new(self, lines, end);
        let slides = [slide(cols, 0), slide(rows, 1), slide(cols, 1), slide(rows, 0)];
        Incremental { heuristic: self, slider: LineSlider::shared(), slides }
    }
}

/// One slide of a board, by the lines that it goes along.
struct Slide {
    before: [Line; SIDE],
    after: [Line; SIDE],
    /// The lines across those of `after`.
    across: [Line; SIDE],
    /// The cost of every line of `after` but the one at each index.
    other_costs: [u64; SIDE],
    /// A bit for each line that moved.
    moved: u32,
}

impl Slide {
    #[inline(always)]
    fn new(heuristic: &Heuristic, before: [Line; SIDE], end: usize) -> Self {
        let (slider, mut after, mut costs, mut moved) =
            (LineSlider::shared(), before, [0; SIDE], 0);
        for index in 0..SIDE {
            after[index] = slider.slid(end, before[index]);
            costs[index] = heuristic.cost_of_five(index, after[index]);
            moved |= u32::from(after[index] != before[index]) << index;
        }
        let total: u64 = costs.iter().sum();
        let other_costs = from_fn(|index| total - costs[index]);
        Self { before, after, across: FiveByFive(after).transposed().0, other_costs, moved }
    }
}

struct Incremental<'a> {
    heuristic: &'a Heuristic,
    slider: &'a LineSlider,
    /// In the order of [`crate::Direction::ALL`].
    slides: [Slide; 4],
}

impl Incremental<'_> {
    /// The board after a move, and its cost.
    #[inline(always)]
    fn reply(&self, way: usize, spawned: &Spawned<FiveByFive>) -> (FiveByFive, u64) {
        let (row, col) = (spawned.cell / SIDE % SIDE, spawned.cell % SIDE);
        let (is_sideways, end) = (way % 2 == 1, usize::from(way == 1 || way == 2));
        let (index, place) = if is_sideways { (row, col) } else { (col, row) };
        let slide = &self.slides[way];
        let line = slide.before[index] | Line::from(spawned.exponent) << (8 * place);
        let slid = self.slider.slid(end, line);
        let mut cost = slide.other_costs[index] + self.heuristic.cost_of_five(index, slid);
        let changes = (slid ^ slide.after[index]).rotate_left(8 * index as u32);
        let (mut after, mut across) = (slide.after, slide.across);
        for (place, line) in across.iter_mut().enumerate() {
            *line ^= changes.rotate_right(8 * place as u32) & 0xff << (8 * index);
            cost += self.heuristic.cost_of_five(place, *line);
        }
        after[index] = slid;
        let is_legal = (slid != line) | (slide.moved & !(1 << index) != 0);
        (
            FiveByFive(if is_sideways { after } else { across }),
            if is_legal { cost } else { ILLEGAL },
        )
    }
}

impl Expander<FiveByFive> for Incremental<'_> {
    #[inline(always)]
    fn replies(&self, spawned: &Spawned<FiveByFive>) -> Replies<FiveByFive> {
        let mut replies = Replies { boards: [spawned.grid; 4], scores: [-1.0; 4] };
        for way in 0..4 {
            let (board, cost) = self.reply(way, spawned);
            if cost != ILLEGAL {
                (replies.boards[way], replies.scores[way]) = (board, score_of(cost as i64));
            }
        }
        replies
    }

    #[inline(always)]
    fn best_reply(&self, spawned: &Spawned<FiveByFive>) -> (f64, u64) {
        let (a, b) = (self.reply(0, spawned).1, self.reply(1, spawned).1);
        let (c, d) = (self.reply(2, spawned).1, self.reply(3, spawned).1);
        let legal = [a, b, c, d].into_iter().filter(|&cost| cost != ILLEGAL).count() as u64;
        (if legal == 0 { 0.0 } else { score_of(a.min(b).min(c.min(d)) as i64) }, legal)
    }
}
