use std::sync::Arc;
use std::sync::atomic::{AtomicI64, Ordering};

use futures_util::future::join_all;

use super::support::{on_each_database, open};
use crate::store::db::connection::{Connection, DbConnection};
use crate::store::db::pools::READERS;
use crate::store::{Error, Expiry, Location, Period, Store};

on_each_database! {
    no_read_works_harder_for_games_that_it_does_not_give,
}

/// Counts the work of a store's reads: SQLite's instructions, or the rows and index entries that PostgreSQL reads.
struct WorkMeter<'a> {
    store: &'a Store,
    instructions: Arc<AtomicI64>,
    /// Held so that every read takes the one connection that is left.
    _others: Vec<DbConnection>,
}

impl<'a> WorkMeter<'a> {
    async fn on(store: &'a Store) -> Self {
        let others =
            join_all((1..READERS).map(async |_| store.db.readers.get().await.unwrap())).await;
        let instructions = Arc::new(AtomicI64::new(0));
        if let Connection::Sqlite(own) = &mut store.db.readers.get().await.unwrap().connection {
            let count = instructions.clone();
            let count = move || count.fetch_add(1, Ordering::Relaxed) >= 0;
            own.lock_handle().await.unwrap().set_progress_handler(1, count);
        }
        Self { store, instructions, _others: others }
    }

    async fn total(&self) -> i64 {
        if self.store.cluster().is_none() {
            return self.instructions.load(Ordering::Relaxed);
        }
        let mut connection = self.store.db.readers.get().await.unwrap();
        connection.sql("SELECT pg_stat_force_next_flush()").run().await.unwrap();
        let read = "SELECT CAST(sum(seq_tup_read) + (SELECT sum(idx_tup_read) FROM pg_stat_user_indexes WHERE schemaname = 'public') AS bigint)
                    FROM pg_stat_user_tables WHERE schemaname = 'public'";
        connection.sql(read).one::<(i64,)>().await.unwrap().0
    }

    /// Often enough for PostgreSQL to try a generic plan.
    async fn most_for<T>(&self, read: impl AsyncFn() -> Result<T, Error>) -> i64 {
        let mut most = 0;
        for _ in 0..8 {
            let before = self.total().await;
            read().await.unwrap();
            most = most.max(self.total().await - before);
        }
        most
    }
}

async fn no_read_works_harder_for_games_that_it_does_not_give(location: &Location) {
    const EACH: i64 = 5000;
    let store = open(location).await;
    let mut connection = store.db.writers.get().await.unwrap().with_long_timeout();
    let id = connection.pick("randomblob(16)", "gen_random_uuid()");
    // In this order, each list has to get past newer games that are not on it.
    for kind in [
        "'old', NULL, NULL, FALSE",
        "'test', NULL, '4x4', FALSE",
        "'test', NULL, NULL, TRUE",
        "'test', NULL, '4x4', TRUE",
        "'test', 'bot', '4x4', TRUE",
    ] {
        let insert = sqlx::AssertSqlSafe(format!(
            "WITH RECURSIVE counts (n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM counts WHERE n < {EACH})
             INSERT INTO games (game, bot, preset, is_over, id, score, seed, created_ms, opening, imported,
                                revision, seq, updated_ms, is_assisted, move_count, state)
             SELECT {kind}, {id}, n, $1, 9, '', 0, 0, 1, 9, FALSE, 1, '' FROM counts"
        ));
        connection.sql(insert).bind(vec![0_u8]).run().await.unwrap();
    }
    // The lowest scores are of the second day.
    let finish =
        "UPDATE games SET updated_ms = CASE WHEN score < 50 THEN 86400000 ELSE 9 END WHERE is_over";
    connection.sql(finish).run().await.unwrap();
    // PostgreSQL does this by itself before long, and SQLite never does.
    if store.cluster().is_some() {
        connection.sql("ANALYZE").run().await.unwrap();
    }
    drop(connection);

    let (meter, games) = (WorkMeter::on(&store).await, &store.games);
    let list = async |game, is_over, before| {
        meter.most_for(async || games.list(game, is_over, before, 10).await).await
    };
    let leaderboard = async |period| {
        meter.most_for(async || games.leaderboard("test", None, period, 10).await).await
    };
    let day = |second| Some(Period::Day(jiff::Timestamp::from_second(second).unwrap()));
    let work = [
        ("leaderboard", leaderboard(None).await),
        ("a busy day's leaderboard", leaderboard(day(0)).await),
        ("a quiet day's leaderboard", leaderboard(day(86_400)).await),
        ("list", list("old", None, i64::MAX).await),
        ("live list", list("test", Some(false), i64::MAX).await),
        ("finished list", list("old", Some(true), i64::MAX).await),
        (
            "moving list",
            meter.most_for(async || games.list_moving("test", 0, i64::MAX, 10).await).await,
        ),
        ("last page", list("test", None, EACH + 5).await),
        ("last finished page", list("test", Some(true), 2 * EACH + 5).await),
        ("bot games", meter.most_for(async || games.unfinished_bot_games("test").await).await),
        ("expiry", meter.most_for(async || store.expire(Expiry::Everything, 9).await).await),
        (
            "default expiry",
            meter.most_for(async || store.expire(Expiry::UnplayedGames, 99).await).await,
        ),
        ("house game", meter.most_for(async || games.house_game("test", "channel").await).await),
    ];
    assert!(work[0].1 > 0, "the meter counts");
    assert!(work.iter().all(|&(_, work)| work < EACH / 2), "{work:?}");
}
