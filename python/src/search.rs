//! Asking a bot about one position.

use std::time::Instant;

use pyo3::prelude::*;
use serde::Deserialize;
use tilewright_core::{Bot, Budget, BudgetFields, Game};
use tilewright_hosted::{Answer, BotChoice, HostedGame, Question};

use crate::convert::{parse, refused, to_json, with_game};
use crate::interrupt::interruptible;
use crate::model::{Model, model_set};
use crate::threads::ThreadCount;

#[derive(Deserialize)]
pub struct Parallelism {
    pub threads: Option<ThreadCount>,
}

type SearchForm<G> = (<G as HostedGame>::Goal, BotChoice, BudgetFields, Parallelism);

pub fn search<G: HostedGame>(
    py: Python,
    position: &G,
    (goal, choice, budget, Parallelism { threads }): SearchForm<G>,
    model: Option<&Model>,
) -> PyResult<String> {
    let (models, budget) = (model_set::<G>(model)?, Budget::try_from(budget).map_err(refused)?);
    interruptible(py, |signals| {
        // The first call unpacks the built-in models, which must not use up a time budget.
        G::Bot::prepare(&models.models);
        let bot = &models.choose(choice.bot.as_deref(), position).map_err(refused)?;
        let start = Instant::now();
        signals.limit(budget.deadline(start), threads.unwrap_or_default().get() as usize - 1);
        Ok(to_json(&Answer::find(position, Question { bot, budget, goal }, start, signals, None)))
    })
}

#[pyfunction]
pub fn best_move(py: Python, game: &str, fields: &str, model: Option<&Model>) -> PyResult<String> {
    with_game!(game, |G| {
        let (query, goal, choice, budget, threads) = parse(fields)?;
        search(py, &G::from_query(query).map_err(refused)?, (goal, choice, budget, threads), model)
    })
}

#[pyfunction]
pub fn bots(game: &str) -> PyResult<String> {
    with_game!(game, |G| Ok(to_json(&<<G as Game>::Bot as Bot<G>>::CATALOGUE)))
}
