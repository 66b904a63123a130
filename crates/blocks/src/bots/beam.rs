//! A beam search through the previews: after each piece, only the best lines go on.

use std::collections::HashSet;

use tilewright_core::{Deepest, NodeLimiter, Nodes, Stopped};

use super::judge::Wanted;
use super::line::{Branch, LOST, Line, follow};
use super::tree::Search;

/// Bounds the memory of one search, to about 20 MB.
const WIDEST: usize = 1 << 15;
/// A timed search starts this wide, and then tries again wider.
const NARROWEST: usize = 4;
const WIDENING: usize = 3;
/// Keeps a move that was dropped below those that were not.
const LEAST_GAP: f32 = 0.01;

/// A branch, the line in the beam that it leaves, and the first move of that line.
#[derive(Clone, Copy)]
struct Lead {
    branch: Branch,
    line: u32,
    first: u32,
}

/// What a beam has made of the first moves so far.
struct Standing {
    values: Vec<f32>,
    depth: u8,
    has_dropped_lines: bool,
}

/// Searches for that many nodes, or else until the supervisor says stop.
pub fn within(
    search: &mut Search,
    mut limiter: NodeLimiter,
    nodes: Option<Nodes>,
    at_depth_1: Vec<f32>,
) -> Deepest<Vec<f32>> {
    let fresh = || Standing { values: at_depth_1.clone(), depth: 1, has_dropped_lines: false };
    let mut standing = fresh();
    let complete = match nodes {
        Some(nodes) => {
            let width = |limiter: &NodeLimiter, plies_left: usize| {
                let (stats, left) =
                    (limiter.stats, nodes.get().saturating_sub(limiter.stats.nodes));
                let lines = (left * stats.expanded / stats.nodes.max(1)) as usize;
                // With too little for the whole queue, it goes as deep as it can.
                (lines / plies_left).max(lines.min(NARROWEST)).min(WIDEST)
            };
            sweep(search, &mut limiter, &mut standing, width).is_ok()
        }
        None => {
            let mut is_whole = true;
            for width in std::iter::successors(Some(NARROWEST), |width| Some(width * WIDENING))
                .take_while(|&width| width <= WIDEST)
            {
                let mut wider = fresh();
                is_whole = sweep(search, &mut limiter, &mut wider, |_, _| width).is_ok();
                if wider.depth >= standing.depth {
                    standing = wider;
                }
                if !is_whole || !standing.has_dropped_lines {
                    break;
                }
            }
            is_whole || !limiter.control.is_interrupted()
        }
    };
    Deepest { result: standing.values, depth: standing.depth, complete, stats: limiter.stats }
}

/// Goes through the previews once, bringing `standing` up to date after each.
fn sweep(
    search: &mut Search,
    limiter: &mut NodeLimiter,
    standing: &mut Standing,
    width: impl Fn(&NodeLimiter, usize) -> usize,
) -> Result<(), Stopped> {
    let situation = search.situation;
    let mut lines = vec![(Line::start(situation), 0)];
    let mut leads: Vec<_> =
        (0..).zip(&search.firsts).map(|(first, &branch)| Lead { branch, line: 0, first }).collect();
    limiter.poll()?;
    for plies_left in (1..=situation.hand.queue.len()).rev() {
        let width = width(limiter, plies_left);
        standing.has_dropped_lines |= leads.len() > width;
        keep_best(&mut leads, 2 * width);
        leads.sort_by(|a, b| b.branch.value.total_cmp(&a.branch.value));
        let mut seen = HashSet::with_capacity(width);
        let followed = leads.iter().filter(|lead| !lead.branch.loses()).map(|lead| {
            (follow(&situation.rules, &lines[lead.line as usize].0, &lead.branch), lead)
        });
        let mut cutoff = LOST;
        let kept = followed.filter(|(line, _)| seen.insert(line.key())).take(width);
        lines = kept
            .inspect(|(_, lead)| cutoff = lead.branch.value)
            .map(|(line, lead)| (line, lead.first))
            .collect();

        leads.clear();
        let (mut reached, mut bar) = (
            vec![None::<f32>; standing.values.len()],
            if plies_left > 1 { LOST } else { f32::MAX },
        );
        for (number, (line, first)) in (0..).zip(&lines) {
            limiter.check()?;
            let (best, branches) = search.judge.branches(
                situation,
                (line, search.piece_after(line)),
                Wanted::From(bar),
                &mut limiter.stats,
            );
            leads.extend(branches.iter().map(|&branch| Lead {
                branch,
                line: number,
                first: *first,
            }));
            let reached = reached[*first as usize].get_or_insert(best);
            *reached = best.max(*reached);
            // Twice the width, since some leads turn out to be the same line.
            if leads.len() >= 4 * width {
                bar = keep_best(&mut leads, 2 * width).unwrap_or(bar);
            }
        }
        if !standing.advance(&reached, cutoff) {
            break;
        }
    }
    Ok(())
}

/// Gives the value of the best lead that it drops.
fn keep_best(leads: &mut Vec<Lead>, count: usize) -> Option<f32> {
    let by_value = |a: &Lead, b: &Lead| b.branch.value.total_cmp(&a.branch.value);
    let dropped =
        (leads.len() > count).then(|| leads.select_nth_unstable_by(count, by_value).1.branch.value);
    leads.truncate(count);
    dropped
}

impl Standing {
    /// Takes the best value that each first move has `reached` one move deeper. One that has left
    /// the beam stays as far behind the best as it was when it left, at a value of `cutoff` or less.
    /// Gives false, and changes nothing, if no line goes on.
    fn advance(&mut self, reached: &[Option<f32>], cutoff: f32) -> bool {
        let best = reached.iter().flatten().copied().fold(LOST, f32::max);
        if best == LOST {
            return false;
        }
        let earlier_best = self.values.iter().copied().fold(LOST, f32::max);
        for (value, reached) in self.values.iter_mut().zip(reached) {
            let gap = (earlier_best - value.min(cutoff)).max(LEAST_GAP);
            *value = reached.unwrap_or(if *value == LOST { LOST } else { best - gap });
        }
        self.depth += 1;
        true
    }
}
