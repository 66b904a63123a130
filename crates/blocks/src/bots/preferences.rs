//! A style with its weights shifted, so that a search can fit it to rules that it was not tuned for.

use serde::{Deserialize, Serialize};

use super::style::Style;
use super::weights::Weights;
use crate::rules::Rules;

/// The `features` bot's weights for a style, changed by a few numbers.
///
/// ```
/// use tilewright_blocks::{Bot, Budget, Preferences, Query, Style};
///
/// let position = Query::new("#########.", "I", "").checked()?;
/// let mut preferences = Preferences::of(Style::ScoreWithoutSpins);
/// let clears = |preferences: &Preferences| {
///     let bot = Bot::preferring(preferences, position.rules());
///     bot.analyze(&position, Budget::Default).best_move().unwrap().cells.x == 9
/// };
/// assert!(!clears(&preferences));
/// preferences.shifts[1] = 10.0;
/// assert!(clears(&preferences));
/// # Ok::<(), tilewright_blocks::Invalid>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Preferences {
    /// Whose weights are shifted. [`Style::Survival`] has none for points, and stays as it is.
    pub style: Style,
    /// How much more it cares for: points, small clears, using a T without a spin, back-to-back, slots
    /// for a T, a well, having no holes, a smooth surface, a low stack, and playing on when the stack is
    /// high. A shift of 1 changes its play plainly, whichever it is.
    pub shifts: [f32; 10],
}

impl Preferences {
    /// With nothing shifted.
    pub fn of(style: Style) -> Self {
        Self { style, shifts: [0.0; _] }
    }

    pub(super) fn weights(&self, rules: &Rules) -> Weights {
        let mut weights = *self.style.weights(rules.set.previews.get() as usize);
        let Some(own) = &mut weights.for_score else { return weights };
        let [points, small, t, back_to_back, slots, well, holes, smooth, low, risk] = self.shifts;
        // Bounded, so that no points are worth losing for.
        own.points *= points.min(1.2).exp();
        own.wasted_rows += 30.0 * small;
        own.wasted_t += 30.0 * t;
        own.back_to_back += 30.0 * back_to_back;
        own.slots += 60.0 * slots;
        own.ready_slot_rows += 20.0 * slots;
        own.ready_rows += 8.0 * well;
        own.deepest_well += 4.0 * well;
        own.safe_height += 0.08 * risk;
        let scale = |group: [&mut f32; 3], shift: f32| {
            group.into_iter().for_each(|weight| *weight *= (shift / 2.0).exp());
        };
        scale([&mut weights.holes, &mut weights.hole_depth, &mut weights.rows_with_holes], holes);
        scale([&mut weights.wells, &mut weights.row_transitions, &mut weights.bumpiness], smooth);
        scale([&mut weights.landing_height, &mut weights.peak, &mut weights.crowding], low);
        weights
    }
}
