//! The routes of blocks.

use reqwest::Method;
use serde_json::{Value, json};

use crate::harness::{Game, Reply, Server};

const SLOT: [&str; 3] = ["##........", "#...######", "##.#######"];

impl Server {
    async fn ask(&self, route: &str, fields: Value) -> Reply {
        self.post(&format!("/v1/blocks/{route}"), fields).await
    }

    async fn offers(&self, game: &Game) -> Reply {
        Reply::to(self.as_owner(Method::GET, game, "/assist")).await
    }
}

#[tokio::test]
async fn a_position_is_asked_about_by_body_or_by_url() {
    let server = Server::start();
    let listed = server.ask("placements", json!({ "field": SLOT, "piece": "t" })).await.ok();
    let spin =
        listed["placements"].as_array().unwrap().iter().find(|one| one["lines"] == 2).unwrap();
    assert_eq!(
        json!([spin["piece"], spin["cells"], spin["spin"]]),
        json!(["T", [[1, 1], [2, 0], [2, 1], [3, 1]], "full"])
    );

    let query = json!({ "rules": { "height": 18 }, "field": listed["fumen"], "piece": "T", "queue": ["I", "O"], "nodes": 900 });
    let answer = server.ask("best-move", query.clone()).await.ok();
    assert_eq!(
        json!([answer["bot"], answer["depth"], answer["move"]]),
        json!(["features", 3, answer["moves"][0]])
    );
    let fields = query
        .as_object()
        .unwrap()
        .iter()
        .map(|(name, value)| (name, value.as_str().map_or(value.to_string(), String::from)));
    let url = form_urlencoded::Serializer::new(String::new()).extend_pairs(fields).finish();
    assert_eq!(
        server.get(&format!("/v1/blocks/best-move?{url}")).await.ok()["moves"],
        answer["moves"]
    );

    let results =
        server.ask("best-moves", json!({ "queries": [query, { "piece": "Q" }] })).await.ok();
    assert_eq!(
        json!([results["results"][0]["moves"], results["results"][1]["code"]]),
        json!([answer["moves"], "invalid_request"])
    );
    assert_eq!(
        server.get("/v1/blocks/rules").await.ok()["presets"]["classic"]["randomizer"],
        "reroll"
    );
}

#[tokio::test]
async fn bad_positions_get_a_clear_answer_on_every_route() {
    let server = Server::start();
    for route in ["placements", "best-move", "assist", "games"] {
        for (fields, code, words) in [
            (
                json!({ "piece": "T", "field": ["##........", "###"] }),
                "invalid_field",
                "row 2 has 3 cells",
            ),
            (
                json!({ "piece": "T", "field": vec!["#........."; 21], "rules": "research" }),
                "invalid_field",
                "room for 20",
            ),
            (json!({ "piece": "T", "field": "v115@9gF8" }), "invalid_field", "the fumen is broken"),
            (
                json!({ "piece": "Q" }),
                "invalid_request",
                "piece: \"Q\" is not one of the pieces I, O",
            ),
            (json!({ "piece": "T", "rules": { "width": 3 } }), "invalid_rules", "rules: width"),
        ] {
            server.ask(route, fields).await.problem(422, code, words);
        }
    }
    assert_eq!(server.get("/v1/blocks/games").await.ok()["games"], json!([]));

    let blocked = json!({ "piece": "T", "field": vec!["....#....."; 20] });
    let ask = async |route| server.ask(route, blocked.clone()).await;
    let (listed, answer) = (ask("placements").await.ok(), ask("best-move").await.ok());
    assert_eq!(
        json!([listed["placements"], listed["over"], answer["move"], answer["moves"]]),
        json!([[], true, null, []])
    );
    assert_eq!(ask("assist").await.ok()["offers"], json!([]));
    let game = ask("games").await.game();
    server.play(&game, json!({ "move": { "touch": [0, 0] } })).await.problem(
        409,
        "game_over",
        "over",
    );
}

#[tokio::test]
async fn a_game_takes_an_answer_as_its_move_and_refuses_an_illegal_one() {
    let server = Server::start();
    let game = server
        .ask("games", json!({ "field": SLOT, "piece": "O", "queue": "T", "can_hold": false }))
        .await
        .game();
    let spin = json!({ "cells": [[2, 0], [1, 1], [2, 1], [3, 1]], "use_hold": true });
    let refusal = server.play(&game, json!({ "move": spin })).await.problem(
        409,
        "illegal_move",
        "hold has been used",
    );
    assert_eq!(refusal["game"], game.first_state);
    for (action, words) in [
        (json!("left"), "`cells` or `touch`"),
        (json!({ "touch": [10, 0] }), "off the field"),
        (json!({ "touch": [1, 1], "use_hold": true }), "never uses hold"),
    ] {
        server.play(&game, json!({ "move": action })).await.problem(422, "invalid_request", words);
    }
    assert_eq!(server.state(&game).await, game.first_state);

    let game =
        server.ask("games", json!({ "field": SLOT, "piece": "O", "queue": "TS" })).await.game();
    let best = server.hint(&game, "depth=1").await.ok()["move"].take();
    let state = server.play(&game, json!({ "move": best })).await.ok();
    assert_eq!(
        json!([state["hold"], state["piece"], state["score"], state["lines"], state["field"]]),
        json!(["O", "S", 1200, 2, [SLOT[0]]])
    );
    assert_eq!(
        json!([state["last"]["cleared_rows"], state["last"]["inputs"]]),
        json!([[0, 1], best["inputs"]])
    );
    assert_eq!(state["queue"].as_array().unwrap().len(), 5);
}

#[tokio::test]
async fn a_touch_places_the_outline_that_was_shown_and_can_be_retried() {
    let mut server = Server::start();
    let game = server
        .ask("games", json!({ "assist": { "bot": "dt10", "nodes": 300, "count": 2 } }))
        .await
        .game();
    assert_eq!(game.first_state["assisted"], false);
    server.get(&format!("{}/assist", game.path)).await.problem(401, "missing_token", "token");
    let shown = server.offers(&game).await.ok();
    let outline = &shown["offers"][1]["cells"];

    let mut query = json!({ "bot": "dt10", "nodes": 300, "count": 2, "touch": outline[3] });
    ["piece", "queue"].into_iter().for_each(|name| query[name] = game.first_state[name].clone());
    let bare = server.ask("assist", query).await.ok();
    assert_eq!((&bare["offers"], &bare["touched"]), (&shown["offers"], &shown["offers"][1]));

    server.crash_and_restart();
    let touch = json!({ "move": { "touch": outline[3] }, "seq": shown["seq"] });
    let state = server.play(&game, touch.clone()).await.ok();
    assert_eq!(
        json!([state["last"]["cells"], state["assisted"], state["ranked"]]),
        json!([outline, true, true])
    );
    server.crash_and_restart();
    assert_eq!(server.play(&game, touch).await.ok(), state);
    server.play(&game, json!({ "move": { "touch": outline[0] }, "seq": 0 })).await.problem(
        409,
        "stale_seq",
        "at 1",
    );

    let (mut socket, _) = server.stream(&game).await;
    socket
        .send(
            json!({ "type": "move", "move": { "touch": [9, 19] }, "token": game.token })
                .to_string(),
        )
        .await;
    assert_eq!(socket.expect("move").await["seq"], 2);
}

#[tokio::test]
async fn people_assisted_play_and_bots_have_tables_of_their_own() {
    let server = Server::start();
    let create = async |fields| server.ask("games", fields).await.game();
    let (unaided, by_touch) = (
        create(json!({ "rules": "sz" })).await,
        create(json!({ "rules": "sz", "assist": { "bot": "random" } })).await,
    );
    let by_bot = create(json!({ "rules": "sz", "bot": "random", "pace_ms": 0 })).await;
    let mut state = unaided.first_state.clone();
    while state["over"] == false {
        let listed = server
            .ask(
                "placements",
                json!({ "rules": "sz", "field": state["field"], "piece": state["piece"] }),
            )
            .await
            .ok();
        state = server.play(&unaided, json!({ "move": listed["placements"][0] })).await.ok();
    }
    while server.play(&by_touch, json!({ "move": { "touch": [0, 19] } })).await.ok()["over"]
        == false
    {}
    server.state_when(&by_bot, |state| state["over"] == true).await;

    let board = server.get("/v1/blocks/leaderboard?preset=sz").await.ok();
    let tables = board["tables"]
        .as_array()
        .unwrap()
        .iter()
        .map(|table| json!([table["players"], table["games"][0]["id"]]));
    let expected = [("people", unaided), ("assisted", by_touch), ("bot", by_bot)]
        .map(|(players, game)| json!([players, game.first_state["id"]]));
    assert_eq!(tables.collect::<Vec<_>>(), expected);
    for unranked in [
        json!({ "rules": { "height": 19 } }),
        json!({ "piece": "I" }),
        json!({ "field": SLOT }),
        json!({ "level": 2 }),
        json!({ "hold": "I" }),
    ] {
        assert_eq!(create(unranked).await.first_state["ranked"], false);
    }
}

#[tokio::test]
async fn an_operator_can_turn_assist_off() {
    let server = Server::with(&["--no-assist"]);
    let game = server.ask("games", json!({})).await.game();
    server.ask("assist", json!({ "piece": "T" })).await.problem(403, "feature_disabled", "assist");
    server.offers(&game).await.problem(403, "feature_disabled", "assist");
    server.play(&game, json!({ "move": { "touch": [0, 0] } })).await.problem(
        403,
        "feature_disabled",
        "assist",
    );
    assert_eq!(server.state(&game).await, game.first_state);
}

/// If this fails, mend the code and not the file.
#[tokio::test]
async fn a_replay_of_version_1_is_imported_and_a_wrong_one_is_refused() {
    let server = Server::start();
    let replay: Value =
        serde_json::from_str(include_str!("../data/blocks-replay-v1.json")).unwrap();
    let game = server.ask("replays", replay.clone()).await.game();
    assert_eq!(server.replay(&game).await, replay);
    let last = replay["steps"].as_array().unwrap().last().unwrap();
    server.undo(&game, json!({})).await.ok();
    let without_touch =
        server.play(&game, json!({ "move": { "cells": last["move"]["cells"] } })).await.ok();
    assert_eq!(
        (last["move"]["touch"].is_array(), &without_touch["queue"]),
        (true, &game.first_state["queue"])
    );
    for (place, wrong, words) in [
        ("/steps/3/move/cells/0/1", json!(30), "step 4"),
        ("/steps/3/drawn", replay["steps"][1]["drawn"].clone(), "this bag has given"),
        ("/steps/3/drawn", json!([]), "this move draws 1"),
        ("/start/queue", json!([]), "the rules show 5"),
    ] {
        let mut replay = replay.clone();
        *replay.pointer_mut(place).unwrap() = wrong;
        server.ask("replays", replay).await.problem(422, "invalid_request", words);
    }
    server.post("/v1/2048/replays", replay).await.problem(422, "invalid_request", "not of 2048");
}

#[tokio::test]
async fn a_perfect_clear_is_found_and_a_game_takes_its_moves_as_they_are() {
    let server = Server::start();
    let field = "####....##/####...###/####..####/####...###";
    let position = json!({ "rules": "versus", "field": field, "piece": "T", "queue": "IOS" });
    let found = server.ask("perfect-clear", position.clone()).await.ok();
    let (game, mut state) = (server.ask("games", position).await.game(), Value::Null);
    for planned in found["solutions"][0]["moves"].as_array().unwrap() {
        state = server.play(&game, json!({ "move": planned })).await.ok();
        assert_eq!(
            json!([state["field"], state["last"]["attack"]]),
            json!([planned["field"], planned["attack"]])
        );
    }
    assert!(state["field"] == json!([]) && state["attack"].as_u64() >= Some(10), "{state}");

    let none = server
        .ask("perfect-clear", json!({ "field": field, "piece": "S", "queue": "ZOL" }))
        .await
        .ok();
    assert_eq!(json!([none["solutions"], none["complete"]]), json!([[], true]));
    let all = server.ask("perfect-clear", json!({ "field": field, "pattern": "*p4" })).await.ok();
    assert_eq!(json!([all["solvable"], all["share"]]), json!([514, 514.0 / 840.0]));
    let cut =
        server.ask("perfect-clear", json!({ "pattern": "*!,T,I,O", "time_ms": 5 })).await.ok();
    assert_eq!(json!([cut["complete"], cut["share"]]), json!([false, null]));
}

#[tokio::test]
async fn a_move_says_its_attack_and_on_request_its_field() {
    let server = Server::start();
    let mut query = json!({ "rules": "versus", "field": SLOT, "piece": "T", "back_to_back": true, "incoming": 3 });
    let plain = server.ask("best-move", query.clone()).await.ok();
    assert_eq!(
        json!([plain["move"]["attack"], plain["move"]["field"], plain["field"]]),
        json!([5, null, SLOT])
    );
    query["with_fields"] = true.into();
    assert_eq!(server.ask("best-move", query).await.ok()["move"]["field"], json!(["##........"]));
}

#[tokio::test]
async fn a_game_under_garbage_is_undone_alike_and_outlives_a_restart() {
    let mut server = Server::start();
    let rules = json!({ "preset": "versus", "garbage": { "chance": 1, "rows": [1] } });
    let game = server.ask("games", json!({ "rules": rules })).await.game();
    let state = server.play_on(&game, 4).await;
    let mut steps = server.replay(&game).await["steps"].take();
    assert_eq!(json!([steps[0]["received"], state["ranked"]]), json!([1, false]));
    assert!(steps[1]["holes"][0].is_number(), "two pieces clear no row: {steps}");
    let last = steps[3]["move"].take();
    server.undo(&game, json!({})).await.ok();
    server.crash_and_restart();
    assert_eq!(server.play(&game, json!({ "move": last })).await.ok()["field"], state["field"]);
}

#[tokio::test]
async fn a_game_exports_as_a_fumen_whose_pages_read_back() {
    let server = Server::start();
    let game = server.ask("games", json!({})).await.game();
    let third = server.play_on(&game, 3).await;
    server.play_on(&game, 2).await;
    for (query, moves, page) in [("", 5, 4), ("?after=2", 3, 2)] {
        let pages = server.get(&format!("{}/fumen{query}", game.path)).await.ok();
        let read =
            server.ask("position", json!({ "field": pages["fumen"], "page": page })).await.ok();
        assert_eq!(json!([pages["moves"], read["field"]]), json!([moves, third["field"]]));
    }
    let challenge = server.new_challenge("blocks", json!({})).await;
    let hidden = server.enter(&challenge, json!({})).await.game();
    server.get(&format!("{}/fumen", hidden.path)).await.problem(403, "game_hidden", "");
}

#[tokio::test]
async fn rules_are_checked_and_given_in_full() {
    let server = Server::start();
    let rules = json!({ "preset": "classic", "width": 6 });
    let checked = server.ask("rules", json!({ "rules": rules })).await.ok();
    assert_eq!(json!([checked["rules"]["width"], checked["rules"]["previews"]]), json!([6, 1]));
    for (rules, words) in [
        (json!({ "scoring": { "combo": -1 } }), "rules: scoring.combo"),
        (json!({ "widht": 6 }), "widht"),
        (json!("{\"width\": "), "not JSON"),
    ] {
        server.ask("rules", json!({ "rules": rules })).await.problem(422, "invalid_rules", words);
    }
}

#[tokio::test]
async fn the_frames_of_a_replay_have_each_moves_points_and_make_no_game() {
    let server = Server::start();
    let mut replay: Value =
        serde_json::from_str(include_str!("../data/blocks-replay-v1.json")).unwrap();
    let answer = server.ask("frames", replay.clone()).await.ok();
    let frames = answer["frames"].as_array().unwrap();
    assert_eq!(frames.len(), replay["steps"].as_array().unwrap().len() + 1);
    assert!(frames[0]["last"].is_null());
    let points = frames[1..].iter().flat_map(|own| own["last"]["points"].as_object().unwrap());
    let score: u64 = points.map(|(_, points)| points.as_u64().unwrap()).sum();
    assert!(score > 0 && frames[frames.len() - 1]["score"] == score);
    assert_eq!(replay["result"]["score"], score);
    assert_eq!(server.get("/v1/blocks/games").await.ok()["games"], json!([]));

    let step = replay["steps"][0].clone();
    replay["steps"][1] = step.clone();
    server.ask("frames", replay.clone()).await.problem(422, "invalid_request", "step 2");
    replay["steps"] = json!(vec![step; 2_001]);
    server.ask("frames", replay).await.problem(413, "too_large", "2000");
}
