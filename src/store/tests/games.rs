use futures_util::future::join_all;
use uuid::Uuid;

use super::support::{create, finish, game, load, on_each_database, open};
use crate::store::*;

on_each_database! {
    a_log_keeps_every_byte_in_few_rows_and_goes_with_its_game,
    of_two_writes_at_one_revision_one_loses_and_the_rest_of_its_group_commits,
    an_idempotency_key_is_taken_until_it_lapses,
    a_leaderboard_has_people_first_and_the_best_first,
    a_period_runs_from_its_first_millisecond_to_its_last,
    a_list_has_one_kind_and_status_newest_first,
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
        moved_ms: Some(4),
        stopped_bot: text("stopped"),
        title: text("title"),
    }
}

async fn commit(store: &Store, id: Uuid, seq: i64, entries: &[u8]) -> Written {
    let from = LogOffset { seq, bytes: 0 };
    store
        .games
        .commit(GameCommit { id, from, entries: entries.to_vec(), head: head(seq + 1) })
        .await
        .unwrap()
}

async fn pages(store: &Store) -> i64 {
    let mut connection = store.db.readers.get().await.unwrap();
    connection.sql("SELECT count(*) FROM log_pages").one::<(i64,)>().await.unwrap().0
}

async fn a_log_keeps_every_byte_in_few_rows_and_goes_with_its_game(location: &Location) {
    let (store, game) = (open(location).await, game());
    let id = game.origin.id;
    create(&store, &game, None).await;
    let mut log = Vec::new();
    for seq in 0..600 {
        let entries = [0, seq as u8];
        assert_eq!(commit(&store, id, seq, &entries).await, Written::Done);
        log.extend(entries);
    }
    for seq in [0, 255, 256, 300, 600] {
        let rest =
            store.games.load("test", id, LogOffset { seq, bytes: 2 * seq as usize }).await.unwrap();
        assert_eq!(rest.unwrap().log, log[2 * seq as usize..], "from {seq}");
    }
    assert_eq!(load(&store, id).await, Some(StoredGame { head: head(600), log, ..game }));
    assert_eq!(store.games.load("another game", id, LogOffset::default()).await.unwrap(), None);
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
        commit(&store, raced, 0, b"won"),
        commit(&store, raced, 0, b"lost"),
        commit(&store, stale, 5, b"late"),
        join_all(others.iter().map(|game| commit(
            &store,
            game.origin.id,
            0,
            game.origin.id.as_bytes()
        ))),
    );
    assert_eq!([won, lost, late], [Written::Done, Written::Conflict, Written::Conflict]);
    assert_eq!(unharmed, [Written::Done; 70]);
    assert_eq!(load(&store, raced).await.unwrap().log, b"won");
    assert_eq!(load(&store, stale).await.unwrap().log, b"");
    for StoredGame { origin, .. } in others {
        assert_eq!(load(&store, origin.id).await.unwrap().log, origin.id.as_bytes());
    }
}

async fn an_idempotency_key_is_taken_until_it_lapses(location: &Location) {
    let (store, first, second) = (open(location).await, game(), game());
    let claim = |oldest_ms| IdempotencyKey { key_hash: [1; 32], request_hash: [2; 32], oldest_ms };
    assert_eq!(create(&store, &first, Some(claim(0))).await, Written::Done);
    assert_eq!(create(&store, &second, Some(claim(1000))).await, Written::Conflict);
    assert_eq!(load(&store, second.origin.id).await, None);
    let made = Creation { id: first.origin.id, is_same_request: true };
    assert_eq!(store.games.creation(&claim(1000)).await.unwrap(), Some(made));

    assert_eq!(store.games.creation(&claim(1001)).await.unwrap(), None);
    assert_eq!(create(&store, &second, Some(claim(1001))).await, Written::Done);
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
        finish(&store, &StoredGame { head, ..game() }).await;
    }
    let scores = async |preset| {
        let tables = store.games.leaderboard("test", preset, None, 10).await.unwrap();
        tables
            .iter()
            .map(|table| table.leaders.iter().map(|own| own.score).collect())
            .collect::<Vec<Vec<_>>>()
    };
    assert_eq!(scores(Some("4x4")).await, [vec![2, 1], vec![5]]);
    assert!(scores(Some("4x4\0")).await.is_empty());
}

async fn a_period_runs_from_its_first_millisecond_to_its_last(location: &Location) {
    let (store, at) = (open(location).await, |time: &str| time.parse::<jiff::Timestamp>().unwrap());
    // The 28th is a Monday.
    let starts = ["2026-12-01", "2026-12-28", "2026-12-31", "2027-01-01", "2027-01-04"];
    let starts = starts.map(|day| at(&format!("{day}T00:00Z")).as_millisecond());
    for (score, updated_ms) in (0..).zip(starts.iter().flat_map(|&ms| [ms - 1, ms])) {
        let preset = Some("4x4".into());
        let head = Head { score, updated_ms, is_over: true, preset, ..Head::default() };
        finish(&store, &StoredGame { head, ..game() }).await;
    }
    let now = at("2026-12-31T12:00Z");
    for (period, scores) in
        [(Period::Day(now), 5..=6), (Period::Week(now), 3..=8), (Period::Month(now), 1..=6)]
    {
        let tables = store.games.leaderboard("test", None, Some(period), 10).await.unwrap();
        let found: Vec<_> = tables[0].leaders.iter().map(|own| own.score).collect();
        assert_eq!(found, Vec::from_iter(scores.rev()));
    }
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
