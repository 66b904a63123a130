//! A fault, with what causes it and a game that shows it.

use serde::Serialize;
use tilewright_blocks::Blocks;
use tilewright_core::{Executor, Replay, Stopped};

use super::diagnosis::{Code, Diagnosis};
use super::games::Games;
use super::way::Way;

/// How many fields of a replay a report draws.
const FRAMES: usize = 10;

/// A fault, with its evidence.
#[derive(Serialize)]
pub struct Finding {
    /// The kind of fault.
    pub code: Code,
    /// The kind of fault, in words.
    pub title: &'static str,
    /// The name of the strategy that shows it, and how that plays.
    pub strategy: String,
    /// The figures behind it, in words.
    pub evidence: String,
    /// What to look at, in a sentence.
    pub advice: String,
    /// The changed keys that cause it. There are none if the baseline has the fault too.
    pub keys: Vec<String>,
    /// The strategy's median game, among those that show the fault.
    pub replay: Replay<Blocks>,
    #[serde(skip)]
    pub(super) frames: Vec<Frame>,
}

/// The field after a move.
pub struct Frame {
    pub pieces: usize,
    /// What the move earned in each way.
    pub earned: Vec<(Way, u64)>,
    pub field: Vec<String>,
}

impl Finding {
    pub(super) fn of(
        Diagnosis { code, by, objective, way, evidence, advice }: Diagnosis,
        keys: Vec<String>,
        games: &Games,
        executor: &dyn Executor,
    ) -> Result<Self, Stopped> {
        let game = by.under_rules.earnings(objective).map_or(0, |own| own.typical_game(way));
        let mut played = executor.map(1, |_, control| {
            let (mut steps, mut frames) = (Vec::new(), Vec::new());
            let [start, end] = by.strategy.policy.play(games, game, control, |step, _, game| {
                steps.push(step);
                let earned = objective.earned(game).into_iter().flat_map(Way::split).collect();
                frames.push(Frame { pieces: steps.len(), earned, field: game.snapshot().field });
            })?;
            Ok((Replay::new(&start, steps, &end), frames))
        })?;
        let (replay, frames) = played.pop().ok_or(Stopped)?;
        let (title, strategy) = (code.title(), format!("{}: {}", by.name, by.strategy.description));
        Ok(Self {
            code,
            title,
            strategy,
            evidence,
            advice,
            keys,
            replay,
            frames: telling(frames, way),
        })
    }

    /// Its causes, in a sentence.
    pub(super) fn cause(&self) -> String {
        match self.keys.split_last() {
            None => "The baseline has this fault too.".into(),
            Some((key, [])) => format!("The change to `{key}` causes it."),
            Some((last, others)) => {
                format!("The changes to `{}` and `{last}` cause it together.", others.join("`, `"))
            }
        }
    }
}

/// The first moves that earn in that way; or with no way, some moves in a row and then some far apart.
fn telling(mut frames: Vec<Frame>, way: Option<Way>) -> Vec<Frame> {
    let (count, gap) = (frames.len(), frames.len().div_ceil(FRAMES / 2));
    frames.retain(|frame| match way {
        Some(way) => frame.earned.iter().any(|own| own.0 == way),
        None => frame.pieces <= FRAMES / 2 || (count - frame.pieces).is_multiple_of(gap),
    });
    frames.truncate(FRAMES);
    frames
}
