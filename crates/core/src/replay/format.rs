//! What a replay holds, how it is written, and how it is checked against the rules.

use serde::ser::SerializeStruct;
use serde::{Deserialize, Serialize, Serializer};

use crate::{Game, Invalid, Opening};

pub(super) const VERSION: u64 = 1;

/// How a replay ends.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema), schema(as = ReplayResult))]
#[serde(deny_unknown_fields)]
pub struct ReplayResult {
    /// At the end.
    pub score: u64,
    /// The number of steps.
    pub move_count: u64,
    /// Whether no move is left.
    pub over: bool,
}

impl ReplayResult {
    /// That of a game which has come to `end`.
    pub fn of(end: &impl Game, move_count: u64) -> Self {
        Self { score: end.score(), move_count, over: end.is_over() }
    }
}

/// A whole game. `Steps` is any collection, so that a long game can be kept packed.
///
/// ```
/// use tilewright_core::{Game, Invalid, Replay};
///
/// fn checked_score<G: Game>(json: &[u8]) -> Result<u64, Invalid> {
///     let replay = Replay::<G>::parse(json, 1_000_000)?;
///     let end = replay.verify(|_step, _position| Ok::<_, Invalid>(()))?;
///     Ok(end.score())
/// }
/// ```
pub struct Replay<G: Game, Steps = Vec<<G as Game>::Step>> {
    /// The first position.
    pub start: G,
    /// Each move with its outcome of chance.
    pub steps: Steps,
    /// A file may leave it out.
    pub result: Option<ReplayResult>,
    /// Why the step after these could not be read. An illegal step before it is the first fault, so
    /// this waits for [`Replay::verify`].
    pub(super) unreadable_step: Option<Invalid>,
}

impl<G: Game, Step> Replay<G, Vec<Step>> {
    /// The game that `steps` take from `start` to `end`.
    pub fn new(start: &G, steps: Vec<Step>, end: &G) -> Self {
        let result = ReplayResult::of(end, steps.len() as u64);
        Self::from_parts(start.clone(), steps, Some(result))
    }
}

impl<G: Game, Steps> Replay<G, Steps> {
    /// Nothing is checked.
    pub fn from_parts(start: G, steps: Steps, result: Option<ReplayResult>) -> Self {
        Self { start, steps, result, unreadable_step: None }
    }

    /// Plays the game through, and gives its end or its first fault. `observe` is shown each step
    /// with the position after it, and may give up.
    pub fn verify<E: From<Invalid>>(
        self,
        mut observe: impl FnMut(G::Step, &G) -> Result<(), E>,
    ) -> Result<G, E>
    where
        Steps: IntoIterator<Item = G::Step>,
    {
        let (mut position, mut moves) = (self.start, 0);
        let at = |fault: Invalid, index: u64| {
            fault.within(format_args!("step {} (steps[{index}])", index + 1))
        };
        for step in self.steps {
            position.apply(step).map_err(|why| at(Invalid::request(why.0), moves))?;
            observe(step, &position)?;
            moves += 1;
        }
        if let Some(fault) = self.unreadable_step {
            return Err(at(fault, moves).into());
        }
        let actual @ ReplayResult { score, move_count, over } = ReplayResult::of(&position, moves);
        if self.result.is_some_and(|claimed| claimed != actual) {
            let actual =
                format!("the steps give score {score}, move_count {move_count}, over {over}");
            return Err(Invalid::request(actual).within("result").into());
        }
        Ok(position)
    }
}

impl<G: Game, Steps: Serialize> Serialize for Replay<G, Steps> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let Opening { rules, start } = self.start.opening();
        let mut file = serializer.serialize_struct("Replay", 6)?;
        file.serialize_field("version", &VERSION)?;
        file.serialize_field("game", G::NAME)?;
        file.serialize_field("rules", &rules)?;
        file.serialize_field("start", &start)?;
        file.serialize_field("steps", &self.steps)?;
        file.serialize_field("result", &self.result)?;
        file.end()
    }
}
