//! The rules of blocks.

use serde_json::json;
use tilewright_core::{Game, GameRng, Illegal, Invalid, Opening};

use crate::bots::{Bot, Models};
use crate::grid::cells::ones;
use crate::notation::{WrittenField, WrittenQueue};
use crate::position::observation::Observation;
use crate::position::state::{Blocks, Outcome};
use crate::position::step::{Drawn, Move, Step};
use crate::rules::{Level, RuleSet, Rules};
use crate::setup::{Combo, IncomingRows, Setup, Start};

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
            incoming: IncomingRows::new(seen.incoming.into()).filter(|rows| rows.get() > 0),
        };
        Opening { rules: rules.set.clone(), start }
    }

    fn play(&mut self, action: Move, rng: &mut GameRng) -> Result<Step, Illegal> {
        let (placement, action) = self.check(action)?;
        let Outcome { drawn, holes, received } =
            self.play_unchecked(placement, action.use_hold, rng);
        let drawn = Drawn(drawn.map(|piece| Some(self.rules().piece(piece?).name)));
        Ok(Step { action, drawn, holes, received })
    }

    fn apply(
        &mut self,
        Step { action, drawn: names, holes, received }: Step,
    ) -> Result<(), Illegal> {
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
        self.check_garbage(holes.columns(), received)?;
        // Only the move itself tells how many holes are due.
        let (before, mut holes_due) = ((self.observation.incoming > 0).then(|| self.clone()), 0);
        self.dealer = dealer;
        self.advance(placement, action.use_hold, drawn, &mut |_| {
            holes_due += 1;
            holes.columns().get(holes_due - 1).copied().unwrap_or(0)
        });
        if let Some(before) = before.filter(|_| holes_due != holes.columns().len()) {
            *self = before;
            let given = holes.columns().len();
            return Err(Illegal(format!("holes: this move draws {holes_due}, not {given}")));
        }
        self.receive(received);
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
            || self.observation.pieces_left == 0
            || self.rule_set().goal_rows.is_some_and(|goal| self.lines() >= goal.get())
    }
}

impl Blocks {
    /// Refuses garbage that no move from here could be followed by.
    fn check_garbage(&self, holes: &[u8], received: u8) -> Result<(), Illegal> {
        let RuleSet { garbage, attack, .. } = self.rule_set();
        let can_arrive = || match garbage.has_stream() {
            true => garbage.rows.iter().any(|rows| rows.get() == u64::from(received)),
            false => attack.exists(),
        };
        if received > 0 && !can_arrive() {
            Err(Illegal(format!("received: these rules bring no attack of {received} rows")))
        } else if !holes.is_empty() && self.observation.incoming == 0 {
            Err(Illegal("holes: no rows are incoming".into()))
        } else if holes.iter().any(|&column| usize::from(column) >= self.rules().width) {
            Err(Illegal("holes: a column is off the field".into()))
        } else {
            Ok(())
        }
    }
}
