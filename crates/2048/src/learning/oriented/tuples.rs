//! The tuples, on a board that has its large tiles towards the top left. Cells are numbered 0 to f
//! by rows.

use super::codes::Code;

/// Tuples are looked up this many at a time.
pub const LANES: usize = 8;
/// All the tables lie in one array of this size, a power of two so that a mask bounds an index.
pub const WEIGHTS: usize = 1 << 25;

/// Tuples of one length and one code. Each is written as hex digits, one for each of its cells.
pub struct Group {
    pub code: Code,
    pub length: u32,
    pub tuples: [u32; LANES],
}

/// These groups come first, and have most of the weights.
pub const LONG_GROUPS: usize = 4;

#[rustfmt::skip]
pub const GROUPS: [Group; 7] = [
    Group { code: Code::Role, length: 6, tuples: [0x012456, 0x123567, 0x45689a, 0x5679ab, 0x89acde, 0x9abdef, 0x2367ab, 0x67abef] },
    Group { code: Code::Role, length: 6, tuples: [0x014589, 0x12569a, 0x4589cd, 0x569ade, 0x89abcd, 0x89abef, 0x89cdef, 0xabcdef] },
    Group { code: Code::Role, length: 6, tuples: [0x456789, 0x4567ab, 0x4589ab, 0x6789ab, 0x2367ae, 0x26abef, 0x2367bf, 0x37abef] },
    Group { code: Code::Role, length: 6, tuples: [0x012345, 0x012367, 0x234567, 0x12569d, 0x159ade, 0x1256ae, 0x269ade, 0x0489cd] },
    Group { code: Code::Role, length: 4, tuples: [0x0123, 0x4567, 0x89ab, 0xcdef, 0x048c, 0x159d, 0x26ae, 0x37bf] },
    Group { code: Code::Role, length: 4, tuples: [0x1256, 0x2367, 0x4589, 0x569a, 0x67ab, 0x89cd, 0x9ade, 0xabef] },
    Group { code: Code::Order, length: 6, tuples: [0x012456, 0x123567, 0x45689a, 0x014589, 0x12569a, 0x012345, 0x01248c, 0x5679ab] },
];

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

impl Group {
    /// The cell that gives a tuple's index its digit number `place`, counted from the least.
    pub const fn cell(&self, lane: usize, place: u32) -> u8 {
        (self.tuples[lane] >> (4 * place)) as u8 & 0xf
    }
}
