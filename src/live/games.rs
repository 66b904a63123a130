//! The parts that host one kind of game, put together.

use std::sync::Arc;

use tilewright_core::Bot;
use tokio::sync::mpsc;

use super::assist::Assist;
use super::autoplay::{Adopter, BotRunner, House};
use super::challenge::Races;
use super::creation::Creator;
use super::models::ModelCache;
use super::play::Play;
use super::reading::Reader;
use super::services::Services;
use super::session::{Committer, Sessions};
use crate::hosted::HostedGame;

pub struct Games<G: HostedGame> {
    pub services: Arc<Services>,
    pub models: Arc<ModelCache<G>>,
    pub sessions: Arc<Sessions<G>>,
    pub reader: Reader<G>,
    pub creator: Creator<G>,
    pub play: Play<G>,
    pub assist: Assist<G>,
    pub house: Arc<House<G>>,
    pub races: Races<G>,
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
        let (reader, play) = (Reader::new(sessions.clone()), Play::new(committer));
        let races = Races::new(sessions.clone());
        Arc::new(Self {
            services,
            models,
            sessions,
            reader,
            creator,
            play,
            assist,
            house,
            races,
            adopter,
        })
    }
}
