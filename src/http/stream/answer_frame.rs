//! A bot's answer as a frame. Answers can be large, so one counts against its client's memory until it is sent.

use axum::extract::ws::Message;
use bytes::Bytes;
use serde::Serialize;
use serde_json::Value;

use crate::hosted::{Answer, HostedGame};
use crate::http::body::Reserved;
use crate::http::caller::Caller;
use crate::http::json::encode;
use crate::http::problem::Problem;

pub struct AnswerFrame(Bytes);

impl AnswerFrame {
    /// `head` is an object with the frame's own fields.
    pub fn new<G: HostedGame>(
        head: Value,
        answer: &Answer<G>,
        caller: &Caller,
    ) -> Result<Self, Problem> {
        #[derive(Serialize)]
        struct Joined<T> {
            #[serde(flatten)]
            head: Value,
            #[serde(flatten)]
            answer: T,
        }
        let json = encode(&Joined { head, answer });
        let reservation = caller.services.buffers.reserve(&caller.quota, json.len())?;
        Ok(Self(Bytes::from_owner(Reserved(json, reservation))))
    }

    pub fn message(self) -> Message {
        Message::Text(self.0.try_into().expect("JSON is UTF-8"))
    }
}
