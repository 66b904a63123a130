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

use super::assignment::BotAssignment;
use super::session::Session;
use super::{AssignmentFields, BotChoice, ClientQuota, Error, Games, NewGame, PaceMs};
use crate::hosted::HostedGame;

/// Long enough to see how a game ended.
const INTERMISSION: Duration = Duration::from_secs(1);

/// The game that each channel is playing, once it has one.
#[derive(Default)]
pub struct House(Mutex<HashMap<String, watch::Sender<Option<Uuid>>>>);

impl<G: HostedGame> Games<G> {
    /// Joins a channel, which runs until its last receiver is dropped.
    pub async fn tune_in(
        self: &Arc<Self>,
        BotChoice { bot, model }: BotChoice,
        pace_ms: Option<PaceMs>,
        quota: &ClientQuota,
    ) -> Result<watch::Receiver<Option<Uuid>>, Error> {
        let sample = Session::<G>::fresh(G::Setup::default(), NewGame::default())?;
        let fields =
            AssignmentFields { bot: Some(bot.or_else(|| Some("auto".into()))), model, pace_ms };
        let change = self.assignment_change(fields, BudgetFields::default()).await?;
        let assignment = BotAssignment::amended(None, change, sample.timeline.position())?
            .expect("a bot was named");
        let model = model.map(|hash| format!("/{hash}")).unwrap_or_default();
        let channel = format!("{}/{}{model}", assignment.name(), assignment.pace.get());

        let mut channels = self.house.0.lock();
        if let Some(showing) = channels.get(&channel) {
            return Ok(showing.subscribe());
        }
        let place = self.bot_place(quota)?;
        let (showing, receiver) = watch::channel(None);
        channels.insert(channel.clone(), showing.clone());
        let games = self.clone();
        self.services.until_shutdown(async move {
            let _place = place;
            tokio::select! {
                () = games.play_house_games(&channel, &assignment, &showing) => {}
                () = games.close_when_unwatched(&channel, &showing) => {}
            }
        });
        Ok(receiver)
    }

    async fn close_when_unwatched(&self, channel: &str, showing: &watch::Sender<Option<Uuid>>) {
        loop {
            showing.closed().await;
            // Someone may have joined since; under the lock, nobody can.
            let mut channels = self.house.0.lock();
            if showing.is_closed() {
                channels.remove(channel);
                return;
            }
        }
    }

    async fn play_house_games(
        self: &Arc<Self>,
        channel: &str,
        assignment: &BotAssignment<G>,
        showing: &watch::Sender<Option<Uuid>>,
    ) {
        loop {
            match self.next_house_game(channel, assignment).await {
                Ok(id) => {
                    showing.send_replace(Some(id));
                    self.clone().drive(id).await;
                }
                Err(error) => {
                    tracing::warn!(%error, "the house could not start a game, and will try again")
                }
            }
            sleep(INTERMISSION).await;
        }
    }

    async fn next_house_game(
        self: &Arc<Self>,
        channel: &str,
        assignment: &BotAssignment<G>,
    ) -> Result<Uuid, Error> {
        if let Some((paused, driver)) =
            self.services.store.games.house_game(G::NAME, channel).await?
        {
            return self.adopt(paused, driver).await.map(|()| paused);
        }
        let fresh = Session::fresh(G::Setup::default(), NewGame::default())?;
        let mut session = Session { house: Some(channel.to_owned()), ..fresh };
        session.seat_first(Some(assignment.clone()));
        Ok(self.admit(session, None, &ClientQuota::default()).await?.0)
    }
}
