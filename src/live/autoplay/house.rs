//! The house bot: game after game, for as long as someone watches.
//!
//! Spectators who ask for the same bot and pace share a channel. Its games are stored like any
//! other; one that loses its last spectator pauses, and goes on for the next. Each node has channels of its own.

use std::sync::Arc;
use std::time::Duration;

use tilewright_core::BudgetFields;
use tokio::time::sleep;
use uuid::Uuid;

use super::adoption::Adopter;
use super::runner::BotRunner;
use crate::hosted::HostedGame;
use crate::live::channels::{Channel, Channels, Subscription};
use crate::live::creation::new_session;
use crate::live::session::{AssignmentChange, BotAssignment, Committer, Session};
use crate::live::{AssignmentFields, BotChoice, ClientQuota, Error, NewGame, PaceMs};

/// Long enough to see how a game ended.
const PAUSE_BETWEEN_GAMES: Duration = Duration::from_secs(1);

pub struct House<G: HostedGame> {
    committer: Committer<G>,
    /// Each shows the id of the game that it is playing.
    channels: Channels<String, Uuid>,
}

impl<G: HostedGame> House<G> {
    pub fn new(committer: Committer<G>) -> Self {
        Self { committer, channels: Channels::new() }
    }

    pub async fn subscribe(
        self: &Arc<Self>,
        BotChoice { bot, model }: BotChoice,
        pace_ms: Option<PaceMs>,
        quota: &ClientQuota,
    ) -> Result<Subscription<Uuid>, Error> {
        let (models, services) =
            (&self.committer.sessions.models, &self.committer.sessions.services);
        let sample = new_session::<G>(G::Setup::default(), NewGame::default())?;
        let fields =
            AssignmentFields { bot: Some(bot.or_else(|| Some("auto".into()))), model, pace_ms };
        let (bot, nobody) = ((fields, BudgetFields::default()), ClientQuota::default());
        // The channel is no one client's, but this one pays to load its model.
        models.get(model, quota).await?;
        let change = AssignmentChange::new(bot, &nobody, &services.limits, models).await?;
        let assignment = BotAssignment::amended(None, change, sample.timeline.position())?
            .expect("a bot was named");
        let model = model.map(|hash| format!("/{hash}")).unwrap_or_default();
        let name = format!("{}/{}{model}", assignment.name(), assignment.pace.get());

        self.channels.subscribe(name.clone(), (services, quota), |channel| {
            services.check_storage(quota)?;
            let (permit, house) = (services.bot_permit(quota)?, self.clone());
            Ok(async move {
                let _permit = permit;
                house.play_games(&name, &assignment, &channel).await;
            })
        })
    }

    async fn play_games(&self, name: &str, assignment: &BotAssignment<G>, channel: &Channel<Uuid>) {
        loop {
            match self.next_game(name, assignment, &channel.payer()).await {
                Ok(id) => {
                    channel.showing.send_replace(Some(id));
                    BotRunner::new(self.committer.clone()).play(id, || channel.payer()).await;
                }
                Err(Error::StorageFull | Error::RateLimited { .. }) => {}
                Err(error) => {
                    tracing::warn!(%error, "the house could not start a game, and will try again")
                }
            }
            sleep(PAUSE_BETWEEN_GAMES).await;
        }
    }

    async fn next_game(
        &self,
        channel: &str,
        assignment: &BotAssignment<G>,
        payer: &ClientQuota,
    ) -> Result<Uuid, Error> {
        let store = &self.committer.sessions.services.store;
        if let Some((paused, driver)) = store.games.house_game(G::NAME, channel).await? {
            // Loading it is charged like any other.
            self.committer.sessions.state(paused, payer).await?;
            return Adopter::new(self.committer.clone())
                .adopt(paused, driver)
                .await
                .map(|()| paused);
        }
        let fresh = new_session(G::Setup::default(), NewGame::default())?;
        let mut session = Session { house: Some(channel.to_owned()), ..fresh };
        session.assign_first(Some(assignment.clone()));
        let id = session.id;
        self.committer.create(session, payer, None, None).await.map(|_| id)
    }
}
