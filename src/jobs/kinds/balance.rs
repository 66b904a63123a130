use serde::Deserialize;
use serde_json::{Value, json};
use tilewright_blocks::WrittenRules;
use tilewright_core::{Effort, Invalid};
use tilewright_lab::balance::{Balance, MaxPieces, Terms};
use utoipa::ToSchema;

use super::{EffortFields, JobSpec, Seeding, Task};
use crate::hosted::Fields;
use crate::jobs::Jobs;
use crate::jobs::context::{JobContext, joined};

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

pub type Form = (JobSpec, BalanceFields, EffortFields, Seeding);

pub fn plan(jobs: &Jobs, fields: Fields) -> Result<Task, Invalid> {
    let (_, own, effort, Seeding { seed }) = fields.parse::<Form>()?;
    let terms = Terms::new(&own.rules, own.baseline.as_ref(), own.max_pieces, seed)?;
    let effort = jobs.effort(effort)?;
    Ok(Box::new(move |context| run(terms, effort, context)))
}

fn run(terms: Terms, effort: Effort, context: &JobContext) -> Result<Value, String> {
    let mut test = context.saved()?.unwrap_or_else(|| Balance::new(terms));
    let show = |test: &Balance, stage| {
        context.show(effort.progress(test.spent()), json!({ "stage": stage }))
    };
    show(&test, "searching");
    test.run(effort, &context.executor, |test| {
        context.save(test);
        show(test, "searching");
    });
    show(&test, "measuring");
    let Ok(report) = test.report(&context.final_executor) else { return Ok(Value::Null) };

    context.add_part(PAGE, 0, report.to_html());
    let mut files = vec![PAGE.to_owned()];
    for (number, finding) in (1..).zip(&report.findings) {
        let name = format!("replay-{number}.json");
        context.add_part(&name, 0, json!(finding.replay).to_string());
        files.push(name);
    }
    Ok(joined(&report, json!({ "files": files })))
}
