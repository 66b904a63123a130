//! Keeping up with other nodes: following the games that they change, and adopting those that they leave.

use std::sync::Arc;
use std::time::{Duration, Instant};

use futures_util::future::{BoxFuture, ready};
use futures_util::{StreamExt, stream};
use tokio::time::sleep;
use uuid::Uuid;

use super::assignment::BotAssignment;
use super::commit::Draft;
use super::rooms::Room;
use super::{ClientQuota, Error, Games, Services};
use crate::hosted::HostedGame;
use crate::store::Changes;

const ADOPTION_INTERVAL: Duration = Duration::from_secs(1);
const ADOPTIONS_AT_ONCE: usize = 16;
/// Finding that a model still has no room in memory takes as long as unpacking it.
const ROUNDS_PER_MODEL_RETRY: u64 = 30;

impl<G: HostedGame> Games<G> {
    /// Keeps a room current for as long as it has spectators or a bot.
    pub(super) fn follow(self: &Arc<Self>, id: Uuid, room: &mut Room<G>) {
        if let Some(cluster) = self.services.store.cluster().filter(|_| room.follower.is_none()) {
            let (stop, following) = (
                self.services.shutdown.child_token(),
                self.clone().keep_up(id, cluster.changes(id)),
            );
            self.services.tasks.spawn(stop.clone().run_until_cancelled_owned(following));
            room.follower = Some(stop.drop_guard());
        }
    }

    fn keep_up(self: Arc<Self>, id: Uuid, mut changes: Changes) -> BoxFuture<'static, ()> {
        // Boxed because it is recursive: catching up may start a bot, which follows its game.
        Box::pin(async move {
            loop {
                let moment = Instant::now();
                let Ok(mut room) = self.rooms.lock(id).await else { return };
                if !room.is_needed() {
                    room.follower = None;
                    return;
                }
                // Spectators stay while the database is away, and are caught up when it is back.
                drop(self.refresh(id, room, moment).await);
                changes.next().await;
            }
        })
    }

    /// Sets the bots playing wherever a node that has gone, or this one's last run, left off. This
    /// node's own games are looked at too, since a commit whose answer was lost starts no bot.
    pub async fn adopt_stranded_games(self: Arc<Self>) {
        let store = &self.services.store;
        for round in 0_u64.. {
            let found = store.games.games_to_drive(G::NAME).await;
            let (was_read, retries_models) = (found.is_ok(), round % ROUNDS_PER_MODEL_RETRY == 0);
            let is_settled = stream::iter(found.unwrap_or_default())
                .map(|(id, former)| self.clone().resume(id, former, retries_models))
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
    async fn resume(self: Arc<Self>, id: Uuid, former: Option<Uuid>, retries_model: bool) -> bool {
        let Services { store, bot_places, .. } = &*self.services;
        if store.cluster().is_some() && bot_places.available_permits() == 0 {
            return false;
        }
        let resumed = async {
            let mut room = self.rooms.lock(id).await?;
            if room.driver.is_some() {
                return Ok(());
            }
            let lacks_model = |assignment: &BotAssignment<G>| assignment.bot.is_none();
            room.session
                .take_if(|own| retries_model && own.active_assignment().is_some_and(lacks_model));
            drop(room);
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
    pub(super) async fn adopt(
        self: &Arc<Self>,
        id: Uuid,
        former: Option<Uuid>,
    ) -> Result<(), Error> {
        let (games, node) = (self.clone(), self.services.store.node());
        let take_over = move |draft: &mut Draft<G>| {
            let session = &*draft.session;
            let can_play =
                session.active_assignment().is_some_and(|assignment| assignment.bot.is_some());
            if can_play && session.driver == former && former != node {
                let needs_place = session.house.is_none();
                draft.bot_place =
                    needs_place.then(|| games.bot_place(&ClientQuota::default())).transpose()?;
                draft.drive_from(node);
            }
            Ok(())
        };
        self.change(id, take_over).await.map(drop)
    }
}
