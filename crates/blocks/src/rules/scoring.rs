//! What a placement earns.

use serde::{Deserialize, Serialize};
use tilewright_core::Bounded;

type Amount = Bounded<0, 1_000_000_000>;

pub(super) const LONGEST_LIST: usize = 64;
/// Keeps points, and their sum, exact in JavaScript.
const MAX_POINTS: u64 = 1 << 50;

/// Refuses the first list that is too long, by its name.
pub(super) fn check_lengths<T>(lists: &[(&str, &Vec<T>)]) -> Result<(), String> {
    match lists.iter().find(|(_, list)| list.len() > LONGEST_LIST) {
        Some((name, _)) => Err(format!("{name}: a list has at most {LONGEST_LIST} entries")),
        None => Ok(()),
    }
}

/// What each kind of clear earns.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema), schema(as = BlocksScoring))]
#[serde(deny_unknown_fields, expecting = "an object of scoring rules")]
pub struct Scoring {
    /// For one row, two rows and so on. Beyond the list, each row earns the last entry's rate.
    #[cfg_attr(feature = "schema", schema(inline))]
    rows: Vec<Amount>,
    /// For a T-spin with no row, one row and so on, in place of `rows` as far as the list goes.
    #[cfg_attr(feature = "schema", schema(inline))]
    spin: Vec<Amount>,
    #[cfg_attr(feature = "schema", schema(inline))]
    mini_spin: Vec<Amount>,
    /// Added for emptying the field with one row, two rows and so on. The last entry serves for more.
    #[cfg_attr(feature = "schema", schema(inline))]
    perfect_clear: Vec<Amount>,
    /// Multiplies a clear of four rows, or by a T-spin, that follows another with no lesser clear between.
    #[cfg_attr(feature = "schema", schema(minimum = 0, maximum = 100))]
    back_to_back: f64,
    /// Added to a clear, for each placement straight before it that also cleared.
    #[cfg_attr(feature = "schema", schema(inline))]
    combo: Amount,
    #[cfg_attr(feature = "schema", schema(inline))]
    per_piece: Amount,
    /// The level multiplies everything, and rises after this many rows; with 0 it never does.
    #[cfg_attr(feature = "schema", schema(inline))]
    rows_per_level: Amount,
}

/// Whether a piece was turned into its place.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema), schema(as = BlocksSpin))]
#[serde(rename_all = "lowercase")]
pub enum Spin {
    /// It was not, or the piece cannot spin.
    #[default]
    None,
    /// Three of a T's corners are filled, but not both of those beside its point.
    Mini,
    /// Three of a T's corners are filled, with both beside its point; or it took the last kick.
    Full,
}

/// What a placement did.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Clear {
    /// How many it cleared.
    pub rows: u8,
    /// The best that reaches it.
    pub spin: Spin,
    /// Whether it left no cell filled.
    pub empties_field: bool,
}

impl Clear {
    /// Its entry in the list for its spin, if it is a spin and that list goes so far.
    pub(super) fn spin_entry<'a, T>(self, full: &'a [T], mini: &'a [T]) -> Option<&'a T> {
        match self.spin {
            Spin::None => None,
            Spin::Mini => mini.get(usize::from(self.rows)),
            Spin::Full => full.get(usize::from(self.rows)),
        }
    }

    /// Whether it keeps a back-to-back run going.
    pub fn is_difficult(self) -> bool {
        self.rows >= 4 || (self.rows > 0 && self.spin != Spin::None)
    }
}

/// What the placements so far add to the next.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Streak {
    /// How many placements in a row have cleared.
    pub combo: u32,
    pub back_to_back: bool,
}

impl Streak {
    pub fn after(self, clear: Clear) -> Self {
        match clear.rows {
            0 => Self { combo: 0, ..self },
            _ => Self { combo: self.combo.saturating_add(1), back_to_back: clear.is_difficult() },
        }
    }
}

/// A placement's points by source. They add up to `gained`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema), schema(as = BlocksPoints))]
pub struct Points {
    /// For a clear with no spin.
    pub rows: u64,
    /// For a T-spin, in place of `rows`.
    pub spin: u64,
    /// For following one difficult clear with another.
    pub back_to_back: u64,
    /// For the clears straight before it.
    pub combo: u64,
    /// For emptying the field.
    pub perfect_clear: u64,
    /// For any placement.
    pub per_piece: u64,
}

impl Points {
    /// From all sources.
    pub fn total(self) -> u64 {
        self.rows + self.spin + self.back_to_back + self.combo + self.perfect_clear + self.per_piece
    }
}

impl Scoring {
    pub(super) fn check(&self) -> Result<(), String> {
        let Self { rows, spin, mini_spin, perfect_clear, back_to_back, .. } = self;
        let lists = [
            ("rows", rows),
            ("spin", spin),
            ("mini_spin", mini_spin),
            ("perfect_clear", perfect_clear),
        ];
        check_lengths(&lists)?;
        if rows.is_empty() {
            return Err("rows: give the points for one row at least".into());
        }
        if !(0.0..=100.0).contains(back_to_back) {
            return Err(format!(
                "back_to_back: expected a factor from 0 to 100, not {back_to_back}"
            ));
        }
        Ok(())
    }

    /// As in the classic game, a higher start puts off the first rise.
    pub(crate) fn levels_gained(&self, rows: u64, start_level: u64) -> u64 {
        let put_off = start_level.min(start_level.saturating_sub(6).max(10)) - 1;
        rows.checked_div(self.rows_per_level.get()).unwrap_or(0).saturating_sub(put_off)
    }

    /// What each row of such a clear earns at level 1, when one follows another.
    pub(crate) fn rate(&self, rows: u8, spin: Spin) -> f32 {
        let (clear, streak) =
            (Clear { rows, spin, empties_field: false }, Streak { combo: 0, back_to_back: true });
        let points = self.points(clear, streak, 1);
        (points.total() - points.per_piece) as f32 / f32::from(rows)
    }

    /// Whether every row earns the same, however it is cleared.
    pub(crate) fn is_flat(&self) -> bool {
        let mut clears = (1..=4).flat_map(|rows| [(rows, Spin::None), (rows.min(3), Spin::Full)]);
        clears.all(|(rows, spin)| self.rate(rows, spin) == self.rate(1, Spin::None))
            && self.combo.get() == 0
            && !self.pays_for_perfect_clears()
    }

    pub(crate) fn pays_for_perfect_clears(&self) -> bool {
        self.perfect_clear.iter().any(|points| points.get() > 0)
    }

    /// What a well cleared row earns, as a scale that suits any table.
    pub(crate) fn unit(&self) -> f32 {
        let plain = (1..=4).map(|rows| self.for_rows(rows) as f32 / rows as f32);
        plain
            .fold(1.0, f32::max)
            .max(self.spin.get(2).map_or(0.0, |points| points.get() as f32 / 6.0))
    }

    /// At level 1, with no spin.
    fn for_rows(&self, rows: usize) -> u64 {
        let listed = rows.min(self.rows.len());
        listed.checked_sub(1).map_or(0, |last| self.rows[last].get() * rows as u64 / listed as u64)
    }

    pub(crate) fn points(&self, clear: Clear, streak: Streak, level: u64) -> Points {
        let at_level = |points: u64| points.saturating_mul(level).min(MAX_POINTS);
        let rows = usize::from(clear.rows);
        let spin = clear.spin_entry(&self.spin, &self.mini_spin);
        let base = at_level(spin.map_or_else(|| self.for_rows(rows), |points| points.get()));
        let in_run = match streak.back_to_back && clear.is_difficult() {
            true => ((base as f64 * self.back_to_back).round() as u64).min(MAX_POINTS),
            false => base,
        };
        let base = base.min(in_run);
        let perfect_clear =
            self.perfect_clear.iter().take(rows).next_back().filter(|_| clear.empties_field);
        Points {
            rows: if spin.is_none() { base } else { 0 },
            spin: if spin.is_some() { base } else { 0 },
            back_to_back: in_run - base,
            combo: if rows > 0 { at_level(self.combo.get() * u64::from(streak.combo)) } else { 0 },
            perfect_clear: perfect_clear.map_or(0, |points| at_level(points.get())),
            per_piece: at_level(self.per_piece.get()),
        }
    }
}
