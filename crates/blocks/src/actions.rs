//! Moves as numbers and positions as arrays, for those who train agents.

use serde::Deserialize;
use tilewright_core::{Game, GameRng, with_best_instructions};

use crate::grid::cells::ones;
use crate::grid::field::Field;
use crate::grid::piece::Piece;
use crate::placements::{self, Placement};
use crate::position::observation::Observation;
use crate::rules::{Clear, Rules};
use crate::{Blocks, Move};

/// Which moves have a number.
#[derive(Clone, Copy, Debug, Default, PartialEq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum ActionSet {
    /// Every legal move.
    #[default]
    Placements,
    /// The highest placement of each facing in each column, which leaves out most tucks and spins.
    Columns,
}

impl ActionSet {
    /// An action is an index into an array of this shape, by hold, clockwise turns, leftmost column
    /// and lowest row. Of facings that cover the same cells, only the first is used.
    pub fn shape(self, rules: &Rules) -> [usize; 4] {
        let rows = if self == Self::Placements { rules.usable_rows() } else { 1 };
        [1 + usize::from(rules.set.hold), 4, rules.width, rows]
    }
}

#[derive(Clone, Copy)]
struct Action {
    number: u16,
    placement: Placement,
    use_hold: bool,
}

/// A game whose legal moves are numbered, alike in every position under its rules.
///
/// ```
/// use tilewright_blocks::{ActionSet, NumberedGame, Query, Seed};
///
/// let position = Query::new("######....", "I", "O").checked()?;
/// let mut game = NumberedGame::new(position, ActionSet::Columns);
/// let clear = game.afterstates().find(|after| after.lines == 1).unwrap();
/// assert!(game.play(clear.action, &mut Seed::from(1).for_move(0)));
/// assert_eq!(game.position().lines(), 1);
/// # Ok::<(), tilewright_blocks::Invalid>(())
/// ```
#[derive(Clone)]
pub struct NumberedGame {
    position: Blocks,
    set: ActionSet,
    /// In the order of their numbers.
    legal: Vec<Action>,
}

/// What a move does before chance has its turn.
pub struct Afterstate {
    /// The move's number.
    pub action: usize,
    /// The rows that it clears.
    pub lines: u8,
    /// The rows that it sends, before any of them cancel incoming ones.
    pub attack: u8,
    /// The points that it earns.
    pub gained: u64,
    field: Field,
    width: usize,
}

impl Afterstate {
    /// As [`NumberedGame::write_field`], before any garbage rises.
    pub fn write_field(&self, out: &mut [u8]) {
        write_field(&self.field, self.width, out);
    }
}

impl NumberedGame {
    /// Lists the position's moves.
    pub fn new(position: Blocks, set: ActionSet) -> Self {
        let mut game = Self { position, set, legal: Vec::new() };
        game.list(&mut Vec::new());
        game
    }

    fn list(&mut self, found: &mut Vec<Placement>) {
        self.legal.clear();
        if self.position.is_over() {
            return;
        }
        let Observation { rules, field, hand, .. } = &self.position.observation;
        let [_, facings, width, rows] = self.set.shape(rules);
        for use_hold in [false, true] {
            let Some(piece) = hand.piece_for(use_hold) else { continue };
            found.clear();
            with_best_instructions(
                #[inline(always)]
                || placements::add_all(rules, field, rules.piece(piece), found),
            );
            for &placement in found.iter() {
                let [facing, x, y] = [placement.facing, placement.x, placement.y].map(usize::from);
                let column = (usize::from(use_hold) * facings + facing) * width + x;
                let number = (column * rows + y.min(rows - 1)) as u16;
                // A column's placements come lowest first.
                self.legal.pop_if(|lower| lower.number == number);
                self.legal.push(Action { number, placement, use_hold });
            }
        }
    }

    /// The game as it stands.
    pub fn position(&self) -> &Blocks {
        &self.position
    }

    /// Each legal move with its number, lowest first.
    pub fn moves(&self) -> impl ExactSizeIterator<Item = (usize, Move)> {
        self.legal.iter().map(|&Action { number, placement, use_hold }| {
            (number.into(), self.position.observation.to_move(placement, use_hold))
        })
    }

    /// The numbers alone.
    pub fn actions(&self) -> impl ExactSizeIterator<Item = usize> {
        self.legal.iter().map(|action| action.number.into())
    }

    /// Makes the move of that number, and gives whether it was legal. If not, nothing changes.
    pub fn play(&mut self, action: usize, rng: &mut GameRng) -> bool {
        let place = self.legal.binary_search_by_key(&action, |own| own.number.into());
        let Ok(Action { placement, use_hold, .. }) = place.map(|place| self.legal[place]) else {
            return false;
        };
        with_best_instructions(
            #[inline(always)]
            || self.position.play_unchecked(placement, use_hold, rng),
        );
        self.list(&mut Vec::with_capacity(self.legal.len()));
        true
    }

    /// One for each legal move, in the order of their numbers.
    pub fn afterstates(&self) -> impl ExactSizeIterator<Item = Afterstate> {
        let Observation { rules, field, streak, .. } = &self.position.observation;
        let level = self.position.level();
        self.legal.iter().map(move |&Action { number, placement, use_hold }| {
            let mut field = *field;
            let lines = field.place(placement.cells(self.piece_for(use_hold))).count_ones() as u8;
            let clear =
                Clear { rows: lines, spin: placement.spin, empties_field: field.top() == 0 };
            Afterstate {
                action: number.into(),
                lines,
                attack: rules.set.attack.rows(clear, *streak),
                gained: rules.set.scoring.points(clear, *streak, level).total(),
                field,
                width: rules.width,
            }
        })
    }

    fn piece_for(&self, use_hold: bool) -> &Piece {
        let Observation { rules, hand, .. } = &self.position.observation;
        rules.piece(hand.piece_for(use_hold).expect("the move is legal"))
    }

    /// The rows and columns that [`Self::write_field`] writes: all that a piece can lock in.
    pub fn field_shape(rules: &Rules) -> [usize; 2] {
        [rules.usable_rows(), rules.width]
    }

    /// Writes 1 for a filled cell and 0 for an empty one, row by row from the top left.
    /// Panics unless `out` has room for them.
    pub fn write_field(&self, out: &mut [u8]) {
        write_field(&self.position.observation.field, self.position.rules().width, out);
    }

    /// The rest of what a player sees: the piece, hold, `can_hold`, the level, the combo,
    /// `back_to_back`, the incoming rows, and then the queue. A piece is its place in the rules'
    /// list, and the length of that list stands for none, with which the queue goes on for ever.
    pub fn features(&self) -> impl Iterator<Item = u64> {
        let Observation { rules, hand, streak, incoming, .. } = &self.position.observation;
        let none = rules.pieces.len() as u64;
        let known = [
            hand.piece.into(),
            hand.hold.map_or(none, u64::from),
            hand.piece_for(true).is_some().into(),
            self.position.level(),
            streak.combo.into(),
            streak.back_to_back.into(),
            (*incoming).into(),
        ];
        let queue = hand.queue.iter().map(|&piece| piece.into());
        known.into_iter().chain(queue).chain(std::iter::repeat(none))
    }

    /// How many of [`Self::features`] come before the queue.
    pub const FEATURES_BEFORE_QUEUE: usize = 7;

    /// The names of the pieces, in the order of their numbers.
    pub fn piece_names(rules: &Rules) -> impl Iterator<Item = &str> {
        rules.pieces.iter().map(|piece| piece.name.as_str())
    }
}

fn write_field(field: &Field, width: usize, out: &mut [u8]) {
    out.fill(0);
    let bottom_row = out.len() - width;
    for (x, &column) in field.0[..width].iter().enumerate() {
        ones(column).for_each(|y| out[bottom_row - y * width + x] = 1);
    }
}

#[cfg(test)]
mod tests {
    use serde_json::{Value, json};
    use tilewright_core::{Budget, Seed};

    use super::*;
    use crate::{Bot, Setup, WrittenRules};

    fn cells_of(lines: &[String], length: usize) -> Vec<u8> {
        let mut cells = vec![0; length - lines.concat().len()];
        cells.extend(lines.concat().bytes().map(|mark| u8::from(mark != b'.')));
        cells
    }

    /// Plays random moves by their numbers, and by their cells in a plain game.
    fn compare(rules: Value, set: ActionSet, seed: Seed) {
        let setup = Setup { rules: WrittenRules(rules), ..Setup::default() };
        let mut plain = Blocks::start(setup, &mut seed.for_start()).unwrap();
        let mut game = NumberedGame::new(plain.clone(), set);
        let count: usize = set.shape(plain.rules()).iter().product();
        let mut cells = vec![0; NumberedGame::field_shape(plain.rules()).iter().product()];
        for move_count in 0..200 {
            let all = Bot::Random.analyze(&plain, Budget::Default).choices;
            let moves: Vec<_> = game.moves().collect();
            assert!(moves.is_sorted_by(|a, b| a.0 < b.0) && game.actions().all(|own| own < count));
            for Move { cells, use_hold, .. } in all.iter().map(|choice| choice.action) {
                let stands_for = |&(_, own): &(usize, Move)| {
                    let is_above = set == ActionSet::Columns && own.cells.y > cells.y;
                    let y = if is_above { cells.y } else { own.cells.y };
                    (own.cells.at(own.cells.x, y), own.use_hold) == (cells, use_hold)
                };
                assert!(moves.iter().any(stands_for));
            }
            let illegal = (0..).find(|&number| game.actions().all(|own| own != number)).unwrap();
            assert!(!game.play(illegal, &mut seed.for_move(move_count)));
            if plain.is_over() {
                return assert!(moves.is_empty());
            }

            // A bot's moves clear rows, and random ones make overhangs.
            let best = Bot::Dt10.analyze(&plain, Budget::Default).best_move();
            let random = seed.for_move(move_count).draw().below(3 * moves.len());
            let best = moves.iter().position(|&(_, own)| Some(own) == best);
            let place = best.filter(|_| random >= moves.len()).unwrap_or(random % moves.len());
            let (after, before) = (game.afterstates().nth(place).unwrap(), plain.score());
            plain.play(moves[place].1, &mut seed.for_move(move_count)).unwrap();
            assert!(game.play(after.action, &mut seed.for_move(move_count)));

            let view = plain.view();
            assert_eq!(json!(game.position().view()), json!(view));
            let (last, field) = (view.last.unwrap(), cells_of(&view.position.field, cells.len()));
            assert_eq!(after.gained, plain.score() - before);
            assert_eq!(u32::from(after.lines), last.placement.lines);
            assert_eq!(after.attack, last.placement.attack);
            game.write_field(&mut cells);
            assert_eq!(cells, field);
            after.write_field(&mut cells);
            assert!(last.risen > 0 || cells == field);
        }
    }

    #[test]
    fn numbered_moves_play_as_the_plain_game() {
        let own = json!([{ "name": "V", "shape": ["#.", "##"] }, "I"]);
        let rule_sets = [
            json!("modern"),
            json!("classic"),
            json!("research"),
            json!({ "preset": "versus", "garbage": { "chance": 0.3 } }),
            json!({ "width": 16, "height": 40, "max_pieces": 30 }),
            json!({ "width": 4, "height": 4, "pieces": own, "previews": 0 }),
        ];
        for (seed, rules) in (0..).zip(rule_sets) {
            compare(rules.clone(), ActionSet::Placements, Seed::from(seed));
            compare(rules, ActionSet::Columns, Seed::from(seed));
        }
    }

    #[test]
    fn features_name_pieces_by_their_place_in_the_rules() {
        let position = crate::Query::new("", "T", "OL").checked().unwrap();
        let features: Vec<_> =
            NumberedGame::new(position, ActionSet::Columns).features().take(10).collect();
        assert_eq!(features, [2, 7, 1, 1, 0, 0, 0, 1, 6, 7]);
        assert_eq!(features[NumberedGame::FEATURES_BEFORE_QUEUE], 1);
    }
}
