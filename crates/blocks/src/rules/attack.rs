//! The rows that a placement sends to an opponent, and how such rows rise.

use serde::{Deserialize, Serialize};
use tilewright_core::Bounded;

use super::scoring::{Clear, LONGEST_LIST, Points, Streak, check_lengths};

type Rows = Bounded<0, 255>;

/// The most rows that can rise after one placement.
pub const HIGHEST_RISE: usize = 20;

/// The rows that each kind of clear sends. By default, none does.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema), schema(as = BlocksAttack))]
#[serde(default, deny_unknown_fields, expecting = "an object of attack rules")]
pub struct Attack {
    /// For one row, two rows and so on. The last entry serves for more.
    #[cfg_attr(feature = "schema", schema(inline))]
    rows: Vec<Rows>,
    /// For a spin with no row, one row and so on, in place of `rows` as far as the list goes.
    #[cfg_attr(feature = "schema", schema(inline))]
    spin: Vec<Rows>,
    #[cfg_attr(feature = "schema", schema(inline))]
    mini_spin: Vec<Rows>,
    /// Added to a clear of four rows, or by a spin, that follows another with no lesser clear between.
    #[cfg_attr(feature = "schema", schema(inline))]
    back_to_back: Rows,
    /// Added to the second clear in a row, the third and so on. The last entry serves for more.
    #[cfg_attr(feature = "schema", schema(inline))]
    combo: Vec<Rows>,
    /// A clear's own rows and its back-to-back grow by this share for each clear straight before it.
    #[cfg_attr(feature = "schema", schema(minimum = 0, maximum = 10))]
    combo_factor: f64,
    /// Added for emptying the field.
    #[cfg_attr(feature = "schema", schema(inline))]
    perfect_clear: Rows,
}

impl Attack {
    pub(super) fn check(&self) -> Result<(), String> {
        let Self { rows, spin, mini_spin, combo, combo_factor, .. } = self;
        let lists = [("rows", rows), ("spin", spin), ("mini_spin", mini_spin), ("combo", combo)];
        check_lengths(&lists)?;
        if !(0.0..=10.0).contains(combo_factor) {
            return Err(format!(
                "combo_factor: expected a number from 0 to 10, not {combo_factor}"
            ));
        }
        Ok(())
    }

    /// Whether any placement sends rows.
    pub fn exists(&self) -> bool {
        let lists = [&self.rows, &self.spin, &self.mini_spin, &self.combo];
        let bonuses = [&self.back_to_back, &self.perfect_clear];
        lists.into_iter().flatten().chain(bonuses).any(|rows| rows.get() > 0)
    }

    pub(crate) fn pays_for_perfect_clears(&self) -> bool {
        self.perfect_clear.get() > 0
    }

    /// What a placement sends, before any of it cancels incoming rows.
    #[inline]
    pub(crate) fn rows(&self, clear: Clear, streak: Streak) -> u8 {
        self.by_source(clear, streak).total().try_into().unwrap_or(u8::MAX)
    }

    /// The same rows by what earned them, with no limit on their sum.
    #[inline]
    pub(crate) fn by_source(&self, clear: Clear, streak: Streak) -> Points {
        let nth = |list: &[Rows], nth| list.iter().take(nth).next_back().map_or(0, |own| own.get());
        let spin = clear.spin_entry(&self.spin, &self.mini_spin).map(|own| own.get());
        let rows = if spin.is_none() { nth(&self.rows, clear.rows.into()) } else { 0 };
        let back_to_back =
            self.back_to_back.get() * u64::from(streak.back_to_back && clear.is_difficult());
        let own = rows + spin.unwrap_or(0) + back_to_back;
        let combo = if clear.rows > 0 { streak.combo } else { 0 };
        let multiplied = (own as f64 * (1.0 + self.combo_factor * f64::from(combo))) as u64;
        Points {
            rows,
            spin: spin.unwrap_or(0),
            back_to_back,
            combo: multiplied - own + nth(&self.combo, combo as usize),
            perfect_clear: self.perfect_clear.get() * u64::from(clear.empties_field),
            per_piece: 0,
        }
    }
}

/// How incoming rows rise, and any stream of them that a lone player meets.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema), schema(as = BlocksGarbage))]
#[serde(default, deny_unknown_fields, expecting = "an object of garbage rules")]
pub struct Garbage {
    /// The most rows that rise after one placement.
    #[cfg_attr(feature = "schema", schema(inline))]
    pub cap: Bounded<1, { HIGHEST_RISE as u64 }>,
    /// The chance that an attack arrives after a placement.
    #[cfg_attr(feature = "schema", schema(minimum = 0, maximum = 1))]
    pub chance: f64,
    /// The sizes that such an attack may have, each as likely as the others.
    #[cfg_attr(feature = "schema", schema(inline))]
    pub rows: Vec<Bounded<1, 255>>,
}

impl Default for Garbage {
    fn default() -> Self {
        let rows = vec![Bounded::of::<1>(), Bounded::of::<2>(), Bounded::of::<4>()];
        Self { cap: Bounded::of::<8>(), chance: 0.0, rows }
    }
}

impl Garbage {
    pub(super) fn check(&self) -> Result<(), String> {
        if !(0.0..=1.0).contains(&self.chance) {
            return Err(format!("chance: expected a number from 0 to 1, not {}", self.chance));
        }
        if !(1..=LONGEST_LIST).contains(&self.rows.len()) {
            return Err(format!("rows: give from 1 to {LONGEST_LIST} sizes"));
        }
        Ok(())
    }

    /// Whether attacks arrive by chance.
    #[inline]
    pub fn has_stream(&self) -> bool {
        self.chance > 0.0
    }
}
