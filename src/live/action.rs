//! A player's action, and the checks that it must pass.

use tilewright_core::{Entry, Invalid};

use super::error::{ConflictKind, Error};
use super::services::Services;
use super::session::Session;
use crate::hosted::{GAME_OVER, HostedGame};

#[derive(Clone, Copy)]
pub enum Action<Request> {
    Move(Request),
    Undo,
}

/// What an action that is not refused amounts to.
#[derive(PartialEq)]
pub enum Acceptance {
    New,
    /// It was accepted before, and changes nothing now.
    Repeat,
}

/// Every check but that of the action itself.
pub fn check<G: HostedGame>(
    session: &Session<G>,
    action: Action<G::Request>,
    seen: Option<u64>,
    services: &Services,
) -> Result<Acceptance, Error> {
    session.forbid_for_challenge_bot()?;
    match action {
        Action::Undo => session.forbid_in_challenge("undo")?,
        Action::Move(request) if G::needs_assist(request) => {
            session.forbid_in_challenge("assist")?
        }
        Action::Move(_) => {}
    }
    let seq = session.timeline.seq();
    if let Some(seen) = seen.filter(|&seen| seen != seq) {
        return match (session.timeline.accepted_at(seen), action) {
            (Some(Entry::Undo), Action::Undo) => Ok(Acceptance::Repeat),
            (Some(Entry::Step(step)), Action::Move(request)) if G::is_retry(request, step) => {
                Ok(Acceptance::Repeat)
            }
            _ => Err(session.conflict(
                ConflictKind::StaleSeq,
                format!("seq is {seen}, but the game is at {seq}"),
            )),
        };
    }
    session.check_not_final()?;
    if matches!(action, Action::Move(_)) && session.is_over() {
        return Err(session.conflict(ConflictKind::GameOver, GAME_OVER));
    }
    if let Some(assignment) = session.active_assignment() {
        let detail =
            format!("{} has this game; set `bot` to null to take it back", assignment.name());
        return Err(session.conflict(ConflictKind::BotPlaying, detail));
    }
    let most = services.limits.game_moves();
    if matches!(action, Action::Move(_)) && session.timeline.move_count() >= most {
        return Err(Invalid::too_large(format!("a game has at most {most} moves")).into());
    }
    services.check_not_full().map(|()| Acceptance::New)
}

pub fn make<G: HostedGame>(session: &mut Session<G>, action: G::Move) -> Result<(), Error> {
    let played = session.timeline.play(action);
    played.map_err(|why| session.conflict(ConflictKind::IllegalMove, why.0))?;
    session.note_move();
    Ok(())
}
