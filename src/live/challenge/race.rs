//! A challenge for its spectators: the standings, and each game as far as the slowest person has come.
//!
//! One task on a node reads a challenge for all its spectators there, and gathers the changes of a
//! tenth of a second into one frame. So a spectator costs the same however many are playing.

use std::collections::HashMap;
use std::sync::Arc;
use std::time::Duration;

use bytes::Bytes;
use futures_util::{StreamExt, stream};
use serde::Serialize;
use serde_json::value::{RawValue, to_raw_value};
use tokio::task::block_in_place;
use tokio::time::{Instant, sleep, sleep_until};
use uuid::Uuid;

use super::phase::Phase;
use super::standings::{ChallengeView, Standing, StandingsFilter};
use crate::hosted::{HostedGame, PastPosition};
use crate::live::channels::{Channel, Channels, Subscription};
use crate::live::session::{Session, Sessions};
use crate::live::{ClientQuota, Error};

const FRAME_INTERVAL: Duration = Duration::from_millis(100);
const GAMES_READ_AT_ONCE: usize = 16;
/// More moves than this are made again off the network's threads.
const FEW_MOVES: u64 = 16;

#[derive(Serialize)]
#[serde(tag = "type", rename_all = "lowercase")]
enum Frame<'a> {
    Snapshot { challenge: &'a ChallengeView, games: Vec<&'a RawValue> },
    Update { standings: Vec<&'a Standing>, games: Vec<&'a RawValue> },
    Over { challenge: &'a ChallengeView, games: Vec<&'a RawValue> },
}

impl Frame<'_> {
    fn encode(&self) -> Bytes {
        serde_json::to_vec(self).expect("a frame is plain data").into()
    }
}

/// The race at one moment, in the form that each spectator needs.
#[derive(Clone)]
pub struct RaceFrames {
    number: u64,
    whole: Bytes,
    /// What has changed since the number before, if an update can say it.
    update: Option<Bytes>,
    is_last: bool,
}

/// One spectator's end of a race.
pub struct RaceFeed {
    subscription: Subscription<RaceFrames>,
    sent: Option<u64>,
}

impl RaceFeed {
    /// The next frame, and whether it is the last. It is safe to cancel.
    pub async fn next(&mut self) -> (Bytes, bool) {
        let RaceFrames { number, whole, update, is_last } = self.subscription.next().await;
        let has_missed_none = self.sent.replace(number).is_some_and(|sent| sent + 1 == number);
        (update.filter(|_| has_missed_none).unwrap_or(whole), is_last)
    }
}

/// An entrant's game, as far as it has been shown.
struct ShownGame<G> {
    position: G,
    move_count: u64,
    json: Box<RawValue>,
}

impl<G: HostedGame> ShownGame<G> {
    fn new(session: &Session<G>, move_count: u64, earlier: Option<(G, u64)>) -> Self {
        #[derive(Serialize)]
        struct Named<T> {
            id: Uuid,
            #[serde(flatten)]
            past: T,
        }
        let position = session.timeline.position_after(move_count, earlier);
        let named = Named { id: session.id, past: PastPosition::new(&position, move_count) };
        Self { json: to_raw_value(&named).expect("a position is plain data"), position, move_count }
    }
}

pub struct Races<G: HostedGame> {
    sessions: Arc<Sessions<G>>,
    channels: Channels<Uuid, RaceFrames>,
}

impl<G: HostedGame> Races<G> {
    pub fn new(sessions: Arc<Sessions<G>>) -> Self {
        Self { sessions, channels: Channels::new() }
    }

    pub fn watch(&self, challenge: ChallengeView, quota: &ClientQuota) -> Result<RaceFeed, Error> {
        let subscription =
            self.channels.subscribe(challenge.id, (&self.sessions.services, quota), |channel| {
                quota.check_search()?;
                let race = Race {
                    sessions: self.sessions.clone(),
                    challenge,
                    games: HashMap::new(),
                    channel,
                };
                Ok(race.run())
            });
        Ok(RaceFeed { subscription: subscription?, sent: None })
    }
}

struct Race<G: HostedGame> {
    sessions: Arc<Sessions<G>>,
    /// As it was last published.
    challenge: ChallengeView,
    /// A game that has been deleted has none.
    games: HashMap<Uuid, Option<ShownGame<G>>>,
    channel: Arc<Channel<RaceFrames>>,
}

impl<G: HostedGame> Race<G> {
    async fn run(mut self) {
        let mut changes = self.sessions.services.store.followers.follow(self.challenge.id);
        loop {
            let started = Instant::now();
            match self.refresh().await {
                Ok(true) => return,
                Ok(false) => {}
                // Spectators stay while the database is away, and are caught up when it is back.
                Err(error) => tracing::debug!(%error, "a challenge could not be read"),
            }
            sleep_until(started + FRAME_INTERVAL).await;
            sleep(self.channel.payer().background_delay()).await;
            changes.next().await;
        }
    }

    /// Publishes whatever has changed, and gives whether that was the last frame.
    async fn refresh(&mut self) -> Result<bool, Error> {
        let (services, mut fresh) = (&self.sessions.services, self.challenge.clone());
        let (payer, started) = (self.channel.payer(), Instant::now());
        // The status comes first, so that the games are never shown past what it allows.
        let status = services.store.challenges.status(fresh.id).await?;
        let phase = fresh.set_status(status.ok_or(Error::NoSuchChallenge)?);
        fresh.read_standings(StandingsFilter::default(), None, services).await?;
        payer.charge_search(started.elapsed());
        let horizon = match phase {
            Phase::Joinable => None,
            Phase::Racing { slowest } => Some(slowest.saturating_sub(G::EXTRA_DRAWS)),
            Phase::BotsLeft | Phase::Complete | Phase::Expired => Some(u64::MAX),
        };
        let (moved, is_whole) = match horizon {
            Some(horizon) => self.advance(&fresh.standings, horizon).await,
            None => (Vec::new(), true),
        };
        let (before, is_last) =
            (std::mem::replace(&mut self.challenge, fresh), is_whole && !phase.is_open());
        let started = Instant::now();
        self.publish(&before, &moved, is_last);
        payer.charge_search(started.elapsed());
        Ok(is_last)
    }

    /// Brings each game up to the horizon. Gives those that moved, and whether all could be read.
    async fn advance(&mut self, standings: &[Standing], horizon: u64) -> (Vec<Uuid>, bool) {
        let due = standings.iter().filter_map(|standing| {
            let (id, move_count) = (standing.id, horizon.min(standing.move_count as u64));
            match self.games.get(&id) {
                Some(Some(shown)) if shown.move_count < move_count => {
                    Some((id, move_count, Some((shown.position.clone(), shown.move_count))))
                }
                Some(_) => None,
                None => Some((id, move_count, None)),
            }
        });
        let (due, sessions, payer) =
            (due.collect::<Vec<_>>(), &self.sessions, &self.channel.payer());
        let mut reads = stream::iter(due)
            .map(|(id, move_count, earlier)| async move {
                let show = |session: &Session<G>, _: &mut _| {
                    let started = Instant::now();
                    let gap = move_count - earlier.as_ref().map_or(0, |&(_, shown)| shown);
                    let show = || ShownGame::new(session, move_count, earlier);
                    let shown = if gap > FEW_MOVES { block_in_place(show) } else { show() };
                    payer.charge_search(started.elapsed());
                    shown
                };
                (id, sessions.inspect(id, payer, show).await)
            })
            .buffer_unordered(GAMES_READ_AT_ONCE);
        let (mut moved, mut is_whole) = (Vec::new(), true);
        while let Some((id, read)) = reads.next().await {
            match read {
                Ok(shown) => {
                    self.games.insert(id, Some(shown));
                    moved.push(id);
                }
                Err(Error::NotFound) => _ = self.games.insert(id, None),
                Err(_) => is_whole = false,
            }
        }
        (moved, is_whole)
    }

    fn publish(&self, before: &ChallengeView, moved: &[Uuid], is_last: bool) {
        let challenge = &self.challenge;
        let json = |id: &Uuid| Some(&*self.games.get(id)?.as_ref()?.json);
        let latest = self.channel.showing.borrow().as_ref().map(|frames| frames.number);
        let update = match challenge.changes_since(before).filter(|_| latest.is_some() && !is_last)
        {
            Some(standings) if standings.is_empty() && moved.is_empty() => return,
            Some(standings) => {
                Some(Frame::Update { standings, games: moved.iter().filter_map(json).collect() })
            }
            None => None,
        };
        let games = challenge.standings.iter().filter_map(|standing| json(&standing.id)).collect();
        let whole = if is_last {
            Frame::Over { challenge, games }
        } else {
            Frame::Snapshot { challenge, games }
        };
        self.channel.showing.send_replace(Some(RaceFrames {
            number: latest.map_or(0, |number| number + 1),
            whole: whole.encode(),
            update: update.map(|update| update.encode()),
            is_last,
        }));
    }
}
