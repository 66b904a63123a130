//! Challenges: equal chance, one attempt that counts, and nothing shown too early.

use std::time::Duration;

use futures_util::future::join_all;
use jiff::Timestamp;
use reqwest::Method;
use serde_json::{Value, json};

use crate::harness::{Postgres, Reply, Server, column, eventually};

/// Rules under which a game is over within a few dozen moves.
fn short_games() -> [(&'static str, Value); 2] {
    [("2048", json!({ "size": 3 })), ("blocks", json!({ "rules": { "max_pieces": 12 } }))]
}

async fn compete(one: &Server, other: &Server) {
    for (game, rules) in short_games() {
        let challenge = one.new_challenge(game, rules).await;
        let (ada, bob) = (one.new_player("Ada").await, one.new_player("Bob").await);
        let joins =
            join_all([one, other, one, other].map(|node| node.join(&challenge, &ada))).await;
        let joins: Vec<_> = joins.into_iter().map(Reply::game).collect();
        assert!(joins.iter().all(|own| own.path == joins[0].path), "one player has one game");
        let (first, second) = (&joins[0], other.join(&challenge, &bob).await.game());
        let end = one.play_on(first, 1000).await;
        other.play_on(&second, 5).await;
        let steps = one.replay(first).await["steps"].take();
        assert_eq!(other.replay(&second).await["steps"], json!(steps.as_array().unwrap()[..5]));

        let practice = other.join(&challenge, &ada).await.game();
        assert_eq!(json!([end["ranked"], practice.first_state["ranked"]]), json!([true, false]));
        assert_eq!(other.play_on(&practice, 1000).await["score"], end["score"]);
        one.delete(&second).await;
        assert_eq!(one.join(&challenge, &bob).await.game().first_state["ranked"], false);

        let read = other.get_as(&bob, &challenge.path).await.ok();
        assert_eq!(column(&read["standings"], "player"), json!(["Ada", null]));
        assert_eq!(column(&read["standings"], "move_count"), json!([end["move_count"], 5]));
        assert_eq!(
            json!([read["entrants"], read["own"]["rank"], read["open"]]),
            json!([2, 2, true])
        );
        assert_eq!(one.get(&format!("/v1/{game}/leaderboard")).await.ok()["tables"], json!([]));
    }

    let challenge = one.new_challenge("2048", json!({ "seats": 3 })).await;
    let joins =
        join_all([one, other].repeat(5).into_iter().map(|node| node.enter(&challenge, json!({}))))
            .await;
    let (seated, refused): (Vec<_>, Vec<_>) = joins.into_iter().partition(|own| own.status == 201);
    assert_eq!(
        (seated.len(), column(&one.standings(&challenge).await, "seat")),
        (3, json!([1, 2, 3]))
    );
    refused.into_iter().for_each(|own| _ = own.problem(409, "challenge_closed", "every seat"));

    let dailies = join_all([one, other].map(|node| node.get("/v1/blocks/challenges/daily"))).await;
    assert_eq!(dailies[0].body, dailies[1].body);
}

#[tokio::test]
async fn everyone_meets_the_same_chance_and_a_first_attempt_counts() {
    let server = Server::start();
    compete(&server, &server).await;
}

#[tokio::test]
#[ignore = "needs PostgreSQL"]
async fn a_challenge_is_the_same_on_every_node() {
    let database = Postgres::fresh();
    compete(&Server::on(&database.url(), &[]), &Server::on(&database.url(), &[])).await;
}

#[tokio::test]
async fn an_entrant_gets_no_help_and_chooses_no_rules() {
    let server = Server::start();
    let challenge = server.new_challenge("blocks", json!({})).await;
    let game = server.enter(&challenge, json!({})).await.game();
    let state = server.play_on(&game, 1).await;
    for (refusal, what) in [
        (server.undo(&game, json!({})).await, "undo"),
        (server.hint(&game, "").await, "hint"),
        (Reply::to(server.as_owner(Method::GET, &game, "/assist")).await, "assist"),
        (server.play(&game, json!({ "move": { "touch": [0, 0] } })).await, "assist"),
        (server.amend(&game, json!({ "bot": "auto" })).await, "handover"),
    ] {
        refusal.problem(403, "forbidden_in_challenge", what);
    }
    assert_eq!(server.state(&game).await, state);

    for fields in [json!({ "seed": 1 }), json!({ "rules": "sz" })] {
        server.enter(&challenge, fields).await.problem(
            422,
            "invalid_request",
            "with a `challenge`",
        );
    }
    for (fields, words) in [
        (json!({ "seed": 1 }), "unknown field"),
        (json!({ "closes_at": "2020-01-01T00:00:00Z" }), "has passed"),
        (json!({ "closes_at": "noon" }), "closes_at"),
        (json!({ "seats": 251 }), "seats"),
    ] {
        server.post("/v1/2048/challenges", fields).await.problem(422, "invalid_request", words);
    }
    let assisted = json!({ "assist": { "model": "a".repeat(64) } });
    server.post("/v1/blocks/challenges", assisted).await.problem(
        422,
        "invalid_request",
        "no assist",
    );
    server.post("/v1/2048/games", json!({ "challenge": challenge.id })).await.problem(
        404,
        "not_found",
        "challenge",
    );
}

#[tokio::test]
async fn no_route_shows_an_entrant_a_game_that_is_further_on() {
    let server = Server::start();
    for (game, mut rules) in short_games() {
        rules["seats"] = 3.into();
        let challenge = server.new_challenge(game, rules).await;
        let (ada, bob) = (server.new_player("Ada").await, server.new_player("Bob").await);
        let enter_bot = || {
            let request = server.as_player(&bob, Method::POST, &challenge.games);
            let fields = json!({ "challenge": challenge.id, "bot": "random", "pace_ms": 0 });
            Reply::to(request.header("idempotency-key", game.repeat(6)).json(&fields))
        };
        let (bot, ahead) = (enter_bot().await.game(), server.join(&challenge, &ada).await.game());
        let behind = server.join(&challenge, &bob).await.game();
        let state = server.play_on(&ahead, 3).await;
        let bots = format!("{}?players=bots", challenge.path);
        eventually("the bot ends", async || {
            (server.get(&bots).await.ok()["standings"][0]["over"] == true).then_some(())
        })
        .await;

        for (path, token) in
            [(&ahead.path, &bob.token), (&ahead.path, &behind.token), (&bot.path, &bot.token)]
        {
            for tail in ["", "/replay", "/history"] {
                let request = server.request(Method::GET, &format!("{path}{tail}"));
                Reply::to(request.bearer_auth(token)).await.problem(403, "game_hidden", "");
            }
            let socket = server.try_socket(&format!("{path}/stream?token={token}"), None).await;
            assert_eq!(socket.err().unwrap()["code"], "game_hidden");
        }
        let review = json!({ "kind": "review", "game": game, "game_id": state["id"] });
        server.post("/v1/jobs", review).await.problem(403, "game_hidden", "");
        let action = json!({ "move": server.some_move(&bot.first_state).await, "seq": 0 });
        for refusal in [server.play(&bot, action).await, server.amend(&bot, json!({})).await] {
            assert_eq!(refusal.problem(403, "forbidden_in_challenge", "bot").get("game"), None);
        }
        assert_eq!(enter_bot().await.game().first_state, bot.first_state);
        for status in ["", "status=live", "status=moving", "status=over"] {
            assert_eq!(
                server.get(&format!("{}?{status}", challenge.games)).await.ok()["games"],
                json!([])
            );
        }
        let own = server.get_as(&bob, &format!("{}/games", bob.path)).await.ok();
        assert_eq!(column(&own["games"], "move_count"), json!([0]));
        let mut socket = server.socket(&format!("{}/stream?token={}", ahead.path, ada.token)).await;
        assert_eq!(socket.expect("snapshot").await, state);

        server.play_on(&behind, 1000).await;
        server.get(&bot.path).await.problem(403, "game_hidden", "");
        let end = server.play_on(&ahead, 1000).await;
        assert_eq!(server.get(&ahead.path).await.ok(), end);
        assert_eq!(server.get(&bot.path).await.ok()["over"], true);
        assert_eq!(server.get(&challenge.path).await.ok()["open"], false);
    }
}

async fn close(server: &Server) {
    // On a busy machine, the first tries may close before the game has begun.
    let mut open_for = Duration::from_secs(1);
    let ada = server.new_player("Ada").await;
    let (challenge, game) = eventually("a move is made in time", async || {
        open_for *= 2;
        let challenge =
            server.new_challenge("2048", json!({ "closes_at": Timestamp::now() + open_for })).await;
        let game =
            Some(server.join(&challenge, &ada).await).filter(|own| own.status == 201)?.game();
        server.play_on(&game, 1).await;
        (server.standings(&challenge).await[0]["move_count"] == 1).then_some((challenge, game))
    })
    .await;
    eventually("it closes", async || {
        (server.get(&challenge.path).await.ok()["open"] == false).then_some(())
    })
    .await;
    server.enter(&challenge, json!({})).await.problem(409, "challenge_closed", "has closed");
    assert_eq!(server.join(&challenge, &ada).await.game().path, game.path);
    let later = server.play_on(&game, 2).await;
    assert_eq!(server.get(&game.path).await.ok(), later);
    assert_eq!(column(&server.standings(&challenge).await, "move_count"), json!([1]));
}

#[tokio::test]
async fn at_closing_time_the_standings_freeze_and_the_games_are_shown() {
    close(&Server::start()).await;
}

#[tokio::test]
#[ignore = "needs PostgreSQL"]
async fn they_freeze_in_postgres_too() {
    let database = Postgres::fresh();
    close(&Server::on(&database.url(), &[])).await;
}

#[tokio::test]
async fn the_daily_challenge_is_todays_by_utc_and_outlives_a_restart() {
    let mut server = Server::start();
    let daily = server.get("/v1/2048/challenges/daily").await.ok();
    let time = |name: &str| daily[name].as_str().unwrap();
    let (date, closes) = (time("date"), time("closes_at").parse::<Timestamp>().unwrap());
    assert!(time("created_at").starts_with(date));
    assert_eq!((closes - Duration::from_secs(86_400)).to_string(), format!("{date}T00:00:00Z"));
    let game = server.create(json!({ "challenge": "daily" })).await;
    assert_eq!(game.first_state["challenge"], daily["id"]);
    server.crash_and_restart();
    assert_eq!(server.get(&format!("/v1/2048/challenges/{date}")).await.ok()["entrants"], 1);
    for absent in ["2020-01-01", "9999-01-01", "weekly"] {
        server.get(&format!("/v1/2048/challenges/{absent}")).await.problem(
            404,
            "not_found",
            "challenge",
        );
    }

    let from_elsewhere = |path: &str| {
        Reply::to(server.request(Method::GET, path).header("origin", "https://other.example"))
    };
    from_elsewhere("/v1/2048/challenges/daily").await.problem(
        403,
        "forbidden_origin",
        "--cors-origin",
    );
    from_elsewhere(&server.new_challenge("2048", json!({})).await.path).await.ok();
}

#[tokio::test]
async fn new_players_and_challenges_are_rationed_in_public() {
    for route in ["/v1/players", "/v1/blocks/challenges"] {
        let server = Server::with(&["--public", "--storage-rate", "4"]);
        let mut statuses = Vec::new();
        for _ in 0..12 {
            statuses.push(server.post(route, json!({})).await.status);
        }
        assert_eq!((statuses[0], statuses[11]), (201, 429), "{route}");
    }
}
