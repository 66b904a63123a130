//! What the holder of a game's token can do with it, and what anyone can read.

use std::sync::Arc;

use serde::Deserialize;
use tilewright_core::{BudgetFields, Replay, SearchLimits};
use utoipa::ToSchema;
use uuid::Uuid;

use super::assignment::{BotAssignment, present};
use super::commit::{Draft, Outcome};
use super::session::Session;
use super::{AssignmentFields, ClientQuota, ConflictKind, Error, Games, PlayerName, State};
use crate::hosted::{Entry, HostedGame};

#[derive(Clone, Copy)]
pub enum Action<Request> {
    Move(Request),
    Undo,
}

/// What an action that is not refused amounts to.
#[derive(PartialEq)]
pub enum Novelty {
    New,
    /// It was accepted before, and changes nothing now.
    Repeat,
}

#[derive(Deserialize, ToSchema)]
#[schema(examples(json!({ "bot": "auto", "pace_ms": 50 })))]
pub struct Amendment {
    /// A name to show beside the game. Null removes it.
    #[serde(default, deserialize_with = "present")]
    #[schema(value_type = Option<String>, max_length = 64)]
    player: Option<Option<PlayerName>>,
}

impl<G: HostedGame> Games<G> {
    /// Checks a token. A game that does not exist is reported as that, whatever the token.
    pub async fn authorize(self: &Arc<Self>, id: Uuid, token: Option<&str>) -> Result<(), Error> {
        let refusal = match token {
            Some(token) if self.services.tokens.is_valid(id, token) => return Ok(()),
            Some(_) => Error::WrongToken,
            None => Error::MissingToken,
        };
        Box::pin(self.inspect(id, |_, _| Err(refusal))).await?
    }

    pub async fn state(self: &Arc<Self>, id: Uuid) -> Result<State, Error> {
        self.inspect(id, |session, _| session.state()).await
    }

    /// With the `seq` that it stands at.
    pub async fn position(self: &Arc<Self>, id: Uuid) -> Result<(G, u64), Error> {
        self.inspect(id, |session, _| (session.timeline.position().clone(), session.timeline.seq()))
            .await
    }

    pub async fn replay_json(self: &Arc<Self>, id: Uuid) -> Result<Vec<u8>, Error> {
        let replay = self.inspect(id, |session, _| {
            let timeline = &session.timeline;
            Replay::new(timeline.start(), timeline.steps().collect(), timeline.position())
        });
        let replay = replay.await?;
        // A long game is megabytes of JSON.
        let json = tokio::task::spawn_blocking(move || serde_json::to_vec(&replay)).await?;
        json.map_err(|error| Error::Internal(error.to_string()))
    }

    /// Makes a move or an undo. `seen` is the `seq` of the state that the client acted on.
    pub async fn act(
        self: &Arc<Self>,
        id: Uuid,
        action: Action<G::Request>,
        seen: Option<u64>,
        quota: &ClientQuota,
    ) -> Result<Outcome, Error> {
        match action {
            Action::Move(request) if G::needs_assist(request) => {
                Box::pin(self.play_assisted(id, request, seen, quota)).await
            }
            _ => {
                let games = self.clone();
                self.change(id, move |draft| act(draft, action, seen, &games.library.own().models))
                    .await
            }
        }
    }

    /// Records that a hint is about to be given. A finished game has nothing to gain from one.
    pub async fn note_hint(self: &Arc<Self>, id: Uuid) -> Result<(), Error> {
        let unrank = |draft: &mut Draft<G>| {
            if !draft.session.is_over() {
                draft.unrank();
            }
            Ok(())
        };
        self.change(id, unrank).await.map(drop)
    }

    /// Changes the player's name, the bot, its budget or its pace.
    pub async fn amend(
        self: &Arc<Self>,
        id: Uuid,
        Amendment { player }: Amendment,
        assignment: AssignmentFields,
        budget: BudgetFields,
        quota: ClientQuota,
    ) -> Result<State, Error> {
        let (games, change) = (self.clone(), self.assignment_change(assignment, budget).await?);
        let edit = move |draft: &mut Draft<G>| {
            let session = &mut *draft.session;
            let (current, position) = (session.assignment.as_deref(), session.timeline.position());
            let assignment = BotAssignment::amended(current, change.clone(), position)?;
            let changes_hands =
                assignment.as_ref().map(BotAssignment::hands) != current.map(BotAssignment::hands);
            if changes_hands && assignment.is_some() && session.is_over() {
                return Err(session
                    .conflict(ConflictKind::GameOver, "the game is over, so no bot can take it"));
            }
            let node = games.services.store.node();
            if changes_hands && assignment.is_some() && session.assignment_on(node).is_none() {
                draft.bot_place = Some(games.bot_place(&quota)?);
            }
            session.assignment = assignment.map(Box::new);
            if let Some(name) = &player {
                session.player = name.clone().map(|name| name.0);
            }
            session.timeline.note_settings();
            if changes_hands {
                draft.drive_from(node);
                draft.unrank();
            }
            draft.logged();
            Ok(())
        };
        Ok(self.change(id, edit).await?.state)
    }
}

/// Every check but that of the action itself.
pub fn check<G: HostedGame>(
    session: &Session<G>,
    action: Action<G::Request>,
    seen: Option<u64>,
) -> Result<Novelty, Error> {
    let seq = session.timeline.seq();
    if let Some(seen) = seen.filter(|&seen| seen != seq) {
        return match (session.timeline.accepted_at(seen), action) {
            (Some(Entry::Undo), Action::Undo) => Ok(Novelty::Repeat),
            (Some(Entry::Step(step)), Action::Move(request)) if G::request_of(step) == request => {
                Ok(Novelty::Repeat)
            }
            _ => Err(session.conflict(
                ConflictKind::StaleSeq,
                format!("seq is {seen}, but the game is at {seq}"),
            )),
        };
    }
    if matches!(action, Action::Move(_)) && session.is_over() {
        return Err(
            session.conflict(ConflictKind::GameOver, "the game is over; it can only be undone")
        );
    }
    if let Some(assignment) = session.active_assignment() {
        let detail =
            format!("{} has this game; set `bot` to null to take it back", assignment.name());
        return Err(session.conflict(ConflictKind::BotPlaying, detail));
    }
    Ok(Novelty::New)
}

pub fn make<G: HostedGame>(session: &mut Session<G>, action: G::Move) -> Result<(), Error> {
    let played = session.timeline.play(action);
    played.map_err(|why| session.conflict(ConflictKind::IllegalMove, why.0))
}

fn act<G: HostedGame>(
    draft: &mut Draft<G>,
    action: Action<G::Request>,
    seen: Option<u64>,
    models: &G::Models,
) -> Result<(), Error> {
    let session = &mut *draft.session;
    if check(session, action, seen)? == Novelty::Repeat {
        return Ok(());
    }
    match action {
        Action::Move(request) => {
            make(
                session,
                session.timeline.position().move_for(request, models, &SearchLimits::default())?,
            )?;
        }
        Action::Undo => {
            let undone = session.timeline.append(Entry::Undo);
            undone.map_err(|why| session.conflict(ConflictKind::NothingToUndo, why.0))?;
            // A bot that had finished the game would only make the same move again.
            session.assignment = None;
            draft.unrank();
        }
    }
    draft.logged();
    Ok(())
}
