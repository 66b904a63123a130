//! A depth-first search for perfect clears. A clear of so many rows keeps every piece within them,
//! so few placements are left to try, and most of those wall off a part that no pieces can fill.

use hashbrown::HashTable;
use tilewright_core::{NodeLimiter, Stopped, scramble, with_best_instructions};

use crate::grid::cells::{Cells, ones};
use crate::grid::field::Field;
use crate::grid::piece::PieceId;
use crate::placements::{self, Placement};
use crate::position::observation::Observation;
use crate::rules::Rules;

/// Bounds the memory of a search, to about 20 MB.
const MOST_REMEMBERED: usize = 1_500_000;

/// One move of a solution.
#[derive(Clone, Copy, Debug)]
pub struct ClearStep {
    pub piece: PieceId,
    pub placement: Placement,
    pub use_hold: bool,
}

/// How much to look for.
#[derive(Clone, Copy)]
pub struct ClearLimits {
    pub solutions: usize,
    pub most_rows: usize,
    pub most_pieces: usize,
}

#[derive(Clone, Copy)]
struct Node {
    field: Field,
    /// Those that have yet to be cleared, a bit each, as they were numbered at the start.
    rows: u64,
    /// The place of the piece in hand.
    next: usize,
    hold: Option<PieceId>,
    /// Equal for the same pieces in the same places, in whatever order they came.
    tiling: u64,
}

#[derive(Default)]
struct KeySet(HashTable<u64>);

impl KeySet {
    fn has(&self, key: u64) -> bool {
        self.0.find(key, |&own| own == key).is_some()
    }

    fn add(&mut self, key: u64) {
        if self.0.len() == MOST_REMEMBERED {
            self.0.clear();
        }
        self.0.insert_unique(key, key, |&own| own);
    }
}

/// It remembers what it has ruled out, which serves other queues on the same field too.
pub struct ClearSearch<'a, 'c> {
    rules: &'a Rules,
    limiter: &'a mut NodeLimiter<'c>,
    limits: ClearLimits,
    /// Every piece's count of cells is a multiple of this.
    unit: u32,
    /// The piece in hand and the queue.
    pieces: Vec<PieceId>,
    /// For each place among them, a key of the pieces from there on.
    suffixes: Vec<u64>,
    may_hold_first: bool,
    dead_ends: KeySet,
    /// Nodes, with their tilings, that have led to solutions.
    solved: KeySet,
    placements: Vec<Placement>,
    path: Vec<ClearStep>,
    /// No two have the same tiling. Those that clear the fewest rows are first.
    pub solutions: Vec<Vec<ClearStep>>,
}

impl<'a, 'c> ClearSearch<'a, 'c> {
    pub fn new(rules: &'a Rules, limiter: &'a mut NodeLimiter<'c>, limits: ClearLimits) -> Self {
        let sizes = || rules.pieces.iter().map(|piece| piece.facings[0].cells.len() as u32);
        let divides_all = |unit: &u32| sizes().all(|size| size.is_multiple_of(*unit));
        Self {
            rules,
            limiter,
            limits,
            unit: (1..=sizes().min().unwrap_or(1)).rfind(divides_all).unwrap_or(1),
            pieces: Vec::new(),
            suffixes: Vec::new(),
            may_hold_first: false,
            dead_ends: KeySet::default(),
            solved: KeySet::default(),
            placements: Vec::new(),
            path: Vec::new(),
            solutions: Vec::new(),
        }
    }

    /// Finds `solutions` afresh. If it is stopped, they are those found so far.
    pub fn run(&mut self, observation: &Observation) -> Result<(), Stopped> {
        let Observation { field, hand, pieces_left, .. } = observation;
        let (rules, width) = (self.rules, self.rules.width);
        let known: Vec<_> = [hand.piece].into_iter().chain(hand.queue.iter().copied()).collect();
        let size = |piece: &PieceId| rules.piece(*piece).facings[0].cells.len();
        let all = || known.iter().chain(&hand.hold).map(size);
        let most_pieces = all().count().min(self.limits.most_pieces).min(*pieces_left as usize);
        let most_cells = all().sum::<usize>().min(most_pieces * all().max().unwrap_or(0));
        (self.may_hold_first, self.solved) = (hand.may_hold, KeySet::default());
        self.solutions.clear();
        for rows in field.top().max(1)..=self.limits.most_rows.min(rules.usable_rows()) {
            let empty = rows * width - field.cells();
            if empty > most_cells || self.solutions.len() == self.limits.solutions {
                break;
            }
            if empty.is_multiple_of(self.unit as usize)
                && self.roughness(field, rows as u32).is_some()
            {
                // Without the pieces that cannot be reached, more queues end alike.
                let reach = (empty / all().min().unwrap_or(1)).min(most_pieces) + 1;
                self.set_pieces(&known[..reach.min(known.len())]);
                let start = Node {
                    field: *field,
                    rows: (1 << rows) - 1,
                    next: 0,
                    hold: hand.hold,
                    tiling: 0,
                };
                self.limiter.poll()?;
                self.descend(&start, most_pieces)?;
            }
        }
        Ok(())
    }

    fn set_pieces(&mut self, pieces: &[PieceId]) {
        self.pieces = pieces.into();
        self.suffixes = vec![1; pieces.len() + 2];
        for (place, &piece) in pieces.iter().enumerate().rev() {
            self.suffixes[place] = scramble(self.suffixes[place + 1].wrapping_add(piece.into()));
        }
        self.path.clear();
    }

    /// Gives whether the node leads to a solution, old or new.
    fn descend(&mut self, node: &Node, pieces_left: usize) -> Result<bool, Stopped> {
        let hand = [
            node.hold.unwrap_or(u8::MAX),
            node.rows.count_ones() as u8,
            pieces_left as u8,
            self.path.is_empty().into(),
        ];
        let state = scramble(self.suffixes[node.next] ^ u64::from(u32::from_le_bytes(hand)));
        let key = node.field.key() ^ state;
        if node.rows == 0 {
            if !self.solved.has(node.tiling) {
                self.solved.add(node.tiling);
                self.solutions.push(self.path.clone());
            }
            return Ok(true);
        }
        if pieces_left == 0 || self.dead_ends.has(key) {
            return Ok(false);
        }
        if self.solved.has(key ^ node.tiling) {
            return Ok(true);
        }
        let mut is_solved = false;
        for (_, planned) in self.moves(node) {
            self.limiter.check()?;
            self.path.push(planned);
            is_solved |= self.descend(&self.after(node, planned), pieces_left - 1)?;
            self.path.pop();
            if self.solutions.len() == self.limits.solutions {
                return Ok(true);
            }
        }
        if is_solved {
            self.solved.add(key ^ node.tiling)
        } else {
            self.dead_ends.add(key)
        }
        Ok(is_solved)
    }

    /// Those that may lead to a clear, with the smoothest field first.
    fn moves(&mut self, node: &Node) -> Vec<(u32, ClearStep)> {
        let (rules, rows) = (self.rules, node.rows.count_ones());
        let in_hand = self.pieces.get(node.next).copied();
        let may_hold = if self.path.is_empty() { self.may_hold_first } else { rules.set.hold };
        let swapped = node.hold.or(self.pieces.get(node.next + 1).copied()).filter(|_| {
            may_hold
                && (node.hold.is_none() || node.hold != in_hand)
                && in_hand.is_none_or(|own| !rules.blocks_spawn(&node.field, rules.piece(own)))
        });
        let mut moves = Vec::new();
        with_best_instructions(
            #[inline(always)]
            || {
                for (id, use_hold) in [(in_hand, false), (swapped, true)] {
                    let Some((id, piece)) = id.map(|id| (id, rules.piece(id))) else { continue };
                    self.placements.clear();
                    placements::add_all(rules, &node.field, piece, &mut self.placements);
                    for &placement in &self.placements {
                        let height = piece.facings[usize::from(placement.facing)].height;
                        if u32::from(placement.y) + height as u32 > rows
                            || rules.locks_out(placement.y)
                        {
                            continue;
                        }
                        self.limiter.stats.nodes += 1;
                        let mut field = node.field;
                        let left = rows - field.place(placement.cells(piece)).count_ones();
                        // An empty field with rows to go is a clear of fewer rows.
                        if let Some(roughness) = self
                            .roughness(&field, left)
                            .filter(|_| left == 0 || left == rows || field.top() > 0)
                        {
                            moves.push((roughness, ClearStep { piece: id, placement, use_hold }));
                        }
                    }
                }
            },
        );
        self.limiter.stats.expanded += 1;
        moves.sort_by_key(|&(roughness, _)| roughness);
        moves
    }

    /// The edges between filled and empty cells, with roofs counted more. Nothing if a wall of filled
    /// cells parts off a number of empty ones that no pieces add up to.
    #[inline(always)]
    fn roughness(&self, field: &Field, rows: u32) -> Option<u32> {
        let inside = (1 << rows) - 1;
        let (mut left, mut empty, mut edges) = (inside, 0_u32, 0);
        for &column in &field.0[..self.rules.width] {
            if left | column == inside && !empty.is_multiple_of(self.unit) {
                return None;
            }
            empty += rows - column.count_ones();
            edges += (left ^ column).count_ones() + 3 * (column >> 1 & !column).count_ones();
            left = column;
        }
        Some(edges + (left ^ inside).count_ones())
    }

    fn after(&self, node: &Node, ClearStep { piece, placement, use_hold }: ClearStep) -> Node {
        let (mut after, cells) = (*node, placement.cells(self.rules.piece(piece)));
        let at_start = |y| ones(node.rows).nth(y).expect("the piece is within the rows");
        after.tiling = node.tiling.wrapping_add(tile_key(piece, cells, at_start));
        for row in ones(after.field.place(cells)) {
            after.rows ^= 1 << at_start(row);
        }
        after.next += 1 + usize::from(use_hold && node.hold.is_none());
        if use_hold {
            after.hold = self.pieces.get(node.next).copied();
        }
        after
    }
}

fn tile_key(piece: PieceId, cells: Cells, row_at_start: impl Fn(usize) -> usize) -> u64 {
    let place = |[x, y]: [u8; 2]| (row_at_start(y.into()) << 8) as u64 | u64::from(x);
    cells.iter().fold(u64::from(piece) + 1, |key, cell| scramble(key << 16 ^ key ^ place(cell)))
}
