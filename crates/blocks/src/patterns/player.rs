//! A list of weighted patterns, and its file.

use std::fmt;

use serde::{Deserialize, Serialize};
use tilewright_core::{Invalid, ModelKind, quoted};

use super::pattern::{Pattern, SIDE};

/// With these bounds, the worth of one window fits 32 bits.
pub const MAX_PATTERNS: usize = 256;
pub const MAX_WEIGHT: i32 = 1_000_000;

/// Stands in a file where a pattern would.
const HEIGHT: &str = "height";

/// Side by side in a drawing, each this many characters wide.
const DRAWN_ABREAST: usize = 8;
const DRAWN_WIDTH: usize = 2 * SIDE + 2;

/// A pattern, and what each match of it is worth.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema), schema(as = BlocksPattern))]
#[serde(deny_unknown_fields)]
pub struct Weighted {
    /// Top first: `#` is filled, `.` is empty and `?` may be either.
    #[cfg_attr(feature = "schema", schema(value_type = Vec<String>))]
    pub rows: Pattern,
    /// Added for each place where the pattern, or its mirror image, matches.
    pub weight: i32,
}

/// Values a move by the weighted count of the patterns that it leaves, and by how high its change lies.
///
/// ```
/// use tilewright_blocks::patterns::Player;
///
/// let hates_holes = Player::read("tilewright blocks-patterns 1\n-40 #/.\nend")?;
/// assert_eq!(hates_holes.patterns().len(), 1);
/// # Ok::<(), tilewright_blocks::Invalid>(())
/// ```
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Player {
    patterns: Vec<Weighted>,
    height_weight: i32,
}

impl TryFrom<Vec<Weighted>> for Player {
    type Error = Invalid;

    fn try_from(patterns: Vec<Weighted>) -> Result<Self, Invalid> {
        if !(1..=MAX_PATTERNS).contains(&patterns.len()) {
            let count = patterns.len();
            return Err(Invalid::malformed(format!(
                "a player has from 1 to {MAX_PATTERNS} patterns, not {count}"
            )));
        }
        match patterns.iter().find(|own| !(-MAX_WEIGHT..=MAX_WEIGHT).contains(&own.weight)) {
            Some(own) => Err(Invalid::malformed(format!(
                "a weight is at most ±{MAX_WEIGHT}, not {}",
                own.weight
            ))),
            None => Ok(Self { patterns, height_weight: 0 }),
        }
    }
}

impl Player {
    /// The header of its file.
    pub const KIND: ModelKind = ModelKind { name: "blocks-patterns", version: 2 };
    /// It has no `height` line.
    const VERSION_1: ModelKind = ModelKind { version: 1, ..Self::KIND };

    /// Weights are rounded and bounded. The caller keeps to [`MAX_PATTERNS`].
    pub(super) fn new(patterns: impl IntoIterator<Item = (Pattern, f64)>) -> Self {
        let weighted = |(rows, weight)| Weighted { rows, weight: bounded(weight) };
        Self { patterns: patterns.into_iter().map(weighted).collect(), height_weight: 0 }
    }

    pub(super) fn with_height_weight(self, weight: f64) -> Self {
        Self { height_weight: bounded(weight), ..self }
    }

    /// Multiplies the lowest row that a move changes plus the highest.
    pub fn height_weight(&self) -> i32 {
        self.height_weight
    }

    /// Where all breeding starts: an empty cell is good, and a filled one is bad.
    pub fn ancestor() -> Self {
        Self::new([(Pattern::EMPTY_CELL, 100.0), (Pattern::FILLED_CELL, -100.0)])
    }

    /// Each with its weight.
    pub fn patterns(&self) -> impl ExactSizeIterator<Item = (Pattern, i32)> {
        self.patterns.iter().map(|own| (own.rows, own.weight))
    }

    /// `docs/reference/breeding.md` has the format.
    pub fn to_file(&self) -> String {
        let line = |(pattern, weight): (Pattern, i32)| {
            format!("{weight:>+8} {}\n", pattern.rows().join("/"))
        };
        let lines: String = self.patterns().map(line).collect();
        format!("{}\n{:>+8} {HEIGHT}\n{lines}end\n", Self::KIND.header(), self.height_weight)
    }

    /// Reads what [`Self::to_file`] wrote.
    pub fn read(text: &str) -> Result<Self, Invalid> {
        let lines =
            (1..).zip(text.split(if text.contains('\n') { '\n' } else { '\r' }).map(str::trim));
        let mut lines = lines.filter(|(_, line)| !line.is_empty() && !line.starts_with(';'));
        let header = format!("{}\n", lines.next().unwrap_or_default().1);
        Self::VERSION_1.check(&header).or_else(|_| Self::KIND.check(&header))?;
        let (mut patterns, mut height_weight) = (Vec::new(), None);
        loop {
            match lines.next() {
                None => return Err(Invalid::malformed("the file is cut short: it has no `end`")),
                Some((_, "end")) => break,
                Some((number, line)) => {
                    let in_line = |why: Invalid| why.within(format_args!("line {number}"));
                    match read_line(line).map_err(in_line)? {
                        (Some(rows), weight) => patterns.push(Weighted { rows, weight }),
                        (None, weight) if height_weight.is_none() => height_weight = Some(weight),
                        _ => return Err(in_line(Invalid::malformed("`height` is given twice"))),
                    }
                }
            }
        }
        match lines.next() {
            Some((number, _)) => {
                Err(Invalid::malformed(format!("line {number}: there is more after `end`")))
            }
            None => Ok(Self { height_weight: height_weight.unwrap_or(0), ..patterns.try_into()? }),
        }
    }
}

fn bounded(weight: f64) -> i32 {
    (weight.round() as i32).clamp(-MAX_WEIGHT, MAX_WEIGHT)
}

/// A weight, with its pattern unless it is that of the height.
fn read_line(line: &str) -> Result<(Option<Pattern>, i32), Invalid> {
    let [weight, rows] = line.split_whitespace().take(3).collect::<Vec<_>>()[..] else {
        return Err(Invalid::malformed("expected a weight and a pattern, such as `-40 #/.`"));
    };
    let weight = weight
        .parse()
        .ok()
        .filter(|weight| (-MAX_WEIGHT..=MAX_WEIGHT).contains(weight))
        .ok_or_else(|| {
        Invalid::malformed(format!(
            "the weight {} is not a whole number within ±{MAX_WEIGHT}",
            quoted(weight)
        ))
    })?;
    if rows.eq_ignore_ascii_case(HEIGHT) {
        return Ok((None, weight));
    }
    let rows: Vec<_> = rows.split('/').take(SIDE + 1).map(String::from).collect();
    Ok((Some(rows.try_into()?), weight))
}

/// The patterns side by side, each under its weight.
impl fmt::Display for Player {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let drawn = |row: &String| row.replace('#', "██").replace('.', "░░").replace('?', "  ");
        for (index, group) in self.patterns.chunks(DRAWN_ABREAST).enumerate() {
            let drawings: Vec<Vec<_>> = group
                .iter()
                .map(|own| {
                    let weight = format!("{:+}", own.weight);
                    [weight].into_iter().chain(own.rows.rows().iter().map(drawn)).collect()
                })
                .collect();
            write!(out, "{}", if index > 0 { "\n" } else { "" })?;
            for y in 0..drawings.iter().map(Vec::len).max().unwrap_or(0) {
                let part = |drawing: &Vec<String>| {
                    format!("{:<DRAWN_WIDTH$}", drawing.get(y).map_or("", String::as_str))
                };
                writeln!(out, "{}", drawings.iter().map(part).collect::<String>().trim_end())?;
            }
        }
        writeln!(out, "\n{:+} for the height of a move", self.height_weight)
    }
}
