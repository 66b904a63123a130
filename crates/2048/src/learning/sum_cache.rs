//! The sums that a thread's searches have lately needed. Different spawns often slide to the same
//! board, and each search repeats much of the one before, so most sums are found here.

use std::cell::RefCell;

use super::network::Network;
use crate::bitboard::Bitboard;

/// 512 KB, which stays in a core's own cache.
const INDEX_BITS: u32 = 15;

#[derive(Clone, Copy, Default)]
struct Slot {
    board: Bitboard,
    network: u32,
    sum: i32,
}

impl Slot {
    #[inline(always)]
    fn holds(&self, network: &Network, board: Bitboard) -> bool {
        (self.board == board) & (self.network == network.id)
    }
}

thread_local! {
    static SLOTS: RefCell<Vec<Slot>> = RefCell::new(vec![Slot::default(); 1 << INDEX_BITS]);
}

#[inline(always)]
fn index(Bitboard(board): Bitboard) -> usize {
    ((board ^ board >> 29).wrapping_mul(0x9e37_79b9_7f4a_7c15) >> (u64::BITS - INDEX_BITS)) as usize
}

/// As [`Network::sums`], for at most `ROOM` boards.
#[inline(always)]
pub fn sums<const ROOM: usize>(
    network: &Network,
    boards: &[Bitboard],
    mut each: impl FnMut(usize, i32),
) {
    SLOTS.with_borrow_mut(|slots| {
        let slots = &mut slots[..1 << INDEX_BITS];
        // Hits cannot be predicted, so each board is written down, and a hit is then overwritten.
        let (mut missing, mut count) = ([Bitboard(0); ROOM], 0);
        for &board in boards {
            let slot = &mut slots[index(board)];
            missing[count] = board;
            count += usize::from(!slot.holds(network, board));
            (slot.board, slot.network) = (board, network.id);
        }
        network.sums(&missing[..count], |number, sum| {
            slots[index(missing[number])].sum = sum;
        });
        for (number, &board) in boards.iter().enumerate() {
            // A later board of this batch may have taken its slot.
            let slot = slots[index(board)];
            each(number, if slot.board == board { slot.sum } else { network.sum(board) });
        }
    });
}
