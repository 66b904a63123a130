//! Fumen, the format in which players share fields: version 115.
//!
//! The `fumen` crate writes them. Its reader plays each page's piece out, and panics on one that is
//! off the field, so the first page's field is read here, and the rest is only checked to be whole.

use fumen::{CellColor, Fumen};

use super::picture::Picture;
use crate::rules::Rules;

const WIDTH: usize = 10;
/// Below them is a row of waiting garbage, which is no part of the field.
const ROWS: usize = 23;
const CELLS: usize = WIDTH * (ROWS + 1);
/// A field is written as changes from the page before, each this much too high.
const UNCHANGED: usize = 8;
/// By fumen's numbers.
const COLOURS: [(u8, CellColor); 9] = [
    (b'.', CellColor::Empty),
    (b'I', CellColor::I),
    (b'L', CellColor::L),
    (b'O', CellColor::O),
    (b'Z', CellColor::Z),
    (b'T', CellColor::T),
    (b'J', CellColor::J),
    (b'S', CellColor::S),
    (b'#', CellColor::Grey),
];
const DIGITS: &str = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";

impl Picture {
    /// Nothing if the field is not 10 wide, or is filled above row 22.
    pub fn fumen(&self) -> Option<String> {
        if self.width != WIDTH || self.rows.len() > ROWS {
            return None;
        }
        let colour = |mark| {
            COLOURS
                .iter()
                .find(|(own, _)| *own == mark)
                .map_or(CellColor::Grey, |(_, colour)| *colour)
        };
        let mut fumen = Fumen::default();
        for (cells, row) in fumen.add_page().field.iter_mut().zip(&self.rows) {
            *cells = std::array::from_fn(|x| colour(row[x]));
        }
        Some(fumen.encode())
    }
}

/// Reads a fumen, or a link that holds one.
pub fn read(text: &str, rules: &Rules) -> Result<Picture, String> {
    if rules.width != WIDTH {
        return Err(format!("a fumen is {WIDTH} wide, but the field is {} wide", rules.width));
    }
    let escapes = [("%40", "@"), ("%3F", "?"), ("%2B", "+"), ("%2F", "/")];
    let text = escapes
        .iter()
        .fold(text.trim().to_owned(), |text, (escape, mark)| text.replace(escape, mark));
    let (_, data) = text
        .split_once("115@")
        .ok_or("only a fumen of version 115, which starts `v115@`, can be read")?;
    let data = data.split(['#', '&']).next().unwrap_or_default();
    let cells = Reader::new(data)
        .and_then(Reader::first_field)
        .map_err(|why| format!("the fumen is broken: {why}"))?;
    let lines = cells.chunks(WIDTH).take(ROWS).map(String::from_iter);
    Picture::read(
        &lines.skip_while(|line| line.bytes().all(|mark| mark == b'.')).collect::<Vec<_>>(),
        rules,
    )
}

struct Reader(std::vec::IntoIter<u8>);

impl Reader {
    fn new(data: &str) -> Result<Self, String> {
        // Long ones are parted by question marks, and a URL's query turns a plus into a space.
        let marks = data
            .chars()
            .filter(|mark| !"?\r\n".contains(*mark))
            .map(|mark| if mark == ' ' { '+' } else { mark });
        let digits = marks.map(|mark| {
            DIGITS
                .find(mark)
                .map(|digit| digit as u8)
                .ok_or_else(|| format!("{mark:?} is not one of its characters"))
        });
        Ok(Self(digits.collect::<Result<Vec<_>, _>>()?.into_iter()))
    }

    /// A number of so many digits, lowest first.
    fn number(&mut self, digits: usize) -> Result<usize, String> {
        (0..digits)
            .map(|place| Ok(usize::from(self.0.next().ok_or("it is cut short")?) << (6 * place)))
            .sum()
    }

    fn first_field(mut self) -> Result<Vec<char>, String> {
        let mut changes = Vec::new();
        let mut repeats =
            self.runs(|change, length| changes.resize(changes.len() + length, change))?;
        self.skip_page()?;
        while self.0.len() > 0 {
            repeats = match repeats {
                0 => self.runs(|_, _| {})?,
                _ => repeats - 1,
            };
            self.skip_page()?;
        }
        let mark = |change: usize| {
            COLOURS.get(change.checked_sub(UNCHANGED)?).map(|&(mark, _)| mark.into())
        };
        changes
            .into_iter()
            .map(|change| mark(change).ok_or_else(|| "a cell has no colour".into()))
            .collect()
    }

    /// Shows `each` a page's runs of equal changes, from the top left. Gives how many pages after
    /// it leave their field out.
    fn runs(&mut self, mut each: impl FnMut(usize, usize)) -> Result<usize, String> {
        let (mut cells, mut is_unchanged) = (0, true);
        while cells < CELLS {
            let run = self.number(2)?;
            let (change, length) = (run / CELLS, run % CELLS + 1);
            each(change, length);
            cells += length;
            is_unchanged &= change == UNCHANGED;
        }
        if cells > CELLS {
            return Err("a page has too many cells".into());
        }
        if is_unchanged { self.number(1) } else { Ok(0) }
    }

    /// Passes over a page's piece, flags and comment.
    fn skip_page(&mut self) -> Result<(), String> {
        let has_comment = (self.number(3)? / (32 * CELLS)) & 8 != 0;
        let length = if has_comment { self.number(2)? } else { 0 };
        (0..length.div_ceil(4)).try_for_each(|_| self.number(5).map(drop))
    }
}
