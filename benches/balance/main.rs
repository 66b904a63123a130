//! Runs `balance` at its default effort on changes whose truth is known, and counts its mistakes:
//! `cargo bench --bench balance -- [development] [held-out] [presets]`. Each part takes some minutes.

use std::process::Command;
use std::time::Instant;

use serde::Deserialize;
use serde_json::Value;

/// The checks were tuned on the first part. The second was written afterwards, and nothing may be tuned on it.
const PARTS: [(&str, &str); 3] = [
    ("development", include_str!("development.json")),
    ("held-out", include_str!("held-out.json")),
    ("presets", include_str!("presets.json")),
];

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Case {
    rules: Value,
    max_pieces: u64,
    /// The keys that make it faulty. A harmless change has none.
    #[serde(default)]
    cause: Vec<String>,
}

#[derive(Deserialize)]
struct Report {
    verdict: String,
    findings: Vec<Finding>,
}

#[derive(Deserialize)]
struct Finding {
    code: String,
    keys: Vec<String>,
}

fn test(Case { rules, max_pieces, .. }: &Case) -> Report {
    let (mut balance, started) = (Command::new(env!("CARGO_BIN_EXE_tilewright")), Instant::now());
    let written = rules.as_str().map_or_else(|| rules.to_string(), String::from);
    balance.args(["balance", "blocks", "--json", "--rules", &written]);
    let output = balance.args(["--max-pieces", &max_pieces.to_string()]).output().unwrap();
    let report: Report = serde_json::from_slice(&output.stdout)
        .unwrap_or_else(|_| panic!("{rules}: {}", String::from_utf8_lossy(&output.stderr)));
    println!("{:<13}{:>4} s  {rules}", report.verdict, started.elapsed().as_secs());
    report.findings.iter().for_each(|own| println!("{:21}{} {:?}", "", own.code, own.keys));
    report
}

fn main() {
    let wanted: Vec<_> = std::env::args().skip(1).filter(|word| !word.starts_with('-')).collect();
    for (name, file) in PARTS {
        if !wanted.is_empty() && !wanted.iter().any(|own| own == name) {
            continue;
        }
        let cases: Vec<Case> = serde_json::from_str(file).unwrap();
        let results = cases.iter().map(|case| (case, test(case)));
        let (harmless, faulty): (Vec<_>, Vec<_>) =
            results.partition(|(case, _)| case.cause.is_empty());
        let count = |all: &[(&Case, Report)], verdict| {
            all.iter().filter(|own| own.1.verdict == verdict).count()
        };
        let explained = faulty
            .iter()
            .filter(|(case, own)| own.findings.iter().any(|own| own.keys == case.cause));
        println!(
            "{name}: {} of {} faults found, {} with exactly their keys, {} inconclusive; \
             {} false alarms in {} harmless changes, {} inconclusive\n",
            count(&faulty, "exploitable"),
            faulty.len(),
            explained.count(),
            count(&faulty, "inconclusive"),
            count(&harmless, "exploitable"),
            harmless.len(),
            count(&harmless, "inconclusive"),
        );
    }
}
