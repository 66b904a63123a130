//! Which of several changed keys a finding comes from.

use tilewright_core::{Executor, Stopped};

use super::changes::Change;
use super::checks::{Checks, Proof};
use super::cycle::Cycles;
use super::diagnosis::Diagnosis;
use super::entry::{Best, Entry};
use super::games::Games;
use super::piece_loop::PieceLoop;
use super::record::Record;
use super::strategy::{Kind, Strategy};

/// Few, since undoing a cause moves a figure far.
const GAMES: usize = 20;
/// Of the search for a loop under other rules.
const ROUNDS: u64 = 8;

/// Undoes the changes in ever smaller groups, leaving undone each that the finding does not need. What is
/// left causes it: nothing, if the baseline has the fault too.
pub fn causes(
    diagnosis: &Diagnosis,
    (entries, changes): (&[Entry], &[Change]),
    [games, baseline]: [&Games; 2],
    executor: &dyn Executor,
) -> Result<Vec<String>, Stopped> {
    // To blame the baseline takes as much proof as the finding did.
    if changes.is_empty() || persists(diagnosis, entries, (baseline, Proof::Whole), executor)? {
        return Ok(Vec::new());
    }
    let (mut games, mut left) = (games.first(GAMES), Vec::from_iter(changes));
    let mut size = left.len();
    while size > 1 {
        size = size.div_ceil(2);
        // Last first, since a key such as `kicks` cannot outlast the `pieces` that it names.
        for group in left.clone().rchunks(size) {
            if group.len() < left.len()
                && let Some(undone) =
                    Change::undone(group, &games.rules.set).map(|own| games.under(&own))
                && persists(diagnosis, entries, (&undone, Proof::Half), executor)?
            {
                games = undone;
                left.retain(|change| !group.contains(change));
            }
        }
    }
    Ok(left.into_iter().map(|change| change.key.clone()).collect())
}

/// The strategies that a check of this finding turns on: its own, and the best under each rule set.
fn witnesses<'a>(diagnosis: &Diagnosis<'a>, entries: &'a [Entry]) -> Vec<&'a Entry> {
    let objective = diagnosis.objective;
    let best = [Best::under_rules(entries, objective), Best::under_baseline(entries, objective)];
    let baselines = entries.iter().filter_map(|own| Some((own, own.under_baseline.as_ref()?)));
    let hardiest = baselines.max_by_key(|(_, record)| record.survived).map(|(own, _)| own);
    let wanted: Vec<_> = best.iter().flatten().map(|own| own.entry).chain(hardiest).collect();
    let is_wanted =
        |own: &&Entry| wanted.iter().chain([&diagnosis.by]).any(|other| other.name == own.name);
    entries.iter().filter(is_wanted).collect()
}

fn persists(
    diagnosis: &Diagnosis,
    baseline: &[Entry],
    (games, proof): (&Games, Proof),
    executor: &dyn Executor,
) -> Result<bool, Stopped> {
    let mut entries = Vec::new();
    for entry in witnesses(diagnosis, baseline) {
        let mut strategies = vec![entry.strategy.clone()];
        strategies.extend(searched_again(&entry.strategy, games, executor)?);
        for strategy in strategies {
            let under_rules = Record::of(&strategy.policy, games, executor)?;
            entries.push(Entry { strategy, under_rules, ..entry.clone() });
        }
    }
    let found = Checks { entries: &entries, baseline, proof, is_thorough: true }.diagnoses();
    Ok(found.iter().any(|own| own.is_same_fault(diagnosis)))
}

/// A loop fits one field exactly, so other rules may have the same fault by another loop.
fn searched_again(
    strategy: &Strategy,
    games: &Games,
    executor: &dyn Executor,
) -> Result<Option<Strategy>, Stopped> {
    let mut rounds = (1..=ROUNDS).map(|round| games.of_round(round));
    match strategy.kind {
        Kind::Cycle => {
            let mut cycles = Cycles::default();
            rounds.try_for_each(|games| cycles.improve(&games, executor))?;
            Ok(cycles.best().map(Strategy::cycle))
        }
        Kind::PieceLoop => {
            let mut own = PieceLoop::default();
            rounds.try_for_each(|games| own.improve(&games, executor))?;
            Ok(Some(Strategy::piece_loop(&own)))
        }
        _ => Ok(None),
    }
}
