use tilewright_core::{Game, Seed};

use super::{LANES, Lockstep, Portable, Vectors, legal_moves};
use crate::{Board, Direction, Setup, Twenty48};

/// Plays random moves, legal or not, in every lane and in a plain game beside each.
fn compare(setup: Setup, moves: usize) {
    let (rules, board) = setup.clone().checked().unwrap();
    let mut lockstep = Lockstep::new(rules).unwrap();
    let start = |lockstep: &mut Lockstep, lane, seed: u64| {
        match &board {
            Some(board) => lockstep.load(lane, seed, board),
            None => lockstep.start(lane, seed),
        }
        (Twenty48::start(setup.clone(), &mut Seed::from(seed).for_start()).unwrap(), seed, 0)
    };
    let mut games: Vec<_> =
        (0..LANES).map(|lane| start(&mut lockstep, lane, lane as u64)).collect();
    let (mut rng, cells) = (Seed::from(1).for_start(), rules.rows * rules.cols);
    for _ in 0..moves {
        let numbers = std::array::from_fn(|_| rng.draw().below(5) as u8);
        let mut portable = lockstep.clone();
        let outcome = lockstep.play(&numbers);
        let (mut boards, mut legal) = (vec![0xff; LANES * cells], [[0xff; 4]; LANES]);
        lockstep.write_boards(&mut boards);
        lockstep.write_legal_moves(legal.as_flattened_mut());

        let own = portable.play_by(Portable, (rules.rows, rules.cols), &numbers);
        assert_eq!((own.moved, own.gained), (outcome.moved, outcome.gained));
        assert_eq!(portable.cells, lockstep.cells);
        let mut own = [0; 4 * LANES];
        Portable
            .transpose(&legal_moves(Portable, &portable.cells, rules.rows, rules.cols), &mut own);
        assert_eq!(own, legal.as_flattened());

        for (lane, (game, seed, move_count)) in games.iter_mut().enumerate() {
            let (before, mut chance) = (game.score(), Seed::from(*seed).for_move(*move_count));
            let direction = Direction::ALL.get(usize::from(numbers[lane]));
            let moved = direction.is_some_and(|&way| game.play(way, &mut chance).is_ok());
            *move_count += u64::from(moved);
            assert_eq!(
                (outcome.moved[lane], outcome.gained[lane]),
                (moved.into(), game.score() - before)
            );
            assert_eq!(&boards[lane * cells..][..cells], game.board().exponents());
            let slides = Direction::ALL.map(|way| u8::from(game.board().slide(way).is_some()));
            assert_eq!(legal[lane], slides);
            let copy = lockstep.game(lane);
            assert_eq!((copy.board(), copy.score()), (game.board(), game.score()));
            assert_eq!(lockstep.move_counts()[lane], *move_count);
            if game.is_over() {
                (*game, *seed, *move_count) =
                    start(&mut lockstep, lane, rng.draw().below(usize::MAX) as u64);
            }
        }
    }
}

#[test]
fn every_size_plays_as_the_plain_game() {
    for (rows, cols) in [(4, 4), (2, 2), (3, 3), (2, 7), (5, 3), (6, 6), (16, 16)] {
        compare(Setup { rows: Some(rows), cols: Some(cols), ..Setup::default() }, 600);
    }
}

#[test]
fn other_odds_play_as_the_plain_game() {
    for odds in [0.0, 0.5, 1.0] {
        compare(Setup { four_probability: Some(odds), ..Setup::default() }, 300);
    }
}

#[test]
fn the_largest_tiles_merge_and_score() {
    let row = [1_u64 << 40; 4].map(|tile| tile.to_string()).join(",");
    let board: Board = format!("{row}/{row}/32768,32768,0,0/65536,0,2,2").parse().unwrap();
    compare(Setup { board: Some((&board).into()), ..Setup::default() }, 100);
}

#[test]
fn a_lane_with_no_game_stays_empty() {
    let mut lockstep = Lockstep::new(crate::Rules { rows: 16, cols: 16, ..crate::Rules::STANDARD });
    let lockstep = lockstep.as_mut().unwrap();
    assert_eq!(lockstep.play(&[0; LANES]).moved, [0; LANES]);
    assert_eq!(lockstep.game(3).board().tile_sum(), 0);
}
