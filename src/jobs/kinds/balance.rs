use serde::{Deserialize, Serialize};
use tilewright_blocks::WrittenRules;
use tilewright_core::{Invalid, RunLength};
use tilewright_lab::balance::{Balance, MaxPieces, Settings};
use utoipa::ToSchema;

use crate::hosted::Fields;
use crate::jobs::error::Failure;
use crate::jobs::kind::{JobContext, JobKind};
use crate::jobs::request::{JobLimits, JobSpec, RunLengthFields, Seeding};
use crate::jobs::unsaved::to_json;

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

pub type Form = (JobSpec, BalanceFields, RunLengthFields, Seeding);

pub struct BalanceJob(Settings, RunLength);

pub fn plan(limits: &JobLimits, fields: Fields) -> Result<BalanceJob, Invalid> {
    let (_, own, run_length, Seeding { seed }) = fields.parse::<Form>()?;
    let terms = Settings::new(&own.rules, own.baseline.as_ref(), own.max_pieces, seed)?;
    Ok(BalanceJob(terms, limits.run_length(run_length, Balance::DEFAULT_RUN)?))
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
        let Self(terms, run_length) = self;
        let mut test = context.checkpoint.take().unwrap_or_else(|| Balance::new(terms));
        let show = |test: &Balance, stage| context.show(run_length.progress(test.spent()), stage);
        show(&test, Stage::Searching);
        test.run(run_length, &context.executor, |test| {
            context.save(test.clone());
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
