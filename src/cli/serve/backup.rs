//! `tilewright backup`

use std::path::PathBuf;

use clap::Args;

use super::database::LocationArgs;
use crate::cli::{Failure, print};
use crate::store::{self, Location};

#[derive(Args)]
pub struct Backup {
    /// Where the copy goes; an older copy there is replaced
    file: PathBuf,
    #[command(flatten)]
    database: LocationArgs,
}

impl Backup {
    pub fn run(self) -> Result<(), Failure> {
        let Location::Sqlite(database) = self.database.location()? else {
            return Err(Failure::BadInput(
                "--database: back up PostgreSQL with `pg_dump --format custom --file FILE URL`"
                    .into(),
            ));
        };
        let copying = format!("{} to {}", database.display(), self.file.display());
        tokio::runtime::Builder::new_current_thread()
            .enable_all()
            .build()
            .map_err(|error| Failure::runtime("cannot start", error))?
            .block_on(store::back_up(&database, &self.file))
            .map_err(|error| Failure::runtime(format_args!("cannot copy {copying}"), error))?;
        print(format_args!("copied {copying}"))
    }
}
