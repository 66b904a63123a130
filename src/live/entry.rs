//! Entering a game: memory is only a cache, loaded from the store and checked against it.

use std::sync::Arc;
use std::time::Instant;

use tilewright_core::ModelSet;
use uuid::Uuid;

use super::assignment::stored_model;
use super::feed::FrameKind;
use super::rooms::{LockedRoom, Room, Visit};
use super::session::Session;
use super::{Error, Games};
use crate::hosted::HostedGame;
use crate::store::{Head, LogPlace, StoredGame};

/// A game that is more entries behind than this is loaded afresh, and its spectators get a snapshot.
const LONGEST_CATCH_UP: i64 = 1024;

impl<G: HostedGame> Games<G> {
    /// Reads from a game as it stands, whichever node changed it last.
    pub(super) async fn inspect<T>(
        self: &Arc<Self>,
        id: Uuid,
        read: impl FnOnce(&Session<G>, &mut Room<G>) -> T,
    ) -> Result<T, Error> {
        let arrival = Instant::now();
        let room = self.rooms.lock(id).await?;
        let mut visit = Visit::of(self.refresh(id, room, arrival).await?);
        let result = read(&visit.session, &mut visit.room);
        visit.leave();
        Ok(result)
    }

    /// Locks and loads a game for a write. It may be out of date, which the write will find.
    pub(super) async fn enter(self: &Arc<Self>, id: Uuid) -> Result<LockedRoom<G>, Error> {
        let room = self.rooms.lock(id).await?;
        if room.session.is_some() && !room.is_contended {
            return Ok(room);
        }
        self.refresh(id, room, Instant::now()).await
    }

    pub(super) fn is_current(&self, room: &Room<G>, moment: Instant) -> bool {
        self.services.store.cluster().is_none() || room.current_at >= moment
    }

    /// Gives the room every commit from before `moment`. Those who queue for it so share one check.
    pub(super) async fn refresh(
        self: &Arc<Self>,
        id: Uuid,
        mut room: LockedRoom<G>,
        moment: Instant,
    ) -> Result<LockedRoom<G>, Error> {
        let Some(known) = room.session.as_ref().map(|session| session.revision) else {
            return Box::pin(self.load(id, room)).await;
        };
        if let Some(cluster) =
            self.services.store.cluster().filter(|_| !self.is_current(&room, moment))
        {
            let asked = Instant::now();
            if cluster.revision(id).await? != Some(known) {
                return Box::pin(self.catch_up(id, room)).await;
            }
            room.current_at = asked;
        }
        Ok(room)
    }

    /// Folds in what other nodes have committed, and shows it to this node's spectators.
    pub(super) async fn catch_up(
        self: &Arc<Self>,
        id: Uuid,
        mut room: LockedRoom<G>,
    ) -> Result<LockedRoom<G>, Error> {
        room.is_contended = true;
        let known = room.session.as_ref().map(|session| session.committed).unwrap_or_default();
        let (room, stored, model_set) = self.fetch(id, room, known).await?;
        let Visit { mut session, mut room } = Visit::of(room);
        let (is_watched, mut frames) = (room.publisher.is_watched(), Vec::new());
        let logged =
            |session: &Session<G>| frames.extend(is_watched.then(|| FrameKind::latest_of(session)));
        let is_near = (0..=LONGEST_CATCH_UP).contains(&(stored.head.seq - known.seq));
        if !is_near || session.catch_up(&stored, model_set, logged).is_err() {
            return self.load(id, room).await;
        }
        if !frames.is_empty() {
            room.publisher.publish(frames, &session.state(), session.is_over());
        }
        Ok(self.settle(Visit { session, room }))
    }

    async fn load(self: &Arc<Self>, id: Uuid, room: LockedRoom<G>) -> Result<LockedRoom<G>, Error> {
        let (mut room, stored, model_set) = self.fetch(id, room, LogPlace::default()).await?;
        // A long game takes milliseconds to fold.
        let session = tokio::task::spawn_blocking(move || {
            Session::from_stored(stored, model_set).map(Box::new)
        })
        .await??;
        if room.publisher.is_watched() {
            let state = session.state();
            room.publisher.publish(
                vec![FrameKind::Snapshot.around(&state)],
                &state,
                session.is_over(),
            );
        }
        Ok(self.settle(Visit { session, room }))
    }

    fn settle(self: &Arc<Self>, mut visit: Visit<G>) -> LockedRoom<G> {
        self.match_driver_to_seat(&mut visit, None);
        visit.leave()
    }

    /// The caller must bring the room up to what this gives, or leave it without a session.
    async fn fetch(
        self: &Arc<Self>,
        id: Uuid,
        mut room: LockedRoom<G>,
        known: LogPlace,
    ) -> Result<(LockedRoom<G>, StoredGame, Option<Arc<ModelSet<G>>>), Error> {
        let asked = Instant::now();
        let Some(stored) = self.services.store.games.load(G::NAME, id, known).await? else {
            self.rooms.discard(id, room);
            return Err(Error::NotFound);
        };
        let model_set = self.kit_of_seat(id, &stored.head).await?;
        room.current_at = asked;
        Ok((room, stored, model_set))
    }

    async fn kit_of_seat(
        self: &Arc<Self>,
        id: Uuid,
        head: &Head,
    ) -> Result<Option<Arc<ModelSet<G>>>, Error> {
        let Some(terms) = head.bot_terms.as_deref().filter(|_| !head.is_over) else {
            return Ok(None);
        };
        match self.model_set(stored_model(terms)).await {
            Err(why @ (Error::Overloaded(_) | Error::Invalid(_))) => {
                tracing::warn!(%id, %why, "a game is waiting for its bot");
                Ok(None)
            }
            model_set => model_set.map(Some),
        }
    }
}
