//! Blocks in a batch, where a group is one game.

use std::sync::Arc;

use serde::Deserialize;
use tilewright_blocks::{
    ActionSet, Blocks, Bot, Move, NumberedGame, Query, Rules, Setup, WrittenField, WrittenQueue,
};
use tilewright_core::{Bounded, Budget, Game, Invalid, SearchControl, Seed};
use tilewright_hosted::Fields;

use super::group::{AfterstateRow, Group, Label, Layout, Observations};
use crate::search::Parallelism;
use crate::threads::ThreadCount;

#[derive(Clone)]
pub struct Start {
    setup: Setup,
    rules: Arc<Rules>,
    actions: ActionSet,
}

impl Start {
    fn game(&self, seed: u64) -> Result<Blocks, Invalid> {
        let mut rng = Seed::from(seed).for_start();
        Ok(self.setup.clone().start_under(self.rules.clone(), &mut rng)?.0)
    }

    /// Nothing for the number that stands for no piece.
    fn piece_name(&self, number: i64) -> Result<Option<String>, Invalid> {
        let count = NumberedGame::piece_names(&self.rules).count();
        match usize::try_from(number) {
            Ok(number) if number <= count => {
                Ok(NumberedGame::piece_names(&self.rules).nth(number).map(String::from))
            }
            _ => Err(Invalid::request(format!(
                "{number} is not a piece; they go from 0 to {}, and {count} is none",
                count - 1
            ))),
        }
    }

    fn queue(&self, numbers: &[i64]) -> Result<WrittenQueue, Invalid> {
        let names = numbers.iter().map(|&number| self.piece_name(number));
        let names = names.collect::<Result<Vec<_>, _>>()?;
        if !names.is_sorted_by_key(Option::is_none) {
            return Err(Invalid::request("a piece follows the number that stands for none"));
        }
        Ok(WrittenQueue(names.into_iter().flatten().collect()))
    }
}

fn bounded<const MIN: u64, const MAX: u64>(
    name: &str,
    number: i64,
) -> Result<Bounded<MIN, MAX>, Invalid> {
    let fault = || Invalid::request(format!("{name}: {number} is not from {MIN} to {MAX}"));
    number.try_into().ok().and_then(Bounded::new).ok_or_else(fault)
}

#[derive(Deserialize)]
struct Numbering {
    #[serde(default)]
    actions: ActionSet,
}

#[derive(Clone, Copy, Deserialize)]
pub struct NoGoal {}

#[derive(Clone)]
pub struct SeededGame {
    game: Option<NumberedGame>,
    seed: u64,
    move_count: u64,
}

impl SeededGame {
    fn at(position: Blocks, seed: u64, start: &Start) -> Self {
        Self { game: Some(NumberedGame::new(position, start.actions)), seed, move_count: 0 }
    }

    fn game(&self) -> &NumberedGame {
        self.game.as_ref().expect("a batch starts each of its games")
    }
}

impl Group for SeededGame {
    type Game = Blocks;
    type Start = Start;
    type Goal = NoGoal;

    const LANES: usize = 1;
    const MOST_GAMES: usize = 1 << 18;
    const GAMES_PER_TASK: usize = 64;

    fn read(fields: Fields) -> Result<(Start, Layout, Option<ThreadCount>), Invalid> {
        let (setup, Numbering { actions }, Parallelism { threads }): (Setup, _, _) =
            fields.parse()?;
        let rules = setup.rules.resolve().map_err(|why| why.within("rules"))?;
        let start = Start { setup, rules, actions };
        start.game(0)?;
        let layout = Layout {
            cells: NumberedGame::field_shape(&start.rules),
            actions: actions.shape(&start.rules).into(),
            features: NumberedGame::FEATURES_BEFORE_QUEUE + start.rules.set.previews.get() as usize,
            pieces: NumberedGame::piece_names(&start.rules).map(String::from).collect(),
        };
        Ok((start, layout, threads))
    }

    fn new(_: &Start) -> Self {
        Self { game: None, seed: 0, move_count: 0 }
    }

    fn restart(&mut self, _: usize, seed: u64, start: &Start) {
        *self = Self::at(start.game(seed).expect("no seed makes a setup invalid"), seed, start);
    }

    fn load(
        &mut self,
        _: usize,
        seed: u64,
        (cells, features): (&[i64], &[i64]),
        start: &Start,
    ) -> Result<(), Invalid> {
        let mark = |&cell: &i64| if cell == 0 { '.' } else { '#' };
        let rows =
            cells.chunks(start.rules.width).skip_while(|row| row.iter().all(|&own| own == 0));
        let field = rows.map(|row| row.iter().map(mark).collect::<String>()).collect();
        let (&[piece, hold, can_hold, level, combo, back_to_back, incoming], queue) =
            features.split_first_chunk().ok_or_else(|| Invalid::request("too few features"))?;
        let query = Query {
            field: WrittenField(field),
            piece: start.piece_name(piece).map_err(|why| why.within("piece"))?,
            hold: start.piece_name(hold).map_err(|why| why.within("hold"))?,
            queue: start.queue(queue).map_err(|why| why.within("queue"))?,
            can_hold: (can_hold == 0).then_some(false),
            level: Some(bounded("level", level)?),
            combo: Some(bounded("combo", combo)?),
            back_to_back: Some(back_to_back != 0),
            incoming: Some(bounded("incoming", incoming)?),
            ..Query::default()
        };
        *self = Self::at(query.checked_under(start.rules.clone())?, seed, start);
        Ok(())
    }

    fn step(&mut self, actions: &[i64], skip: &[u8], rewards: &mut [f64], moved: &mut [u8]) {
        let Some(game) = &mut self.game else { return };
        let (before, mut rng) =
            (game.position().score(), Seed::from(self.seed).for_move(self.move_count));
        moved[0] = u8::from(skip[0] == 0 && game.play(actions[0] as usize, &mut rng));
        rewards[0] = (game.position().score() - before) as f64;
        self.move_count += u64::from(moved[0]);
    }

    fn observe(&self, out: Observations) {
        let game = self.game();
        game.write_field(out.cells);
        for (feature, value) in out.features.iter_mut().zip(game.features()) {
            *feature = value.cast_signed();
        }
        out.mask.fill(0);
        game.actions().for_each(|action| out.mask[action] = 1);
        out.over[0] = game.position().is_over().into();
    }

    fn position(&self, _: usize) -> Blocks {
        self.game().position().clone()
    }

    fn seed(&self, _: usize) -> u64 {
        self.seed
    }

    fn progress(&self, _: usize) -> [u64; 2] {
        [self.move_count, self.game().position().score()]
    }

    fn count_moves(&self, counts: &mut [i64]) {
        counts[0] = self.game().actions().len() as i64;
    }

    fn moves(&self, _: usize) -> Vec<(usize, Move)> {
        self.game().moves().collect()
    }

    fn afterstates(&self, _: usize, cells: &mut [u8], rows: &mut [AfterstateRow]) {
        let size = NumberedGame::field_shape(self.game().position().rules()).iter().product();
        for ((cells, row), after) in
            cells.chunks_exact_mut(size).zip(rows).zip(self.game().afterstates())
        {
            after.write_field(cells);
            let (action, gained) = (after.action as i64, after.gained.cast_signed());
            *row = [action, gained, after.lines.into(), after.attack.into()];
        }
    }

    fn label(
        &self,
        lane: usize,
        position: &Blocks,
        (bot, budget, _): (&Bot, Budget, NoGoal),
        control: &dyn SearchControl,
        out: Label,
    ) {
        let moves = self.moves(lane);
        // The best comes last. It may have no action, and then the best that has one does.
        for choice in bot.search(position, budget, control).choices.iter().rev() {
            if let Some(&(action, _)) = moves.iter().find(|(_, own)| *own == choice.action) {
                (out.values[action], *out.best) = (choice.value, action as i64);
            }
        }
    }
}
