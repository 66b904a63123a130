//! What a player can send on a game's stream.

use serde::Deserialize;
use tilewright_core::Invalid;

use crate::hosted::{Fields, HostedGame};
use crate::http::problem::{Code, Problem};
use crate::http::routes::games::{MoveField, Seen};
use crate::http::routes::solver::SearchForm;
use crate::live::Action;

pub const MAX_BYTES: usize = 16 << 10;

#[derive(Deserialize, PartialEq)]
#[serde(rename_all = "lowercase")]
enum Kind {
    Move,
    Undo,
    Hint,
}

#[derive(Deserialize)]
struct Envelope {
    r#type: Kind,
    token: Option<String>,
}

pub enum Command<G: HostedGame> {
    /// With the `seq` that the player acted on.
    Act(Action<G::Request>, Option<u64>),
    Hint(SearchForm<G>),
}

pub struct PlayerMessage<G: HostedGame> {
    pub command: Command<G>,
    pub token: Option<String>,
}

pub fn too_large() -> Problem {
    Problem::new(Code::TooLarge, format!("a message is at most {} KiB", MAX_BYTES >> 10))
}

pub fn fields_of(text: &str) -> Result<Fields, Problem> {
    if text.len() > MAX_BYTES {
        return Err(too_large());
    }
    Ok(Fields::from_json(text.as_bytes()).map_err(|error| error.within("the message"))?)
}

impl<G: HostedGame> PlayerMessage<G> {
    pub fn read(text: &str) -> Result<Self, Problem> {
        let mut fields = fields_of(text)?;
        let Envelope { r#type, token } = fields.take()?;
        if r#type == Kind::Hint {
            return Ok(Self { command: Command::Hint(fields.parse()?), token });
        }
        let (MoveField { action }, Seen { seq }) =
            fields.parse::<(MoveField<Option<G::Request>>, _)>()?;
        let action = match (r#type, action) {
            (Kind::Move, Some(action)) => Action::Move(action),
            (Kind::Move, None) => return Err(Invalid::request("missing field `move`").into()),
            (_, None) => Action::Undo,
            (_, Some(_)) => return Err(Invalid::request("move: an undo takes none").into()),
        };
        Ok(Self { command: Command::Act(action, seq), token })
    }
}
