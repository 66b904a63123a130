//! The only way by which a client reads a game. It keeps a challenge's games from those who would
//! learn their own chance from them.

use std::sync::Arc;
use std::time::Instant;

use tokio::task::block_in_place;
use uuid::Uuid;

use super::challenge::Phase;
use super::error::Error;
use super::players::Players;
use super::quota::{ClientQuota, Reservation};
use super::session::{Attempt, Feed, MaxFps, Session, Sessions, Slot, State};
use crate::hosted::{HostedGame, PackedReplay, PastPosition};
use crate::store::Role;

/// Who is reading.
#[derive(Clone, Copy)]
pub struct Viewer<'a> {
    pub token: Option<&'a str>,
    pub quota: &'a ClientQuota,
}

pub struct Reader<G: HostedGame> {
    sessions: Arc<Sessions<G>>,
}

impl<G: HostedGame> Reader<G> {
    pub fn new(sessions: Arc<Sessions<G>>) -> Self {
        Self { sessions }
    }

    pub async fn state(&self, id: Uuid, viewer: Viewer<'_>) -> Result<State, Error> {
        self.read(id, viewer, |session, _| session.state()).await
    }

    pub async fn watch(
        &self,
        id: Uuid,
        viewer: Viewer<'_>,
        max_fps: Option<MaxFps>,
    ) -> Result<Feed, Error> {
        self.read(id, viewer, |session, slot| self.sessions.subscribe(session, slot, max_fps)).await
    }

    /// The game as it stands, with the memory that this takes.
    pub async fn replay(
        &self,
        id: Uuid,
        viewer: Viewer<'_>,
    ) -> Result<(PackedReplay<G>, Reservation), Error> {
        let pack = |session: &Session<G>, _: &mut _| {
            let bytes = session.committed.bytes;
            let reservation = self.sessions.services.buffers.reserve(viewer.quota, bytes)?;
            viewer.quota.charge_transfer(bytes);
            Ok((PackedReplay::of(&session.timeline), reservation))
        };
        self.read(id, viewer, pack).await?
    }

    /// Up to that many positions, evenly spread from the start to the present.
    pub async fn history(
        &self,
        id: Uuid,
        viewer: Viewer<'_>,
        count: u64,
    ) -> Result<Vec<PastPosition<G>>, Error> {
        let sample = |Session { timeline, .. }: &Session<G>| {
            let (moves, mut earlier, started) = (timeline.move_count(), None, Instant::now());
            let gaps = (count - 1).min(moves);
            let positions = (0..=gaps).map(|place| {
                let move_count = moves * place / gaps.max(1);
                let position = timeline.position_after(move_count, earlier.take());
                let shown = PastPosition::new(&position, move_count);
                earlier = Some((position, move_count));
                shown
            });
            let positions = positions.collect();
            viewer.quota.charge_search(started.elapsed());
            positions
        };
        // Each position makes up to a thousand moves again.
        let _turn = viewer.quota.bulk_turn().await?;
        self.read(id, viewer, |session, _| block_in_place(|| sample(session))).await
    }

    /// The position after so many moves, and up to `count` of the steps from there.
    pub async fn excerpt(
        &self,
        id: Uuid,
        viewer: Viewer<'_>,
        after: u64,
        count: usize,
    ) -> Result<(G, Vec<G::Step>), Error> {
        let cut = |Session { timeline, .. }: &Session<G>| {
            let after = after.min(timeline.move_count());
            (
                timeline.position_after(after, None),
                timeline.steps().skip(after as usize).take(count).collect(),
            )
        };
        viewer
            .quota
            .bulk_read(self.read(id, viewer, |session, _| block_in_place(|| cut(session))))
            .await?
    }

    async fn read<T>(
        &self,
        id: Uuid,
        viewer: Viewer<'_>,
        read: impl FnOnce(&Session<G>, &mut Slot<G>) -> T,
    ) -> Result<T, Error> {
        let read =
            |session: &Session<G>, slot: &mut Slot<G>| (read(session, slot), session.attempt);
        let (found, attempt) = self.sessions.inspect(id, viewer.quota, read).await?;
        match attempt {
            Some(attempt) if !Box::pin(self.may_see(id, attempt, viewer.token)).await? => {
                Err(Error::GameHidden)
            }
            _ => Ok(found),
        }
    }

    async fn may_see(
        &self,
        id: Uuid,
        attempt: Attempt,
        token: Option<&str>,
    ) -> Result<bool, Error> {
        let services = &self.sessions.services;
        if let Some(token) = token.filter(|_| attempt.role != Role::Bot)
            && Players(services).controls(token, id).await?
        {
            return Ok(true);
        }
        let status = services.store.challenges.status(attempt.challenge).await?;
        Ok(Phase::now(status.ok_or(Error::NotFound)?).hides_nothing())
    }
}
