//! `tilewright best-move 2048`

use std::path::PathBuf;

use clap::Args;
use tilewright_2048::{Format, Query, Target, Twenty48, WrittenBoard};
use tilewright_core::{Budget, Depth, SearchLimits};

use super::search::{GAME_OVER, ask, position_text, summary};
use crate::cli::flags::{BotFlags, BudgetFlags, RunFlags, by_name, thread_count};
use crate::cli::output::percent;
use crate::cli::paint::painted;
use crate::cli::{Failure, print, print_json};
use crate::hosted::{Answer, Question, TileGoal};

#[derive(Args)]
#[command(mut_arg("threads", |arg| arg.help(
    "How many threads a long --depth or --time-ms search may use [default: one a core]"
)))]
#[command(mut_arg("json", |arg| arg.help(
    "Print the API's answer"
)))]
pub struct BoardQuery {
    /// Rows of tiles, such as 2,2,0/0,4,0/0,0,0, or JSON [default: read stdin]
    #[arg(conflicts_with = "file", allow_hyphen_values = true)]
    board: Option<String>,
    /// Read the board from a file: text, CSV, JSON or a saved game
    #[arg(long, value_name = "PATH")]
    file: Option<PathBuf>,
    /// How the board writes its tiles [default: values]
    ///   values:    2, 4, 8
    ///   exponents: 1, 2, 3
    ///   hex:       one exponent a character, top left first; g is 65536
    ///   bitboard:  a 64-bit word in hex, top left in the lowest nibble
    #[arg(long, verbatim_doc_comment, value_parser = by_name::<Format>)]
    format: Option<Format>,
    /// With --cols, the shape of a board that is one flat list of cells and is not square
    #[arg(long, value_name = "N")]
    rows: Option<usize>,
    /// With --rows
    #[arg(long, value_name = "N")]
    cols: Option<usize>,
    /// The chance that a spawn is a 4 [default: 0.1]
    #[arg(long, value_name = "P")]
    four_probability: Option<f64>,
    /// Play for this tile, and give each move's chance of it [default: chances of 2048, or of twice the largest tile]
    #[arg(long, value_name = "TILE")]
    target: Option<u64>,
    #[command(flatten)]
    player: BotFlags<Twenty48>,
    #[command(flatten)]
    run: RunFlags,
    #[command(flatten)]
    budget: BudgetFlags,
}

impl BoardQuery {
    pub fn run(self) -> Result<(), Failure> {
        let text =
            position_text(self.board.as_deref(), self.file.as_deref())?.ok_or_else(|| {
                Failure::BadInput(
                    "give a board, such as 2,2,0/0,4,0/0,0,0, or --file PATH, or pipe one in"
                        .into(),
                )
            })?;
        let board = WrittenBoard(text.into());
        let BoardQuery { format, rows, cols, four_probability, .. } = self;
        let query = Query { board, format, rows, cols, four_probability };
        let position = query.checked()?;
        let bot = self.player.bot(&position)?;
        let budget = self.budget.budget()?;
        let target =
            self.target.map(Target::try_from).transpose().map_err(|why| why.within("--target"))?;
        // Unpacks whatever model gives the chances, which no clock should count.
        bot.forecast(
            &position,
            target,
            Budget::Depth(Depth::of::<1>()),
            &SearchLimits::default(),
            None,
        );

        let question = Question { bot: &bot, budget, goal: TileGoal { target } };
        let answer = ask(&position, question, thread_count(self.run.threads))?;
        if self.run.json {
            print_json(&answer)
        } else {
            print(painted(position.board()) + &table(&answer))
        }
    }
}

fn table(answer: &Answer<Twenty48>) -> String {
    let Some(best) = answer.best else { return GAME_OVER.into() };
    let of_target =
        answer.subject.target.map(|target| format!("chance of {target}")).unwrap_or_default();
    let mut lines = vec![
        format!("\nBest move: {best}\n"),
        format!("{:<6}{:>18}{:>10}{of_target:>20}", "move", "value", "gained"),
    ];
    lines.extend(answer.moves.iter().map(|choice| {
        let chance = choice.chance.map_or("unknown".into(), percent);
        format!("{:<6}{:>18.6}{:>10}{chance:>20}", choice.action, choice.value, choice.gained)
    }));
    lines.push(summary(&answer.search));
    lines.join("\n")
}
