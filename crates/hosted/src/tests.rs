//! What storage, streams and replays rely on in every hosted game.

use serde_json::{Value, json};
use tilewright_2048::Twenty48;
use tilewright_blocks::Blocks;
use tilewright_core::{Bot, Budget, Entry, FIRST_MARKER, SearchLimits, Seed, Timeline};

use super::game::Ranking;
use super::{HostedGame, PackedReplay, Question};

fn snapshot<G: HostedGame>(position: &G) -> Value {
    json!([position.view(), position.score(), position.is_over()])
}

fn started<G: HostedGame>(setup: Value, seed: Seed) -> Timeline<G> {
    let (start, _) =
        G::create(serde_json::from_value(setup).unwrap(), &mut seed.for_start()).unwrap();
    Timeline::new(start, seed)
}

/// Plays up to `moves` moves from `setup`, checking the contract as it goes.
fn check<G: HostedGame>(setup: Value, bot: &str, moves: u64) {
    let mut timeline = started::<G>(setup, 1.into());
    let start = timeline.start();
    assert_eq!(snapshot(&G::from_opening(start.opening()).unwrap()), snapshot(start));
    let bot = G::Bot::choose(Some(bot), start, &G::Models::default()).unwrap();
    while timeline.move_count() < moves && !timeline.position().is_over() {
        check_move(&bot, &mut timeline);
    }
    check_storage(&timeline);
}

fn check_move<G: HostedGame>(bot: &G::Bot, timeline: &mut Timeline<G>) {
    let mut before = timeline.position().clone();
    let question = Question { bot, budget: Budget::Default, goal: G::Goal::default() };
    let Ranking { analysis, moves, .. } = before.rank(question, &SearchLimits::default(), None);
    assert_eq!(moves.len(), analysis.choices.len());
    if let Some(legal) = before.listed_moves() {
        assert_eq!(analysis.choices.len(), legal.len());
        assert!(analysis.choices.iter().all(|choice| legal.contains(&choice.action)));
    }

    let best = analysis.best_move().expect("a live game has a move");
    timeline.play(best).unwrap();
    let after = snapshot(timeline.position());

    timeline.append(Entry::Undo).unwrap();
    before.forget_last_move();
    assert_eq!(snapshot(timeline.position()), snapshot(&before), "an undo restores the position");
    timeline.play(best).unwrap();
    assert_eq!(snapshot(timeline.position()), after, "the same move meets the same chance");
}

fn check_storage<G: HostedGame>(timeline: &Timeline<G>) {
    let (start, end) = (timeline.start(), timeline.position());
    for step in timeline.steps() {
        let mut bytes = Vec::new();
        G::pack(step, &mut bytes);
        assert!(bytes[0] < FIRST_MARKER);
        assert_eq!(G::unpack(&bytes), Some((step, &[][..])));
    }
    let loaded = Timeline::unpack(
        start.clone(),
        timeline.seed(),
        &timeline.pack_from(0),
        0,
        &SearchLimits::default(),
    )
    .unwrap();
    assert_eq!((loaded.seq(), snapshot(loaded.position())), (timeline.seq(), snapshot(end)));

    let json: Vec<_> = PackedReplay::of(timeline).into_json_chunks().flatten().collect();
    let replay = PackedReplay::<G>::parse(&json[..], u64::MAX).unwrap();
    let imported = replay.check(Seed::from(u64::MAX), &SearchLimits::default()).unwrap();
    assert_eq!(snapshot(imported.position()), snapshot(end), "a replay needs no seed");
}

#[test]
fn twenty48_can_be_hosted() {
    check::<Twenty48>(json!({ "rows": 2, "cols": 3 }), "random", 100);
    check::<Twenty48>(json!({ "size": 16 }), "random", 20);
    // Long enough for undos to cross a checkpoint.
    check::<Twenty48>(json!({ "rows": 7, "cols": 6 }), "empties", 1030);
}

#[test]
fn blocks_can_be_hosted() {
    let pieces = json!(["T", { "name": "long-pole", "shape": ["########"] }]);
    for rules in
        [json!("modern"), json!("sz"), json!({ "pieces": pieces, "width": 16, "height": 40 })]
    {
        check::<Blocks>(json!({ "rules": rules }), "random", 30);
    }
}

/// Stored logs are a promise. If this fails, mend the code and not the test.
#[test]
fn a_2048_game_is_stored_as_the_same_bytes_in_every_release() {
    let mut game = started::<Twenty48>(json!({}), 7.into());
    for _ in 0..12 {
        let first = game.position().board().legal_moves().next().unwrap();
        game.play(first).unwrap();
    }
    assert_eq!(hex::encode(game.pack_from(0)), "003300010220001200110031001200310030001102030012");
}

#[test]
fn only_custom_rules_count_towards_a_games_memory() {
    let bytes = |rules| started::<Blocks>(json!({ "rules": rules }), 1.into()).bytes_in_memory();
    assert!(bytes(json!("modern")) < 4_000 && bytes(json!({ "hold": false })) > 10_000);
}

#[test]
fn loading_a_game_takes_work_in_proportion_to_its_log_however_many_undos_it_has() {
    #[derive(Default)]
    struct Polls(std::cell::Cell<u64>);
    impl tilewright_core::SearchControl for Polls {
        fn proceed(&self) -> bool {
            self.0.update(|polls| polls + 1);
            true
        }
    }

    let (setup, seed) =
        (tilewright_2048::Setup { size: Some(12), ..Default::default() }, Seed::from(1));
    let mut game = Timeline::new(Twenty48::create(setup, &mut seed.for_start()).unwrap().0, seed);
    while game.seq() < 2600 {
        game.play(game.position().listed_moves().unwrap()[0]).unwrap();
        if game.move_count() > 2000 {
            game.append(Entry::Undo).unwrap();
        }
    }
    let polls = Polls::default();
    let mut loaded =
        Timeline::unpack(game.start().clone(), seed, &game.pack_from(0), 0, &polls).unwrap();
    assert!(polls.0.get() < game.seq() / 10, "{}", polls.0.get());
    for _ in 0..2 {
        assert_eq!(json!(loaded.position().view()), json!(game.position().view()));
        loaded.append(Entry::Undo).unwrap();
        game.append(Entry::Undo).unwrap();
    }
}
