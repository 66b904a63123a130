//! The models that requests name by their hash: stored in the database, and kept in memory while in use.

use std::ops::Deref;
use std::sync::Arc;
use std::time::Instant;

use bytes::Bytes;
use parking_lot::Mutex;
use serde::Serialize;
use tilewright_core::{Bot, Invalid, ModelHash, ModelSet, Models};
use tokio::task::{block_in_place, spawn_blocking};
use utoipa::ToSchema;

use super::error::Error;
use super::quota::ClientQuota;
use super::services::Services;
use crate::hosted::{BotChoice, HostedGame};
use crate::store::StoredModel;

#[derive(Serialize, ToSchema)]
pub struct Uploaded {
    #[schema(inline)]
    pub model: ModelHash,
    /// The bot that it is for.
    bot: Option<&'static str>,
}

/// A bot whose model counts as in use for as long as this lives.
#[derive(Clone)]
pub struct LoadedBot<G: HostedGame> {
    bot: G::Bot,
    _model_set: Arc<ModelSet<G>>,
}

impl<G: HostedGame> LoadedBot<G> {
    pub fn new(
        model_set: Arc<ModelSet<G>>,
        name: Option<&str>,
        position: &G,
    ) -> Result<Self, Invalid> {
        let choose = || model_set.choose(name, position);
        // A built-in model that is first used now takes a good part of a second to unpack.
        let bot = if G::Bot::is_prepared_for(position) { choose() } else { block_in_place(choose) };
        Ok(Self { bot: bot?, _model_set: model_set })
    }
}

impl<G: HostedGame> Deref for LoadedBot<G> {
    type Target = G::Bot;

    fn deref(&self) -> &G::Bot {
        &self.bot
    }
}

pub struct ModelCache<G: HostedGame> {
    services: Arc<Services>,
    /// What is built in, or was loaded at the start.
    own: Arc<ModelSet<G>>,
    /// The least lately used first.
    loaded: Mutex<Vec<(ModelHash, Arc<ModelSet<G>>)>>,
    /// Unpacking a model can take hundreds of megabytes, so they take turns.
    unpacking: Arc<tokio::sync::Mutex<()>>,
}

impl<G: HostedGame> ModelCache<G> {
    pub fn new(services: Arc<Services>, own: G::Models) -> Self {
        let own = ModelSet::unrestricted(own).into();
        Self { services, own, loaded: Mutex::default(), unpacking: Default::default() }
    }

    pub fn own(&self) -> &Arc<ModelSet<G>> {
        &self.own
    }

    fn find(&self, hash: ModelHash) -> Option<Arc<ModelSet<G>>> {
        let mut loaded = self.loaded.lock();
        let place = loaded.iter().position(|(own, _)| *own == hash)?;
        loaded[place..].rotate_left(1);
        loaded.last().map(|(_, model_set)| model_set.clone())
    }

    /// Those that nothing is using make way.
    fn keep(
        &self,
        hash: ModelHash,
        model_set: ModelSet<G>,
        capacity: usize,
    ) -> Result<Arc<ModelSet<G>>, Error> {
        let (mut loaded, model_set) = (self.loaded.lock(), Arc::new(model_set));
        let bytes = |model_set: &Arc<ModelSet<G>>| model_set.models.bytes_in_memory();
        let mut total =
            bytes(&model_set) + loaded.iter().map(|(_, model_set)| bytes(model_set)).sum::<usize>();
        loaded.retain(|(_, own)| {
            let stays = total <= capacity || Arc::strong_count(own) > 1;
            total -= if stays { 0 } else { bytes(own) };
            stays
        });
        if total > capacity {
            return Err(Error::Overloaded("there is no room in memory for this model".into()));
        }
        loaded.push((hash, model_set.clone()));
        Ok(model_set)
    }

    /// That model, or with none the server's own.
    pub async fn get(
        self: &Arc<Self>,
        model: Option<ModelHash>,
        quota: &ClientQuota,
    ) -> Result<Arc<ModelSet<G>>, Error> {
        let Some(hash) = model else { return Ok(self.own.clone()) };
        match self.find(hash) {
            Some(model_set) => Ok(model_set),
            None => Box::pin(self.unpack(hash, None, quota)).await,
        }
    }

    /// The models by which a game's assist plays.
    pub async fn for_assist(
        self: &Arc<Self>,
        position: &G,
        quota: &ClientQuota,
    ) -> Result<Arc<ModelSet<G>>, Error> {
        self.get(position.assist_model(), quota).await.map_err(|error| match error {
            Error::Invalid(invalid) => invalid.within("assist").into(),
            other => other,
        })
    }

    pub async fn choose(
        self: &Arc<Self>,
        BotChoice { bot, model }: &BotChoice,
        position: &G,
        quota: &ClientQuota,
    ) -> Result<LoadedBot<G>, Error> {
        Ok(LoadedBot::new(self.get(*model, quota).await?, bot.as_deref(), position)?)
    }

    /// For what is about to be stored. Memory may still have a model that has expired.
    pub async fn renew(&self, model: Option<ModelHash>) -> Result<(), Error> {
        match model {
            Some(hash) if !self.services.store.models.renew_model(G::NAME, hash).await? => {
                Err(unknown::<G>(hash).into())
            }
            _ => Ok(()),
        }
    }

    /// Checks a model's file, and stores it.
    pub async fn upload(self: &Arc<Self>, file: Bytes) -> Result<Uploaded, Error> {
        self.services.check_not_full()?;
        let (copy, store) = (file.clone(), &self.services.store);
        let model = spawn_blocking(move || StoredModel::new(G::NAME, copy.into())).await?;
        let model_set = self.unpack(model.hash, Some(file), &ClientQuota::default()).await?;
        store.models.add_model(&model).await?;
        Ok(Uploaded { model: model.hash, bot: model_set.bot })
    }

    /// The time that it takes is charged to the client that first names the model.
    async fn unpack(
        self: &Arc<Self>,
        hash: ModelHash,
        file: Option<Bytes>,
        quota: &ClientQuota,
    ) -> Result<Arc<ModelSet<G>>, Error> {
        let turn = self.unpacking.clone().lock_owned().await;
        if let Some(model_set) = self.find(hash) {
            return Ok(model_set);
        }
        quota.check_search()?;
        let (cache, quota) = (self.clone(), quota.clone());
        let unpack = async move {
            let (_turn, started, services) = (turn, Instant::now(), &cache.services);
            let file = match file {
                Some(file) => file,
                None => services
                    .store
                    .models
                    .model(G::NAME, hash)
                    .await?
                    .ok_or_else(|| unknown::<G>(hash))?
                    .into(),
            };
            let most = services.limits.model_bytes;
            let model_set = services
                .pool
                .spawn_background(move || ModelSet::read_within(&file[..], most))
                .await?;
            quota.charge_search(started.elapsed());
            cache.keep(hash, model_set?, most)
        };
        self.services.run_detached(unpack).await
    }
}

fn unknown<G: HostedGame>(hash: ModelHash) -> Invalid {
    Invalid::request(format!("model: {hash} is not here; upload it to /v1/{}/models", G::NAME))
}
