//! Simulated annealing for a loop that stacks its pieces flat and without holes.
//!
//! A loop with one wrong move clears no row, so real games give a search nothing to climb. Here pieces
//! fall on bare column heights, and a loop costs the sum of their squares: each hole and each bump adds to it.

use tilewright_blocks::Cells;
use tilewright_core::{GameRng, SearchControl, Stopped};

use super::aim::Aim;
use super::games::Games;

const DEALS: usize = 3;
/// A deal goes round the loop this often, since a loop must also fit on top of itself.
const LAPS: usize = 2;
/// Bounds the time of one annealing, in pieces dropped, to some tens of milliseconds.
const MAX_DROPS: usize = 3_000_000;
/// For a small loop, which needs fewer.
const STEPS_PER_MOVE: usize = 1_500;
/// At first and at last, in the cost of one hole in each deal.
const TEMPERATURE: [f64; 2] = [0.6, 0.05];
const STEPS_BETWEEN_CHECKS: usize = 64;

/// An aim, and for each column that it covers, the rows of its lowest cell and above its highest.
struct Profile {
    aim: Aim,
    columns: Vec<[i32; 2]>,
}

impl Profile {
    /// All that a piece has in a field of that width.
    fn all(shapes: [Cells; 4], width: usize) -> Vec<Self> {
        let distinct = (0..4).filter(|&turns| !shapes[..turns].contains(&shapes[turns]));
        let of_facing = |turns: usize| {
            let shape = shapes[turns];
            let ends =
                |rows: &u8| [rows.trailing_zeros(), 8 - rows.leading_zeros()].map(u32::cast_signed);
            (shape.width()..=width).map(move |right| Self {
                aim: Aim { turns: turns as u8, column: (right - shape.width()) as u8 },
                columns: shape.columns[..shape.width()].iter().map(ends).collect(),
            })
        };
        distinct.flat_map(of_facing).collect()
    }

    fn drop_on(&self, heights: &mut [i32]) {
        let under = &mut heights[self.aim.column.into()..];
        let gaps = under.iter().zip(&self.columns).map(|(height, [lowest, _])| height - lowest);
        let row = gaps.fold(0, i32::max);
        under.iter_mut().zip(&self.columns).for_each(|(height, [_, top])| *height = row + top);
    }
}

/// The search for a loop with `length` moves for each piece. Move n of piece p is at `p * length + n`.
pub struct Packing {
    length: usize,
    width: usize,
    /// Those that each piece may have.
    profiles: Vec<Vec<Profile>>,
    /// The moves that some deals call for, in order.
    deals: [Vec<usize>; DEALS],
}

impl Packing {
    pub fn new(games: &Games, length: usize) -> Self {
        let (rules, width) = (&games.rules, games.rules.width);
        let profiles: Vec<_> = rules.shapes().map(|(_, own)| Profile::all(own, width)).collect();
        // A short loop's faults take more laps to show.
        let pieces = (LAPS * length).max(8).next_multiple_of(length) * profiles.len();
        let deals = std::array::from_fn(|game| {
            let mut seen = vec![0; profiles.len()];
            let move_of = |piece: usize| {
                seen[piece] += 1;
                piece * length + (seen[piece] - 1) % length
            };
            rules.deal(games.rng(game)).take(pieces).map(move_of).collect()
        });
        Self { length, width, profiles, deals }
    }

    /// Gives each piece's aims.
    pub fn anneal(
        &self,
        rng: &mut GameRng,
        control: &dyn SearchControl,
    ) -> Result<Vec<Vec<Aim>>, Stopped> {
        let count = self.profiles.len() * self.length;
        let mut moves: Vec<_> = (0..count).map(|place| self.any_for(place, rng)).collect();
        let (mut cost, mut changed) = (self.cost(&moves), moves.clone());
        let steps = (MAX_DROPS / (DEALS * self.deals[0].len())).min(STEPS_PER_MOVE * count);
        let [first, last] = TEMPERATURE;
        for step in 0..steps {
            if step.is_multiple_of(STEPS_BETWEEN_CHECKS) && !control.proceed() {
                return Err(Stopped);
            }
            changed.copy_from_slice(&moves);
            self.change(&mut changed, rng);
            let own = self.cost(&changed);
            let hole = 2.0 * (cost * DEALS as f64 / self.width as f64).sqrt();
            let temperature = hole * (first + (last - first) * step as f64 / steps as f64);
            if own <= cost || rng.happens(((cost - own) / temperature).exp()) {
                std::mem::swap(&mut moves, &mut changed);
                cost = own;
            }
        }
        Ok(moves.chunks(self.length).map(|own| own.iter().map(|own| own.aim).collect()).collect())
    }

    fn any_for(&self, place: usize, rng: &mut GameRng) -> &Profile {
        let own = &self.profiles[place / self.length];
        &own[rng.draw().below(own.len())]
    }

    fn change<'a>(&'a self, moves: &mut [&'a Profile], rng: &mut GameRng) {
        let place = rng.draw().below(moves.len());
        let of_same_piece = place - place % self.length + rng.draw().below(self.length);
        match rng.draw().below(4) {
            0 => moves.swap(place, of_same_piece),
            1 => moves[place] = moves[of_same_piece],
            kind => {
                moves[place] = self.any_for(place, rng);
                if kind == 2 {
                    let other = rng.draw().below(moves.len());
                    moves[other] = self.any_for(other, rng);
                }
            }
        }
    }

    fn cost(&self, moves: &[&Profile]) -> f64 {
        let of_deal = |deal: &Vec<usize>| {
            let mut heights = [0; 16];
            deal.iter().for_each(|&place| moves[place].drop_on(&mut heights));
            heights.into_iter().map(|height| f64::from(height).powi(2)).sum::<f64>()
        };
        self.deals.iter().map(of_deal).sum()
    }
}
