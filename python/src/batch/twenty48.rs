//! 2048 in a batch. An action is a place in `Direction::ALL`.

use serde::Deserialize;
use tilewright_2048::{
    Board, Bot, Direction, Format, Lockstep, Rules, Setup, Twenty48, WrittenBoard,
};
use tilewright_core::{Budget, Game, Invalid, SearchControl, Seed};
use tilewright_hosted::{Fields, TileGoal};

use super::group::{AfterstateRow, Group, Label, Layout, Observations};
use crate::search::Parallelism;
use crate::threads::ThreadCount;

const NO_MOVE: u8 = Direction::ALL.len() as u8;

#[derive(Clone)]
pub struct Start {
    rules: Rules,
    board: Option<Board>,
    /// That of the arrays that are loaded.
    format: Option<Format>,
}

#[derive(Deserialize)]
struct Notation {
    format: Option<Format>,
}

impl Group for Lockstep {
    type Game = Twenty48;
    type Start = Start;
    type Goal = TileGoal;

    const LANES: usize = Lockstep::LANES;
    const MOST_GAMES: usize = 1 << 22;
    const GAMES_PER_TASK: usize = 2048;

    fn read(fields: Fields) -> Result<(Start, Layout, Option<ThreadCount>), Invalid> {
        let Notation { format } = fields.peek()?;
        let (setup, Parallelism { threads }): (Setup, _) = fields.parse()?;
        let has_board = setup.board.is_some();
        let setup = Setup { format: format.filter(|_| has_board), ..setup };
        let game = Twenty48::start(setup, &mut Seed::from(0).for_start())?;
        let (rules, board) = (*game.rules(), has_board.then(|| *game.board()));
        let (cells, actions) = ([rules.rows, rules.cols], vec![Direction::ALL.len()]);
        let layout = Layout { cells, actions, features: 0, pieces: Vec::new() };
        Ok((Start { rules, board, format }, layout, threads))
    }

    fn new(start: &Start) -> Self {
        Lockstep::new(start.rules).expect("the rules were checked")
    }

    fn restart(&mut self, lane: usize, seed: u64, start: &Start) {
        match &start.board {
            Some(board) => Lockstep::load(self, lane, seed, board),
            None => self.start(lane, seed),
        }
    }

    fn load(
        &mut self,
        lane: usize,
        seed: u64,
        (cells, _): (&[i64], &[i64]),
        start: &Start,
    ) -> Result<(), Invalid> {
        let board = WrittenBoard(cells.chunks(start.rules.cols).collect()).read(start.format)?;
        Lockstep::load(self, lane, seed, &board);
        Ok(())
    }

    fn step(&mut self, actions: &[i64], skip: &[u8], rewards: &mut [f64], moved: &mut [u8]) {
        let mut moves = [NO_MOVE; Lockstep::LANES];
        for ((own, &action), &skip) in moves.iter_mut().zip(actions).zip(skip) {
            *own = if skip == 0 { action as u8 } else { NO_MOVE };
        }
        let outcome = self.play(&moves);
        // A signed number converts in one instruction.
        let points = outcome.gained.iter().map(|&points| points.cast_signed() as f64);
        rewards.iter_mut().zip(points).for_each(|(reward, points)| *reward = points);
        moved.copy_from_slice(&outcome.moved[..moved.len()]);
    }

    fn observe(&self, out: Observations) {
        self.write_boards(out.cells);
        self.write_legal_moves(out.mask);
        for (over, legal) in out.over.iter_mut().zip(out.mask.as_chunks::<4>().0) {
            *over = u8::from(*legal == [0; 4]);
        }
    }

    fn position(&self, lane: usize) -> Twenty48 {
        self.game(lane)
    }

    fn seed(&self, lane: usize) -> u64 {
        self.seeds()[lane]
    }

    fn progress(&self, lane: usize) -> [u64; 2] {
        [self.move_counts()[lane], self.scores()[lane]]
    }

    fn count_moves(&self, counts: &mut [i64]) {
        let mut legal = [[0; 4]; Lockstep::LANES];
        self.write_legal_moves(legal.as_flattened_mut());
        counts
            .iter_mut()
            .zip(legal)
            .for_each(|(count, own)| *count = own.iter().sum::<u8>().into());
    }

    fn moves(&self, lane: usize) -> Vec<(usize, Direction)> {
        let board = *self.game(lane).board();
        Direction::ALL
            .into_iter()
            .enumerate()
            .filter(|&(_, way)| board.slide(way).is_some())
            .collect()
    }

    fn afterstates(&self, lane: usize, cells: &mut [u8], rows: &mut [AfterstateRow]) {
        let board = *self.game(lane).board();
        let slides = Direction::ALL.into_iter().filter_map(|way| Some((way, board.slide(way)?)));
        let places = cells.chunks_exact_mut(board.exponents().len()).zip(rows);
        for ((cells, row), (way, (after, gained))) in places.zip(slides) {
            cells.copy_from_slice(after.exponents());
            *row = [way as i64, gained.cast_signed(), 0, 0];
        }
    }

    fn label(
        &self,
        _: usize,
        position: &Twenty48,
        (bot, budget, TileGoal { target }): (&Bot, Budget, TileGoal),
        control: &dyn SearchControl,
        out: Label,
    ) {
        // Chances can take longer than a shallow search.
        let analysis = if out.chances.is_empty() && target.is_none() {
            bot.search(position, budget, control)
        } else {
            let forecast = bot.forecast(position, target, budget, control, None);
            for (chance, way) in out.chances.iter_mut().zip(Direction::ALL) {
                *chance = forecast.chance(way).unwrap_or(*chance);
            }
            forecast.analysis
        };
        analysis.choices.iter().for_each(|own| out.values[own.action as usize] = own.value);
        *out.best = analysis.best_move().map_or(0, |best| best as i64);
    }
}
