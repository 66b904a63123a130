//! The rules of a move, with no branch, for a board in each lane.

use super::vector::{LANES, Lanes, Vectors};
use crate::board::MAX_SIDE;

/// The rows of a board, or its columns.
#[derive(Clone, Copy)]
struct Axis {
    lines: usize,
    length: usize,
    between_lines: usize,
    between_cells: usize,
}

impl Axis {
    /// The rows, each from the left, and the columns, each from the top.
    #[inline(always)]
    fn both(rows: usize, cols: usize) -> [Self; 2] {
        [
            Self { lines: rows, length: cols, between_lines: cols, between_cells: 1 },
            Self { lines: cols, length: rows, between_lines: 1, between_cells: cols },
        ]
    }

    #[inline(always)]
    fn index(self, line: usize, place: usize) -> usize {
        line * self.between_lines + place * self.between_cells
    }
}

/// 1 in the lanes where a move is legal, for each of [`Direction::ALL`](crate::Direction::ALL).
#[inline(always)]
pub fn legal_moves<V: Vectors>(v: V, cells: &[Lanes], rows: usize, cols: usize) -> [Lanes; 4] {
    let [across, down] = Axis::both(rows, cols);
    let ([left, right], [up, down]) = (legal_along(v, cells, across), legal_along(v, cells, down));
    [up, right, down, left]
}

/// Towards the start of a line, and towards its end.
#[inline(always)]
fn legal_along<V: Vectors>(v: V, cells: &[Lanes], axis: Axis) -> [Lanes; 2] {
    // These gather the tiles that can move.
    let [mut to_start, mut to_end] = [v.all(0); 2];
    for line in 0..axis.lines {
        for place in 1..axis.length {
            let a = v.load(&cells[axis.index(line, place - 1)]);
            let b = v.load(&cells[axis.index(line, place)]);
            to_start = v.or(to_start, v.and(b, v.or(v.is_zero(a), v.equal(a, b))));
            to_end = v.or(to_end, v.and(a, v.or(v.is_zero(b), v.equal(a, b))));
        }
    }
    let [to_start, to_end] = [v.is_zero(to_start), v.is_zero(to_end)];
    [v.store(v.unless(to_start, v.all(1))), v.store(v.unless(to_end, v.all(1)))]
}

/// Makes each lane's move, and adds its points to `gained`. Gives the mask of those that changed nothing.
#[inline(always)]
pub fn slide<V: Vectors>(
    v: V,
    cells: &mut [Lanes],
    (rows, cols): (usize, usize),
    moves: V::Vector,
    gained: &mut [u64; LANES],
) -> V::Vector {
    let [up, right] = [v.equal(moves, v.all(0)), v.equal(moves, v.all(1))];
    let [down, left] = [v.equal(moves, v.all(2)), v.equal(moves, v.all(3))];
    let (vertical, horizontal, backwards) = (v.or(up, down), v.or(left, right), v.or(right, down));
    let [across, along] = Axis::both(rows, cols);
    if rows != cols {
        let is_still = slide_along(v, cells, across, [horizontal, backwards], gained);
        return v.and(is_still, slide_along(v, cells, along, [vertical, backwards], gained));
    }
    reflect(v, cells, rows, vertical);
    let is_still = slide_along(v, cells, across, [v.or(vertical, horizontal), backwards], gained);
    reflect(v, cells, rows, vertical);
    is_still
}

/// Makes the columns of a square into its rows, in the lanes of the mask.
#[inline(always)]
fn reflect<V: Vectors>(v: V, cells: &mut [Lanes], side: usize, mask: V::Vector) {
    for row in 1..side {
        for col in 0..row {
            let (below, above) = (row * side + col, col * side + row);
            let (a, b) = (v.load(&cells[below]), v.load(&cells[above]));
            cells[below] = v.store(v.select(mask, b, a));
            cells[above] = v.store(v.select(mask, a, b));
        }
    }
}

#[inline(always)]
fn slide_along<V: Vectors>(
    v: V,
    cells: &mut [Lanes],
    axis: Axis,
    [sliding, backwards]: [V::Vector; 2],
    gained: &mut [u64; LANES],
) -> V::Vector {
    let (last, mut is_still) = (axis.length - 1, v.all(0xff));
    let tiles = &mut [v.all(0); MAX_SIDE][..axis.length];
    for line in 0..axis.lines {
        for (place, tile) in tiles.iter_mut().enumerate() {
            let opposite = v.load(&cells[axis.index(line, last - place)]);
            *tile = v.select(backwards, opposite, v.load(&cells[axis.index(line, place)]));
        }
        close_up(v, tiles, sliding);
        merge(v, tiles, sliding, gained);
        close_up(v, &mut tiles[1..], sliding);
        for place in 0..axis.length {
            let cell = &mut cells[axis.index(line, place)];
            let tile = v.select(backwards, tiles[last - place], tiles[place]);
            is_still = v.and(is_still, v.equal(tile, v.load(cell)));
            *cell = v.store(tile);
        }
    }
    is_still
}

#[inline(always)]
fn close_up<V: Vectors>(v: V, tiles: &mut [V::Vector], sliding: V::Vector) {
    let last = tiles.len() - 1;
    for gap in (0..last).rev() {
        let closes = v.and(sliding, v.is_zero(tiles[gap]));
        for place in gap..last {
            tiles[place] = v.select(closes, tiles[place + 1], tiles[place]);
        }
        tiles[last] = v.unless(closes, tiles[last]);
    }
}

/// Joins equal neighbours, and leaves a gap after each.
#[inline(always)]
fn merge<V: Vectors>(v: V, tiles: &mut [V::Vector], sliding: V::Vector, gained: &mut [u64; LANES]) {
    let last = tiles.len() - 1;
    // Two neighbouring places never both take a merge, so they are scored together.
    for pair in 0..tiles.len() / 2 {
        let mut made = v.all(0);
        for place in 2 * pair..last.min(2 * pair + 2) {
            let are_equal = v.and(sliding, v.equal(tiles[place], tiles[place + 1]));
            let merges = v.unless(v.is_zero(tiles[place]), are_equal);
            tiles[place] = v.increment(merges, tiles[place]);
            tiles[place + 1] = v.unless(merges, tiles[place + 1]);
            made = v.or(made, v.and(merges, tiles[place]));
        }
        v.add_tile_values(made, gained);
    }
}

/// How many cells of each board are empty. A wholly empty 16×16 board, which has no move, gives 0.
#[inline(always)]
pub fn count_empty<V: Vectors>(v: V, cells: &[Lanes]) -> Lanes {
    let mut count = v.all(0);
    for cell in cells {
        count = v.increment(v.is_zero(v.load(cell)), count);
    }
    v.store(count)
}

/// Puts each lane's exponent in its `nth` empty cell. An exponent of 0 changes nothing.
#[inline(always)]
pub fn spawn<V: Vectors>(v: V, cells: &mut [Lanes], nth: V::Vector, exponents: V::Vector) {
    let mut passed = v.all(0);
    for cell in cells {
        let is_empty = v.is_zero(v.load(cell));
        let is_chosen = v.and(is_empty, v.equal(passed, nth));
        *cell = v.store(v.select(is_chosen, exponents, v.load(cell)));
        passed = v.increment(is_empty, passed);
    }
}
