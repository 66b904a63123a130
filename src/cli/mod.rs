//! The subcommands.

mod balance;
mod bench;
mod best_move;
mod book;
mod checkpoints;
mod evolve;
mod failure;
mod files;
mod flags;
mod interrupt;
mod matches;
mod output;
mod paint;
mod perft;
mod play;
mod progress;
mod replay_file;
mod review;
mod serve;
mod solve;
mod tbp;
mod train;
#[cfg(feature = "tune")]
mod tune;

use std::process::ExitCode;

use clap::{Parser, Subcommand};

use self::failure::Failure;
use self::output::{print, print_json};

/// A game-and-solver server for 2048 and blocks, a falling-block game. With no command, it serves.
#[derive(Parser)]
#[command(version, args_conflicts_with_subcommands = true)]
struct Arguments {
    #[command(subcommand)]
    command: Option<Command>,
    #[command(flatten, next_help_heading = "Server options")]
    serve: serve::Serve,
}

#[derive(Subcommand)]
enum Command {
    /// Serve the HTTP and WebSocket API (the default)
    Serve(serve::Serve),
    /// Run the jobs of a cluster on PostgreSQL, and serve nothing
    Worker(serve::Worker),
    /// Exit with 0 if a server is ready, and with 4 if not
    Health(serve::Health),
    /// Copy a SQLite database, even while a server uses it
    Backup(serve::Backup),
    /// Rank the moves of a position
    #[command(subcommand)]
    BestMove(best_move::BestMove),
    /// Play in the terminal, or watch a bot
    #[command(subcommand)]
    Play(play::Play),
    /// Find the worst moves of a replay
    Review(review::ReviewFile),
    /// Measure a bot's score and speed over many games
    #[command(subcommand)]
    Bench(bench::Bench),
    /// Play two bots against each other
    #[command(subcommand)]
    Match(matches::Match),
    /// Train a model by self-play
    #[command(subcommand)]
    Train(train::Train),
    /// Breed a player that knows no rules
    #[command(subcommand)]
    Evolve(evolve::Evolve),
    /// Test whether a change of rules can be exploited
    #[command(subcommand)]
    Balance(balance::Balance),
    /// Solve a small board exactly
    #[command(subcommand)]
    Solve(solve::Solve),
    /// Solve the hardest stages of a game, for a bot's book
    #[command(subcommand)]
    Book(book::Book),
    /// Count sequences of placements
    #[command(subcommand)]
    Perft(perft::Perft),
    /// Play blocks for a front end that speaks the Tetris Bot Protocol on stdin and stdout
    Tbp(tbp::Tbp),
    /// Tools for maintainers
    #[cfg(feature = "tune")]
    #[command(subcommand)]
    Tune(tune::Tune),
}

/// Runs the `tilewright` command on the process's arguments.
///
/// The exit code is 0 on success, 2 for bad input and 4 for a failure at run time. `balance` also
/// gives 1 and 3, by its verdict.
pub fn run() -> ExitCode {
    let arguments = Arguments::parse();
    let outcome = match arguments.command.unwrap_or(Command::Serve(arguments.serve)) {
        Command::Serve(command) => command.run(),
        Command::Worker(command) => command.run(),
        Command::Health(command) => command.run(),
        Command::Backup(command) => command.run(),
        Command::BestMove(command) => command.run(),
        Command::Play(command) => command.run(),
        Command::Review(command) => command.run(),
        Command::Bench(command) => command.run(),
        Command::Match(command) => command.run(),
        Command::Train(command) => command.run(),
        Command::Evolve(command) => command.run(),
        Command::Balance(command) => return command.run().unwrap_or_else(Failure::report),
        Command::Solve(command) => command.run(),
        Command::Book(book) => book.run(),
        Command::Perft(command) => command.run(),
        Command::Tbp(command) => command.run(),
        #[cfg(feature = "tune")]
        Command::Tune(command) => command.run(),
    };
    outcome.map_or_else(Failure::report, |()| ExitCode::SUCCESS)
}
