//! What the holder of a game's token can do with it.

use serde::Deserialize;
use tilewright_core::{BudgetFields, Entry, SearchLimits};
use tokio::task::block_in_place;
use utoipa::ToSchema;
use uuid::Uuid;

use super::action::{Acceptance, Action, check, make};
use super::assist::Assist;
use super::error::{ConflictKind, Error};
use super::name::Name;
use super::players::Players;
use super::quota::ClientQuota;
use super::session::{
    AssignmentChange, AssignmentFields, BotAssignment, Committer, Draft, Outcome, Sessions, State,
    present,
};
use crate::hosted::HostedGame;

#[derive(Deserialize, ToSchema)]
#[schema(examples(json!({ "bot": "auto", "pace_ms": 50 })))]
pub struct Amendment {
    /// A name to show beside the game. Null removes it.
    #[serde(default, deserialize_with = "present")]
    #[schema(value_type = Option<String>, max_length = 64)]
    player: Option<Option<Name>>,
    /// A name for the game itself. Null removes it.
    #[serde(default, deserialize_with = "present")]
    #[schema(value_type = Option<String>, max_length = 64)]
    title: Option<Option<Name>>,
}

#[derive(Clone)]
pub struct Play<G: HostedGame> {
    committer: Committer<G>,
}

impl<G: HostedGame> Play<G> {
    pub fn new(committer: Committer<G>) -> Self {
        Self { committer }
    }

    /// Checks a token. A game that does not exist is reported as that, whatever the token.
    pub async fn authorize(&self, id: Uuid, token: Option<&str>) -> Result<(), Error> {
        let sessions = &self.committer.sessions;
        let refusal = match token {
            Some(token) if Players(&sessions.services).controls(token, id).await? => return Ok(()),
            Some(_) => Error::WrongToken,
            None => Error::MissingToken,
        };
        let exists = Box::pin(sessions.services.store.games.exists(G::NAME, id)).await?;
        Err(if exists { refusal } else { Error::NotFound })
    }

    /// Makes a move or an undo. `seen` is the `seq` of the state that the client acted on.
    pub async fn act(
        &self,
        id: Uuid,
        action: Action<G::Request>,
        seen: Option<u64>,
        quota: &ClientQuota,
    ) -> Result<Outcome, Error> {
        let sessions = self.committer.sessions.clone();
        let edit = move |draft: &mut Draft<G>| act(draft, action, seen, &sessions);
        match action {
            Action::Move(request) if G::needs_assist(request) => {
                Box::pin(Assist::new(self.committer.clone()).play(id, request, seen, quota)).await
            }
            Action::Move(_) => self.committer.change(id, quota, edit).await,
            // An undo makes up to a thousand moves again.
            Action::Undo => {
                let _turn = quota.bulk_turn().await?;
                self.committer.change(id, quota, move |draft| block_in_place(|| edit(draft))).await
            }
        }
    }

    pub async fn delete(&self, id: Uuid) -> Result<(), Error> {
        self.committer.delete(id).await
    }

    /// Records that a hint is about to be given. A finished game has nothing to gain from one.
    pub async fn note_hint(&self, id: Uuid, quota: &ClientQuota) -> Result<(), Error> {
        let unrank = |draft: &mut Draft<G>| {
            if !draft.session.is_over() {
                draft.unrank();
            }
            Ok(())
        };
        self.committer.change(id, quota, unrank).await.map(drop)
    }

    /// Changes the title, the player's name, the bot, its budget or its pace.
    pub async fn amend(
        &self,
        id: Uuid,
        Amendment { player, title }: Amendment,
        bot: (AssignmentFields, BudgetFields),
        quota: &ClientQuota,
    ) -> Result<State, Error> {
        let sessions = &self.committer.sessions;
        let (services, payer) = (sessions.services.clone(), quota.clone());
        let change = AssignmentChange::new(bot, quota, &services.limits, &sessions.models).await?;
        let edit = move |draft: &mut Draft<G>| {
            let session = &mut *draft.session;
            session.forbid_for_challenge_bot()?;
            let (current, position) = (session.assignment.as_deref(), session.timeline.position());
            let assignment = BotAssignment::amended(current, change.clone(), position)?;
            let changes_bot = assignment.as_ref().map(BotAssignment::bot_id)
                != current.map(BotAssignment::bot_id);
            if changes_bot {
                session.forbid_in_challenge("handover to a bot")?;
            }
            if changes_bot || player.is_some() {
                session.check_not_final()?;
            }
            if changes_bot && assignment.is_some() && session.is_over() {
                return Err(session
                    .conflict(ConflictKind::GameOver, "the game is over, so no bot can take it"));
            }
            let node = services.store.node();
            let client = |own: &BotAssignment<G>| own.client;
            let is_new_here = changes_bot && session.assignment_on(node).is_none();
            let changes_client =
                !session.is_over() && assignment.as_ref().map(client) != current.map(client);
            if assignment.is_some() && (is_new_here || changes_client) {
                draft.bot_permit = Some(services.bot_permit(&payer)?);
            }
            session.assign(assignment);
            if let Some(name) = &player {
                session.player = name.clone().map(|name| name.0);
            }
            if let Some(title) = &title {
                session.title = title.clone().map(|title| title.0);
            }
            session.timeline.note_settings();
            if changes_bot {
                draft.drive_from(node);
                draft.unrank();
            }
            draft.logged();
            Ok(())
        };
        Ok(self.committer.change(id, quota, edit).await?.state)
    }
}

fn act<G: HostedGame>(
    draft: &mut Draft<G>,
    action: Action<G::Request>,
    seen: Option<u64>,
    sessions: &Sessions<G>,
) -> Result<(), Error> {
    let session = &mut *draft.session;
    if check(session, action, seen, &sessions.services)? == Acceptance::Repeat {
        return Ok(());
    }
    match action {
        Action::Move(request) => {
            make(
                session,
                session.timeline.position().move_for(
                    request,
                    &sessions.models.own().models,
                    &SearchLimits::default(),
                )?,
            )?;
        }
        Action::Undo => {
            let undone = session.timeline.append(Entry::Undo);
            undone.map_err(|why| session.conflict(ConflictKind::NothingToUndo, why.0))?;
            // A bot that had finished the game would only make the same move again.
            session.assign(None);
            draft.unrank();
        }
    }
    draft.logged();
    Ok(())
}
