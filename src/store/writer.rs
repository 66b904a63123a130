//! Group commit: one task writes, and each transaction takes all that queued up behind the last.

use sqlx::{Sqlite, SqlitePool, Transaction};
use tokio::sync::{mpsc, oneshot};

use super::{Error, Write, Written};

const LARGEST_GROUP: usize = 512;

type Reply = oneshot::Sender<Result<Written, Error>>;

pub struct Writer {
    connection: SqlitePool,
    queue: mpsc::Sender<(Write, Reply)>,
}

impl Writer {
    pub fn start(connection: SqlitePool) -> Self {
        let (queue, requests) = mpsc::channel(LARGEST_GROUP);
        tokio::spawn(write_groups(connection.clone(), requests));
        Self { connection, queue }
    }

    pub fn connection(&self) -> &SqlitePool {
        &self.connection
    }

    /// A transaction of its own, between two groups.
    pub async fn begin(&self) -> sqlx::Result<Transaction<'static, Sqlite>> {
        begin(&self.connection).await
    }

    pub async fn commit(&self, write: Write) -> Result<Written, Error> {
        let stopped = || Error("the writer has stopped".into());
        let (reply, outcome) = oneshot::channel();
        self.queue.send((write, reply)).await.map_err(|_| stopped())?;
        outcome.await.map_err(|_| stopped())?
    }
}

async fn write_groups(connection: SqlitePool, mut requests: mpsc::Receiver<(Write, Reply)>) {
    let mut group = Vec::new();
    while requests.recv_many(&mut group, LARGEST_GROUP).await > 0 {
        let outcomes = write_group(&connection, &group).await;
        for (index, (_, reply)) in group.drain(..).enumerate() {
            // No receiver means that nobody is left to tell.
            let _ = reply.send(outcomes.as_ref().map(|all| all[index]).map_err(Error::clone));
        }
    }
}

async fn write_group(
    connection: &SqlitePool,
    group: &[(Write, Reply)],
) -> Result<Vec<Written>, Error> {
    let mut transaction = begin(connection).await?;
    let mut outcomes = Vec::with_capacity(group.len());
    for (write, _) in group {
        outcomes.push(write.apply(&mut transaction).await?);
    }
    transaction.commit().await?;
    Ok(outcomes)
}

/// A transaction that began as a read could not wait for another process's lock.
async fn begin(connection: &SqlitePool) -> sqlx::Result<Transaction<'static, Sqlite>> {
    connection.begin_with("BEGIN IMMEDIATE").await
}
