//! Best moves: single, batched and as a letter; budgets; and the pool behind them.

use serde_json::{Value, json};

use crate::harness::{MIDGAME, Server};

fn timeless(mut answer: Value) -> Value {
    assert!(answer["elapsed_ms"].take().is_number(), "{answer}");
    answer
}

#[tokio::test]
async fn an_answer_ranks_every_legal_move() {
    let server = Server::start();
    let query = json!({ "board": [[2, 2, 0], [0, 0, 0]], "bot": "snake", "depth": 1 });
    let expected = json!({
        "move": "left", "bot": "snake", "unit": "snake", "depth": 1, "complete": true, "nodes": 3, "elapsed_ms": null, "target": 2048,
        "moves": [
            { "move": "left", "value": 4.0, "chance": 0.0, "gained": 4, "board": [[4, 0, 0], [0, 0, 0]] },
            { "move": "right", "value": 0.0, "chance": 0.0, "gained": 4, "board": [[0, 0, 4], [0, 0, 0]] },
            { "move": "down", "value": 0.0, "chance": 0.0, "gained": 0, "board": [[0, 0, 0], [2, 2, 0]] },
        ],
    });
    assert_eq!(timeless(server.best_move(query).await.ok()), expected);

    let dead = server.best_move(json!({ "board": "2,4/4,2" })).await.ok();
    assert_eq!(
        (&dead["move"], &dead["moves"], &dead["bot"]),
        (&Value::Null, &json!([]), &json!("exact"))
    );
}

#[tokio::test]
async fn a_url_takes_the_same_fields_as_a_body() {
    let server = Server::start();
    let board = json!([[2, 4, 0, 0], [0, 0, 0, 0], [0, 0, 0, 0], [8, 0, 0, 2]]);
    let expected = timeless(
        server.best_move(json!({ "board": board, "depth": 2, "four_probability": 0.5 })).await.ok(),
    );
    for written in [
        "board=2,4,0,0/0,0,0,0/0,0,0,0/8,0,0,2".to_owned(),
        format!("board={board}"),
        "board=1200000000003001&format=hex".to_owned(),
        "board=0x1003000000000021&format=bitboard".to_owned(),
    ] {
        let answer = server
            .get(&format!("/v1/2048/best-move?{written}&depth=2&four_probability=0.5"))
            .await
            .ok();
        assert_eq!(timeless(answer), expected, "{written}");
    }
    assert_ne!(
        timeless(server.best_move(json!({ "board": board, "depth": 2 })).await.ok()),
        expected
    );
}

#[tokio::test]
async fn every_general_bot_answers_on_any_board_and_repeats_itself() {
    let server = Server::start();
    let bots = server.get("/v1/2048/bots").await.ok()["bots"].take();
    let names: Vec<_> =
        bots.as_array().unwrap().iter().map(|bot| bot["name"].as_str().unwrap()).collect();
    assert_eq!(names, ["random", "empties", "snake", "heuristic", "learned", "exact", "auto"]);

    let mut largest = vec![vec![0_u64; 16]; 16];
    largest[3][5] = 1 << 40;
    for bot in names.into_iter().filter(|name| !["learned", "exact"].contains(name)) {
        for board in [
            json!(MIDGAME),
            json!("2,2/0,4"),
            json!("65536,32768,32768,2,0/0,0,4,0,0"),
            json!(largest),
        ] {
            for budget in [json!({}), json!({ "depth": 2 }), json!({ "nodes": 5000 })] {
                let mut query = budget;
                (query["board"], query["bot"]) = (board.clone(), bot.into());
                let answer = timeless(server.best_move(query.clone()).await.ok());
                assert!(
                    answer["move"].is_string() && answer["complete"] == true,
                    "{query}: {answer}"
                );
                assert_eq!(timeless(server.best_move(query).await.ok()), answer);
            }
        }
    }
}

#[tokio::test]
async fn a_batch_answers_in_order_with_problems_in_place() {
    let server = Server::start();
    let slow = json!({ "board": MIDGAME, "depth": 4 });
    let queries =
        json!([slow, { "board": "2,6/0,64" }, "no query", { "board": "2,4/0,0", "depth": 1 }]);
    let mut results = server.post("/v1/2048/best-moves", json!({ "queries": queries })).await.ok()
        ["results"]
        .take();
    assert_eq!(timeless(results[0].take()), timeless(server.best_move(slow).await.ok()));
    assert_eq!(
        [&results[1]["code"], &results[2]["code"], &results[3]["move"]],
        ["invalid_board", "invalid_request", "down"]
    );

    let batch =
        |count| json!({ "queries": vec![json!({ "board": "2,4/0,0", "depth": 1 }); count] });
    let full = server.post("/v1/2048/best-moves", batch(1000)).await.ok();
    assert!(
        full["results"]
            .as_array()
            .is_some_and(|all| all.len() == 1000 && all.iter().all(|one| one["move"] == "down"))
    );
    server.post("/v1/2048/best-moves", batch(1001)).await.problem(413, "too_large", "at most 1000");
}

#[tokio::test]
async fn macroxues_front_ends_get_one_letter() {
    let server = Server::start();
    let letter = async |board| server.get(&format!("/move?board={board}")).await;
    let reply = letter("EDC1BA9187650000").await;
    assert!(reply.headers["content-type"].to_str().unwrap().starts_with("text/plain"));
    assert!(["u", "d"].contains(&reply.ok().as_str().unwrap()));
    assert_eq!(letter("1212212112120000").await.ok(), "d");
    assert_eq!(letter("0000121221211212").await.ok(), "u");
    assert_eq!(letter("1210212012102120").await.ok(), "r");
    assert_eq!(letter("0121021201210212").await.ok(), "l");
    assert_eq!(letter("1212212112122121").await.ok(), "g");
    letter("1212").await.problem(422, "invalid_board", "16 hex digits, not 4");
}

#[tokio::test]
async fn the_time_limit_ends_any_search() {
    let server = Server::with(&["--max-search-ms", "50"]);
    for bot in ["heuristic", "empties"] {
        let cut = server.best_move(json!({ "board": MIDGAME, "bot": bot, "depth": 64 })).await.ok();
        assert!(
            cut["complete"] == false && cut["depth"].as_u64() < Some(64) && cut["move"].is_string(),
            "{cut}"
        );
    }
    let timed = server.best_move(json!({ "board": MIDGAME, "time_ms": 50 })).await.ok();
    assert!(timed["complete"] == true && timed["elapsed_ms"].as_f64() >= Some(45.0), "{timed}");
    server.best_move(json!({ "board": MIDGAME, "time_ms": 51 })).await.problem(
        422,
        "invalid_request",
        "limit of 50",
    );
}

#[tokio::test]
async fn each_query_of_a_batch_gets_its_whole_budget_or_is_told_to_come_again() {
    let server = Server::with(&["--max-search-ms", "1000", "--workers", "2"]);
    for budget in
        [json!({ "board": MIDGAME, "depth": 5 }), json!({ "board": MIDGAME, "time_ms": 50 })]
    {
        let endless = json!({ "board": MIDGAME, "depth": 64 });
        let queries = [vec![budget.clone(); 300], vec![endless]].concat();
        let results = server.post("/v1/2048/best-moves", json!({ "queries": queries })).await.ok();
        let results = results["results"].as_array().unwrap();
        assert_eq!((results.len(), &results[300]["code"]), (301, &json!("overloaded")));
        for result in results {
            let is_whole = result["complete"] == true
                && (result["depth"] == budget["depth"]
                    || result["elapsed_ms"].as_f64() >= Some(45.0) && budget["depth"].is_null());
            let detail = result["detail"].as_str().unwrap_or_default();
            assert!(is_whole || detail.contains("send it again"), "{result}");
        }
    }
}

#[tokio::test]
async fn busy_workers_hold_nothing_up_and_a_hang_up_frees_them() {
    let server = Server::with(&["--workers", "1", "--max-search-ms", "3600000"]);
    let hogs = [server.endless_search().await, server.endless_search().await];
    server.until_searches(2).await;

    assert_eq!(server.get("/healthz").await.ok()["status"], "ok");
    assert_eq!(server.play_on(&server.create(json!({})).await, 3).await["move_count"], 3);
    for budget in ["depth", "time_ms"] {
        assert_eq!(
            server.best_move(json!({ "board": MIDGAME, budget: 3 })).await.ok()["complete"],
            true
        );
    }
    server.until_searches(2).await;
    drop(hogs);
    server.until_searches(0).await;
}

#[tokio::test]
async fn a_full_queue_sheds_load_and_a_refused_hint_costs_no_rank() {
    let server = Server::with(&["--max-searches", "1", "--max-search-ms", "3600000"]);
    let _hog = server.endless_search().await;
    server.until_searches(1).await;
    let reply = server.get("/v1/2048/best-move?board=2,2/0,0").await;
    assert_eq!(reply.headers["retry-after"], "1");
    reply.problem(503, "overloaded", "too many searches");

    let game = server.create(json!({})).await;
    server.hint(&game, "").await.problem(503, "overloaded", "too many searches");
    assert_eq!(server.state(&game).await["ranked"], true);
}
