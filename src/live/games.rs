//! The parts that host one kind of game, put together.

use std::sync::Arc;

use bytes::Bytes;
use tilewright_core::{Bot, ModelHash};
use tokio::sync::mpsc;

use super::assist::Assist;
use super::autoplay::{Adopter, BotRunner, House};
use super::creation::Creator;
use super::error::Error;
use super::models::{BotChoice, LoadedBot, ModelCache, Uploaded};
use super::play::Play;
use super::services::Services;
use super::session::{Committer, Sessions};
use crate::hosted::HostedGame;

pub struct Games<G: HostedGame> {
    pub services: Arc<Services>,
    pub models: Arc<ModelCache<G>>,
    pub sessions: Arc<Sessions<G>>,
    pub creator: Creator<G>,
    pub play: Play<G>,
    pub assist: Assist<G>,
    pub house: Arc<House<G>>,
    pub adopter: Adopter<G>,
}

impl<G: HostedGame> Games<G> {
    pub fn start(services: Arc<Services>, models: G::Models) -> Arc<Self> {
        G::Bot::prepare(&models);
        let models = Arc::new(ModelCache::new(services.clone(), models));
        let (bot_starts, started) = mpsc::unbounded_channel();
        let sessions = Arc::new(Sessions::new(services.clone(), models.clone(), bot_starts));
        let committer = Committer::new(sessions.clone());
        let (runner, adopter) =
            (BotRunner::new(committer.clone()), Adopter::new(committer.clone()));
        let (creator, assist) = (Creator::new(committer.clone()), Assist::new(committer.clone()));
        let house = Arc::new(House::new(committer.clone()));
        services.until_shutdown(runner.serve(started));
        services.until_shutdown(sessions.clone().evict());
        let play = Play::new(committer);
        Arc::new(Self { services, models, sessions, creator, play, assist, house, adopter })
    }

    pub async fn choose(&self, choice: &BotChoice, position: &G) -> Result<LoadedBot<G>, Error> {
        self.models.choose(choice, position).await
    }

    pub async fn renew_model(&self, model: Option<ModelHash>) -> Result<(), Error> {
        self.models.renew(model).await
    }

    pub async fn upload(&self, file: Bytes) -> Result<Uploaded, Error> {
        self.models.upload(file).await
    }

    pub async fn replay(
        &self,
        id: uuid::Uuid,
        quota: &super::ClientQuota,
    ) -> Result<crate::hosted::PackedReplay<G>, Error> {
        Ok(self.play.replay(id, quota).await?.0)
    }

    pub async fn replay_json(&self, id: uuid::Uuid) -> Result<Vec<u8>, Error> {
        Ok(self.replay(id, &Default::default()).await?.into_json_chunks().flatten().collect())
    }
}
