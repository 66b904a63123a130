//! What the command does alike for both games.

use std::fs::File;
use std::io::{self, IsTerminal};
use std::path::Path;
use std::time::Instant;

use tilewright_core::{SearchLimits, SearchReport, read_text};

use crate::cli::{Failure, interrupt};
use crate::hosted::{Answer, HostedGame, Question};

pub const GAME_OVER: &str = "\nNo move is legal: the game is over.";

/// From an argument, a file or stdin. Nothing if there is neither, and stdin is a terminal.
pub fn position_text(
    argument: Option<&str>,
    file: Option<&Path>,
) -> Result<Option<String>, Failure> {
    let unreadable =
        |source: &str, error| Failure::BadInput(format!("cannot read {source}: {error}"));
    let text = match (argument, file) {
        (Some(text), _) if text != "-" => text.to_owned(),
        (_, Some(path)) if path != Path::new("-") => {
            let text = File::open(path).and_then(read_text).and_then(|text| match text.trim() {
                "" => Err(io::Error::other("it is empty")),
                _ => Ok(text),
            });
            text.map_err(|error| unreadable(&path.display().to_string(), error))?
        }
        (None, None) if io::stdin().is_terminal() => return Ok(None),
        _ => read_text(io::stdin()).map_err(|error| unreadable("stdin", error))?,
    };
    Ok(Some(text))
}

/// Ctrl-C ends the search, with the answer so far.
pub fn ask<G: HostedGame>(
    position: &G,
    question: Question<G>,
    threads: usize,
) -> Result<Answer<G>, Failure> {
    let (interrupt, start) = (Some(interrupt::flag()?), Instant::now());
    let limits =
        SearchLimits { deadline: question.budget.deadline(start), interrupt, helpers: threads - 1 };
    Ok(Answer::find(position, question, start, &limits, None))
}

pub fn summary(
    &SearchReport { bot, depth, complete, nodes, elapsed_ms, .. }: &SearchReport,
) -> String {
    let cut_short = if complete { "" } else { " (interrupted)" };
    format!("\n{bot}, depth {depth}{cut_short}, {nodes} nodes, {elapsed_ms:.1} ms")
}
