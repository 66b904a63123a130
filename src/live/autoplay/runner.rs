//! Makes a bot's moves: it thinks on the pool, outside the game's lock, and then commits.

use std::time::Duration;

use tilewright_core::{Bot, ChanceSource, Entry, SearchControl};
use tokio::sync::mpsc;
use tokio::time::{Instant, sleep, sleep_until};
use uuid::Uuid;

use crate::hosted::HostedGame;
use crate::live::session::{BotAssignment, BotStart, Committer, Draft, Session};
use crate::live::{ClientQuota, Error, LoadedBot};
use crate::pool::BRIEF_WORK;

/// A bot going flat out commits a run of moves when it reaches either of these.
const LONGEST_RUN: u64 = 256;
const RUN_TIME: Duration = Duration::from_millis(5);
/// Each move of a watched game becomes a frame, which holds the whole state.
const LONGEST_WATCHED_RUN: u64 = 16;
const RETRY_AFTER: Duration = Duration::from_secs(1);
const SHORTEST_WAIT: Duration = Duration::from_millis(10);

struct Pacing {
    last_due: Instant,
    /// Whether the last turn was more than brief work.
    is_slow: bool,
}

/// All that a worker needs to play some moves without holding the game's lock.
struct Run<G: HostedGame> {
    assignment: BotAssignment<G>,
    bot: LoadedBot<G>,
    position: G,
    chance_source: ChanceSource<G>,
    seq: u64,
    move_count: u64,
    longest: u64,
}

impl<G: HostedGame> Run<G> {
    fn of(session: &Session<G>, node: Option<Uuid>, is_watched: bool) -> Option<Self> {
        let (timeline, assignment) = (&session.timeline, session.assignment_on(node)?);
        Some(Self {
            assignment: assignment.clone(),
            bot: assignment.bot.clone()?,
            position: timeline.position().clone(),
            chance_source: timeline.chance_source().clone(),
            seq: timeline.seq(),
            move_count: timeline.move_count(),
            longest: if is_watched { LONGEST_WATCHED_RUN } else { LONGEST_RUN },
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
        // A task has one time limit, so a timed bot makes one move in each.
        let most = if pace.get() == 0 && budget.time().is_none() { self.longest } else { 1 };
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

#[derive(Clone)]
pub struct BotRunner<G: HostedGame> {
    committer: Committer<G>,
}

impl<G: HostedGame> BotRunner<G> {
    pub fn new(committer: Committer<G>) -> Self {
        Self { committer }
    }

    /// Plays each game that is asked for, in a task of its own.
    pub async fn serve(self, mut starts: mpsc::UnboundedReceiver<BotStart>) {
        while let Some(BotStart { id, payer, stop }) = starts.recv().await {
            let playing =
                stop.run_until_cancelled_owned(self.clone().play(id, move || payer.clone()));
            self.committer.sessions.services.tasks.spawn(playing);
        }
    }

    /// Plays a game for as long as a bot has it. `payer` says who is charged for each turn.
    pub async fn play(self, id: Uuid, payer: impl Fn() -> ClientQuota) {
        let mut pacing = Pacing { last_due: Instant::now(), is_slow: false };
        loop {
            match self.take_turn(id, &payer(), &mut pacing).await {
                Ok(true) => {}
                Ok(false) | Err(Error::NotFound) => return,
                Err(Error::StorageFull) => sleep(RETRY_AFTER).await,
                // It looks again before long, since someone else may come to pay.
                Err(Error::RateLimited { wait, .. }) => {
                    sleep(wait.clamp(SHORTEST_WAIT, RETRY_AFTER)).await
                }
                Err(error) => {
                    tracing::warn!(%id, %error, "a bot could not move, and will try again");
                    sleep(RETRY_AFTER).await;
                }
            }
        }
    }

    /// Gives false if no bot has a move to make.
    async fn take_turn(
        &self,
        id: Uuid,
        quota: &ClientQuota,
        pacing: &mut Pacing,
    ) -> Result<bool, Error> {
        let services = &self.committer.sessions.services;
        let node = services.store.node();
        let slot = self.committer.sessions.enter(id, quota).await?;
        let is_watched = slot.publisher.is_watched();
        let run = slot.session.as_deref().and_then(|session| Run::of(session, node, is_watched));
        drop(slot);
        let Some(run) = run else { return Ok(false) };
        services.check_storage(quota)?;
        let (limits, seq, assignment) = (services.limits, run.seq, run.assignment.clone());
        let full_limit = assignment.budget.time().unwrap_or(Duration::MAX).min(limits.search_time);
        // Tried as brief work first, a quick bot never queues behind slow ones.
        let is_trial =
            !pacing.is_slow && assignment.budget.time().is_none() && full_limit > BRIEF_WORK;
        let work_limit = if is_trial { BRIEF_WORK } else { full_limit };
        let play = move |control: &dyn SearchControl| {
            let started = Instant::now();
            (run.play(limits.bot_moves, is_trial, control), started.elapsed())
        };
        let (steps, took) = quota.play(&services.pool, work_limit, play).await?;
        pacing.is_slow = took >= BRIEF_WORK && (!is_trial || steps.is_empty());
        if is_trial && pacing.is_slow {
            return Ok(true);
        }

        // A bot that has fallen behind does not hurry to catch up.
        let pace = Duration::from_millis(assignment.pace.get());
        pacing.last_due = Instant::now().max(pacing.last_due + pace);
        if !pace.is_zero() {
            sleep_until(pacing.last_due).await;
        }
        self.committer
            .change(id, quota, move |draft| {
                let session = &draft.session;
                let is_same_bot = session.assignment_on(node).map(BotAssignment::identity)
                    == Some(assignment.identity());
                if is_same_bot && session.timeline.has_not_moved_since(seq) {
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
        draft.session.note_move();
        draft.logged();
    }
    if draft.session.timeline.move_count() >= move_limit && !draft.session.is_over() {
        draft.session.assign(None);
        draft.session.timeline.note_settings();
        draft.unrank();
        draft.logged();
    }
}
