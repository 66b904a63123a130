//! `tilewright serve`

mod exposure;
mod logging;

use std::io::{self, BufRead, BufReader};
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use clap::Args;
use clap::builder::BoolishValueParser;
use tokio::net::TcpListener;
use tokio::sync::Semaphore;
use tokio_util::sync::CancellationToken;
use tokio_util::task::TaskTracker;

use self::exposure::{Exposure, allow_all_descriptors};
use self::logging::LogFormat;
use super::flags::{Threads, thread_count};
use super::{Failure, files, interrupt, print};
use crate::blocks::{self, Blocks};
use crate::game::{Bounded, Models, TimeMs};
use crate::http::{self, Origin, Origins};
use crate::jobs::{self, Jobs};
use crate::live::{Games, Limits, Services, Tokens};
use crate::pool::Pool;
use crate::store::Store;
use crate::twenty48::{self, Twenty48};

/// A shutdown waits for the longest search, and this much more for slow clients.
const SHUTDOWN_GRACE: Duration = Duration::from_secs(2);

type Count = Bounded<1, 100_000_000>;

#[derive(Args)]
pub struct Serve {
    /// The address to serve on; port 0 picks a free one
    #[arg(
        long,
        env = "TILEWRIGHT_LISTEN",
        value_name = "HOST:PORT",
        default_value = "127.0.0.1:2048"
    )]
    listen: String,
    /// Where games are kept, as sqlite://PATH [default: a file in your data folder]
    #[arg(long, env = "TILEWRIGHT_DATABASE", value_name = "URL", hide_env_values = true)]
    database: Option<String>,
    /// Wait for the disk at each commit, so that answered moves outlive a power cut too
    #[arg(long, env = "TILEWRIGHT_FSYNC", value_parser = BoolishValueParser::new())]
    fsync: bool,
    /// A model from `train` or a player from `evolve`, in place of the built-in ones, or a solution from `solve`; may be repeated
    #[arg(long, env = "TILEWRIGHT_MODEL", value_name = "FILE")]
    model: Vec<PathBuf>,
    /// How many searches run at once [default: one a core]
    #[arg(long, env = "TILEWRIGHT_WORKERS", value_name = "N")]
    workers: Option<Threads>,
    /// Allow only web pages from these origins [default: any]
    #[arg(long, env = "TILEWRIGHT_CORS_ORIGIN", value_name = "ORIGIN", value_delimiter = ',')]
    cors_origin: Vec<Origin>,
    /// Refuse one-touch assist in blocks
    #[arg(long, env = "TILEWRIGHT_NO_ASSIST", value_parser = BoolishValueParser::new())]
    no_assist: bool,
    /// The most that one search, or one batch, may take
    #[arg(long, env = "TILEWRIGHT_MAX_SEARCH_MS", value_name = "MS", default_value = "5000")]
    max_search_ms: TimeMs,
    /// The most queries running or waiting; more are refused
    #[arg(long, env = "TILEWRIGHT_MAX_SEARCHES", value_name = "N", default_value = "1024")]
    max_searches: Count,
    /// The most games in memory; idle ones make way
    #[arg(
        long,
        env = "TILEWRIGHT_MAX_GAMES_IN_MEMORY",
        value_name = "N",
        default_value = "100000"
    )]
    max_games_in_memory: Count,
    /// The most games that bots play at once
    #[arg(long, env = "TILEWRIGHT_MAX_BOT_GAMES", value_name = "N", default_value = "1000")]
    max_bot_games: Count,
    /// A bot hands a game back at this many moves; on a large board it would never lose
    #[arg(long, env = "TILEWRIGHT_MAX_BOT_MOVES", value_name = "N", default_value = "500000")]
    max_bot_moves: Count,
    /// The most memory, in MiB, for each game's uploaded models; unused ones make way
    #[arg(long, env = "TILEWRIGHT_MAX_MODEL_MB", value_name = "N", default_value = "1024")]
    max_model_mb: Count,
    /// The most jobs that are queued or running; more are refused
    #[arg(long, env = "TILEWRIGHT_MAX_JOBS", value_name = "N", default_value = "100")]
    max_jobs: Count,
    /// How many jobs run at once and share the workers, beside as many reviews
    #[arg(long, env = "TILEWRIGHT_JOBS_AT_ONCE", value_name = "N", default_value = "2")]
    jobs_at_once: Threads,
    /// The most `seconds` that a job may ask for; any job is cancelled at a quarter more
    #[arg(long, env = "TILEWRIGHT_MAX_JOB_SECONDS", value_name = "N", default_value = "43200")]
    max_job_seconds: Count,
    /// How the log on stderr is written; RUST_LOG filters it
    #[arg(long, env = "TILEWRIGHT_LOG_FORMAT", value_name = "FORMAT", default_value = "text")]
    log_format: LogFormat,
    #[command(flatten)]
    exposure: Exposure,
}

impl Serve {
    pub fn run(self) -> Result<(), Failure> {
        logging::start(self.log_format);
        allow_all_descriptors();
        let runtime = tokio::runtime::Runtime::new()
            .map_err(|error| Failure::runtime("cannot start", error))?;
        runtime.block_on(self.serve())
    }

    async fn serve(self) -> Result<(), Failure> {
        let database = self.database_path()?;
        let (twenty48, blocks) = self.models()?;
        let listener = self.bind().await?;
        let address =
            listener.local_addr().map_err(|error| Failure::runtime("cannot listen", error))?;
        let guard = Arc::new(self.exposure.guard(address.ip())?);
        let unopened = |error: &dyn std::fmt::Display| {
            Failure::runtime(format!("cannot open {}", database.display()), error)
        };
        let store = Store::open(&database, self.fsync).await.map_err(|error| unopened(&error))?;
        let tokens = Tokens::load(&store).await.map_err(|error| unopened(&error))?;
        let services = Arc::new(self.services(store, tokens));
        let games = tokio::try_join!(
            Games::<Twenty48>::start(services.clone(), twenty48),
            Games::<Blocks>::start(services.clone(), blocks),
        );
        let games = games.map_err(|error| unopened(&error))?;
        let jobs =
            Jobs::start(games.clone(), self.job_limits(), database.with_added_extension("jobs"));
        let router = http::router(games, jobs, Origins::new(self.cors_origin), guard.clone());
        let keep_days = self.exposure.keep_days(&guard);
        if let Some(days) = keep_days {
            services.until_shutdown(services.clone().expire_after(days));
        }
        services.until_shutdown(guard.rations.clone().forget_quiet_clients());
        let shutdown = services.shutdown.clone();
        interrupt::on_first(move || shutdown.cancel())?;

        tracing::info!(database = %database.display(), workers = services.pool.workers(), public = guard.is_public, keep_days, "ready; open http://{address}/ to play");
        print(format_args!("listening on http://{address}"))?;

        let drained = async {
            http::serve(listener, router, &guard, &services).await;
            services.tasks.close();
            services.tasks.wait().await;
            services.store.close().await;
        };
        let out_of_patience = async {
            services.shutdown.cancelled().await;
            tokio::time::sleep(services.limits.search_time + SHUTDOWN_GRACE).await;
        };
        tokio::select! {
            () = drained => {}
            () = out_of_patience => tracing::warn!("some clients were too slow to wait for"),
        }
        Ok(())
    }

    fn models(&self) -> Result<(twenty48::Models, blocks::Models), Failure> {
        let (mut twenty48, mut blocks) = (twenty48::Models::default(), blocks::Models::default());
        for path in &self.model {
            files::load(path, |file| {
                let mut file = BufReader::new(file);
                let is_player = blocks::Models::is_meant(file.fill_buf().unwrap_or_default());
                if is_player { blocks.add(file) } else { twenty48.add(file) }
            })?;
        }
        Ok((twenty48, blocks))
    }

    fn job_limits(&self) -> jobs::Limits {
        jobs::Limits {
            unfinished: self.max_jobs.get(),
            at_once: self.jobs_at_once.get() as usize,
            seconds: self.max_job_seconds.get(),
        }
    }

    fn database_path(&self) -> Result<PathBuf, Failure> {
        let Some(url) = &self.database else {
            let folder = dirs::data_local_dir().ok_or_else(|| {
                Failure::BadInput(
                    "this user has no data folder; give --database sqlite://PATH".into(),
                )
            })?;
            return Ok(folder.join("tilewright").join("tilewright.db"));
        };
        // The URL is never echoed: another kind may hold a password.
        match url.strip_prefix("sqlite://") {
            Some(path) if !path.is_empty() && path != ":memory:" && !path.contains('?') => Ok(path.into()),
            _ => Err(Failure::BadInput(
                "--database: this release stores games in a SQLite file; write sqlite://PATH, with no options".into(),
            )),
        }
    }

    async fn bind(&self) -> Result<TcpListener, Failure> {
        TcpListener::bind(&self.listen).await.map_err(|error| match error.kind() {
            io::ErrorKind::InvalidInput => Failure::BadInput(format!(
                "--listen: {:?} is not HOST:PORT, such as 127.0.0.1:2048",
                self.listen
            )),
            _ => Failure::runtime(format_args!("cannot listen on {}", self.listen), error),
        })
    }

    fn services(&self, store: Store, tokens: Tokens) -> Services {
        Services {
            store,
            tokens,
            pool: Pool::new(thread_count(self.workers), self.max_searches.get() as usize),
            limits: Limits {
                search_time: Duration::from_millis(self.max_search_ms.get()),
                games_in_memory: self.max_games_in_memory.get() as usize,
                bot_games: self.max_bot_games.get() as usize,
                bot_moves: self.max_bot_moves.get(),
                model_bytes: (self.max_model_mb.get() << 20) as usize,
            },
            offers_assist: !self.no_assist,
            bot_places: Arc::new(Semaphore::new(self.max_bot_games.get() as usize)),
            shutdown: CancellationToken::new(),
            tasks: TaskTracker::new(),
        }
    }
}
