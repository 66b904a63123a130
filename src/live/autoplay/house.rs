//! The house bot: game after game, for as long as someone watches.
//!
//! Spectators who ask for the same bot and pace share a channel. Its games are stored like any
//! other; one that loses its last spectator pauses, and goes on for the next. Each node has channels of its own.

use std::collections::HashMap;
use std::sync::Arc;
use std::time::Duration;

use parking_lot::Mutex;
use tilewright_core::BudgetFields;
use tokio::sync::watch;
use tokio::time::sleep;
use uuid::Uuid;

use super::adoption::Adopter;
use super::runner::BotRunner;
use crate::hosted::HostedGame;
use crate::live::creation::new_session;
use crate::live::session::{AssignmentChange, BotAssignment, Committer, Session};
use crate::live::{AssignmentFields, BotChoice, ClientQuota, Error, NewGame, PaceMs};

/// Long enough to see how a game ended.
const PAUSE_BETWEEN_GAMES: Duration = Duration::from_secs(1);

pub struct House<G: HostedGame> {
    committer: Committer<G>,
    /// The game that each channel is playing, once it has one.
    channels: Mutex<HashMap<String, watch::Sender<Option<Uuid>>>>,
}

impl<G: HostedGame> House<G> {
    pub fn new(committer: Committer<G>) -> Self {
        Self { committer, channels: Mutex::default() }
    }

    /// Joins a channel, which runs until its last receiver is dropped.
    pub async fn subscribe(
        self: &Arc<Self>,
        BotChoice { bot, model }: BotChoice,
        pace_ms: Option<PaceMs>,
        quota: &ClientQuota,
    ) -> Result<watch::Receiver<Option<Uuid>>, Error> {
        let sample = new_session::<G>(G::Setup::default(), NewGame::default())?;
        let fields =
            AssignmentFields { bot: Some(bot.or_else(|| Some("auto".into()))), model, pace_ms };
        let (models, services) =
            (&self.committer.sessions.models, &self.committer.sessions.services);
        let change =
            AssignmentChange::new((fields, BudgetFields::default()), &services.limits, models)
                .await?;
        let assignment = BotAssignment::amended(None, change, sample.timeline.position())?
            .expect("a bot was named");
        let model = model.map(|hash| format!("/{hash}")).unwrap_or_default();
        let channel = format!("{}/{}{model}", assignment.name(), assignment.pace.get());

        let mut channels = self.channels.lock();
        if let Some(showing) = channels.get(&channel) {
            return Ok(showing.subscribe());
        }
        let permit = services.bot_permit(quota)?;
        let (showing, receiver) = watch::channel(None);
        channels.insert(channel.clone(), showing.clone());
        let house = self.clone();
        services.until_shutdown(async move {
            let _permit = permit;
            tokio::select! {
                () = house.play_games(&channel, &assignment, &showing) => {}
                () = house.close_when_unwatched(&channel, &showing) => {}
            }
        });
        Ok(receiver)
    }

    async fn close_when_unwatched(&self, channel: &str, showing: &watch::Sender<Option<Uuid>>) {
        loop {
            showing.closed().await;
            // Someone may have joined since; under the lock, nobody can.
            let mut channels = self.channels.lock();
            if showing.is_closed() {
                channels.remove(channel);
                return;
            }
        }
    }

    async fn play_games(
        self: &Arc<Self>,
        channel: &str,
        assignment: &BotAssignment<G>,
        showing: &watch::Sender<Option<Uuid>>,
    ) {
        loop {
            match self.next_game(channel, assignment).await {
                Ok(id) => {
                    showing.send_replace(Some(id));
                    BotRunner::new(self.committer.clone()).play(id).await;
                }
                Err(error) => {
                    tracing::warn!(%error, "the house could not start a game, and will try again")
                }
            }
            sleep(PAUSE_BETWEEN_GAMES).await;
        }
    }

    async fn next_game(
        self: &Arc<Self>,
        channel: &str,
        assignment: &BotAssignment<G>,
    ) -> Result<Uuid, Error> {
        if let Some((paused, driver)) =
            self.committer.sessions.services.store.games.house_game(G::NAME, channel).await?
        {
            return Adopter::new(self.committer.clone())
                .adopt(paused, driver)
                .await
                .map(|()| paused);
        }
        let fresh = new_session(G::Setup::default(), NewGame::default())?;
        let mut session = Session { house: Some(channel.to_owned()), ..fresh };
        session.assign_first(Some(assignment.clone()));
        let id = session.id;
        self.committer.create(session, &Default::default(), None, None).await.map(|_| id)
    }
}
