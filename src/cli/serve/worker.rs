//! `tilewright worker`

use clap::Args;

use super::node::{Hosting, NodeSettings};
use crate::cli::{Failure, print};
use crate::store::Location;

#[derive(Args)]
#[command(mut_arg("database", |flag| flag.required(true).help("The cluster's database, as postgres://USER@HOST/NAME")))]
pub struct Worker {
    #[command(flatten)]
    node: NodeSettings,
}

impl Worker {
    pub fn run(self) -> Result<(), Failure> {
        self.node.run(async {
            let database @ Location::Postgres(_) = self.node.location()? else {
                return Err(Failure::BadInput(
                    "--database: a worker needs the postgres:// URL that the servers use; no two processes share a SQLite file".into(),
                ));
            };
            let node = self.node.start(&database, self.node.models()?, Hosting::default()).await?;
            tracing::info!(%database, workers = node.services.pool.workers(), "ready");
            print(format_args!("working for {database}"))?;
            node.run_until_stopped(node.services.shutdown.cancelled()).await;
            Ok(())
        })
    }
}
