use std::collections::HashMap;

use tilewright_core::ThreadExecutor;

use super::goal::{BLOCK, Coverage};
use super::table::free_cells;
use super::*;
use crate::Board;
use crate::search::Grid;
use crate::tests::board;

fn bits(text: &str) -> Bitboard {
    Bitboard::of(&board(text)).unwrap()
}

fn solved(exponent: u8) -> SolvedGoal {
    SolvedGoal::new(Goal(exponent), &ThreadExecutor::new(2), &|_, _| {}).unwrap()
}

fn built_in() -> &'static Book {
    Book::for_shape(Shape::STANDARD).unwrap()
}

/// Plain expectimax on the plain board, with real tiles in the block.
fn chance(after: &Board, known: &mut HashMap<u64, f64>) -> f64 {
    if let Some(&chance) = known.get(&after.key()) {
        return chance;
    }
    let block = |board: &Board| [0, 1, 2, 4, 5, 6].map(|cell| board.exponents()[cell]);
    let target = after.exponents()[6];
    let mut sum = 0.0;
    for (spawned, odds) in after.after_spawns().flat_map(|pair| pair.into_iter().zip([0.9, 0.1])) {
        let moves = spawned.grid.after_moves().into_iter().flatten();
        let chances = moves.filter(|next| block(next) == block(after)).map(|next| {
            let cells = next.exponents();
            let made = cells.iter().filter(|&&tile| tile == target).count() > 1;
            match made {
                true => f64::from(cells[7] == target || cells[10] == target),
                false => chance(&next, known),
            }
        });
        sum += odds * chances.fold(0.0, f64::max);
    }
    let chance = sum / f64::from(after.empty_count());
    known.insert(after.key(), chance);
    chance
}

#[test]
fn the_solver_agrees_with_plain_expectimax_on_small_goals() {
    let walls = bits("16384 8192 4096 0/2048 1024 0 0/0 0 0 0/0 0 0 0");
    for exponent in [3, 4] {
        let (solved, mut known, mut risky) = (solved(exponent), HashMap::new(), 0);
        for layer in 1..14 {
            for after in solved.boards(layer).filter(|after| after.empty_count() > 0).step_by(7) {
                let real = Bitboard(after.0 & !BLOCK | walls.0 | u64::from(exponent) << 24);
                let expected = 1.0 - chance(&real.into(), &mut known);
                let found = f64::from(f32::from(solved.risk(after, layer)));
                assert!((found - expected).abs() < 2e-5, "{found}, not {expected}, for {real:x?}");
                risky += u32::from((0.01..0.99).contains(&expected));
            }
        }
        assert!(risky > 100);
    }
}

#[test]
fn a_table_has_exact_risks_and_its_file_keeps_them() {
    let solved = solved(4);
    let table = selection::select(&solved, Coverage { worst_start: 0.3, least_chance: 1e-4 });
    let all = (0..solved.goal.layers()).flat_map(|layer| {
        let solved = &solved;
        solved.boards(layer).map(move |after| (free_cells(after), solved.risk(after, layer)))
    });
    let all: HashMap<_, _> = all.collect();
    assert!((100..all.len() / 10).contains(&table.entries().len()));
    assert!(table.entries().all(|entry| all[&entry.free_cells()] == entry.risk()));

    let (book, mut file) = (Book { tables: vec![table] }, Vec::new());
    book.write(&mut file).unwrap();
    let entries = |book: &Book| book.tables[0].entries().collect::<std::collections::BTreeSet<_>>();
    assert_eq!(entries(&Book::read(&file[..]).unwrap()), entries(&book));
}

#[test]
fn the_built_in_book_has_the_known_chances_from_the_start() {
    for (table, expected) in built_in().tables[1..].iter().zip([0.9938, 0.8297, 0.1094]) {
        let early = table.entries().filter(|entry| Bitboard(entry.free_cells()).tile_sum() <= 16);
        let found = 1.0 - f32::from(early.map(|entry| entry.risk()).min().unwrap());
        assert!((found - expected).abs() < 5e-4, "{found}, not {expected}");
    }
}

#[test]
fn a_board_has_one_value_in_every_corner() {
    let after = bits("16384 8192 4096 2/2048 1024 512 4/8 4 2 0/0 0 0 0");
    let value = |image| built_in().lookup(image).unwrap().value(image, || 0.0).unwrap();
    assert!((1..8).all(|symmetry| value(after.image(symmetry)) == value(after)));
}

#[test]
fn a_lookup_needs_six_different_largest_tiles_with_the_least_on_the_inner_corner() {
    for (text, applies) in [
        ("1024 8192 4096 2/2048 16384 128 64/0 0 0 0/0 0 0 0", true),
        ("16384 8192 4096 2/2048 512 1024 4/0 0 0 0/0 0 0 0", false),
        ("16384 8192 4096 2/2048 4096 512 4/0 0 0 0/0 0 0 0", false),
        ("16384 8192 4096 2/2048 1024 256 4/256 0 0 0/0 0 0 0", false),
        ("16384 8192 4096 2048/2 4 512 1024/0 0 0 0/0 0 0 0", false),
    ] {
        assert_eq!(built_in().lookup(bits(text)).is_some(), applies, "{text}");
    }
}
