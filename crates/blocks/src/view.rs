//! Positions and placements as clients see them.

use serde::Serialize;
use tilewright_core::{Choice, Poller, SearchControl};

use crate::Blocks;
use crate::assist::fields::AssistFields;
use crate::grid::cells::{Cells, ones};
use crate::grid::field::Field;
use crate::grid::piece::{Piece, PieceId};
use crate::placements::{Key, Placement, Routes};
use crate::position::observation::Observation;
use crate::position::state::LastPlacement;
use crate::position::step::Move;
use crate::rules::{Clear, Points, RuleSet, Rules, Spin, Streak};

/// In placements described.
const POLL_INTERVAL: usize = 400;

/// A position, in the fields that `best-move` takes.
#[derive(Serialize)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema), schema(as = BlocksPosition))]
pub struct Snapshot {
    /// Rows, top first, with empty rows above left out. A filled cell has its piece's first letter.
    pub field: Vec<String>,
    /// The piece to place.
    pub piece: String,
    /// The pieces to come, next first.
    pub queue: Vec<String>,
    /// The piece in hold.
    #[cfg_attr(feature = "schema", schema(required))]
    pub hold: Option<String>,
    /// Whether a move may use hold.
    pub can_hold: bool,
    /// What points are multiplied by.
    pub level: u64,
    /// How many placements in a row have cleared.
    pub combo: u32,
    /// Whether the last clear was of four rows or by a T-spin.
    pub back_to_back: bool,
    /// The rows that wait to rise.
    pub incoming: u8,
}

/// The state of a game of blocks.
#[derive(Serialize)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema))]
pub struct View {
    /// A position, in the fields that `best-move` takes.
    #[serde(flatten)]
    #[cfg_attr(feature = "schema", schema(inline))]
    pub position: Snapshot,
    /// The rows cleared so far.
    pub lines: u64,
    /// The rows of attack so far, with those that cancelled incoming ones.
    pub attack: u64,
    /// The field as a fumen; null unless it is 10 wide and filled no higher than 23 rows.
    #[cfg_attr(feature = "schema", schema(required))]
    pub fumen: Option<String>,
    /// The rules in full.
    pub rules: RuleSet,
    /// How the game's offers are made.
    pub assist: AssistFields,
    /// Null at creation and after an undo.
    #[cfg_attr(feature = "schema", schema(required))]
    pub last: Option<LastMove>,
}

/// A set of cells that a piece can lock on.
#[derive(Clone, Serialize)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema), schema(as = BlocksPlacement))]
pub struct PlacementView {
    /// The piece's name.
    pub piece: String,
    /// Where it locks.
    #[cfg_attr(feature = "schema", schema(inline))]
    pub cells: Cells,
    /// The rows that it clears.
    pub lines: u32,
    /// The rows that it sends, before any of them cancel incoming ones.
    pub attack: u8,
    /// The spin that it earns: the best that reaches it, unless its move named another.
    pub spin: Spin,
    /// The fewest keys that take the piece there from its spawn, with that spin.
    pub inputs: Vec<Key>,
}

/// A legal move and what a bot thinks of it.
#[derive(Clone, Serialize)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema), schema(as = BlocksChoice))]
pub struct RankedMove {
    /// Where the piece goes, and how.
    #[serde(flatten)]
    pub placement: PlacementView,
    /// Whether hold is pressed before the `inputs`.
    pub use_hold: bool,
    /// Higher is better, in the bot's unit.
    pub value: f64,
    /// If it was asked for: the rows that the move leaves, top first, before any garbage rises.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[cfg_attr(feature = "schema", schema(nullable = false))]
    pub field: Option<Vec<String>>,
}

/// The placement that led to a state.
#[derive(Serialize)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema), schema(as = BlocksLastMove))]
pub struct LastMove {
    /// Where the piece went, and how.
    #[serde(flatten)]
    pub placement: PlacementView,
    /// Whether hold was pressed before the `inputs`.
    pub use_hold: bool,
    /// The y of each row that it cleared, before any fell.
    pub cleared_rows: Vec<usize>,
    /// The points that it earned.
    pub gained: u64,
    /// Those points by source.
    pub points: Points,
    /// The rows of garbage that rose after it.
    pub risen: u8,
}

/// Everywhere that a piece can lock.
#[derive(Serialize)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema), schema(as = BlocksPlacements))]
pub struct Placements {
    /// Each set of cells once. There are none if the spawn is blocked.
    pub placements: Vec<PlacementView>,
    /// Whether the piece has nowhere to go, which ends a game.
    pub over: bool,
    /// The field that they are for, top row first.
    pub field: Vec<String>,
    /// The field as a fumen, if it can be one.
    #[cfg_attr(feature = "schema", schema(required))]
    pub fumen: Option<String>,
}

/// Describes the placements of one piece on one field.
pub(crate) struct Describer<'a> {
    rules: &'a Rules,
    field: &'a Field,
    streak: Streak,
    piece: &'a Piece,
    routes: Routes,
}

impl<'a> Describer<'a> {
    fn of_all(
        Observation { rules, field, streak, .. }: &'a Observation,
        piece: PieceId,
        control: &dyn SearchControl,
    ) -> Self {
        let piece = rules.piece(piece);
        Self {
            rules,
            field,
            streak: *streak,
            piece,
            routes: Routes::new(rules, field, piece, control),
        }
    }

    /// Quicker, where only one is wanted. Gives what it clears too.
    pub fn one(
        rules: &'a Rules,
        (field, streak): (&'a Field, Streak),
        piece: &'a Piece,
        placement: Placement,
    ) -> (PlacementView, Clear) {
        let routes = Routes::to(rules, field, piece, placement);
        Self { rules, field, streak, piece, routes }.describe(placement.cells(piece))
    }

    fn describe(&self, cells: Cells) -> (PlacementView, Clear) {
        let (spin, inputs) =
            self.routes.0.get(&cells).cloned().expect("keys reach every placement");
        let mut after = *self.field;
        let lines = after.place(cells).count_ones();
        let clear = Clear { rows: lines as u8, spin, empties_field: after.top() == 0 };
        let attack = self.rules.set.attack.rows(clear, self.streak);
        (
            PlacementView {
                piece: self.piece.name.to_string(),
                cells,
                lines,
                attack,
                spin,
                inputs,
            },
            clear,
        )
    }
}

impl Blocks {
    /// What a player can see.
    pub fn snapshot(&self) -> Snapshot {
        let Observation { rules, hand, streak, incoming, .. } = &self.observation;
        let name = |&piece: &PieceId| rules.piece(piece).name.to_string();
        Snapshot {
            field: self.picture.lines(),
            piece: name(&hand.piece),
            queue: hand.queue.iter().map(name).collect(),
            hold: hand.hold.as_ref().map(name),
            can_hold: hand.piece_for(true).is_some(),
            level: self.level(),
            combo: streak.combo,
            back_to_back: streak.back_to_back,
            incoming: *incoming,
        }
    }

    /// Those of the piece in hand. It always finishes, but `control` may pause it.
    pub fn placements(&self, control: &dyn SearchControl) -> Placements {
        let describer = Describer::of_all(&self.observation, self.observation.hand.piece, control);
        let poller = Poller::new(control, POLL_INTERVAL);
        let placements =
            self.observation.placements(false).into_iter().inspect(|_| _ = poller.add(1));
        let placements: Vec<_> = placements
            .map(|placement| describer.describe(placement.cells(describer.piece)).0)
            .collect();
        Placements {
            over: placements.is_empty(),
            placements,
            field: self.picture.lines(),
            fumen: self.picture.fumen(),
        }
    }

    /// All that a front end needs to draw the game.
    pub fn view(&self) -> View {
        let last = |last: &LastPlacement| {
            let (rules, before) = (self.rules(), (&last.before, last.streak));
            LastMove {
                placement: Describer::one(rules, before, rules.piece(last.piece), last.placement).0,
                use_hold: last.use_hold,
                cleared_rows: ones(last.cleared).collect(),
                gained: last.points.total(),
                points: last.points,
                risen: last.risen,
            }
        };
        View {
            position: self.snapshot(),
            lines: self.lines(),
            attack: self.attack(),
            fumen: self.picture.fumen(),
            rules: self.rule_set().clone(),
            assist: self.assist.into(),
            last: self.last.as_deref().map(last),
        }
    }

    /// Some of its legal moves, with the keys that make each, and if asked the field that each leaves.
    /// It always finishes, but `control` may pause it.
    pub fn describe(
        &self,
        choices: &[Choice<Self>],
        with_fields: bool,
        control: &dyn SearchControl,
    ) -> Vec<RankedMove> {
        let (mut describers, poller) = ([None, None], Poller::new(control, POLL_INTERVAL));
        let ranked = |&Choice::<Blocks> { action: Move { cells, use_hold, .. }, value }| {
            poller.add(1);
            let describer = describers[usize::from(use_hold)].get_or_insert_with(|| {
                let piece = self.observation.hand.piece_for(use_hold).expect("the move is legal");
                Describer::of_all(&self.observation, piece, control)
            });
            let field = with_fields.then(|| self.picture.after(cells, describer.piece).lines());
            RankedMove { placement: describer.describe(cells).0, use_hold, value, field }
        };
        choices.iter().map(ranked).collect()
    }
}
