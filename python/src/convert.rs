//! Games' names, errors and answers, as they cross to and from Python.

use std::fmt::Display;

use pyo3::exceptions::PyValueError;
use pyo3::{PyErr, PyResult};
use serde::{Deserialize, Serialize};
use tilewright_hosted::{Fields, Form, HostedGame};

/// Evaluates the body with `$game` as the type of the game that has that name.
macro_rules! with_game {
    ($name:expr, |$game:ident| $body:expr) => {
        match $name {
            <tilewright_2048::Twenty48 as tilewright_core::Game>::NAME => {
                type $game = tilewright_2048::Twenty48;
                $body
            }
            <tilewright_blocks::Blocks as tilewright_core::Game>::NAME => {
                type $game = tilewright_blocks::Blocks;
                $body
            }
            other => Err($crate::convert::refused(format_args!("there is no game {other:?}"))),
        }
    };
}
pub(crate) use with_game;

#[derive(Deserialize)]
pub struct MoveField<Move> {
    #[serde(rename = "move")]
    pub action: Move,
}

/// A `ValueError`, in the words that the server would use.
pub fn refused(why: impl Display) -> PyErr {
    PyValueError::new_err(why.to_string())
}

/// Reads a JSON object as the server reads a request's body.
pub fn parse<T: Form>(fields: &str) -> PyResult<T> {
    Fields::from_json(fields.as_bytes()).and_then(Fields::parse).map_err(refused)
}

pub fn to_json(answer: &impl Serialize) -> String {
    serde_json::to_string(answer).expect("an answer is plain data")
}

/// The fields of the server's state that do not depend on being stored there.
pub fn state_json<G: HostedGame>(position: &G, move_count: u64) -> String {
    #[derive(Serialize)]
    struct State<View> {
        score: u64,
        move_count: u64,
        over: bool,
        #[serde(flatten)]
        view: View,
    }
    let (score, over) = (position.score(), position.is_over());
    to_json(&State { score, move_count, over, view: position.view() })
}
