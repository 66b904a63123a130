//! A bot's side of the protocol.

use std::collections::VecDeque;
use std::sync::Arc;
use std::time::Instant;

use tilewright_core::{Bounded, Budget, Choice, Invalid, SearchLimits};

use super::bag::Bag;
use super::messages::{BOARD_ROWS, Message, Move, MoveInfo, Reply, Start, check_rules, no_room};
use crate::bots::Bot;
use crate::grid::field::Field;
use crate::grid::piece::PieceId;
use crate::notation::LONGEST_QUEUE;
use crate::position::observation::{Hand, Observation};
use crate::rules::{Clear, RuleSet, Rules, Streak};

/// The front end's game.
struct FrontEndGame {
    /// The full rows at the bottom. They are solid garbage, and `field` is what stands on them.
    floor: u8,
    field: Field,
    /// It starts with the piece in hand.
    queue: VecDeque<PieceId>,
    hold: Option<PieceId>,
    streak: Streak,
    bag: Bag,
}

/// One conversation with a front end.
pub struct Session {
    rules: Arc<Rules>,
    bot: Bot,
    budget: Budget,
    game: Option<FrontEndGame>,
}

impl Session {
    /// With no game yet. It refuses rules that the protocol cannot describe.
    pub fn new(rules: Arc<Rules>, bot: Bot, budget: Budget) -> Result<Self, Invalid> {
        check_rules(&rules).map(|()| Self { rules, bot, budget, game: None })
    }

    /// To be sent before any message is read.
    pub fn info() -> Reply {
        Reply::Info {
            name: "Tilewright".into(),
            version: env!("CARGO_PKG_VERSION"),
            author: "The Tilewright project",
            features: vec!["randomizer", "move_info"],
        }
    }

    /// A message that is refused changes nothing, except that a `start` ends the game before it.
    pub fn receive(&mut self, message: Message) -> Result<Option<Reply>, Invalid> {
        match message {
            Message::Rules { .. } => return Ok(Some(Reply::Ready)),
            Message::Suggest => return Ok(Some(self.suggest())),
            Message::Start(start) => {
                self.game = None;
                self.game = Some(self.new_game(start)?);
            }
            Message::Play { action } => self.play(&action)?,
            Message::NewPiece { piece } => {
                let (piece, game) =
                    (self.rules.piece_named(&piece)?, self.game.as_mut().ok_or_else(no_game)?);
                game.queue.push_back(piece);
                game.bag.take(piece);
            }
            Message::Stop | Message::Quit => self.game = None,
            Message::Unknown => {}
        }
        Ok(None)
    }

    fn new_game(
        &self,
        Start { hold, queue, combo, back_to_back, board, randomizer }: Start,
    ) -> Result<FrontEndGame, Invalid> {
        let (rules, mut field) = (&self.rules, Field::empty(self.rules.width));
        if board.len() > BOARD_ROWS {
            return Err(Invalid::field(format!(
                "board: it has {} rows, not {BOARD_ROWS}",
                board.len()
            )));
        }
        let floor = board.iter().take_while(|row| !row.contains(&None)).count();
        for (y, row) in board[floor..].iter().enumerate() {
            field
                .0
                .iter_mut()
                .zip(row)
                .for_each(|(column, cell)| *column |= u64::from(cell.is_some()) << y);
        }
        Ok(FrontEndGame {
            floor: floor as u8,
            field,
            queue: queue.iter().map(|name| rules.piece_named(name)).collect::<Result<_, _>>()?,
            hold: hold.map(|name| rules.piece_named(&name)).transpose()?,
            streak: Streak { combo, back_to_back },
            bag: Bag::read(&randomizer, rules),
        })
    }

    /// The game on a field that is lower by its solid rows. If the piece cannot spawn there, the field
    /// is made higher, since a front end that still asks for a move has let it spawn higher.
    fn observation(&self) -> Option<Observation> {
        let FrontEndGame { floor, field, queue, hold, streak, bag } = self.game.as_ref()?;
        let bag = if queue.len() > 1 + LONGEST_QUEUE { 0 } else { bag.possible() };
        let mut queue: VecDeque<_> = queue.iter().copied().take(1 + LONGEST_QUEUE).collect();
        let hand = Hand {
            piece: queue.pop_front()?,
            queue,
            hold: *hold,
            may_hold: self.rules.set.hold,
            bag,
        };
        let heights =
            self.rules.height.saturating_sub((*floor).into())..BOARD_ROWS - usize::from(*floor);
        let mut tries = heights.filter_map(|height| {
            let set = RuleSet { height: Bounded::new(height as u64)?, ..self.rules.set.clone() };
            let rules =
                Some(Rules::shared(set).ok()?).filter(|rules| field.top() <= rules.ceiling())?;
            Some(Observation::new(rules, *field, hand.clone(), *streak))
        });
        tries.find(Observation::has_move)
    }

    fn suggest(&self) -> Reply {
        let Some((observation, game)) = self.observation().zip(self.game.as_ref()) else {
            return Reply::Suggestion { moves: Vec::new(), move_info: MoveInfo::default() };
        };
        let started = Instant::now();
        let limits = SearchLimits::until(self.budget.deadline(started));
        let analysis = self.bot.rank(&observation, self.budget, &limits, None);
        let nodes = analysis.stats.nodes;
        let nps = (nodes as f64 / started.elapsed().as_secs_f64()) as u64;
        let placements = [false, true].map(|use_hold| observation.placements(use_hold));
        let located = |Choice { action, .. }: Choice<crate::Blocks>| {
            // The protocol tells a hold by the piece placed, so it cannot swap equal pieces.
            let id = observation
                .hand
                .piece_for(action.use_hold)
                .filter(|&id| !action.use_hold || id != observation.hand.piece)?;
            let (piece, placements) =
                (self.rules.piece(id), &placements[usize::from(action.use_hold)]);
            let placement = placements.iter().find(|own| own.cells(piece) == action.cells)?;
            Some(Move::new(piece, *placement, game.floor))
        };
        Reply::Suggestion {
            move_info: MoveInfo { nodes, nps, depth: analysis.depth },
            moves: analysis.choices.into_iter().filter_map(located).collect(),
        }
    }

    /// The front end's movement may differ from ours, so any empty cells will do.
    fn play(&mut self, action: &Move) -> Result<(), Invalid> {
        let (rules, game) = (&self.rules, self.game.as_mut().ok_or_else(no_game)?);
        let (id, cells) = action.read(rules, game.floor)?;
        if usize::from(cells.y) + cells.height() > BOARD_ROWS || !game.field.has_room_for(cells) {
            return Err(no_room());
        }
        match (game.queue.front(), game.hold) {
            (Some(&first), _) if first == id => game.queue.pop_front(),
            (Some(&first), held) if held.or(game.queue.get(1).copied()) == Some(id) => {
                game.hold = Some(first);
                game.queue.drain(..1 + usize::from(held.is_none())).next_back()
            }
            _ => {
                let name = rules.piece(id).name;
                return Err(Invalid::request(format!(
                    "{name} is neither in hand nor brought by hold"
                )));
            }
        };
        let rows = game.field.place(cells).count_ones() as u8;
        let clear = Clear { rows, spin: action.spin, empties_field: game.field.top() == 0 };
        game.streak = game.streak.after(clear);
        Ok(())
    }
}

fn no_game() -> Invalid {
    Invalid::request("no game has been started")
}
