//! Another program's side of a match. Each error is the cause of its forfeit.

use std::collections::VecDeque;
use std::io;
use std::time::{Duration, Instant};

use tilewright_blocks::tbp::{self, Message, Reply, front_end};
use tilewright_blocks::{Blocks, Move, Step};
use tilewright_core::quoted;

use super::process::{Process, Silence};

/// For its first two messages.
const TIME_TO_START: Duration = Duration::from_secs(10);
/// It may fall this far behind its time, so that a slow moment of the machine's costs it nothing.
const GRACE: Duration = Duration::from_secs(1);
const DELAYS_KEPT: usize = 5;
/// A bot that has no move yet is asked again after this long.
const RETRY: Duration = Duration::from_millis(5);

pub struct External {
    process: Process,
    /// For each piece.
    time: Duration,
    /// What is left of its grace. At first it has more, since its delay is not yet known.
    spare: Duration,
    /// How long its latest answers took. It is asked as early as their median, which one slow moment does not move.
    delays: VecDeque<Duration>,
    turn_started: Instant,
    last_move: Option<tbp::Move>,
}

impl External {
    pub fn start(command: &[String], time: Duration, game: &Blocks) -> Result<Self, String> {
        let process =
            Process::spawn(command).map_err(|why| format!("it could not be started: {why}"))?;
        let mut own = Self {
            process,
            time,
            spare: GRACE + time,
            delays: VecDeque::new(),
            turn_started: Instant::now(),
            last_move: None,
        };
        let deadline = Instant::now() + TIME_TO_START;
        own.wait_for("info", deadline, |reply| matches!(reply, Reply::Info { .. }).then_some(()))?;
        own.send([front_end::rules(game.rules()).map_err(|why| why.detail)?]);
        own.wait_for("ready", deadline, |reply| matches!(reply, Reply::Ready).then_some(()))?;
        Ok(own)
    }

    /// Tells it of the game, which `last_step` has led to, and asks for its move so that this
    /// comes as its time is up. That suits a bot that thinks until it is asked, and one that starts then.
    pub fn begin_turn(&mut self, game: &Blocks, last_step: Option<&Step>) {
        match self.last_move.take().zip(last_step) {
            Some((action, step)) => self.send(front_end::after(action, step, game)),
            None => self.send([front_end::start(game)]),
        }
        self.turn_started = Instant::now();
        self.process.send_at(self.asked(), lines([Message::Suggest]));
    }

    fn asked(&self) -> Instant {
        let mut delays = Vec::from(self.delays.clone());
        delays.sort();
        let median = delays.get(delays.len().saturating_sub(1) / 2).copied().unwrap_or_default();
        self.turn_started + self.time.saturating_sub(median)
    }

    /// Gives the first legal move that it suggests, and how long its turn was.
    pub fn finish_turn(&mut self, game: &Blocks) -> Result<(Move, Duration), String> {
        let deadline = self.turn_started + self.time + self.spare;
        let (mut answered, mut moves) = self.suggestion(deadline)?;
        self.delays.push_front(answered - self.asked());
        self.delays.truncate(DELAYS_KEPT);
        while moves.is_empty() && answered + 2 * RETRY < deadline {
            self.process.send_at(answered + RETRY, lines([Message::Suggest]));
            let Ok(later) = self.suggestion(deadline) else { break };
            (answered, moves) = later;
        }
        self.spare = (deadline - answered).min(GRACE);
        let (taken, mut first_fault) = (answered - self.turn_started, None);
        for suggested in moves {
            match front_end::accept(&suggested, game) {
                Ok(action) => {
                    self.last_move = Some(suggested);
                    return Ok((action, taken));
                }
                Err(why) => _ = first_fault.get_or_insert(why),
            }
        }
        Err(first_fault.map_or_else(
            || "it suggested no move".into(),
            |why| format!("its move was illegal: {why}"),
        ))
    }

    fn suggestion(&mut self, deadline: Instant) -> Result<(Instant, Vec<tbp::Move>), String> {
        self.wait_for("suggestion", deadline, |reply| match reply {
            Reply::Suggestion { moves, .. } => Some(moves),
            _ => None,
        })
    }

    fn send(&self, messages: impl IntoIterator<Item = Message>) {
        self.process.send_at(Instant::now(), lines(messages));
    }

    /// Gives when it came too. It passes over other messages, as the protocol asks.
    fn wait_for<T>(
        &mut self,
        name: &str,
        deadline: Instant,
        pick: impl Fn(Reply) -> Option<T>,
    ) -> Result<(Instant, T), String> {
        loop {
            let (time, line) = self.process.receive(deadline).map_err(|silence| match silence {
                Silence::TimedOut => format!("it ran out of time for its `{name}`"),
                Silence::Ended(status) => format!("it ended before its `{name}`: {status}"),
            })?;
            match serde_json::from_slice(&line) {
                _ if line.trim_ascii().is_empty() => {}
                Ok(Reply::Error { reason }) => {
                    return Err(format!("it refused to play: {}", quoted(&reason)));
                }
                Ok(reply) => {
                    if let Some(found) = pick(reply) {
                        return Ok((time, found));
                    }
                }
                Err(_) => {
                    let text = String::from_utf8_lossy(line.trim_ascii());
                    return Err(format!(
                        "it sent {}, which is no message of the protocol",
                        quoted(&text)
                    ));
                }
            }
        }
    }
}

/// Starts a command only to see that it can be, and tells it to quit.
pub fn try_command(words: &[String]) -> io::Result<()> {
    Process::spawn(words).map(|process| process.send_at(Instant::now(), lines([Message::Quit])))
}

fn lines(messages: impl IntoIterator<Item = Message>) -> String {
    let line = |message| serde_json::to_string(&message).expect("a message is plain data") + "\n";
    messages.into_iter().map(line).collect()
}

impl Drop for External {
    fn drop(&mut self) {
        self.send([Message::Quit]);
    }
}
