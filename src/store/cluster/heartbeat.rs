//! One connection that renews a node's lease, receives the other nodes' notifications, and knows if the database is up.

use std::convert::Infallible;
use std::sync::Arc;
use std::time::Duration;

use sqlx::postgres::{PgConnectOptions, PgListener, PgNotification};
use sqlx::query;
use tokio::sync::watch;
use tokio::time::{Instant, sleep, timeout_at};
use uuid::Uuid;
use uuid::fmt::Simple;

use crate::store::db::error::Error;
use crate::store::db::postgres;
use crate::store::db::timeouts::{TIMEOUT, timed};
use crate::store::followers::Followers;

pub const INTERVAL: Duration = Duration::from_secs(2);
/// A node that misses this many is considered dead.
pub const MISSED_BEATS: u32 = 5;
const RETRY_AFTER: Duration = Duration::from_millis(250);

/// Its payload is the sender's id and then those of the games that have changed, in hex.
pub const GAMES_CHANNEL: &str = "tilewright_games";
pub const QUEUE_CHANNEL: &str = "tilewright_queue";

pub fn payload(node: Uuid, games: impl IntoIterator<Item = Uuid>) -> String {
    [node].into_iter().chain(games).map(|id| id.simple().to_string()).collect()
}

pub struct Heartbeat {
    pub node: Uuid,
    pub options: PgConnectOptions,
    pub is_up: watch::Sender<bool>,
    followers: Arc<Followers>,
    workers: usize,
    arrivals: watch::Sender<()>,
}

impl Heartbeat {
    pub fn new(
        options: PgConnectOptions,
        workers: usize,
        arrivals: watch::Sender<()>,
        followers: Arc<Followers>,
    ) -> Self {
        let (node, is_up) = (Uuid::new_v4(), watch::Sender::new(true));
        Self { node, options, is_up, followers, workers, arrivals }
    }

    pub async fn connect(&self) -> Result<PgListener, Error> {
        let connecting = async {
            let mut listener = PgListener::connect_with(&postgres::pool(&self.options, 1)).await?;
            listener.eager_reconnect(false);
            listener.listen_all([GAMES_CHANNEL, QUEUE_CHANNEL]).await?;
            self.renew(&mut listener).await.map(|()| listener)
        };
        Ok(timed(TIMEOUT, connecting).await?)
    }

    pub async fn run(self: Arc<Self>, mut listener: PgListener) {
        loop {
            let Err(error) = self.beat(listener).await;
            self.is_up.send_replace(false);
            tracing::error!(%error, "the database has gone");
            listener = loop {
                match self.connect().await {
                    Ok(listener) => break listener,
                    Err(_) => sleep(RETRY_AFTER).await,
                }
            };
            self.is_up.send_replace(true);
            tracing::info!("the database is back");
        }
    }

    /// It listens first, so that after an outage the others have time to renew before it deletes their leases.
    async fn beat(&self, mut listener: PgListener) -> Result<Infallible, Error> {
        loop {
            let due = Instant::now() + INTERVAL;
            while Instant::now() < due
                && let Ok(received) = timeout_at(due, listener.try_recv()).await
            {
                self.dispatch(&received?.ok_or_else(|| Error::new("the connection was closed"))?);
            }
            timed(TIMEOUT, self.renew(&mut listener)).await?;
            let lapsed = query("DELETE FROM nodes WHERE seen < now() - $1");
            timed(TIMEOUT, lapsed.bind(MISSED_BEATS * INTERVAL).execute(&mut listener)).await?;
        }
    }

    /// By the database's clock, so that the nodes' need not agree.
    async fn renew(&self, listener: &mut PgListener) -> sqlx::Result<()> {
        let renew = "INSERT INTO nodes (id, workers, seen) VALUES ($1, $2, now())
                     ON CONFLICT (id) DO UPDATE SET seen = now()";
        query(renew).bind(self.node).bind(self.workers as i64).execute(listener).await.map(drop)
    }

    fn dispatch(&self, notification: &PgNotification) {
        if notification.channel() == QUEUE_CHANNEL {
            return self.arrivals.send_replace(());
        }
        let ids = notification.payload().as_bytes().chunks(Simple::LENGTH);
        let mut ids = ids.filter_map(|id| Uuid::try_parse_ascii(id).ok());
        if ids.next() != Some(self.node) {
            self.followers.wake(ids);
        }
    }
}
