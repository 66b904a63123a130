//! The house bot: game after game, for as long as someone watches.
//!
//! Spectators who ask for the same bot and pace share a channel. Its games are stored like any
//! other; one that loses its last spectator pauses, and goes on for the next. Each node has channels of its own.

use std::collections::HashMap;
use std::sync::{Arc, Weak};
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

struct Channel {
    /// The game that it is playing, once it has one.
    showing: watch::Sender<Option<Uuid>>,
    spectators: Mutex<Vec<Weak<ClientQuota>>>,
    opener: ClientQuota,
}

/// A spectator's place in a channel, which runs until its last one is dropped.
pub struct Subscription {
    pub showing: watch::Receiver<Option<Uuid>>,
    _quota: Arc<ClientQuota>,
}

impl Channel {
    fn subscribe(&self, quota: &ClientQuota) -> Subscription {
        let (mut spectators, _quota) = (self.spectators.lock(), Arc::new(quota.clone()));
        if spectators.len() == spectators.capacity() {
            spectators.retain(|own| own.strong_count() > 0);
        }
        spectators.push(Arc::downgrade(&_quota));
        Subscription { showing: self.showing.subscribe(), _quota }
    }

    /// A spectator who can pay, so that none can slow the game for the others.
    fn payer(&self) -> ClientQuota {
        let can_pay = |own: &Arc<ClientQuota>| {
            own.background_delay().is_zero() && own.check_storage().is_ok()
        };
        let spectators = self.spectators.lock();
        let mut present = spectators.iter().filter_map(Weak::upgrade).peekable();
        let first = present.peek().cloned();
        present.find(can_pay).or(first).map_or_else(|| self.opener.clone(), |own| (*own).clone())
    }
}

pub struct House<G: HostedGame> {
    committer: Committer<G>,
    channels: Mutex<HashMap<String, Arc<Channel>>>,
}

impl<G: HostedGame> House<G> {
    pub fn new(committer: Committer<G>) -> Self {
        Self { committer, channels: Mutex::default() }
    }

    pub async fn subscribe(
        self: &Arc<Self>,
        BotChoice { bot, model }: BotChoice,
        pace_ms: Option<PaceMs>,
        quota: &ClientQuota,
    ) -> Result<Subscription, Error> {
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

        let mut channels = self.channels.lock();
        if let Some(channel) = channels.get(&name) {
            return Ok(channel.subscribe(quota));
        }
        services.check_storage(quota)?;
        let (permit, house) = (services.bot_permit(quota)?, self.clone());
        let (showing, spectators) = (watch::Sender::new(None), Mutex::default());
        let channel = Arc::new(Channel { showing, spectators, opener: quota.clone() });
        channels.insert(name.clone(), channel.clone());
        let subscription = channel.subscribe(quota);
        services.until_shutdown(async move {
            let _permit = permit;
            tokio::select! {
                () = house.play_games(&name, &assignment, &channel) => {}
                () = house.close_when_unwatched(&name, &channel) => {}
            }
        });
        Ok(subscription)
    }

    async fn close_when_unwatched(&self, name: &str, channel: &Channel) {
        loop {
            channel.showing.closed().await;
            // Someone may have joined since; under the lock, nobody can.
            let mut channels = self.channels.lock();
            if channel.showing.is_closed() {
                channels.remove(name);
                return;
            }
        }
    }

    async fn play_games(&self, name: &str, assignment: &BotAssignment<G>, channel: &Channel) {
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
