//! The generator's search for the commonest case: a standard piece with the quarter turns of SRS, over
//! a low stack. Its cells and kicks are constants here, so each facing stays in one register.

use std::arch::x86_64::*;

use zerocopy::transmute;

use crate::grid::lanes::Lanes;
use crate::grid::piece::Offset;
use crate::rules::kicks::{SRS, SRS_OF_I};

/// The positions of each facing at which it meets nothing, and those that it can get to.
pub type Explored = [[Lanes<u16>; 4]; 2];

#[inline(always)]
pub fn is_available() -> bool {
    is_x86_feature_detected!("avx2")
}

/// It panics unless it [is available](is_available). An `Option` would cost a copy of the result.
#[inline(always)]
pub fn explore(letter: u8, field: &Lanes<u16>) -> Explored {
    assert!(is_available());
    #[allow(unsafe_code)]
    // SAFETY: the processor has the one feature that `by_letter` enables.
    unsafe {
        by_letter(letter, field)
    }
}

#[target_feature(enable = "avx2")]
#[inline]
fn by_letter(letter: u8, field: &Lanes<u16>) -> Explored {
    match letter {
        b'I' => search::<b'I'>(field),
        b'O' => search::<b'O'>(field),
        b'T' => search::<b'T'>(field),
        b'S' => search::<b'S'>(field),
        b'Z' => search::<b'Z'>(field),
        b'J' => search::<b'J'>(field),
        _ => search::<b'L'>(field),
    }
}

/// A facing's cells from their lower left corner, and that corner within the piece's square.
const fn shape(letter: u8, facing: usize) -> ([Offset; 4], Offset) {
    let (mut cells, side) = match letter {
        b'I' => ([[0, 2], [1, 2], [2, 2], [3, 2]], 4),
        b'O' => ([[0, 0], [0, 1], [1, 0], [1, 1]], 2),
        b'T' => ([[0, 1], [1, 1], [2, 1], [1, 2]], 3),
        b'S' => ([[0, 1], [1, 1], [1, 2], [2, 2]], 3),
        b'Z' => ([[1, 1], [2, 1], [0, 2], [1, 2]], 3),
        b'J' => ([[0, 1], [1, 1], [2, 1], [0, 2]], 3),
        _ => ([[0, 1], [1, 1], [2, 1], [2, 2]], 3),
    };
    let (mut corner, mut place) = ([side; 2], 0);
    while place < 4 {
        let [x, y] = cells[place];
        let [x, y] =
            [[x, y], [y, side - 1 - x], [side - 1 - x, side - 1 - y], [side - 1 - y, x]][facing];
        cells[place] = [x, y];
        corner =
            [if x < corner[0] { x } else { corner[0] }, if y < corner[1] { y } else { corner[1] }];
        place += 1;
    }
    while place > 0 {
        place -= 1;
        cells[place] = [cells[place][0] - corner[0], cells[place][1] - corner[1]];
    }
    (cells, corner)
}

/// The change of position of one try of a quarter turn.
const fn offset(letter: u8, from: usize, to: usize, number: usize) -> Offset {
    let table = if letter == b'I' { SRS_OF_I } else { SRS };
    let (kicks, sign) = if to == (from + 1) % 4 { (table[from], 1) } else { (table[to], -1) };
    let [dx, dy] = if number == 0 { [0, 0] } else { kicks[number - 1] };
    let (from, to) = (shape(letter, from).1, shape(letter, to).1);
    [to[0] - from[0] + sign * dx, to[1] - from[1] + sign * dy]
}

/// Repeats an expression with a constant of each of those values, since a loop would not fold them in.
macro_rules! each {
    ($name:ident in [$($value:literal)*] => $body:expr) => {
        [$({
            const $name: usize = $value;
            $body
        }),*]
    };
}

#[target_feature(enable = "avx2")]
fn search<const LETTER: u8>(field: &Lanes<u16>) -> Explored {
    let solid: __m256i = transmute!(*field);
    let mut shadow = solid;
    each!(STEP in [1 2 4 8] => shadow = _mm256_or_si256(shadow, moved(shadow, 0, -(STEP as i32))));
    let free = each!(FACING in [0 1 2 3] => room::<LETTER, FACING>(solid));
    let mut reached = each!(FACING in [0 1 2 3] => room::<LETTER, FACING>(shadow));
    // Until the piece has turned, facings of one shape reach the same.
    let mut is_left = match LETTER {
        b'I' | b'O' | b'S' | b'Z' => {
            let mut distinct = [reached[0], reached[1]];
            let is_left = shift_and_fall(&[free[0], free[1]], &mut distinct);
            reached = [distinct[0], distinct[1], distinct[0], distinct[1]];
            is_left && LETTER != b'O'
        }
        _ => shift_and_fall(&free, &mut reached),
    };
    while is_left {
        let before = reached;
        each!(TO in [0 1 2 3] => if is_any(_mm256_xor_si256(free[TO], reached[TO])) {
            let clockwise = turned::<LETTER, { (TO + 3) % 4 }, TO>(reached[(TO + 3) % 4], free[TO]);
            let anticlockwise = turned::<LETTER, { (TO + 1) % 4 }, TO>(reached[(TO + 1) % 4], free[TO]);
            reached[TO] = _mm256_or_si256(reached[TO], _mm256_or_si256(clockwise, anticlockwise));
        });
        is_left = is_any(difference(&reached, &before)) && shift_and_fall(&free, &mut reached);
    }
    transmute!([free, reached])
}

/// The positions at which a facing meets no filled cell and no wall.
#[target_feature(enable = "avx2")]
#[inline]
fn room<const LETTER: u8, const FACING: usize>(solid: __m256i) -> __m256i {
    let [a, b, c, d] = each!(CELL in [0 1 2 3] => {
        let [dx, dy] = const { shape(LETTER, FACING).0[CELL] };
        // The shift keeps the sign, so walls stay solid.
        let under_cell = _mm256_sra_epi16(solid, _mm_cvtsi32_si128(dy));
        moved(_mm256_xor_si256(under_cell, _mm256_set1_epi16(-1)), -dx, 0)
    });
    _mm256_and_si256(_mm256_and_si256(a, b), _mm256_and_si256(c, d))
}

/// Gives whether any free position is left unreached.
#[target_feature(enable = "avx2")]
#[inline]
fn shift_and_fall<const N: usize>(free: &[__m256i; N], reached: &mut [__m256i; N]) -> bool {
    loop {
        let before = *reached;
        for facing in 0..N {
            let grown = |own, by| _mm256_or_si256(own, _mm256_and_si256(by, free[facing]));
            let own = reached[facing];
            let own = grown(own, _mm256_or_si256(moved(own, -1, 0), moved(own, 1, 0)));
            let own = grown(own, moved(own, 0, -1));
            reached[facing] = grown(own, moved(own, 0, -1));
        }
        let is_left = is_any(difference(free, reached));
        if !(is_left & is_any(difference(reached, &before))) {
            return is_left;
        }
    }
}

/// Where a turn takes the piece from each of `sources`: to the first of its tries that is `free`.
#[target_feature(enable = "avx2")]
#[inline]
fn turned<const LETTER: u8, const FROM: usize, const TO: usize>(
    mut sources: __m256i,
    free: __m256i,
) -> __m256i {
    let mut arrivals = _mm256_setzero_si256();
    let mut attempt = |[dx, dy]: Offset| {
        arrivals = _mm256_or_si256(arrivals, moved(sources, dx, dy));
        sources = _mm256_andnot_si256(moved(free, -dx, -dy), sources);
    };
    each!(NUMBER in [0 1 2 3 4] => attempt(const { offset(LETTER, FROM, TO, NUMBER) }));
    _mm256_and_si256(arrivals, free)
}

#[target_feature(enable = "avx2")]
#[inline]
fn difference<const N: usize>(some: &[__m256i; N], others: &[__m256i; N]) -> __m256i {
    let mut all = _mm256_setzero_si256();
    for facing in 0..N {
        all = _mm256_or_si256(all, _mm256_xor_si256(some[facing], others[facing]));
    }
    all
}

#[target_feature(enable = "avx2")]
#[inline]
fn is_any(positions: __m256i) -> bool {
    _mm256_testz_si256(positions, positions) == 0
}

/// By up to four columns, and any rows.
#[target_feature(enable = "avx2")]
#[inline]
fn moved(lanes: __m256i, dx: i32, dy: i32) -> __m256i {
    let (lower, upper) = (
        _mm256_permute2x128_si256::<0x08>(lanes, lanes),
        _mm256_permute2x128_si256::<0x81>(lanes, lanes),
    );
    let lanes = match dx {
        -4 => _mm256_alignr_epi8::<8>(upper, lanes),
        -3 => _mm256_alignr_epi8::<6>(upper, lanes),
        -2 => _mm256_alignr_epi8::<4>(upper, lanes),
        -1 => _mm256_alignr_epi8::<2>(upper, lanes),
        1 => _mm256_alignr_epi8::<14>(lanes, lower),
        2 => _mm256_alignr_epi8::<12>(lanes, lower),
        3 => _mm256_alignr_epi8::<10>(lanes, lower),
        4 => _mm256_alignr_epi8::<8>(lanes, lower),
        _ => lanes,
    };
    let rows = _mm_cvtsi32_si128(dy.abs());
    if dy < 0 { _mm256_srl_epi16(lanes, rows) } else { _mm256_sll_epi16(lanes, rows) }
}
