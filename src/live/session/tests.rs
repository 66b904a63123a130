use serde_json::json;
use tilewright_2048::{Setup, Twenty48};
use tilewright_core::{Entry, SearchLimits, Seed, Timeline};

use crate::hosted::HostedGame;

#[test]
fn a_change_that_loses_a_race_is_taken_back_exactly() {
    let (setup, seed) = (Setup { size: Some(12), ..Setup::default() }, Seed::from(1));
    let mut game = Timeline::new(Twenty48::create(setup, &mut seed.for_start()).unwrap().0, seed);
    let snapshot = |game: &Timeline<Twenty48>| {
        json!([game.position().view(), game.move_count(), game.pack_from(0)])
    };
    // Moves, undos and settings, to and fro across a checkpoint.
    let mut history = Vec::new();
    for action in "m".repeat(1023).chars().chain("mmusumsuummms".chars()) {
        history.extend((game.seq() >= 1020).then(|| (game.seq(), snapshot(&game))));
        match action {
            'm' => game.play(game.position().listed_moves().unwrap()[0]).unwrap(),
            'u' => game.append(Entry::Undo).unwrap(),
            _ => game.note_settings(),
        }
    }
    let (start, log) = (game.start().clone(), game.pack_from(0));
    for (seq, expected) in history.into_iter().rev() {
        let mut at_once =
            Timeline::unpack(start.clone(), seed, &log, 0, &SearchLimits::default()).unwrap();
        for own in [&mut at_once, &mut game] {
            own.truncate(seq);
            assert_eq!(snapshot(own), expected, "at {seq}");
        }
    }
}
