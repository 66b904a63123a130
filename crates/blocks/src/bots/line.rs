//! A line of play in a search, and what one more move adds to it.

use tilewright_core::scramble;

use super::features::Clearing;
use super::weights::Weights;
use crate::grid::field::Field;
use crate::grid::piece::PieceId;
use crate::placements::Placement;
use crate::position::observation::Observation;
use crate::rules::{Clear, Rules, Spin, Streak};

/// The value of a lost game. No field is worth as little.
pub const LOST: f32 = -1e6;
/// The cost of a field on which some piece could not spawn.
const THREAT: f32 = -1e4;

/// After a game's last piece only points count, and the field just breaks ties.
const FINAL_POINTS: f32 = 1e3;

/// Nobody knows where garbage will have its holes, so a line only counts its rows.
#[derive(Clone, Copy)]
pub struct Backlog {
    incoming: u8,
    pub risen: u8,
}

impl Backlog {
    pub fn rows(self) -> u8 {
        self.incoming + self.risen
    }

    fn after(self, attack: u8, clear: Clear, rules: &Rules) -> Self {
        let incoming = self.incoming.saturating_sub(attack);
        let rising =
            if clear.rows == 0 { incoming.min(rules.set.garbage.cap.get() as u8) } else { 0 };
        Self { incoming: incoming - rising, risen: self.risen + rising }
    }
}

/// A position that a search has reached.
#[derive(Clone, Copy)]
pub struct Line {
    pub field: Field,
    pub hold: Option<PieceId>,
    /// The place of the piece in hand, counting the first one as 0 and then the queue.
    pub next: u8,
    /// How many moves it has.
    pub length: u8,
    pub streak: Streak,
    pub backlog: Backlog,
    /// The worth of the moves so far, apart from the field that they leave.
    pub earned: f32,
    /// What the rules paid for them.
    paid: f32,
}

impl Line {
    pub fn start(observation: &Observation) -> Self {
        Self {
            field: observation.field,
            hold: observation.hand.hold,
            next: 0,
            length: 0,
            streak: observation.streak,
            backlog: Backlog { incoming: observation.incoming, risen: 0 },
            earned: 0.0,
            paid: 0.0,
        }
    }

    /// Equal for lines with the same future.
    pub fn key(&self) -> u64 {
        let rest = [
            self.hold.unwrap_or(u8::MAX),
            self.next,
            self.streak.back_to_back.into(),
            self.streak.combo as u8,
            self.backlog.incoming,
            self.backlog.risen,
            0,
            0,
        ];
        self.field.key() ^ scramble(u64::from_le_bytes(rest))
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
    backlog: Backlog,
    earned: f32,
    paid: f32,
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
    /// Whether the game's limit ends it with this piece, and the weights care for that.
    pub is_last: bool,
}

/// What a move adds to a line, apart from the field that it leaves.
pub struct Gains {
    /// For good.
    pub gained: f32,
    /// The worth of the streak, the hold and the backlog that it leaves.
    pub potential: f32,
    paid: f32,
    backlog: Backlog,
}

impl Expansion<'_> {
    #[inline(always)]
    pub fn branch(&self, placement: Placement, worth: f32, clearing: Option<&Clearing>) -> Branch {
        let Self { rules, weights, line, piece, use_hold, hold, is_last } = *self;
        let (facing, rows) = (
            &rules.piece(piece).facings[usize::from(placement.facing)],
            clearing.map_or(0, |own| own.rows),
        );
        let clear = Clear {
            rows: rows.count_ones() as u8,
            spin: placement.spin,
            empties_field: clearing.is_some_and(|own| own.empties_field) && line.backlog.risen == 0,
        };
        let in_cleared_rows =
            u64::from_le_bytes(facing.shape.columns) & u64::from_le_bytes([rows; 8]);
        let Gains { gained, potential, paid, backlog } = self.gains(clear);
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
            backlog,
            paid: line.paid + paid,
            earned: earned
                + weights.landing_height
                    * (f32::from(placement.y) + (facing.height - 1) as f32 / 2.0),
            value: worth + (earned + potential),
        };
        if self.is_near_top() {
            let field = follow(rules, line, &branch).field;
            if rules.locks_out(placement.y.saturating_add(line.backlog.risen))
                || field.top() + usize::from(backlog.risen) > rules.usable_rows()
            {
                return Branch { value: LOST, ..branch };
            } else if rules.blocks_any_spawn(&field.raised(backlog.risen)) {
                branch.value += THREAT;
            }
        }
        if is_last {
            branch.value = branch.paid * FINAL_POINTS + branch.value / FINAL_POINTS;
        }
        branch
    }

    #[inline(always)]
    pub fn is_near_top(&self) -> bool {
        let (rules, backlog) = (self.rules, usize::from(self.line.backlog.rows()));
        (rules.has_spawns() || backlog > 0)
            && self.line.field.top() + backlog + rules.piece(self.piece).side >= rules.height
    }

    #[inline(always)]
    pub fn gains(&self, clear: Clear) -> Gains {
        let Self { rules, line: Line { streak, backlog, .. }, .. } = *self;
        let is_plain = clear.rows == 0 && clear.spin == Spin::None;
        let attack = if is_plain { 0 } else { rules.set.attack.rows(clear, *streak) };
        let backlog = backlog.after(attack, clear, rules);
        let Some(weights) = &self.weights.for_score else {
            return Gains { gained: 0.0, potential: 0.0, paid: 0.0, backlog };
        };
        let paid = if is_plain || weights.plays_for_attack {
            attack.into()
        } else {
            let points = rules.set.scoring.points(clear, *streak, 1);
            // Bounded, so that no points are worth losing for.
            ((points.total() - points.per_piece) as f32 / rules.unit_of_points).min(100.0)
        };
        let (is_t, flag) = (|piece| rules.piece(piece).is_t, |is_so| f32::from(u8::from(is_so)));
        let mut gained = weights.points * paid;
        if !clear.is_difficult() {
            gained += weights.wasted_rows * f32::from(clear.rows)
                + weights.wasted_t * flag(is_t(self.piece));
        }
        let potential = weights.back_to_back * flag(streak.after(clear).back_to_back)
            + weights.held_t * flag(self.hold.is_some_and(is_t))
            + weights.garbage * f32::from(backlog.rows());
        Gains { gained, potential, paid, backlog }
    }
}

/// The line that a branch leads to.
pub fn follow(rules: &Rules, line: &Line, branch: &Branch) -> Line {
    let Branch { piece, placement, hold, next, clear, backlog, earned, paid, .. } = *branch;
    let mut field = line.field;
    field.place(placement.cells(rules.piece(piece)));
    Line {
        field,
        hold,
        next,
        length: line.length + 1,
        streak: line.streak.after(clear),
        backlog,
        earned,
        paid,
    }
}
