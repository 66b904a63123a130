//! A game of blocks in progress.

use serde_json::json;
use tilewright_core::{
    Choice, Game, GameRng, Illegal, Invalid, ModelHash, Opening, SearchControl, Unresolved,
};

use crate::assist::AssistTerms;
use crate::bots::{Bot, Models};
use crate::grid::cells::ones;
use crate::grid::field::{Field, WIDEST};
use crate::grid::piece::PieceId;
use crate::notation::{Picture, WrittenField, WrittenQueue};
use crate::placements::Placement;
use crate::position::hand::Situation;
use crate::position::step::{Drawn, Move, Request, Step};
use crate::position::supply::Supply;
use crate::rules::{Clear, Points, RuleSet, Rules};
use crate::setup::{Combo, Level, Query, Setup, Start};
use crate::view::{Ranked, View};

/// The most that JavaScript counts exactly.
const HIGHEST_SCORE: u64 = (1 << 53) - 1;

#[derive(Clone, Debug)]
pub struct Blocks {
    pub(crate) situation: Situation,
    pub(crate) picture: Picture,
    pub(crate) assist: AssistTerms,
    /// Boxed, so that the start which each game keeps is smaller.
    pub(crate) last: Option<Box<Played>>,
    supply: Supply,
    first_level: u64,
    lines: u64,
    score: u64,
    placed: u64,
    has_topped_out: bool,
}

#[derive(Clone, Debug)]
pub(crate) struct Played {
    pub before: Field,
    pub piece: PieceId,
    pub placement: Placement,
    pub use_hold: bool,
    /// A bit for each row, as numbered before the clear.
    pub cleared: u64,
    pub points: Points,
}

impl Blocks {
    pub(crate) fn new(
        situation: Situation,
        picture: Picture,
        supply: Supply,
        first_level: u64,
        assist: AssistTerms,
    ) -> Self {
        let has_topped_out = !situation.has_move();
        Self {
            situation,
            picture,
            assist,
            last: None,
            supply,
            first_level,
            lines: 0,
            score: 0,
            placed: 0,
            has_topped_out,
        }
    }

    /// Completes a new game's queue, from what is left in `bag`.
    pub(crate) fn fill_previews(&mut self, bag: u64, rng: &mut GameRng) {
        let Situation { rules, hand, .. } = &mut self.situation;
        self.supply.bag = bag;
        while (hand.queue.len() as u64) < rules.set.previews.get() {
            hand.queue.push_back(self.supply.draw(rules, rng));
        }
        self.has_topped_out = !self.situation.has_move();
    }

    pub(crate) fn rules(&self) -> &Rules {
        &self.situation.rules
    }

    pub fn rule_set(&self) -> &RuleSet {
        &self.rules().set
    }

    pub fn lines(&self) -> u64 {
        self.lines
    }

    pub fn level(&self) -> u64 {
        self.first_level + self.rule_set().scoring.levels_gained(self.lines)
    }

    /// Whether the game was lost, rather than ended by its piece limit.
    pub fn has_topped_out(&self) -> bool {
        self.has_topped_out
    }

    /// The piece and the placement that a move names.
    fn check(&self, Move { cells, use_hold, .. }: Move) -> Result<Placement, Illegal> {
        let hand = &self.situation.hand;
        let piece = match hand.piece_for(use_hold) {
            _ if self.is_over() => Err("the game is over"),
            Some(piece) => Ok(self.rules().piece(piece)),
            None if !self.rule_set().hold => Err("these rules have no hold"),
            None if !hand.may_hold => Err("hold has been used on this piece already"),
            None => Err("hold is empty, and no preview shows the piece that it would bring"),
        };
        let piece = piece.map_err(|why| Illegal(why.into()))?;
        let found = self
            .situation
            .placements(use_hold)
            .into_iter()
            .find(|placement| placement.cells(piece) == cells);
        found.ok_or_else(|| {
            let (name, field) = (piece.name, &self.situation.field);
            Illegal(if piece.facings.iter().all(|facing| facing.shape != cells.at(0, 0)) {
                format!("those cells are not the shape of {name}, the piece to place")
            } else if !field.has_room_for(cells)
                || usize::from(cells.y) + cells.height() > self.rules().usable_rows()
            {
                "those cells are not all empty and inside the field".into()
            } else if cells.y > 0 && field.has_room_for(cells.at(cells.x, cells.y - 1)) {
                format!("{name} would fall further from those cells")
            } else {
                format!("{name} cannot reach those cells")
            })
        })
    }

    /// How many pieces must be drawn after a move to keep the previews full.
    fn draws_after(&self, use_hold: bool) -> usize {
        let hand = &self.situation.hand;
        (self.rule_set().previews.get() as usize + hand.taken_by(use_hold))
            .saturating_sub(hand.queue.len())
    }

    /// Makes a placement that is known to be legal, and gives the pieces drawn.
    #[inline(always)]
    pub(crate) fn play_unchecked(
        &mut self,
        placement: Placement,
        use_hold: bool,
        rng: &mut GameRng,
    ) -> [Option<PieceId>; 2] {
        let mut drawn = [None; 2];
        for piece in drawn.iter_mut().take(self.draws_after(use_hold)) {
            *piece = Some(self.supply.draw(&self.situation.rules, rng));
        }
        self.advance(placement, use_hold, drawn);
        drawn
    }

    #[inline(always)]
    fn advance(&mut self, placement: Placement, use_hold: bool, drawn: [Option<PieceId>; 2]) {
        let level = self.level();
        let Situation { rules, field, hand, streak } = &mut self.situation;
        let piece = hand.piece_for(use_hold).expect("the move was checked");
        drawn.into_iter().flatten().for_each(|piece| hand.queue.push_back(piece));
        if use_hold && hand.hold.replace(hand.piece).is_none() {
            hand.queue.pop_front();
        }
        hand.piece = hand.queue.pop_front().expect("a piece was drawn to follow");
        hand.may_hold = rules.set.hold;

        let (before, cells) = (*field, placement.cells(rules.piece(piece)));
        let cleared = field.place(cells);
        self.picture.place(cells, rules.piece(piece).letter(), cleared);
        let clear = Clear {
            rows: cleared.count_ones() as u8,
            spin: placement.spin,
            empties_field: self.picture.is_empty(),
        };
        let points = rules.set.scoring.points(clear, *streak, level);
        *streak = streak.after(clear);
        self.score = (self.score + points.total()).min(HIGHEST_SCORE);
        (self.lines, self.placed) = (self.lines + u64::from(clear.rows), self.placed + 1);
        let played = Played { before, piece, placement, use_hold, cleared, points };
        match &mut self.last {
            Some(last) => **last = played,
            none => *none = Some(Box::new(played)),
        }
        self.has_topped_out = rules.locks_out(placement.y) || !self.situation.has_move();
    }
}

impl Game for Blocks {
    const NAME: &'static str = "blocks";
    const TYPE_NAME: &'static str = "Blocks";
    const HAS_ASSIST: bool = true;

    type Setup = Setup;
    type Query = Query;
    type Rules = RuleSet;
    type Start = Start;
    type Request = Request;
    type Move = Move;
    type Step = Step;
    type View = View;
    type Ranked = Ranked;
    type Best = Ranked;
    type Bot = Bot;
    type Models = Models;

    fn create(setup: Setup, rng: &mut GameRng) -> Result<(Self, Option<String>), Invalid> {
        setup.start(rng)
    }

    fn from_query(query: Query) -> Result<Self, Invalid> {
        query.checked()
    }

    fn from_opening(Opening { rules, start }: Opening<Self>) -> Result<Self, Invalid> {
        let rules = Rules::shared(rules).map_err(|error| error.within("rules"))?;
        let game = start.checked(rules).map_err(|error| error.within("start"))?;
        let (shown, previews) = (game.situation.hand.queue.len(), game.rule_set().previews.get());
        if (shown as u64) < previews {
            return Err(Invalid::request(format!(
                "start: queue: it has {shown} pieces, but the rules show {previews}"
            )));
        }
        Ok(game)
    }

    fn opening(&self) -> Opening<Self> {
        let (Situation { rules, hand, streak, .. }, seen) = (&self.situation, self.snapshot());
        let bag: Vec<_> = ones(self.supply.bag).map(|piece| rules.pieces[piece].name).collect();
        let start = Start {
            piece: seen.piece,
            bag: WrittenQueue(json!(bag)),
            assist: Some(self.assist.into()),
            field: WrittenField(seen.field.into()),
            queue: WrittenQueue(seen.queue.into()),
            hold: seen.hold,
            can_hold: Some(hand.may_hold),
            level: Level::new(self.first_level),
            combo: Combo::new(streak.combo.into()),
            back_to_back: Some(streak.back_to_back),
        };
        Opening { rules: rules.set.clone(), start }
    }

    fn needs_assist(request: Request) -> bool {
        matches!(request, Request::Touch(_))
    }

    fn assist_model(&self) -> Option<ModelHash> {
        self.assist.model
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

    fn request_of(step: Step) -> Request {
        step.action.touch.map_or(Request::Place(step.action), Request::Touch)
    }

    fn play(&mut self, action: Move, rng: &mut GameRng) -> Result<Step, Illegal> {
        let drawn = self.play_unchecked(self.check(action)?, action.use_hold, rng);
        Ok(Step { action, drawn: Drawn(drawn.map(|piece| Some(self.rules().piece(piece?).name))) })
    }

    fn apply(&mut self, Step { action, drawn: names }: Step) -> Result<(), Illegal> {
        let (placement, due) = (self.check(action)?, self.draws_after(action.use_hold));
        action
            .touch
            .map(|cell| self.check_touch(cell))
            .transpose()
            .map_err(|why| Illegal(why.detail))?;
        if names.names().count() != due {
            return Err(Illegal(format!(
                "drawn: this move draws {due}, not {}",
                names.names().count()
            )));
        }
        let (mut supply, mut drawn) = (self.supply, [None; 2]);
        for (place, name) in drawn.iter_mut().zip(names.names()) {
            let piece =
                self.rules().piece_named(name).map_err(|why| Illegal(format!("drawn: {why}")))?;
            let taken = supply.take(self.rules(), piece);
            *place = Some(
                taken
                    .ok_or_else(|| Illegal(format!("drawn: this bag has given {name} already")))?,
            );
        }
        self.supply = supply;
        self.advance(placement, action.use_hold, drawn);
        Ok(())
    }

    fn again(step: Step, action: Move) -> Option<Step> {
        (Move { touch: step.action.touch, ..action } == step.action)
            .then_some(Step { action, ..step })
    }

    fn forget_last_move(&mut self) {
        self.last = None;
    }

    fn score(&self) -> u64 {
        self.score
    }

    fn is_over(&self) -> bool {
        self.has_topped_out
            || self.rule_set().max_pieces.is_some_and(|most| self.placed >= most.get())
    }

    fn view(&self) -> View {
        View::of(self)
    }

    fn listed_moves(&self) -> Option<Vec<Move>> {
        None
    }

    fn describe(&self, choices: &[Choice<Self>], control: &dyn SearchControl) -> Vec<Ranked> {
        Ranked::all(&self.situation, choices, control)
    }

    fn headline(best: &Ranked) -> Ranked {
        best.clone()
    }

    fn heap_bytes(&self) -> usize {
        size_of::<Played>() + self.rules().height * WIDEST + self.situation.hand.queue.capacity()
    }

    fn shared_bytes(&self) -> usize {
        self.rules().preset_name().map_or_else(|| self.rules().bytes_in_memory(), |_| 0)
    }

    fn pack(step: Step, bytes: &mut Vec<u8>) {
        step.pack(bytes);
    }

    fn unpack(bytes: &[u8]) -> Option<(Step, &[u8])> {
        Step::unpack(bytes)
    }
}
