//! `tilewright review`

mod text;

use std::io::{self, Read};
use std::path::{Path, PathBuf};

use clap::Args;
use serde::Deserialize;
use tilewright_2048::Twenty48;
use tilewright_blocks::Blocks;
use tilewright_core::{Bounded, Executor, Game, Invalid, SearchLimits, Seed, Stopped, decoded};
use tilewright_lab::review::{MoveReview, Review, turns};

use self::text::{Illustrated, report};
use super::flags::{BotFlags, BotHelp, BudgetFlags, RunFlags};
use super::{Failure, files, interrupt, print, print_json, progress};
use crate::hosted::{HostedGame, PackedReplay};

const MAX_MOVES: u64 = 1_000_000;
/// More than any replay of that many moves takes.
const MAX_BYTES: u64 = 256 << 20;
/// An interruption loses at most this many judged moves.
const BATCH: usize = 256;

#[derive(Args)]
pub struct ReviewFile {
    /// A replay of either game, or one from 2048verse; - is stdin
    file: PathBuf,
    /// The most moves to show
    #[arg(long, value_name = "N", default_value = "5")]
    worst: usize,
    /// The number of the first move to review
    #[arg(long, value_name = "N", default_value = "1")]
    first_move: Bounded<1, MAX_MOVES>,
    /// The bot that advises [default: auto]
    #[arg(long, value_name = "NAME")]
    bot: Option<String>,
    /// A model or a solution for that bot
    #[arg(long, value_name = "FILE")]
    model: Option<PathBuf>,
    #[command(flatten)]
    run: RunFlags,
    #[command(flatten)]
    budget: BudgetFlags,
}

#[derive(Deserialize)]
struct Named {
    game: String,
}

impl ReviewFile {
    pub fn run(self) -> Result<(), Failure> {
        let file = match self.file == Path::new("-") {
            true => read_whole(io::stdin()).map_err(|why| why.within("cannot read stdin"))?,
            false => files::load(&self.file, read_whole)?,
        };
        match serde_json::from_reader(decoded(&file[..])) {
            Ok(Named { game }) if game == Blocks::NAME => self.review::<Blocks>(&file),
            _ => self.review::<Twenty48>(&file),
        }
    }

    fn review<G: Illustrated + BotHelp + HostedGame>(self, file: &[u8]) -> Result<(), Failure> {
        let unreadable = |why: &dyn std::fmt::Display| {
            Failure::BadInput(format!("cannot read {}: {why}", self.file.display()))
        };
        let replay = PackedReplay::<G>::parse(file, MAX_MOVES).map_err(|why| unreadable(&why))?;
        let game = replay
            .check(Seed::from(0), &SearchLimits::default())
            .map_err(|why| unreadable(&why))?;
        let (first_move, moves) = (self.first_move.get(), game.move_count());
        if first_move > moves.max(1) {
            return Err(Failure::BadInput(format!(
                "--first-move: the game has only {moves} moves"
            )));
        }
        let bot = BotFlags::<G>::new(self.bot, self.model).bot(game.start())?;
        let judge = (&bot, self.budget.budget()?);

        let executor: &dyn Executor = &interrupt::executor(self.run.threads)?;
        let (bar, mut judged) = (progress::bar(moves + 1 - first_move, "moves"), Vec::new());
        let mut turns = turns(&game).skip(first_move as usize - 1);
        while let batch @ [_, ..] = &turns.by_ref().take(BATCH).collect::<Vec<_>>()[..]
            && let Ok(more) = executor.map(batch.len(), |place, control| {
                MoveReview::new(&batch[place], judge, control).ok_or(Stopped)
            })
        {
            judged.extend(more);
            bar.set_position(judged.len() as u64);
        }
        bar.finish_and_clear();
        drop(turns);

        let score = game.position().score();
        let review = Review::new(game, judge, first_move, judged);
        if self.run.json {
            print_json(&review)
        } else {
            print(report(&review, (moves, score), self.worst))
        }
    }
}

fn read_whole(source: impl Read) -> Result<Vec<u8>, Invalid> {
    let mut file = Vec::new();
    match source.take(MAX_BYTES + 1).read_to_end(&mut file) {
        Ok(bytes) if bytes as u64 <= MAX_BYTES => Ok(file),
        Ok(_) => Err(Invalid::too_large(format!("a replay is at most {} MiB", MAX_BYTES >> 20))),
        Err(error) => Err(Invalid::request(error.to_string())),
    }
}
