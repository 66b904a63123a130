//! A front end's side of the protocol: telling a bot of a game, and checking what it suggests.

use serde_json::{Value, json};
use tilewright_core::{Illegal, Invalid};

use super::messages::{BOARD_ROWS, Message, Move, Start, check_rules};
use crate::grid::cells::ones;
use crate::rules::{Randomizer, Rules};
use crate::{Blocks, Step};

/// The message that opens a session. It refuses rules that the protocol cannot describe.
pub fn rules(rules: &Rules) -> Result<Message, Invalid> {
    check_rules(rules).map(|()| Message::Rules { randomizer: randomizer(rules).into() })
}

fn randomizer(rules: &Rules) -> &'static str {
    match (rules.set.randomizer, rules.pieces.len()) {
        (Randomizer::Bag, 7) => "seven_bag",
        (Randomizer::Uniform, 7) => "uniform",
        _ => "unknown",
    }
}

/// Tells a bot of a game as it stands.
pub fn start(game: &Blocks) -> Message {
    let (seen, rules) = (game.snapshot(), game.rules());
    let cell = |x, y: usize| {
        let mark = seen.field.iter().rev().nth(y)?.chars().nth(x).filter(|&mark| mark != '.')?;
        Some(if mark == '#' { 'G' } else { mark }.to_string())
    };
    let board = (0..BOARD_ROWS).map(|y| std::array::from_fn(|x| cell(x, y))).collect();
    let mut state = json!({ "type": randomizer(rules) });
    if state["type"] == "seven_bag" {
        let left = ones(game.dealer.possible(rules));
        state["bag_state"] =
            left.map(|piece| Value::from(rules.pieces[piece].name.as_str())).collect();
    }
    Message::Start(Start {
        hold: seen.hold,
        queue: [vec![seen.piece], seen.queue].concat(),
        combo: seen.combo,
        back_to_back: seen.back_to_back,
        board,
        randomizer: state,
    })
}

/// Tells a bot what its move led to. The protocol has no word for garbage, so a rise starts a new game.
pub fn after(action: Move, step: &Step, game: &Blocks) -> Vec<Message> {
    if game.last.as_ref().is_some_and(|last| last.risen > 0) {
        return vec![Message::Stop, start(game)];
    }
    let drawn = step.drawn.names().map(|name| Message::NewPiece { piece: name.into() });
    [Message::Play { action }].into_iter().chain(drawn).collect()
}

/// The legal move that a bot's suggestion means. It may claim a lesser spin than it makes, but no greater.
pub fn accept(suggested: &Move, game: &Blocks) -> Result<crate::Move, Illegal> {
    let (hand, rules) = (&game.observation.hand, game.rules());
    let (piece, cells) = suggested.read(rules, 0).map_err(|why| Illegal(why.detail))?;
    let use_hold = piece != hand.piece;
    if hand.piece_for(use_hold) != Some(piece) {
        return Err(Illegal(format!(
            "{} is neither in hand nor brought by hold",
            rules.piece(piece).name
        )));
    }
    let best = crate::Move { cells, use_hold, spin: None, touch: None };
    match game.check(crate::Move { spin: Some(suggested.spin), ..best }) {
        Ok((_, claimed)) => Ok(claimed),
        Err(_) if game.check(best)?.0.spin > suggested.spin => Ok(best),
        Err(why) => Err(why),
    }
}
