//! What some matches came to.

use std::fmt;
use std::time::Duration;

use serde::Serialize;
use tilewright_blocks::{Blocks, Duel};
use tilewright_core::share_interval;

use crate::numbers::grouped;

const FORFEITS_PRINTED: usize = 10;

/// What is kept of a finished match.
pub struct MatchRecord {
    seed: u64,
    /// The side that won, if either did.
    pub winner: Option<usize>,
    pieces: u64,
    attack: [u64; 2],
    times: [Duration; 2],
    forfeits: [Option<String>; 2],
}

impl MatchRecord {
    pub(super) fn new(
        seed: u64,
        duel: &Duel,
        times: [Duration; 2],
        forfeits: [Option<String>; 2],
    ) -> Self {
        let winner = match forfeits {
            [None, None] => duel.winner(),
            _ => forfeits.iter().position(Option::is_none),
        };
        let (pieces, attack) =
            (duel.steps()[0].len() as u64, duel.games().each_ref().map(Blocks::attack));
        Self { seed, winner, pieces, attack, times, forfeits }
    }
}

/// A match that a side lost by hanging, crashing or cheating.
#[derive(Serialize)]
pub struct Forfeit {
    /// The match's.
    #[serde(with = "tilewright_core::as_text")]
    pub seed: u64,
    /// What it did.
    pub cause: String,
}

/// How one contestant fared.
#[derive(Serialize)]
pub struct Side {
    /// As it was given.
    pub name: String,
    /// With those that the other forfeited.
    pub wins: u64,
    /// In rows, with those that cancelled incoming ones.
    pub attack_per_piece: f64,
    /// From being told of a position to giving its move.
    pub ms_per_piece: f64,
    /// By their seeds.
    pub forfeits: Vec<Forfeit>,
}

/// The results of some matches, as JSON or as a table.
#[derive(Serialize)]
pub struct Report {
    /// How many were finished.
    pub matches: u64,
    /// Whether the rest were called off.
    pub interrupted: bool,
    /// Those that reached the piece limit, or that both sides lost at once.
    pub draws: u64,
    /// The first side's share of wins, with a draw as half of one.
    pub win_share: f64,
    /// That share's 95% interval, by Wilson's method.
    pub win_share_ci95: [f64; 2],
    /// That each side placed in a match.
    pub mean_pieces: f64,
    /// The first and the second.
    pub sides: [Side; 2],
}

impl Report {
    /// No matches give no report.
    pub fn new(
        names: [String; 2],
        mut records: Vec<MatchRecord>,
        interrupted: bool,
    ) -> Option<Self> {
        records.sort_by_key(|record| record.seed);
        let (matches, pieces) =
            (records.len() as u64, records.iter().map(|own| own.pieces).sum::<u64>());
        let won_by = |winner| records.iter().filter(|own| own.winner == winner).count() as u64;
        let per_piece = |of: &dyn Fn(&MatchRecord) -> f64| {
            records.iter().map(of).sum::<f64>() / pieces.max(1) as f64
        };
        let sides = [0, 1].map(|side| Side {
            name: names[side].clone(),
            wins: won_by(Some(side)),
            attack_per_piece: per_piece(&|own| own.attack[side] as f64),
            ms_per_piece: per_piece(&|own| own.times[side].as_secs_f64() * 1e3),
            forfeits: records
                .iter()
                .filter_map(|own| {
                    Some(Forfeit { seed: own.seed, cause: own.forfeits[side].clone()? })
                })
                .collect(),
        });
        let win_share = (sides[0].wins as f64 + won_by(None) as f64 / 2.0) / matches as f64;
        (matches > 0).then(|| Self {
            matches,
            interrupted,
            draws: won_by(None),
            win_share,
            win_share_ci95: share_interval(win_share, matches),
            mean_pieces: pieces as f64 / matches as f64,
            sides,
        })
    }
}

impl fmt::Display for Report {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let cut_short = if self.interrupted { " (interrupted)" } else { "" };
        writeln!(
            out,
            "{} matches{cut_short}, {} drawn, {:.0} pieces on average\n",
            grouped(self.matches),
            self.draws,
            self.mean_pieces
        )?;
        writeln!(out, "  wins  forfeits  attack a piece  ms a piece  bot")?;
        for Side { name, wins, attack_per_piece, ms_per_piece, forfeits } in &self.sides {
            writeln!(
                out,
                "{wins:>6}{:>10}{attack_per_piece:>16.3}{ms_per_piece:>12.1}  {name}",
                forfeits.len()
            )?;
        }
        let ([low, high], name) = (self.win_share_ci95.map(|end| 100.0 * end), &self.sides[0].name);
        write!(
            out,
            "\n{name} won {:.1}% (95% interval: {low:.1} to {high:.1})",
            100.0 * self.win_share
        )?;
        for Side { name, forfeits, .. } in &self.sides {
            for Forfeit { seed, cause } in forfeits.iter().take(FORFEITS_PRINTED) {
                write!(out, "\n{name} forfeited at seed {seed}: {cause}")?;
            }
        }
        Ok(())
    }
}
