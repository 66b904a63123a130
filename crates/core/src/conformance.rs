//! What replays and bots rely on in every [`Game`]. Each game runs this in its tests.

use std::sync::atomic::AtomicBool;
use std::time::Duration;
use std::time::Instant;

use proptest::test_runner::{Config as ProptestConfig, RngSeed};
use serde_json::{Value, json};

use crate::{Bot, Budget, Depth, Game, Invalid, Replay, SearchLimits, Seed};

/// The same cases on every run.
pub fn seeded(cases: u32) -> ProptestConfig {
    ProptestConfig {
        cases,
        rng_seed: RngSeed::Fixed(2048),
        failure_persistence: None,
        ..ProptestConfig::default()
    }
}

fn snapshot<G: Game>(position: &G) -> Value {
    json!([position.opening(), position.score(), position.is_over()])
}

/// Plays each bot for up to `moves` moves from `setup`, checking the contract as it goes.
/// Gives the count of bots that could play.
pub fn check<G: Game>(setup: impl Fn() -> G::Setup, models: &G::Models, moves: u64) -> usize {
    let mut bots = 0;
    for (number, info) in (0..).zip(G::Bot::CATALOGUE) {
        let seed = Seed::from(number);
        let start = G::start(setup(), &mut seed.for_start()).unwrap();
        assert_eq!(snapshot(&G::from_opening(start.opening()).unwrap()), snapshot(&start));

        // Not every bot plays under every set of rules.
        let Ok(bot) = G::Bot::choose(Some(info.name), &start, models) else { continue };
        assert!(info.name == "auto" || bot.info().name == info.name);
        check_completeness(&bot, &start);
        let (mut position, mut steps) = (start.clone(), Vec::new());
        while (steps.len() as u64) < moves && !position.is_over() {
            steps.push(check_move(&bot, &mut position, seed, steps.len() as u64));
        }
        let json = serde_json::to_vec(&Replay::new(&start, steps, &position)).unwrap();
        let replay = Replay::<G>::parse(&json[..], moves).unwrap();
        let end = replay.verify(|_, _| Ok::<_, Invalid>(())).unwrap();
        assert_eq!(snapshot(&end), snapshot(&position), "a replay needs no seed");
        bots += 1;
    }
    bots
}

/// A time budget is meant to run out, but a search that something else cut short is incomplete.
fn check_completeness<G: Game>(bot: &G::Bot, position: &G) {
    let is_complete = |budget, limits| bot.analyze(position, budget, &limits).complete;
    let (time, depth) = (Budget::Time(Duration::from_millis(1)), Budget::Depth(Depth::of::<2>()));
    let interrupted =
        SearchLimits { interrupt: Some(&AtomicBool::new(true)), ..Default::default() };
    assert_eq!(is_complete(time, interrupted), is_complete(depth, interrupted));
    if is_complete(Budget::Depth(Depth::of::<1>()), interrupted) {
        assert!(is_complete(time, SearchLimits::until(Some(Instant::now()))));
    }
}

fn check_move<G: Game>(bot: &G::Bot, position: &mut G, seed: Seed, move_count: u64) -> G::Step {
    let analysis = bot.analyze(position, Budget::Depth(Depth::of::<1>()), &SearchLimits::default());
    assert!(analysis.choices.is_sorted_by(|a, b| a.value >= b.value));
    assert!(analysis.choices.iter().all(|choice| choice.value.is_finite()));

    let (best, before) = (analysis.best_move().expect("a live game has a move"), position.clone());
    let play = |position: &mut G| position.play(best, &mut seed.for_move(move_count)).unwrap();
    let step = play(position);
    assert_eq!(play(&mut before.clone()), step, "the same move meets the same chance");
    assert_eq!(G::step_for_same_move(step, best), Some(step));
    assert!(position.score() >= before.score());
    step
}
