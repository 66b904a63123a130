//! What a row or a column costs. Lower is better, and no cost is negative.

/// Exponents that a board can reach: 256 tiles of 2^40 merge into 2^48.
const EXPONENTS: usize = 64;
/// Weights that grow with a tile are given for 2048, so that tuning a power leaves them in scale.
const REFERENCE_EXPONENT: f64 = 11.0;

/// The weights of one kind of line.
#[derive(Clone, Copy, Debug)]
pub struct LineWeights {
    /// For each tile.
    pub filled: f64,
    /// For each of the line's gaps that is not between tiles that could merge.
    pub unmerged: f64,
    /// For the climbs against the line's better direction.
    pub disorder: f64,
    /// For each step of exponent between neighbouring tiles.
    pub roughness: f64,
    /// For each tile, by its size.
    pub mass: f64,
}

#[derive(Clone, Copy, Debug)]
pub struct Weights {
    /// The first and last rows and columns.
    pub edge: LineWeights,
    pub inner: LineWeights,
    pub disorder_power: f64,
    pub mass_power: f64,
}

impl Weights {
    /// Found by `tilewright tune`; `docs/benchmarks.md` has the method.
    pub const TUNED: Self = Self {
        edge: LineWeights {
            filled: 3_300.0,
            unmerged: 2_550.0,
            disorder: 2_540_000.0,
            roughness: 243.0,
            mass: 260_000.0,
        },
        inner: LineWeights {
            filled: 2_310.0,
            unmerged: 8_710.0,
            disorder: 1_140_000.0,
            roughness: 207.0,
            mass: 227_000.0,
        },
        disorder_power: 3.83,
        mass_power: 2.84,
    };
}

/// [`LineWeights`] as whole numbers, so that sums are exact in any order.
pub struct LineCost {
    unmerged: u64,
    roughness: u64,
    tile: [u64; EXPONENTS],
    height: [u64; EXPONENTS],
}

impl LineCost {
    pub fn new(line: &LineWeights, weights: &Weights) -> Self {
        let grown = |exponent: usize, power| (exponent as f64 / REFERENCE_EXPONENT).powf(power);
        let tile = |exponent| match exponent {
            0 => 0.0,
            _ => line.filled + line.mass * grown(exponent, weights.mass_power),
        };
        let height = |exponent| line.disorder * grown(exponent, weights.disorder_power);
        Self {
            unmerged: line.unmerged.round() as u64,
            roughness: line.roughness.round() as u64,
            tile: std::array::from_fn(|exponent| tile(exponent).round() as u64),
            height: std::array::from_fn(|exponent| height(exponent).round() as u64),
        }
    }

    /// The same whichever end the line is read from.
    #[inline]
    pub fn of(&self, line: impl IntoIterator<Item = u8>) -> u64 {
        let mut cells = line.into_iter().map(|exponent| usize::from(exponent) % EXPONENTS);
        let first = cells.next().unwrap_or(0);
        let (mut previous_cell, mut previous_tile) = (first, first);
        let (mut cost, mut climbs, mut falls) = (self.tile[first], 0, 0);
        for cell in cells {
            climbs += self.height[cell].saturating_sub(self.height[previous_cell]);
            falls += self.height[previous_cell].saturating_sub(self.height[cell]);
            let meets_tile = cell != 0 && previous_tile != 0;
            let steps = if meets_tile { cell.abs_diff(previous_tile) as u64 } else { 0 };
            let merges = meets_tile && steps == 0;
            cost += self.tile[cell] + self.roughness * steps + self.unmerged * u64::from(!merges);
            previous_cell = cell;
            previous_tile = if cell == 0 { previous_tile } else { cell };
        }
        cost + climbs.min(falls)
    }
}
