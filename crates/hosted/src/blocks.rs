//! Blocks as a hosted game.

use serde::de::IgnoredAny;
use serde::{Deserialize, Serialize};
use tilewright_blocks::{
    Blocks, Cell, Cells, Models, Move, Query, RankedMove, Setup, Snapshot, Spin, Step, View,
    cell_schema,
};
use tilewright_core::{
    Analysis, GameRng, Invalid, ModelHash, SearchControl, SearchResult, Unresolved,
};
use utoipa::ToSchema;

use super::game::{HostedGame, Question, Ranking};

#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(try_from = "WrittenRequest")]
pub enum Request {
    Place(Move),
    Touch(Cell),
}

/// Either `cells`, with `use_hold` if need be, or a `touch` for assist to turn into a placement.
/// A placement from an answer will do as it is: its other fields are passed over.
#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields, expecting = "an object with `cells` or `touch`")]
struct WrittenRequest {
    #[schema(inline)]
    cells: Option<Cells>,
    use_hold: Option<bool>,
    /// How the piece came to `cells`, which is checked. With none, it earns the best spin that could.
    spin: Option<Spin>,
    #[schema(schema_with = cell_schema, required = false)]
    touch: Option<Cell>,
    #[serde(default, rename = "piece")]
    #[schema(value_type = String)]
    _piece: IgnoredAny,
    #[serde(default, rename = "lines")]
    #[schema(value_type = u8)]
    _lines: IgnoredAny,
    #[serde(default, rename = "attack")]
    #[schema(value_type = u8)]
    _attack: IgnoredAny,
    #[serde(default, rename = "field")]
    #[schema(value_type = Vec<String>)]
    _field: IgnoredAny,
    #[serde(default, rename = "inputs")]
    #[schema(value_type = Vec<String>)]
    _inputs: IgnoredAny,
    #[serde(default, rename = "value")]
    #[schema(value_type = f64)]
    _value: IgnoredAny,
}

impl TryFrom<WrittenRequest> for Request {
    type Error = &'static str;

    fn try_from(
        WrittenRequest { cells, use_hold, spin, touch, .. }: WrittenRequest,
    ) -> Result<Self, Self::Error> {
        match (cells, touch, use_hold.unwrap_or(false)) {
            (Some(cells), None, use_hold) => {
                Ok(Self::Place(Move { cells, use_hold, spin, touch: None }))
            }
            (None, Some(_), _) if spin.is_some() => Err("a touch takes no `spin`"),
            (None, Some(cell), false) => Ok(Self::Touch(cell)),
            (None, Some(_), true) => Err("a touch never uses hold"),
            (Some(_), Some(_), _) => Err("give `cells` or `touch`, not both"),
            (None, None, _) => Err("give `cells` or `touch`"),
        }
    }
}

impl utoipa::PartialSchema for Request {
    fn schema() -> utoipa::openapi::RefOr<utoipa::openapi::Schema> {
        WrittenRequest::schema()
    }
}

impl ToSchema for Request {
    fn name() -> std::borrow::Cow<'static, str> {
        "BlocksPlacementOrTouch".into()
    }
}

/// The rules say what a bot plays for, so this only says how much to tell.
#[derive(Clone, Copy, Default, Deserialize, ToSchema)]
pub struct Detail {
    /// Whether each move has the `field` that it leaves.
    #[serde(default)]
    pub with_fields: bool,
}

#[derive(Serialize, ToSchema)]
pub struct AnalysedField {
    /// The field that the moves are for, top row first.
    pub field: Vec<String>,
}

impl HostedGame for Blocks {
    const TYPE_NAME: &'static str = "Blocks";
    const HAS_ASSIST: bool = true;
    // Filling an empty hold deals one more piece.
    const EXTRA_DRAWS: u64 = 1;

    type Query = Query;
    type Goal = Detail;
    type Subject = AnalysedField;
    type Request = Request;
    type View = View;
    type Snapshot = Snapshot;
    type RankedMove = RankedMove;
    type Best = RankedMove;

    fn create(setup: Setup, rng: &mut GameRng) -> Result<(Self, Option<String>), Invalid> {
        let (game, is_standard) = setup.start(rng)?;
        let preset = game.rules().preset_name().filter(|_| is_standard).map(String::from);
        Ok((game, preset))
    }

    fn from_query(query: Query) -> Result<Self, Invalid> {
        query.checked()
    }

    fn needs_assist(request: Request) -> bool {
        matches!(request, Request::Touch(_))
    }

    fn assist_model(&self) -> Option<ModelHash> {
        Blocks::assist_model(self)
    }

    fn move_for(
        &self,
        request: Request,
        models: &Models,
        control: &dyn SearchControl,
    ) -> Result<Move, Unresolved> {
        match request {
            Request::Place(action) => Ok(action),
            Request::Touch(cell) => self.move_for_touch(cell, models, control),
        }
    }

    fn is_retry(request: Request, Step { action: made, .. }: Step) -> bool {
        match request {
            Request::Touch(cell) => made.touch == Some(cell),
            // A step leaves out a `spin` that was the best.
            Request::Place(asked) => made == asked || made == Move { spin: None, ..asked },
        }
    }

    fn view(&self) -> View {
        Blocks::view(self)
    }

    fn snapshot(&self) -> Snapshot {
        Blocks::snapshot(self)
    }

    fn listed_moves(&self) -> Option<Vec<Move>> {
        None
    }

    fn rank(
        &self,
        Question { bot, budget, goal }: Question<Self>,
        control: &dyn SearchControl,
        on_depth: Option<&dyn Fn(Ranking<Self>)>,
    ) -> Ranking<Self> {
        let ranking = |analysis: Analysis<Self>| Ranking {
            moves: self.describe(&analysis.choices, goal.with_fields, control),
            analysis,
            subject: AnalysedField { field: self.snapshot().field },
        };
        let on_depth =
            on_depth.map(|show| move |found: SearchResult<_>| show(ranking(found.into())));
        ranking(bot.search_by_depths(
            self,
            budget,
            control,
            on_depth.as_ref().map(|show| show as _),
        ))
    }

    fn best_move(best: &RankedMove) -> RankedMove {
        best.clone()
    }
}
