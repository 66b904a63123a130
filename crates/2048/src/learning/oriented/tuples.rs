//! The tuples, on a board that has its large tiles towards the top left. Cells are numbered 0 to f
//! by rows.

use super::codes::Code;
use crate::shape::Shape;

/// Tuples are looked up this many at a time.
pub const LANES: usize = 8;
/// All the tables lie in one array of this size, a power of two so that a mask bounds an index.
pub const WEIGHTS: usize = 1 << 25;

/// Tuples of one length and one code.
pub struct Group {
    pub code: Code,
    pub length: u32,
}

/// These groups come first, and have most of the weights.
pub const LONG_GROUPS: usize = 4;

pub const GROUPS: [Group; 7] = {
    const LONG: Group = Group { code: Code::Role, length: 6 };
    const SHORT: Group = Group { code: Code::Role, length: 4 };
    [LONG, LONG, LONG, LONG, SHORT, SHORT, Group { code: Code::Order, length: 6 }]
};

/// Each group's tuples. A tuple is written as hex digits, one for each of its cells.
pub struct Tuples([[u32; LANES]; GROUPS.len()]);

const FOR_FOUR_ROWS: Tuples = Tuples([
    [0x012456, 0x123567, 0x45689a, 0x5679ab, 0x89acde, 0x9abdef, 0x2367ab, 0x67abef],
    [0x014589, 0x12569a, 0x4589cd, 0x569ade, 0x89abcd, 0x89abef, 0x89cdef, 0xabcdef],
    [0x456789, 0x4567ab, 0x4589ab, 0x6789ab, 0x2367ae, 0x26abef, 0x2367bf, 0x37abef],
    [0x012345, 0x012367, 0x234567, 0x12569d, 0x159ade, 0x1256ae, 0x269ade, 0x0489cd],
    [0x0123, 0x4567, 0x89ab, 0xcdef, 0x048c, 0x159d, 0x26ae, 0x37bf],
    [0x1256, 0x2367, 0x4589, 0x569a, 0x67ab, 0x89cd, 0x9ade, 0xabef],
    [0x012456, 0x123567, 0x45689a, 0x014589, 0x12569a, 0x012345, 0x01248c, 0x5679ab],
]);

const FOR_FEWER_ROWS: Tuples = Tuples([
    [0x012456, 0x123567, 0x45689a, 0x5679ab, 0x014589, 0x12569a, 0x2367ab, 0x012345],
    [0x012367, 0x234567, 0x014567, 0x456789, 0x4567ab, 0x4589ab, 0x6789ab, 0x012356],
    [0x124567, 0x45679a, 0x5689ab, 0x01237b, 0x3789ab, 0x0489ab, 0x012348, 0x23567b],
    [0x3679ab, 0x04589a, 0x012458, 0x2679ab, 0x12367a, 0x15689a, 0x23679a, 0x1267ab],
    [0x0123, 0x4567, 0x89ab, 0x0148, 0x159a, 0x26ab, 0x37ab, 0x237b],
    [0x0145, 0x1256, 0x2367, 0x4589, 0x569a, 0x67ab, 0x0489, 0x1269],
    [0x012456, 0x123567, 0x45689a, 0x014589, 0x12569a, 0x012345, 0x2367ab, 0x5679ab],
]);

impl Tuples {
    pub fn of(shape: Shape) -> &'static Self {
        if shape == Shape::STANDARD { &FOR_FOUR_ROWS } else { &FOR_FEWER_ROWS }
    }

    /// The cell that gives a tuple's index its digit number `place`, counted from the least.
    pub fn cell(&self, group: usize, lane: usize, place: u32) -> u8 {
        (self.0[group][lane] >> (4 * place)) as u8 & 0xf
    }
}

/// A weight's index for each tuple.
pub type Indices = [[u32; LANES]; GROUPS.len()];

/// Where each tuple's table begins.
pub const FIRST_INDICES: Indices = {
    let (mut firsts, mut next, mut number) = ([[0; LANES]; GROUPS.len()], 0, 0);
    while number < GROUPS.len() * LANES {
        let group = &GROUPS[number / LANES];
        firsts[number / LANES][number % LANES] = next;
        next += group.code.base().pow(group.length);
        number += 1;
    }
    assert!(next as usize <= WEIGHTS);
    firsts
};
