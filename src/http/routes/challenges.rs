//! The routes of challenges. Joining one is creating a game.

use axum::extract::State;
use axum::http::header::LOCATION;
use axum::http::{HeaderMap, StatusCode};
use axum::response::{IntoResponse, Response};
use tilewright_core::Game;

use crate::hosted::HostedGame;
use crate::http::json::Json;
use crate::http::problem::Problem;
use crate::http::request::{Games, Input, NamedChallenge, bearer_token};
use crate::live::{ChallengeView, Challenges, NewChallenge};

pub type ChallengeForm<G> = (NewChallenge, <G as Game>::Setup);

pub async fn create<G: HostedGame>(
    State(games): State<Games<G>>,
    Input { fields, caller }: Input,
) -> Result<Response, Problem> {
    let draw = move || {
        let (terms, setup) = fields.parse::<ChallengeForm<G>>()?;
        Ok(terms.draw::<G>(setup)?)
    };
    let challenge = caller.decode(draw).await?;
    Challenges(&games.services).create::<G>(&challenge, &caller.quota).await?;
    let location = format!("/v1/{}/challenges/{}", G::NAME, challenge.id);
    Ok((StatusCode::CREATED, [(LOCATION, location)], Json(ChallengeView::new(challenge)?))
        .into_response())
}

pub async fn read<G: HostedGame>(
    State(games): State<Games<G>>,
    NamedChallenge(mut challenge): NamedChallenge,
    headers: HeaderMap,
    Input { fields, caller }: Input,
) -> Result<Json<ChallengeView>, Problem> {
    let (filter,) = fields.parse()?;
    let player = bearer_token(&headers).and_then(|token| games.services.tokens.player(token));
    // A rank takes a count of everyone ahead.
    caller.quota.bulk_read(challenge.read_standings(filter, player, &games.services)).await??;
    Ok(Json(challenge))
}
