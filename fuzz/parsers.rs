//! Each parser, with a first use of whatever it accepts.

use serde_json::{Value, json};
use tilewright_2048::learning::Network;
use tilewright_2048::{Format, Twenty48, WrittenBoard, picture};
use tilewright_blocks::{self as blocks, Blocks, WrittenRules};
use tilewright_core::{
    Bot, Bounded, Budget, Entry, Fields, Game, ModelKind, ModelSet, Replay, SearchLimits, Seed,
    Timeline, read_text,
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
    request::<Twenty48>(input, &text);
}

pub fn fields(input: &[u8]) {
    let Ok(text) = read_text(input) else { return };
    query::<Blocks>(fields_of(json!({ "field": text, "piece": "T" })));
    request::<Blocks>(input, &text);
}

pub fn rules(input: &[u8]) {
    let Ok(text) = read_text(input) else { return };
    if let Ok(rules) = WrittenRules::parse(&text) {
        let setup = blocks::Setup { rules, ..Default::default() };
        if let Ok((start, _)) = Blocks::create(setup, &mut Seed::from(1).for_start()) {
            play(start, &any_bot(), "random");
        }
    }
}

pub fn replays(input: &[u8]) {
    replay::<Twenty48>(input);
    replay::<Blocks>(input);
}

/// The first byte says what the rest is. A checksum would stop nearly every mutation, so the
/// binary formats are also given as bare contents, which are wrapped here.
pub fn models(input: &[u8]) {
    let wrapped = |name, contents| {
        let mut file = Vec::new();
        ModelKind { name, version: 1 }.write(&mut file, 1, |out| out.write_all(contents)).unwrap();
        file
    };
    match input {
        [b'f', file @ ..] => {
            model::<Blocks>(file, json!({ "rules": "research" }));
            let _ = Network::read(file, usize::MAX);
        }
        [b'n', contents @ ..] => {
            _ = Network::read(&wrapped("2048-network", contents)[..], usize::MAX)
        }
        [b's', contents @ ..] => {
            model::<Twenty48>(&wrapped("2048-solution", contents), json!({ "size": 2 }));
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

fn fields_of(object: Value) -> Fields {
    object.try_into().unwrap()
}

fn any_bot<G: Game>() -> ModelSet<G> {
    ModelSet::for_any_bot(G::Models::default())
}

/// As a body and as a query string, of a position and of a new game.
fn request<G: Game>(body: &[u8], text: &str) {
    for fields in Fields::from_json(body).into_iter().chain([Fields::from_query(text)]) {
        query::<G>(fields.clone());
        if let Some(start) = create::<G>(fields) {
            play(start, &any_bot(), "random");
        }
    }
}

fn query<G: Game>(fields: Fields) {
    if let Ok(position) = fields.parse().and_then(|(query,)| G::from_query(query)) {
        best_move(&position, &any_bot(), "random");
    }
}

fn create<G: Game>(fields: Fields) -> Option<G> {
    let (setup,) = fields.parse().ok()?;
    Some(G::create(setup, &mut Seed::from(1).for_start()).ok()?.0)
}

fn best_move<G: Game>(position: &G, model_set: &ModelSet<G>, bot: &str) -> Option<G::Move> {
    serde_json::to_string(&position.view()).unwrap();
    let bot = model_set.choose(Some(bot), position).ok()?;
    let analysis =
        bot.analyze(position, Budget::Depth(Bounded::of::<1>()), &SearchLimits::default());
    serde_json::to_string(&position.describe(&analysis.choices, &SearchLimits::default())).unwrap();
    analysis.best_move()
}

/// A game that has been started must play, and come back from its replay.
fn play<G: Game>(start: G, model_set: &ModelSet<G>, bot: &str) {
    let mut game = Timeline::new(start, Seed::from(1));
    while game.seq() < 3
        && let Some(best) = best_move(game.position(), model_set, bot)
    {
        game.play(best).unwrap();
    }
    let written = Replay::new(game.start(), game.steps().collect(), game.position());
    Replay::<G>::read(&serde_json::to_vec(&written).unwrap(), game.seed()).unwrap();
}

/// A replay that is accepted must come back from the store, and go on.
fn replay<G: Game>(json: &[u8]) {
    let Ok(game) = Replay::<G>::read(json, Seed::from(1)) else { return };
    let start = G::from_opening(game.start().opening()).unwrap();
    let mut stored = Timeline::unpack(start, game.seed(), &game.pack_from(0), game.seq()).unwrap();
    assert_eq!(json!(stored.position().view()), json!(game.position().view()));
    assert_eq!(stored.append(Entry::Undo).is_ok(), game.seq() > 0);
    if let Some(best) = best_move(stored.position(), &any_bot(), "random") {
        stored.play(best).unwrap();
    }
}

fn model<G: Game>(file: &[u8], setup: Value) {
    if let Ok(model_set) = ModelSet::<G>::read(file) {
        play(create(fields_of(setup)).unwrap(), &model_set, "auto");
    }
}
