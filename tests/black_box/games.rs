//! Games that people play: moves, retries, undo, tokens, lists and the leaderboard.

use futures_util::future::join_all;
use reqwest::Method;
use serde_json::{Value, json};

use crate::harness::{Game, Reply, Server};

#[tokio::test]
async fn a_move_gives_all_that_a_front_end_needs() {
    let server = Server::start();
    let game = server.create(json!({ "board": "2,2,4/8,16,32", "four_probability": 1, "target": 4, "player": "Zoë" })).await;
    let state = server.play(&game, json!({ "move": "L", "seq": 0 })).await.ok();
    let expected = json!({
        "id": game.first_state["id"], "created_at": game.first_state["created_at"],
        "seq": 1, "board": [[4, 4, 4], [8, 16, 32]], "score": 4, "move_count": 1, "legal_moves": ["left", "right"],
        "won": true, "over": false, "rules": { "rows": 2, "cols": 3, "four_probability": 1.0, "target": 4 },
        "player": "Zoë", "bot": null, "budget": null, "pace_ms": null, "ranked": false,
        "last": {
            "move": "left", "gained": 4, "spawn": { "row": 0, "col": 2, "value": 4 },
            "slides": [
                { "from": { "row": 0, "col": 1 }, "to": { "row": 0, "col": 0 }, "value": 2, "merged": true },
                { "from": { "row": 0, "col": 2 }, "to": { "row": 0, "col": 1 }, "value": 4, "merged": false },
            ],
        },
    });
    assert_eq!(state, expected);
    assert_eq!(server.state(&game).await, expected);
}

#[tokio::test]
async fn an_empty_body_starts_a_standard_game_and_a_seed_fixes_one() {
    let server = Server::start();
    let state = Reply::to(server.request(Method::POST, "/v1/2048/games")).await.game().first_state;
    let cells: Vec<u64> =
        serde_json::from_value::<Vec<Vec<u64>>>(state["board"].clone()).unwrap().concat();
    assert_eq!((cells.len(), cells.iter().filter(|&&cell| cell > 0).count()), (16, 2));
    assert!(
        state["ranked"] == true && state["last"].is_null() && !state.to_string().contains("seed")
    );

    let after_twenty = async |seed: Value| {
        server
            .play_on(&server.create(json!({ "seed": seed, "rows": 3, "cols": 5 })).await, 20)
            .await["board"]
            .take()
    };
    assert_eq!(after_twenty(json!(7)).await, after_twenty(json!("7")).await);
    assert_ne!(after_twenty(json!(7)).await, after_twenty(json!(8)).await);
}

#[tokio::test]
async fn a_retry_changes_nothing_and_checks_come_in_order() {
    let server = Server::start();
    let game =
        server.create(json!({ "board": "2,2,0,0/0,0,0,0/0,0,0,0/0,0,0,0", "seed": 1 })).await;
    let refusal = server.play(&game, json!({ "move": "up", "seq": 0 })).await.problem(
        409,
        "illegal_move",
        "up moves no tile",
    );
    assert_eq!(
        (&refusal["legal_moves"], &refusal["game"]),
        (&json!(["down", "left", "right"]), &game.first_state)
    );
    server.undo(&game, json!({})).await.problem(409, "nothing_to_undo", "no move");

    server.play(&game, json!({ "move": "left", "seq": 0 })).await.ok();
    let state = server.play_on(&game, 2).await;
    assert_eq!(server.play(&game, json!({ "move": "left", "seq": 0 })).await.ok(), state);
    for (action, seq) in [("up", 0), ("left", 99)] {
        let stale = server.play(&game, json!({ "move": action, "seq": seq })).await.problem(
            409,
            "stale_seq",
            "is at 3",
        );
        assert_eq!(stale["game"], state);
    }
    server.undo(&game, json!({ "seq": 0 })).await.problem(409, "stale_seq", "seq is 0");
    let undone = server.undo(&game, json!({ "seq": 3 })).await.ok();
    assert_eq!(server.undo(&game, json!({ "seq": 3 })).await.ok(), undone);
    assert_eq!((&undone["seq"], &undone["move_count"]), (&json!(4), &json!(2)));
}

#[tokio::test]
async fn of_clients_racing_one_seq_one_move_wins() {
    let server = Server::start();
    let game = server.create(json!({ "board": "0,0,0/0,2,0/0,0,0" })).await;
    let replies = join_all(
        ["u", "d", "l", "r"].map(|way| server.play(&game, json!({ "move": way, "seq": 0 }))),
    )
    .await;
    let mut statuses: Vec<_> = replies.iter().map(|reply| reply.status).collect();
    statuses.sort_unstable();
    assert_eq!(
        (statuses, server.state(&game).await["seq"].take()),
        (vec![200, 409, 409, 409], json!(1))
    );
}

#[tokio::test]
async fn undo_works_after_the_end_and_meets_the_same_chance() {
    let server = Server::start();
    let game = server.create(json!({ "size": 2 })).await;
    let end = server.play_on(&game, 100).await;
    assert_eq!(
        (&end["over"], &end["legal_moves"], &end["ranked"]),
        (&json!(true), &json!([]), &json!(true))
    );
    server.play(&game, json!({ "move": "up" })).await.problem(409, "game_over", "over");
    let last = json!({ "move": end["last"]["move"], "seq": end["seq"].as_u64().unwrap() - 1 });
    assert_eq!(server.play(&game, last).await.ok(), end, "a repeat comes before game_over");

    let undone = server.undo(&game, json!({})).await.ok();
    assert!(
        undone["over"] == false && undone["last"].is_null() && undone["ranked"] == false,
        "{undone}"
    );
    let again = server.play(&game, json!({ "move": end["last"]["move"] })).await.ok();
    assert_eq!(
        [&again["board"], &again["last"], &again["score"]],
        [&end["board"], &end["last"], &end["score"]]
    );
}

#[tokio::test]
async fn changing_a_game_takes_its_own_token() {
    let server = Server::start();
    let (game, other) = (server.create(json!({})).await, server.create(json!({})).await);
    for (method, tail) in [
        (Method::POST, "/moves"),
        (Method::POST, "/undo"),
        (Method::GET, "/hint"),
        (Method::PATCH, ""),
        (Method::DELETE, ""),
    ] {
        let request =
            || server.request(method.clone(), &format!("{}{tail}", game.path)).body("{broken");
        Reply::to(request()).await.problem(401, "missing_token", "Authorization: Bearer");
        Reply::to(request().bearer_auth(&other.token)).await.problem(403, "wrong_token", "token");
        Reply::to(request().bearer_auth(&game.token[..32])).await.problem(
            403,
            "wrong_token",
            "token",
        );
    }
    assert_eq!(server.state(&game).await, game.first_state);

    server.delete(&game).await;
    server.get(&game.path).await.problem(404, "not_found", "no such game");
    server.play(&game, json!({ "move": "up" })).await.problem(404, "not_found", "no such game");
}

#[tokio::test]
async fn a_creation_repeats_with_its_key() {
    let server = Server::start();
    let create = |key: &str, body: &'static str| {
        Reply::to(
            server
                .request(Method::POST, "/v1/2048/games")
                .header("Idempotency-Key", key)
                .body(body),
        )
    };
    let key = "twenty-two-characters!";
    let racers = join_all([(); 4].map(|()| create(key, r#"{"size":3,"player":"a"}"#))).await;
    let again = create(key, r#"{ "player": "a", "size": 3 }"#).await.game();
    assert!(racers.into_iter().map(Reply::game).all(|game| game.path == again.path));
    assert_eq!(server.play_on(&again, 1).await["seq"], 1);

    create(key, r#"{"size":5}"#).await.problem(422, "idempotency_conflict", "different request");
    create(&key[1..], "{}").await.problem(422, "invalid_request", "at least 22");
    assert_eq!(server.get("/v1/2048/games").await.ok()["games"].as_array().unwrap().len(), 1);
}

#[tokio::test]
async fn a_hint_is_the_best_move_under_the_games_rules() {
    let server = Server::start();
    let game = server.create(json!({ "four_probability": 0.7 })).await;
    let query = json!({ "board": game.first_state["board"], "four_probability": 0.7, "bot": "snake", "depth": 3 });
    assert_eq!(
        server.hint(&game, "bot=snake&depth=3").await.ok()["moves"],
        server.best_move(query).await.ok()["moves"]
    );
    assert_eq!(server.state(&game).await["seq"], 0);
}

#[tokio::test]
async fn lists_run_newest_first_and_filter_and_page() {
    let server = Server::start();
    let mut games = Vec::new();
    for board in ["2,0/0,0", "2,4/4,2", "4,0/0,0", "8,0/0,0", "4,8/8,4"] {
        games.push(server.create(json!({ "board": board })).await.first_state);
    }
    let list = async |query: &str| server.get(&format!("/v1/2048/games?{query}")).await.ok();
    assert_eq!(list("status=over").await, json!({ "games": [games[4], games[1]], "next": null }));
    assert_eq!(list("limit=5").await["next"], Value::Null);
    let page = list("status=live&limit=2").await;
    assert_eq!(page["games"], json!([games[3], games[2]]));
    let rest =
        list(&format!("status=live&limit=2&cursor={}", page["next"].as_str().unwrap())).await;
    assert_eq!(rest, json!({ "games": [games[0]], "next": null }));
}

#[tokio::test]
async fn the_leaderboard_has_only_fair_finished_games_with_people_and_bots_apart() {
    let server = Server::start();
    let small = async |mut fields: Value| {
        fields["size"] = 2.into();
        server.create(fields).await
    };
    let name = "<b>'); DROP TABLE games; --";
    let fair = [small(json!({ "player": name })).await, small(json!({ "player": name })).await];
    let mut unfair: Vec<Game> = Vec::new();
    for fields in [
        json!({ "seed": 1 }),
        json!({ "board": "2,0/0,2" }),
        json!({ "four_probability": 0.5 }),
        json!({}),
        json!({}),
        json!({}),
    ] {
        unfair.push(small(fields).await);
    }
    server.hint(&unfair[3], "").await.ok();
    server.play_on(&unfair[4], 1).await;
    server.undo(&unfair[4], json!({})).await.ok();
    server.amend(&unfair[5], json!({ "bot": "snake", "pace_ms": 3_600_000 })).await.ok();
    server.amend(&unfair[5], json!({ "bot": null })).await.ok();
    for game in fair.iter().chain(&unfair) {
        assert_eq!(server.play_on(game, 100).await["over"], true);
    }
    let _unfinished = small(json!({})).await;
    let by_bot = small(json!({ "bot": "auto", "pace_ms": 0 })).await;
    server.state_when(&by_bot, |state| state["over"] == true).await;

    let tables = server.get("/v1/2048/leaderboard").await.ok()["tables"].take();
    let heading = |table: &Value| {
        json!([
            table["preset"],
            table["players"],
            table["bot"],
            table["games"].as_array().unwrap().len()
        ])
    };
    let headings: Vec<_> = tables.as_array().unwrap().iter().map(heading).collect();
    assert_eq!(headings, [json!(["2x2", "people", null, 2]), json!(["2x2", "bot", "exact", 1])]);
    let people = &tables[0]["games"];
    assert!(
        people[0]["score"].as_u64() >= people[1]["score"].as_u64() && people[0]["player"] == name
    );
    assert_eq!(
        server.get("/v1/2048/leaderboard?limit=1").await.ok()["tables"][0]["games"],
        json!([people[0]])
    );
    assert_eq!(server.get("/v1/2048/leaderboard?preset=4x4").await.ok()["tables"], json!([]));
}

#[tokio::test]
async fn nothing_but_its_first_name_is_ever_added_to_a_result() {
    let server = Server::start();
    let leaders = async |query: &str| {
        server.get(&format!("/v1/2048/leaderboard?{query}")).await.ok()["tables"].take()
    };
    let game = server.create(json!({ "size": 2 })).await;
    server.play_on(&game, 100).await;
    server.amend(&game, json!({ "player": "Ada" })).await.ok();
    let by_bot = server.create(json!({ "size": 2, "bot": "random", "pace_ms": 0 })).await;
    server.state_when(&by_bot, |state| state["over"] == true).await;
    let before = leaders("").await;
    assert_eq!(
        json!([before[0]["games"][0]["player"], before[1]["bot"]]),
        json!(["Ada", "random"])
    );

    server.amend(&game, json!({ "player": "Bob" })).await.ok();
    assert_eq!(server.undo(&game, json!({})).await.ok()["ranked"], false);
    server.play_on(&game, 100).await;
    server.amend(&by_bot, json!({ "bot": null })).await.ok();
    assert_eq!(leaders("period=all").await, before);
    assert_eq!(leaders("period=month").await, before);
    server.get("/v1/2048/leaderboard?period=1").await.problem(422, "invalid_request", "`week`");

    server.delete(&game).await;
    assert_eq!(leaders("").await, json!([before[1]]));
}

#[tokio::test]
async fn a_game_is_moving_only_after_a_move_and_until_it_ends_or_its_bot_is_stopped() {
    let server = Server::start();
    let (played, finished) =
        (server.create(json!({})).await, server.create(json!({ "size": 2 })).await);
    server.play_on(&finished, 100).await;
    let stopped = server.create(json!({ "size": 16, "bot": "random", "pace_ms": 10 })).await;
    server.state_when(&stopped, |state| state["move_count"] != 0).await;
    let state = server.amend(&stopped, json!({ "bot": null })).await.ok();
    assert_eq!(json!([state["bot"], state["stopped_bot"]]), json!([null, "random"]));
    server.post("/v1/2048/replays", server.replay(&stopped).await).await.game();
    let untouched = server.create(json!({})).await;
    server.amend(&untouched, json!({ "player": "Ada" })).await.ok();

    let moving = async || server.get("/v1/2048/games?status=moving").await.ok()["games"].take();
    let first = server.play_on(&played, 1).await;
    assert_eq!(moving().await, json!([first]));
    let taken_over = server.play_on(&stopped, 1).await;
    assert_eq!(taken_over.get("stopped_bot"), None);
    assert_eq!(moving().await, json!([taken_over, first]));
}

#[tokio::test]
async fn a_history_has_positions_that_the_game_stood_at() {
    let server = Server::start();
    let game = server.create(json!({ "size": 16 })).await;
    let history = async |count: usize| {
        server.get(&format!("{}/history?count={count}", game.path)).await.ok()["positions"].take()
    };
    let past = |state: &Value| {
        let position = json!({ "board": state["board"] });
        json!({ "move_count": state["move_count"], "score": state["score"], "over": false, "position": position })
    };
    let mut expected = vec![past(&game.first_state)];
    assert_eq!(history(5).await, json!(expected));
    // The last two are past a checkpoint.
    for _ in 0..4 {
        expected.push(past(&server.play_on(&game, 350).await));
    }
    assert_eq!(history(5).await, json!(expected));
}
