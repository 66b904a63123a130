//! Assist in a game: moves that take a search to know, and the mark that they leave.

use std::time::Instant;

use tilewright_core::{SearchControl, Unresolved};
use uuid::Uuid;

use super::action::{Acceptance, Action, check, make};
use super::error::{ConflictKind, Error};
use super::quota::ClientQuota;
use super::session::{Committer, Draft, Outcome};
use crate::hosted::HostedGame;

#[derive(Clone)]
pub struct Assist<G: HostedGame> {
    committer: Committer<G>,
}

impl<G: HostedGame> Assist<G> {
    pub fn new(committer: Committer<G>) -> Self {
        Self { committer }
    }

    /// Runs an assist's search on the pool.
    pub async fn search<T: Send + 'static>(
        &self,
        position: G,
        quota: &ClientQuota,
        search: impl FnOnce(&G, &G::Models, &dyn SearchControl) -> Result<T, Unresolved>
        + Send
        + 'static,
    ) -> Result<T, Error> {
        let (sessions, services) = (&self.committer.sessions, &self.committer.sessions.services);
        services.allow_assist()?;
        let model_set = sessions.models.for_assist(&position, quota).await?;
        let search =
            move |control: &dyn SearchControl| search(&position, &model_set.models, control);
        let deadline = Instant::now() + services.limits.search_time;
        let (outcome, refusal) = quota.search(&services.pool, deadline, search).await?;
        outcome.map_err(|why| refusal.unwrap_or(why.into()))
    }

    /// Records that offers are about to be shown, unless no person can act on them.
    pub async fn note_offers(&self, id: Uuid, quota: &ClientQuota) -> Result<(), Error> {
        let mark = |draft: &mut Draft<G>| {
            if !draft.session.is_over() && draft.session.assignment.is_none() {
                draft.mark_assisted();
            }
            Ok(())
        };
        self.committer.change(id, quota, mark).await.map(drop)
    }

    /// The search runs outside the game's lock, so the request is checked before it and again after.
    pub async fn play(
        &self,
        id: Uuid,
        request: G::Request,
        seen: Option<u64>,
        quota: &ClientQuota,
    ) -> Result<Outcome, Error> {
        let (action, services) = (Action::Move(request), self.committer.sessions.services.clone());
        let look = self.committer.sessions.inspect(id, quota, |session, _| {
            let timeline = &session.timeline;
            check(session, action, seen, &services)
                .map(|acceptance| (acceptance, timeline.position().clone(), timeline.seq()))
        });
        let (acceptance, position, seq) = look.await??;
        if acceptance == Acceptance::Repeat {
            return Ok(Outcome {
                state: self.committer.sessions.state(id, quota).await?,
                is_changed: false,
            });
        }
        let choose = move |position: &G, models: &G::Models, control: &dyn SearchControl| {
            position.move_for(request, models, control)
        };
        quota.take_search()?;
        let chosen = self.search(position, quota, choose).await?;
        self.committer
            .change(id, quota, move |draft| match check(draft.session, action, seen, &services)? {
                Acceptance::Repeat => Ok(()),
                Acceptance::New if draft.session.timeline.has_not_moved_since(seq) => {
                    make(draft.session, chosen)?;
                    draft.mark_assisted();
                    draft.logged();
                    Ok(())
                }
                Acceptance::New => Err(draft.session.conflict(
                    ConflictKind::StaleSeq,
                    "the game moved on while assist was choosing",
                )),
            })
            .await
    }
}
