//! Assist in a game: moves that take a search to know, and the mark that they leave.

use std::sync::Arc;
use std::time::Instant;

use tilewright_core::{ModelSet, SearchControl};
use uuid::Uuid;

use super::commit::{Draft, Outcome};
use super::play::{Novelty, check, make};
use super::{Action, ClientQuota, ConflictKind, Error, Games, Services};
use crate::hosted::{HostedGame, Unresolved};

impl Services {
    pub fn allow_assist(&self) -> Result<(), Error> {
        if self.offers_assist { Ok(()) } else { Err(Error::AssistDisabled) }
    }
}

impl<G: HostedGame> Games<G> {
    pub(super) async fn assist_models(
        self: &Arc<Self>,
        position: &G,
    ) -> Result<Arc<ModelSet<G>>, Error> {
        self.model_set(position.assist_model()).await.map_err(|error| match error {
            Error::Invalid(invalid) => invalid.within("assist").into(),
            other => other,
        })
    }

    /// Runs an assist's search on the pool.
    pub async fn assisted<T: Send + 'static>(
        self: &Arc<Self>,
        position: G,
        quota: &ClientQuota,
        search: impl FnOnce(&G, &G::Models, &dyn SearchControl) -> Result<T, Unresolved>
        + Send
        + 'static,
    ) -> Result<T, Error> {
        self.services.allow_assist()?;
        let model_set = self.assist_models(&position).await?;
        let search =
            move |control: &dyn SearchControl| search(&position, &model_set.models, control);
        let deadline = Instant::now() + self.services.limits.search_time;
        let (outcome, refusal) = self.services.query(deadline, quota, search).await?;
        outcome.map_err(|why| refusal.unwrap_or(why.into()))
    }

    /// Records that offers are about to be shown, unless no person can act on them.
    pub async fn note_assist(self: &Arc<Self>, id: Uuid) -> Result<(), Error> {
        let mark = |draft: &mut Draft<G>| {
            if !draft.session.is_over() && draft.session.assignment.is_none() {
                draft.mark_assisted();
            }
            Ok(())
        };
        self.change(id, mark).await.map(drop)
    }

    /// The search runs outside the game's lock, so the request is checked before it and again after.
    pub(super) async fn play_assisted(
        self: &Arc<Self>,
        id: Uuid,
        request: G::Request,
        seen: Option<u64>,
        quota: &ClientQuota,
    ) -> Result<Outcome, Error> {
        let action = Action::Move(request);
        let look = self.inspect(id, |session, _| {
            let timeline = &session.timeline;
            check(session, action, seen)
                .map(|novelty| (novelty, timeline.position().clone(), timeline.seq()))
        });
        let (novelty, position, seq) = look.await??;
        if novelty == Novelty::Repeat {
            return Ok(Outcome { state: self.state(id).await?, is_changed: false });
        }
        let choose = move |position: &G, models: &G::Models, control: &dyn SearchControl| {
            position.move_for(request, models, control)
        };
        quota.take_search()?;
        let chosen = self.assisted(position, quota, choose).await?;
        self.change(id, move |draft| match check(draft.session, action, seen)? {
            Novelty::Repeat => Ok(()),
            Novelty::New if draft.session.timeline.has_not_moved_since(seq) => {
                make(draft.session, chosen)?;
                draft.mark_assisted();
                draft.logged();
                Ok(())
            }
            Novelty::New => Err(draft
                .session
                .conflict(ConflictKind::StaleSeq, "the game moved on while assist was choosing")),
        })
        .await
    }
}
