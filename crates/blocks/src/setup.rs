//! Positions as clients describe them, before any check.

use std::sync::Arc;

use serde::{Deserialize, Serialize};
use tilewright_core::{Bounded, GameRng, Invalid};

use crate::Blocks;
use crate::assist::fields::AssistFields;
use crate::grid::piece::PieceId;
use crate::notation::{Diagram, LONGEST_QUEUE, Page, Picture, WrittenField, WrittenQueue};
use crate::position::dealer::Dealer;
use crate::position::observation::{Hand, Observation};
use crate::rules::{Level, Randomizer, Rules, Streak, WrittenRules};

/// The rows of garbage that wait to rise.
pub type IncomingRows = Bounded<0, 255>;
/// How many placements in a row have cleared.
pub type Combo = Bounded<0, { u32::MAX as u64 }>;

/// Declares a request with a position's fields. Requests are flat, and serde cannot both flatten
/// one struct into another and list its fields.
macro_rules! with_position {
    ($(#[$attribute:meta])* pub struct $name:ident { $($own:tt)* }) => {
        $(#[$attribute])*
        pub struct $name {
            $($own)*
            /// The stack; the default is empty.
            #[serde(default)]
            pub field: WrittenField,
            /// The pieces to come.
            #[serde(default)]
            pub queue: WrittenQueue,
            /// The piece in hold.
            pub hold: Option<String>,
            /// False if hold has been used on this piece.
            pub can_hold: Option<bool>,
            /// The default is the rules' `start_level`, which is 1 in every preset.
            #[cfg_attr(feature = "schema", schema(inline))]
            pub level: Option<Level>,
            /// How many placements in a row have cleared.
            #[cfg_attr(feature = "schema", schema(inline))]
            pub combo: Option<Combo>,
            /// Whether the last clear was of four rows or by a T-spin.
            pub back_to_back: Option<bool>,
            /// The rows of an attack that waits to rise.
            #[serde(skip_serializing_if = "Option::is_none")]
            #[cfg_attr(feature = "schema", schema(inline))]
            pub incoming: Option<IncomingRows>,
        }
    };
}

/// Moves a position's fields from one request into another.
macro_rules! with_position_of {
    ($from:ident, $name:ident { $($own:tt)* }) => {
        $name {
            field: $from.field,
            queue: $from.queue,
            hold: $from.hold,
            can_hold: $from.can_hold,
            level: $from.level,
            combo: $from.combo,
            back_to_back: $from.back_to_back,
            incoming: $from.incoming,
            $($own)*
        }
    };
}

/// Gives a request's picture, and fills in the pieces that it leaves to its fumen.
macro_rules! read_field {
    ($request:ident, $rules:expr) => {{
        let Diagram { picture, piece, queue, hold } = $request.field.read($request.page, $rules)?;
        $request.piece = $request.piece.take().or(piece);
        $request.hold = $request.hold.take().or(hold.filter(|_| $rules.set.hold));
        if $request.queue.0.is_null() {
            $request.queue.0 = queue.into_iter().take(LONGEST_QUEUE).collect();
        }
        picture
    }};
}

with_position! {
    /// How to start a game.
    #[derive(Clone, Default, Deserialize)]
    #[cfg_attr(feature = "schema", derive(utoipa::ToSchema))]
    #[cfg_attr(feature = "schema", schema(examples(json!({ "rules": "modern", "player": "me" }))))]
    pub struct Setup {
        /// The default is `modern`.
        #[serde(default)]
        pub rules: WrittenRules,
        /// How the game's offers are made.
        pub assist: Option<AssistFields>,
        /// The first piece. With it, `queue` gives those that follow, and the randomizer the rest.
        pub piece: Option<String>,
        /// Which page of a fumen to read (default 1).
        #[cfg_attr(feature = "schema", schema(inline))]
        pub page: Option<Page>,
    }
}

with_position! {
    /// A position to analyse.
    #[derive(Default, Deserialize)]
    #[cfg_attr(feature = "schema", derive(utoipa::ToSchema))]
    #[cfg_attr(feature = "schema", schema(examples(json!({ "field": ["###..#####", "##...#####", "###.######"], "piece": "T", "queue": "IOS" }))))]
    pub struct Query {
        /// The default is `modern`.
        #[serde(default)]
        pub rules: WrittenRules,
        /// The piece to place. It is needed unless a fumen gives one.
        pub piece: Option<String>,
        /// Which page of a fumen to read (default 1).
        #[cfg_attr(feature = "schema", schema(inline))]
        pub page: Option<Page>,
    }
}

with_position! {
    /// A first position.
    #[derive(Serialize, Deserialize)]
    #[cfg_attr(feature = "schema", derive(utoipa::ToSchema), schema(as = BlocksStart))]
    #[serde(deny_unknown_fields)]
    pub struct Start {
        /// The piece to place.
        pub piece: String,
        /// The pieces that are left in the bag; none means a new bag.
        #[serde(default)]
        pub bag: WrittenQueue,
        /// How the game's offers are made.
        pub assist: Option<AssistFields>,
    }
}

/// A piece and the field that it is to be placed on.
#[derive(Deserialize)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema))]
#[cfg_attr(feature = "schema", schema(examples(json!({ "field": ["###..#####", "##...#####", "###.######"], "piece": "T" }))))]
pub struct PlacementsQuery {
    #[serde(default)]
    rules: WrittenRules,
    #[serde(default)]
    field: WrittenField,
    /// It is needed unless a fumen gives one.
    piece: Option<String>,
    /// Which page of a fumen to read (default 1).
    #[cfg_attr(feature = "schema", schema(inline))]
    page: Option<Page>,
}

impl From<PlacementsQuery> for Query {
    fn from(PlacementsQuery { rules, field, piece, page }: PlacementsQuery) -> Self {
        Self { rules, field, piece, page, can_hold: Some(false), ..Self::default() }
    }
}

impl Blocks {
    /// A game from an empty field.
    pub fn standard(rules: Arc<Rules>, rng: &mut GameRng) -> Self {
        Setup::default().start_under(rules, rng).expect("any rules allow an empty start").0
    }
}

impl Setup {
    /// The game, and whether its start is the standard one for its rules.
    pub fn start(self, rng: &mut GameRng) -> Result<(Blocks, bool), Invalid> {
        let rules = self.rules.resolve().map_err(|error| error.within("rules"))?;
        self.start_under(rules, rng)
    }

    /// The same under rules that have been resolved already, in place of its own.
    pub fn start_under(
        mut self,
        rules: Arc<Rules>,
        rng: &mut GameRng,
    ) -> Result<(Blocks, bool), Invalid> {
        let picture = read_field!(self, &rules);
        let is_given = self.piece.is_some();
        let mut dealer = Dealer { bag: 0, last: None, dealt: 0 };
        let piece = self
            .piece
            .take()
            .unwrap_or_else(|| rules.piece(dealer.draw(&rules, rng)).name.to_string());
        let start = with_position_of!(
            self,
            Start { piece, bag: WrittenQueue::default(), assist: self.assist }
        );
        let mut game = start.on(picture, rules.clone())?;
        let Observation { field, hand, streak, incoming, .. } = &game.observation;
        if !is_given && !hand.queue.is_empty() {
            return Err(Invalid::request("queue: it needs a `piece` to come before it"));
        }
        let is_standard = !is_given
            && (field.top(), hand.hold, hand.may_hold, *incoming) == (0, None, rules.set.hold, 0)
            && (*streak, game.level()) == (Streak::default(), rules.set.start_level.get());
        game.fill_previews(dealer.bag, rng);
        Ok((game, is_standard))
    }
}

impl Query {
    /// A piece on a field, which is rows parted by `/` or a fumen, with the queue that follows it.
    pub fn new(field: &str, piece: &str, queue: &str) -> Self {
        let (field, queue) = (WrittenField(field.into()), WrittenQueue(queue.into()));
        Self { field, piece: Some(piece.into()), queue, ..Self::default() }
    }

    /// The position that it describes.
    pub fn checked(self) -> Result<Blocks, Invalid> {
        let rules = self.rules.resolve().map_err(|error| error.within("rules"))?;
        self.checked_under(rules)
    }

    /// The same under rules that have been resolved already, in place of its own.
    pub fn checked_under(mut self, rules: Arc<Rules>) -> Result<Blocks, Invalid> {
        let picture = read_field!(self, &rules);
        let piece = self.piece.ok_or_else(|| Invalid::request("missing field `piece`"))?;
        with_position_of!(self, Start { piece, bag: WrittenQueue::default(), assist: None })
            .on(picture, rules)
    }
}

impl Start {
    pub(crate) fn checked(self, rules: Arc<Rules>) -> Result<Blocks, Invalid> {
        let picture = self.field.read(None, &rules)?.picture;
        self.on(picture, rules)
    }

    fn on(self, picture: Picture, rules: Arc<Rules>) -> Result<Blocks, Invalid> {
        let hand = self.hand(&rules)?;
        let bag =
            self.bag.read_up_to(rules.pieces.len(), &rules).map_err(|error| error.within("bag"))?;
        if !bag.is_empty() && rules.set.randomizer != Randomizer::Bag {
            return Err(Invalid::request("bag: these rules have none"));
        }
        let dealer = Dealer {
            bag: bag.iter().fold(0, |bag, piece| bag | 1 << piece),
            last: Some(hand.queue.back().copied().unwrap_or(hand.piece)),
            dealt: 1 + hand.queue.len() as u64,
        };
        let streak = Streak {
            combo: self.combo.map_or(0, |combo| combo.get() as u32),
            back_to_back: self.back_to_back.unwrap_or(false),
        };
        let assist = self
            .assist
            .unwrap_or_default()
            .checked(&rules)
            .map_err(|error| error.within("assist"))?;
        let level = self.level.unwrap_or(rules.set.start_level).get();
        let observation = Observation::new(rules, picture.field(), hand, streak);
        let mut game = Blocks::new(observation, picture, dealer, level, assist);
        game.receive(self.incoming.map_or(0, |rows| rows.get() as u8));
        Ok(game)
    }

    fn hand(&self, rules: &Rules) -> Result<Hand, Invalid> {
        let named = |field: &str, name: &str| -> Result<PieceId, Invalid> {
            rules.piece_named(name).map_err(|error| error.within(field))
        };
        let uses_hold = [("hold", self.hold.is_some()), ("can_hold", self.can_hold == Some(true))];
        if let Some((field, _)) =
            uses_hold.into_iter().find(|&(_, is_used)| is_used && !rules.set.hold)
        {
            return Err(Invalid::request(format!("{field}: these rules have no hold")));
        }
        Ok(Hand {
            piece: named("piece", &self.piece)?,
            queue: self.queue.read(rules).map_err(|error| error.within("queue"))?.into(),
            hold: self.hold.as_deref().map(|name| named("hold", name)).transpose()?,
            may_hold: self.can_hold.unwrap_or(rules.set.hold),
            bag: 0,
        })
    }
}
