//! A game of blocks in progress.

use tilewright_core::{Game, GameRng, Illegal};

use super::assist_settings::AssistSettings;
use super::dealer::Dealer;
use super::incoming::{Incoming, draw_arrival, draw_hole};
use super::observation::Observation;
use super::step::{Holes, Move};
use crate::grid::field::Field;
use crate::grid::piece::{Piece, PieceId};
use crate::notation::Picture;
use crate::placements::{Placement, Routes};
use crate::rules::{Clear, Points, RuleSet, Rules, Spin, Streak};

/// The most that JavaScript counts exactly.
const HIGHEST_SCORE: u64 = (1 << 53) - 1;

/// A game of blocks: its rules, field, pieces and score.
///
/// ```
/// use tilewright_blocks::{Blocks, Bot, Budget, Game, Seed, Setup};
///
/// let seed = Seed::from(1);
/// let mut game = Blocks::start(Setup::default(), &mut seed.for_start())?;
/// for move_count in 0..30 {
///     let best = Bot::Dt10.analyze(&game, Budget::Default).best_move().unwrap();
///     game.play(best, &mut seed.for_move(move_count))?;
/// }
/// assert!(game.lines() > 0);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
pub struct Blocks {
    pub(crate) observation: Observation,
    pub(crate) picture: Picture,
    pub(crate) assist: AssistSettings,
    /// Boxed, so that the start which each game keeps is smaller.
    pub(crate) last: Option<Box<LastPlacement>>,
    pub(crate) dealer: Dealer,
    pub(crate) incoming: Incoming,
    pub(crate) first_level: u64,
    lines: u64,
    attack: u64,
    pub(crate) score: u64,
    placed: u64,
    pub(crate) has_topped_out: bool,
}

#[derive(Clone, Debug)]
pub(crate) struct LastPlacement {
    pub before: Field,
    /// As it was before.
    pub streak: Streak,
    pub piece: PieceId,
    pub placement: Placement,
    pub use_hold: bool,
    /// A bit for each row, as numbered before the clear.
    pub cleared: u64,
    pub points: Points,
    /// The part of its attack that cancelled nothing.
    pub sent: u8,
    /// The rows of garbage that rose after it.
    pub risen: u8,
}

/// What chance brought after a move.
#[derive(Default)]
pub(crate) struct Outcome {
    pub drawn: [Option<PieceId>; 2],
    pub holes: Holes,
    pub received: u8,
}

impl Blocks {
    pub(crate) fn new(
        observation: Observation,
        picture: Picture,
        dealer: Dealer,
        first_level: u64,
        assist: AssistSettings,
    ) -> Self {
        let has_topped_out = !observation.has_move();
        Self {
            observation,
            picture,
            assist,
            last: None,
            dealer,
            incoming: Incoming::default(),
            first_level,
            lines: 0,
            attack: 0,
            score: 0,
            placed: 0,
            has_topped_out,
        }
    }

    /// Completes a new game's queue, from what is left in `bag`.
    pub(crate) fn fill_previews(&mut self, bag: u64, rng: &mut GameRng) {
        let Observation { rules, hand, .. } = &mut self.observation;
        self.dealer.bag = bag;
        while (hand.queue.len() as u64) < rules.set.previews.get() {
            hand.queue.push_back(self.dealer.draw(rules, rng));
        }
        self.has_topped_out = !self.observation.has_move();
    }

    /// Those that it was started with.
    pub fn rules(&self) -> &Rules {
        &self.observation.rules
    }

    /// The same rules as data.
    pub fn rule_set(&self) -> &RuleSet {
        &self.rules().set
    }

    /// The rows cleared so far.
    pub fn lines(&self) -> u64 {
        self.lines
    }

    /// The rows of attack so far, with those that cancelled incoming ones.
    pub fn attack(&self) -> u64 {
        self.attack
    }

    /// What points are now multiplied by.
    pub fn level(&self) -> u64 {
        let RuleSet { scoring, start_level, .. } = self.rule_set();
        self.first_level + scoring.levels_gained(self.lines, start_level.get())
    }

    /// Whether the game was lost, rather than ended by its piece limit or its goal.
    pub fn has_topped_out(&self) -> bool {
        self.has_topped_out
    }

    /// What the latest placement cleared and earned, unless it was forgotten or none has been made.
    pub fn last_clear(&self) -> Option<(Clear, Points)> {
        let LastPlacement { placement, cleared, points, .. } = *self.last.as_deref()?;
        let rows = cleared.count_ones() as u8;
        Some((Clear { rows, spin: placement.spin, empties_field: self.picture.is_empty() }, points))
    }

    /// The placement that a move names, and the move without a `spin` that goes without saying.
    pub(crate) fn check(&self, action: Move) -> Result<(Placement, Move), Illegal> {
        let (piece, best) = self.best_placement(action)?;
        let Some(spin) = action.spin.filter(|&spin| spin != best.spin) else {
            return Ok((best, Move { spin: None, ..action }));
        };
        let claimed = Placement { spin, ..best };
        if Routes::to(self.rules(), &self.observation.field, piece, claimed).0.is_empty() {
            let how = match spin {
                Spin::None => "without a spin",
                Spin::Mini => "by a mini spin",
                Spin::Full => "by a full spin",
            };
            return Err(Illegal(format!("{} cannot reach those cells {how}", piece.name)));
        }
        Ok((claimed, action))
    }

    /// The piece that a move places, and its placement with the best spin.
    fn best_placement(
        &self,
        Move { cells, use_hold, .. }: Move,
    ) -> Result<(&Piece, Placement), Illegal> {
        let hand = &self.observation.hand;
        let piece = match hand.piece_for(use_hold) {
            _ if self.is_over() => Err("the game is over"),
            Some(piece) => Ok(self.rules().piece(piece)),
            None if !self.rule_set().hold => Err("these rules have no hold"),
            None if !hand.may_hold => Err("hold has been used on this piece already"),
            None => Err("hold is empty, and no preview shows the piece that it would bring"),
        };
        let piece = piece.map_err(|why| Illegal(why.into()))?;
        let found = self
            .observation
            .placements(use_hold)
            .into_iter()
            .find(|placement| placement.cells(piece) == cells);
        found.map(|placement| (piece, placement)).ok_or_else(|| {
            let (name, field) = (piece.name, &self.observation.field);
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
    pub(crate) fn draws_after(&self, use_hold: bool) -> usize {
        let hand = &self.observation.hand;
        (self.rule_set().previews.get() as usize + hand.taken_by(use_hold))
            .saturating_sub(hand.queue.len())
    }

    /// Makes a placement that is known to be legal.
    #[inline(always)]
    pub(crate) fn play_unchecked(
        &mut self,
        placement: Placement,
        use_hold: bool,
        rng: &mut GameRng,
    ) -> Outcome {
        let (mut outcome, width) = (Outcome::default(), self.rules().width);
        for piece in outcome.drawn.iter_mut().take(self.draws_after(use_hold)) {
            *piece = Some(self.dealer.draw(&self.observation.rules, rng));
        }
        self.advance(placement, use_hold, outcome.drawn, &mut |nth| {
            let hole = draw_hole(width, nth, rng);
            outcome.holes.push(hole);
            hole
        });
        if self.rule_set().garbage.has_stream() {
            outcome.received = draw_arrival(&self.rule_set().garbage, self.placed - 1, rng);
            self.receive(outcome.received);
        }
        outcome
    }

    /// Adds an attack to those that wait to rise.
    pub(crate) fn receive(&mut self, rows: u8) {
        self.incoming.add(rows);
        self.observation.incoming = self.incoming.rows();
    }

    /// `hole` gives the open column of the game's nth attack to rise.
    #[inline(always)]
    pub(crate) fn advance(
        &mut self,
        placement: Placement,
        use_hold: bool,
        drawn: [Option<PieceId>; 2],
        hole: &mut dyn FnMut(u64) -> u8,
    ) {
        let level = self.level();
        let Observation { rules, field, hand, streak, pieces_left, .. } = &mut self.observation;
        *pieces_left -= 1;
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
        let attack = rules.set.attack.rows(clear, *streak);
        self.attack += u64::from(attack);
        let streak = std::mem::replace(streak, streak.after(clear));
        self.score = (self.score + points.total()).min(HIGHEST_SCORE);
        (self.lines, self.placed) = (self.lines + u64::from(clear.rows), self.placed + 1);
        self.has_topped_out = rules.locks_out(placement.y);
        let mut played = LastPlacement {
            before,
            streak,
            piece,
            placement,
            use_hold,
            cleared,
            points,
            sent: attack,
            risen: 0,
        };
        if self.observation.incoming > 0 {
            self.meet_incoming(&mut played, hole);
        }
        match &mut self.last {
            Some(last) => **last = played,
            none => *none = Some(Box::new(played)),
        }
        self.has_topped_out |= !self.observation.has_move();
    }

    /// An attack cancels incoming rows. If nothing was cleared, the rest rise.
    fn meet_incoming(&mut self, played: &mut LastPlacement, hole: &mut dyn FnMut(u64) -> u8) {
        played.sent = self.incoming.cancel(played.sent);
        let Observation { rules, field, incoming, .. } = &mut self.observation;
        if played.cleared == 0 {
            self.incoming.rise(rules.set.garbage.cap.get() as u8, hole, |rows, hole| {
                self.has_topped_out |= !self.picture.raise(rows, hole, rules.usable_rows());
                played.risen += rows;
            });
            *field = self.picture.field();
        }
        *incoming = self.incoming.rows();
    }
}
