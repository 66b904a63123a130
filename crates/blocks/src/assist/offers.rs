//! A few placements on offer, and the placement that a touch means.

use std::time::Instant;

use serde::Serialize;
use tilewright_core::{
    Analysis, Budget, Choice, Invalid, ModelHash, SearchControl, SearchReport, Unresolved,
};

use super::fields::DEFAULT_COUNT;
use crate::Blocks;
use crate::bots::{Bot, Models};
use crate::grid::cells::Cell;
use crate::position::assist_settings::OfferCount;
use crate::position::step::Move;
use crate::view::RankedMove;

/// The placements on offer, and the one that a touch means.
#[derive(Serialize)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema), schema(as = BlocksAssistance))]
pub struct Assistance {
    /// The best placement, then the best that shares no cell with it, and so on. None uses hold.
    pub offers: Vec<RankedMove>,
    /// The placement that the touch means; null with no touch, or no legal move.
    #[cfg_attr(feature = "schema", schema(required))]
    pub touched: Option<RankedMove>,
    /// The field that they are for, top row first.
    pub field: Vec<String>,
    /// Which bot searched, and how much.
    #[serde(flatten)]
    pub search: SearchReport,
}

/// A bot's ranking of the piece in hand, and the places in it of those on offer.
pub struct Offers {
    analysis: Analysis<Blocks>,
    places: Vec<usize>,
}

impl Offers {
    fn new(
        game: &Blocks,
        (bot, budget): (&Bot, Budget),
        count: OfferCount,
        control: &dyn SearchControl,
    ) -> Self {
        let mut without_hold = game.clone();
        without_hold.observation.hand.may_hold = false;
        let analysis = bot.search(&without_hold, budget, control);
        if analysis.choices.is_empty() {
            // Under `overflow` only the held piece may fit, and a touch must still give a move.
            return Self { analysis: bot.search(game, budget, control), places: Vec::new() };
        }
        let (cells, mut places) = (|place: usize| analysis.choices[place].action.cells, Vec::new());
        for place in 0..analysis.choices.len() {
            if (places.len() as u64) < count.get()
                && places.iter().all(|&other| !cells(other).overlaps(cells(place)))
            {
                places.push(place);
            }
        }
        Self { analysis, places }
    }

    pub fn iter(&self) -> impl Iterator<Item = &Choice<Blocks>> {
        self.places.iter().map(|&place| &self.analysis.choices[place])
    }

    /// The offer under the touch; or else the best placement under it; or else the nearest.
    pub fn touched(&self, cell: Cell) -> Option<&Choice<Blocks>> {
        let distance = |choice: &&Choice<Blocks>| choice.action.cells.distance_to(cell);
        self.iter()
            .find(|offer| distance(offer) == 0)
            .or_else(|| self.analysis.choices.iter().min_by_key(distance))
    }
}

impl Blocks {
    /// The model that the game's own assist plays by, if not a built-in one.
    pub fn assist_model(&self) -> Option<ModelHash> {
        self.assist.model
    }

    /// Refuses a touch that is off the field.
    pub fn check_touch(&self, [x, y]: Cell) -> Result<(), Invalid> {
        let (width, rows) = (self.rules().width, self.rules().usable_rows());
        if usize::from(x) < width && usize::from(y) < rows {
            return Ok(());
        }
        Err(Invalid::request(format!(
            "touch: [{x}, {y}] is off the field, where x is below {width} and y below {rows}"
        )))
    }

    /// Assist on any settings, on a clock that started at `since`.
    pub fn assistance(
        &self,
        player: (&Bot, Budget),
        (count, touch): (Option<OfferCount>, Option<Cell>),
        since: Instant,
        control: &dyn SearchControl,
    ) -> Assistance {
        let offers = Offers::new(self, player, count.unwrap_or(DEFAULT_COUNT), control);
        let touched = touch.and_then(|cell| offers.touched(cell));
        let mut ranked = self.describe(
            &offers.iter().chain(touched).cloned().collect::<Vec<_>>(),
            false,
            control,
        );
        let touched = touched.and_then(|_| ranked.pop());
        Assistance {
            offers: ranked,
            touched,
            field: self.picture.lines(),
            search: SearchReport::new(player.0, &offers.analysis, since),
        }
    }

    fn own_assistant(&self, models: &Models) -> (Bot, Budget) {
        let bot = Bot::named(Some(self.assist.bot), self.rules(), models);
        (bot.expect("the name was checked"), Budget::Nodes(self.assist.nodes))
    }

    /// Assist on the game's own settings.
    pub fn own_assistance(
        &self,
        models: &Models,
        since: Instant,
        control: &dyn SearchControl,
    ) -> Result<Assistance, Unresolved> {
        let ((bot, budget), count) = (self.own_assistant(models), Some(self.assist.count));
        let assistance = self.assistance((&bot, budget), (count, None), since, control);
        if assistance.search.complete { Ok(assistance) } else { Err(Unresolved::OutOfTime) }
    }

    pub(crate) fn own_offers(&self, models: &Models, control: &dyn SearchControl) -> Offers {
        let (bot, budget) = self.own_assistant(models);
        Offers::new(self, (&bot, budget), self.assist.count, control)
    }

    /// The move that a touch means, under the game's own assist settings.
    pub fn move_for_touch(
        &self,
        cell: Cell,
        models: &Models,
        control: &dyn SearchControl,
    ) -> Result<Move, Unresolved> {
        self.check_touch(cell).map_err(|error| error.within("move"))?;
        let offers = self.own_offers(models, control);
        let touched = offers
            .touched(cell)
            .filter(|_| offers.analysis.complete)
            .ok_or(Unresolved::OutOfTime)?;
        Ok(Move { touch: Some(cell), ..touched.action })
    }
}
