//! The features of many fields at once, a lane each. A field is its columns between two walls.

use crate::grid::lanes::{Word, is_any, lanes};

pub struct Counts<W, const N: usize> {
    pub row_transitions: [W; N],
    pub hole_runs: [W; N],
    pub holes: [W; N],
    pub wells: [W; N],
    pub deepest_well: [W; N],
    pub hole_depth: [W; N],
    /// A bit for each row.
    pub holed_rows: [W; N],
    /// A bit for each of the height differences −2 to 2.
    pub steps: [W; N],
    pub bumpiness: [W; N],
    pub peak: [W; N],
    pub crowding: [W; N],
}

impl<W: Word, const N: usize> Counts<W, N> {
    #[inline(always)]
    pub fn of(columns: &[[W; N]], crowded_from: i32) -> Self {
        let none = [W::zero(); N];
        let mut counts = Self {
            row_transitions: none,
            hole_runs: none,
            holes: none,
            wells: none,
            deepest_well: none,
            hole_depth: none,
            holed_rows: none,
            steps: none,
            bumpiness: none,
            peak: none,
            crowding: none,
        };
        let mut last_heights = None;
        let halfway = [crowded_from, -crowded_from].map(|rows| W::of(rows.max(0) as u64));
        for [left, column, right] in columns.array_windows() {
            let heights = counts.add_column(left, column, halfway);
            counts.add_wells(left, column, right);
            if let Some(last) = last_heights.replace(heights) {
                counts.add_step(&last, &heights);
            }
        }
        if let [.., last, wall] = columns {
            counts.row_transitions = lanes!(N, |lane| counts.row_transitions[lane]
                .plus((last[lane] ^ wall[lane]).ones()));
        }
        counts
    }

    /// Gives the column's heights. The middle of the field is so far `above` its floor, or `below` it.
    #[inline(always)]
    fn add_column(&mut self, left: &[W; N], column: &[W; N], [above, below]: [W; 2]) -> [W; N] {
        let mut heights = [W::zero(); N];
        for lane in 0..N {
            let (filled, shadow) = (column[lane], column[lane].filled_down());
            let (holes, height) = (shadow & !filled, shadow.ones());
            let excess = height.plus(below).saturating_sub(above);
            self.row_transitions[lane] =
                self.row_transitions[lane].plus((filled ^ left[lane]).ones());
            self.hole_runs[lane] = self.hole_runs[lane].plus((holes & filled >> 1).ones());
            self.holes[lane] = self.holes[lane].plus(holes.ones());
            // Adding 1 clears the run of filled cells that stands on the floor.
            self.hole_depth[lane] =
                self.hole_depth[lane].plus((filled & filled.wrapping_add(&W::one())).ones());
            self.holed_rows[lane] = self.holed_rows[lane] | holes;
            self.peak[lane] = self.peak[lane].max(height);
            self.crowding[lane] = self.crowding[lane].plus(excess.wrapping_mul(&excess));
            heights[lane] = height;
        }
        heights
    }

    /// Each well cell is counted again for each row that it can fall.
    #[inline(always)]
    fn add_wells(&mut self, left: &[W; N], column: &[W; N], right: &[W; N]) {
        let mut falling = lanes!(N, |lane| left[lane] & right[lane] & !column[lane]);
        let mut sums = [W::zero(); N];
        loop {
            // Three rows a turn, since a mistaken guess at the loop's end costs more than a row.
            for _ in 0..3 {
                sums = lanes!(N, |lane| sums[lane].plus(falling[lane].ones()));
                falling = lanes!(N, |lane| falling[lane] >> 1 & !column[lane]);
            }
            if !is_any(&falling) {
                break;
            }
        }
        self.wells = lanes!(N, |lane| self.wells[lane].plus(sums[lane]));
        self.deepest_well = lanes!(N, |lane| self.deepest_well[lane].max(sums[lane]));
    }

    #[inline(always)]
    fn add_step(&mut self, left: &[W; N], right: &[W; N]) {
        for lane in 0..N {
            let (from, to) = (left[lane], right[lane]);
            let bit = |place: u64| {
                W::of(u64::from(to.plus(W::of(2)) == from.plus(W::of(place))) << place)
            };
            self.steps[lane] = self.steps[lane] | bit(0) | bit(1) | bit(2) | bit(3) | bit(4);
            self.bumpiness[lane] = self.bumpiness[lane].plus(from.max(to) - from.min(to));
        }
    }
}

/// The rows, up to four, that lack only one open cell; whether there is a slot for a T to spin down
/// into; and how many of that slot's two rows the T would clear.
#[inline(always)]
pub fn prospects<W: Word, const N: usize>(columns: &[[W; N]], holed_rows: &[W; N]) -> [[W; N]; 3] {
    // For each row, whether it has at least 1, 2, 3 and 4 empty cells.
    let (mut gaps, mut slots) = ([[W::zero(); N]; 4], [W::zero(); N]);
    for [left, column, right] in columns.array_windows() {
        for lane in 0..N {
            let (left, column, right) = (left[lane], column[lane], right[lane]);
            gaps[3][lane] = gaps[3][lane] | (gaps[2][lane] & !column);
            gaps[2][lane] = gaps[2][lane] | (gaps[1][lane] & !column);
            gaps[1][lane] = gaps[1][lane] | (gaps[0][lane] & !column);
            gaps[0][lane] = gaps[0][lane] | !column;
            // By the row of the T's centre.
            let notch = (left & right & !column.filled_down()) << 1;
            slots[lane] = slots[lane] | (notch & !(left | right) & (left ^ right) >> 1);
        }
    }
    let lacking_one = lanes!(N, |lane| gaps[0][lane] & !gaps[1][lane]);
    let any = |rows: W| rows.min(W::one());
    [
        lanes!(N, |lane| (lacking_one[lane] & !holed_rows[lane]).ones().min(W::of(4))),
        lanes!(N, |lane| any(slots[lane])),
        lanes!(N, |lane| any(slots[lane] & lacking_one[lane] << 1)
            + any(slots[lane] & !gaps[3][lane])),
    ]
}
