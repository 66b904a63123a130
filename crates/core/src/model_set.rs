//! Chooses a bot, given what has been loaded.

use std::io::Read;

use crate::{Bot, Game, Invalid, Models};

/// The models that bots are chosen from.
pub struct ModelSet<G: Game> {
    /// What has been loaded.
    pub models: G::Models,
    /// If they are one file that was asked for: its bot, which is then the only one.
    pub bot: Option<&'static str>,
}

impl<G: Game> ModelSet<G> {
    /// With no bot ruled out.
    pub fn unrestricted(models: G::Models) -> Self {
        Self { models, bot: None }
    }

    /// Loads one file, for its own bot.
    pub fn read(file: impl Read) -> Result<Self, Invalid> {
        Self::read_within(file, usize::MAX)
    }

    /// The same, but refuses a model of over `max_bytes` in memory before it has taken that much.
    pub fn read_within(file: impl Read, max_bytes: usize) -> Result<Self, Invalid> {
        let mut models = G::Models::default();
        let bot = Some(models.add_within(file, max_bytes)?);
        Ok(Self { models, bot })
    }

    /// A model must not go unused unnoticed, so with one `auto` can only mean its bot.
    pub fn choose(&self, name: Option<&str>, position: &G) -> Result<G::Bot, Invalid> {
        let name = match (name, self.bot) {
            (None | Some("auto"), Some(own)) => Some(own),
            (Some(name), Some(own)) if name != own => {
                return Err(Invalid::request(format!("this model is only for the {own} bot")));
            }
            _ => name,
        };
        let bot = G::Bot::choose(name, position, &self.models)?;
        match self.bot.and(bot.unused_model()) {
            Some(why) => Err(Invalid::request(format!("this model {why}"))),
            None => Ok(bot),
        }
    }
}
