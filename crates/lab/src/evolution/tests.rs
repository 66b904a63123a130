use std::convert::Infallible;

use serde_json::{Value, json};
use tilewright_blocks::{Blocks, Bot, Models, Setup, WrittenRules, presets};
use tilewright_core::{Bot as _, Budget, Game, Playout, SearchLimits, ThreadExecutor};

use super::*;

fn low(changes: Value) -> Value {
    let mut written = json!({ "preset": "research", "height": 10 });
    written.as_object_mut().unwrap().extend(changes.as_object().unwrap().clone());
    written
}

fn new(written: &Value, recipe: Recipe) -> Evolution {
    Evolution::new(Settings::new(start(written, 0).rule_set(), None, (recipe, None), 1))
}

fn bred(mut evolution: Evolution, rounds: u64, threads: usize) -> Evolution {
    let executor = ThreadExecutor::new(threads);
    let Ok(()) = evolution.run(RunLength::Rounds(rounds), &executor, |_| Ok::<_, Infallible>(()));
    evolution
}

fn start(written: &Value, seed: u64) -> Blocks {
    crate::bench::start(&Setup { rules: WrittenRules(written.clone()), ..Setup::default() }, seed)
        .unwrap()
}

fn mean(bot: &Bot, written: &Value, (games, pieces): (u64, u64), of: fn(&Blocks) -> u64) -> f64 {
    let play = |seed: u64| {
        let start = start(written, seed);
        let player = (bot, Budget::Default);
        of(&Playout::play(start, seed.into(), player, pieces, &SearchLimits::default(), None)
            .unwrap()
            .end)
    };
    (0..games).map(play).sum::<u64>() as f64 / games as f64
}

#[test]
fn rounds_repeat_on_any_number_of_threads_and_across_a_checkpoint() {
    for (recipe, rounds) in [(Recipe::Guided, 4), (Recipe::Original, 40)] {
        let start = new(&low(json!({})), recipe);
        let whole = bred(start.clone(), rounds, 1);
        let mut file = Vec::new();
        bred(start, rounds / 2, 3).write_checkpoint(&mut file).unwrap();
        let resumed = bred(Evolution::read_checkpoint(&file[..]).unwrap(), rounds, 2);
        assert_eq!(resumed.0.population, whole.0.population);
        assert_ne!(whole.champion(), Player::ancestor());
    }
}

#[test]
fn a_checkpoint_of_version_1_goes_on() {
    let file =
        include_bytes!(concat!(env!("CARGO_MANIFEST_DIR"), "/../../tests/data/evolution-v1.bin"));
    let saved = Evolution::read_checkpoint(&file[..]).unwrap();
    assert_eq!((saved.spent().0, saved.settings().seed), (3, 7));
    assert_eq!(bred(saved, 4, 2).spent().0, 4);
}

#[test]
fn the_original_recipe_learns() {
    let written = low(json!({}));
    let champion = bred(new(&written, Recipe::Original), 300, 2).champion();
    let lines = |player: &Player| mean(&Bot::from(player), &written, (30, 5_000), Blocks::lines);
    assert!(lines(&champion) > 5.0 * lines(&Player::ancestor()));
}

#[test]
fn it_learns_rules_that_it_has_never_seen() {
    let threes = json!([{ "name": "I", "shape": ["###"] }, { "name": "V", "shape": ["#.", "##"] }]);
    let threes = low(json!({ "width": 6, "pieces": threes }));
    for written in [json!("sz"), threes] {
        let champion = bred(new(&written, Recipe::Guided), 15, 2).champion();
        let own = mean(&Bot::from(&champion), &written, (20, 5_000), Blocks::lines);
        let random = mean(&Bot::Random, &written, (300, 5_000), Blocks::lines);
        assert!(own > 100.0 * random && own > 30.0, "{written}: {own} against {random}");
    }
}

#[test]
fn the_field_is_lowered_only_when_the_survivors_tie() {
    let height = |written: Value| {
        let evolution = bred(new(&written, Recipe::Guided), 10, 2);
        evolution.0.handicap.arena(&evolution.rules(), 0).rules.height
    };
    assert!(height(json!("research")) < 20);
    assert_eq!(height(json!({ "preset": "research", "scoring": { "rows": [0, 0, 0, 4] } })), 20);
}

#[test]
fn each_preset_has_a_champion_of_its_own() {
    for (name, _) in presets() {
        let champion =
            Bot::choose(Some("patterns"), &start(&json!(name), 0), &Models::default()).unwrap();
        let all_rounder = Bot::choose(
            Some("patterns"),
            &start(&json!({ "pieces": ["T"] }), 0),
            &Models::default(),
        );
        let rival =
            if name == "research" { Bot::from(&Player::ancestor()) } else { all_rounder.unwrap() };
        let score = |bot| mean(bot, &json!(name), (12, 1_000), Game::score);
        assert!(score(&champion) > 1.1 * score(&rival), "{name}");
    }
}
