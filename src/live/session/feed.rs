//! Fan-out to spectators. Frames are serialised once, and no spectator can slow a game.

use std::collections::VecDeque;
use std::sync::{Arc, Weak};
use std::time::Duration;

use bytes::Bytes;
use tilewright_core::{Bounded, Entry};
use tokio::sync::broadcast::{self, error::RecvError};
use tokio::time::{Instant, sleep_until};

use super::game::Session;
use super::state::State;
use crate::hosted::HostedGame;

pub type MaxFps = Bounded<1, 1000>;

/// A spectator who falls more commits behind than this skips to a snapshot.
const BACKLOG: usize = 64;
/// So does one who falls this many bytes behind.
const BACKLOG_BYTES: usize = 512 << 10;

#[derive(Clone, Copy)]
pub enum FrameKind {
    Snapshot,
    Move,
    Undo,
    Over,
}

impl FrameKind {
    /// The frame of the last entry in a game's log.
    pub fn latest_of<G: HostedGame>(session: &Session<G>) -> Bytes {
        let kind = match session.timeline.accepted_at(session.timeline.seq() - 1) {
            Some(Entry::Step(_)) => Self::Move,
            Some(Entry::Undo) => Self::Undo,
            Some(Entry::Settings) | None => Self::Snapshot,
        };
        kind.around(&session.state())
    }

    pub fn around(self, state: &State) -> Bytes {
        let name = match self {
            Self::Snapshot => "snapshot",
            Self::Move => "move",
            Self::Undo => "undo",
            Self::Over => "over",
        };
        format!(r#"{{"type":"{name}","game":{}}}"#, state.json()).into()
    }
}

/// The frames of one commit.
struct Update {
    steps: Vec<Bytes>,
    /// Stands for the steps, and for any before them, when they are skipped.
    snapshot: Bytes,
    over: Option<Bytes>,
}

impl Update {
    fn new(steps: Vec<Bytes>, state: &State, is_over: bool) -> Arc<Self> {
        let over = is_over.then(|| FrameKind::Over.around(state));
        Arc::new(Self { steps, snapshot: FrameKind::Snapshot.around(state), over })
    }

    fn bytes(&self) -> usize {
        self.steps.iter().chain([&self.snapshot]).map(Bytes::len).sum()
    }
}

/// Frames for one spectator to send, in order.
pub struct Frames {
    update: Arc<Update>,
    as_snapshot: bool,
}

impl Frames {
    pub fn iter(&self) -> impl Iterator<Item = &Bytes> {
        let Update { steps, snapshot, over } = &*self.update;
        let frames = if self.as_snapshot { std::slice::from_ref(snapshot) } else { steps };
        frames.iter().chain(over)
    }
}

/// A game's end of its feeds. It costs nothing until someone watches.
#[derive(Default)]
pub struct Publisher(Option<Box<Channel>>);

struct Channel {
    sender: broadcast::Sender<Weak<Update>>,
    /// The updates that someone has yet to read, as far back as is allowed.
    backlog: VecDeque<Arc<Update>>,
    bytes: usize,
}

impl Channel {
    fn new() -> Box<Self> {
        Box::new(Self {
            sender: broadcast::Sender::new(BACKLOG),
            backlog: VecDeque::new(),
            bytes: 0,
        })
    }

    /// Gives false if nobody is listening.
    fn send(&mut self, update: Arc<Update>) -> bool {
        // One more than is unread, since a spectator may be just taking it.
        let wanted = self.sender.len() + 1;
        while (self.backlog.len() > wanted || self.bytes > BACKLOG_BYTES)
            && let Some(oldest) = self.backlog.pop_front()
        {
            self.bytes -= oldest.bytes();
        }
        self.bytes += update.bytes();
        self.backlog.push_back(update.clone());
        self.sender.send(Arc::downgrade(&update)).is_ok()
    }
}

impl Publisher {
    pub fn is_watched(&self) -> bool {
        self.0.as_ref().is_some_and(|channel| channel.sender.receiver_count() > 0)
    }

    pub fn publish(&mut self, steps: Vec<Bytes>, state: &State, is_over: bool) {
        self.0.take_if(|channel| !channel.send(Update::new(steps, state, is_over)));
    }

    /// Ends every feed.
    pub fn close(&mut self) {
        self.0 = None;
    }

    pub fn subscribe(&mut self, state: &State, is_over: bool, max_fps: Option<MaxFps>) -> Feed {
        Feed {
            receiver: self.0.get_or_insert_with(Channel::new).sender.subscribe(),
            interval: max_fps.map(|fps| Duration::from_secs(1) / fps.get() as u32),
            held: Some(Update::new(Vec::new(), state, is_over)),
            has_gap: false,
            next_allowed: Instant::now(),
        }
    }
}

/// One spectator's end of a game. It starts with a snapshot.
pub struct Feed {
    receiver: broadcast::Receiver<Weak<Update>>,
    interval: Option<Duration>,
    /// The latest update, waiting to go out as a snapshot.
    held: Option<Arc<Update>>,
    has_gap: bool,
    next_allowed: Instant,
}

impl Feed {
    /// What to send next; nothing if the game was deleted or must be watched afresh.
    /// It is safe to cancel.
    pub async fn next(&mut self) -> Option<Frames> {
        loop {
            let is_due = Instant::now() >= self.next_allowed;
            // The end of a game is never held back.
            if let Some(update) = self.held.take_if(|update| is_due || update.over.is_some()) {
                return Some(self.issue(update, true));
            }
            let received = tokio::select! {
                received = self.receiver.recv() => received,
                () = sleep_until(self.next_allowed), if self.held.is_some() => continue,
            };
            let received = received.and_then(|update| update.upgrade().ok_or(RecvError::Lagged(1)));
            match received {
                Ok(_) if self.has_gap && !self.receiver.is_empty() => {}
                Ok(update) if self.can_send_whole(&update) => {
                    return Some(self.issue(update, false));
                }
                Ok(update) => (self.held, self.has_gap) = (Some(update), false),
                Err(RecvError::Lagged(_)) => self.has_gap = true,
                Err(RecvError::Closed) => return None,
            }
        }
    }

    fn can_send_whole(&self, update: &Update) -> bool {
        let is_slow_enough = self.interval.is_none()
            || (update.steps.len() == 1 && Instant::now() >= self.next_allowed);
        !self.has_gap && self.held.is_none() && is_slow_enough
    }

    fn issue(&mut self, update: Arc<Update>, as_snapshot: bool) -> Frames {
        if let Some(interval) = self.interval {
            self.next_allowed = Instant::now() + interval;
        }
        Frames { update, as_snapshot }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn state(seq: usize) -> State {
        State::from_stored(seq.to_string()).unwrap()
    }

    fn publish(publisher: &mut Publisher, seq: usize, is_over: bool) {
        publisher.publish(vec![FrameKind::Move.around(&state(seq))], &state(seq), is_over);
    }

    async fn next(feed: &mut Feed) -> String {
        let describe = |frame: &Bytes| {
            let frame: serde_json::Value = serde_json::from_slice(frame).unwrap();
            format!("{} {}", frame["type"].as_str().unwrap(), frame["game"])
        };
        feed.next().await.unwrap().iter().map(describe).collect::<Vec<_>>().join(", ")
    }

    #[tokio::test]
    async fn a_spectator_who_lags_skips_to_the_present_and_others_miss_nothing() {
        let mut publisher = Publisher::default();
        let [mut prompt, mut slow] = [(); 2].map(|()| publisher.subscribe(&state(0), false, None));
        assert_eq!([next(&mut prompt).await, next(&mut slow).await], ["snapshot 0"; 2]);
        for seq in 1..=500 {
            publish(&mut publisher, seq, false);
            assert_eq!(next(&mut prompt).await, format!("move {seq}"));
        }
        assert_eq!(next(&mut slow).await, "snapshot 500");
        publish(&mut publisher, 501, true);
        assert_eq!(next(&mut slow).await, "move 501, over 501");
    }

    #[tokio::test]
    async fn a_stalled_spectator_holds_only_so_many_bytes() {
        let mut publisher = Publisher::default();
        let mut stalled = publisher.subscribe(&state(0), false, None);
        assert_eq!(next(&mut stalled).await, "snapshot 0");
        for seq in 1..=10 {
            publisher.publish(vec![vec![b' '; BACKLOG_BYTES / 2].into()], &state(seq), false);
        }
        assert!(publisher.0.as_ref().unwrap().backlog.len() <= 3);
        assert_eq!(next(&mut stalled).await, "snapshot 10");
    }

    #[tokio::test(start_paused = true)]
    async fn max_fps_thins_only_a_game_that_is_faster() {
        let mut publisher = Publisher::default();
        let mut feed = publisher.subscribe(&state(0), false, MaxFps::new(10));
        let start = Instant::now();
        assert_eq!(next(&mut feed).await, "snapshot 0");
        (1..=5).for_each(|seq| publish(&mut publisher, seq, false));
        assert_eq!(next(&mut feed).await, "snapshot 5");
        assert_eq!(start.elapsed(), Duration::from_millis(100));

        tokio::time::advance(Duration::from_millis(100)).await;
        publish(&mut publisher, 6, false);
        assert_eq!(next(&mut feed).await, "move 6");
        publish(&mut publisher, 7, true);
        assert_eq!(next(&mut feed).await, "snapshot 7, over 7");
        assert_eq!(start.elapsed(), Duration::from_millis(200));
    }
}
