//! A bot's side of the Tetris Bot Protocol, under the `modern` rules.

use std::collections::VecDeque;
use std::sync::Arc;
use std::time::Instant;

use serde::{Deserialize, Serialize};
use tilewright_core::{Budget, Choice, Invalid, SearchLimits};

use crate::bots::Bot;
use crate::grid::cells::Cells;
use crate::grid::field::Field;
use crate::grid::piece::PieceId;
use crate::notation::LONGEST_QUEUE;
use crate::position::observation::{Hand, Observation};
use crate::rules::Spin;
use crate::rules::{Clear, Rules, Streak, preset};

/// The protocol has unknown messages and unknown fields ignored.
#[derive(Deserialize)]
#[serde(tag = "type", rename_all = "snake_case")]
pub enum Message {
    /// Asks whether the bot can play.
    Rules,
    /// Begins a game.
    Start(Start),
    /// Ends the game.
    Stop,
    /// Asks for moves.
    Suggest,
    /// Says which move was made.
    Play {
        /// The move.
        #[serde(rename = "move")]
        action: Move,
    },
    /// Adds to the queue.
    NewPiece {
        /// Its letter.
        piece: String,
    },
    /// Ends the session.
    Quit,
    /// Any other type.
    #[serde(other)]
    Unknown,
}

/// What the bot sends.
#[derive(Serialize)]
#[serde(tag = "type", rename_all = "snake_case")]
pub enum Reply {
    /// Its first message.
    Info {
        /// The bot's.
        name: &'static str,
        /// The release.
        version: &'static str,
        /// Who made it.
        author: &'static str,
        /// The protocol's extensions that it has.
        features: [&'static str; 0],
    },
    /// The answer to `rules`.
    Ready,
    /// The answer to `suggest`.
    Suggestion {
        /// Best first.
        moves: Vec<Move>,
    },
}

/// To be sent before any message is read.
pub const INFO: Reply = Reply::Info {
    name: "Tilewright",
    version: env!("CARGO_PKG_VERSION"),
    author: "The Tilewright project",
    features: [],
};

/// A front end's position.
#[derive(Deserialize)]
pub struct Start {
    hold: Option<String>,
    queue: Vec<String>,
    #[serde(default)]
    combo: u32,
    #[serde(default)]
    back_to_back: bool,
    /// Rows from the bottom.
    board: Vec<[Option<String>; 10]>,
}

/// A placement, as the protocol writes it.
#[derive(Serialize, Deserialize)]
pub struct Move {
    location: Location,
    #[serde(default)]
    spin: Spin,
}

/// A piece by its centre.
#[derive(Serialize, Deserialize)]
struct Location {
    r#type: String,
    orientation: Orientation,
    x: u8,
    y: u8,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
enum Orientation {
    North,
    East,
    South,
    West,
}

const ORIENTATIONS: [Orientation; 4] =
    [Orientation::North, Orientation::East, Orientation::South, Orientation::West];

/// The front end's game. Its queue starts with the piece in hand.
struct FrontEndGame {
    field: Field,
    queue: VecDeque<PieceId>,
    hold: Option<PieceId>,
    streak: Streak,
}

/// One conversation with a front end.
pub struct Session {
    rules: Arc<Rules>,
    bot: Bot,
    budget: Budget,
    game: Option<FrontEndGame>,
}

impl Session {
    /// With no game yet.
    pub fn new(bot: Bot, budget: Budget) -> Result<Self, Invalid> {
        Ok(Self { rules: preset("modern")?, bot, budget, game: None })
    }

    /// A message that is refused changes nothing, except that a `start` ends the game before it.
    pub fn receive(&mut self, message: Message) -> Result<Option<Reply>, Invalid> {
        match message {
            Message::Rules => return Ok(Some(Reply::Ready)),
            Message::Suggest => return Ok(Some(Reply::Suggestion { moves: self.suggest() })),
            Message::Start(start) => {
                self.game = None;
                self.game = Some(self.new_game(start)?);
            }
            Message::Play { action } => self.play(&action)?,
            Message::NewPiece { piece } => {
                let piece = self.rules.piece_named(&piece)?;
                self.game.as_mut().ok_or_else(no_game)?.queue.push_back(piece);
            }
            Message::Stop | Message::Quit => self.game = None,
            Message::Unknown => {}
        }
        Ok(None)
    }

    fn new_game(
        &self,
        Start { hold, queue, combo, back_to_back, board }: Start,
    ) -> Result<FrontEndGame, Invalid> {
        let (rules, mut field) = (&self.rules, Field::empty(self.rules.width));
        if board.len() > rules.ceiling() {
            return Err(Invalid::field(format!(
                "board: it has {} rows, not {}",
                board.len(),
                rules.ceiling()
            )));
        }
        // A full row would have been cleared.
        for (y, row) in board.iter().filter(|row| row.contains(&None)).enumerate() {
            field
                .0
                .iter_mut()
                .zip(row)
                .for_each(|(column, cell)| *column |= u64::from(cell.is_some()) << y);
        }
        Ok(FrontEndGame {
            field,
            queue: queue.iter().map(|name| rules.piece_named(name)).collect::<Result<_, _>>()?,
            hold: hold.map(|name| rules.piece_named(&name)).transpose()?,
            streak: Streak { combo, back_to_back },
        })
    }

    fn suggest(&self) -> Vec<Move> {
        let Some(FrontEndGame { field, queue, hold, streak }) = &self.game else {
            return Vec::new();
        };
        let mut queue: VecDeque<_> = queue.iter().copied().take(1 + LONGEST_QUEUE).collect();
        let Some(piece) = queue.pop_front() else { return Vec::new() };
        let hand = Hand { piece, queue, hold: *hold, may_hold: true, bag: 0 };
        let observation = Observation::new(self.rules.clone(), *field, hand, *streak);
        let analysis = self.bot.rank(
            &observation,
            self.budget,
            &SearchLimits::until(self.budget.deadline(Instant::now())),
            None,
        );
        let placements = [false, true].map(|use_hold| observation.placements(use_hold));
        let located = |Choice { action, .. }: Choice<crate::Blocks>| {
            // The protocol tells a hold by the piece placed, so it cannot swap equal pieces.
            let id = observation
                .hand
                .piece_for(action.use_hold)
                .filter(|&id| !action.use_hold || id != piece)?;
            let piece = self.rules.piece(id);
            let placement = placements[usize::from(action.use_hold)]
                .iter()
                .find(|own| own.cells(piece) == action.cells)?;
            let (facing, [dx, dy]) =
                (usize::from(placement.facing), piece.centre(placement.facing.into()));
            let location = Location {
                r#type: piece.name.to_string(),
                orientation: ORIENTATIONS[facing],
                x: placement.x + dx,
                y: placement.y + dy,
            };
            Some(Move { location, spin: placement.spin })
        };
        analysis.choices.into_iter().filter_map(located).collect()
    }

    /// The front end's movement may differ from ours, so any empty cells will do.
    fn play(&mut self, Move { location, spin }: &Move) -> Result<(), Invalid> {
        let (rules, game) = (&self.rules, self.game.as_mut().ok_or_else(no_game)?);
        let id = rules.piece_named(&location.r#type)?;
        let (piece, facing) = (rules.piece(id), location.orientation as usize);
        let fits = |cells: &Cells| {
            usize::from(cells.y) + cells.height() <= rules.ceiling()
                && game.field.has_room_for(*cells)
        };
        let cells = piece.cells_around(facing, [location.x, location.y]).filter(fits);
        let cells = cells.ok_or_else(|| {
            Invalid::request("those cells are not all empty and inside the field")
        })?;
        match (game.queue.front(), game.hold) {
            (Some(&first), _) if first == id => game.queue.pop_front(),
            (Some(&first), held) if held.or(game.queue.get(1).copied()) == Some(id) => {
                game.hold = Some(first);
                game.queue.drain(..1 + usize::from(held.is_none())).next_back()
            }
            _ => {
                return Err(Invalid::request(format!(
                    "{} is neither in hand nor brought by hold",
                    piece.name
                )));
            }
        };
        let rows = game.field.place(cells).count_ones() as u8;
        game.streak =
            game.streak.after(Clear { rows, spin: *spin, empties_field: game.field.top() == 0 });
        Ok(())
    }
}

fn no_game() -> Invalid {
    Invalid::request("no game has been started")
}
