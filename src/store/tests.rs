#[path = "../../tests/black_box/harness/postgres.rs"]
#[allow(dead_code, reason = "the black-box tests use the rest")]
mod postgres;

use std::sync::atomic::{AtomicI64, Ordering};

use futures_util::future::join_all;
use tempfile::TempDir;
use uuid::Uuid;

use self::postgres::Postgres;
use super::db::connection::{Connection, DbConnection};
use super::*;

macro_rules! on_each_database {
    ($($test:ident,)+) => {$(
        mod $test {
            use super::*;

            #[tokio::test]
            async fn in_sqlite() {
                let folder = TempDir::new().unwrap();
                $test(&Location::Sqlite(folder.path().join("games.db"))).await;
            }

            #[tokio::test]
            #[ignore = "needs PostgreSQL"]
            async fn in_postgres() {
                let database = Postgres::fresh();
                $test(&database.url().parse().unwrap()).await;
            }
        }
    )+};
}

on_each_database! {
    a_list_has_one_kind_and_status_newest_first,
    deleted_games_free_their_share_of_the_storage_limit,
    a_game_is_unplayed_only_if_its_log_holds_nothing_but_settings,
    no_read_works_harder_for_games_that_it_does_not_give,
    a_log_keeps_every_byte_in_few_rows_and_goes_with_its_game,
    of_two_writes_at_one_revision_one_loses_and_the_rest_of_its_group_commits,
    an_idempotency_key_is_taken_until_it_lapses,
    a_database_from_a_newer_release_is_refused,
    old_things_expire_but_for_leaders_unfinished_jobs_and_models_in_use,
    a_leaderboard_has_people_first_and_the_best_first,
    only_the_latest_run_of_a_job_may_save,
}

async fn open(location: &Location) -> Store {
    Store::open(location, false, 1).await.unwrap()
}

async fn load(store: &Store, id: Uuid) -> Option<StoredGame> {
    store.games.load("test", id, LogPlace::default()).await.unwrap()
}

fn game() -> StoredGame {
    let origin = Origin {
        id: Uuid::new_v4(),
        game: "test".into(),
        created_ms: 1000,
        opening: "{}".into(),
        seed: vec![7; 32],
        imported: 0,
        house: None,
    };
    StoredGame { origin, head: Head::default(), log: Vec::new() }
}

async fn create(store: &Store, game: &StoredGame, claim: Option<Claim>) -> Written {
    store.games.create(game.clone(), claim).await.unwrap()
}

/// With every field unlike the others.
fn head(seq: i64) -> Head {
    let text = |text: &str| Some(text.to_owned());
    Head {
        revision: seq,
        seq,
        updated_ms: 1,
        player: text("player"),
        bot: text("bot"),
        bot_terms: text("terms"),
        driver: Some(Uuid::max()),
        preset: text("preset"),
        is_assisted: true,
        is_over: false,
        score: 2,
        move_count: 3,
        state: "state".into(),
    }
}

async fn advance(store: &Store, id: Uuid, seq: i64, entries: &[u8]) -> Written {
    let from = LogPlace { seq, bytes: 0 };
    store
        .games
        .advance(GameCommit { id, from, entries: entries.to_vec(), head: head(seq + 1) })
        .await
        .unwrap()
}

async fn pages(store: &Store) -> i64 {
    let mut connection = store.readers.get().await.unwrap();
    connection.sql("SELECT count(*) FROM log_pages").one::<(i64,)>().await.unwrap().0
}

async fn a_log_keeps_every_byte_in_few_rows_and_goes_with_its_game(location: &Location) {
    let (store, game) = (open(location).await, game());
    let id = game.origin.id;
    create(&store, &game, None).await;
    let mut log = Vec::new();
    for seq in 0..600 {
        let entries = [0, seq as u8];
        assert_eq!(advance(&store, id, seq, &entries).await, Written::Done);
        log.extend(entries);
    }
    for seq in [0, 255, 256, 300, 600] {
        let rest =
            store.games.load("test", id, LogPlace { seq, bytes: 2 * seq as usize }).await.unwrap();
        assert_eq!(rest.unwrap().log, log[2 * seq as usize..], "from {seq}");
    }
    assert_eq!(load(&store, id).await, Some(StoredGame { head: head(600), log, ..game }));
    assert_eq!(store.games.load("another game", id, LogPlace::default()).await.unwrap(), None);
    assert_eq!(pages(&store).await, 3);

    assert_eq!(store.games.delete(id).await.unwrap(), Written::Done);
    assert_eq!((load(&store, id).await, pages(&store).await), (None, 0));
}

async fn of_two_writes_at_one_revision_one_loses_and_the_rest_of_its_group_commits(
    location: &Location,
) {
    let (store, [raced, stale]) = (open(location).await, [game(), game()]);
    let others: Vec<_> = (0..70).map(|_| game()).collect();
    join_all(others.iter().chain([&raced, &stale]).map(|game| create(&store, game, None))).await;
    let (raced, stale) = (raced.origin.id, stale.origin.id);
    let (won, lost, late, unharmed) = tokio::join!(
        advance(&store, raced, 0, b"won"),
        advance(&store, raced, 0, b"lost"),
        advance(&store, stale, 5, b"late"),
        join_all(others.iter().map(|game| advance(
            &store,
            game.origin.id,
            0,
            game.origin.id.as_bytes()
        ))),
    );
    assert_eq!([won, lost, late], [Written::Done, Written::Forestalled, Written::Forestalled]);
    assert_eq!(unharmed, [Written::Done; 70]);
    assert_eq!(load(&store, raced).await.unwrap().log, b"won");
    assert_eq!(load(&store, stale).await.unwrap().log, b"");
    for StoredGame { origin, .. } in others {
        assert_eq!(load(&store, origin.id).await.unwrap().log, origin.id.as_bytes());
    }
}

async fn an_idempotency_key_is_taken_until_it_lapses(location: &Location) {
    let (store, first, second) = (open(location).await, game(), game());
    let claim = |oldest_ms| Claim { key_hash: [1; 32], request_hash: [2; 32], oldest_ms };
    assert_eq!(create(&store, &first, Some(claim(0))).await, Written::Done);
    assert_eq!(create(&store, &second, Some(claim(1000))).await, Written::Forestalled);
    assert_eq!(load(&store, second.origin.id).await, None);
    let made = Creation { id: first.origin.id, is_same_request: true };
    assert_eq!(store.games.creation(&claim(1000)).await.unwrap(), Some(made));

    assert_eq!(store.games.creation(&claim(1001)).await.unwrap(), None);
    assert_eq!(create(&store, &second, Some(claim(1001))).await, Written::Done);
}

async fn a_database_from_a_newer_release_is_refused(location: &Location) {
    let store = open(location).await;
    let future =
        "INSERT INTO _sqlx_migrations (version, description, success, checksum, execution_time)
                  VALUES (9999, 'from the future', TRUE, $1, 0)";
    store.writers.get().await.unwrap().sql(future).bind(vec![0_u8]).run().await.unwrap();
    store.close().await;
    drop(store);
    let error = Store::open(location, false, 1).await.err().unwrap();
    assert!(error.to_string().contains("newer release"), "{error}");
}

async fn old_things_expire_but_for_leaders_unfinished_jobs_and_models_in_use(location: &Location) {
    let (store, later) = (open(location).await, i64::MAX - 1);
    let models = [1, 2, 3, 4].map(|byte| StoredModel::new("test", vec![byte]));
    let [assist, assignment, job, _] =
        models.each_ref().map(|model| format!(r#"{{"model": "{}"}}"#, model.hash));
    let mut games = Vec::new();
    for score in 0..102 {
        let head = Head { score, is_over: true, preset: Some("4x4".into()), ..Head::default() };
        games.push(StoredGame { head, ..game() });
    }
    games[1].head.updated_ms = later;
    games[2].origin.opening = format!(r#"{{"start": {{"assist": {assist}}}}}"#);
    games[3].head.bot_terms = Some(assignment);
    games.push(game());
    for game in &games {
        create(&store, game, None).await;
    }
    for model in &models {
        store.models.add_model(model).await.unwrap();
    }
    let [queued, cancelled] = [Uuid::new_v4(), Uuid::new_v4()];
    for id in [queued, cancelled] {
        store
            .jobs
            .add_job(
                NewJob { id, created_ms: 0, request: &job, lane: JobQueue::Long, parts: &[] },
                9,
            )
            .await
            .unwrap();
    }
    store.jobs.cancel_job(cancelled).await.unwrap();

    assert_eq!(store.expire(Expiry::Everything, 0).await.unwrap(), [0, 0, 0]);
    assert_eq!(store.expire(Expiry::Everything, later).await.unwrap(), [2, 1, 1]);
    for gone in [0, 102] {
        assert!(load(&store, games[gone].origin.id).await.is_none());
    }
    assert!(store.jobs.job(queued).await.unwrap().is_some());
    for (model, is_kept) in models.iter().zip([true, true, true, false]) {
        assert_eq!(store.models.renew_model("test", model.hash).await.unwrap(), is_kept);
    }
}

async fn a_leaderboard_has_people_first_and_the_best_first(location: &Location) {
    let store = open(location).await;
    for (bot, score, is_over) in
        [(Some("a"), 5, true), (None, 1, true), (None, 2, true), (None, 9, false)]
    {
        let head = Head {
            bot: bot.map(String::from),
            score,
            is_over,
            preset: Some("4x4".into()),
            ..Head::default()
        };
        create(&store, &StoredGame { head, ..game() }, None).await;
    }
    let scores = async |preset| {
        let tables = store.games.leaderboard("test", preset, 10).await.unwrap();
        tables
            .iter()
            .map(|table| table.leaders.iter().map(|own| own.score).collect())
            .collect::<Vec<Vec<_>>>()
    };
    assert_eq!(scores(Some("4x4")).await, [vec![2, 1], vec![5]]);
    assert!(scores(Some("4x4\0")).await.is_empty());
}

async fn only_the_latest_run_of_a_job_may_save(location: &Location) {
    let (store, id) = (open(location).await, Uuid::new_v4());
    store
        .jobs
        .add_job(NewJob { id, created_ms: 0, request: "{}", lane: JobQueue::Long, parts: &[] }, 1)
        .await
        .unwrap();
    let start = async || store.jobs.start_job(id).await.unwrap();
    let (earlier, later) = (start().await.unwrap(), start().await.unwrap());
    let news = JobNews { progress: Some("1".into()), ..JobNews::default() };
    let end = JobEnd { status: JobStatus::Done, result: Some("2".into()), error: None };
    assert_eq!(store.jobs.save_job((&earlier, 1.0), &news, Some(&end)).await.unwrap(), None);
    assert_eq!(store.jobs.unfinished_jobs().await.unwrap(), (0, 1));
    assert_eq!(store.jobs.save_job((&later, 1.0), &news, Some(&end)).await.unwrap(), Some(false));
    assert_eq!(store.jobs.job(id).await.unwrap().unwrap().status, JobStatus::Done);
    assert!(start().await.is_none());
}

/// What a query for one value gives on each pool that writes.
async fn setting(store: &Store, sql: &'static str) -> [String; 2] {
    let read =
        async |pool: &DbPool| pool.get().await.unwrap().sql(sql).one::<(_,)>().await.unwrap().0;
    [read(&store.writers).await, read(&store.groups).await]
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

/// Counts the work of a store's reads: SQLite's instructions, or the rows and index entries that PostgreSQL reads.
struct WorkMeter<'a> {
    store: &'a Store,
    instructions: Arc<AtomicI64>,
    /// Held so that every read takes the one connection that is left.
    _others: Vec<DbConnection>,
}

impl<'a> WorkMeter<'a> {
    async fn on(store: &'a Store) -> Self {
        let others = join_all((1..READERS).map(async |_| store.readers.get().await.unwrap())).await;
        let instructions = Arc::new(AtomicI64::new(0));
        if let Connection::Sqlite(own) = &mut store.readers.get().await.unwrap().connection {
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
        let mut connection = self.store.readers.get().await.unwrap();
        connection.sql("SELECT pg_stat_force_next_flush()").run().await.unwrap();
        let read = "SELECT CAST(seq_tup_read + (SELECT sum(idx_tup_read) FROM pg_stat_user_indexes WHERE relname = 'games') AS bigint)
                    FROM pg_stat_user_tables WHERE relname = 'games'";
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
    let mut connection = store.writers.get().await.unwrap().patient();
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
    // PostgreSQL does this by itself before long, and SQLite never does.
    if store.cluster().is_some() {
        connection.sql("ANALYZE games").run().await.unwrap();
    }
    drop(connection);

    let (meter, games) = (WorkMeter::on(&store).await, &store.games);
    let list = async |game, is_over, before| {
        meter.most_for(async || games.list(game, is_over, before, 10).await).await
    };
    let work = [
        ("leaderboard", meter.most_for(async || games.leaderboard("test", None, 10).await).await),
        ("list", list("old", None, i64::MAX).await),
        ("live list", list("test", Some(false), i64::MAX).await),
        ("finished list", list("old", Some(true), i64::MAX).await),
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

async fn a_game_is_unplayed_only_if_its_log_holds_nothing_but_settings(location: &Location) {
    let store = open(location).await;
    let with_log = |log: &[u8]| StoredGame { log: log.into(), ..game() };
    let recent = StoredGame { head: Head { updated_ms: 5, ..Head::default() }, ..game() };
    let kept = [with_log(&[0xf1, 0, 0xf0, 0xf1]), with_log(&[0x1f, 0x1f]), recent];
    let unplayed: Vec<_> = (0..510).map(|place| with_log(&[0xf1; 2][..place % 3])).collect();
    join_all(kept.iter().chain(&unplayed).map(|game| create(&store, game, None))).await;

    assert_eq!(store.expire(Expiry::UnplayedGames, 5).await.unwrap(), [510, 0, 0]);
    for game in kept {
        assert_eq!(load(&store, game.origin.id).await, Some(game));
    }
}

async fn deleted_games_free_their_share_of_the_storage_limit(location: &Location) {
    let mut store = open(location).await;
    // PostgreSQL would compress anything regular.
    let log = (0..1 << 16).flat_map(|_| Uuid::new_v4().into_bytes()).collect();
    let game = StoredGame { log, ..game() };
    create(&store, &game, None).await;
    assert_eq!(store.fullness(), 0.0, "there is no limit");

    store.limit_storage(2 << 20).await;
    assert!((0.5..0.7).contains(&store.fullness()), "{}", store.fullness());
    store.games.delete(game.origin.id).await.unwrap();
    let freed = async {
        while store.fullness() > 0.2 {
            tokio::time::sleep(Duration::from_millis(20)).await;
        }
    };
    tokio::time::timeout(Duration::from_secs(120), freed).await.unwrap();
}

#[tokio::test]
#[ignore = "needs PostgreSQL"]
async fn only_a_slow_statement_has_the_long_timeout() {
    let database = Postgres::fresh();
    let store = open(&database.url().parse().unwrap()).await;
    let timeout = async |mut connection: DbConnection| {
        connection.sql("SHOW statement_timeout").one::<(String,)>().await.unwrap().0
    };
    assert_eq!(timeout(store.writers.get().await.unwrap().patient()).await, "115s");
    for connection in [store.writers.get().await.unwrap(), store.writers.get().await.unwrap()] {
        assert_eq!(timeout(connection).await, "4500ms");
    }
}

#[tokio::test]
async fn a_flood_of_health_checks_writes_once() {
    let folder = TempDir::new().unwrap();
    let store = open(&Location::Sqlite(folder.path().join("games.db"))).await;
    let log_size = || folder.path().join("games.db-wal").metadata().unwrap().len();
    let before = log_size();
    assert_eq!(join_all([(); 500].map(|()| store.health.is_healthy())).await, [true; 500]);
    assert_eq!((log_size() - before) / 4096, 1);
}

async fn a_list_has_one_kind_and_status_newest_first(location: &Location) {
    let store = open(location).await;
    for kind in ["a", "test", "test", "z"] {
        for is_over in [false, true] {
            let mut game = game();
            (game.origin.game, game.head.is_over) = (kind.into(), is_over);
            create(&store, &game, None).await;
        }
    }
    for (is_over, before, numbers) in [
        (None, i64::MAX, &[6, 5, 4, 3][..]),
        (None, 5, &[4, 3]),
        (Some(false), i64::MAX, &[5, 3]),
        (Some(true), 6, &[4]),
    ] {
        let page = store.games.list("test", is_over, before, 10).await.unwrap();
        assert_eq!(page.iter().map(|row| row.0).collect::<Vec<_>>(), numbers);
    }
}
