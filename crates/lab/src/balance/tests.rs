use serde_json::{Value, json};
use tilewright_blocks::{Blocks, WrittenRules};
use tilewright_core::{Game, Invalid, Replay, RunLength, ThreadExecutor};

use super::piece_loop::PieceLoop;
use super::policy::Policy;
use super::record::Record;
use super::strategy::Kind;
use super::verdict::{MIN_ROUNDS, assess};
use super::*;

const EXECUTOR: ThreadExecutor = ThreadExecutor { count: 2, interrupt: None };
/// Fewer than a real test measures on, which is enough for faults as gross as these.
const GAMES: usize = 16;

fn settings(rules: Value, pieces: u64) -> Settings {
    Settings::new(&WrittenRules(rules), None, MaxPieces::new(pieces), 1).unwrap()
}

fn searched(rules: Value, pieces: u64, rounds: u64, executor: &ThreadExecutor) -> Balance {
    let mut test = Balance::new(settings(rules, pieces));
    test.run(RunLength::Rounds(rounds), executor, |_| ());
    test
}

fn tested(rules: Value, pieces: u64, rounds: u64) -> Report {
    searched(rules, pieces, rounds, &EXECUTOR).report_over(GAMES, &EXECUTOR).unwrap()
}

/// On as many games as a real test.
fn tested_in_full(rules: Value, pieces: u64, rounds: u64) -> Report {
    searched(rules, pieces, rounds, &EXECUTOR).report(&EXECUTOR).unwrap()
}

fn codes_and_keys(report: &Report) -> Value {
    report.findings.iter().map(|own| json!([own.code, own.keys])).collect()
}

#[test]
fn a_planted_fault_is_named_with_its_key_and_shown_by_a_replay() {
    for (mut rules, code, key, words) in [
        (
            json!({ "scoring": { "per_piece": 5000, "rows_per_level": 0 } }),
            "rows_do_not_pay",
            "scoring.per_piece",
            "from bare placements",
        ),
        (
            json!({ "pieces": ["O"], "width": 8 }),
            "fixed_cycle",
            "pieces",
            "survives 16 of 16 games",
        ),
        (
            json!({ "scoring": { "rows": [1500, 100, 300, 1200] } }),
            "small_clears_pay_more",
            "scoring.rows",
            "paid 1500 a row",
        ),
        (
            json!({ "height": 19, "scoring": { "combo": 20_000 } }),
            "one_way_dominates",
            "scoring.combo",
            "of its score from combos, against 0% ± 0",
        ),
    ] {
        rules["preset"] = json!("classic");
        let report = tested(rules, 30, 1);
        assert_eq!(report.verdict, Verdict::Exploitable);
        assert_eq!(codes_and_keys(&report)[0], json!([code, [key]]), "{report}");
        let finding = &report.findings[0];
        assert!(finding.evidence.contains(words), "{report}");
        let replay =
            Replay::<Blocks>::parse(json!(finding.replay).to_string().as_bytes(), 60).unwrap();
        assert_eq!(replay.steps.len(), 30);
        assert!(replay.verify(|_, _| Ok::<_, Invalid>(())).unwrap().score() > 0);

        if code == "rows_do_not_pay" {
            let later = assess(&report.strategies, &report.settings, (MIN_ROUNDS, 1.0)).diagnoses;
            assert!(later.iter().any(|own| own.code == Code::SimpleStrategy), "{report}");
        }

        let page = report.to_html();
        let cause = format!("The change to <code>{key}</code> causes it.");
        assert!(
            [words, &cause, "<polyline", "Save the replay"].iter().all(|text| page.contains(text))
        );
        assert!(!["<script", "http:", "https:", "NaN"].iter().any(|text| page.contains(text)));
    }
}

#[test]
fn a_fault_of_attack_is_found_though_the_points_are_as_before() {
    let rules = json!({ "preset": "versus", "previews": 2, "attack": { "rows": [40, 1, 2, 4] } });
    let report = tested(rules, 20, 0);
    assert_eq!(
        codes_and_keys(&report),
        json!([["one_way_dominates", ["attack.rows"]]]),
        "{report}"
    );
    assert!(report.findings[0].evidence.contains("of its attack from 1-row clears"), "{report}");
}

#[test]
fn a_way_that_clears_nothing_dominates_with_less_than_half() {
    let rules = json!({ "preset": "classic", "scoring": { "per_piece": 55, "rows_per_level": 0 } });
    let report = tested(rules, 30, 0);
    let share = report.strategies[0].under_rules.score.share_from(way::Way::PerPiece);
    assert!(share.mean < 0.5, "{report}");
    assert_eq!(
        codes_and_keys(&report),
        json!([["one_way_dominates", ["scoring.per_piece"]]]),
        "{report}"
    );
}

#[test]
fn a_fault_that_the_baseline_has_too_blames_no_key() {
    let [rules, baseline] = [8, 6]
        .map(|width| WrittenRules(json!({ "preset": "classic", "pieces": ["O"], "width": width })));
    let mut test =
        Balance::new(Settings::new(&rules, Some(&baseline), MaxPieces::new(30), 1).unwrap());
    test.run(RunLength::Rounds(1), &EXECUTOR, |_| ());
    assert_eq!(
        codes_and_keys(&test.report_over(GAMES, &EXECUTOR).unwrap()),
        json!([["fixed_cycle", []]])
    );
}

#[test]
fn a_rare_jackpot_is_shown_by_a_game_that_has_it() {
    let report = tested_in_full(json!({ "scoring": { "perfect_clear": [1_000_000] } }), 12, 0);
    let finding = &report.findings[0];
    let replay = json!(finding.replay);
    assert!(report.strategies[0].under_rules.score.total.mean < 500_000.0, "{report}");
    assert!(replay["result"]["score"].as_u64() > Some(1_000_000) && !finding.frames.is_empty());
}

#[test]
fn rules_that_nothing_survives_are_a_fault() {
    let report =
        tested(json!({ "preset": "classic", "garbage": { "chance": 0.9, "cap": 7 } }), 40, 0);
    let found = json!(["nothing_survives", ["garbage.chance"]]);
    assert!(codes_and_keys(&report).as_array().unwrap().contains(&found), "{report}");
}

#[test]
fn a_loop_is_found_for_pieces_that_must_share_columns() {
    let rules = json!({ "preset": "classic", "pieces": ["I", "O"], "randomizer": "bag" });
    let ([games, _], mut own) = (settings(rules, 400).games(0), PieceLoop::default());
    (0..3).for_each(|round| own.improve(&games.of_round(round), &EXECUTOR).unwrap());
    let record = Record::of(&Policy::PieceLoop(own), &games.first(20), &EXECUTOR).unwrap();
    assert_eq!((record.survived, record.lines.mean), (20, 160.0));
}

#[test]
fn an_expert_adapts_to_what_the_rules_pay() {
    let [games, _] = settings(json!({ "scoring": { "combo": 1000 } }), 60).games(0);
    let mut expert =
        adapted_expert::AdaptedExpert::new((objective::Objective::Score, false), &games, &EXECUTOR)
            .unwrap();
    let score = |expert: &adapted_expert::AdaptedExpert| {
        Record::of(&Policy::Expert(expert.preferences), &games.first(20), &EXECUTOR)
            .unwrap()
            .score
            .total
    };
    let before = score(&expert);
    (0..12).for_each(|round| expert.adapt(&games.of_round(round), &EXECUTOR).unwrap());
    assert!(score(&expert).low() > before.high(), "{} against {before}", score(&expert));
}

#[test]
fn every_strategy_plays_the_same_games_under_both_rule_sets() {
    let report =
        tested(json!({ "preset": "classic", "scoring": { "rows": [80, 200, 600, 2400] } }), 20, 1);
    assert_eq!((report.strategies.len(), codes_and_keys(&report)), (14, json!([])));
    for entry in &report.strategies {
        let (now, before) =
            (&entry.under_rules.score, &entry.under_baseline.as_ref().unwrap().score);
        assert_eq!(now.total.mean, 2.0 * before.total.mean, "{}", entry.name);
        let shares = now.ways.iter().filter(|(way, _)| way.is_disjoint()).map(|(_, own)| own.mean);
        assert!(now.total.mean == 0.0 || (shares.sum::<f64>() - 1.0).abs() < 1e-9);
    }
}

#[test]
fn changes_are_the_keys_that_differ_and_each_can_be_undone() {
    let kicks = json!({ "own": { "T": { "NE": [[1, 0]] } } });
    let written = json!({ "goal_rows": 40, "kicks": kicks, "garbage": { "chance": 0.5 }, "attack": { "rows": [1] } });
    let Settings { mut rules, baseline, .. } = settings(written, 10);
    let changes = Change::all(&baseline, &rules);
    let keys: Vec<_> = changes.iter().map(|own| own.key.as_str()).collect();
    assert_eq!(keys, ["goal_rows", "kicks.own.T", "attack.rows", "garbage.chance"]);
    changes
        .iter()
        .for_each(|change| rules = Change::undone(&[change], &rules).unwrap().set.clone());
    assert_eq!(rules, baseline);
}

#[test]
fn nothing_found_is_balanced_only_after_enough_rounds() {
    let report = tested_in_full(json!("classic"), 50, 1);
    assert_eq!(report.verdict, Verdict::Inconclusive);
    let early = assess(&report.strategies, &report.settings, (4, 10.0));
    assert_eq!(early.more_seconds, Some(50));
    assert!(early.reason.ends_with("Test for about 50 s longer, or for 20 rounds in all."));
    // Breeding for that long is left to the benchmarks.
    assert_eq!(
        assess(&report.strategies, &report.settings, (MIN_ROUNDS, 1.0)).verdict,
        Verdict::Balanced,
        "{report}"
    );
}

#[test]
fn a_raised_reward_that_no_strategy_earned_is_not_called_balanced() {
    let Report { strategies, .. } = tested(json!("versus"), 20, 0);
    let untested = |mut rules: Value| {
        rules["preset"] = json!("versus");
        let found = untested::Untested::find(&strategies, &settings(rules, 20));
        found.map(|own| format!("{}: {}", own.key, own.way))
    };
    let raised = untested(json!({ "attack": { "spin": [0, 2, 4, 60] } }));
    assert_eq!(raised.as_deref(), Some("attack.spin: 3-row spins"));
    assert_eq!(untested(json!({ "attack": { "spin": [0, 2, 4, 8] } })), None);
    assert_eq!(untested(json!({ "attack": { "spin": [0, 2, 40, 6] } })), None);

    let rules = json!({ "preset": "classic", "scoring": { "perfect_clear": [1_000_000] } });
    let Report { strategies, .. } = tested(json!("classic"), 50, 1);
    let assessment = assess(&strategies, &settings(rules, 50), (MIN_ROUNDS, 1.0));
    assert_eq!((assessment.verdict, assessment.more_seconds), (Verdict::Inconclusive, None));
    let start = "`scoring.perfect_clear` now pays far more for perfect clears";
    assert!(assessment.reason.starts_with(start), "{}", assessment.reason);
}

#[test]
fn outlasting_a_few_pieces_is_no_feat() {
    let report = tested_in_full(json!("research"), 10, 1);
    let cycle = report.strategies.iter().find(|own| own.strategy.kind == Kind::Cycle).unwrap();
    assert!(cycle.under_rules.survived == 60 && cycle.under_rules.lines.mean > 0.0, "{report}");
    assert!(report.findings.is_empty(), "{report}");
}

#[test]
fn a_checkpoint_with_no_experts_and_no_loop_searches_for_them() {
    let mut saved = json!(searched(json!("classic"), 10, 1, &EXECUTOR));
    saved
        .as_object_mut()
        .unwrap()
        .retain(|key, _| !["experts", "piece_loop"].contains(&key.as_str()));
    let mut test: Balance = serde_json::from_value(saved).unwrap();
    assert_eq!(test.strategies().count(), 9);
    test.run(RunLength::Rounds(1), &EXECUTOR, |_| ());
    assert_eq!(test.strategies().count(), 11);
}

#[test]
fn rounds_repeat_on_any_number_of_threads_and_under_the_oddest_rules() {
    let tiny = json!({ "width": 4, "height": 4, "pieces": ["I", "S"], "scoring": { "rows": [0] }, "max_pieces": 1 });
    for rules in [tiny, json!("sz")] {
        let [one, other] = [1, 3].map(|threads| {
            let executor = ThreadExecutor::new(threads);
            let report =
                searched(rules.clone(), 20, 1, &executor).report_over(4, &executor).unwrap();
            assert!(!report.to_html().contains("NaN"));
            let figures = |own: &entry::Entry| json!([own.strategy.description, own.under_rules]);
            report.strategies.iter().map(figures).collect::<Value>()
        });
        assert_eq!(one, other);
    }
}
