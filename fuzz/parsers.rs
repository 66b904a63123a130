//! Each parser, with a first use of whatever it accepts.

use serde::de::DeserializeOwned;
use serde_json::json;
use tilewright_2048::learning::Network;
use tilewright_2048::{self as twenty48, Format, Twenty48, WrittenBoard, picture};
use tilewright_blocks::{self as blocks, Blocks, WrittenRules};
use tilewright_core::{
    Bot, Budget, Depth, Entry, Game, Invalid, ModelKind, ModelSet, Replay, SearchLimits, Seed,
    Storable, Timeline, read_text,
};
use tilewright_lab::evolution::Evolution;

pub fn boards(input: &[u8]) {
    let Ok(text) = read_text(input) else { return };
    for format in [Format::Values, Format::Exponents, Format::Hex, Format::Bitboard] {
        if let Ok(board) = WrittenBoard(json!(text)).read(Some(format)) {
            let drawn = WrittenBoard(json!(picture(&board, |_, cell| cell)));
            assert_eq!(drawn.read(None).ok(), Some(board), "its picture reads back");
        }
    }
    for position in requests(&text).flat_map(twenty48::Query::checked) {
        best_move(&position, &built_in(), "random");
    }
    requests(&text).for_each(|setup| start::<Twenty48>(setup, &built_in(), "random"));
}

pub fn fields(input: &[u8]) {
    let Ok(text) = read_text(input) else { return };
    for position in
        requests(&text).chain([blocks::Query::new(&text, "T", "")]).flat_map(blocks::Query::checked)
    {
        best_move(&position, &built_in(), "random");
        let _ =
            json!([json!(position.view()), json!(position.placements(&SearchLimits::default()))]);
    }
    requests(&text).for_each(|setup| start::<Blocks>(setup, &built_in(), "random"));
}

pub fn rules(input: &[u8]) {
    let Ok(text) = read_text(input) else { return };
    if let Ok(rules) = WrittenRules::parse(&text) {
        start::<Blocks>(blocks::Setup { rules, ..Default::default() }, &built_in(), "random");
    }
}

pub fn replays(input: &[u8]) {
    replay::<Twenty48>(input);
    replay::<Blocks>(input);
}

/// The first byte says what the rest is. A checksum would stop nearly every mutation, so the
/// binary formats are also given as bare contents, which are wrapped here. `N` is a network of version 2.
pub fn models(input: &[u8]) {
    let wrapped_as = |kind: ModelKind, contents| {
        let mut file = Vec::new();
        kind.write(&mut file, 1, |out| out.write_all(contents)).unwrap();
        file
    };
    let wrapped = |name, contents| wrapped_as(ModelKind { name, version: 1 }, contents);
    match input {
        [b'f', file @ ..] => {
            model::<Blocks>(
                file,
                blocks::Setup { rules: WrittenRules("research".into()), ..Default::default() },
            );
            let _ = Network::read(file, usize::MAX);
        }
        [b'n', contents @ ..] => {
            _ = Network::read(&wrapped("2048-network", contents)[..], usize::MAX)
        }
        [b'N', contents @ ..] => {
            let file = wrapped_as(ModelKind { name: "2048-network", version: 2 }, contents);
            model::<Twenty48>(&file, twenty48::Setup { size: Some(3), ..Default::default() });
        }
        [b's', contents @ ..] => {
            model::<Twenty48>(
                &wrapped("2048-solution", contents),
                twenty48::Setup { size: Some(2), ..Default::default() },
            );
        }
        [b'e', contents @ ..] => {
            let file = wrapped("blocks-evolution", contents);
            if let Ok(evolution) = Evolution::read_checkpoint(&file[..]) {
                let _ = (evolution.champion().to_file(), json!(evolution.report()));
            }
        }
        _ => {}
    }
}

fn built_in<G: Game>() -> ModelSet<G> {
    ModelSet::unrestricted(G::Models::default())
}

/// The text as a JSON body, and as a query string.
fn requests<T: DeserializeOwned>(text: &str) -> impl Iterator<Item = T> {
    serde_json::from_str(text).into_iter().chain(serde_urlencoded::from_str(text))
}

fn best_move<G: Game>(position: &G, models: &ModelSet<G>, bot: &str) -> Option<G::Move> {
    let bot = models.choose(Some(bot), position).ok()?;
    bot.analyze(position, Budget::Depth(Depth::of::<1>()), &SearchLimits::default()).best_move()
}

fn start<G: Game>(setup: G::Setup, models: &ModelSet<G>, bot: &str) {
    if let Ok(start) = G::start(setup, &mut Seed::from(1).for_start()) {
        let (steps, end) = play(&start, models, bot);
        end_of::<G>(&serde_json::to_vec(&Replay::new(&start, steps, &end)).unwrap()).unwrap();
    }
}

/// A position that has been accepted must play on.
fn play<G: Game>(start: &G, models: &ModelSet<G>, bot: &str) -> (Vec<G::Step>, G) {
    let mut position = start.clone();
    let step = |move_count| {
        let best = best_move(&position, models, bot)?;
        Some(position.play(best, &mut Seed::from(1).for_move(move_count)).unwrap())
    };
    ((0..3).map_while(step).collect(), position)
}

fn end_of<G: Game>(replay: &[u8]) -> Result<G, Invalid> {
    Replay::<G>::parse(replay, u64::MAX)?.verify(|_, _| Ok(()))
}

/// A replay that is accepted must come back from its stored form, and go on.
fn replay<G: Storable>(json: &[u8]) {
    let import = |replay| Timeline::import(replay, Seed::from(1), || Ok(()));
    let Ok(game) = Replay::<G>::parse(json, u64::MAX).and_then(import) else { return };
    let start = G::from_opening(game.start().opening()).unwrap();
    let mut stored = Timeline::unpack(
        start,
        game.seed(),
        &game.pack_from(0),
        game.seq(),
        &SearchLimits::default(),
    )
    .unwrap();
    assert_eq!(json!(stored.position().opening()), json!(game.position().opening()));
    assert_eq!(stored.append(Entry::Undo).is_ok(), game.seq() > 0);
    play(stored.position(), &built_in(), "random");
}

/// The limit is what `fuzz/run` leaves room for.
fn model<G: Game>(file: &[u8], setup: G::Setup) {
    if let Ok(models) = ModelSet::<G>::read_within(file, 200 << 20) {
        start(setup, &models, "auto");
    }
}
