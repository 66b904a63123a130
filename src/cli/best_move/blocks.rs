//! `tilewright best-move blocks`

use std::path::PathBuf;

use clap::Args;
use serde_json::json;
use tilewright_blocks::{
    Blocks, Cells, Combo, IncomingRows, Level, Page, Query, RankedMove, WrittenField, WrittenQueue,
};

use super::search::{GAME_OVER, ask, position_text, summary};
use crate::cli::flags::{BotFlags, BudgetFlags, RulesFlag};
use crate::cli::{Failure, print, print_json};
use crate::hosted::{Answer, Detail, Question};

const MOVES_PRINTED: usize = 8;

#[derive(Args)]
pub struct FieldQuery {
    /// Rows, top first, such as '##......../#...######', or a fumen [default: what is piped in, or empty]
    #[arg(conflicts_with = "file")]
    field: Option<String>,
    /// Read the field from a file
    #[arg(long, value_name = "PATH")]
    file: Option<PathBuf>,
    /// Which page of a fumen to read [default: 1]
    #[arg(long, value_name = "N")]
    page: Option<Page>,
    /// The piece to place, unless a fumen gives it
    #[arg(long)]
    piece: Option<String>,
    /// The pieces to come, such as IOSZL
    #[arg(long)]
    queue: Option<String>,
    /// The piece in hold
    #[arg(long, value_name = "PIECE")]
    hold: Option<String>,
    /// Hold has been used on this piece
    #[arg(long)]
    no_hold: bool,
    /// What points are multiplied by
    #[arg(long, value_name = "N")]
    level: Option<Level>,
    /// How many placements in a row have cleared
    #[arg(long, value_name = "N")]
    combo: Option<Combo>,
    /// The last clear was of four rows or by a spin
    #[arg(long)]
    back_to_back: bool,
    /// The rows of garbage that wait to rise
    #[arg(long, value_name = "ROWS")]
    incoming: Option<IncomingRows>,
    #[command(flatten)]
    rules: RulesFlag,
    #[command(flatten)]
    player: BotFlags<Blocks>,
    /// Print the API's answer
    #[arg(long)]
    json: bool,
    /// Give each move in that answer the field that it leaves
    #[arg(long, requires = "json")]
    with_fields: bool,
    #[command(flatten)]
    budget: BudgetFlags,
}

impl FieldQuery {
    pub fn run(self) -> Result<(), Failure> {
        let query = Query {
            rules: self.rules.written()?,
            field: WrittenField(position_text(self.field.as_deref(), self.file.as_deref())?.into()),
            page: self.page,
            piece: self.piece,
            queue: WrittenQueue(self.queue.into()),
            hold: self.hold,
            can_hold: self.no_hold.then_some(false),
            level: self.level,
            combo: self.combo,
            back_to_back: Some(self.back_to_back),
            incoming: self.incoming,
        };
        let position = query.checked()?;
        let (bot, goal) = (self.player.bot(&position)?, Detail { with_fields: self.with_fields });
        let answer =
            ask(&position, Question { bot: &bot, budget: self.budget.budget()?, goal }, 1)?;
        if self.json { print_json(&answer) } else { print(table(&answer, position.rules().width)) }
    }
}

/// The field, with `@` on those cells.
fn picture(field: &[String], width: usize, cells: Cells) -> String {
    let row = |y: usize| -> String {
        let marks = field.iter().rev().nth(y).cloned().unwrap_or_else(|| ".".repeat(width));
        let is_covered = |x| cells.iter().any(|cell| cell == [x, y as u8]);
        (0..).zip(marks.chars()).map(|(x, mark)| if is_covered(x) { '@' } else { mark }).collect()
    };
    let rows = field.len().max(usize::from(cells.y) + cells.height());
    (0..rows).rev().map(row).collect::<Vec<_>>().join("\n")
}

/// Such as `hold, cw, left ×3, drop`.
fn keys(RankedMove { placement, use_hold, .. }: &RankedMove) -> String {
    let runs =
        placement.inputs.chunk_by(PartialEq::eq).map(|run| match (name(run[0]), run.len()) {
            (name, 1) => name,
            (name, count) => format!("{name} ×{count}"),
        });
    use_hold.then(|| "hold".to_owned()).into_iter().chain(runs).collect::<Vec<_>>().join(", ")
}

/// As the API spells it.
fn name(value: impl serde::Serialize) -> String {
    json!(value).as_str().unwrap_or_default().into()
}

fn table(answer: &Answer<Blocks>, width: usize) -> String {
    let Some(best) = &answer.best else { return GAME_OVER.trim_start().into() };
    let mut lines = vec![
        picture(&answer.subject.field, width, best.placement.cells),
        format!("\nBest move: {} by {}\n", best.placement.piece, keys(best)),
        format!("{:<6}{:>12}{:>6}{:>6}{:>8}  keys", "piece", "value", "rows", "spin", "attack"),
    ];
    lines.extend(answer.moves.iter().take(MOVES_PRINTED).map(
        |own @ RankedMove { placement, value, .. }| {
            let (piece, rows, spin, attack) =
                (&placement.piece, placement.lines, name(placement.spin), placement.attack);
            format!("{piece:<6}{value:>12.2}{rows:>6}{spin:>6}{attack:>8}  {}", keys(own))
        },
    ));
    lines.push(summary(&answer.search));
    lines.join("\n")
}
