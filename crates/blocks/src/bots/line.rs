//! A line of play in a search, and what one more move adds to it.

use tilewright_core::scramble;

use super::features::Clearing;
use super::weights::Weights;
use crate::grid::field::Field;
use crate::grid::piece::PieceId;
use crate::placements::Placement;
use crate::position::observation::Observation;
use crate::rules::Spin;
use crate::rules::{Clear, Rules, Streak};

/// The value of a lost game. No field is worth as little.
pub const LOST: f32 = -1e6;
/// The cost of a field on which some piece could not spawn.
const THREAT: f32 = -1e4;

/// A position that a search has reached.
#[derive(Clone, Copy)]
pub struct Line {
    pub field: Field,
    pub hold: Option<PieceId>,
    /// The place of the piece in hand, counting the first one as 0 and then the queue.
    pub next: u8,
    pub streak: Streak,
    /// The worth of the moves so far, apart from the field that they leave.
    pub earned: f32,
}

impl Line {
    pub fn start(observation: &Observation) -> Self {
        Self {
            field: observation.field,
            hold: observation.hand.hold,
            next: 0,
            streak: observation.streak,
            earned: 0.0,
        }
    }

    /// Equal for lines with the same future.
    pub fn key(&self) -> u64 {
        let rest = [
            self.hold.unwrap_or(u8::MAX),
            self.next,
            self.streak.back_to_back.into(),
            self.streak.combo as u8,
        ];
        self.field.key() ^ scramble(u32::from_le_bytes(rest).into())
    }
}

/// A move from a line.
#[derive(Clone, Copy)]
pub struct Branch {
    pub piece: PieceId,
    pub placement: Placement,
    pub use_hold: bool,
    hold: Option<PieceId>,
    next: u8,
    clear: Clear,
    earned: f32,
    /// What the line has earned, and what the field is then worth.
    pub value: f32,
}

impl Branch {
    pub fn loses(&self) -> bool {
        self.value == LOST
    }

    /// The same move, but by way of a hold that has the same piece.
    pub fn through_hold(self) -> Self {
        Self { use_hold: true, ..self }
    }
}

/// One piece to be placed at the end of a line.
pub struct Expansion<'a> {
    pub rules: &'a Rules,
    pub weights: &'a Weights,
    pub line: &'a Line,
    pub piece: PieceId,
    pub use_hold: bool,
    /// What is then in hold.
    pub hold: Option<PieceId>,
}

impl Expansion<'_> {
    #[inline(always)]
    pub fn branch(&self, placement: Placement, worth: f32, clearing: Option<&Clearing>) -> Branch {
        let Self { rules, weights, line, piece, use_hold, hold } = *self;
        let (facing, rows) = (
            &rules.piece(piece).facings[usize::from(placement.facing)],
            clearing.map_or(0, |own| own.rows),
        );
        let clear = Clear {
            rows: rows.count_ones() as u8,
            spin: placement.spin,
            empties_field: clearing.is_some_and(|own| own.empties_field),
        };
        let in_cleared_rows =
            u64::from_le_bytes(facing.shape.columns) & u64::from_le_bytes([rows; 8]);
        let [gained, potential] = self.scoring_terms(clear);
        let earned = line.earned
            + gained
            + weights.eroded_cells * (rows.count_ones() * in_cleared_rows.count_ones()) as f32;
        let mut branch = Branch {
            piece,
            placement,
            use_hold,
            hold,
            next: line.next + 1 + u8::from(use_hold && line.hold.is_none()),
            clear,
            earned: earned
                + weights.landing_height
                    * (f32::from(placement.y) + (facing.height - 1) as f32 / 2.0),
            value: worth + (earned + potential),
        };
        if self.is_near_top() {
            let field = follow(rules, line, &branch).field;
            if rules.locks_out(placement.y) {
                branch.value = LOST;
            } else if rules.blocks_any_spawn(&field) {
                branch.value += THREAT;
            }
        }
        branch
    }

    #[inline(always)]
    pub fn is_near_top(&self) -> bool {
        self.rules.has_spawns()
            && self.line.field.top() + self.rules.piece(self.piece).side >= self.rules.height
    }

    /// What a move gains in play for score, and what the streak and the hold that it leaves are worth.
    #[inline(always)]
    pub fn scoring_terms(&self, clear: Clear) -> [f32; 2] {
        let Some(weights) = &self.weights.for_score else { return [0.0; 2] };
        let (scoring, streak, flag) =
            (&self.rules.set.scoring, self.line.streak, |is_so: bool| f32::from(u8::from(is_so)));
        let is_t = |piece| self.rules.piece(piece).is_t;
        let mut gained = 0.0;
        if clear.rows > 0 || clear.spin != Spin::None {
            let points = scoring.points(clear, streak, 1);
            // On a scale that suits any table, and bounded so that no points are worth losing for.
            let points = 4.0 * (points.total() - points.per_piece) as f32
                / scoring.for_rows(4).max(1) as f32;
            gained += weights.points * points.min(100.0);
        }
        if !clear.is_difficult() {
            gained += weights.wasted_rows * f32::from(clear.rows)
                + weights.wasted_t * flag(is_t(self.piece));
        }
        [
            gained,
            weights.back_to_back * flag(streak.after(clear).back_to_back)
                + weights.held_t * flag(self.hold.is_some_and(is_t)),
        ]
    }
}

/// The line that a branch leads to.
pub fn follow(rules: &Rules, line: &Line, branch: &Branch) -> Line {
    let Branch { piece, placement, hold, next, clear, earned, .. } = *branch;
    let mut field = line.field;
    field.place(placement.cells(rules.piece(piece)));
    Line { field, hold, next, streak: line.streak.after(clear), earned }
}
