use crate::game::quoted;

/// Written between thousands, in one country or another. Commas and spaces part cells instead.
const GROUP_MARKS: [char; 4] = ['.', '\'', '’', ','];

/// One cell as it was written.
#[derive(Clone, Debug, PartialEq)]
pub enum Token {
    /// An empty field, as opposed to a written 0 or a mark that stands for one.
    Blank,
    Number(u64),
    /// Anything else, in a form that can stand in a message.
    Other(String),
}

impl Token {
    pub fn read(text: &str) -> Self {
        match without_zero_decimals(text.trim(), '.') {
            "" => Self::Blank,
            "." | "-" | "_" | "·" | "–" | "—" => Self::Number(0),
            digits => match digits.parse().ok().or_else(|| grouped_tile(digits.split(GROUP_MARKS)))
            {
                Some(number) => Self::Number(number),
                None => Self::Other(quoted(text.trim())),
            },
        }
    }
}

/// `2.00` without its `.00`.
pub fn without_zero_decimals(text: &str, point: char) -> &str {
    match text.rsplit_once(point) {
        Some((whole, decimals))
            if whole.ends_with(|last: char| last.is_ascii_digit())
                && !decimals.is_empty()
                && decimals.bytes().all(|digit| digit == b'0') =>
        {
            whole
        }
        _ => text,
    }
}

/// The tile that these groups of thousands spell, if they spell one.
///
/// No tile from 1,024 up ends in three digits that are a tile themselves, so this never captures
/// cells that could be read apart.
pub fn grouped_tile<'a>(mut groups: impl Iterator<Item = &'a str>) -> Option<u64> {
    let first: u64 = groups.next().filter(|group| group.len() <= 3)?.parse().ok()?;
    let tile = groups.try_fold(first, |sum, group| {
        let thousands = sum.checked_mul(1000).filter(|_| group.len() == 3)?;
        thousands.checked_add(group.parse().ok()?)
    })?;
    (tile >= 1024 && tile.is_power_of_two()).then_some(tile)
}
