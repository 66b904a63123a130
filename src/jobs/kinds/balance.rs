use serde::Deserialize;
use serde_json::{Value, json};
use utoipa::ToSchema;

use super::{EffortFields, Order, Seeding, Task};
use crate::jobs::Jobs;
use crate::jobs::site::{Site, joined};
use tilewright_blocks::WrittenRules;
use tilewright_core::{Effort, Fields, Invalid};
use tilewright_lab::balance::{Balance, MaxPieces, Terms};

const PAGE: &str = "report.html";

#[derive(Deserialize, ToSchema)]
pub struct BalanceFields {
    #[serde(default)]
    rules: WrittenRules,
    /// The rules before the change. The default is the preset that `rules` changes.
    baseline: Option<WrittenRules>,
    /// Stop each game after this many pieces (default: the rules' `max_pieces`, or 200).
    #[schema(inline)]
    max_pieces: Option<MaxPieces>,
}

pub type Form = (Order, BalanceFields, EffortFields, Seeding);

pub fn plan(jobs: &Jobs, fields: Fields) -> Result<Task, Invalid> {
    let (_, own, effort, Seeding { seed }) = fields.parse::<Form>()?;
    let terms = Terms::new(&own.rules, own.baseline.as_ref(), own.max_pieces, seed)?;
    let effort = jobs.effort(effort)?;
    Ok(Box::new(move |site| run(terms, effort, site)))
}

fn run(terms: Terms, effort: Effort, site: &Site) -> Result<Value, String> {
    let mut test = site.saved()?.unwrap_or_else(|| Balance::new(terms));
    let show =
        |test: &Balance, stage| site.show(effort.progress(test.spent()), json!({ "stage": stage }));
    show(&test, "searching");
    test.run(effort, &site.crew, |test| {
        site.save(test);
        show(test, "searching");
    });
    show(&test, "measuring");
    let Ok(report) = test.report(&site.closing_crew) else { return Ok(Value::Null) };

    site.add_part(PAGE, 0, report.to_html());
    let mut files = vec![PAGE.to_owned()];
    for (number, finding) in (1..).zip(&report.findings) {
        let name = format!("replay-{number}.json");
        site.add_part(&name, 0, json!(finding.replay).to_string());
        files.push(name);
    }
    Ok(joined(&report, json!({ "files": files })))
}
