//! Training a model, and playing by one.

use std::fs;

use serde_json::json;

use crate::commands::{json_of, run};
use crate::harness::{MIDGAME, Server};

const MODEL: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/data/network-v1.bin");

#[test]
fn training_resumes_from_its_checkpoint_and_gives_a_model_that_plays() {
    let folder = tempfile::tempdir().unwrap();
    let [model, checkpoint] =
        ["model", "checkpoint"].map(|name| format!("'{}'", folder.path().join(name).display()));
    let train = |flags: &str| {
        run(
            &format!(
                "train 2048 --json --max-bytes 1000000 --out {model} --checkpoint {checkpoint} {flags}"
            ),
            b"",
        )
    };
    let first = json_of(train("--seconds 1 --threads 2 --four-probability 0.5 --rows 4 --cols 3"));
    assert!(
        first["curve"][0]["mean_score"].as_f64() > Some(0.0)
            && first["total_moves"] == first["moves"]
    );

    let second = json_of(train("--seconds 1"));
    assert_eq!(
        second["total_moves"],
        first["moves"].as_u64().unwrap() + second["moves"].as_u64().unwrap()
    );
    assert_eq!(
        json!([second["rows"], second["cols"], second["four_probability"]]),
        json!([3, 4, 0.5])
    );
    assert_eq!(second["model_bytes"], fs::metadata(folder.path().join("model")).unwrap().len());
    assert!(second["model_bytes"].as_u64() <= Some(1_000_000));
    assert_eq!(train("--seconds 1 --four-probability 0.1").status.code(), Some(2));
    assert_eq!(train("--seconds 1 --size 4").status.code(), Some(2));

    let bench =
        |size| run(&format!("bench 2048 --json --games 2 --depth 1 --model {model} {size}"), b"");
    assert_eq!(json_of(bench("--rows 3 --cols 4"))["bot"], "learned");
    assert!(String::from_utf8_lossy(&bench("--size 4").stderr).contains("plays another size"));
}

#[test]
fn a_bad_model_or_training_request_is_refused_before_any_work() {
    let folder = tempfile::tempdir().unwrap();
    let (cut, out) = (folder.path().join("cut"), folder.path().join("out"));
    fs::write(&cut, &fs::read(MODEL).unwrap()[..5000]).unwrap();
    let (cut, out) = (cut.display(), out.display());
    for (line, code, words) in [
        (format!("best-move 2048 {MIDGAME} --model '{cut}'"), 2, "cut short"),
        (
            format!("serve --model '{MODEL}' --model '{MODEL}' --database 'sqlite://{out}'"),
            2,
            "a second",
        ),
        (
            format!("best-move 2048 {MIDGAME} --bot snake --model '{MODEL}'"),
            2,
            "only for the learned bot",
        ),
        (format!("bench 2048 --size 5 --model '{MODEL}'"), 2, "not on 5×5"),
        (
            format!("train 2048 --seconds 9999 --out '{out}' --checkpoint '{cut}'"),
            2,
            "not a 2048-checkpoint",
        ),
        (
            format!("train 2048 --seconds 9999 --out '{out}' --four-probability 2"),
            2,
            "not from 0 to 1",
        ),
        (format!("train 2048 --seconds 9999 --out '{out}' --size 5"), 2, "not 5×5"),
        (format!("book 2048 --out '{cut}'"), 2, "not a 2048-book"),
        (format!("train 2048 --seconds 9999 --out '{out}/below'"), 4, "cannot write"),
        (format!("train 2048 --seconds 9999 --out '{out}/'"), 4, "not a plain file"),
        (
            format!(
                "train 2048 --seconds 9999 --out '{cut}' --checkpoint '{}/./cut'",
                folder.path().display()
            ),
            2,
            "different files",
        ),
        (format!("train 2048 --seconds 0 --out '{out}'"), 2, "needs a --checkpoint"),
    ] {
        let output = run(&line, b"");
        let stderr = String::from_utf8_lossy(&output.stderr);
        assert!(output.status.code() == Some(code) && stderr.contains(words), "{line}: {output:?}");
    }
    assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 1);
}

#[tokio::test]
async fn auto_is_learned_on_4x4_and_a_model_takes_the_built_in_ones_place() {
    let (built_in, loaded) = (Server::start(), Server::with(&["--model", MODEL]));
    for board in [MIDGAME, "131072,65536,65536,8/4,2,0,0/0,0,0,0/0,0,0,0"] {
        let query = json!({ "board": board });
        let answers =
            [built_in.best_move(query.clone()).await.ok(), loaded.best_move(query).await.ok()];
        for answer in &answers {
            assert!(
                answer["bot"] == "learned" && answer["moves"][0]["value"].as_f64() > Some(0.0),
                "{answer}"
            );
        }
        assert_ne!(answers[0]["moves"], answers[1]["moves"]);
    }
}

#[test]
fn the_book_command_continues_its_file() {
    let copy = tempfile::NamedTempFile::new().unwrap();
    fs::copy(concat!(env!("CARGO_MANIFEST_DIR"), "/crates/2048-book/assets/book.bin"), &copy)
        .unwrap();
    let report = json_of(run(&format!("book 2048 --json --out '{}'", copy.path().display()), b""));
    assert!(report["chances"] == json!({}) && report["boards"].as_u64() > Some(3_000_000));
}

#[tokio::test]
async fn helpers_change_no_value_of_a_deep_query() {
    let mut moves = Vec::new();
    for workers in ["1", "3"] {
        let server = Server::with(&["--workers", workers, "--max-search-ms", "600000"]);
        moves.push(
            server.best_move(json!({ "board": MIDGAME, "depth": 5 })).await.ok()["moves"].take(),
        );
    }
    assert!(moves[0].is_array() && moves[0] == moves[1], "{moves:?}");
}
