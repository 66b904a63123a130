//! Reads a replay in one pass, without holding its text.
//!
//! Keys come in any order, so faults wait until the end. A foreign or newer file is then named as
//! such, whatever else it holds. Only broken JSON and a passed limit stop the reading.

use std::fmt;
use std::io::{BufReader, Read};
use std::marker::PhantomData;

use serde::de::{
    self, DeserializeOwned, DeserializeSeed, Deserializer, Error as _, IgnoredAny, Unexpected,
    Visitor,
};
use serde_json::value::RawValue;

use super::format::{Replay, VERSION};
use super::part_limit::{MAX_PART_BYTES, PartLimit};
use crate::{Bounded, Game, Invalid, Opening, decoded, limit_json_values, quoted};

const KEYS: [&str; 6] = ["version", "game", "rules", "start", "steps", "result"];
/// Enough to tell one form of replay from another.
const HEAD_BYTES: u64 = 64;

impl<G: Game, Steps: Default + Extend<G::Step>> Replay<G, Steps> {
    /// Reads a replay of up to `max_moves` steps, each part of which is at most 1 MiB. Its steps
    /// are unchecked until [`Replay::verify`], which also reports one that could not be read. The
    /// file is JSON, or a form that [`Game::replay_reader`] knows.
    pub fn parse(json: impl Read, max_moves: u64) -> Result<Self, Invalid> {
        let unreadable = |error: &dyn fmt::Display| {
            Invalid::malformed(format!("the replay cannot be read: {error}"))
        };
        let (mut json, mut head) = (BufReader::new(decoded(json)), Vec::new());
        json.by_ref()
            .take(HEAD_BYTES)
            .read_to_end(&mut head)
            .map_err(|error| unreadable(&error))?;
        if head.is_empty() {
            return Err(Invalid::malformed("the replay is empty"));
        }
        if let Some(read) = G::replay_reader(head.trim_ascii_start()) {
            let foreign = read(&mut head.trim_ascii_start().chain(json), max_moves)?;
            let mut steps = Steps::default();
            steps.extend(foreign.steps);
            return Ok(Self::from_parts(foreign.start, steps, foreign.result));
        }
        let json = head.as_slice().chain(json);

        let limit = PartLimit::default();
        let mut parser = serde_json::Deserializer::from_reader(limit.guard(json));
        let mut parts = Parts::<G, Steps>::new(&limit, max_moves);
        let outcome = parser.deserialize_map(&mut parts).and_then(|()| {
            limit.begin_part();
            parser.end()
        });
        match outcome {
            Ok(()) => parts.into_replay(),
            Err(_) if limit.is_exceeded() || parts.moves > max_moves => Err(parts.too_large()),
            Err(error) if error.is_io() => Err(unreadable(&error)),
            Err(error) if error.is_data() => Err(Invalid::unexpected(error)),
            Err(error) => Err(Invalid::malformed(format!("the replay is not JSON: {error}"))),
        }
    }
}

/// What has been read so far.
struct Parts<'a, G, Steps> {
    limit: &'a PartLimit,
    max_moves: u64,
    /// The value of each of [`KEYS`] that has been met. That of `steps` is left null.
    values: [Option<Box<RawValue>>; KEYS.len()],
    /// The key whose value is being read, if it is a known one.
    key: Option<&'static str>,
    /// The first key that is unknown or repeated, or `steps` that are no list.
    fault: Option<Invalid>,
    steps: Steps,
    moves: u64,
    unreadable_step: Option<Invalid>,
    game: PhantomData<G>,
}

impl<'a, G: Game, Steps: Default> Parts<'a, G, Steps> {
    fn new(limit: &'a PartLimit, max_moves: u64) -> Self {
        Self {
            limit,
            max_moves,
            values: Default::default(),
            key: None,
            fault: None,
            steps: Steps::default(),
            moves: 0,
            unreadable_step: None,
            game: PhantomData,
        }
    }

    fn get(&self, key: &'static str) -> Result<&RawValue, Invalid> {
        let value = KEYS
            .iter()
            .zip(&self.values)
            .find(|(own, _)| **own == key)
            .and_then(|(_, value)| value.as_deref());
        value.ok_or_else(|| Invalid::request(format!("missing field `{key}`")))
    }

    /// Refuses a foreign or newer file, by as much of its header as has been read.
    fn check_header(&self) -> Result<(), Invalid> {
        if let Ok(version) = self.get("version") {
            let version: Bounded<0, { u64::MAX }> =
                parse(version).map_err(|error| error.within("version"))?;
            let version = version.get();
            if version != VERSION {
                let known =
                    format!("this release reads replays of version {VERSION}, not {version}");
                return Err(Invalid::request(known).within("version"));
            }
        }
        if let Ok(game) = self.get("game") {
            let game: String = parse(game).map_err(|error| error.within("game"))?;
            if game != G::NAME {
                let foreign = format!("this is a replay of {}, not of {}", quoted(&game), G::NAME);
                return Err(Invalid::request(foreign).within("game"));
            }
        }
        Ok(())
    }

    fn too_large(&self) -> Invalid {
        let detail = match self.key {
            _ if self.moves > self.max_moves => {
                format!("steps: a replay has at most {}", self.max_moves)
            }
            Some("steps") => format!("steps[{}]: it is over {MAX_PART_BYTES} bytes", self.moves),
            Some(key) => format!("{key}: it is over {MAX_PART_BYTES} bytes"),
            None => format!("a part of the replay is over {MAX_PART_BYTES} bytes"),
        };
        self.check_header().err().unwrap_or_else(|| Invalid::too_large(detail))
    }

    fn into_replay(mut self) -> Result<Replay<G, Steps>, Invalid> {
        self.get("version").and(self.get("game"))?;
        self.check_header()?;
        self.fault.take().map_or(Ok(()), Err)?;
        let (rules, start, _) = (self.get("rules")?, self.get("start")?, self.get("steps")?);
        for (key, part) in [("rules", rules), ("start", start)] {
            limit_json_values(part.get().as_bytes()).map_err(|error| error.within(key))?;
        }
        let result =
            self.get("result").map_or(Ok(None), parse).map_err(|error| error.within("result"))?;
        let start = G::from_opening(Opening {
            rules: parse(rules).map_err(|error| Invalid::rules(error.detail).within("rules"))?,
            start: parse(start).map_err(|error| error.within("start"))?,
        })?;
        Ok(Replay { start, steps: self.steps, result, unreadable_step: self.unreadable_step })
    }
}

impl<'de, G: Game, Steps: Extend<G::Step>> Visitor<'de> for &mut Parts<'_, G, Steps> {
    type Value = ();

    fn expecting(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str("a replay object")
    }

    fn visit_map<A: de::MapAccess<'de>>(self, mut map: A) -> Result<(), A::Error> {
        loop {
            self.key = None;
            self.limit.begin_part();
            let Some(key) = map.next_key::<String>()? else { return Ok(()) };
            self.limit.begin_part();
            let place = KEYS.iter().position(|own| *own == key);
            self.key = place.map(|place| KEYS[place]);
            match place.filter(|&place| self.values[place].is_none()) {
                Some(place) if key == "steps" => {
                    map.next_value_seed(StepList(&mut *self))?;
                    self.values[place] = Some(Box::default());
                }
                Some(place) => self.values[place] = Some(map.next_value()?),
                None => {
                    map.next_value::<IgnoredAny>()?;
                    self.fault.get_or_insert_with(|| {
                        Invalid::unexpected(match self.key {
                            Some(key) => de::value::Error::duplicate_field(key),
                            None => de::value::Error::unknown_field(&key, &KEYS),
                        })
                    });
                }
            }
        }
    }
}

/// Takes the value of `steps`, whatever its type.
struct StepList<'p, 'a, G, Steps>(&'p mut Parts<'a, G, Steps>);

impl<G, Steps> StepList<'_, '_, G, Steps> {
    fn not_a_list<E>(self, found: Unexpected) -> Result<(), E> {
        let fault = Invalid::unexpected(de::value::Error::invalid_type(found, &"a sequence"));
        self.0.fault.get_or_insert(fault.within("steps"));
        Ok(())
    }
}

impl<'de, G: Game, Steps: Extend<G::Step>> DeserializeSeed<'de> for StepList<'_, '_, G, Steps> {
    type Value = ();

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<(), D::Error> {
        deserializer.deserialize_any(self)
    }
}

macro_rules! refuse_scalars {
    ($($visit:ident($scalar:ty) $found:ident),+) => {$(
        fn $visit<E>(self, value: $scalar) -> Result<(), E> {
            self.not_a_list(Unexpected::$found(value))
        }
    )+};
}

impl<'de, G: Game, Steps: Extend<G::Step>> Visitor<'de> for StepList<'_, '_, G, Steps> {
    type Value = ();

    fn expecting(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str("a sequence")
    }

    fn visit_seq<A: de::SeqAccess<'de>>(self, mut list: A) -> Result<(), A::Error> {
        let parts = self.0;
        loop {
            parts.limit.begin_part();
            let Some(step) = list.next_element::<Box<RawValue>>()? else { return Ok(()) };
            parts.moves += 1;
            if parts.moves > parts.max_moves {
                return Err(A::Error::custom("too many steps"));
            }
            if parts.unreadable_step.is_none() {
                match parse(&step) {
                    Ok(step) => parts.steps.extend([step]),
                    Err(fault) => parts.unreadable_step = Some(fault),
                }
            }
        }
    }

    fn visit_map<A: de::MapAccess<'de>>(self, map: A) -> Result<(), A::Error> {
        IgnoredAny.visit_map(map)?;
        self.not_a_list(Unexpected::Map)
    }

    fn visit_unit<E>(self) -> Result<(), E> {
        self.not_a_list(Unexpected::Other("null"))
    }

    refuse_scalars! {
        visit_bool(bool) Bool,
        visit_u64(u64) Unsigned,
        visit_i64(i64) Signed,
        visit_f64(f64) Float,
        visit_str(&str) Str
    }
}

fn parse<T: DeserializeOwned>(json: &RawValue) -> Result<T, Invalid> {
    // Tracking the path is slow, so it is done only once something is known to be wrong.
    T::deserialize(json).or_else(|_| serde_path_to_error::deserialize(json)).map_err(|error| {
        // Lines and columns would count from the start of this part, not of the file.
        let position =
            format!(" at line {} column {}", error.inner().line(), error.inner().column());
        Invalid::request(Invalid::from(error).detail.trim_end_matches(&position))
    })
}
