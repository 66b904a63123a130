//! The keys that take a piece to each placement: a plain search, one key at a time. Only answers
//! need it, so it does not have to be quick.

use std::collections::{HashMap, VecDeque};

use serde::Serialize;
use tilewright_core::{Poller, SearchControl, SearchLimits};

use super::placement::{Corners, Placement};
use crate::grid::cells::Cells;
use crate::grid::field::Field;
use crate::grid::piece::{Piece, Turn};
use crate::rules::{Movement, Rules, Spin};

/// Work is counted in cells tested. The rest of a key press costs about as much as this many.
const WORK_PER_POSE: usize = 8;
const POLL_INTERVAL: usize = 8_000;

/// `down` is one cell. `drop` takes the piece as far down as it goes and locks it, and is always last.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema), schema(as = BlocksKey))]
#[serde(rename_all = "lowercase")]
pub enum Key {
    /// One cell left.
    Left,
    /// One cell right.
    Right,
    /// One cell down.
    Down,
    /// A quarter turn clockwise.
    Cw,
    /// A quarter turn anticlockwise.
    Ccw,
    /// A half turn, under rules that have one.
    Half,
    /// All the way down, and lock.
    Drop,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Pose {
    facing: usize,
    x: i32,
    y: i32,
}

impl Pose {
    fn moved(self, [dx, dy]: [i32; 2]) -> Self {
        Self { x: self.x + dx, y: self.y + dy, ..self }
    }
}

/// For each set of cells that a piece can lock on: its best spin, and the fewest keys that make it.
pub struct Routes(pub HashMap<Cells, (Spin, Vec<Key>)>);

impl Routes {
    /// It always finishes, but `control` may pause it.
    pub fn new(rules: &Rules, field: &Field, piece: &Piece, control: &dyn SearchControl) -> Self {
        Self::search(rules, field, piece, None, control)
    }

    /// Only the keys of one placement with its own spin, if any make that. It is most often a few keys away.
    pub fn to(rules: &Rules, field: &Field, piece: &Piece, placement: Placement) -> Self {
        Self::search(
            rules,
            field,
            piece,
            Some((placement.cells(piece), placement.spin)),
            &SearchLimits::default(),
        )
    }

    fn search(
        rules: &Rules,
        field: &Field,
        piece: &Piece,
        goal: Option<(Cells, Spin)>,
        control: &dyn SearchControl,
    ) -> Self {
        let poller = Poller::new(control, POLL_INTERVAL);
        let mut mover = Mover { rules, field, piece, goal, poller, routes: Self(HashMap::new()) };
        let spawn = rules.spawn(piece);
        let spawn = Pose { facing: 0, x: spawn.x.into(), y: spawn.y.into() };
        match rules.set.movement {
            _ if rules.blocks_spawn(field, piece) => {}
            Movement::Drop => mover.drop_from_above(spawn),
            Movement::Srs | Movement::NoKicks => mover.explore(spawn),
        }
        mover.routes
    }
}

struct Mover<'a> {
    rules: &'a Rules,
    field: &'a Field,
    piece: &'a Piece,
    goal: Option<(Cells, Spin)>,
    poller: Poller<'a>,
    routes: Routes,
}

impl Mover<'_> {
    fn cells(&self, pose: Pose) -> Cells {
        self.piece.facings[pose.facing].shape.at(pose.x as u8, pose.y as u8)
    }

    fn lies_within(&self, pose: Pose, rows: usize) -> bool {
        pose.x >= 0
            && pose.y >= 0
            && pose.y as usize + self.piece.facings[pose.facing].height <= rows
    }

    fn fits(&self, pose: Pose) -> bool {
        self.poller.add(WORK_PER_POSE + self.piece.facings[0].cells.len());
        self.lies_within(pose, self.rules.ceiling()) && self.field.has_room_for(self.cells(pose))
    }

    fn has_reached_goal(&self) -> bool {
        self.goal.is_some() && !self.routes.0.is_empty()
    }

    fn explore(&mut self, spawn: Pose) {
        let mut paths = HashMap::from([(spawn, Vec::new())]);
        let mut waiting = VecDeque::from([spawn]);
        self.drop(spawn, Spin::None, &[]);
        while let Some(from) = waiting.pop_front().filter(|_| !self.has_reached_goal()) {
            for key in [Key::Cw, Key::Ccw, Key::Half, Key::Left, Key::Right, Key::Down] {
                let Some((pose, spin)) = self.press(from, key) else { continue };
                let is_new = !paths.contains_key(&pose);
                // A goal may have no spin, in a pose that a spin reached first.
                let is_goal = self.goal == Some((self.cells(pose), spin));
                if !is_new && spin == Spin::None && !is_goal {
                    continue;
                }
                let path = [paths[&from].as_slice(), &[key]].concat();
                // A piece that moved down drops to where it would have dropped before.
                if key != Key::Down {
                    self.drop(pose, spin, &path);
                }
                if is_new {
                    paths.insert(pose, path);
                    waiting.push_back(pose);
                }
            }
        }
    }

    /// Where a key takes the piece, and the spin that it makes if the piece locks there.
    fn press(&self, from: Pose, key: Key) -> Option<(Pose, Spin)> {
        let shift = |by| Some((from.moved(by), Spin::None)).filter(|&(pose, _)| self.fits(pose));
        let turn = match key {
            Key::Left => return shift([-1, 0]),
            Key::Right => return shift([1, 0]),
            Key::Down | Key::Drop => return shift([0, -1]),
            Key::Cw => Turn::Clockwise,
            Key::Ccw => Turn::Anticlockwise,
            Key::Half => Turn::Half,
        };
        let turned = Pose { facing: turn.after(from.facing), ..from };
        let tries = self.piece.facings[from.facing].tries[turn as usize].iter();
        let (number, pose) =
            tries.map(|&by| turned.moved(by)).enumerate().find(|&(_, pose)| self.fits(pose))?;
        Some((pose, self.spin(pose, turn.is_last_kick(number))))
    }

    /// What a piece makes by locking straight after a turn.
    fn spin(&self, pose: Pose, by_last_kick: bool) -> Spin {
        if !self.piece.is_t {
            let is_stuck = |by: &[i32; 2]| !self.fits(pose.moved(*by));
            let spins = self.rules.can_spin(self.piece)
                && [[-1, 0], [1, 0], [0, -1], [0, 1]].iter().all(is_stuck);
            return if spins { self.rules.set.all_spin } else { Spin::None };
        }
        let column = |dx| self.field.0.get((pose.x + dx) as usize).copied().unwrap_or(u64::MAX);
        let [left, right] = Corners::<u64>::columns(pose.facing).map(column);
        let Corners { three, front } = Corners::between(left, right, pose.facing);
        match (three >> pose.y & 1 == 1, front >> pose.y & 1 == 1 || by_last_kick) {
            (false, _) => Spin::None,
            (true, false) => Spin::Mini,
            (true, true) => Spin::Full,
        }
    }

    /// The piece is turned first and then shifted, high above the stack, where no wall hinders it.
    fn drop_from_above(&mut self, spawn: Pose) {
        let about = if self.rules.set.half_turn { &[Key::Half][..] } else { &[Key::Cw, Key::Cw] };
        for (facing, turns) in [(0, &[][..]), (1, &[Key::Cw]), (3, &[Key::Ccw]), (2, about)] {
            let shape = &self.piece.facings[facing];
            let turned_x = spawn.x + shape.inset[0] - self.piece.facings[0].inset[0];
            for x in 0..self.rules.width as i32 {
                let shift = if x < turned_x { Key::Left } else { Key::Right };
                let path = [turns, &vec![shift; x.abs_diff(turned_x) as usize]].concat();
                let pose = Pose { facing, x, y: (self.rules.ceiling() - shape.height) as i32 };
                let is_clear_above = |[x, y]: [u8; 2]| self.field.0[usize::from(x)] >> y == 0;
                let is_wanted = self
                    .goal
                    .is_none_or(|(goal, _)| goal.at(0, 0) == shape.shape && i32::from(goal.x) == x);
                if is_wanted && self.fits(pose) && self.cells(pose).iter().all(is_clear_above) {
                    self.drop(pose, Spin::None, &path);
                }
            }
        }
    }

    fn drop(&mut self, mut pose: Pose, mut spin: Spin, path: &[Key]) {
        while let Some(lower) = self.press(pose, Key::Drop) {
            (pose, spin) = lower;
        }
        let cells = self.cells(pose);
        let is_better =
            |(known, keys): &(Spin, Vec<Key>)| (spin, keys.len()) > (*known, path.len() + 1);
        if self.lies_within(pose, self.rules.usable_rows())
            && self.goal.is_none_or(|goal| goal == (cells, spin))
            && self.routes.0.get(&cells).is_none_or(is_better)
        {
            self.routes.0.insert(cells, (spin, [path, &[Key::Drop]].concat()));
        }
    }
}
