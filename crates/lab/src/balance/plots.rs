//! The pictures of a report, as inline SVG that takes its colours from the page.

use maud::{Markup, html};

use super::checks::NEAR_THE_BEST;
use super::earnings::SOURCES;
use super::entry::Entry;
use super::estimate::{Estimate, percent};
use super::finding::Frame;
use super::strategy::Kind;
use crate::evolution::Trial;

/// The classes `c0` and on, in the style sheet.
pub const COLOURS: usize = 6;
const WIDTH: f64 = 720.0;
/// Where a bar starts, after its label, and how long the longest is.
const BAR_START: f64 = 130.0;
const BAR_LENGTH: f64 = 460.0;
const ROW: f64 = 24.0;
const CURVE_HEIGHT: f64 = 200.0;

fn class_of(kind: Kind) -> &'static str {
    match kind {
        Kind::Bred => "c0",
        Kind::BredForBaseline | Kind::AdaptedForBaseline => "c1",
        Kind::FewPatterns => "c2",
        Kind::Cycle | Kind::PieceLoop => "c3",
        Kind::Expert | Kind::Adapted => "c4",
    }
}

fn plot(label: &str, height: f64, content: Markup) -> Markup {
    html! { svg.plot role="img" aria-label=(label) viewBox=(format!("0 0 {WIDTH} {height}")) { (content) } }
}

/// A labelled row for each strategy.
fn rows(entries: &[Entry], row: impl Fn(&Entry) -> Markup) -> Markup {
    html! {
        @for (place, entry) in entries.iter().enumerate() {
            g transform=(format!("translate({BAR_START} {})", ROW * place as f64)) {
                text x="-8" y="16" text-anchor="end" { (entry.name) }
                (row(entry))
            }
        }
    }
}

fn tenths(length: f64) -> String {
    format!("{length:.1}")
}

/// The strategies come best first.
pub fn scores(entries: &[Entry]) -> Markup {
    let highest = entries.iter().map(|own| own.under_rules.score.total.high()).fold(1.0, f64::max);
    let along = |score: f64| BAR_LENGTH * score.max(0.0) / highest;
    let bars = rows(entries, |entry| {
        let score = entry.under_rules.score.total;
        html! {
            rect class=(class_of(entry.strategy.kind)) y="3" height="18" width=(tenths(along(score.mean))) {}
            path.ink d=(format!("M{:.1} 8v8m0 -4H{:.1}m0 -4v8", along(score.low()), along(score.high()))) {}
            text x=(tenths(BAR_LENGTH + 8.0)) y="16" { (score) }
        }
    });
    let best = entries.first().map_or(0.0, |best| best.under_rules.score.total.mean);
    let (line, bottom) = (BAR_START + along(NEAR_THE_BEST * best), ROW * entries.len() as f64);
    plot(
        "Mean score of each strategy",
        bottom + ROW,
        html! {
            (bars)
            path.ink stroke-dasharray="4 4" d=(format!("M{line:.1} 0V{bottom}")) {}
            text x=(tenths(line)) y=(bottom + 16.0) text-anchor="middle" { (100.0 * NEAR_THE_BEST) "% of the best" }
        },
    )
}

/// Shares that add up to 1, each with its colour's number and its name.
fn stack(shares: impl Iterator<Item = (usize, String, Estimate)>) -> Markup {
    let parts = shares.scan(0.0, |end, (colour, name, share)| {
        let start = *end;
        *end += BAR_LENGTH * share.mean;
        Some(html! {
            rect class=(format!("c{}", colour % COLOURS)) x=(tenths(start)) y="3" height="18" width=(tenths(*end - start)) {
                title { (name) ": " (percent(share)) }
            }
        })
    });
    html! { @for part in parts { (part) } }
}

pub fn sources(entries: &[Entry]) -> Markup {
    let bars = rows(entries, |entry| {
        stack(
            (0..)
                .zip(SOURCES)
                .map(|(colour, name)| (colour, name.into(), entry.under_rules.score.sources[name])),
        )
    });
    plot("Each strategy's points by source", ROW * entries.len() as f64, bars)
}

pub fn clears(entries: &[Entry]) -> Markup {
    let bars = rows(entries, |entry| {
        let sizes = entry.under_rules.rows_by_clear.iter();
        stack(sizes.map(|(&size, &share)| (size as usize - 1, format!("{size} at once"), share)))
    });
    plot("Each strategy's rows by the size of the clear", ROW * entries.len() as f64, bars)
}

/// Those that were bred under the rules on test.
pub fn curves(entries: &[Entry]) -> Markup {
    let bred =
        || entries.iter().filter(|own| matches!(own.strategy.kind, Kind::Bred | Kind::FewPatterns));
    let trials = || bred().flat_map(|entry| &entry.strategy.curve);
    let last = trials().map(|trial| trial.round).fold(1, u64::max);
    let highest = trials().map(|trial| trial.mean_score).fold(1.0, f64::max);
    let (top, bottom, right) = (ROW / 2.0, ROW / 2.0 + CURVE_HEIGHT, BAR_START + BAR_LENGTH);
    let line = |entry: &Entry| -> String {
        let point = |trial: &Trial| {
            let x = BAR_START + BAR_LENGTH * trial.round as f64 / last as f64;
            format!("{x:.1},{:.1} ", bottom - CURVE_HEIGHT * trial.mean_score / highest)
        };
        entry.strategy.curve.iter().map(point).collect()
    };
    plot(
        "Score by round of breeding",
        bottom + ROW,
        html! {
            path.ink d=(format!("M{BAR_START} {top}V{bottom}H{right}")) {}
            text x=(BAR_START - 8.0) y=(top + 4.0) text-anchor="end" { (highest.round()) }
            text x=(BAR_START - 8.0) y=(bottom) text-anchor="end" { "0" }
            text x=(right) y=(bottom + 18.0) text-anchor="end" { "round " (last) }
            @for entry in bred() { polyline class=(class_of(entry.strategy.kind)) points=(line(entry)) {} }
        },
    )
}

/// A field of that width, drawn that many rows high.
pub fn field(frame: &Frame, width: u64, height: usize) -> Markup {
    let filled = frame.field.iter().rev().zip((0..height).rev()).flat_map(|(row, y)| {
        row.bytes().enumerate().filter(|&(_, mark)| mark != b'.').map(move |(x, mark)| (x, y, mark))
    });
    html! {
        svg.field role="img" aria-label=(format!("The field after {} pieces", frame.pieces)) viewBox=(format!("0 0 {width} {height}")) {
            @for (x, y, mark) in filled {
                rect class=(format!("c{}", usize::from(mark) % COLOURS)) x=(x) y=(y) width="0.92" height="0.92" {}
            }
        }
    }
}
