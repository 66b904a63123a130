//! A session at the terminal: the game, who is playing, and what the screen says.

use std::time::Instant;

use tilewright_2048::{Bot, Direction, Setup, Twenty48};
use tilewright_core::{
    Analysis, Bot as _, Budget, Entry, Game, Invalid, SearchControl, SearchLimits, Seed, Timeline,
};

use crate::cli::Failure;
use crate::cli::paint::painted;

const KEYS: &str = "arrows move   h hint   u undo   space bot on/off   n new game   q quit";

#[derive(Clone, Copy)]
pub enum Command {
    Move(Direction),
    Undo,
    Hint,
    /// Hands the game to the bot, or takes it back.
    ToggleBot,
    BotMove,
    NewGame,
}

pub struct PlaySession {
    setup: Setup,
    seed: Option<Seed>,
    timeline: Timeline<Twenty48>,
    bot: Bot,
    budget: Budget,
    bot_has_game: bool,
    notice: String,
}

fn new_game(setup: &Setup, seed: Option<Seed>) -> Result<Timeline<Twenty48>, Invalid> {
    let seed = seed.unwrap_or_else(Seed::random);
    let start = Twenty48::start(setup.clone(), &mut seed.for_start())?;
    Ok(Timeline::new(start, seed))
}

impl PlaySession {
    pub fn new(
        setup: Setup,
        seed: Option<Seed>,
        bot: impl FnOnce(&Twenty48) -> Result<Bot, Failure>,
        budget: Budget,
    ) -> Result<Self, Failure> {
        let timeline = new_game(&setup, seed)?;
        let bot = bot(timeline.position())?;
        Ok(Self { setup, seed, timeline, bot, budget, bot_has_game: false, notice: String::new() })
    }

    pub fn is_bot_playing(&self) -> bool {
        self.bot_has_game && !self.timeline.position().is_over()
    }

    /// Carries out a command. `control` can end a search early.
    pub fn execute(&mut self, command: Command, control: &dyn SearchControl) {
        self.notice.clear();
        let outcome = match command {
            Command::Move(direction) => {
                self.bot_has_game = false;
                self.timeline.play(direction).map_err(|why| why.0)
            }
            Command::Undo => {
                self.bot_has_game = false;
                self.timeline.append(Entry::Undo).map_err(|why| why.0)
            }
            Command::Hint => {
                let choices = self.analysis(control).choices.into_iter();
                let ranking: Vec<_> = choices
                    .map(|choice| format!("{} {:.4}", choice.action, choice.value))
                    .collect();
                self.notice = format!("hint: {}", ranking.join(", "));
                Ok(())
            }
            Command::ToggleBot => {
                self.bot_has_game = !self.bot_has_game;
                Ok(())
            }
            Command::BotMove => {
                let analysis = self.analysis(control);
                let best = analysis.best_move().filter(|_| analysis.complete);
                best.map_or(Ok(()), |best| self.timeline.play(best).map_err(|why| why.0))
            }
            Command::NewGame => new_game(&self.setup, self.seed)
                .map(|game| self.timeline = game)
                .map_err(|why| why.detail),
        };
        if let Err(why) = outcome {
            self.notice = why;
        }
    }

    fn analysis(&self, control: &dyn SearchControl) -> Analysis<Twenty48> {
        let limits = SearchLimits::until(self.budget.deadline(Instant::now()));
        self.bot.search(self.timeline.position(), self.budget, &Both(&limits, control))
    }

    pub fn summary(&self) -> String {
        let game = self.timeline.position();
        format!(
            "score {}   moves {}\n{}",
            game.score(),
            self.timeline.move_count(),
            painted(game.board())
        )
    }

    pub fn text(&self) -> String {
        let game = self.timeline.position();
        let status = if game.is_over() {
            "Game over. Undo, or start a new game.".into()
        } else if !self.notice.is_empty() {
            self.notice.clone()
        } else if self.bot_has_game {
            format!("{} is playing.", self.bot.info().name)
        } else if game.is_won() {
            format!("You have reached {}. Play on!", game.rules().target)
        } else {
            String::new()
        };
        format!("{}{status}\n{KEYS}", self.summary())
    }
}

struct Both<'a>(&'a dyn SearchControl, &'a dyn SearchControl);

impl SearchControl for Both<'_> {
    fn proceed(&self) -> bool {
        self.0.proceed() && self.1.proceed()
    }

    fn is_interrupted(&self) -> bool {
        self.0.is_interrupted() || self.1.is_interrupted()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use tilewright_2048::WrittenBoard;
    use tilewright_core::Depth;

    fn session(board: &str, bot: Bot) -> PlaySession {
        let setup = Setup { board: Some(WrittenBoard(board.into())), ..Setup::default() };
        PlaySession::new(setup, Some(7.into()), |_| Ok(bot), Budget::Depth(Depth::of::<2>()))
            .unwrap()
    }

    fn after(session: &mut PlaySession, command: Command) -> String {
        session.execute(command, &SearchLimits::default());
        session.text()
    }

    #[test]
    fn a_move_scores_and_undo_takes_it_back() {
        let mut session = session("2,2,0/0,0,0", Bot::Heuristic);
        let start = session.text();
        assert!(
            after(&mut session, Command::Move(Direction::Left)).starts_with("score 4   moves 1")
        );
        assert_eq!(after(&mut session, Command::Undo), start);
        assert!(after(&mut session, Command::Undo).contains("there is no move to undo"));
        assert!(after(&mut session, Command::Move(Direction::Up)).contains("up moves no tile"));
    }

    #[test]
    fn a_hint_ranks_the_moves_and_plays_none() {
        let text = after(&mut session("2,4/0,0", Bot::Heuristic), Command::Hint);
        assert!(text.starts_with("score 0   moves 0") && text.contains("hint: down 0."), "{text}");
    }

    #[test]
    fn a_bot_plays_to_the_end_and_undo_takes_the_game_back() {
        let mut session = session("2,2/0,0", Bot::Snake);
        assert!(after(&mut session, Command::ToggleBot).contains("snake is playing"));
        while session.is_bot_playing() {
            after(&mut session, Command::BotMove);
        }
        assert!(session.text().contains("Game over"));
        assert!(!after(&mut session, Command::Undo).contains("Game over"));
        assert!(!session.is_bot_playing());
    }
}
