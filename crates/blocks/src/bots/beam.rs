//! A beam search through the previews: after each piece, only the best lines go on.

use std::collections::HashSet;
use std::time::Instant;

use tilewright_core::{NodeLimiter, Nodes, OnDepth, SearchResult, Stopped};

use super::evaluator::Wanted;
use super::line::{Branch, LOST, Line, follow};
use super::tree::Search;

/// Bounds the memory of one search, to about 20 MB.
const WIDEST: usize = 1 << 15;
/// A timed search starts this wide, and then tries again wider.
const NARROWEST: usize = 4;
/// The shares of the time that is left which the wider tries aim at. The first is there in case the second is paused.
const SHARES_OF_TIME: [f64; 2] = [0.05, 0.92];
/// Keeps a move that was dropped below those that were not.
const MIN_GAP: f32 = 0.01;

/// A branch, the line in the beam that it leaves, and the first move of that line.
#[derive(Clone, Copy)]
struct Candidate {
    branch: Branch,
    line: u32,
    first: u32,
}

/// What a beam has made of the first moves so far.
struct RootValues {
    values: Vec<f32>,
    depth: u8,
    has_dropped_lines: bool,
}

/// Searches for that many nodes, or else until the control says stop.
pub fn within(
    search: &mut Search,
    mut limiter: NodeLimiter,
    nodes: Option<Nodes>,
    at_depth_1: Vec<f32>,
    on_depth: OnDepth<Vec<f32>>,
) -> SearchResult<Vec<f32>> {
    let fresh = || RootValues { values: at_depth_1.clone(), depth: 1, has_dropped_lines: false };
    let mut root = fresh();
    limiter.show(on_depth, 1, &root.values);
    let complete = match nodes {
        Some(nodes) => {
            // Perfect clears count their work in other ways.
            let before = limiter.stats;
            let root_moves = search.root_moves.len() as u64;
            let lines_left = |&NodeLimiter { stats, .. }: &NodeLimiter| {
                let left = nodes.get().saturating_sub(stats.nodes) as f64;
                let (expanded, scored) =
                    (1 + stats.expanded - before.expanded, root_moves + stats.nodes - before.nodes);
                Some((left * expanded as f64 / scored.max(1) as f64) as usize)
            };
            sweep(search, &mut limiter, &mut root, on_depth, lines_left).is_ok()
        }
        None => {
            let (started, before) = (Instant::now(), limiter.stats.expanded);
            let mut is_whole = sweep(search, &mut limiter, &mut root, on_depth, |_| None).is_ok();
            for share in SHARES_OF_TIME {
                if !is_whole || !root.has_dropped_lines {
                    break;
                }
                let spare = limiter.control.time_left().map(|left| left.mul_f64(1.0 - share));
                let lines_left = |limiter: &NodeLimiter| {
                    let Some((left, spare)) = limiter.control.time_left().zip(spare) else {
                        return Some(usize::MAX);
                    };
                    let so_far = (limiter.stats.expanded - before) as f64;
                    Some(
                        (so_far * left.saturating_sub(spare).div_duration_f64(started.elapsed()))
                            as usize,
                    )
                };
                let mut wider = fresh();
                is_whole = sweep(search, &mut limiter, &mut wider, None, lines_left).is_ok();
                if wider.depth >= root.depth {
                    root = wider;
                }
            }
            is_whole || !limiter.control.is_interrupted()
        }
    };
    SearchResult { result: root.values, depth: root.depth, complete, stats: limiter.stats }
}

/// Goes through the previews once, bringing `root` up to date after each. If it can afford to, it then
/// tries each piece that may follow them. `lines_left` is how many more it can expand; with no count,
/// it is as narrow as it gets.
fn sweep(
    search: &mut Search,
    limiter: &mut NodeLimiter,
    root: &mut RootValues,
    on_depth: OnDepth<Vec<f32>>,
    lines_left: impl Fn(&NodeLimiter) -> Option<usize>,
) -> Result<(), Stopped> {
    let observation = search.observation;
    let mut lines = vec![(Line::start(observation), 0)];
    let mut candidates: Vec<_> = (0..)
        .zip(&search.root_moves)
        .map(|(first, &branch)| Candidate { branch, line: 0, first })
        .collect();
    let (shown, unseen) = (observation.hand.queue.len(), search.unseen().count_ones() as usize);
    let can_guess =
        lines_left(limiter).is_some_and(|lines| lines / (shown + 1) >= NARROWEST * unseen);
    let plies = ((shown + usize::from(can_guess)) as u64).min(observation.pieces_left - 1) as usize;
    limiter.poll()?;
    for ply in 0..plies {
        let (plies_left, is_guess) = (plies - ply, ply == shown);
        // With too little for the whole queue, it goes as deep as it can.
        let width = lines_left(limiter).map_or(NARROWEST, |lines| {
            let lines = if is_guess { lines / unseen } else { lines };
            (lines / plies_left).max(lines.min(NARROWEST)).min(WIDEST)
        });
        root.has_dropped_lines |= candidates.len() > width;
        keep_best(&mut candidates, 2 * width);
        candidates.sort_by(|a, b| b.branch.value.total_cmp(&a.branch.value));
        let mut seen = HashSet::with_capacity(width);
        let followed =
            candidates.iter().filter(|candidate| !candidate.branch.loses()).map(|candidate| {
                (
                    follow(
                        &observation.rules,
                        &lines[candidate.line as usize].0,
                        &candidate.branch,
                    ),
                    candidate,
                )
            });
        let mut cutoff = LOST;
        let kept = followed.filter(|(line, _)| seen.insert(line.key())).take(width);
        lines = kept
            .inspect(|(_, candidate)| cutoff = candidate.branch.value)
            .map(|(line, candidate)| (line, candidate.first))
            .collect();
        if let Some((first, planned)) = &search.plan {
            lines.extend(
                planned.get(ply).filter(|line| seen.insert(line.key())).map(|&line| (line, *first)),
            );
        }

        candidates.clear();
        let (mut reached, mut bar) =
            (vec![None::<f32>; root.values.len()], if plies_left > 1 { LOST } else { f32::MAX });
        for (number, (line, first)) in (0..).zip(&lines) {
            limiter.check()?;
            let from = (line, search.piece_after(line));
            let (best, branches) = match is_guess {
                true => (search.expect(line, &mut limiter.stats), &[][..]),
                false => search.evaluator.branches(
                    observation,
                    from,
                    Wanted::From(bar),
                    &mut limiter.stats,
                ),
            };
            candidates.extend(branches.iter().map(|&branch| Candidate {
                branch,
                line: number,
                first: *first,
            }));
            let reached = reached[*first as usize].get_or_insert(best);
            *reached = best.max(*reached);
            // Twice the width, since some leads turn out to be the same line.
            if candidates.len() >= 4 * width {
                bar = keep_best(&mut candidates, 2 * width).unwrap_or(bar);
            }
        }
        if !root.advance(&reached, cutoff) {
            break;
        }
        limiter.show(on_depth, root.depth, &root.values);
    }
    Ok(())
}

/// Gives the value of the best lead that it drops.
fn keep_best(candidates: &mut Vec<Candidate>, count: usize) -> Option<f32> {
    let by_value = |a: &Candidate, b: &Candidate| b.branch.value.total_cmp(&a.branch.value);
    let dropped = (candidates.len() > count)
        .then(|| candidates.select_nth_unstable_by(count, by_value).1.branch.value);
    candidates.truncate(count);
    dropped
}

impl RootValues {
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
            let gap = (earlier_best - value.min(cutoff)).max(MIN_GAP);
            *value = reached.unwrap_or(if *value == LOST { LOST } else { best - gap });
        }
        self.depth += 1;
        true
    }
}
