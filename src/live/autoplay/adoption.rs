//! Resumes the bot games that a stopped node, or this one's last run, has left.

use std::time::Duration;

use futures_util::future::ready;
use futures_util::{StreamExt, stream};
use tokio::time::sleep;
use uuid::Uuid;

use crate::hosted::HostedGame;
use crate::live::session::{Committer, Draft};
use crate::live::{ClientQuota, Error, Services};

const ADOPTION_INTERVAL: Duration = Duration::from_secs(1);
const ADOPTIONS_AT_ONCE: usize = 16;
/// Finding that a model still has no room in memory takes as long as unpacking it.
const ROUNDS_PER_MODEL_RETRY: u64 = 30;

#[derive(Clone)]
pub struct Adopter<G: HostedGame> {
    committer: Committer<G>,
}

impl<G: HostedGame> Adopter<G> {
    pub fn new(committer: Committer<G>) -> Self {
        Self { committer }
    }

    /// Sets the bots playing wherever a node that has gone, or this one's last run, left off. This
    /// node's own games are looked at too, since a commit whose answer was lost starts no bot.
    pub async fn run(self) {
        let store = &self.committer.sessions.services.store;
        for round in 0_u64.. {
            let found = store.games.games_to_drive(G::NAME).await;
            let (was_read, retries_models) = (found.is_ok(), round % ROUNDS_PER_MODEL_RETRY == 0);
            let is_settled = stream::iter(found.unwrap_or_default())
                .map(|(id, former)| self.resume(id, former, retries_models))
                .buffer_unordered(ADOPTIONS_AT_ONCE)
                .fold(was_read, |all, own| ready(all && own))
                .await;
            if is_settled && store.cluster().is_none() {
                return;
            }
            sleep(ADOPTION_INTERVAL).await;
        }
    }

    /// Gives false if it is worth trying again.
    async fn resume(&self, id: Uuid, former: Option<Uuid>, retries_model: bool) -> bool {
        let Services { store, bot_places, .. } = &*self.committer.sessions.services;
        if store.cluster().is_some() && bot_places.available_permits() == 0 {
            return false;
        }
        let resumed = async {
            if self.committer.sessions.has_bot_task(id, retries_model).await? {
                return Ok(());
            }
            self.adopt(id, former).await
        };
        match resumed.await {
            Ok(()) | Err(Error::NotFound) => true,
            Err(error) => {
                tracing::warn!(%id, %error, "a bot game could not be resumed");
                matches!(error, Error::Internal(_))
            }
        }
    }

    /// It is a commit like any other, so one node wins, and the former driver's next move fails.
    /// A sole node needs none: loading a game starts its bot.
    pub async fn adopt(&self, id: Uuid, former: Option<Uuid>) -> Result<(), Error> {
        let services = self.committer.sessions.services.clone();
        let node = services.store.node();
        let take_over = move |draft: &mut Draft<G>| {
            let session = &*draft.session;
            let can_play =
                session.active_assignment().is_some_and(|assignment| assignment.bot.is_some());
            if can_play && session.driver == former && former != node {
                let needs_permit = session.house.is_none();
                draft.bot_permit = needs_permit
                    .then(|| services.bot_permit(&ClientQuota::default()))
                    .transpose()?;
                draft.drive_from(node);
            }
            Ok(())
        };
        self.committer.change(id, &Default::default(), take_over).await.map(drop)
    }
}
