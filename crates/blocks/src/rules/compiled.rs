//! Rules that have been checked, with their pieces made ready for play.

use std::collections::VecDeque;
use std::sync::Arc;

use parking_lot::Mutex;
use tilewright_core::{Invalid, quoted};

use super::scoring::Spin;
use super::set::{Movement, RuleSet, TopOut};
use crate::grid::cells::Cells;
use crate::grid::field::{Field, WIDEST};
use crate::grid::piece::{Entry, Piece, PieceId};

/// The rows above the field that a piece can move in.
const ROOM_ABOVE: usize = 20;
/// A bag is a word with a bit for each piece.
const MAX_PIECES: usize = 64;

/// Rules that can be played.
#[derive(Debug)]
pub struct Rules {
    /// The rules as data.
    pub set: RuleSet,
    /// Of the field, in cells.
    pub width: usize,
    /// Of the field, in cells.
    pub height: usize,
    pub(crate) pieces: Vec<Piece>,
    /// What bots measure points in.
    pub(crate) unit_of_points: f32,
    /// The cells that any piece spawns on, as a field has them.
    spawn_zone: [u64; WIDEST],
}

impl Rules {
    /// Refuses a rule set that cannot be played.
    pub fn new(set: RuleSet) -> Result<Arc<Self>, Invalid> {
        let (width, height) = (set.width.get() as usize, set.height.get() as usize);
        if !(1..=MAX_PIECES).contains(&set.pieces.len()) {
            let count = set.pieces.len();
            return Err(Invalid::rules(format!(
                "pieces: give from 1 to {MAX_PIECES}, not {count}"
            )));
        }
        set.scoring.check().map_err(|why| Invalid::rules(format!("scoring.{why}")))?;
        set.attack.check().map_err(|why| Invalid::rules(format!("attack.{why}")))?;
        set.garbage.check().map_err(|why| Invalid::rules(format!("garbage.{why}")))?;
        set.kicks.check().map_err(|why| Invalid::rules(format!("kicks.own: {why}")))?;
        let unit_of_points = set.scoring.unit();
        let mut rules =
            Self { width, height, pieces: Vec::new(), unit_of_points, spawn_zone: [0; _], set };
        let kicks = Some(&rules.set.kicks).filter(|_| rules.set.movement == Movement::Srs);
        for (index, written) in rules.set.pieces.iter().enumerate() {
            let piece =
                written.build(kicks, rules.set.half_turn).and_then(|piece| rules.admit(piece));
            rules
                .pieces
                .push(piece.map_err(|why| Invalid::rules(format!("pieces[{index}]: {why}")))?);
        }
        let is_unknown = |&name: &&str| rules.pieces.iter().all(|piece| &piece.name != name);
        if let Some(name) = rules.set.kicks.pieces().find(is_unknown) {
            return Err(Invalid::rules(format!("kicks.own: no piece is named {}", quoted(name))));
        }
        for piece in &rules.pieces {
            for [x, y] in rules.spawn(piece).iter() {
                rules.spawn_zone[usize::from(x)] |= 1 << y;
            }
        }
        Ok(rules.into())
    }

    /// The same, but one copy for all the games that have lately asked: it is larger than a game.
    pub(crate) fn shared(set: RuleSet) -> Result<Arc<Self>, Invalid> {
        const REMEMBERED: usize = 32;
        static LATEST: Mutex<VecDeque<Arc<Rules>>> = Mutex::new(VecDeque::new());
        let mut latest = LATEST.lock();
        let known = latest.iter().position(|rules| rules.set == set);
        let rules =
            known.and_then(|place| latest.remove(place)).map_or_else(|| Self::new(set), Ok)?;
        latest.push_front(rules.clone());
        latest.truncate(REMEMBERED);
        Ok(rules)
    }

    fn admit(&self, piece: Piece) -> Result<Piece, String> {
        let (name, north) = (quoted(&piece.name), &piece.facings[0]);
        let fits_inside = piece
            .facings
            .iter()
            .any(|facing| facing.width <= self.width && facing.height <= self.height);
        if self.pieces.iter().any(|other| other.name == piece.name) {
            Err(format!("{name} is named twice; to deal a shape more often, give it a second name"))
        } else if north.width > self.width {
            Err(format!("{name} is {} cells wide, but `width` is {}", north.width, self.width))
        } else if !fits_inside {
            Err(format!("{name} fits a field of {}×{} in no facing", self.width, self.height))
        } else {
            Ok(piece)
        }
    }

    pub(crate) fn piece(&self, id: PieceId) -> &Piece {
        &self.pieces[usize::from(id)]
    }

    /// The piece of that name, in any case unless two names differ by that alone.
    pub(crate) fn piece_named(&self, name: &str) -> Result<PieceId, Invalid> {
        let names = || self.pieces.iter().map(|piece| piece.name.as_str());
        let place = names()
            .position(|own| own == name)
            .or_else(|| names().position(|own| own.eq_ignore_ascii_case(name)));
        place.map(|place| place as PieceId).ok_or_else(|| {
            Invalid::request(format!(
                "{} is not one of the pieces {}",
                quoted(name),
                names().collect::<Vec<_>>().join(", ")
            ))
        })
    }

    /// In the middle, or just left of it, with its lowest cells in the field's top row.
    pub(crate) fn spawn(&self, piece: &Piece) -> Cells {
        let north = &piece.facings[0];
        north.shape.at(((self.width - north.width) / 2) as u8, self.height as u8 - 1)
    }

    /// Whether a piece cannot come into play, which ends the game.
    pub(crate) fn blocks_spawn(&self, field: &Field, piece: &Piece) -> bool {
        let spawn = self.spawn(piece);
        let is_near = field.0[spawn.x.into()..][..piece.facings[0].width]
            .iter()
            .any(|column| column >> spawn.y != 0);
        is_near && self.has_spawns() && !field.has_room_for(spawn)
    }

    /// Whether any of the pieces could not come into play.
    pub(crate) fn blocks_any_spawn(&self, field: &Field) -> bool {
        self.has_spawns()
            && field.0.iter().zip(self.spawn_zone).any(|(column, zone)| column & zone != 0)
    }

    /// Whether a turn changes the shape of any piece.
    pub fn has_turning_pieces(&self) -> bool {
        self.pieces.iter().any(Piece::can_turn)
    }

    /// Whether any placement of the piece can be a spin.
    #[inline(always)]
    pub(crate) fn can_spin(&self, piece: &Piece) -> bool {
        self.set.movement != Movement::Drop
            && (piece.is_t || self.set.all_spin != Spin::None && piece.can_turn())
    }

    /// Whether it matters where a piece comes into play.
    pub(crate) fn has_spawns(&self) -> bool {
        self.set.movement != Movement::Drop || self.set.top_out != TopOut::Overflow
    }

    /// Whether a piece whose lowest cell is in that row ends the game by locking there.
    pub(crate) fn locks_out(&self, row: u8) -> bool {
        self.set.top_out == TopOut::LockOut && usize::from(row) >= self.height
    }

    /// The count of rows that a piece can move in.
    pub(crate) fn ceiling(&self) -> usize {
        self.height + ROOM_ABOVE
    }

    /// The count of rows that a piece can lock in.
    pub(crate) fn usable_rows(&self) -> usize {
        if self.set.top_out == TopOut::Overflow { self.height } else { self.ceiling() }
    }

    /// An estimate from above.
    pub(crate) fn bytes_in_memory(&self) -> usize {
        // A piece's cells in each facing, and its drawing.
        const HEAP_PER_PIECE: usize = 1 << 10;
        let facings = self.pieces.iter().flat_map(|piece| &piece.facings);
        let tries: usize = facings.map(|facing| facing.entries.len()).sum();
        size_of::<Self>()
            + self.pieces.len() * (size_of::<Piece>() + HEAP_PER_PIECE)
            + tries * 2 * size_of::<Entry>()
    }

    /// The pieces that can be dealt from a bag, a bit each. An empty one can give any.
    #[inline]
    pub(crate) fn dealable(&self, bag: u64) -> u64 {
        if bag == 0 { u64::MAX >> (64 - self.pieces.len()) } else { bag }
    }
}
