//! What `serve` and `worker` share: a database, a pool and jobs, from the start to the shutdown.

use std::io::{BufRead, BufReader};
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use clap::Args;
use tilewright_2048::{self as twenty48, Twenty48};
use tilewright_blocks::{self as blocks, Blocks};
use tilewright_core::{Bounded, Models, TimeMs};
use tokio::sync::Semaphore;
use tokio_util::sync::CancellationToken;
use tokio_util::task::TaskTracker;

use super::database::{DatabaseArgs, data_folder};
use super::logging::{self, LogFormat};
use super::system;
use crate::cli::flags::{Threads, thread_count};
use crate::cli::{Failure, files, interrupt};
use crate::jobs::{self, Jobs};
use crate::live::{ClientLimits, Games, Limits, RateLimiter, Services, Tokens};
use crate::pool::Pool;
use crate::store::Location;

/// Long enough for training to write its checkpoint.
const SHUTDOWN_TIMEOUT: Duration = Duration::from_secs(30);

pub type Count = Bounded<1, 100_000_000>;

#[derive(Args)]
pub struct NodeSettings {
    #[command(flatten)]
    database: DatabaseArgs,
    /// A model from `train` or a player from `evolve`, in place of the built-in ones, or a solution from `solve`; may be repeated
    #[arg(long, env = "TILEWRIGHT_MODEL", value_name = "FILE")]
    model: Vec<PathBuf>,
    /// How many searches run at once [default: one a core]
    #[arg(long, env = "TILEWRIGHT_WORKERS", value_name = "N")]
    workers: Option<Threads>,
    /// The most that one search, or one batch, may take
    #[arg(long, env = "TILEWRIGHT_MAX_SEARCH_MS", value_name = "MS", default_value = "5000")]
    max_search_ms: TimeMs,
    /// A bot hands a game back at this many moves; on a large board it would never lose
    #[arg(long, env = "TILEWRIGHT_MAX_BOT_MOVES", value_name = "N", default_value = "500000")]
    max_bot_moves: Count,
    /// The most memory, in MiB, for each game's uploaded models; unused ones make way
    #[arg(long, env = "TILEWRIGHT_MAX_MODEL_MB", value_name = "N", default_value = "1024")]
    max_model_mb: Count,
    /// How many jobs run at once and share the workers, beside as many reviews
    #[arg(long, env = "TILEWRIGHT_JOBS_AT_ONCE", value_name = "N", default_value = "2")]
    jobs_at_once: Threads,
    /// The most `seconds` that a job may ask for; any job is cancelled at a quarter more
    #[arg(long, env = "TILEWRIGHT_MAX_JOB_SECONDS", value_name = "N", default_value = "43200")]
    max_job_seconds: Count,
    /// How the log on stderr is written; RUST_LOG filters it
    #[arg(long, env = "TILEWRIGHT_LOG_FORMAT", value_name = "FORMAT", default_value = "text")]
    log_format: LogFormat,
}

/// The settings that only a node with clients has. The default is for one with none.
#[derive(Default)]
pub struct Hosting {
    pub is_public: bool,
    pub client_limits: ClientLimits,
    pub offers_assist: bool,
    pub searches: usize,
    pub games_in_memory: usize,
    pub game_bytes: usize,
    pub bot_games: usize,
    pub jobs: u64,
}

pub struct Node {
    pub services: Arc<Services>,
    pub games: (Arc<Games<Twenty48>>, Arc<Games<Blocks>>),
    pub jobs: Arc<Jobs>,
}

impl NodeSettings {
    pub fn run(&self, node: impl Future<Output = Result<(), Failure>>) -> Result<(), Failure> {
        logging::start(self.log_format);
        let runtime = tokio::runtime::Runtime::new()
            .map_err(|error| Failure::runtime("cannot start", error))?;
        runtime.block_on(async {
            system::prepare();
            node.await
        })
    }

    pub fn location(&self) -> Result<Location, Failure> {
        self.database.location()
    }

    pub async fn start(
        &self,
        location: &Location,
        (twenty48, blocks): (twenty48::Models, blocks::Models),
        hosting: Hosting,
    ) -> Result<Node, Failure> {
        let unopened = |error| Failure::runtime(format!("cannot open {location}"), error);
        let workers = thread_count(self.workers);
        let store = self.database.open(location, workers).await?;
        let services = Arc::new(Services {
            tokens: Tokens::load(&store).await.map_err(unopened)?,
            store,
            pool: Pool::new(workers, hosting.searches),
            clients: Arc::new(RateLimiter::new(hosting.client_limits)),
            buffers: Default::default(),
            limits: Limits {
                search_time: Duration::from_millis(self.max_search_ms.get()),
                games_in_memory: hosting.games_in_memory,
                game_bytes: hosting.game_bytes,
                bot_games: hosting.bot_games,
                bot_moves: self.max_bot_moves.get(),
                model_bytes: (self.max_model_mb.get() << 20) as usize,
            },
            offers_assist: hosting.offers_assist,
            bot_permits: Arc::new(Semaphore::new(hosting.bot_games)),
            shutdown: CancellationToken::new(),
            tasks: TaskTracker::new(),
        });
        self.database.start_upkeep(&services, hosting.is_public);
        let games =
            (Games::start(services.clone(), twenty48), Games::start(services.clone(), blocks));
        let limits = jobs::JobLimits {
            unfinished: hosting.jobs,
            at_once: self.jobs_at_once.get() as usize,
            seconds: self.max_job_seconds.get(),
        };
        let folder = match location {
            Location::Sqlite(path) => path.with_added_extension("jobs"),
            Location::Postgres(_) => data_folder().unwrap_or_default().join("tilewright.jobs"),
        };
        let shutdown = services.shutdown.clone();
        interrupt::on_first(move || shutdown.cancel())?;
        Ok(Node { jobs: Jobs::start(games.clone(), limits, folder), games, services })
    }

    pub fn models(&self) -> Result<(twenty48::Models, blocks::Models), Failure> {
        let (mut twenty48, mut blocks) = (twenty48::Models::default(), blocks::Models::default());
        for path in &self.model {
            files::load(path, |file| {
                let mut file = BufReader::new(file);
                let is_player = blocks::Models::is_player_file(file.fill_buf().unwrap_or_default());
                if is_player { blocks.add(file) } else { twenty48.add(file) }
            })?;
        }
        Ok((twenty48, blocks))
    }
}

impl Node {
    /// Waits for `serving`, which must end at the shutdown, and then for all unfinished work.
    pub async fn run_until_stopped(&self, serving: impl Future<Output = ()>) {
        let services = &self.services;
        let drained = async {
            serving.await;
            services.tasks.close();
            services.tasks.wait().await;
            services.store.close().await;
        };
        let timed_out = async {
            services.shutdown.cancelled().await;
            tokio::time::sleep(SHUTDOWN_TIMEOUT.max(2 * services.limits.search_time)).await;
        };
        tokio::select! {
            () = drained => {}
            () = timed_out => tracing::warn!("a job, or the database, was too slow to wait for"),
        }
    }
}
