use tilewright_core::quoted;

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
        let text = text.trim();
        let digits = without_zero_decimals(text, '.');
        let is_mark = matches!(text, "." | "·" | "–" | "—")
            || text.bytes().all(|mark| mark == b'-' || mark == b'_');
        let scientific = || text.parse().ok().filter(|_| text.contains(['e', 'E'])).and_then(whole);
        match digits
            .parse()
            .ok()
            .or_else(|| grouped_tile(digits.split(GROUP_MARKS)))
            .or_else(scientific)
        {
            Some(number) => Self::Number(number),
            None if text.is_empty() => Self::Blank,
            None if is_mark => Self::Number(0),
            None => Self::Other(quoted(text)),
        }
    }

    pub fn of_number(number: &serde_json::Number) -> Self {
        let value = number.as_u64().or_else(|| number.as_f64().and_then(whole));
        value.map_or_else(|| Self::Other(number.to_string()), Self::Number)
    }
}

fn whole(number: f64) -> Option<u64> {
    (number.fract() == 0.0 && (0.0..1e18).contains(&number)).then_some(number as u64)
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
