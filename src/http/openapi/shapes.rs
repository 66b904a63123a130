//! The concrete schemas of one game, put together from the generic parts and the game's own.

use serde_json::{Value, json};
use tilewright_core::{ReplayResult, SearchReport};

use super::document::{Document, closed, merged, object};
use crate::hosted::{HostedGame, Progress};
use crate::http::problem::Problem;
use crate::http::routes::batch::MAX_BATCH;
use crate::http::routes::challenges::ChallengeForm;
use crate::http::routes::games::{AmendForm, CreateForm, Seen};
use crate::http::routes::solver::QueryForm;
use crate::live::{ChallengeView, Common, Standing};

/// References to a game's schemas.
pub struct Shapes {
    pub query: Value,
    pub answer: Value,
    pub batch: Value,
    pub results: Value,
    pub creation: Value,
    pub created: Value,
    pub amendment: Value,
    pub move_request: Value,
    pub undo_request: Value,
    pub state: Value,
    pub list: Value,
    pub replay: Value,
    pub history: Value,
    pub new_challenge: Value,
    pub challenge: Value,
    pub race_frame: Value,
    pub frame: Value,
    pub solver_frame: Value,
}

fn list_of(items: &Value) -> Value {
    json!({ "type": "array", "items": items })
}

fn state_of<G: HostedGame>(document: &mut Document) -> Value {
    merged([document.inline::<Common>(), document.inline::<G::View>()])
}

fn past_position<G: HostedGame>(document: &mut Document) -> Value {
    let position = object(json!({ "position": document.named::<G::Snapshot>() }));
    merged([document.inline::<Progress>(), position])
}

/// A game as its player's list has it.
pub fn own_game<G: HostedGame>(document: &mut Document) -> Value {
    let added = object(
        json!({ "game": { "type": "string", "enum": [G::NAME] }, "token": { "type": "string" } }),
    );
    let listed = merged([added, state_of::<G>(document)]);
    document.define(format!("{}OwnGame", G::TYPE_NAME), listed)
}

impl Shapes {
    pub fn of<G: HostedGame>(document: &mut Document) -> Self {
        let (action, problem) = (document.named::<G::Request>(), document.named::<Problem>());
        let (query, creation) = (document.form::<QueryForm<G>>(), document.form::<CreateForm<G>>());
        let (amendment, seen) = (document.form::<AmendForm>(), document.form::<(Seen,)>());
        let (search, subject) =
            (document.inline::<SearchReport>(), document.inline::<G::Subject>());
        let (best, choice) = (document.named::<G::Best>(), document.named::<G::RankedMove>());
        let state = state_of::<G>(document);
        let replay = object(json!({
            "version": { "type": "integer", "enum": [1] },
            "game": { "type": "string", "enum": [G::NAME] },
            "rules": document.named::<G::Rules>(),
            "start": document.named::<G::Start>(),
            "steps": list_of(&document.named::<G::Step>()),
        }));
        let replay = merged([
            replay,
            json!({ "properties": { "result": document.named::<ReplayResult>() } }),
        ]);

        let past = past_position::<G>(document);
        let racing =
            merged([object(json!({ "id": { "type": "string", "format": "uuid" } })), past.clone()]);
        let standings = list_of(&document.named::<Standing>());
        let new_challenge = document.form::<ChallengeForm<G>>();
        let mut challenge = document.inline::<ChallengeView>();
        challenge["properties"]["rules"] = document.named::<G::Rules>();

        let mut define =
            |name: &str, schema| document.define(format!("{}{name}", G::TYPE_NAME), schema);
        let created = merged([state.clone(), object(json!({ "token": { "type": "string" } }))]);
        let (query, state) = (define("Query", query), define("State", state));
        let ranking = object(json!({
            "move": { "description": "The best move; null if none is legal.", "oneOf": [best, { "type": "null" }] },
            "moves": { "description": "Every legal move, best first.", "type": "array", "items": choice },
        }));
        let answer = merged([ranking, search, subject]);
        let id = json!({ "description": "The query's own.", "type": ["string", "number"] });
        let [solved, hint] = [
            ("AnswerFrame", json!({ "type": { "enum": ["depth", "answer"] }, "id": id })),
            ("HintFrame", json!({ "type": { "enum": ["hint"] }, "seq": { "type": "integer" } })),
        ]
        .map(|(name, fields)| define(name, merged([object(fields), answer.clone()])));
        let (answer, past) = (define("Answer", answer), define("PastPosition", past));
        let queries = json!({ "type": "array", "items": query, "maxItems": MAX_BATCH });
        let heartbeat = object(json!({ "type": { "enum": ["heartbeat"] } }));
        let error = object(json!({ "type": { "enum": ["error"] }, "problem": problem }));
        let solver_frames = [
            solved,
            object(json!({ "type": { "enum": ["cancelled"] }, "id": id })),
            heartbeat.clone(),
            merged([error.clone(), json!({ "properties": { "id": id } })]),
        ];
        let (challenge, games) =
            (define("Challenge", challenge), list_of(&define("RaceGame", racing)));
        let race_frames = [
            object(
                json!({ "type": { "enum": ["snapshot", "over"] }, "challenge": challenge, "games": games }),
            ),
            object(
                json!({ "type": { "enum": ["update"] }, "standings": standings, "games": games }),
            ),
            heartbeat.clone(),
            error.clone(),
        ];
        let frames = [
            object(
                json!({ "type": { "enum": ["snapshot", "move", "undo", "over"] }, "game": state }),
            ),
            hint,
            heartbeat,
            error,
        ];
        Self {
            batch: define("Batch", closed(object(json!({ "queries": queries })))),
            results: define(
                "Results",
                object(json!({ "results": list_of(&json!({ "oneOf": [answer, problem] })) })),
            ),
            creation: define("Creation", creation),
            created: define("Created", created),
            amendment: define("Amendment", amendment),
            move_request: define(
                "MoveRequest",
                closed(merged([object(json!({ "move": action })), seen.clone()])),
            ),
            undo_request: define("UndoRequest", seen),
            list: define(
                "List",
                object(json!({ "games": list_of(&state), "next": { "type": ["string", "null"] } })),
            ),
            replay: define("Replay", replay),
            history: define("History", object(json!({ "positions": list_of(&past) }))),
            new_challenge: define("NewChallenge", new_challenge),
            challenge,
            race_frame: define("RaceFrame", json!({ "oneOf": race_frames })),
            frame: define("Frame", json!({ "oneOf": frames })),
            solver_frame: define("SolverFrame", json!({ "oneOf": solver_frames })),
            query,
            answer,
            state,
        }
    }
}
