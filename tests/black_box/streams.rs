//! Watching and playing over WebSockets.

use std::time::Duration;

use serde_json::{Value, json};

use crate::harness::{Server, Socket, eventually};

/// Reads to the `over` frame, checking that `seq` never skips without a snapshot, and gives the
/// types of the frames and the last state.
async fn follow_to_the_end(socket: &mut Socket, mut last: Value) -> (Vec<String>, Value) {
    let mut kinds = Vec::new();
    loop {
        let mut frame = socket.frame().await;
        let (seq, last_seq) =
            (frame["game"]["seq"].as_u64().unwrap(), last["seq"].as_u64().unwrap());
        match frame["type"].as_str().unwrap() {
            "move" => assert_eq!(seq, last_seq + 1),
            "snapshot" => assert!(seq >= last_seq),
            "over" => {
                assert!(frame["game"] == last && last["over"] == true, "{frame}");
                return (kinds, last);
            }
            other => panic!("a frame of type {other}"),
        }
        kinds.push(frame["type"].as_str().unwrap().to_owned());
        last = frame["game"].take();
    }
}

#[tokio::test]
async fn spectators_see_every_change_and_then_the_deletion() {
    let server = Server::start();
    let game = server.create(json!({})).await;
    let mut spectators = [server.stream(&game).await, server.stream(&game).await];
    let changes = [
        ("move", server.play_on(&game, 1).await),
        ("undo", server.undo(&game, json!({})).await.ok()),
        ("snapshot", server.amend(&game, json!({ "player": "a" })).await.ok()),
    ];
    server.delete(&game).await;
    for (socket, snapshot) in &mut spectators {
        assert_eq!(*snapshot, game.first_state);
        for (kind, state) in &changes {
            assert_eq!(socket.expect(kind).await, *state);
        }
        assert_eq!(socket.close_code().await, 4404);
    }
    let refusal = server.try_socket(&format!("{}/stream", game.path), None).await.err().unwrap();
    assert_eq!(refusal["code"], "not_found");
}

#[tokio::test]
async fn a_bot_going_flat_out_streams_to_its_end_and_a_latecomer_sees_that() {
    let server = Server::start();
    let game = server.create(json!({ "seed": 3 })).await;
    let (mut socket, snapshot) = server.stream(&game).await;
    let mut thinned = server.socket(&format!("{}/stream?max_fps=1", game.path)).await;
    thinned.expect("snapshot").await;
    server.amend(&game, json!({ "bot": "snake", "depth": 2, "pace_ms": 0 })).await.ok();

    let (kinds, end) = follow_to_the_end(&mut socket, snapshot.clone()).await;
    assert!(kinds.iter().any(|kind| kind == "move"));
    let (few_kinds, same_end) = follow_to_the_end(&mut thinned, snapshot).await;
    assert!(few_kinds.len() < 100 && end["move_count"].as_u64() > Some(200), "{few_kinds:?}");
    assert_eq!([&same_end, &server.state(&game).await], [&end; 2]);

    let (mut late, snapshot) = server.stream(&game).await;
    assert_eq!([snapshot, late.expect("over").await], [end.clone(), end]);
}

#[tokio::test]
async fn a_player_moves_over_the_socket_and_refusals_leave_it_open() {
    let server = Server::start();
    let game = server.create(json!({ "board": "2,2,0/0,0,0" })).await;
    let ((mut socket, _), token) = (server.stream(&game).await, &game.token);
    for (message, code, words) in [
        ("not json".to_owned(), "malformed", "column 2"),
        ("x".repeat(17 << 10), "too_large", "16 KiB"),
        (
            json!({ "type": "dance" }).to_string(),
            "invalid_request",
            "type: unknown variant `dance`",
        ),
        (json!({ "type": "move", "token": token }).to_string(), "invalid_request", "`move`"),
        (
            json!({ "type": "move", "move": 2, "token": token }).to_string(),
            "invalid_request",
            "four different orders",
        ),
        (
            json!({ "type": "move", "move": "l", "token": token, "sek": 0 }).to_string(),
            "invalid_request",
            "\"sek\"",
        ),
        (json!({ "type": "move", "move": "l" }).to_string(), "missing_token", "token"),
        (json!({ "type": "move", "move": "l", "token": "00" }).to_string(), "wrong_token", "token"),
        (json!({ "type": "move", "move": "u", "token": token }).to_string(), "illegal_move", "up"),
        (json!({ "type": "undo", "token": token }).to_string(), "nothing_to_undo", "no move"),
    ] {
        socket.send(message).await;
        let problem = socket.expect("error").await;
        assert!(
            problem["code"] == code && problem["detail"].as_str().unwrap().contains(words),
            "{problem}"
        );
    }
    socket.send(vec![1, 2, 3]).await;
    assert_eq!(socket.expect("error").await["code"], "malformed");
    assert_eq!(server.state(&game).await, game.first_state);

    // Sent without waiting, they are still answered in order.
    for (kind, action, seq) in
        [("move", Some("l"), 0), ("move", Some("l"), 0), ("move", Some("r"), 0), ("undo", None, 1)]
    {
        socket
            .send(json!({ "type": kind, "move": action, "seq": seq, "token": token }).to_string())
            .await;
    }
    let moved = socket.expect("move").await;
    assert_eq!(socket.expect("snapshot").await, moved, "a repeat gives the current state");
    assert_eq!(socket.expect("error").await["code"], "stale_seq");
    assert_eq!(socket.expect("undo").await["board"], game.first_state["board"]);
}

#[tokio::test]
async fn a_huge_message_closes_the_socket_with_a_reason() {
    let server = Server::start();
    let (mut socket, _) = server.stream(&server.create(json!({})).await).await;
    socket.send("x".repeat(65 << 10)).await;
    assert_eq!(socket.expect("error").await["code"], "too_large");
    assert_eq!(socket.close_code().await, 1009);
}

#[tokio::test]
async fn a_spectator_who_stops_reading_does_not_hold_up_the_game() {
    let server = Server::with(&["--max-bot-moves", "20000"]);
    let game = server.create(json!({ "size": 12 })).await;
    let _asleep = server.stream(&game).await;
    // Tens of megabytes of frames: more than the sockets' buffers hold.
    server.amend(&game, json!({ "bot": "random", "pace_ms": 0 })).await.ok();
    assert_eq!(
        server.state_when(&game, |state| state["bot"].is_null()).await["move_count"],
        20_000
    );
}

#[tokio::test]
async fn a_quiet_stream_has_a_heartbeat() {
    let server = Server::start();
    let (mut socket, _) = server.stream(&server.create(json!({})).await).await;
    assert_eq!(socket.read().await, Ok(json!({ "type": "heartbeat" })));
}

#[tokio::test]
async fn the_house_plays_game_after_game() {
    let server = Server::start();
    let mut socket = server.socket("/v1/2048/watch?bot=random&pace_ms=1").await;
    let first = socket.expect("snapshot").await;
    let (_, end) = follow_to_the_end(&mut socket, first.clone()).await;
    let second = socket.expect("snapshot").await;
    assert!(end["id"] == first["id"] && second["id"] != first["id"] && second["bot"] == "random");

    let refusal = server.try_socket("/v1/2048/watch?bot=nobody", None).await.err().unwrap();
    assert_eq!(refusal["code"], "invalid_request");
}

#[tokio::test]
async fn the_house_is_shared_and_runs_only_while_someone_watches() {
    let mut server = Server::with(&["--max-bot-games", "1"]);
    let channel = "/v1/2048/watch?bot=snake&pace_ms=20";
    let (mut one, mut two) = (server.socket(channel).await, server.socket(channel).await);
    let id = one.expect("snapshot").await["id"].take();
    assert_eq!(two.expect("snapshot").await["id"], id);
    drop(one);
    two.expect("move").await;
    drop(two);

    // The only place for a bot comes free when the house stops.
    let fields = json!({ "size": 2, "bot": "random" });
    eventually("the house stops", async || {
        (server.post("/v1/2048/games", fields.clone()).await.status == 201).then_some(())
    })
    .await;
    server.crash_and_restart();
    let path = format!("/v1/2048/games/{}", id.as_str().unwrap());
    let paused = server.get(&path).await.ok();
    tokio::time::sleep(Duration::from_millis(200)).await;
    assert_eq!(server.get(&path).await.ok(), paused);
    assert_eq!(
        server.socket(channel).await.expect("snapshot").await["id"],
        id,
        "it goes on for the next spectator"
    );
}

#[cfg(unix)]
#[tokio::test]
async fn a_shutdown_closes_streams_with_1001() {
    let mut server = Server::start();
    let (mut socket, _) = server.stream(&server.create(json!({ "bot": "snake" })).await).await;
    crate::harness::signal(&server.process, "TERM");
    assert_eq!(socket.close_code().await, 1001);
    assert!(server.process.wait().unwrap().success());
}
