//! What a player can send on a game's stream.

use serde::Deserialize;
use tilewright_core::Invalid;

use crate::hosted::{Fields, HostedGame};
use crate::http::problem::{Code, Problem};
use crate::http::routes::games::{MoveField, Seen};
use crate::live::Action;

pub const MAX_BYTES: usize = 16 << 10;

#[derive(Deserialize)]
#[serde(rename_all = "lowercase")]
enum Kind {
    Move,
    Undo,
}

#[derive(Deserialize)]
struct Envelope {
    r#type: Kind,
    token: Option<String>,
}

pub struct PlayerMessage<G: HostedGame> {
    pub action: Action<G::Request>,
    pub token: Option<String>,
    pub seq: Option<u64>,
}

pub fn too_large() -> Problem {
    Problem::new(Code::TooLarge, format!("a message is at most {} KiB", MAX_BYTES >> 10))
}

impl<G: HostedGame> PlayerMessage<G> {
    pub fn read(text: &str) -> Result<Self, Problem> {
        if text.len() > MAX_BYTES {
            return Err(too_large());
        }
        let fields =
            Fields::from_json(text.as_bytes()).map_err(|error| error.within("the message"))?;
        let (Envelope { r#type, token }, MoveField { action }, Seen { seq }) =
            fields.parse::<(_, MoveField<Option<G::Request>>, _)>()?;
        let action = match (r#type, action) {
            (Kind::Move, Some(action)) => Action::Move(action),
            (Kind::Undo, None) => Action::Undo,
            (Kind::Move, None) => return Err(Invalid::request("missing field `move`").into()),
            (Kind::Undo, Some(_)) => {
                return Err(Invalid::request("move: an undo takes none").into());
            }
        };
        Ok(Self { action, token, seq })
    }
}
