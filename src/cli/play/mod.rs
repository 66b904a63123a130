//! `tilewright play`

mod screen;
mod session;

use std::io::{self, IsTerminal};
use std::time::{Duration, Instant};

use clap::{Args, Subcommand};
use crossterm::event::{self, Event, KeyCode, KeyEvent, KeyModifiers};
use tilewright_2048::{Direction, Twenty48};
use tilewright_core::{SearchControl, Seed};

use self::screen::Screen;
use self::session::{Command, PlaySession};
use super::flags::{BotFlags, BudgetFlags, Twenty48Flags};
use super::{Failure, print};
use crate::live::PaceMs;

#[derive(Subcommand)]
pub enum Play {
    /// Play 2048 with the arrow keys, or with --bot, watch that bot play
    #[command(name = "2048")]
    Twenty48(Flags),
}

#[derive(Args)]
pub struct Flags {
    #[command(flatten)]
    player: BotFlags<Twenty48>,
    /// The time between a bot's moves; 0 is flat out
    #[arg(long, value_name = "MS", default_value = "100")]
    pace_ms: PaceMs,
    /// A number or a word that fixes the game's spawns
    #[arg(long)]
    seed: Option<Seed>,
    #[command(flatten)]
    budget: BudgetFlags,
    #[command(flatten)]
    rules: Twenty48Flags,
}

impl Play {
    pub fn run(self) -> Result<(), Failure> {
        let Self::Twenty48(flags) = self;
        let budget = flags.budget.budget()?;
        let mut session = PlaySession::new(
            flags.rules.setup(),
            flags.seed,
            |position| flags.player.bot(position),
            budget,
        )?;
        if flags.player.bot.is_some() {
            session.execute(Command::ToggleBot, &UntilKey);
        }
        if !io::stdin().is_terminal() || !io::stdout().is_terminal() {
            return Err(Failure::BadInput(
                "play needs a terminal; to play from a program, use the server".into(),
            ));
        }
        let pace = Duration::from_millis(flags.pace_ms.get());
        interact(&mut session, pace)
            .map_err(|error| Failure::runtime("the terminal failed", error))?;
        print(session.summary())
    }
}

fn interact(session: &mut PlaySession, pace: Duration) -> io::Result<()> {
    let mut screen = Screen::enter()?;
    let mut bot_is_due = Instant::now() + pace;
    loop {
        screen.draw(&session.text())?;
        if session.is_bot_playing()
            && !event::poll(bot_is_due.saturating_duration_since(Instant::now()))?
        {
            bot_is_due = Instant::now() + pace;
            session.execute(Command::BotMove, &UntilKey);
        } else if let Event::Key(key) = event::read()?
            && !key.is_release()
        {
            if is_quit(key) {
                return Ok(());
            }
            command_for(key.code)
                .into_iter()
                .for_each(|command| session.execute(command, &UntilKey));
        }
    }
}

/// Ends a long search when a key is pressed, so that quitting never waits for one.
struct UntilKey;

impl SearchControl for UntilKey {
    fn proceed(&self) -> bool {
        event::poll(Duration::ZERO).is_ok_and(|is_waiting| !is_waiting)
    }

    fn is_interrupted(&self) -> bool {
        !self.proceed()
    }
}

fn is_quit(key: KeyEvent) -> bool {
    let with_control = key.modifiers.contains(KeyModifiers::CONTROL);
    matches!(key.code, KeyCode::Esc | KeyCode::Char('q' | 'Q'))
        || (with_control && matches!(key.code, KeyCode::Char('c' | 'd')))
}

fn command_for(key: KeyCode) -> Option<Command> {
    Some(match (key, key.as_char().map(|letter| letter.to_ascii_lowercase())) {
        (KeyCode::Up, _) | (_, Some('w')) => Command::Move(Direction::Up),
        (KeyCode::Right, _) | (_, Some('d')) => Command::Move(Direction::Right),
        (KeyCode::Down, _) | (_, Some('s')) => Command::Move(Direction::Down),
        (KeyCode::Left, _) | (_, Some('a')) => Command::Move(Direction::Left),
        (KeyCode::Backspace, _) | (_, Some('u')) => Command::Undo,
        (_, Some('h' | '?')) => Command::Hint,
        (_, Some(' ')) => Command::ToggleBot,
        (_, Some('n')) => Command::NewGame,
        _ => return None,
    })
}
