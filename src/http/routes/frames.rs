//! A replay of blocks as the positions that it goes through, for a client that knows no rules.

use axum::response::{IntoResponse, Response};
use serde::Serialize;
use sha2::Sha256;
use tilewright_blocks::{Blocks, LastMove, Points, RuleSet, Snapshot, View};
use tilewright_core::{Game, Replay, SearchControl};
use tilewright_lab::balance::MaxPieces;
use utoipa::ToSchema;

use crate::http::body::{RequestBody, Reserved};
use crate::http::json::Json;
use crate::http::problem::Problem;

/// Enough for any game of a balance test.
const MAX_MOVES: u64 = MaxPieces::MAX;

#[derive(Serialize, ToSchema)]
#[schema(as = BlocksReplayFrames)]
pub struct Frames {
    rules: RuleSet,
    /// The first position, and then the one after each move.
    frames: Vec<Frame>,
}

#[derive(Serialize, ToSchema)]
#[schema(as = BlocksReplayFrame)]
struct Frame {
    position: Snapshot,
    /// The points so far.
    score: u64,
    /// The rows cleared so far.
    lines: u64,
    /// The rows of attack so far.
    attack: u64,
    /// The move that led here. Null in the first frame.
    #[schema(required)]
    last: Option<LastMove>,
    /// The rows of attack of that move, by their source.
    #[schema(required)]
    last_attack: Option<Points>,
}

impl Frame {
    fn of(game: &Blocks) -> Self {
        let View { position, lines, attack, last, .. } = game.view();
        Self { position, score: game.score(), lines, attack, last, last_attack: game.last_attack() }
    }
}

pub async fn frames(body: RequestBody) -> Result<Response, Problem> {
    let caller = body.caller.clone();
    let turn = caller.quota.turn().await?;
    let (Reserved(replay, _reservation), _) =
        body.parse(Sha256::default(), |json| Replay::<Blocks>::parse(json, MAX_MOVES)).await?;
    let play = move |control: &dyn SearchControl| {
        let mut frames = vec![Frame::of(&replay.start)];
        let end = replay.verify(|_, game| {
            // The work is short, so it always finishes, but quicker work may go first.
            control.proceed();
            frames.push(Frame::of(game));
            Ok::<_, Problem>(())
        })?;
        Ok(Json(Frames { rules: end.rule_set().clone(), frames }).into_response())
    };
    turn.run(&caller.services.pool, play).await?
}
