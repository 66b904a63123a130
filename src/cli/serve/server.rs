//! `tilewright serve`

use std::io;
use std::sync::Arc;

use clap::Args;
use clap::builder::BoolishValueParser;
use tokio::net::TcpListener;

use super::node::{Count, Hosting, NodeSettings};
use super::security::SecurityArgs;
use crate::cli::{Failure, print};
use crate::http;

pub const DEFAULT_ADDRESS: &str = "127.0.0.1:2048";

#[derive(Args)]
pub struct Serve {
    /// The address to serve on; port 0 picks a free one
    #[arg(
        long,
        env = "TILEWRIGHT_LISTEN",
        value_name = "HOST:PORT",
        default_value = DEFAULT_ADDRESS
    )]
    listen: String,
    #[command(flatten)]
    node: NodeSettings,
    /// Refuse one-touch assist in blocks
    #[arg(long, env = "TILEWRIGHT_NO_ASSIST", value_parser = BoolishValueParser::new())]
    no_assist: bool,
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
    /// The most memory, in MiB, for the moves and rules of each kind of game; unused ones make way
    #[arg(long, env = "TILEWRIGHT_MAX_GAMES_MB", value_name = "N", default_value = "64")]
    max_games_mb: Count,
    /// The most games that bots play at once
    #[arg(long, env = "TILEWRIGHT_MAX_BOT_GAMES", value_name = "N", default_value = "1000")]
    max_bot_games: Count,
    /// The most jobs that are queued or running; more are refused
    #[arg(long, env = "TILEWRIGHT_MAX_JOBS", value_name = "N", default_value = "100")]
    max_jobs: Count,
    #[command(flatten)]
    security: SecurityArgs,
}

impl Serve {
    pub fn run(self) -> Result<(), Failure> {
        self.node.run(self.serve())
    }

    async fn serve(&self) -> Result<(), Failure> {
        let (database, models) = (self.node.location()?, self.node.models()?);
        let listener = self.bind().await?;
        let address =
            listener.local_addr().map_err(|error| Failure::runtime("cannot listen", error))?;
        let policy = Arc::new(self.security.policy(&self.listen, address.ip())?);
        let node = self.node.start(&database, models, self.hosting(policy.is_public)).await?;

        let services = &node.services;
        node.games.0.adopter.clone().start().await;
        node.games.1.adopter.clone().start().await;
        services.until_shutdown(services.clients.clone().forget_idle_clients());
        let router = http::router(node.games.clone(), node.jobs.clone(), policy.clone());

        tracing::info!(%database, workers = services.pool.workers(), public = policy.is_public, "ready; open http://{address}/ to play");
        print(format_args!("listening on http://{address}"))?;
        node.run_until_stopped(http::serve(listener, router, &policy, services)).await;
        Ok(())
    }

    fn hosting(&self, is_public: bool) -> Hosting {
        Hosting {
            is_public,
            client_limits: self.security.client_limits(),
            offers_assist: !self.no_assist,
            searches: self.max_searches.get() as usize,
            games_in_memory: self.max_games_in_memory.get() as usize,
            game_bytes: (self.max_games_mb.get() << 20) as usize,
            bot_games: self.max_bot_games.get() as usize,
            jobs: self.max_jobs.get(),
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
}
