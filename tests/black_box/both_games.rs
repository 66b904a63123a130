//! What the generic routes promise, checked in the same words on every game.

use serde_json::{Value, json};

use crate::commands::{json_of, run};
use crate::harness::Server;

/// A game's name, and fields and flags for rules under which `random` soon loses.
fn games() -> [(&'static str, Value, &'static str); 2] {
    [
        ("2048", json!({ "size": 3 }), "--size 3"),
        ("blocks", json!({ "rules": "modern" }), "--rules modern"),
    ]
}

#[tokio::test]
async fn a_game_is_played_streamed_undone_stored_and_exported() {
    let mut server = Server::start();
    for (name, setup, _) in games() {
        let game = server.post(&format!("/v1/{name}/games"), setup).await.game();
        let (mut socket, snapshot) = server.stream(&game).await;
        assert_eq!(snapshot, game.first_state);

        let request = json!({ "move": server.hint(&game, "depth=1").await.ok()["move"], "seq": 0 });
        let mut moved = server.play(&game, request.clone()).await.ok();
        assert_eq!(socket.expect("move").await, moved);
        assert_eq!(
            server.play(&game, request.clone()).await.ok(),
            moved,
            "a retry changes nothing"
        );
        assert_eq!(server.undo(&game, json!({})).await.ok(), socket.expect("undo").await);
        moved["seq"] = 3.into();
        assert_eq!(server.play(&game, json!({ "move": request["move"] })).await.ok(), moved);

        server.amend(&game, json!({ "bot": "random", "pace_ms": 0 })).await.ok();
        let end = server.state_when(&game, |state| state["over"] == true).await;
        server.crash_and_restart();
        assert_eq!(server.state(&game).await, end);
        assert_eq!(server.get(&format!("/v1/{name}/games")).await.ok()["games"], json!([end]));

        let replay = server.replay(&game).await;
        let copy = server.post(&format!("/v1/{name}/replays"), replay.clone()).await.game();
        assert_eq!((&copy.first_state["last"], server.replay(&copy).await), (&end["last"], replay));
        let (mut socket, _) = server.stream(&copy).await;
        server.delete(&copy).await;
        assert_eq!(socket.close_code().await, 4404);
    }
}

#[tokio::test]
async fn a_benched_game_equals_the_served_one_and_the_house_plays() {
    let (server, folder) = (Server::start(), tempfile::tempdir().unwrap());
    for (name, mut setup, flags) in games() {
        let out = folder.path().join(name);
        let line = format!(
            "bench {name} {flags} --bot random --games 1 --seed 7 --json --out '{}'",
            out.display()
        );
        let written = |line: &str| {
            json_of(run(line, b""));
            serde_json::from_slice::<Value>(&std::fs::read(&out).unwrap()).unwrap()
        };
        (setup["seed"], setup["bot"], setup["pace_ms"]) = (7.into(), "random".into(), 0.into());
        let game = server.post(&format!("/v1/{name}/games"), setup).await.game();
        server.state_when(&game, |state| state["over"] == true).await;
        assert_eq!(server.replay(&game).await, written(&line));

        let with_positions = written(&format!("{line} --positions"));
        assert!(!with_positions["steps"][0]["values"].is_null());
        server.post(&format!("/v1/{name}/replays"), with_positions).await.game();

        let mut house = server.socket(&format!("/v1/{name}/watch?pace_ms=20")).await;
        let seq = house.expect("snapshot").await["seq"].as_u64().unwrap();
        assert_eq!(house.expect("move").await["seq"], seq + 1);
    }
}
