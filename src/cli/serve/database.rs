//! The database's flags, and the upkeep that they ask for.

use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use clap::builder::BoolishValueParser;
use clap::{ArgAction, Args};
use jiff::Timestamp;
use tilewright_core::Bounded;

use crate::cli::Failure;
use crate::live::Services;
use crate::store::{Expiry, Location, Store};

const UNPLAYED_GAME_DAYS: u64 = 7;
const EXPIRY_INTERVAL: Duration = Duration::from_secs(3600);
const DAY_MS: i64 = 24 * 60 * 60 * 1000;

#[derive(Args)]
pub struct LocationArgs {
    /// Where games are kept, as sqlite://PATH or postgres://USER@HOST/NAME [default: a file in your data folder]
    #[arg(long, env = "TILEWRIGHT_DATABASE", value_name = "URL", hide_env_values = true)]
    database: Option<String>,
}

impl LocationArgs {
    pub fn location(&self) -> Result<Location, Failure> {
        let no_folder = || "this user has no data folder; give sqlite://PATH".to_owned();
        let location = match &self.database {
            Some(url) => url.parse(),
            None => data_folder()
                .map(|folder| Location::Sqlite(folder.join("tilewright.db")))
                .ok_or_else(no_folder),
        };
        location.map_err(|why| Failure::BadInput(format!("--database: {why}")))
    }
}

pub fn data_folder() -> Option<PathBuf> {
    dirs::data_local_dir().map(|folder| folder.join("tilewright"))
}

#[derive(Args)]
pub struct DatabaseArgs {
    #[command(flatten)]
    location: LocationArgs,
    /// Wait for the disk at each commit, so that answered moves outlive a power cut
    #[arg(long, env = "TILEWRIGHT_FSYNC", value_name = "BOOL", num_args = 0..=1, default_value = "true", default_missing_value = "true", action = ArgAction::Set, value_parser = BoolishValueParser::new())]
    fsync: bool,
    /// Delete games, jobs and models after this many days, but for the leaderboards'; 0 is never [default: only games without a move, after 7 days, and only if public]
    #[arg(long, env = "TILEWRIGHT_KEEP_DAYS", value_name = "N")]
    keep_days: Option<Bounded<0, 100_000>>,
    /// The most that the database may hold, in MiB; 0 is no limit
    #[arg(long, env = "TILEWRIGHT_MAX_STORAGE_MB", value_name = "N", default_value = "10240")]
    max_storage_mb: Bounded<0, 100_000_000>,
}

impl DatabaseArgs {
    pub fn location(&self) -> Result<Location, Failure> {
        self.location.location()
    }

    /// Opens the database for a node with that many workers.
    pub async fn open(&self, location: &Location, workers: usize) -> Result<Store, Failure> {
        let opened = Store::open(location, self.fsync, workers).await;
        let mut store =
            opened.map_err(|error| Failure::runtime(format!("cannot open {location}"), error))?;
        store.limit_storage(self.max_storage_mb.get() << 20).await;
        Ok(store)
    }

    pub fn start_upkeep(&self, services: &Arc<Services>, is_public: bool) {
        if let Some((expiry, days)) = self.expiry(is_public) {
            services.until_shutdown(expire_after(services.clone(), expiry, days));
        }
    }

    /// What is deleted, and after how many days.
    fn expiry(&self, is_public: bool) -> Option<(Expiry, u64)> {
        match self.keep_days.map(Bounded::get) {
            Some(0) => None,
            Some(days) => Some((Expiry::Everything, days)),
            None => is_public.then_some((Expiry::UnplayedGames, UNPLAYED_GAME_DAYS)),
        }
    }
}

/// With SQLite, a game that is in memory may still be read for a while, but its next change finds it gone.
async fn expire_after(services: Arc<Services>, expiry: Expiry, days: u64) {
    tracing::info!(?expiry, days, "old data will be deleted");
    loop {
        let before_ms = Timestamp::now().as_millisecond() - days as i64 * DAY_MS;
        match services.store.expire(expiry, before_ms).await {
            Ok([0, 0, 0]) => {}
            Ok([games, jobs, models]) => tracing::info!(games, jobs, models, "expired"),
            Err(error) => tracing::warn!(%error, "old games could not be deleted this time"),
        }
        tokio::time::sleep(EXPIRY_INTERVAL).await;
    }
}

#[cfg(test)]
mod tests {
    use clap::Parser;

    use super::*;

    #[derive(Parser)]
    struct Flags {
        #[command(flatten)]
        database: DatabaseArgs,
    }

    fn parse(flag: Option<&str>) -> DatabaseArgs {
        Flags::parse_from(["serve"].into_iter().chain(flag)).database
    }

    #[test]
    fn only_the_operator_makes_played_games_expire() {
        for (flag, is_public, expiry) in [
            (None, false, None),
            (None, true, Some((Expiry::UnplayedGames, 7))),
            (Some("--keep-days=0"), true, None),
            (Some("--keep-days=30"), false, Some((Expiry::Everything, 30))),
        ] {
            assert_eq!(parse(flag).expiry(is_public), expiry, "{flag:?}");
        }
    }

    #[test]
    fn commits_wait_for_the_disk_unless_told_not_to() {
        let flags = [None, Some("--fsync"), Some("--fsync=1"), Some("--fsync=false")];
        assert_eq!(flags.map(|flag| parse(flag).fsync), [true, true, true, false]);
    }
}
