//! The rules of blocks.

use serde_json::json;
use tilewright_core::{Game, GameRng, Illegal, Invalid, Opening};

use crate::bots::{Bot, Models};
use crate::grid::cells::ones;
use crate::notation::{WrittenField, WrittenQueue};
use crate::position::observation::Observation;
use crate::position::state::Blocks;
use crate::position::step::{Drawn, Move, Step};
use crate::rules::{Level, RuleSet, Rules};
use crate::setup::{Combo, Setup, Start};

impl Game for Blocks {
    const NAME: &'static str = "blocks";

    type Setup = Setup;
    type Rules = RuleSet;
    type Start = Start;
    type Move = Move;
    type Step = Step;
    type Bot = Bot;
    type Models = Models;

    fn start(setup: Setup, rng: &mut GameRng) -> Result<Self, Invalid> {
        setup.start(rng).map(|(game, _)| game)
    }

    fn from_opening(Opening { rules, start }: Opening<Self>) -> Result<Self, Invalid> {
        let rules = Rules::shared(rules).map_err(|error| error.within("rules"))?;
        let game = start.checked(rules).map_err(|error| error.within("start"))?;
        let (shown, previews) = (game.observation.hand.queue.len(), game.rule_set().previews.get());
        if (shown as u64) < previews {
            return Err(Invalid::request(format!(
                "start: queue: it has {shown} pieces, but the rules show {previews}"
            )));
        }
        Ok(game)
    }

    fn opening(&self) -> Opening<Self> {
        let (Observation { rules, hand, streak, .. }, seen) = (&self.observation, self.snapshot());
        let bag: Vec<_> = ones(self.dealer.bag).map(|piece| rules.pieces[piece].name).collect();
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

    fn play(&mut self, action: Move, rng: &mut GameRng) -> Result<Step, Illegal> {
        let (placement, action) = self.check(action)?;
        let drawn = self.play_unchecked(placement, action.use_hold, rng);
        Ok(Step { action, drawn: Drawn(drawn.map(|piece| Some(self.rules().piece(piece?).name))) })
    }

    fn apply(&mut self, Step { action, drawn: names }: Step) -> Result<(), Illegal> {
        let (placement, due) = (self.check(action)?.0, self.draws_after(action.use_hold));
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
        let (mut dealer, mut drawn) = (self.dealer, [None; 2]);
        for (place, name) in drawn.iter_mut().zip(names.names()) {
            let piece =
                self.rules().piece_named(name).map_err(|why| Illegal(format!("drawn: {why}")))?;
            let taken = dealer.take(self.rules(), piece);
            *place = Some(
                taken
                    .ok_or_else(|| Illegal(format!("drawn: this bag has given {name} already")))?,
            );
        }
        self.dealer = dealer;
        self.advance(placement, action.use_hold, drawn);
        Ok(())
    }

    fn step_for_same_move(step: Step, action: Move) -> Option<Step> {
        ((action.cells, action.use_hold) == (step.action.cells, step.action.use_hold))
            .then_some(Step { action, ..step })
    }

    fn score(&self) -> u64 {
        self.score
    }

    fn is_over(&self) -> bool {
        self.has_topped_out
            || self.rule_set().max_pieces.is_some_and(|most| self.placed >= most.get())
            || self.rule_set().goal_rows.is_some_and(|goal| self.lines() >= goal.get())
    }
}
