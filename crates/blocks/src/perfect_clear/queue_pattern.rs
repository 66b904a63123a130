//! A set of queues, written as solution-finder writes one: `T,[SZ],*p3`.

use tilewright_core::Invalid;

use crate::grid::piece::PieceId;
use crate::notation::LONGEST_QUEUE;
use crate::rules::Rules;

const MOST_QUEUES: usize = 50_000;

/// Every queue of some patterns, which `;` or line ends part. Each has at least one piece.
pub fn queues(patterns: &str, rules: &Rules) -> Result<Vec<Vec<PieceId>>, Invalid> {
    let mut all = Vec::new();
    for pattern in patterns.split([';', '\n', '\r']) {
        let room = MOST_QUEUES - all.len();
        all.extend(of_one(pattern, room, rules)?.into_iter().filter(|queue| !queue.is_empty()));
    }
    if all.is_empty() { Err(Invalid::request("it is empty")) } else { Ok(all) }
}

fn of_one(pattern: &str, room: usize, rules: &Rules) -> Result<Vec<Vec<PieceId>>, Invalid> {
    let mut queues = vec![Vec::new()];
    let is_gap = |mark: char| mark == ',' || mark.is_whitespace();
    let mut rest = pattern.trim_matches(is_gap);
    while !rest.is_empty() {
        let (choices, after) = choices(rest, rules)?;
        let (count, after) = count(after, choices.len())?;
        let length = queues[0].len();
        for drawn in 0..count {
            if queues.len() * (choices.len() - drawn) > room || length + drawn > LONGEST_QUEUE {
                return Err(Invalid::too_large(format!(
                    "it may have up to {MOST_QUEUES} queues, of up to {} pieces",
                    LONGEST_QUEUE + 1
                )));
            }
            let longer = |queue: &Vec<PieceId>| {
                let left = choices.iter().filter(|piece| !queue[length..].contains(piece));
                left.map(|&piece| [queue, &[piece][..]].concat()).collect::<Vec<_>>()
            };
            queues = queues.iter().flat_map(longer).collect();
        }
        rest = after.trim_start_matches(is_gap);
    }
    Ok(queues)
}

/// Reads `*`, `[SZ]`, `[^SZ]` or one piece, and gives the text after it too.
fn choices<'a>(text: &'a str, rules: &Rules) -> Result<(Vec<PieceId>, &'a str), Invalid> {
    let (names, rest) = match text.strip_prefix('[') {
        Some(set) => set.split_once(']').ok_or_else(|| Invalid::request("a `[` is not closed"))?,
        None => text.split_at(text.ceil_char_boundary(1)),
    };
    let (is_inverse, names) = match names.strip_prefix('^') {
        _ if names == "*" => (true, ""),
        Some(names) => (true, names),
        None => (false, names),
    };
    let named = names.chars().map(|name| rules.piece_named(&name.to_string()));
    let named = named.collect::<Result<Vec<_>, _>>()?;
    let all = 0..rules.pieces.len() as PieceId;
    Ok((all.filter(|piece| named.contains(piece) != is_inverse).collect(), rest))
}

/// Reads how many of the choices are drawn: `p3` for three, `!` for all, or nothing for one.
fn count(text: &str, choices: usize) -> Result<(usize, &str), Invalid> {
    let (count, rest) = match (text.strip_prefix('!'), text.strip_prefix('p')) {
        (Some(rest), _) => (Some(choices), rest),
        (_, Some(number)) => {
            let rest = number.trim_start_matches(|mark: char| mark.is_ascii_digit());
            (number[..number.len() - rest.len()].parse().ok(), rest)
        }
        _ => (Some(1), text),
    };
    let count = count.filter(|count| (1..=choices).contains(count));
    let why = || {
        format!("a set of {choices} pieces cannot give that many; write it as `*p4` or `[SZO]p2`")
    };
    Ok((count.ok_or_else(|| Invalid::request(why()))?, rest))
}
