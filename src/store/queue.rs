//! The job queue's own tables. A task there is only a job's id.

use apalis::prelude::TaskBuilder;
use apalis_core::backend::WorkerFilter;
use apalis_sqlite::queries::{push_tasks, reenqueue_orphaned};
use apalis_sqlite::{Config, SqliteStorage};
use sqlx::{SqliteConnection, SqlitePool, query};
use uuid::Uuid;

use super::{Error, Store};

impl From<apalis_sqlite::Error> for Error {
    fn from(error: apalis_sqlite::Error) -> Self {
        Self(error.to_string())
    }
}

/// `SqliteStorage::setup` would turn `synchronous` off, and record its migrations among ours.
pub(super) async fn migrate(connection: &SqlitePool) -> Result<(), Error> {
    let mut migrations = SqliteStorage::migrations();
    migrations.dangerous_set_table_name("_queue_migrations");
    Ok(migrations.run(connection).await?)
}

pub(super) async fn push(
    database: &mut SqliteConnection,
    queue: &str,
    id: Uuid,
) -> Result<(), Error> {
    let task = TaskBuilder::new(serde_json::json!(id).to_string().into_bytes());
    // A job ends itself; a task fails only while the database does.
    Ok(push_tasks(database, queue, &[task.max_attempts(1_000_000).build()]).await?)
}

impl Store {
    /// Opens a queue for its only worker. No other server shares a SQLite file, so whatever a worker
    /// still holds was left by one that is gone, and need not wait to be missed.
    pub async fn open_queue(&self, name: &str) -> Result<SqliteStorage<Uuid>, Error> {
        let mut transaction = self.writer.begin().await?;
        reenqueue_orphaned(&mut *transaction, i64::MIN, name, &WorkerFilter::None).await?;
        for tidy in [
            "DELETE FROM Jobs WHERE job_type = ? AND status = 'Done'",
            "DELETE FROM Workers WHERE worker_type = ? AND NOT EXISTS (SELECT 1 FROM Jobs WHERE lock_by = Workers.id)",
        ] {
            query(tidy).bind(name).execute(&mut *transaction).await?;
        }
        transaction.commit().await?;
        let config = Config::default().queue(name).batch_size(1);
        Ok(SqliteStorage::new(self.writer.connection()).with_config(config))
    }
}
