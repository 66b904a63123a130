//! A review as a person reads it.

use indicatif::HumanCount;
use serde::de::DeserializeOwned;
use serde_json::value::RawValue;
use tilewright_2048::{Direction, Twenty48};
use tilewright_blocks::{Blocks, Move};
use tilewright_lab::review::{MoveReview, Outcome, Review, Reviewable, Turn};

use crate::cli::output::percent;
use crate::cli::paint::painted;

/// A smaller loss is within the error of a chance.
const LEAST_LOSS: f64 = 0.01;

pub trait Illustrated: Reviewable<Move: DeserializeOwned> {
    /// What a loss is a share of, where the points to come are known.
    const MEASURE_WITH_POINTS: &str = "";

    /// The position, and what to call the move that was made and the better one.
    fn illustrate(&self, moves: [Self::Move; 2]) -> (String, [String; 2]);
}

impl Illustrated for Twenty48 {
    const MEASURE_WITH_POINTS: &str = " of the expected score";

    fn illustrate(&self, moves: [Direction; 2]) -> (String, [String; 2]) {
        (painted(self.board()), moves.map(|own| own.to_string()))
    }
}

impl Illustrated for Blocks {
    fn illustrate(&self, moves @ [played, better]: [Move; 2]) -> (String, [String; 2]) {
        let (seen, width) = (self.snapshot(), self.rule_set().width.get() as u8);
        let tops = moves.map(|own| usize::from(own.cells.y) + own.cells.height());
        let mark = |x: u8, y: usize| {
            let covers = |own: Move| own.cells.distance_to([x, y as u8]) == 0;
            let row = seen.field.iter().rev().nth(y);
            match (covers(played), covers(better)) {
                (true, true) => '*',
                (true, false) => 'x',
                (false, true) => 'o',
                _ if row.is_some_and(|row| row.as_bytes()[usize::from(x)] != b'.') => '#',
                _ => '.',
            }
        };
        let rows = (0..tops.into_iter().fold(seen.field.len(), usize::max)).rev();
        let field: String =
            rows.flat_map(|y| (0..width).map(move |x| mark(x, y)).chain(['\n'])).collect();
        let name =
            |own: Move, mark| format!("{}{mark}", if own.use_hold { "hold, then " } else { "" });
        (
            format!("{field}{} to place; * is a cell of both moves\n", seen.piece),
            [name(played, 'x'), name(better, 'o')],
        )
    }
}

pub fn report<G: Illustrated>(
    review: &Review<G>,
    (moves, score): (u64, u64),
    most: usize,
) -> String {
    let accuracy = review.summary.accuracy.map_or("none".into(), |own| format!("{own:.1}%"));
    let mut parts = vec![format!(
        "game      {} moves, {} points\naccuracy  {accuracy}, by the {} bot\nblunders  {}",
        HumanCount(moves),
        HumanCount(score),
        review.bot,
        review.summary.blunders.len()
    )];
    let mut worst: Vec<_> =
        review.moves().filter(|(_, own)| own.outcome.loss >= LEAST_LOSS).collect();
    worst.sort_by(|(_, a), (_, b)| b.outcome.loss.total_cmp(&a.outcome.loss));
    parts.extend(worst.iter().take(most).filter_map(|(turn, judged)| mistake(turn, judged)));
    parts.extend(
        worst.is_empty().then(|| format!("No move lost as much as {}.", percent(LEAST_LOSS))),
    );
    parts.extend(
        review.next_move.map(|next| format!("Interrupted. To go on, give --first-move {next}.")),
    );
    parts.join("\n\n")
}

fn mistake<G: Illustrated>(turn: &Turn<G>, judged: &MoveReview) -> Option<String> {
    let read = |json: &RawValue| serde_json::from_str(json.get()).ok();
    let (picture, [played, better]) =
        turn.before.illustrate([read(&judged.played)?, read(judged.better.as_ref()?)?]);
    let Outcome { loss, target, chance, best_chance, points, best_points } = judged.outcome;
    let measure = if points.is_some() { G::MEASURE_WITH_POINTS } else { "" };
    let goal = target.map_or("surviving".into(), |tile| format!("making {tile}"));
    let line = |label, name, chance, points: Option<f64>| {
        let points =
            points.map(|own| format!(", {} points to come", HumanCount(own.round() as u64)));
        format!(
            "{label}  {name}: {} chance of {goal}{}",
            percent(chance),
            points.unwrap_or_default()
        )
    };
    Some(format!(
        "Move {} lost {}{measure}{}\n{}\n{}\n{}",
        turn.number,
        percent(loss),
        if judged.is_blunder() { ", a blunder" } else { "" },
        picture.trim_end(),
        line("played", played, chance, points),
        line("better", better, best_chance, best_points)
    ))
}
