//! One row of a report, and the best among such rows.

use serde::Serialize;

use super::earnings::Earnings;
use super::objective::Objective;
use super::record::Record;
use super::strategy::Strategy;

/// A strategy, and how it fares.
#[derive(Clone, Serialize)]
pub struct Entry {
    pub name: String,
    #[serde(flatten)]
    pub strategy: Strategy,
    pub under_rules: Record,
    /// On the same seeds. Absent if the baseline is no different.
    pub under_baseline: Option<Record>,
}

/// The strategy that earns most under one of the two rule sets, and what it earns there.
#[derive(Clone, Copy)]
pub struct Best<'a> {
    pub entry: &'a Entry,
    pub record: &'a Record,
    pub earnings: &'a Earnings,
}

impl<'a> Best<'a> {
    pub fn under_rules(
        entries: impl IntoIterator<Item = &'a Entry>,
        objective: Objective,
    ) -> Option<Self> {
        Self::among(entries.into_iter().map(|own| (own, &own.under_rules)), objective)
    }

    pub fn under_baseline(entries: &'a [Entry], objective: Objective) -> Option<Self> {
        let records = entries.iter().filter_map(|own| Some((own, own.under_baseline.as_ref()?)));
        Self::among(records, objective)
    }

    /// Of equals, the first.
    fn among(
        records: impl Iterator<Item = (&'a Entry, &'a Record)>,
        objective: Objective,
    ) -> Option<Self> {
        records
            .filter_map(|(entry, record)| {
                Some(Self { entry, record, earnings: record.earnings(objective)? })
            })
            .min_by(|a, b| b.earnings.total.mean.total_cmp(&a.earnings.total.mean))
    }
}
