//! A report as one HTML file, with no script and nothing to fetch.

use maud::{DOCTYPE, Markup, PreEscaped, html};
use serde_json::{Value, json};

use super::estimate::percent;
use super::plots;
use super::record::{Record, SOURCES};
use super::report::{Finding, Report};

const STYLE: &str = include_str!("../../assets/report.css");
const LOWEST_DRAWING: usize = 8;

impl Report {
    /// One page, with plots and replays.
    pub fn to_html(&self) -> String {
        let verdict = format!("{:?}", self.verdict);
        let page = html! {
            (DOCTYPE)
            html lang="en" {
                meta charset="utf-8";
                meta name="viewport" content="width=device-width, initial-scale=1";
                title { "Balance test: " (verdict) }
                style { (PreEscaped(STYLE)) }
                main {
                    h1 { "Balance test: " span class=(verdict.to_lowercase()) { (verdict) } }
                    p { (self.reason) }
                    (self.changes())
                    @for (number, finding) in (1..).zip(&self.findings) { (self.finding(number, finding)) }
                    (self.figures())
                    (self.table())
                }
            }
        };
        page.into_string()
    }

    fn changes(&self) -> Markup {
        let changes = differences("", &json!(self.settings.baseline), &json!(self.settings.rules));
        html! {
            h2 { "What changed" }
            @if changes.is_empty() {
                p { "Nothing: the rules are the baseline's." }
            } @else {
                .scroll { table {
                    tr { th { "Rule" } th { "Baseline" } th { "On test" } }
                    @for (name, before, after) in changes { tr { th { (name) } td { code { (before) } } td { code { (after) } } } }
                } }
            }
        }
    }

    fn finding(&self, number: usize, finding: &Finding) -> Markup {
        let height =
            finding.frames.iter().map(|frame| frame.field.len()).fold(LOWEST_DRAWING, usize::max);
        let replay = serde_json::to_vec(&finding.replay).expect("a replay is plain data");
        let replay =
            form_urlencoded::byte_serialize(&replay).collect::<String>().replace('+', "%20");
        html! {
            section.finding {
                h2 { (finding.code.title()) }
                p { (finding.evidence) }
                p { "The strategy, " (finding.strategy) "." }
                .frames {
                    @for frame in &finding.frames {
                        figure {
                            (plots::field(frame, self.settings.rules.width.get(), height))
                            figcaption { "piece " (frame.pieces) br; (frame.score) }
                        }
                    }
                }
                a download=(format!("replay-{number}.json")) href=(format!("data:application/json,{replay}")) { "Save the replay" }
            }
        }
    }

    fn figures(&self) -> Markup {
        let (nearness, strategies) = (&self.nearness, &self.strategies);
        let largest = strategies.iter().flat_map(|own| own.under_rules.rows_by_clear.keys()).max();
        html! {
            h2 { "Scores" }
            p {
                "The best simple strategy, " (nearness.simple) ", gets " (percent(nearness.share))
                " of the score of the best, " (nearness.best) "."
            }
            (plots::scores(strategies))
            h2 { "Where the points come from" }
            (legend(SOURCES.iter().map(|name| name.replace('_', " "))))
            (plots::sources(strategies))
            h2 { "Rows cleared at once" }
            (legend((1..=largest.map_or(0, |size| *size)).map(|size| size.to_string())))
            (plots::clears(strategies))
            h2 { "Learning" }
            p.legend { span { i.c0 {} "bred" } span { i.c2 {} "few patterns" } }
            (plots::curves(strategies))
        }
    }

    fn table(&self) -> Markup {
        let survival = |record: &Record| {
            let [low, high] = record.survival_interval.map(|share| 100.0 * share);
            format!("{} of {} ({low:.0} to {high:.0}%)", record.survived, record.games)
        };
        html! {
            h2 { "Every strategy" }
            .scroll { table {
                tr {
                    th { "Strategy" } th { "Score" } th { "A piece" } th { "Survived" }
                    th { "Baseline: score" } th { "Baseline: survived" }
                }
                @for entry in &self.strategies {
                    tr {
                        th { (entry.name) small { (entry.description) } }
                        td { (entry.under_rules.score) }
                        td { (entry.under_rules.score_per_piece) }
                        td { (survival(&entry.under_rules)) }
                        td { @if let Some(record) = &entry.under_baseline { (record.score) } }
                        td { @if let Some(record) = &entry.under_baseline { (survival(record)) } }
                    }
                }
            } }
            p {
                "Each ± is half of a 95% interval. Games end after " (self.settings.max_pieces.get()) " pieces. The search took "
                (self.rounds) " rounds and " (self.seconds.round()) " s from seed " (self.settings.seed)
                ". Balanced means only that this much searching found nothing."
            }
        }
    }
}

fn legend(names: impl Iterator<Item = String>) -> Markup {
    html! { p.legend { @for (colour, name) in names.enumerate() { span { i class=(format!("c{}", colour % plots::COLOURS)) {} (name) } } } }
}

/// Each key whose value differs, with both values.
fn differences(path: &str, before: &Value, after: &Value) -> Vec<(String, String, String)> {
    match after.as_object() {
        Some(fields) => fields
            .iter()
            .flat_map(|(key, own)| differences(&format!("{path}.{key}"), &before[key], own))
            .collect(),
        None if before == after => Vec::new(),
        None => vec![(path.trim_start_matches('.').into(), before.to_string(), after.to_string())],
    }
}
