//! Replays from 2048verse: a header `ROWSxCOLS-1_`, and then three characters for each record.

use std::io::Read;

use tilewright_core::{Invalid, Replay, quoted};

use crate::{Board, Direction, Rules, Spawn, Step, Twenty48};

const OLDER_FORM: &[u8] = b"replay_";
const RECORD_CHARACTERS: usize = 3;
/// Three characters as UTF-8, and room for line breaks.
const MAX_RECORD_BYTES: u64 = 8;
/// The first records are these, and their moves mean nothing.
const STARTING_TILES: usize = 2;
const DIRECTIONS: [Direction; 4] =
    [Direction::Up, Direction::Down, Direction::Left, Direction::Right];

pub fn begins(head: &[u8]) -> bool {
    matches!(head, [b'0'..=b'9', b'x', ..]) || head.starts_with(OLDER_FORM)
}

pub fn read(file: &mut dyn Read, max_moves: u64) -> Result<Replay<Twenty48>, Invalid> {
    let too_long = || Invalid::too_large(format!("a replay has at most {max_moves} moves"));
    let (max_bytes, mut bytes) =
        (max_moves.saturating_add(64).saturating_mul(MAX_RECORD_BYTES), Vec::new());
    file.take(max_bytes)
        .read_to_end(&mut bytes)
        .map_err(|error| Invalid::malformed(format!("the replay cannot be read: {error}")))?;
    if bytes.len() as u64 == max_bytes {
        return Err(too_long());
    }
    let (rules, records) = header(&bytes)?;
    let steps = steps(records)?;
    if steps.len() as u64 > max_moves.saturating_add(STARTING_TILES as u64) {
        return Err(too_long());
    }
    let (first, steps) = steps.split_at_checked(STARTING_TILES).ok_or_else(|| {
        Invalid::malformed("the replay is cut short before its two starting tiles")
    })?;
    Ok(Replay::from_parts(Twenty48::new(rules, first_board(&rules, first)?)?, steps.to_vec(), None))
}

/// The rules, and what follows the header.
fn header(bytes: &[u8]) -> Result<(Rules, &[u8]), Invalid> {
    match bytes {
        [rows @ b'0'..=b'9', b'x', cols @ b'0'..=b'9', b'-', b'1', b'_', records @ ..] => {
            let [rows, cols] = [rows, cols].map(|digit| usize::from(digit - b'0'));
            Ok((Rules { rows, cols, ..Rules::STANDARD }.checked()?, records))
        }
        _ if bytes.starts_with(OLDER_FORM) => Err(Invalid::malformed(
            "this is 2048verse's older form, which starts with `replay_`; only the form that starts like `4x4-1_` is read",
        )),
        _ => Err(Invalid::malformed(format!(
            "a 2048verse replay starts like `4x4-1_`, not {}",
            quoted(&String::from_utf8_lossy(&bytes[..bytes.len().min(6)]))
        ))),
    }
}

fn steps(records: &[u8]) -> Result<Vec<Step>, Invalid> {
    // A saved file has a byte for each character, and pasted text is UTF-8.
    let digits = match str::from_utf8(records) {
        Ok(text) => digits(text.chars()),
        Err(_) => digits(records.iter().copied().map(char::from)),
    }?;
    let (records, []) = digits.as_chunks::<RECORD_CHARACTERS>() else {
        return Err(Invalid::malformed("the replay is cut short in the middle of a record"));
    };
    // The first digit has only the time that the move took.
    let step = |(number, &[_, high, low]): (usize, &[u8; 3])| {
        let bits = u16::from(high) << 7 | u16::from(low);
        let field = |first: u32, width: u32| (bits >> first & ((1 << width) - 1)) as u8;
        let value = *[2, 4].get(usize::from(field(2, 2))).ok_or_else(|| {
            Invalid::malformed(format!("record {number}: its new tile is neither a 2 nor a 4"))
        })?;
        let spawn = Spawn { row: field(7, 3), col: field(4, 3), value };
        Ok(Step { direction: DIRECTIONS[usize::from(field(0, 2))], spawn })
    };
    (1..).zip(records).map(step).collect()
}

/// Each character is a digit in base 128.
fn digits(characters: impl Iterator<Item = char>) -> Result<Vec<u8>, Invalid> {
    let digit = |(place, character): (usize, char)| match character {
        '0'..='9' => Ok(character as u8 - b'0'),
        'a'..='z' => Ok(character as u8 - b'a' + 10),
        'A'..='Z' => Ok(character as u8 - b'A' + 36),
        'À'..='ÿ' => Ok(character as u8 - 0xc0 + 62),
        '¤' => Ok(126),
        '¾' => Ok(127),
        _ => Err(Invalid::malformed(format!(
            "record {}: {character:?} is not a character of a 2048verse replay",
            place / RECORD_CHARACTERS + 1
        ))),
    };
    characters.filter(|character| !character.is_ascii_whitespace()).enumerate().map(digit).collect()
}

fn first_board(rules: &Rules, records: &[Step]) -> Result<Board, Invalid> {
    let mut board = Board::empty(rules.rows, rules.cols);
    for (number, Step { spawn, .. }) in (1..).zip(records) {
        let free = board.index_of(spawn.cell()).filter(|&index| board.exponents()[index] == 0);
        let index = free.ok_or_else(|| {
            Invalid::request(format!("record {number}: its starting tile is not on a free cell"))
        })?;
        board.exponents_mut()[index] = spawn.value.ilog2() as u8;
    }
    Ok(board)
}

#[cfg(test)]
mod tests {
    use tilewright_core::Game;

    use super::*;

    const GAME: &str = "3x4-1_¾úM¾ûMcw0bxiDhivoyoëheëyqÂNËìM";

    fn end_of(file: impl AsRef<[u8]>, max_moves: u64) -> Result<Twenty48, Invalid> {
        Replay::<Twenty48>::parse(file.as_ref(), max_moves)?.verify(|_, _| Ok(()))
    }

    #[test]
    fn a_replay_reads_the_same_saved_or_pasted() {
        let saved: Vec<_> = GAME.chars().map(|character| character as u8).collect();
        let wrapped = format!("\u{feff} \n{}\r\n", GAME.replace("bxi", "b\r\nxi"));
        for file in [saved, GAME.into(), wrapped.into()] {
            let end = end_of(file, 8).unwrap();
            assert_eq!(
                (*end.board(), end.score()),
                ("4,2,2,2/8,0,0,0/0,0,0,2".parse().unwrap(), 20)
            );
        }
    }

    #[test]
    fn a_refusal_names_the_cause_and_the_place() {
        for (file, words) in [
            ("replay_abc".to_owned(), "older form"),
            (GAME.replace("-1_", "-2_"), "not \"3x4-2_\""),
            (GAME.replace("3x4", "1x4"), "rows"),
            (GAME.replace("cw0", "c?0"), "record 3: '?'"),
            (GAME.replace("cw0", "cw8"), "record 3: its new tile"),
            (GAME.replace("¾ûM", "¾úM"), "record 2: its starting tile"),
            (GAME.replace("bxi", "cw0"), "step 2"),
            (GAME.replace("ËìM", "Ëì"), "in the middle of a record"),
            ("4x4-1_¾úM".to_owned(), "two starting tiles"),
            (format!("{GAME}000"), "at most 8 moves"),
            (GAME.to_owned() + &" ".repeat(1000), "at most 8 moves"),
        ] {
            let detail = end_of(&file, 8).expect_err(&file).detail;
            assert!(detail.contains(words), "{file}: {detail}");
        }
    }
}
