use std::io::{self, Write};

use crossterm::cursor::{Hide, MoveTo, Show};
use crossterm::style::Print;
use crossterm::terminal::{
    self, Clear, ClearType, DisableLineWrap, EnableLineWrap, EnterAlternateScreen,
    LeaveAlternateScreen,
};
use crossterm::{execute, queue};

/// The whole terminal, in raw mode. Dropping it puts the terminal back.
pub struct Screen(io::Stdout);

impl Screen {
    pub fn enter() -> io::Result<Self> {
        terminal::enable_raw_mode()?;
        let mut screen = Self(io::stdout());
        execute!(screen.0, EnterAlternateScreen, DisableLineWrap, Hide)?;
        Ok(screen)
    }

    /// Overwrites line by line, since clearing first would flicker.
    pub fn draw(&mut self, text: &str) -> io::Result<()> {
        let height = terminal::size().map_or(0, |(_, height)| usize::from(height));
        // On a short terminal, the rules between a tall board's rows make way.
        let is_cramped = height > 0 && text.lines().count() > height;
        let lines = text.lines().filter(|line| !(is_cramped && line.starts_with('├')));
        let mut frame = Vec::new();
        for (row, line) in (0..).zip(lines) {
            queue!(frame, MoveTo(0, row), Print(line), Clear(ClearType::UntilNewLine))?;
        }
        queue!(frame, Clear(ClearType::FromCursorDown))?;
        self.0.write_all(&frame)?;
        self.0.flush()
    }
}

impl Drop for Screen {
    fn drop(&mut self) {
        // Nothing more can be done for a terminal that refuses these.
        let _ = execute!(self.0, Show, EnableLineWrap, LeaveAlternateScreen);
        let _ = terminal::disable_raw_mode();
    }
}
