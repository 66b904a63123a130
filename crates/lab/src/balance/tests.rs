use serde_json::{Value, json};
use tilewright_blocks::{Blocks, WrittenRules};
use tilewright_core::{Game, Invalid, Replay, RunLength, ThreadExecutor};

use super::findings::{Code, MIN_ROUNDS, assess};
use super::strategy::Kind;
use super::*;

fn searched(rules: Value, pieces: u64, rounds: u64, executor: &ThreadExecutor) -> Balance {
    let mut test =
        Balance::new(Settings::new(&WrittenRules(rules), None, MaxPieces::new(pieces), 1).unwrap());
    test.run(RunLength::Rounds(rounds), executor, |_| ());
    test
}

fn tested(rules: Value, rounds: u64, threads: usize) -> report::Report {
    let executor = ThreadExecutor::new(threads);
    searched(rules, 60, rounds, &executor).report(&executor).unwrap()
}

#[test]
fn a_planted_fault_is_named_and_shown_by_a_replay() {
    for (mut rules, code, words) in [
        (
            json!({ "scoring": { "per_piece": 5000, "rows_per_level": 0 } }),
            "rows_do_not_pay",
            "merely placing pieces",
        ),
        (json!({ "pieces": ["O"] }), "fixed_cycle", "in 60 of 60 games"),
        (
            json!({ "scoring": { "rows": [1500, 100, 300, 1200] } }),
            "small_clears_pay_more",
            "paid 1500 a row",
        ),
    ] {
        rules["preset"] = json!("classic");
        let report = tested(rules, 1, 2);
        let json = json!(report);
        let codes: Vec<_> =
            json["findings"].as_array().unwrap().iter().map(|own| &own["code"]).collect();
        assert_eq!(json!([json["verdict"], codes]), json!(["exploitable", [code]]), "{report}");
        let finding = &json["findings"][0];
        assert!(finding["evidence"].as_str().unwrap().contains(words), "{report}");
        let replay = Replay::<Blocks>::parse(finding["replay"].to_string().as_bytes(), 60).unwrap();
        assert_eq!(replay.steps.len(), 60);
        assert!(replay.verify(|_, _| Ok::<_, Invalid>(())).unwrap().score() > 0);

        if code == "rows_do_not_pay" {
            let later = assess(&report.strategies, MIN_ROUNDS).diagnoses;
            assert!(later.iter().any(|own| own.code == Code::SimpleStrategy), "{report}");
        }

        let page = report.to_html();
        assert!(
            page.contains(words) && page.contains("<polyline") && page.contains("Save the replay")
        );
        assert!(!["<script", "http:", "https:", "NaN"].iter().any(|text| page.contains(text)));
    }
}

#[test]
fn nothing_found_is_balanced_only_after_enough_rounds() {
    let report = tested(json!("classic"), 1, 2);
    assert_eq!(report.verdict, Verdict::Inconclusive);
    // Breeding for that long is left to the benchmarks.
    assert_eq!(assess(&report.strategies, MIN_ROUNDS).verdict, Verdict::Balanced, "{report}");
}

#[test]
fn outlasting_a_few_pieces_is_no_feat() {
    let executor = ThreadExecutor::new(2);
    let report = searched(json!("research"), 10, 1, &executor).report(&executor).unwrap();
    let cycle = report.strategies.iter().find(|own| own.kind == Kind::Cycle).unwrap();
    assert!(cycle.under_rules.survived == 60 && cycle.under_rules.lines.mean > 0.0);
    assert!(report.findings.is_empty(), "{report}");
}

#[test]
fn rounds_repeat_on_any_number_of_threads_and_under_the_oddest_rules() {
    let tiny = json!({ "width": 4, "height": 4, "pieces": ["I", "S"], "scoring": { "rows": [0] }, "max_pieces": 1 });
    for rules in [tiny, json!("sz")] {
        let [one, other] = [1, 3].map(|threads| {
            let report = tested(rules.clone(), 1, threads);
            assert!(!report.to_html().contains("NaN"));
            json!(
                report
                    .strategies
                    .iter()
                    .map(|own| json!([own.description, own.under_rules]))
                    .collect::<Vec<_>>()
            )
        });
        assert_eq!(one, other);
    }
}
