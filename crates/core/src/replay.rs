//! A whole game as a file: every standing move with its chance outcome, so it needs no seed.

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::value::RawValue;
use utoipa::ToSchema;

use super::{Entry, Game, Invalid, Seed, Timeline, quoted};

const VERSION: u64 = 1;

/// The rules and first position of a game.
#[derive(Serialize, Deserialize)]
#[serde(bound = "")]
pub struct Opening<G: Game> {
    pub rules: G::Rules,
    pub start: G::Start,
}

/// How a replay ends.
#[derive(Debug, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
#[schema(as = ReplayResult)]
pub struct Verdict {
    pub score: u64,
    pub move_count: u64,
    pub over: bool,
}

impl Verdict {
    fn of(end: &impl Game, move_count: usize) -> Self {
        Self { score: end.score(), move_count: move_count as u64, over: end.is_over() }
    }
}

#[derive(Serialize)]
#[serde(bound = "Step: Serialize")]
pub struct Replay<G: Game, Step = <G as Game>::Step> {
    version: u64,
    game: &'static str,
    #[serde(flatten)]
    opening: Opening<G>,
    steps: Vec<Step>,
    result: Verdict,
}

impl<G: Game, Step> Replay<G, Step> {
    pub fn new(start: &G, steps: Vec<Step>, end: &G) -> Self {
        let result = Verdict::of(end, steps.len());
        Self { version: VERSION, game: G::NAME, opening: start.opening(), steps, result }
    }
}

/// Read first, so that a foreign or newer file is named as such whatever else it holds.
#[derive(Deserialize)]
#[serde(expecting = "a replay object")]
struct Header {
    version: u64,
    game: String,
}

/// Parts stay as text until their turn: a tree of JSON values would take many times the file's size.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Parts<'a> {
    #[serde(rename = "version")]
    _version: u64,
    #[serde(rename = "game")]
    _game: String,
    #[serde(borrow)]
    rules: &'a RawValue,
    start: &'a RawValue,
    steps: Vec<&'a RawValue>,
    result: Option<Verdict>,
}

impl<G: Game> Replay<G> {
    /// Checks a replay step by step. `seed` decides chance if the game is played on from there.
    pub fn read(json: &[u8], seed: Seed) -> Result<Timeline<G>, Invalid> {
        let json = serde_json::from_slice::<&RawValue>(json)
            .map_err(|error| Invalid::malformed(format!("the replay is not JSON: {error}")))?;
        let Header { version, game } = parse(json)?;
        if version != VERSION {
            let known = format!("this release reads replays of version {VERSION}, not {version}");
            return Err(Invalid::request(known).within("version"));
        }
        if game != G::NAME {
            let foreign = format!("this is a replay of {}, not of {}", quoted(&game), G::NAME);
            return Err(Invalid::request(foreign).within("game"));
        }
        let parts: Parts = serde_path_to_error::deserialize(json)?;
        let start = G::from_opening(Opening {
            rules: parse(parts.rules)
                .map_err(|error| Invalid::rules(error.detail).within("rules"))?,
            start: parse(parts.start).map_err(|error| error.within("start"))?,
        })?;

        let mut timeline = Timeline::new(start, seed);
        for (index, step) in parts.steps.iter().enumerate() {
            let applied = parse(step).and_then(|step| {
                timeline.append(Entry::Step(step)).map_err(|why| Invalid::request(why.0))
            });
            applied
                .map_err(|error| error.within(format!("step {} (steps[{index}])", index + 1)))?;
        }
        timeline.keep_as_script();

        let actual = Verdict::of(timeline.position(), parts.steps.len());
        if parts.result.is_some_and(|claimed| claimed != actual) {
            let Verdict { score, move_count, over } = actual;
            let actual =
                format!("the steps give score {score}, move_count {move_count}, over {over}");
            return Err(Invalid::request(actual).within("result"));
        }
        Ok(timeline)
    }
}

fn parse<T: DeserializeOwned>(json: &RawValue) -> Result<T, Invalid> {
    serde_path_to_error::deserialize(json).map_err(|error| {
        // Lines and columns would count from the start of this part, not of the file.
        let position =
            format!(" at line {} column {}", error.inner().line(), error.inner().column());
        let invalid = Invalid::from(error);
        Invalid::request(invalid.detail.trim_end_matches(&position))
    })
}
