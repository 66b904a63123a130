//! Raised rewards that no strategy earned, of which the games can say nothing.

use std::collections::{BTreeMap, BTreeSet};

use serde_json::{Value, json};
use tilewright_blocks::{RuleSet, Spin};

use super::entry::Entry;
use super::objective::Objective;
use super::settings::Settings;
use super::way::Way;

/// A reward may crowd out the others at this many times its old size, and the best that was earned.
const TEMPTING: u64 = 2;

/// A way that pays far more than it did, and that a better player than the test's might exploit.
pub struct Untested {
    pub way: Way,
    pub key: String,
}

impl Untested {
    pub fn find(entries: &[Entry], settings: &Settings) -> Option<Self> {
        Objective::under(&settings.rules).find_map(|objective| {
            let earnings = entries.iter().filter_map(|own| own.under_rules.earnings(objective));
            let made: BTreeSet<_> = earnings.flat_map(|own| own.ways.keys()).collect();
            let [now, before] =
                [&settings.rules, &settings.baseline].map(|rules| rewards(rules, objective));
            let clears =
                now.iter().filter(|(way, _)| made.contains(way) && **way != Way::PerfectClear);
            let best = clears.map(|(_, &reward)| reward).max().unwrap_or(0);
            let (&way, _) = now.iter().find(|&(way, &reward)| {
                let usual = best.max(before.get(way).copied().unwrap_or(0));
                !made.contains(way) && reward > TEMPTING * usual
            })?;
            Some(Self { way, key: format!("{}.{}", objective.key(), way.key()) })
        })
    }
}

/// What the rules list for each kind of clear. Spins that clear nothing are easy to make, so are left out.
fn rewards(rules: &RuleSet, objective: Objective) -> BTreeMap<Way, u64> {
    let table = &json!(rules)[objective.key()];
    let listed = |way: Way| match &table[way.key()] {
        Value::Array(list) => list.iter().filter_map(Value::as_u64).collect(),
        single => Vec::from_iter(single.as_u64()),
    };
    let clears = [Spin::None, Spin::Mini, Spin::Full].into_iter().flat_map(|spin| {
        let way = move |rows| Way::Clear { spin, rows };
        (1..).map(way).zip(listed(way(1)).into_iter().skip(usize::from(spin != Spin::None)))
    });
    let perfect_clear = listed(Way::PerfectClear).into_iter().max();
    clears.chain(perfect_clear.map(|reward| (Way::PerfectClear, reward))).collect()
}
