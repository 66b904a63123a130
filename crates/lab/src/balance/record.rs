//! How a strategy fares under some rules.

use std::collections::{BTreeMap, BTreeSet};

use serde::Serialize;
use tilewright_blocks::{Blocks, Spin};
use tilewright_core::{Executor, Stopped, share_interval};

use super::earnings::{Earnings, GameEarnings};
use super::estimate::Estimate;
use super::games::Games;
use super::objective::Objective;
use super::policy::Policy;

/// One game.
#[derive(Default)]
struct GameStats {
    score: GameEarnings,
    attack: GameEarnings,
    has_survived: bool,
    /// By the rows in a clear: how many rows went that way.
    rows: BTreeMap<u8, f64>,
    plain_pay: BTreeMap<u8, f64>,
}

impl GameStats {
    fn add(&mut self, game: &Blocks, level: u64) {
        let Some(((clear, points), attack)) = game.last_clear().zip(game.last_attack()) else {
            return;
        };
        self.score.add((clear, points));
        self.attack.add((clear, attack));
        let size = f64::from(clear.rows);
        if clear.rows > 0 {
            *self.rows.entry(clear.rows).or_default() += size;
        }
        if clear.rows > 0 && clear.spin == Spin::None {
            let pay = self.plain_pay.entry(clear.rows).or_default();
            *pay = pay.max((points.rows + points.back_to_back) as f64 / level as f64 / size);
        }
    }

    fn lines(&self) -> f64 {
        // An empty sum would be −0.
        self.rows.values().fold(0.0, |sum, rows| sum + rows)
    }
}

#[derive(Clone, Serialize)]
pub struct Record {
    pub games: usize,
    #[serde(flatten)]
    pub score: Earnings,
    /// Only under rules that have it.
    pub attack: Option<Earnings>,
    pub lines: Estimate,
    /// The games that were not lost, and the 95% interval of their share.
    pub survived: usize,
    pub survival_interval: [f64; 2],
    /// The share of its rows that it cleared so many at once.
    pub rows_by_clear: BTreeMap<u8, Estimate>,
    /// By the rows in a clear with no spin: the most that it was seen to pay a row, at level 1.
    #[serde(skip)]
    pub plain_pay: BTreeMap<u8, f64>,
}

impl Record {
    pub fn of(policy: &Policy, games: &Games, executor: &dyn Executor) -> Result<Self, Stopped> {
        let played = executor.map(games.count, |game, control| {
            let mut stats = GameStats::default();
            let [_, end] =
                policy.play(games, game, control, |_, level, game| stats.add(game, level))?;
            Ok(GameStats { has_survived: !end.has_topped_out(), ..stats })
        })?;
        let earnings = |of: fn(&GameStats) -> &GameEarnings| {
            Earnings::of(&played.iter().map(of).collect::<Vec<_>>())
        };
        let share_of_size = |size: &u8| {
            let rows = |game: &GameStats| game.rows.get(size).copied().unwrap_or(0.0);
            (*size, Estimate::ratio(played.iter().map(|game| (rows(game), game.lines()))))
        };
        let sizes: BTreeSet<_> = played.iter().flat_map(|game| game.rows.keys()).collect();
        let survived = played.iter().filter(|game| game.has_survived).count();
        Ok(Self {
            games: games.count,
            score: earnings(|game| &game.score),
            attack: games.rules.set.attack.exists().then(|| earnings(|game| &game.attack)),
            lines: Estimate::of(played.iter().map(GameStats::lines)),
            survived,
            survival_interval: share_interval(
                survived as f64 / games.count as f64,
                games.count as u64,
            ),
            rows_by_clear: sizes.into_iter().map(share_of_size).collect(),
            plain_pay: highest_pay(played.iter().map(|game| &game.plain_pay)),
        })
    }

    /// The middle of the interval of its share of games survived.
    pub fn survival(&self) -> Estimate {
        let [low, high] = self.survival_interval;
        Estimate { mean: low.midpoint(high), ci95: (high - low) / 2.0 }
    }

    pub fn earnings(&self, objective: Objective) -> Option<&Earnings> {
        match objective {
            Objective::Score => Some(&self.score),
            Objective::Attack => self.attack.as_ref(),
        }
    }
}

pub fn highest_pay<'a>(seen: impl Iterator<Item = &'a BTreeMap<u8, f64>>) -> BTreeMap<u8, f64> {
    let mut highest = BTreeMap::new();
    for (&size, &pay) in seen.flatten() {
        highest.entry(size).and_modify(|own: &mut f64| *own = own.max(pay)).or_insert(pay);
    }
    highest
}
