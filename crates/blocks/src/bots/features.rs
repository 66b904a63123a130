//! Weighs the fields that a piece's placements leave, many at a time: each has a lane of its own.

use num_traits::AsPrimitive;

use super::counts::{Counts, prospects};
use super::weights::Weights;
use crate::grid::cells::LONGEST_SIDE;
use crate::grid::field::{Field, WIDEST};
use crate::grid::lanes::{LANES, Word, is_any, lanes, with_word_of};
use crate::grid::piece::{Facing, Piece};
use crate::placements::Placement;
use crate::rules::Rules;

/// What some placements leave, in their order.
#[derive(Debug, Default, PartialEq)]
pub struct AfterstateValues {
    /// The weighted sum of the landing height and the features of the field after any clear.
    pub worths: Vec<f32>,
    /// Only of the few placements that clear.
    pub clearings: Vec<Clearing>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Clearing {
    pub index: usize,
    /// A bit for each row, from the placement's own lowest.
    pub rows: u8,
    pub empties_field: bool,
}

/// `backlog` is the rows of garbage that have come under the field, or soon will.
#[inline(always)]
pub fn weigh(
    rules: &Rules,
    (field, backlog): (&Field, u8),
    piece: &Piece,
    placements: &[Placement],
    weights: &Weights,
    found: &mut AfterstateValues,
) {
    found.worths.clear();
    found.clearings.clear();
    let crowded_from = (rules.height / 2) as i32 - i32::from(backlog).min(rules.height as i32);
    let (rows, evaluator) =
        (field.top() + piece.side, BatchEvaluator { rules, field, piece, weights, crowded_from });
    // On a wider or lower field, the sums for wells and crowding could pass 255.
    if rows <= 8 && rules.width <= 14 && crowded_from >= 4 {
        evaluator.weigh::<u8, { 2 * LANES }>(placements, found);
    } else {
        with_word_of!(rows, |W| evaluator.weigh::<W, LANES>(placements, found));
    }
}

struct BatchEvaluator<'a> {
    rules: &'a Rules,
    field: &'a Field,
    piece: &'a Piece,
    weights: &'a Weights,
    /// The height above which a column is in the field's upper half.
    crowded_from: i32,
}

/// The columns from index 1, between two walls that are as high as the field.
type Columns<W, const N: usize> = [[W; N]; WIDEST + LONGEST_SIDE];

impl BatchEvaluator<'_> {
    #[inline(always)]
    fn weigh<W: Word, const N: usize>(
        &self,
        placements: &[Placement],
        found: &mut AfterstateValues,
    ) {
        let (width, mut columns) = (self.rules.width, [[W::zero(); N]; _]);
        for batch in placements.chunks(N) {
            let doubled_heights = self.place(&mut columns, batch);
            let cleared = clear_rows(&mut columns[1..=width]);
            let wall = [W::of((1 << self.rules.height) - 1); N];
            (columns[0], columns[width + 1]) = (wall, wall);
            let (mut worth, peak) = self.worth_and_peak(&columns[..width + 2]);
            add_weighted(&mut worth, self.weights.landing_height / 2.0, &doubled_heights);
            let first = found.worths.len();
            // A copy of a fixed length is quicker.
            found.worths.extend_from_slice(&worth);
            found.worths.truncate(first + batch.len());
            for lane in (0..if is_any(&cleared) { batch.len().min(N) } else { 0 })
                .filter(|&lane| !cleared[lane].is_zero())
            {
                let rows = (cleared[lane].widened() >> batch[lane].y) as u8;
                found.clearings.push(Clearing {
                    index: first + lane,
                    rows,
                    empties_field: peak[lane].is_zero(),
                });
            }
        }
    }

    /// Gives twice each landing height.
    #[inline(always)]
    fn place<W: Word, const N: usize>(
        &self,
        columns: &mut Columns<W, N>,
        batch: &[Placement],
    ) -> [W; N] {
        for (lanes, &column) in columns[1..].iter_mut().zip(&self.field.0) {
            *lanes = [W::of(column); N];
        }
        let (facings, side, mut doubled_heights) =
            (&self.piece.facings, self.piece.side, [W::zero(); N]);
        for (doubled_height, (lane, &Placement { facing, x, y, .. })) in
            doubled_heights.iter_mut().zip(batch.iter().enumerate())
        {
            let Facing { shape, height, .. } = facings[usize::from(facing) % 4];
            *doubled_height = W::of(2 * u64::from(y) + height as u64 - 1);
            let mut add = |dx: usize| {
                let column = &mut columns[usize::from(x) % WIDEST + 1 + dx][lane % N];
                *column = *column | W::of(u64::from(shape.columns[dx]) << y);
            };
            (0..3).for_each(&mut add);
            if side > 3 {
                add(3);
            }
            if side > 4 {
                (4..LONGEST_SIDE).for_each(add);
            }
        }
        doubled_heights
    }

    #[inline(always)]
    fn worth_and_peak<W: Word, const N: usize>(&self, columns: &[[W; N]]) -> ([f32; N], [W; N]) {
        let Self { rules, weights, .. } = self;
        let counts = Counts::of(columns, self.crowded_from);
        // Each row that the words are too narrow for has two transitions. So has each run of holes,
        // and a column has one more at its top.
        let fixed = weights.row_transitions * (2 * rules.height.saturating_sub(W::BITS)) as f32
            + weights.column_transitions * rules.width as f32;
        let mut worth = [fixed; N];
        add_weighted(&mut worth, weights.row_transitions, &counts.row_transitions);
        add_weighted(&mut worth, 2.0 * weights.column_transitions, &counts.hole_runs);
        add_weighted(&mut worth, weights.holes, &counts.holes);
        add_weighted(&mut worth, weights.wells, &counts.wells);
        add_weighted(&mut worth, weights.hole_depth, &counts.hole_depth);
        add_weighted(
            &mut worth,
            weights.rows_with_holes,
            &lanes!(N, |lane| counts.holed_rows[lane].ones()),
        );
        for (weight, steps) in weights.diversity.into_iter().zip([0b00100, 0b01010, 0b10001]) {
            add_weighted(
                &mut worth,
                weight,
                &lanes!(N, |lane| (counts.steps[lane] & W::of(steps)).ones()),
            );
        }
        add_weighted(&mut worth, weights.bumpiness, &counts.bumpiness);
        add_weighted(&mut worth, weights.peak, &counts.peak);
        add_weighted(&mut worth, weights.crowding, &counts.crowding);
        if let Some(for_score) = &weights.for_score {
            let [ready_rows, slots, ready_slot_rows] = prospects(columns, &counts.holed_rows);
            add_weighted(&mut worth, for_score.deepest_well, &counts.deepest_well);
            add_weighted(&mut worth, for_score.ready_rows, &ready_rows);
            add_weighted(&mut worth, for_score.slots, &slots);
            add_weighted(&mut worth, for_score.ready_slot_rows, &ready_slot_rows);
        }
        (worth, counts.peak)
    }
}

#[inline(always)]
fn add_weighted<W: Word, const N: usize>(worth: &mut [f32; N], weight: f32, counts: &[W; N]) {
    for (worth, &count) in worth.iter_mut().zip(counts) {
        *worth += weight * AsPrimitive::<i32>::as_(count) as f32;
    }
}

/// Removes the full rows, and gives them.
#[inline(always)]
fn clear_rows<W: Word, const N: usize>(columns: &mut [[W; N]]) -> [W; N] {
    let mut full = [W::max_value(); N];
    for column in &*columns {
        full = lanes!(N, |lane| full[lane] & column[lane]);
    }
    let mut left = full;
    while is_any(&left) {
        // Every row, in a lane with none left to clear.
        let below = lanes!(N, |lane| !left[lane] & left[lane].wrapping_sub(&W::one()));
        for column in &mut *columns {
            *column =
                lanes!(N, |lane| (column[lane] & below[lane]) | (column[lane] >> 1 & !below[lane]));
        }
        left = lanes!(N, |lane| left[lane] >> 1 & !below[lane]);
    }
    full
}
