//! Bots that play games on the server.

use std::sync::Arc;
use std::time::Duration;

use futures_util::future::BoxFuture;
use tilewright_core::{Bot, SearchControl};
use tokio::sync::OwnedSemaphorePermit;
use tokio::time::{Instant, sleep, sleep_until};
use tokio_util::sync::DropGuard;
use uuid::Uuid;

use super::assignment::{AssignmentIdentity, BotAssignment};
use super::commit::Draft;
use super::holdings::KeyedPermit;
use super::library::Chosen;
use super::rooms::Visit;
use super::session::Session;
use super::{ClientQuota, Error, Games};
use crate::hosted::{ChanceSource, Entry, HostedGame};
use crate::pool::{BRIEF_WORK, Terms};

/// A bot going flat out commits a run of moves when it reaches either of these.
const LONGEST_RUN: u64 = 256;
const RUN_TIME: Duration = Duration::from_millis(5);
const RETRY_AFTER: Duration = Duration::from_secs(1);

/// Counts a bot game against the server's limit, and against its client's.
pub struct BotPlace {
    _on_server: OwnedSemaphorePermit,
    _of_client: Option<KeyedPermit>,
}

/// The task that plays a game. Dropping this stops it, and cancels its search.
pub struct Driver {
    assignment: AssignmentIdentity,
    place: Option<BotPlace>,
    _stop: DropGuard,
}

struct Tempo {
    last_due: Instant,
    /// Whether the last turn was more than brief work.
    is_slow: bool,
}

/// All that a worker needs to play some moves without holding the game's lock.
struct Run<G: HostedGame> {
    assignment: BotAssignment<G>,
    bot: Chosen<G>,
    position: G,
    chance_source: ChanceSource<G>,
    seq: u64,
    move_count: u64,
}

impl<G: HostedGame> Run<G> {
    fn of(session: &Session<G>, node: Option<Uuid>) -> Option<Self> {
        let (timeline, assignment) = (&session.timeline, session.assignment_on(node)?);
        Some(Self {
            assignment: assignment.clone(),
            bot: assignment.bot.clone()?,
            position: timeline.position().clone(),
            chance_source: timeline.chance_source().clone(),
            seq: timeline.seq(),
            move_count: timeline.move_count(),
        })
    }

    /// With `may_give_up`, a search that is cut short ends the run, rather than settle for less.
    fn play(
        mut self,
        move_limit: u64,
        may_give_up: bool,
        control: &dyn SearchControl,
    ) -> Vec<G::Step> {
        let BotAssignment { budget, pace, .. } = &self.assignment;
        // A task has one allowance of time, so a timed bot makes one move in each.
        let most = if pace.get() == 0 && budget.time().is_none() { LONGEST_RUN } else { 1 };
        let (started, mut steps) = (Instant::now(), Vec::new());
        for move_count in self.move_count..move_limit.min(self.move_count + most) {
            let analysis = self.bot.analyze(&self.position, *budget, control);
            let Some(best) = analysis.best_move().filter(|_| analysis.complete || !may_give_up)
            else {
                break;
            };
            steps.push(
                self.chance_source
                    .play(&mut self.position, move_count, best)
                    .expect("a bot ranks only legal moves"),
            );
            if started.elapsed() > RUN_TIME || !control.proceed() {
                break;
            }
        }
        steps
    }
}

impl<G: HostedGame> Games<G> {
    pub(super) fn bot_place(&self, quota: &ClientQuota) -> Result<BotPlace, Error> {
        let _of_client = quota.hold_bot_game()?;
        let place = self.services.bot_places.clone().try_acquire_owned();
        let full = |_| Error::Overloaded("too many bot games are running".into());
        Ok(BotPlace { _on_server: place.map_err(full)?, _of_client })
    }

    /// Starts, restarts or stops a game's driver, as its seat requires.
    pub(super) fn match_driver_to_seat(
        self: &Arc<Self>,
        visit: &mut Visit<G>,
        place: Option<BotPlace>,
    ) {
        let Visit { session, room } = visit;
        let assignment = session
            .assignment_on(self.services.store.node())
            .filter(|assignment| assignment.bot.is_some() && session.house.is_none())
            .map(BotAssignment::identity);
        if room.driver.as_ref().map(|driver| driver.assignment) == assignment {
            return;
        }
        let inherited = room.driver.take().and_then(|driver| driver.place);
        let Some(assignment) = assignment else { return };
        // A game that was promised a bot resumes even if the limit has since been lowered.
        let place = place.or(inherited).or_else(|| self.bot_place(&ClientQuota::default()).ok());
        let stop = self.services.shutdown.child_token();
        self.services
            .tasks
            .spawn(stop.clone().run_until_cancelled_owned(self.clone().drive(session.id)));
        room.driver = Some(Box::new(Driver { assignment, place, _stop: stop.drop_guard() }));
        self.follow(session.id, room);
    }

    /// Plays a game for as long as a bot has it.
    pub(super) fn drive(self: Arc<Self>, id: Uuid) -> BoxFuture<'static, ()> {
        // Boxed because it is recursive: loading a game starts its driver, which loads the game.
        Box::pin(async move {
            let mut tempo = Tempo { last_due: Instant::now(), is_slow: false };
            loop {
                match self.take_turn(id, &mut tempo).await {
                    Ok(true) => {}
                    Ok(false) | Err(Error::NotFound) => return,
                    Err(error) => {
                        tracing::warn!(%id, %error, "a bot could not move, and will try again");
                        sleep(RETRY_AFTER).await;
                    }
                }
            }
        })
    }

    /// Gives false if no bot has a move to make.
    async fn take_turn(self: &Arc<Self>, id: Uuid, tempo: &mut Tempo) -> Result<bool, Error> {
        let node = self.services.store.node();
        let run =
            self.enter(id).await?.session.as_deref().and_then(|session| Run::of(session, node));
        let Some(run) = run else { return Ok(false) };
        let (limits, seq, assignment) = (self.services.limits, run.seq, run.assignment.clone());
        let full_limit = assignment.budget.time().unwrap_or(Duration::MAX).min(limits.search_time);
        // Tried as brief work first, a quick bot never queues behind slow ones.
        let is_trial =
            !tempo.is_slow && assignment.budget.time().is_none() && full_limit > BRIEF_WORK;
        let work_limit = if is_trial { BRIEF_WORK } else { full_limit };
        let play = move |control: &dyn SearchControl| {
            let started = Instant::now();
            (run.play(limits.bot_moves, is_trial, control), started.elapsed())
        };
        let (steps, took) = self.services.pool.run(Terms::SelfPlay { work_limit }, play).await?;
        tempo.is_slow = took >= BRIEF_WORK && (!is_trial || steps.is_empty());
        if is_trial && tempo.is_slow {
            return Ok(true);
        }

        // A bot that has fallen behind does not hurry to catch up.
        let pace = Duration::from_millis(assignment.pace.get());
        tempo.last_due = Instant::now().max(tempo.last_due + pace);
        if !pace.is_zero() {
            sleep_until(tempo.last_due).await;
        }
        self.change(id, move |draft| {
            let session = &draft.session;
            let is_same_seat = session.assignment_on(node).map(BotAssignment::identity)
                == Some(assignment.identity());
            if is_same_seat && session.timeline.has_not_moved_since(seq) {
                append_run(draft, &steps, limits.bot_moves);
            }
            Ok(())
        })
        .await?;
        Ok(true)
    }
}

fn append_run<G: HostedGame>(draft: &mut Draft<G>, steps: &[G::Step], move_limit: u64) {
    for &step in steps {
        draft.session.timeline.append(Entry::Step(step)).expect("the run began at this position");
        draft.logged();
    }
    if draft.session.timeline.move_count() >= move_limit && !draft.session.is_over() {
        draft.session.assignment = None;
        draft.session.timeline.note_settings();
        draft.unrank();
        draft.logged();
    }
}
