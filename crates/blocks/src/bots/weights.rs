//! What each feature of a placement is worth. `docs/reference/blocks-bots.md` defines the features.

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Weights {
    pub landing_height: f32,
    pub eroded_cells: f32,
    pub row_transitions: f32,
    pub column_transitions: f32,
    pub holes: f32,
    pub wells: f32,
    pub hole_depth: f32,
    pub rows_with_holes: f32,
    /// Diversity, apart for height differences of 0, ±1 and ±2.
    pub diversity: [f32; 3],
    pub bumpiness: f32,
    pub peak: f32,
    pub crowding: f32,
    /// Absent if it plays only to survive, which is quicker.
    pub for_score: Option<ScoringWeights>,
}

/// The features that matter for score or attack.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct ScoringWeights {
    pub plays_for_attack: bool,
    /// For a row of attack, or else for the points of one well cleared row.
    pub points: f32,
    pub wasted_rows: f32,
    pub wasted_t: f32,
    pub back_to_back: f32,
    pub held_t: f32,
    pub deepest_well: f32,
    pub ready_rows: f32,
    pub slots: f32,
    pub ready_slot_rows: f32,
    /// For a row of garbage that has not been cancelled.
    pub garbage: f32,
    /// The share of the field's height above which it plays only to survive, unless it plays for attack.
    /// Set it from long games: the tuner's short ones make risk look cheap.
    pub safe_height: f32,
}

/// The first eight in the order of the fields, and then diversity.
const fn published(weights: [f32; 9]) -> Weights {
    let [
        landing_height,
        eroded_cells,
        row_transitions,
        column_transitions,
        holes,
        wells,
        hole_depth,
        rows_with_holes,
        diversity,
    ] = weights;
    Weights {
        landing_height,
        eroded_cells,
        row_transitions,
        column_transitions,
        holes,
        wells,
        hole_depth,
        rows_with_holes,
        diversity: [diversity; 3],
        bumpiness: 0.0,
        peak: 0.0,
        crowding: 0.0,
        for_score: None,
    }
}

/// Pierre Dellacherie's.
pub const DELLACHERIE: Weights = published([-1.0, 1.0, -1.0, -1.0, -4.0, -1.0, 0.0, 0.0, 0.0]);
/// Gabillon, Ghavamzadeh and Scherrer's.
pub const DT_10: Weights = published([-2.18, 2.42, -2.17, -3.31, 0.95, -2.22, -0.81, -9.65, 1.27]);
/// GameAI-NJUPT's Robust-Validation-Cross-Entropy.
pub const RV_CE: Weights =
    published([-11.335, 5.599, -9.952, -15.122, -3.301, -10.991, -5.651, -34.672, 5.484]);

/// Tuned for rows cleared on a low `research` field.
pub const SURVIVAL: Weights = Weights {
    landing_height: -9.04,
    eroded_cells: 6.01,
    row_transitions: -10.12,
    column_transitions: -10.11,
    holes: -3.64,
    wells: -11.50,
    hole_depth: -6.77,
    rows_with_holes: -44.99,
    diversity: [5.51, 10.30, 3.25],
    bumpiness: -0.61,
    peak: -0.77,
    crowding: -0.35,
    for_score: None,
};

/// Tuned for score under `modern`.
pub const SPINS: Weights = Weights {
    landing_height: -2.74,
    eroded_cells: 0.56,
    row_transitions: -8.25,
    column_transitions: -9.12,
    holes: -13.55,
    wells: -2.62,
    hole_depth: -5.28,
    rows_with_holes: -15.92,
    diversity: [8.03, 7.57, 6.04],
    bumpiness: -1.92,
    peak: -2.15,
    crowding: -1.03,
    for_score: Some(ScoringWeights {
        plays_for_attack: false,
        points: 20.23,
        wasted_rows: -43.05,
        wasted_t: -52.45,
        back_to_back: 31.45,
        held_t: 3.51,
        deepest_well: 4.64,
        ready_rows: 10.71,
        slots: 111.50,
        ready_slot_rows: 35.21,
        garbage: 0.0,
        safe_height: 0.7,
    }),
};

/// Tuned for score under `modern` with one preview.
pub const SPINS_NEAR: Weights = Weights {
    landing_height: -2.99,
    eroded_cells: 0.72,
    row_transitions: -9.90,
    column_transitions: -8.53,
    holes: -13.42,
    wells: -3.62,
    hole_depth: -4.43,
    rows_with_holes: -11.37,
    diversity: [5.36, 8.08, 5.94],
    bumpiness: -1.75,
    peak: -2.67,
    crowding: -0.87,
    for_score: Some(ScoringWeights {
        plays_for_attack: false,
        points: 33.35,
        wasted_rows: -38.65,
        wasted_t: -50.58,
        back_to_back: 42.45,
        held_t: 3.05,
        deepest_well: 4.10,
        ready_rows: 11.78,
        slots: 139.57,
        ready_slot_rows: 29.46,
        garbage: 0.00,
        safe_height: 0.62,
    }),
};

/// Tuned for score under `classic`.
pub const FOURS: Weights = Weights {
    landing_height: -3.44,
    eroded_cells: 1.16,
    row_transitions: -8.33,
    column_transitions: -8.37,
    holes: -26.09,
    wells: -6.34,
    hole_depth: -9.15,
    rows_with_holes: -41.01,
    diversity: [4.22, 9.19, 2.57],
    bumpiness: -1.46,
    peak: -0.77,
    crowding: -0.55,
    for_score: Some(ScoringWeights {
        plays_for_attack: false,
        points: 19.51,
        wasted_rows: -49.24,
        wasted_t: 0.00,
        back_to_back: 0.00,
        held_t: 0.00,
        deepest_well: 6.96,
        ready_rows: 14.78,
        slots: 0.00,
        ready_slot_rows: 0.00,
        garbage: 0.00,
        safe_height: 0.55,
    }),
};

/// Tuned by matches against itself under `versus`.
pub const ATTACK: Weights = Weights {
    landing_height: -3.23,
    eroded_cells: 0.44,
    row_transitions: -18.23,
    column_transitions: -11.95,
    holes: -7.25,
    wells: -4.29,
    hole_depth: -5.91,
    rows_with_holes: -14.49,
    diversity: [9.16, 6.83, 10.20],
    bumpiness: -1.83,
    peak: -1.81,
    crowding: -1.06,
    for_score: Some(ScoringWeights {
        plays_for_attack: true,
        points: 40.96,
        wasted_rows: -19.76,
        wasted_t: -57.08,
        back_to_back: 26.91,
        held_t: 3.29,
        deepest_well: 3.54,
        ready_rows: 13.05,
        slots: 103.82,
        ready_slot_rows: 29.51,
        garbage: -7.09,
        safe_height: 0.00,
    }),
};

/// A row costs what a well cleared one earns, so only the clears that pay less are avoided.
pub const ANY_CLEAR: Weights = Weights {
    for_score: Some(ScoringWeights {
        plays_for_attack: false,
        points: 30.0,
        wasted_rows: -30.0,
        wasted_t: 0.0,
        back_to_back: 0.0,
        held_t: 0.0,
        deepest_well: 0.0,
        ready_rows: 0.0,
        slots: 0.0,
        ready_slot_rows: 0.0,
        garbage: 0.0,
        safe_height: 0.5,
    }),
    ..SURVIVAL
};
