//! `tilewright best-move`

use std::fs::File;
use std::io::{self, IsTerminal};
use std::path::{Path, PathBuf};
use std::time::Instant;

use clap::{Args, Subcommand};
use tilewright_2048::{Format, Query, Target, Twenty48, WrittenBoard};
use tilewright_core::{Budget, Depth, SearchLimits, SearchReport, read_text};

use super::flags::{BotFlags, BudgetFlags, RunFlags, by_name, thread_count};
use super::output::percent;
use super::paint::painted;
use super::{Failure, interrupt, print, print_json};
use crate::hosted::{Answer, Question, TileGoal};

#[derive(Subcommand)]
pub enum BestMove {
    /// Rank the moves of a 2048 board
    #[command(name = "2048")]
    Twenty48(BoardQuery),
}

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

impl BestMove {
    pub fn run(self) -> Result<(), Failure> {
        let Self::Twenty48(flags) = self;
        let board = WrittenBoard(flags.board_text()?.into());
        let BoardQuery { format, rows, cols, four_probability, .. } = flags;
        let query = Query { board, format, rows, cols, four_probability };
        let position = query.checked()?;
        let bot = flags.player.bot(&position)?;
        let budget = flags.budget.budget()?;
        let target =
            flags.target.map(Target::try_from).transpose().map_err(|why| why.within("--target"))?;
        // Unpacks whatever model gives the chances, which no clock should count.
        bot.forecast(
            &position,
            target,
            Budget::Depth(Depth::of::<1>()),
            &SearchLimits::default(),
            None,
        );

        let interrupt = Some(interrupt::flag()?);
        let start = Instant::now();
        let helpers = thread_count(flags.run.threads) - 1;
        let limits = SearchLimits { deadline: budget.deadline(start), interrupt, helpers };
        let question = Question { bot: &bot, budget, goal: TileGoal { target } };
        let answer = Answer::find(&position, question, start, &limits, None);
        if flags.run.json {
            print_json(&answer)
        } else {
            print(painted(position.board()) + &table(&answer))
        }
    }
}

impl BoardQuery {
    fn board_text(&self) -> Result<String, Failure> {
        let unreadable =
            |source: &str, error| Failure::BadInput(format!("cannot read {source}: {error}"));
        match (self.board.as_deref(), self.file.as_deref()) {
            (Some(board), _) if board != "-" => Ok(board.to_owned()),
            (_, Some(path)) if path != Path::new("-") => {
                let text = File::open(path).and_then(read_text);
                text.map_err(|error| unreadable(&path.display().to_string(), error))
            }
            (None, None) if io::stdin().is_terminal() => Err(Failure::BadInput(
                "give a board, such as 2,2,0/0,4,0/0,0,0, or --file PATH, or pipe one in".into(),
            )),
            _ => read_text(io::stdin()).map_err(|error| unreadable("stdin", error)),
        }
    }
}

fn table(answer: &Answer<Twenty48>) -> String {
    let Some(best) = answer.best else { return "\nNo move is legal: the game is over.".into() };
    let SearchReport { bot, depth, complete, nodes, elapsed_ms, .. } = answer.search;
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
    let cut_short = if complete { "" } else { " (interrupted)" };
    lines.push(format!("\n{bot}, depth {depth}{cut_short}, {nodes} nodes, {elapsed_ms:.1} ms"));
    lines.join("\n")
}
