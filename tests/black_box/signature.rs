//! What the engines answer for fixed positions and seeds. A refactoring must not change it.
//!
//! After a change that is meant to, refresh it with `UPDATE_SIGNATURE=1 cargo test signature`.

use std::fs;

use serde_json::{Value, json};
use sha2::{Digest, Sha256};

use crate::harness::{MIDGAME, Server, tilewright};

const RECORDED: &str = "tests/data/signature.txt";
const BOARDS: [&str; 5] = [
    "2,2,0,0/0,4,0,0/0,0,0,0/0,0,0,8",
    MIDGAME,
    "16384,8192,4096,2048/64,128,512,1024/8,16,4,2/2,0,0,2",
    "65536,256,8,2/4,32,16,2/0,4,2,0/0,0,2,0",
    "2,4,8,16,0/0,64,32,0,0/0,0,2,0,0/0,4,0,0,0/0,0,0,0,2",
];
const FIELDS: [&[&str]; 2] =
    [&["##........", "#...######", "##.#######"], &["#......###", "####..####", "#####.####"]];
const COMMANDS: [&str; 14] = [
    "bench 2048 --depth 1 --games 4",
    "bench 2048 --games 2 --max-moves 500",
    "bench 2048 --bot heuristic --depth 2 --games 2 --max-moves 500",
    "bench 2048 --bot snake --depth 2 --games 2 --rows 3 --cols 5",
    "bench 2048 --bot random --games 4 --four-probability 0.5",
    "bench 2048 --bot exact --games 4 --rows 2 --cols 3",
    "bench blocks --games 2 --max-pieces 50",
    "bench blocks --games 2 --max-pieces 200 --rules classic",
    "bench blocks --games 2 --max-pieces 500 --rules research --bot dt10",
    "bench blocks --games 2 --max-pieces 500 --rules sz --bot patterns",
    "bench blocks --games 2 --bot random",
    "evolve blocks --rules sz --rounds 3",
    "solve 2048 --rows 2 --cols 3",
    "perft blocks IOLJ",
];

fn digest(bytes: impl AsRef<[u8]>) -> String {
    hex::encode(&Sha256::digest(bytes)[..8])
}

fn queries() -> Vec<(&'static str, Value)> {
    let mut queries = Vec::new();
    for (name, amount) in [("depth", 1), ("depth", 2), ("nodes", 20_000)] {
        for bot in ["auto", "heuristic", "snake", "empties"] {
            let query = |board| ("2048", json!({ "board": board, "bot": bot, name: amount }));
            queries.extend(BOARDS.map(query));
        }
        for bot in ["auto", "dellacherie", "dt10", "rvce", "patterns"] {
            queries.extend(FIELDS.map(|field| {
                let queue = "SZLJI";
                let query =
                    json!({ "field": field, "piece": "T", "queue": queue, "bot": bot, name: amount });
                ("blocks", query)
            }));
        }
    }
    queries
}

async fn answer(server: &Server, game: &str, query: Value) -> String {
    let mut answer = server.post(&format!("/v1/{game}/best-move"), query.clone()).await.ok();
    // The last digits of a value depend on the platform's logarithms.
    for ranked in answer["moves"].as_array_mut().unwrap() {
        ranked["value"] = format!("{:.4e}", ranked["value"].as_f64().unwrap()).into();
    }
    let (depth, nodes, moves) = (&answer["depth"], &answer["nodes"], answer["moves"].to_string());
    format!("{game} {query}: depth {depth}, nodes {nodes}, moves {}", digest(moves))
}

fn run(line: &str) -> String {
    let folder = tempfile::tempdir().unwrap();
    let (mut command, out) = (tilewright(), folder.path().join("out"));
    command.args(line.split(' ')).arg("--json");
    let has_file = line.starts_with("bench") || line.starts_with("evolve");
    if has_file {
        command.arg("--out").arg(&out);
    }
    let report: Value = serde_json::from_slice(&command.output().unwrap().stdout).unwrap();
    let figures = ["mean_score", "moves", "expected_score", "positions", "nodes"]
        .into_iter()
        .filter_map(|name| Some(format!("{name} {:.2}", report[name].as_f64()?)));
    let file = has_file.then(|| format!("file {}", digest(fs::read(out).unwrap())));
    format!("{line}: {}", figures.chain(file).collect::<Vec<_>>().join(", "))
}

#[tokio::test]
async fn the_engines_answer_as_recorded() {
    let (server, mut lines) = (Server::start(), Vec::from(COMMANDS.map(run)));
    for (game, query) in queries() {
        lines.push(answer(&server, game, query).await);
    }
    if std::env::var_os("UPDATE_SIGNATURE").is_some() {
        fs::write(RECORDED, lines.join("\n") + "\n").unwrap();
    }
    let recorded = fs::read_to_string(RECORDED).unwrap();
    lines.iter().zip(recorded.lines()).for_each(|(line, recorded)| assert_eq!(line, recorded));
    assert_eq!(lines.len(), recorded.lines().count());
}
