//! A socket that takes best-move queries, several at once, and sends each depth as it is finished.

use std::collections::HashMap;

use axum::extract::ws::Message;
use futures_util::StreamExt;
use futures_util::stream::{AbortHandle, Abortable, BoxStream, SelectAll, abortable, poll_fn};
use serde::Deserialize;
use serde_json::{Value, json};
use tilewright_core::{Invalid, SearchControl};
use tokio::sync::mpsc;
use tokio_util::task::AbortOnDropHandle;

use super::answer_frame::AnswerFrame;
use super::message::fields_of;
use super::socket::{End, Event, Socket};
use crate::hosted::{Answer, Fields, HostedGame, Question};
use crate::http::caller::Caller;
use crate::http::problem::{Code, Problem};
use crate::http::request::Games;
use crate::http::routes::solver::{read_query, run_bot};

const MAX_UNFINISHED: usize = 64;
/// In bytes. Every frame repeats it.
const LONGEST_ID: usize = 128;

#[derive(Default, Deserialize)]
#[serde(rename_all = "lowercase")]
enum Kind {
    #[default]
    Query,
    Cancel,
}

#[derive(Deserialize)]
struct Envelope {
    #[serde(default)]
    r#type: Kind,
}

#[derive(Deserialize)]
struct Named {
    id: Value,
}

enum Update {
    Depth(AnswerFrame),
    Last(Value, Result<AnswerFrame, Problem>),
}

pub struct SolverStream<G: HostedGame> {
    games: Games<G>,
    /// By the queries' ids.
    unfinished: HashMap<Value, AbortHandle>,
    /// Dropping a query's stream stops its search.
    updates: SelectAll<Abortable<BoxStream<'static, Update>>>,
}

impl<G: HostedGame> SolverStream<G> {
    pub fn new(games: Games<G>) -> Self {
        Self { games, unfinished: HashMap::new(), updates: SelectAll::new() }
    }

    pub async fn run(mut self, mut socket: Socket) {
        let shutdown = self.games.services.shutdown.clone();
        let end = shutdown.run_until_cancelled(self.serve(&mut socket)).await;
        // The searches stop now, not after the closing handshake.
        drop(self);
        socket.close(end).await;
    }

    async fn serve(&mut self, socket: &mut Socket) -> End {
        loop {
            let outcome = tokio::select! {
                Some(update) = self.updates.next() => socket.send([self.frame_of(update)]).await,
                event = socket.next_event() => self.receive(socket, event).await,
            };
            if let Err(end) = outcome {
                return end;
            }
        }
    }

    fn frame_of(&mut self, update: Update) -> Message {
        match update {
            Update::Depth(frame) => frame.message(),
            Update::Last(id, outcome) => {
                self.unfinished.remove(&id);
                outcome.map_or_else(|problem| refusal(&id, problem), AnswerFrame::message)
            }
        }
    }

    async fn receive(&mut self, socket: &mut Socket, event: Event) -> Result<(), End> {
        let Some(text) = socket.read(event).await? else { return Ok(()) };
        let caller = socket.caller.for_message(text.len());
        let (id, fields) = match read_id(&text) {
            Ok(message) => message,
            Err(problem) => return socket.refuse(problem).await,
        };
        let reply =
            self.obey(&id, fields, caller).unwrap_or_else(|problem| Some(refusal(&id, problem)));
        socket.send(reply).await
    }

    fn obey(
        &mut self,
        id: &Value,
        mut fields: Fields,
        caller: Caller,
    ) -> Result<Option<Message>, Problem> {
        if let Envelope { r#type: Kind::Cancel } = fields.take()? {
            fields.parse::<()>()?;
            // A query that has ended has had its last frame.
            let cancelled = self.unfinished.remove(id).inspect(AbortHandle::abort);
            return Ok(cancelled
                .map(|_| Message::text(json!({ "type": "cancelled", "id": id }).to_string())));
        }
        if self.unfinished.contains_key(id) {
            return Err(
                Invalid::request("id: a query with this id is unfinished, and goes on").into()
            );
        }
        if self.unfinished.len() >= MAX_UNFINISHED {
            let detail = format!("a socket has at most {MAX_UNFINISHED} unfinished queries");
            return Err(Problem::new(Code::RateLimited, detail));
        }
        caller.quota.take_search()?;
        let (updates, handle) = abortable(start(self.games.clone(), id.clone(), fields, caller));
        self.unfinished.insert(id.clone(), handle);
        self.updates.push(updates);
        Ok(None)
    }
}

fn read_id(text: &str) -> Result<(Value, Fields), Problem> {
    let mut fields = fields_of(text)?;
    match fields.take()? {
        Named { id } if id.is_number() || id.as_str().is_some_and(|id| id.len() <= LONGEST_ID) => {
            Ok((id, fields))
        }
        _ => Err(Invalid::request(format!(
            "id: give a number, or a string of up to {LONGEST_ID} bytes"
        ))
        .into()),
    }
}

fn refusal(id: &Value, problem: Problem) -> Message {
    Message::text(json!({ "type": "error", "id": id, "problem": problem }).to_string())
}

/// The query has a task of its own, so that a slow reader cannot make it miss its deadline.
fn start<G: HostedGame>(
    games: Games<G>,
    id: Value,
    fields: Fields,
    caller: Caller,
) -> BoxStream<'static, Update> {
    let (sender, mut receiver) = mpsc::unbounded_channel();
    let task = AbortOnDropHandle::new(tokio::spawn(async move {
        let outcome = answer(&games, id.clone(), fields, caller, sender.clone()).await;
        let _ = sender.send(Update::Last(id, outcome));
    }));
    poll_fn(move |context| {
        let _held = &task;
        receiver.poll_recv(context)
    })
    .boxed()
}

async fn answer<G: HostedGame>(
    games: &Games<G>,
    id: Value,
    fields: Fields,
    caller: Caller,
    depths: mpsc::UnboundedSender<Update>,
) -> Result<AnswerFrame, Problem> {
    let (position, (goal, choice, budget)) = read_query::<G>(fields, &caller).await?;
    let payer = caller.clone();
    let find = move |position: &G, bot: &G::Bot, budget, control: &dyn SearchControl| {
        let frame = |kind: &str, answer| {
            AnswerFrame::new(json!({ "type": kind, "id": id }), &answer, &payer)
        };
        // A depth that there is no room for is left out.
        let show = |answer| {
            if let Ok(frame) = frame("depth", answer) {
                let _ = depths.send(Update::Depth(frame));
            }
        };
        let question = Question { bot, budget, goal };
        frame("answer", Answer::find(position, question, payer.arrival, control, Some(&show)))
    };
    run_bot(games, position, (choice, budget), &caller, find).await?
}
