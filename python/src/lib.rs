//! The native module of the Python package, `tilewright._native`.
//!
//! It only translates. Requests and answers cross as the JSON of the HTTP API, and batches as NumPy
//! arrays. `package/tilewright/_native.pyi` has the types of all that is here.

mod batch;
mod convert;
mod game;
mod interrupt;
mod listed;
mod model;
mod positions;
mod search;
mod threads;

#[pyo3::pymodule]
mod _native {
    #[pymodule_export]
    use crate::batch::Batch;
    #[pymodule_export]
    use crate::game::Game;
    #[pymodule_export]
    use crate::model::Model;
    #[pymodule_export]
    use crate::positions::{
        legal_placements, limit_values, picture, placements, position, presets, slide,
    };
    #[pymodule_export]
    use crate::search::{best_move, bots};

    #[pymodule_export]
    const VERSION: &str = env!("CARGO_PKG_VERSION");
}
