//! Best moves and hints over WebSockets.

use serde_json::{Value, json};

use crate::harness::{MIDGAME, Server, Socket};

async fn send(socket: &mut Socket, message: Value) {
    socket.send(message.to_string()).await;
}

/// The next frame that is not of a depth.
async fn outcome(socket: &mut Socket) -> Value {
    loop {
        let frame = socket.frame().await;
        if frame["type"] != "depth" {
            return frame;
        }
    }
}

#[tokio::test]
async fn each_depth_comes_as_the_route_would_answer_it_and_then_the_answer() {
    let server = Server::start();
    for (game, mut query) in
        [("2048", json!({ "board": MIDGAME })), ("blocks", json!({ "piece": "T", "queue": "IO" }))]
    {
        let (mut socket, mut message) =
            (server.socket(&format!("/v1/{game}/solver")).await, query.clone());
        (message["id"], message["depth"]) = (json!("a"), json!(3));
        send(&mut socket, message).await;
        for (kind, depth) in [("depth", 1), ("depth", 2), ("depth", 3), ("answer", 3)] {
            query["depth"] = json!(depth);
            let (frame, answer) = (
                socket.frame().await,
                server.post(&format!("/v1/{game}/best-move"), query.clone()).await.ok(),
            );
            assert_eq!(
                json!([frame["type"], frame["id"], frame["depth"], frame["complete"]]),
                json!([kind, "a", depth, kind == "answer"])
            );
            assert_eq!(frame["moves"], answer["moves"]);
        }
    }
}

#[tokio::test]
async fn a_query_ends_at_a_cancel_or_a_hang_up_and_holds_up_no_other() {
    let server = Server::with(&["--max-search-ms", "600000"]);
    let mut socket = server.socket("/v1/2048/solver").await;
    let endless = json!({ "id": 1, "board": MIDGAME, "depth": 64 });
    for message in [&endless, &endless, &json!({ "id": 2, "board": "2,2/0,0" })] {
        send(&mut socket, message.clone()).await;
    }
    assert!(
        outcome(&mut socket).await["problem"]["detail"].as_str().unwrap().contains("unfinished")
    );
    assert_eq!(outcome(&mut socket).await["id"], 2);
    send(&mut socket, json!({ "type": "cancel", "id": 1 })).await;
    assert_eq!(outcome(&mut socket).await, json!({ "type": "cancelled", "id": 1 }));
    server.until_searches(0).await;

    send(&mut socket, endless).await;
    assert_eq!(socket.frame().await["depth"], 1, "nothing follows a cancelled frame");
    drop(socket);
    server.until_searches(0).await;
}

#[tokio::test]
async fn the_socket_has_the_limits_of_the_route() {
    let server = Server::with(&["--public", "--max-search-ms", "2000", "--search-rate", "1"]);
    let mut socket = server.socket("/v1/2048/solver").await;
    for (message, id, words) in [
        (json!({ "board": MIDGAME }), json!(null), "missing field `id`"),
        (json!({ "id": [], "board": MIDGAME }), json!(null), "id: give a number"),
        (json!({ "id": 1, "board": "3,3/3,3" }), json!(1), "not a power of two"),
        (
            json!({ "id": 2, "board": MIDGAME, "time_ms": 2001 }),
            json!(2),
            "above this server's limit",
        ),
    ] {
        send(&mut socket, message).await;
        let frame = socket.frame().await;
        assert!(
            frame["id"] == id && frame["problem"]["detail"].as_str().unwrap().contains(words),
            "{frame}"
        );
    }
    send(&mut socket, json!({ "id": 3, "board": MIDGAME, "depth": 64 })).await;
    assert_eq!(outcome(&mut socket).await["complete"], false);
    for id in 4..100 {
        send(&mut socket, json!({ "id": id, "board": MIDGAME, "depth": 64 })).await;
        if outcome(&mut socket).await["problem"]["code"] == "rate_limited" {
            return;
        }
    }
    panic!("nothing was refused");
}

#[tokio::test]
async fn a_games_socket_gives_its_player_a_hint_which_unranks_it() {
    let server = Server::start();
    let game = server.create(json!({})).await;
    let (mut socket, state) = server.stream(&game).await;
    send(&mut socket, json!({ "type": "hint" })).await;
    assert_eq!(socket.expect("error").await["code"], "missing_token");
    assert_eq!(server.state(&game).await["ranked"], true);

    send(&mut socket, json!({ "type": "hint", "token": game.token, "depth": 2, "target": 4096 }))
        .await;
    let (hint, answer) = (
        socket.frame().await,
        server.best_move(json!({ "board": state["board"], "depth": 2, "target": 4096 })).await.ok(),
    );
    assert_eq!(
        json!([hint["type"], hint["seq"], hint["moves"]]),
        json!(["hint", state["seq"], answer["moves"]])
    );
    assert_eq!(server.state(&game).await["ranked"], false);
}
