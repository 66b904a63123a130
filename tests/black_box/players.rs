//! Players, and the games that belong to them.

use reqwest::Method;
use serde_json::{Value, json};

use crate::harness::{Game, Player, Postgres, Reply, Server, column};

const GAMES: &str = "/v1/2048/games";

/// `home` and `away` stand for two devices.
async fn keep_games(home: &Server, away: &Server) {
    let (ada, bob) = (home.new_player("Ada").await, home.new_player("Bob").await);
    let tiles = home.post_as(&ada, GAMES, json!({})).await.game();
    home.post_as(&ada, "/v1/blocks/games", json!({ "player": "A." })).await.game();
    let mut scores = Vec::new();
    for _ in 0..3 {
        let small = home.post_as(&ada, GAMES, json!({ "size": 2 })).await.game();
        scores.push(home.play_on(&small, 100).await["score"].as_u64());
    }
    let by_bot = json!({ "size": 3, "bot": "random", "pace_ms": 0 });
    let by_bot = home.post_as(&ada, GAMES, by_bot).await.game();
    assert_eq!(
        home.state_when(&by_bot, |state| state["over"] == true).await["player"],
        Value::Null
    );
    home.post_as(&bob, GAMES, json!({})).await.game();
    home.create(json!({ "player": "Ada" })).await;

    let list =
        async |query: &str| away.get_as(&ada, &format!("{}/games?{query}", ada.path)).await.ok();
    let live = list("status=live").await["games"].take();
    assert_eq!(column(&live, "game"), json!(["blocks", "2048"]));
    assert_eq!(column(&live, "player"), json!(["A.", "Ada"]));
    assert_eq!(live[1]["token"], tiles.token);
    let next = list("limit=4").await["next"].take();
    assert_eq!(list(&format!("cursor={}", next.as_str().unwrap())).await["games"], live);
    let bests = away.get_as(&ada, "/v1/players/me").await.ok()["bests"].take();
    assert_eq!(column(&bests, "preset"), json!(["2x2"]));
    assert_eq!(bests[0]["score"].as_u64(), scores.into_iter().max().unwrap());

    let with = |player: &Player| Game {
        path: tiles.path.clone(),
        token: player.token.clone(),
        first_state: Value::Null,
    };
    away.amend(&with(&bob), json!({})).await.problem(403, "wrong_token", "nor its player's");
    assert_eq!(away.play_on(&with(&ada), 1).await["move_count"], 1);
    away.amend(&with(&ada), json!({ "title": "Lunch" })).await.ok();
    assert_eq!(home.state(&tiles).await["title"], "Lunch");
    away.delete(&with(&ada)).await;
    assert_eq!(list("status=live").await["games"], json!([live[0]]));
}

#[tokio::test]
async fn a_player_lists_resumes_renames_and_deletes_their_games_and_sees_their_bests() {
    let server = Server::start();
    keep_games(&server, &server).await;
}

#[tokio::test]
#[ignore = "needs PostgreSQL"]
async fn a_player_does_so_on_any_node() {
    let database = Postgres::fresh();
    keep_games(&Server::on(&database.url(), &[]), &Server::on(&database.url(), &[])).await;
}

#[tokio::test]
async fn only_a_players_own_token_opens_their_routes_or_makes_their_games() {
    let server = Server::start();
    let (ada, bob) = (server.new_player("Ada").await, server.new_player("Bob").await);
    server.get(&ada.path).await.problem(401, "missing_token", "the player's token");
    server.get_as(&bob, &ada.path).await.problem(403, "wrong_token", "another player's");
    let spliced = format!("{}{}", &ada.token[..32], &bob.token[32..]);
    for token in [spliced, ada.token[1..].into()] {
        let stranger = Player { path: String::new(), token };
        server.get_as(&stranger, &ada.path).await.problem(403, "wrong_token", "any player");
        server.post_as(&stranger, GAMES, json!({})).await.problem(403, "wrong_token", "any player");
    }
    let game = server.create(json!({})).await;
    for unrelated in [&game.token, "null", &"eyJhbGciOi.".repeat(12)] {
        Reply::to(server.request(Method::POST, GAMES).bearer_auth(unrelated)).await.game();
    }

    let create = |player| {
        Reply::to(
            server.as_player(player, Method::POST, GAMES).header("idempotency-key", "k".repeat(22)),
        )
    };
    assert_eq!(create(&ada).await.game().path, create(&ada).await.game().path);
    create(&bob).await.problem(422, "idempotency_conflict", "");
}

#[tokio::test]
async fn a_players_finished_game_stays_as_it_ended_and_a_copy_plays_on() {
    let server = Server::with(&["--public"]);
    let ada = server.new_player("Ada").await;
    let game = server.post_as(&ada, GAMES, json!({ "size": 2 })).await.game();
    let end = server.play_on(&game, 100).await;
    server.undo(&game, json!({})).await.problem(409, "game_over", "importing its replay");
    server.amend(&game, json!({ "player": "Bob" })).await.problem(
        409,
        "game_over",
        "result stands",
    );
    let rename = server.as_player(&ada, Method::PATCH, &ada.path).json(&json!({ "name": "Bob" }));
    assert_eq!(Reply::to(rename).await.ok()["name"], "Bob");
    assert_eq!(server.post_as(&ada, GAMES, json!({})).await.game().first_state["player"], "Bob");

    let copy = server.post_as(&ada, "/v1/2048/replays", server.replay(&game).await).await.game();
    assert_eq!(server.undo(&copy, json!({})).await.ok()["over"], false);
    assert_eq!(server.state(&game).await, end);
    let review = json!({ "kind": "review", "game": "2048", "game_id": end["id"] });
    assert_eq!(server.post_as(&ada, "/v1/jobs", review).await.status, 202);
}
