//! Reading fumens. The `fumen` crate's reader panics on a piece that is off the field, so the digits
//! are read here, and the crate only turns a checked page into the next.

use fumen::{CellColor, Page, PieceType, RotationState};
use percent_encoding::percent_decode_str;

use super::marks::{COLOURS, PIECES, ROTATIONS, ROWS, WIDTH};
use super::quiz::Quiz;
use crate::notation::picture::{Diagram, Picture};
use crate::rules::{Rules, preset};

const CELLS: usize = WIDTH * (ROWS + 1);
/// A field is written as changes from the page before, each this much too high.
const UNCHANGED: usize = 8;
const DIGITS: &str = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";

/// Reads one page, counted from 1, of a fumen or of a link that holds one.
pub fn read(text: &str, page: u64, rules: &Rules) -> Result<Diagram, String> {
    if rules.width != WIDTH {
        return Err(format!("a fumen is {WIDTH} wide, but the field is {} wide", rules.width));
    }
    let text: String = text.split(['\n', '\r']).map(str::trim).collect();
    let text = percent_decode_str(&text).decode_utf8_lossy();
    let (_, data) = text
        .split_once("115@")
        .ok_or("only a fumen of version 115, which starts `v115@`, can be read")?;
    let data = data.split(['#', '&', '`', '"']).next().unwrap_or_default();
    let (found, quiz, count) = Reader::new(data)
        .and_then(|reader| reader.find(page))
        .map_err(|why| format!("the fumen is broken: {why}"))?;
    if count < page {
        return Err(format!("the fumen has no page {page}; its last is {count}"));
    }
    // The editor clears full rows before it goes on.
    let rows = found.field.iter().rev().filter(|row| row.contains(&CellColor::Empty));
    let rows = rows.skip_while(|row| **row == [CellColor::Empty; WIDTH]);
    let mark = |&colour: &CellColor| char::from(COLOURS[colour as usize].0);
    let lines: Vec<String> = rows.map(|row| row.iter().map(mark).collect()).collect();
    let Quiz { hold, mut pieces } = quiz.unwrap_or_default();
    let drawn = found.piece.map(|piece| name_of(piece.kind).into());
    Ok(Diagram {
        picture: Picture::read(&lines, rules)?,
        piece: pieces.pop_front().map(String::from).or(drawn),
        queue: pieces.into_iter().map(String::from).collect(),
        hold: hold.map(String::from),
    })
}

fn name_of(kind: PieceType) -> &'static str {
    PIECES[kind as usize - 1].0
}

/// A page as it is written.
struct WrittenPage {
    /// Runs of equal changes from the top left, each with its length.
    runs: Vec<(usize, usize)>,
    /// Its piece and flags.
    action: usize,
    comment: Option<String>,
}

struct Reader {
    digits: std::vec::IntoIter<u8>,
    /// How many of the next pages leave their field out.
    repeats: usize,
}

impl Reader {
    fn new(data: &str) -> Result<Self, String> {
        // Long ones are parted by question marks, and a URL's query turns a plus into a space.
        let marks = data.chars().filter(|&mark| mark != '?');
        let digits = marks.map(|mark| if mark == ' ' { '+' } else { mark }).map(|mark| {
            DIGITS
                .find(mark)
                .map(|digit| digit as u8)
                .ok_or_else(|| format!("{mark:?} is not one of its characters"))
        });
        Ok(Self { digits: digits.collect::<Result<Vec<_>, _>>()?.into_iter(), repeats: 0 })
    }

    /// Gives that page, its quiz and the count of pages. Those after it are only checked to be whole.
    fn find(mut self, wanted: u64) -> Result<(Page, Option<Quiz>, u64), String> {
        let (mut page, mut quiz, mut count) = (Page::default(), None::<Quiz>, 0);
        while count == 0 || self.digits.len() > 0 {
            let WrittenPage { runs, action, comment } = self.page()?;
            count += 1;
            if count > wanted {
                continue;
            }
            if let Some((quiz, piece)) = quiz.as_mut().zip(page.piece.filter(|_| page.lock)) {
                quiz.place(name_of(piece.kind).as_bytes()[0].into());
            }
            page = page.next_page();
            change_field(&mut page, &runs).ok_or("a cell has no colour")?;
            set_action(&mut page, action).ok_or("a piece is off the field")?;
            quiz = comment.map_or(quiz, |comment| Quiz::read(&comment));
        }
        Ok((page, quiz, count))
    }

    /// A number of so many digits, lowest first.
    fn number(&mut self, digits: usize) -> Result<usize, String> {
        (0..digits)
            .map(|place| {
                Ok(usize::from(self.digits.next().ok_or("it is cut short")?) << (6 * place))
            })
            .sum()
    }

    fn page(&mut self) -> Result<WrittenPage, String> {
        let runs = match self.repeats.checked_sub(1) {
            Some(repeats) => {
                self.repeats = repeats;
                Vec::new()
            }
            None => self.runs()?,
        };
        let action = self.number(3)?;
        let comment = ((action / (32 * CELLS)) & 8 != 0).then(|| self.comment()).transpose()?;
        Ok(WrittenPage { runs, action, comment })
    }

    fn runs(&mut self) -> Result<Vec<(usize, usize)>, String> {
        let (mut runs, mut cells) = (Vec::new(), 0);
        while cells < CELLS {
            let run = self.number(2)?;
            runs.push((run / CELLS, run % CELLS + 1));
            cells += run % CELLS + 1;
        }
        if cells > CELLS {
            return Err("a page has too many cells".into());
        }
        if runs.iter().all(|&(change, _)| change == UNCHANGED) {
            self.repeats = self.number(1)?;
        }
        Ok(runs)
    }

    /// It is escaped as in a URL, and then packed four characters to five digits.
    fn comment(&mut self) -> Result<String, String> {
        let (length, mut escaped) = (self.number(2)?, String::new());
        while escaped.len() < length {
            let packed = self.number(5)?;
            escaped.extend(
                (0..4).map(|place| char::from(b' ' + (packed / 96_usize.pow(place) % 96) as u8)),
            );
        }
        Ok(percent_decode_str(&escaped[..length]).decode_utf8_lossy().into())
    }
}

fn change_field(page: &mut Page, runs: &[(usize, usize)]) -> Option<()> {
    let changes = runs.iter().flat_map(|&(change, length)| std::iter::repeat_n(change, length));
    let cells = page.field.iter_mut().rev().chain([&mut page.garbage_row]).flatten();
    for (cell, change) in cells.zip(changes) {
        *cell = COLOURS.get((*cell as usize + change).checked_sub(UNCHANGED)?)?.1;
    }
    Some(())
}

fn set_action(page: &mut Page, action: usize) -> Option<()> {
    let flags = action / (32 * CELLS);
    page.lock = flags & 16 == 0;
    (page.rise, page.mirror) = (page.lock && flags & 1 != 0, page.lock && flags & 2 != 0);
    page.piece = match action % 8 {
        0 => None,
        kind => Some(piece(kind - 1, (6 - action / 8 % 4) % 4, action / 32 % CELLS)?),
    };
    Some(())
}

/// Nothing unless all its cells are on the field.
fn piece(kind: usize, facing: usize, place: usize) -> Option<fumen::Piece> {
    use RotationState::{East, North, South, West};
    let ((name, kind), rotation) = (PIECES[kind], ROTATIONS[facing]);
    // A fumen places some pieces by a cell beside their centre.
    let [dx, dy] = match (name, rotation) {
        ("O", West) => [1, -1],
        ("O" | "I", South) | ("Z", West) => [1, 0],
        ("O" | "S" | "Z", North) | ("I", West) => [0, -1],
        ("S", East) => [-1, 0],
        _ => [0, 0],
    };
    let x = ((place % WIDTH) as u8).checked_add_signed(dx)?;
    let y = ((ROWS - 1).checked_sub(place / WIDTH)? as u8).checked_add_signed(dy)?;
    let standard = preset("modern").ok()?;
    let cells = standard.piece(standard.piece_named(name).ok()?).cells_around(facing, [x, y])?;
    let is_inside = cells.iter().all(|[x, y]| usize::from(x) < WIDTH && usize::from(y) < ROWS);
    is_inside.then_some(fumen::Piece { kind, rotation, x: x.into(), y: y.into() })
}
