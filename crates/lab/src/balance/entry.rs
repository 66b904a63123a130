//! One row of a report.

use serde::Serialize;

use super::record::Record;
use super::strategy::{Kind, Policy};
use crate::evolution::Trial;

/// A strategy, and how it fares.
#[derive(Serialize)]
pub struct Entry {
    pub name: String,
    pub kind: Kind,
    pub description: String,
    pub under_rules: Record,
    /// Only of bred players, and only if the baseline differs.
    pub under_baseline: Option<Record>,
    /// Of a bred player, under the rules that it was bred for.
    pub curve: Vec<Trial>,
    #[serde(skip)]
    pub(super) policy: Policy,
}
