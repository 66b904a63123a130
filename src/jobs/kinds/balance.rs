use serde::{Deserialize, Serialize};
use tilewright_blocks::WrittenRules;
use tilewright_core::{Effort, Invalid};
use tilewright_lab::balance::{Balance, MaxPieces, Terms};
use utoipa::ToSchema;

use crate::hosted::Fields;
use crate::jobs::attempt::to_json;
use crate::jobs::error::Failure;
use crate::jobs::kind::{JobContext, JobKind};
use crate::jobs::request::{EffortFields, JobSpec, Limits, Seeding};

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

pub struct BalanceJob(Terms, Effort);

pub fn plan(limits: &Limits, fields: Fields) -> Result<BalanceJob, Invalid> {
    let (_, own, effort, Seeding { seed }) = fields.parse::<Form>()?;
    let terms = Terms::new(&own.rules, own.baseline.as_ref(), own.max_pieces, seed)?;
    Ok(BalanceJob(terms, limits.effort(effort)?))
}

#[derive(Serialize)]
#[serde(tag = "stage", rename_all = "lowercase")]
pub enum Stage {
    Searching,
    Measuring,
}

#[derive(Serialize)]
struct Output<Report> {
    #[serde(flatten)]
    report: Report,
    files: Vec<String>,
}

impl JobKind for BalanceJob {
    type Checkpoint = Balance;
    type Item = ();
    type Details = Stage;

    fn run(self, mut context: JobContext<Self>) -> Result<Option<impl Serialize>, Failure> {
        let Self(terms, effort) = self;
        let mut test = context.checkpoint.take().unwrap_or_else(|| Balance::new(terms));
        let show = |test: &Balance, stage| context.show(effort.progress(test.spent()), &stage);
        show(&test, Stage::Searching);
        test.run(effort, &context.executor, |test| {
            context.save(test);
            show(test, Stage::Searching);
        });
        show(&test, Stage::Measuring);
        let Ok(report) = test.report(&context.final_executor) else { return Ok(None) };

        context.add_part(PAGE, 0, report.to_html());
        let mut files = vec![PAGE.to_owned()];
        for (number, finding) in (1..).zip(&report.findings) {
            let name = format!("replay-{number}.json");
            context.add_part(&name, 0, to_json(&finding.replay));
            files.push(name);
        }
        Ok(Some(Output { report, files }))
    }
}
