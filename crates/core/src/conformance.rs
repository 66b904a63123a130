//! What storage, streams and replays rely on in every [`Game`]. Each game runs this in its tests.

use std::sync::atomic::AtomicBool;
use std::time::Instant;

use proptest::test_runner::{Config as ProptestConfig, RngSeed};
use serde_json::{Value, json};

use super::TimeMs;
use super::log::FIRST_MARKER;
use super::{Bot, Budget, Depth, Entry, Game, Replay, SearchLimits, Seed, Timeline};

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
    json!([position.view(), position.score(), position.is_over()])
}

/// Plays each bot for up to `moves` moves from `setup`, checking the contract as it goes.
/// Gives the count of bots that could play.
pub fn check<G: Game>(setup: impl Fn() -> G::Setup, models: &G::Models, moves: u64) -> usize {
    let mut bots = 0;
    for (number, info) in (0..).zip(G::Bot::CATALOGUE) {
        let seed = Seed::from(number);
        let (start, _) = G::create(setup(), &mut seed.for_start()).unwrap();
        assert_eq!(snapshot(&G::from_opening(start.opening()).unwrap()), snapshot(&start));

        // Not every bot plays under every set of rules.
        let Ok(bot) = G::Bot::choose(Some(info.name), &start, models) else { continue };
        assert!(info.name == "auto" || bot.info().name == info.name);
        check_completeness(&bot, &start);
        let mut timeline = Timeline::new(start, seed);
        while timeline.move_count() < moves && !timeline.position().is_over() {
            check_move(&bot, &mut timeline);
        }
        check_storage(&timeline);
        bots += 1;
    }
    bots
}

/// A time budget is meant to run out, but a search that something else cut short is incomplete.
fn check_completeness<G: Game>(bot: &G::Bot, position: &G) {
    let is_complete = |budget, limits| bot.analyze(position, budget, &limits).complete;
    let (time, depth) = (Budget::Time(TimeMs::of::<1>()), Budget::Depth(Depth::of::<2>()));
    let interrupted =
        SearchLimits { interrupt: Some(&AtomicBool::new(true)), ..Default::default() };
    assert_eq!(is_complete(time, interrupted), is_complete(depth, interrupted));
    if is_complete(Budget::Depth(Depth::of::<1>()), interrupted) {
        assert!(is_complete(time, SearchLimits::until(Some(Instant::now()))));
    }
}

fn check_move<G: Game>(bot: &G::Bot, timeline: &mut Timeline<G>) {
    let mut before = timeline.position().clone();
    let analysis = bot.analyze(&before, Budget::Depth(Depth::of::<1>()), &SearchLimits::default());
    assert!(analysis.choices.is_sorted_by(|a, b| a.value >= b.value));
    assert!(analysis.choices.iter().all(|choice| choice.value.is_finite()));
    if let Some(legal) = before.listed_moves() {
        assert_eq!(analysis.choices.len(), legal.len());
        assert!(analysis.choices.iter().all(|choice| legal.contains(&choice.action)));
    }

    let best = analysis.best_move().expect("a live game has a move");
    timeline.play(best).unwrap();
    let after = snapshot(timeline.position());
    assert!(timeline.position().score() >= before.score());

    timeline.append(Entry::Undo).unwrap();
    before.forget_last_move();
    assert_eq!(snapshot(timeline.position()), snapshot(&before), "an undo restores the position");
    timeline.play(best).unwrap();
    assert_eq!(snapshot(timeline.position()), after, "the same move meets the same chance");
}

fn check_storage<G: Game>(timeline: &Timeline<G>) {
    let (start, end) = (timeline.start(), timeline.position());
    for step in timeline.steps() {
        let mut bytes = Vec::new();
        G::pack(step, &mut bytes);
        assert!(bytes[0] < FIRST_MARKER);
        assert_eq!(G::unpack(&bytes), Some((step, &[][..])));
    }
    let loaded =
        Timeline::unpack(start.clone(), timeline.seed(), &timeline.pack_from(0), 0).unwrap();
    assert_eq!((loaded.seq(), snapshot(loaded.position())), (timeline.seq(), snapshot(end)));

    let replay = serde_json::to_vec(&Replay::new(start, timeline.steps().collect(), end)).unwrap();
    let imported = Replay::<G>::read(&replay, Seed::from(u64::MAX)).unwrap();
    assert_eq!(snapshot(imported.position()), snapshot(end), "a replay needs no seed");
}
