//! Keeps the task that plays a game in step with the game's assignment.

use std::sync::Arc;

use tokio::sync::mpsc;
use tokio_util::sync::{CancellationToken, DropGuard};
use uuid::Uuid;

use super::assignment::{AssignmentIdentity, BotAssignment};
use super::game::Session;
use crate::hosted::HostedGame;
use crate::live::services::BotPermit;
use crate::live::{ClientQuota, Services};

/// Asks for a game's bot to play until `stop` is cancelled.
pub struct BotStart {
    pub id: Uuid,
    pub payer: ClientQuota,
    pub stop: CancellationToken,
}

/// The task that plays a game. Dropping this stops it, and cancels its search.
pub struct BotTask {
    assignment: AssignmentIdentity,
    permit: Option<BotPermit>,
    _stop: DropGuard,
}

impl BotTask {
    pub fn has_no_quota(&self) -> bool {
        matches!(self.assignment, (.., None))
    }
}

pub struct BotStarter {
    pub services: Arc<Services>,
    pub starts: mpsc::UnboundedSender<BotStart>,
}

impl BotStarter {
    /// Starts, restarts or stops a game's bot, as its assignment requires.
    pub fn sync<G: HostedGame>(
        &self,
        task: &mut Option<Box<BotTask>>,
        session: &Session<G>,
        permit: Option<BotPermit>,
    ) {
        let services = &self.services;
        let assignment = session
            .assignment_on(services.store.node())
            .filter(|assignment| assignment.bot.is_some() && session.house.is_none())
            .map(BotAssignment::identity);
        if task.as_ref().map(|task| task.assignment) == assignment {
            return;
        }
        let inherited = task.take().and_then(|task| task.permit);
        let Some(assignment @ (.., client)) = assignment else { return };
        let payer = services.clients.quota(client);
        // A game that was promised a bot resumes even if the limit has since been lowered.
        let inherited = inherited.filter(|own| own.client == client);
        let permit = permit.or(inherited).or_else(|| services.resumed_bot_permit(&payer).ok());
        let stop = services.shutdown.child_token();
        // Nobody listens once the server is shutting down.
        let _ = self.starts.send(BotStart { id: session.id, payer, stop: stop.clone() });
        *task = Some(Box::new(BotTask { assignment, permit, _stop: stop.drop_guard() }));
    }
}
