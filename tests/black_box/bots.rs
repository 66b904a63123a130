//! Games that the server plays.

use serde_json::{Value, json};

use crate::harness::{Server, eventually, tilewright};

fn has_moves(count: u64) -> impl Fn(&Value) -> bool {
    move |state| state["move_count"].as_u64() >= Some(count)
}

#[tokio::test]
async fn a_served_game_equals_the_benchmarks_game_with_that_seed() {
    let (server, folder) = (Server::start(), tempfile::tempdir().unwrap());
    let out = folder.path().join("replays.jsonl");
    for (bot, budget, amount) in
        [("random", "depth", 1), ("snake", "depth", 2), ("heuristic", "nodes", 300)]
    {
        let flags = format!(
            "bench 2048 --games 3 --seed 40 --threads 2 --bot {bot} --{budget} {amount} --out"
        );
        assert!(tilewright().args(flags.split(' ')).arg(&out).output().unwrap().status.success());
        let replays = std::fs::read_to_string(&out).unwrap();
        let third: Value = serde_json::from_str(replays.lines().nth(2).unwrap()).unwrap();

        let game =
            server.create(json!({ "seed": 42, "bot": bot, budget: amount, "pace_ms": 0 })).await;
        server.state_when(&game, |state| state["over"] == true).await;
        assert_eq!(server.replay(&game).await, third, "{bot}");
    }
}

#[tokio::test]
async fn a_game_can_be_handed_over_and_taken_back() {
    let server = Server::start();
    let game = server.create(json!({ "size": 8, "player": "a" })).await;
    let handed =
        server.amend(&game, json!({ "bot": "auto", "depth": 1, "pace_ms": 3_600_000 })).await.ok();
    assert_eq!(
        json!([handed["seq"], handed["bot"], handed["ranked"]]),
        json!([1, "heuristic", false])
    );
    let refusal = server.play(&game, json!({ "move": handed["legal_moves"][0] })).await;
    assert_eq!(refusal.problem(409, "bot_playing", "take it back")["game"], handed);
    server.undo(&game, json!({})).await.problem(409, "bot_playing", "take it back");

    let hurried = server.amend(&game, json!({ "pace_ms": 1 })).await.ok();
    assert_eq!(
        json!([hurried["budget"], hurried["player"]]),
        json!([{ "depth": 1 }, "a"]),
        "the rest stays"
    );
    server.state_when(&game, has_moves(5)).await;

    let taken = server.amend(&game, json!({ "bot": null, "player": null })).await.ok();
    assert!(taken["bot"].is_null() && taken["pace_ms"].is_null() && taken["player"].is_null());
    server.until_searches(0).await;
    server.play(&game, json!({ "move": taken["legal_moves"][0], "seq": taken["seq"] })).await.ok();
}

#[tokio::test]
async fn a_timed_bot_plays_and_a_finished_game_takes_no_bot() {
    let server = Server::start();
    let game =
        server.create(json!({ "size": 2, "bot": "snake", "time_ms": 2, "pace_ms": 0 })).await;
    server.state_when(&game, |state| state["over"] == true).await;
    server.amend(&game, json!({ "bot": "random" })).await.problem(
        409,
        "game_over",
        "no bot can take it",
    );
    assert_eq!(server.amend(&game, json!({ "player": "named late" })).await.ok()["ranked"], true);
    let undone = server.undo(&game, json!({})).await.ok();
    assert!(undone["bot"].is_null() && undone["over"] == false, "{undone}");
}

#[tokio::test]
async fn a_quick_bot_plays_on_beside_many_slow_ones() {
    let server = Server::with(&["--workers", "1", "--max-search-ms", "3600000"]);
    for _ in 0..20 {
        server.create(json!({ "bot": "snake", "depth": 64 })).await;
    }
    server.until_searches(16).await;
    let quick = server.create(json!({ "size": 3, "bot": "random", "pace_ms": 0 })).await;
    server.state_when(&quick, |state| state["over"] == true).await;
}

#[tokio::test]
async fn renaming_a_player_does_not_hold_a_bot_up() {
    let server = Server::start();
    let game = server.create(json!({ "bot": "random", "pace_ms": 200 })).await;
    let rename = async || {
        Some(server.amend(&game, json!({ "player": "a" })).await.ok()).filter(has_moves(2))
    };
    eventually("the bot moves between renames", rename).await;
}

#[tokio::test]
async fn bot_games_are_limited_and_deletion_stops_a_bot_in_mid_search() {
    let server = Server::with(&["--max-bot-games", "1", "--max-search-ms", "3600000"]);
    let thinker = server.create(json!({ "bot": "snake", "depth": 64 })).await;
    server.until_searches(1).await;
    server.post("/v1/2048/games", json!({ "bot": "random" })).await.problem(
        503,
        "overloaded",
        "bot games",
    );
    let waiting = server.create(json!({})).await;
    server.amend(&waiting, json!({ "bot": "random", "player": "a" })).await.problem(
        503,
        "overloaded",
        "bot games",
    );
    assert_eq!(server.state(&waiting).await, waiting.first_state);

    server.delete(&thinker).await;
    server.until_searches(0).await;
    server.amend(&waiting, json!({ "bot": "random", "pace_ms": 0 })).await.ok();
    server.state_when(&waiting, |state| state["over"] == true).await;
    server.create(json!({ "bot": "random" })).await;
}

#[tokio::test]
async fn a_bot_hands_back_a_game_that_would_never_end() {
    let server = Server::with(&["--max-bot-moves", "300"]);
    let game = server.create(json!({ "size": 16, "bot": "random", "pace_ms": 0 })).await;
    let state = server.state_when(&game, |state| state["bot"].is_null()).await;
    assert_eq!(
        json!([state["move_count"], state["over"], state["ranked"]]),
        json!([300, false, false])
    );
}

#[tokio::test]
async fn a_bot_resumes_after_a_crash_unasked_and_plays_the_same_game() {
    let mut server = Server::start();
    let fields = |pace_ms| json!({ "seed": 5, "bot": "snake", "depth": 2, "pace_ms": pace_ms });
    let interrupted = server.create(fields(2)).await;
    server.state_when(&interrupted, has_moves(10)).await;
    server.crash_and_restart();

    // A list does not load games, so this shows that the start-up did.
    let is_listed_over =
        async || server.get("/v1/2048/games?status=over").await.ok()["games"].get(0).cloned();
    eventually("the bot finishes", is_listed_over).await;
    let undisturbed = server.create(fields(0)).await;
    server.state_when(&undisturbed, |state| state["over"] == true).await;
    assert_eq!(server.replay(&interrupted).await, server.replay(&undisturbed).await);
}
