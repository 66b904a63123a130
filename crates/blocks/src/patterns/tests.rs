use std::fs;
use std::path::Path;

use proptest::prelude::*;
use tilewright_core::Seed;
use tilewright_core::conformance::seeded;

use super::pattern::{Pattern, SIDE};
use super::*;

/// In a file of version 1, which every later release must read.
const PLAYER_V1: &str =
    include_str!(concat!(env!("CARGO_MANIFEST_DIR"), "/../../tests/data/player-v1.txt"));

fn player(lines: &str) -> Result<Player, String> {
    Player::read(&format!("tilewright blocks-patterns 2\n{lines}")).map_err(|why| why.detail)
}

fn field(rows: &[&str]) -> Field {
    let column = |x: usize| {
        let cells = rows.iter().map(|row| row.as_bytes().get(x).map(|&mark| mark == b'#'));
        cells.fold(0, |column, cell| cell.map_or(u64::MAX, |cell| column << 1 | u64::from(cell)))
    };
    std::array::from_fn(column)
}

fn gain(player: &Player, before: &Field, after: &Field) -> i64 {
    PatternEvaluator::new(player).evaluate(before, &[*after], &mut Scratch::default())[0].gain
}

/// Cell by cell, from the drawings.
fn plain_worth(player: &Player, field: &Field) -> i64 {
    let is_filled = |x: i32, y: i32| {
        let column = usize::try_from(x).ok().and_then(|x| field.get(x)).unwrap_or(&u64::MAX);
        y < 0 || column >> y.min(63) & 1 == 1
    };
    let count = |rows: &[String]| {
        let fits = |&(x, y): &(i32, i32)| {
            (y..).zip(rows.iter().rev()).all(|(y, row)| {
                (x..)
                    .zip(row.chars())
                    .all(|(x, mark)| mark == '?' || (mark == '#') == is_filled(x, y))
            })
        };
        (-4..17).flat_map(|x| (-4..64).map(move |y| (x, y))).filter(fits).count() as i64
    };
    let worth = |(pattern, weight): (Pattern, i32)| {
        let rows = pattern.rows();
        let mirrored: Vec<String> = rows.iter().map(|row| row.chars().rev().collect()).collect();
        i64::from(weight) * (count(&rows) + if mirrored == rows { 0 } else { count(&mirrored) })
    };
    player.patterns().map(worth).sum()
}

fn fields() -> impl Strategy<Value = [Field; 2]> {
    let parts =
        (4..=16_usize, 1..=60_u32, any::<[u64; 16]>(), any::<[u8; 16]>(), 0..16_usize, 0..53_u32);
    parts.prop_map(|(width, height, columns, changes, first, row)| {
        let before: Field =
            std::array::from_fn(|x| if x < width { columns[x] >> (64 - height) } else { u64::MAX });
        let is_changed =
            |x: usize| x < width && (first..first + 1 + row as usize % 16).contains(&x);
        [
            before,
            std::array::from_fn(|x| {
                before[x] ^ if is_changed(x) { u64::from(changes[x]) << row } else { 0 }
            }),
        ]
    })
}

proptest! {
    #![proptest_config(seeded(150))]

    #[test]
    fn the_table_counts_what_the_drawings_say([before, after] in fields(), seed: u64) {
        let mut rng = Seed::from(seed).for_start();
        let grown = std::iter::successors(Some(Pattern::EMPTY_CELL), |own| Some(own.varied(&mut rng)));
        let player = Player::new(grown.take(SIDE * SIDE).zip((1..).map(|n| f64::from(n * n - 70))));
        let plain = plain_worth(&player, &after) - plain_worth(&player, &before);
        prop_assert_eq!(gain(&player, &before, &after), plain);
        let player = player.with_height_weight(-35.0);
        prop_assert_eq!(Player::read(&player.to_file()).unwrap(), player);
    }

    #[test]
    fn a_move_is_worth_the_same_among_any_others(
        [before, _] in fields(),
        changes in prop::collection::vec((0..4_usize, 0..20_u32, any::<[u8; 4]>()), 1..12),
        lowest in 0..36_u32,
    ) {
        let player = Player::read(PLAYER_V1).unwrap();
        let changed = |&(left, row, cells): &(usize, u32, [u8; 4])| {
            let mut after = before;
            (left..4).for_each(|x| after[x] ^= u64::from(cells[x] % 16) << (lowest + row));
            after
        };
        let afters: Vec<_> = changes.iter().map(changed).collect();
        let (evaluator, mut scratch) = (PatternEvaluator::new(&player), Scratch::default());
        // What one move leaves in the scratch must not reach the next.
        evaluator.evaluate(&afters[0], &[before], &mut scratch);
        let gains = evaluator.evaluate(&before, &afters, &mut scratch).iter().map(|own| own.gain);
        let plain = |after| plain_worth(&player, after) - plain_worth(&player, &before);
        prop_assert_eq!(Vec::from_iter(gains), Vec::from_iter(afters.iter().map(plain)));
    }
}

#[test]
fn walls_and_floor_are_filled_and_a_mirror_image_counts() {
    let (empty, stack) = (field(&["...."]), field(&["#.#.", "#.##"]));
    let count = |rows: &str| gain(&player(&format!("1 {rows}\nend")).unwrap(), &empty, &stack);
    assert_eq!([count("#"), count("."), count("#.#"), count("#/#"), count("#.")], [5, -5, 3, 5, 2]);
}

#[test]
fn of_equal_fields_it_takes_the_lower() {
    let (before, high, low) = (field(&["#..."]), field(&["#...", "#..."]), field(&["#..#"]));
    let ancestor = PatternEvaluator::new(&Player::ancestor());
    assert_eq!(ancestor.choose(&before, &[high, low, low], &mut Scratch::default()), Some(1));
}

#[test]
fn the_height_of_a_move_is_its_lowest_changed_row_plus_its_highest() {
    let player = player("-10 height\n0 #\nend").unwrap();
    let gains = [["....", "....", "##.#"], ["#...", "#...", "#..."]]
        .map(|after| gain(&player, &field(&["#..."]), &field(&after)));
    assert_eq!(gains, [0, -30]);
}

#[test]
fn a_file_of_version_1_keeps_its_meaning() {
    let saved = Player::read(PLAYER_V1).unwrap();
    assert_eq!(gain(&saved, &field(&["...."]), &field(&["##..", "#.##"])), -900 - 25 - 5 * 8);
    assert_eq!(Player::read(&PLAYER_V1.replace('\n', "\r\n")).unwrap(), saved);
}

#[test]
fn a_bad_file_is_refused_with_its_line() {
    for (lines, words) in [
        ("5 #/.\n", "cut short"),
        ("end", "from 1 to 256 patterns, not 0"),
        (&format!("{}end", "1 #\n".repeat(257)), "not 257"),
        ("1 #\n\n2 #x\nend", "line 4: row 1: 'x' is not"),
        ("1 #./#\nend", "row 2 has 1 cells"),
        ("1 #####\nend", "at most 4 cells a side"),
        ("1 ??\nend", "needs a `#` or a `.`"),
        ("1000001 #\nend", "within ±1000000"),
        ("0.5 #\nend", "\"0.5\" is not a whole number"),
        ("1 height\n1 #\n2 Height\nend", "line 4: `height` is given twice"),
        ("#\nend", "a weight and a pattern"),
        ("1 #\nend\n2 .", "line 4: there is more after `end`"),
    ] {
        assert!(
            player(lines).is_err_and(|why| why.contains(words)),
            "{words}: {:?}",
            player(lines)
        );
    }
    let newer = Player::read("tilewright blocks-patterns 3\n1 #\nend").unwrap_err();
    assert!(newer.detail.contains("this release reads version 2"));
}

#[test]
fn the_learner_imports_nothing_that_knows_a_rule() {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("src/patterns");
    let files = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    let files: Vec<_> = files.filter(|path| !path.ends_with("tests.rs")).collect();
    assert!(files.iter().any(|path| path.ends_with("evolution_strategy.rs")));
    for path in files {
        let code = fs::read_to_string(&path).unwrap().replace("tilewright_core::", "");
        let way_up = if path.ends_with("mod.rs") { "super::" } else { "super::super" };
        let mut words = code.split(|mark: char| !mark.is_alphanumeric());
        assert!(!code.contains("crate::") && !code.contains(way_up), "{path:?}");
        assert!(!words.any(|word| ["Game", "Bot"].contains(&word)), "{path:?}");
    }
}
