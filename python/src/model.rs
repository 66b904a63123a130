//! A model's file, loaded for its bot.

use std::any::Any;
use std::sync::Arc;

use pyo3::prelude::*;
use tilewright_core::{Game, ModelSet};

use crate::convert::{refused, with_game};

#[pyclass(frozen, module = "tilewright._native")]
pub struct Model {
    /// The `ModelSet` of some game.
    set: Arc<dyn Any + Send + Sync>,
    #[pyo3(get)]
    bot: Option<&'static str>,
}

#[pymethods]
impl Model {
    #[new]
    fn new(py: Python, game: &str, file: &[u8]) -> PyResult<Self> {
        with_game!(game, |G| {
            let set = py.detach(|| ModelSet::<G>::read(file)).map_err(refused)?;
            Ok(Self { bot: set.bot, set: Arc::new(set) })
        })
    }
}

/// That model's set, or with none the built-in one.
pub fn model_set<G: Game>(model: Option<&Model>) -> PyResult<Arc<ModelSet<G>>> {
    let Some(model) = model else { return Ok(ModelSet::unrestricted(Default::default()).into()) };
    let own = model.set.clone().downcast();
    own.map_err(|_| refused(format_args!("model: it is not for {}", G::NAME)))
}
