use tempfile::TempDir;

use super::postgres::Postgres;
use super::support::{on_each_database, open};
use crate::store::db::connection::{DbConnection, DbPool};
use crate::store::{Location, Store};

on_each_database! {
    a_database_from_a_newer_release_is_refused,
}

async fn a_database_from_a_newer_release_is_refused(location: &Location) {
    let store = open(location).await;
    let future =
        "INSERT INTO _sqlx_migrations (version, description, success, checksum, execution_time)
                  VALUES (9999, 'from the future', TRUE, $1, 0)";
    store.db.writers.get().await.unwrap().sql(future).bind(vec![0_u8]).run().await.unwrap();
    store.close().await;
    drop(store);
    let error = Store::open(location, false, 1).await.err().unwrap();
    assert!(error.to_string().contains("newer release"), "{error}");
}

/// What a query for one value gives on each pool that writes.
async fn setting(store: &Store, sql: &'static str) -> [String; 2] {
    let read =
        async |pool: &DbPool| pool.get().await.unwrap().sql(sql).one::<(_,)>().await.unwrap().0;
    [read(&store.db.writers).await, read(&store.db.groups).await]
}

#[tokio::test]
async fn sqlite_syncs_each_commit_even_after_the_queue_is_set_up() {
    let levels = "SELECT concat(synchronous, fullfsync, checkpoint_fullfsync)
                  FROM pragma_synchronous, pragma_fullfsync, pragma_checkpoint_fullfsync";
    for (fsync, expected) in [(true, "211"), (false, "101")] {
        let folder = TempDir::new().unwrap();
        let location = Location::Sqlite(folder.path().join("new/folders/games.db"));
        let store = Store::open(&location, fsync, 1).await.unwrap();
        assert_eq!(setting(&store, levels).await, [expected; 2]);
    }
}

#[tokio::test]
#[ignore = "needs PostgreSQL"]
async fn postgres_syncs_each_commit_whatever_its_default() {
    for (default, fsync, expected) in
        [("off", true, "on"), ("remote_apply", true, "remote_apply"), ("off", false, "off")]
    {
        let database = Postgres::fresh();
        database.set_default("synchronous_commit", default).await;
        let store = Store::open(&database.url().parse().unwrap(), fsync, 1).await.unwrap();
        assert_eq!(setting(&store, "SHOW synchronous_commit").await, [expected; 2]);
    }
}

#[tokio::test]
#[ignore = "needs PostgreSQL"]
async fn only_a_slow_statement_has_the_long_timeout() {
    let database = Postgres::fresh();
    let store = open(&database.url().parse().unwrap()).await;
    let timeout = async |mut connection: DbConnection| {
        connection.sql("SHOW statement_timeout").one::<(String,)>().await.unwrap().0
    };
    assert_eq!(timeout(store.db.writers.get().await.unwrap().with_long_timeout()).await, "115s");
    for connection in [store.db.writers.get().await.unwrap(), store.db.writers.get().await.unwrap()]
    {
        assert_eq!(timeout(connection).await, "4500ms");
    }
}
