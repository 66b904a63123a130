//! Resumes the bot games that a stopped node, or this one's last run, has left.

use std::collections::HashMap;
use std::time::Duration;

use futures_util::future::ready;
use futures_util::{StreamExt, stream};
use tokio::time::sleep;
use uuid::Uuid;

use crate::hosted::HostedGame;
use crate::live::session::{Committer, Draft, stored_client};
use crate::live::{ClientQuota, Error, Services};
use crate::store::BotGame;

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

    /// Sets the bots playing wherever a node that has gone, or this one's last run, left off. When it
    /// returns, the games that it first found count against their clients already.
    pub async fn start(self) {
        let (found, services) = (self.find().await, self.committer.sessions.services.clone());
        services.until_shutdown(self.run(found));
    }

    /// This node's own games are among them, since a commit whose answer was lost starts no bot.
    async fn find(&self) -> Option<Vec<BotGame>> {
        let store = &self.committer.sessions.services.store;
        store.games.unfinished_bot_games(G::NAME).await.ok()
    }

    fn run(self, mut found: Option<Vec<BotGame>>) -> impl Future<Output = ()> {
        let mut permits: HashMap<_, _> = (found.iter().flatten())
            .map(|game| (game.id, self.payer(game).hold_bot_game()))
            .collect();
        async move {
            for round in 0_u64.. {
                let (was_read, retries_models) =
                    (found.is_some(), round % ROUNDS_PER_MODEL_RETRY == 0);
                let is_settled = stream::iter(found.unwrap_or_default())
                    .map(|game| {
                        // The bot's task takes a permit of its own.
                        permits.remove(&game.id);
                        self.resume(game.id, game.driver, retries_models)
                    })
                    .buffer_unordered(ADOPTIONS_AT_ONCE)
                    .fold(was_read, |all, own| ready(all && own))
                    .await;
                if is_settled && self.committer.sessions.services.store.cluster().is_none() {
                    return;
                }
                sleep(ADOPTION_INTERVAL).await;
                found = self.find().await;
            }
        }
    }

    fn payer(&self, game: &BotGame) -> ClientQuota {
        self.committer
            .sessions
            .services
            .clients
            .quota(game.bot_terms.as_deref().and_then(stored_client))
    }

    /// Gives false if it is worth trying again.
    async fn resume(&self, id: Uuid, former: Option<Uuid>, retries_model: bool) -> bool {
        let Services { store, bot_permits, .. } = &*self.committer.sessions.services;
        if store.cluster().is_some() && bot_permits.available_permits() == 0 {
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
                let payer =
                    services.clients.quota(session.active_assignment().and_then(|own| own.client));
                let permit = || services.resumed_bot_permit(&payer);
                draft.bot_permit = session.house.is_none().then(permit).transpose()?;
                draft.drive_from(node);
            }
            Ok(())
        };
        self.committer.change(id, &ClientQuota::default(), take_over).await.map(drop)
    }
}
