use serde_json::json;
use tilewright_2048::{Board, Bot, Direction, Setup, Twenty48};
use tilewright_core::{Budget, Depth, Game, ModelSet, Nodes, SearchLimits, Seed, Timeline};

use super::*;

const QUICK: Budget = Budget::Nodes(Nodes::of::<2_000>());

fn played(size: usize, bot: &Bot, seed: u64) -> Timeline<Twenty48> {
    let (seed, setup) = (Seed::from(seed), Setup { size: Some(size), ..Setup::default() });
    let mut game = Timeline::new(Twenty48::start(setup, &mut seed.for_start()).unwrap(), seed);
    let budget = Budget::Depth(Depth::of::<2>());
    while let Some(best) = bot.analyze(game.position().board(), budget).best_move() {
        game.play(best).unwrap();
    }
    game
}

fn reviewed(game: Timeline<Twenty48>, moves: usize) -> Review<Twenty48> {
    let bot = ModelSet::unrestricted(Default::default()).choose(None, game.start()).unwrap();
    let judge = |turn| MoveReview::new(&turn, (&bot, QUICK), &SearchLimits::default()).unwrap();
    let judged = turns(&game).take(moves).map(judge).collect();
    Review::new(game, (&bot, QUICK), 1, judged)
}

#[test]
fn a_trifle_and_a_disaster_are_told_apart() {
    let review = reviewed(played(3, &Bot::Random, 1), usize::MAX);
    let loss =
        |number| review.moves().find(|(turn, _)| turn.number == number).unwrap().1.outcome.loss;
    assert!(loss(34) < 0.02 && loss(36) > 0.5, "{} and {}", loss(34), loss(36));
    assert_eq!(review.summary.blunders[0], 36);
}

#[test]
fn lost_games_have_a_few_blunders_and_better_bots_are_more_accurate() {
    let mut accuracies = Vec::new();
    for bot in [Bot::Random, Bot::Empties, Bot::Snake, Bot::Heuristic] {
        let reviews: Vec<_> =
            (1..=8).map(|seed| reviewed(played(4, &bot, seed), usize::MAX)).collect();
        let blunders: usize = reviews.iter().map(|own| own.summary.blunders.len()).sum();
        assert!((8..=40).contains(&blunders), "{blunders}");
        accuracies.push(reviews.iter().map(|own| own.summary.accuracy.unwrap()).sum::<f64>() / 8.0);
        for review in &reviews {
            let loss =
                |&number: &u64| review.moves().nth(number as usize - 1).unwrap().1.outcome.loss;
            assert!(review.summary.blunders.iter().map(loss).is_sorted_by(|a, b| a >= b));
        }
    }
    assert!(accuracies.is_sorted(), "{accuracies:?}");
}

#[test]
fn taking_the_win_is_no_blunder() {
    let board: Board = "32,64,128,4/64,8,64,128/128,16,64,64/16,256,1024,1024".parse().unwrap();
    let loss = |direction| {
        let mut game = Timeline::new(Twenty48::from(board), Seed::from(1));
        game.play(direction).unwrap();
        reviewed(game, 1).moves().next().unwrap().1.outcome.loss
    };
    let losses = [Direction::Left, Direction::Right].map(loss);
    assert!(losses.contains(&0.0) && losses.iter().all(|&own| own < 0.1), "{losses:?}");
}

#[test]
fn every_size_has_its_losses_from_0_to_1() {
    for size in [2, 3, 5] {
        let review = reviewed(played(size, &Bot::Random, 2), usize::MAX);
        assert!(review.moves().all(|(_, own)| (0.0..=1.0).contains(&own.outcome.loss)));
        assert!(!review.summary.blunders.is_empty(), "{size}");
    }
}

#[test]
fn a_review_that_was_stopped_ends_where_its_next_move_begins() {
    let [part, whole] =
        [5, usize::MAX].map(|moves| json!(reviewed(played(2, &Bot::Snake, 1), moves)));
    assert_eq!((&part["next_move"], &whole["next_move"]), (&json!(6), &json!(null)));
    assert_eq!(part["end"]["position"], whole["moves"][5]["position"]);
    assert_eq!(reviewed(played(2, &Bot::Snake, 1), 0).summary.accuracy, None);
}

#[test]
fn a_judged_move_is_read_back_as_it_was_saved() {
    let review = reviewed(played(2, &Bot::Random, 1), usize::MAX);
    for (_, judged) in review.moves() {
        let saved = serde_json::to_string(judged).unwrap();
        assert_eq!(json!(serde_json::from_str::<MoveReview>(&saved).unwrap()), json!(judged));
    }
}
