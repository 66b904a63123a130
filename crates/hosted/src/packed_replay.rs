//! A replay with its steps in their stored form, a tenth the size of their JSON or less.

use std::io::Read;

use tilewright_core::{
    Invalid, Poller, Replay, ReplayResult, SearchControl, Seed, Timeline, Unresolved,
};

use super::game::HostedGame;

const CHUNK_BYTES: usize = 32 << 10;
/// In steps checked. One takes microseconds on the largest boards and fields.
const POLL_INTERVAL: usize = 32;

pub struct PackedReplay<G: HostedGame>(Replay<G, PackedSteps<G>>);

impl<G: HostedGame> PackedReplay<G> {
    pub fn of(timeline: &Timeline<G>) -> Self {
        let steps = PackedSteps { bytes: timeline.packed_steps(), ..PackedSteps::default() };
        let result = ReplayResult::of(timeline.position(), timeline.move_count());
        Self(Replay::from_parts(timeline.start().clone(), steps, Some(result)))
    }

    /// Reads a file in one pass. A fault in its steps or its result is left to [`Self::check`].
    pub fn parse(json: impl Read, max_moves: u64) -> Result<Self, Invalid> {
        Replay::parse(json, max_moves).map(Self)
    }

    /// Plays it through. `seed` decides chance if the game is played on from there.
    pub fn check(self, seed: Seed, control: &dyn SearchControl) -> Result<Timeline<G>, Unresolved> {
        let poller = Poller::new(control, POLL_INTERVAL);
        Timeline::import(self.0, seed, || poller.add(1).then_some(()).ok_or(Unresolved::OutOfTime))
    }

    /// Its JSON, written as it is asked for.
    pub fn into_json_chunks(self) -> impl Iterator<Item = Vec<u8>> + Send + 'static {
        const PLAIN: &str = "a replay is plain data";
        let Replay { start, steps, result, .. } = self.0;
        let mut head =
            serde_json::to_string(&Replay::from_parts(start, [(); 0], result)).expect(PLAIN);
        // Only the result follows the empty list of steps, and it holds no list.
        let tail = head.split_off(head.rfind(']').expect("the steps are a list"));
        let (mut pending, mut steps) = (Some(head.into_bytes()), steps.enumerate());
        std::iter::from_fn(move || {
            let mut chunk = pending.take()?;
            chunk.reserve(CHUNK_BYTES + 1024);
            while chunk.len() < CHUNK_BYTES {
                let Some((index, step)) = steps.next() else {
                    chunk.extend_from_slice(tail.as_bytes());
                    return Some(chunk);
                };
                chunk.extend((index > 0).then_some(b','));
                serde_json::to_writer(&mut chunk, &step).expect(PLAIN);
            }
            pending = Some(Vec::new());
            Some(chunk)
        })
    }
}

/// A queue of steps.
struct PackedSteps<G: HostedGame> {
    bytes: Vec<u8>,
    /// Where the next step starts.
    front: usize,
    /// The first step that the stored form cannot hold. It must be illegal, so it ends the game;
    /// it is kept whole for the refusal to describe.
    unpackable_step: Option<G::Step>,
}

impl<G: HostedGame> Default for PackedSteps<G> {
    fn default() -> Self {
        Self { bytes: Vec::new(), front: 0, unpackable_step: None }
    }
}

impl<G: HostedGame> Extend<G::Step> for PackedSteps<G> {
    fn extend<I: IntoIterator<Item = G::Step>>(&mut self, steps: I) {
        for step in steps {
            if self.unpackable_step.is_some() {
                return;
            }
            let end = self.bytes.len();
            G::pack(step, &mut self.bytes);
            if G::unpack(&self.bytes[end..]) != Some((step, &[])) {
                self.bytes.truncate(end);
                self.unpackable_step = Some(step);
            }
        }
    }
}

impl<G: HostedGame> Iterator for PackedSteps<G> {
    type Item = G::Step;

    fn next(&mut self) -> Option<G::Step> {
        let Some((step, rest)) = G::unpack(&self.bytes[self.front..]) else {
            return self.unpackable_step.take();
        };
        self.front = self.bytes.len() - rest.len();
        Some(step)
    }
}

#[cfg(test)]
mod tests {
    use std::sync::atomic::AtomicBool;

    use serde_json::{Value, json};
    use tilewright_2048::{Setup, Twenty48};
    use tilewright_core::SearchLimits;

    use tilewright_core::Entry;

    use super::*;

    fn game(moves: u64) -> Timeline<Twenty48> {
        let (setup, seed) = (Setup { size: Some(16), ..Setup::default() }, Seed::from(1));
        let mut game =
            Timeline::new(Twenty48::create(setup, &mut seed.for_start()).unwrap().0, seed);
        while game.move_count() < moves {
            let first = game.position().board().legal_moves().next().unwrap();
            game.play(first).unwrap();
            if game.seq() == 5 {
                game.append(Entry::Undo).unwrap();
            }
        }
        game
    }

    fn json_of(game: &Timeline<Twenty48>) -> Vec<u8> {
        serde_json::to_vec(&Replay::new(game.start(), game.steps().collect(), game.position()))
            .unwrap()
    }

    fn import(json: impl Read) -> Result<Timeline<Twenty48>, Unresolved> {
        PackedReplay::parse(json, 2000)?.check(Seed::from(0), &SearchLimits::default())
    }

    fn refusal(json: impl Read) -> Invalid {
        let Err(Unresolved::Invalid(invalid)) = import(json) else { panic!("it was not refused") };
        invalid
    }

    #[test]
    fn the_chunks_are_the_replay_and_import_as_the_same_game() {
        for (game, count) in [(game(0), 1), (game(2000), 4)] {
            let chunks: Vec<_> = PackedReplay::of(&game).into_json_chunks().collect();
            assert_eq!((chunks.len(), chunks.concat()), (count, json_of(&game)));
            let twin = import("\u{feff}".as_bytes().chain(&chunks.concat()[..])).unwrap();
            assert_eq!(json_of(&twin), json_of(&game));
            assert!(twin.bytes_in_memory() < 2000 + 30 * game.move_count() as usize);
        }
    }

    #[test]
    fn the_first_fault_is_named_in_any_order_of_keys() {
        let good: Value = serde_json::from_slice(&json_of(&game(3))).unwrap();
        for (changes, words) in [
            (
                vec![("/steps/1/spawn/value", json!(8)), ("/steps/2", json!(0))],
                "step 2 (steps[1]): a 8 cannot",
            ),
            (vec![("/steps/1/spawn/row", json!(200))], "at row 200"),
            (vec![("/steps/2", json!(0))], "step 3 (steps[2]): invalid type"),
            (vec![("/steps", json!({ "packed": "" })), ("/version", json!(2))], "version 1, not 2"),
        ] {
            let mut bad = good.clone();
            changes.into_iter().for_each(|(place, value)| *bad.pointer_mut(place).unwrap() = value);
            let reversed: Value = bad.as_object().unwrap().clone().into_iter().rev().collect();
            for replay in [bad, reversed] {
                let why = refusal(replay.to_string().as_bytes());
                assert!(why.detail.contains(words), "{why}");
            }
        }
    }

    #[test]
    fn reading_stops_at_a_limit() {
        for opening in ["\"", "{\"", "{\"start\":[\"", "{\"other\":\"", "{\"steps\":[{\"move\":\""]
        {
            assert!(
                refusal(opening.as_bytes().chain(std::io::repeat(b'a'))).kind
                    == tilewright_core::InvalidKind::TooLarge,
                "{opening}"
            );
        }
        assert!(refusal(&json_of(&game(2001))[..]).kind == tilewright_core::InvalidKind::TooLarge);
        let mut crowded: Value = serde_json::from_slice(&json_of(&game(0))).unwrap();
        crowded["start"]["board"] = json!(vec![json!({ "": 0 }); 6000]);
        assert!(
            refusal(crowded.to_string().as_bytes()).kind == tilewright_core::InvalidKind::TooLarge
        );
    }

    #[test]
    fn checking_stops_when_told() {
        let stopped =
            SearchLimits { interrupt: Some(&AtomicBool::new(true)), ..Default::default() };
        let outcome = PackedReplay::of(&game(100)).check(Seed::from(0), &stopped);
        assert!(matches!(outcome, Err(Unresolved::OutOfTime)));
    }
}
