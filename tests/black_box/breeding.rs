//! `evolve` and `balance`, and players as files and as uploads.

use std::fs;

use reqwest::Method;
use serde_json::{Value, json};

use crate::commands::{json_of, run};
use crate::harness::{Reply, Server};

/// It loves holes, so nothing else would choose as it does.
const DIGGER: &str = "tilewright blocks-patterns 1\n+7 #/.\nend\n";

#[test]
fn evolve_resumes_and_bench_plays_its_champion() {
    let folder = tempfile::tempdir().unwrap();
    let path = |name: &str| format!("'{}'", folder.path().join(name).display());
    let evolve = |flags: &str| run(&format!("evolve blocks --rules sz {flags}"), b"");
    let whole = json_of(evolve(&format!("--rounds 6 --threads 1 --out {} --json", path("whole"))));
    let in_parts = format!("--rounds 3 --out {} --checkpoint {}", path("parts"), path("saved"));
    let drawing = String::from_utf8(evolve(&in_parts).stdout).unwrap();
    assert!(drawing.contains("░░") && drawing.contains("3 rounds"), "{drawing}");
    let resumed = json_of(evolve(&format!("{in_parts} --json")));
    assert_eq!([&resumed["rounds"], &resumed["patterns"]], [&json!(6), &whole["patterns"]]);
    assert_eq!(
        fs::read(folder.path().join("whole")).unwrap(),
        fs::read(folder.path().join("parts")).unwrap()
    );

    let played =
        json_of(run(&format!("bench blocks --rules sz --model {} --json", path("whole")), b""));
    let untaught = whole["curve"][0]["mean_lines"].as_f64().unwrap();
    assert!(
        played["bot"] == "patterns" && played["mean_lines"].as_f64() > Some(2.0 * untaught),
        "{played}"
    );

    for (output, words) in [
        (evolve(&format!("{in_parts} --seed 2")), "another --seed: \"1\""),
        (
            evolve(&format!("--out {} --checkpoint {}", path("x"), path("whole"))),
            "not a blocks-evolution",
        ),
        (evolve(&format!("--out {} --recipe fast", path("x"))), "unknown variant `fast`"),
        (evolve(&format!("--out {} --rounds 1 --seconds 1", path("x"))), "cannot be used with"),
        (
            run(&format!("bench blocks --bot dt10 --model {}", path("whole")), b""),
            "only for the patterns bot",
        ),
        (
            run(&format!("bench 2048 --model {}", path("whole")), b""),
            "\"blocks-patterns\", not a 2048",
        ),
        (run("balance blocks --baseline newest", b""), "--baseline: \"newest\" is not one of"),
    ] {
        let stderr = String::from_utf8_lossy(&output.stderr);
        assert!(output.status.code() == Some(2) && stderr.contains(words), "{words}: {stderr}");
    }
}

#[test]
fn balance_exits_by_its_verdict_and_writes_its_report() {
    let folder = tempfile::tempdir().unwrap();
    let page = folder.path().join("report.html");
    let balance = |rules: &str| {
        let flags = format!("--rounds 1 --max-pieces 60 --json --report '{}'", page.display());
        let output = run(&format!("balance blocks --rules '{rules}' {flags}"), b"");
        (output.status.code(), serde_json::from_slice::<Value>(&output.stdout).unwrap())
    };
    let (code, report) = balance("research");
    assert_eq!(
        (code, &report["verdict"], &report["findings"]),
        (Some(3), &json!("inconclusive"), &json!([]))
    );
    let (code, report) = balance(r#"{"preset": "research", "scoring": {"per_piece": 100}}"#);
    assert_eq!((code, &report["baseline"]["scoring"]["per_piece"]), (Some(1), &json!(0)));
    assert!(fs::read_to_string(&page).unwrap().contains("scoring.per_piece"));
}

#[tokio::test]
async fn an_uploaded_player_serves_queries_games_and_assist_across_a_restart() {
    let mut server = Server::start();
    let model = server.upload("blocks", DIGGER).await;
    assert_eq!(
        server.get(&format!("/v1/blocks/models/{}", model.as_str().unwrap())).await.ok(),
        DIGGER
    );
    let start = json!({ "rules": "research", "piece": "T" });
    let with = |fields: Value| {
        let mut all = start.clone();
        all.as_object_mut().unwrap().extend(fields.as_object().unwrap().clone());
        all
    };
    let assisted =
        server.post("/v1/blocks/games", with(json!({ "assist": { "model": model } }))).await.game();
    let slow = json!({ "rules": "research", "model": model, "pace_ms": 3_600_000 });
    let by_bot = server.post("/v1/blocks/games", slow).await.game();
    let state = &by_bot.first_state;
    assert_eq!(
        json!([state["bot"], state["model"], state["ranked"]]),
        json!(["patterns", model, false])
    );

    server.crash_and_restart();
    let best = server.post("/v1/blocks/best-move", with(json!({ "model": model }))).await.ok();
    assert_eq!(json!([best["bot"], best["move"]["value"]]), json!(["patterns", 14.0]));
    let offers = Reply::to(server.as_owner(Method::GET, &assisted, "/assist")).await.ok();
    assert_eq!(offers["offers"][0], best["move"]);
    let touched =
        server.play(&assisted, json!({ "move": { "touch": best["move"]["cells"][0] } })).await.ok();
    assert_eq!(touched["last"]["cells"], best["move"]["cells"]);
    server.amend(&by_bot, json!({ "pace_ms": 0 })).await.ok();
    let end = server.state_when(&by_bot, |state| state["over"] == true).await;
    assert_eq!(end["model"], model);
    assert!(end["lines"].as_u64().unwrap() < 20, "it clears a row only by chance: {end}");

    let mut house =
        server.socket(&format!("/v1/blocks/watch?model={}", model.as_str().unwrap())).await;
    assert_eq!(house.expect("snapshot").await["model"], model);
}

#[tokio::test]
async fn a_model_that_cannot_be_used_is_refused() {
    let server = Server::with(&["--max-model-mb", "1"]);
    let upload = |game: &str, file: String| {
        server.request(Method::POST, &format!("/v1/{game}/models")).body(file)
    };
    Reply::to(upload("blocks", DIGGER.replace("#/.", "#/x"))).await.problem(
        400,
        "malformed",
        "line 2",
    );
    Reply::to(upload("2048", DIGGER.into())).await.problem(400, "malformed", "not a 2048-network");
    let foreign = upload("blocks", DIGGER.into()).header("origin", "https://example.com");
    Reply::to(foreign).await.problem(403, "forbidden_origin", "jobs or models");

    let (model, absent) = (server.upload("blocks", DIGGER).await, "0".repeat(64));
    for (path, fields, words) in [
        ("best-move", json!({ "piece": "T", "model": absent }), "is not here; upload it"),
        ("best-move", json!({ "piece": "T", "model": "../player.txt" }), "64 hex digits"),
        (
            "best-move",
            json!({ "piece": "T", "model": model, "bot": "dt10" }),
            "only for the patterns bot",
        ),
        ("games", json!({ "assist": { "model": absent } }), "assist: model:"),
        (
            "games",
            json!({ "assist": { "model": model, "bot": "dt10" } }),
            "only for the patterns bot",
        ),
        ("games", json!({ "model": model, "bot": null }), "needs a `bot`"),
    ] {
        server.post(&format!("/v1/blocks/{path}"), fields).await.problem(
            422,
            "invalid_request",
            words,
        );
    }
    server.get(&format!("/v1/blocks/models/{absent}")).await.problem(
        404,
        "not_found",
        "no such model",
    );

    // Four players fill a MiB. Unused ones make way, and those in games do not.
    for weight in 1..=4 {
        let model = server.upload("blocks", DIGGER.replace('7', &weight.to_string())).await;
        server
            .post("/v1/blocks/games", json!({ "model": model, "pace_ms": 3_600_000 }))
            .await
            .game();
    }
    let query = json!({ "piece": "T", "model": model });
    server.post("/v1/blocks/best-move", query).await.problem(
        503,
        "overloaded",
        "no room in memory",
    );
}
