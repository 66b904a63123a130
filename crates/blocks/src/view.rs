//! Positions and placements as clients see them.

use serde::Serialize;
use tilewright_core::{Choice, Poller, SearchControl};

use crate::Blocks;
use crate::assist::fields::AssistFields;
use crate::grid::cells::{Cells, ones};
use crate::grid::field::Field;
use crate::grid::piece::{Piece, PieceId};
use crate::placements::{Key, Routes};
use crate::position::observation::Observation;
use crate::position::state::LastPlacement;
use crate::rules::Spin;
use crate::rules::{Points, RuleSet, Rules};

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
}

/// Everywhere that a piece can lock.
#[derive(Serialize)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema), schema(as = BlocksPlacements))]
pub struct Placements {
    /// Each set of cells once. There are none if the spawn is blocked.
    pub placements: Vec<PlacementView>,
    /// Whether the piece has nowhere to go, which ends a game.
    pub over: bool,
    /// The field as a fumen, if it can be one.
    #[cfg_attr(feature = "schema", schema(required))]
    pub fumen: Option<String>,
}

/// Describes the placements of one piece on one field.
struct Describer<'a> {
    field: &'a Field,
    piece: &'a Piece,
    routes: Routes,
}

impl<'a> Describer<'a> {
    fn new(
        rules: &'a Rules,
        field: &'a Field,
        piece: PieceId,
        control: &dyn SearchControl,
    ) -> Self {
        let piece = rules.piece(piece);
        Self { field, piece, routes: Routes::new(rules, field, piece, control) }
    }

    fn describe(&self, cells: Cells) -> PlacementView {
        let (spin, inputs) =
            self.routes.0.get(&cells).cloned().expect("keys reach every placement");
        let lines = { *self.field }.place(cells).count_ones();
        PlacementView { piece: self.piece.name.to_string(), cells, lines, spin, inputs }
    }
}

impl Blocks {
    /// What a player can see.
    pub fn snapshot(&self) -> Snapshot {
        let Observation { rules, hand, streak, .. } = &self.observation;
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
        }
    }

    /// Those of the piece in hand. It always finishes, but `control` may pause it.
    pub fn placements(&self, control: &dyn SearchControl) -> Placements {
        let Observation { rules, field, hand, .. } = &self.observation;
        let describer = Describer::new(rules, field, hand.piece, control);
        let poller = Poller::new(control, POLL_INTERVAL);
        let placements =
            self.observation.placements(false).into_iter().inspect(|_| _ = poller.add(1));
        let placements: Vec<_> = placements
            .map(|placement| describer.describe(placement.cells(describer.piece)))
            .collect();
        Placements { over: placements.is_empty(), placements, fumen: self.picture.fumen() }
    }

    /// All that a front end needs to draw the game.
    pub fn view(&self) -> View {
        let last = |&LastPlacement { ref before, piece, placement, use_hold, cleared, points }| {
            let (rules, piece) = (self.rules(), self.rules().piece(piece));
            let describer = Describer {
                field: before,
                piece,
                routes: Routes::to(rules, before, piece, placement),
            };
            let placement = describer.describe(placement.cells(piece));
            LastMove {
                placement,
                use_hold,
                cleared_rows: ones(cleared).collect(),
                gained: points.total(),
                points,
            }
        };
        View {
            position: self.snapshot(),
            lines: self.lines(),
            fumen: self.picture.fumen(),
            rules: self.rule_set().clone(),
            assist: self.assist.into(),
            last: self.last.as_deref().map(last),
        }
    }

    /// Some of its legal moves, with the keys that make each. It always finishes, but `control` may pause it.
    pub fn describe(
        &self,
        choices: &[Choice<Self>],
        control: &dyn SearchControl,
    ) -> Vec<RankedMove> {
        let Observation { rules, field, hand, .. } = &self.observation;
        let (mut describers, poller) = ([None, None], Poller::new(control, POLL_INTERVAL));
        let ranked = |&Choice::<Blocks> { action, value }| {
            poller.add(1);
            let describer = describers[usize::from(action.use_hold)].get_or_insert_with(|| {
                Describer::new(
                    rules,
                    field,
                    hand.piece_for(action.use_hold).expect("the move is legal"),
                    control,
                )
            });
            RankedMove {
                placement: describer.describe(action.cells),
                use_hold: action.use_hold,
                value,
            }
        };
        choices.iter().map(ranked).collect()
    }
}
