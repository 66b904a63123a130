//! A report as one HTML file, with no script and nothing to fetch.

use maud::{DOCTYPE, Markup, PreEscaped, html};

use super::changes::Change;
use super::comparison::{best_play, main_way};
use super::earnings::SOURCES;
use super::estimate::percent;
use super::finding::Finding;
use super::objective::Objective;
use super::plots;
use super::record::Record;
use super::report::Report;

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
                    p { (with_code(&self.reason)) }
                    (self.changes())
                    @for (number, finding) in (1..).zip(&self.findings) { (self.finding(number, finding)) }
                    @for objective in Objective::under(&self.settings.rules) { (self.best_play(objective)) }
                    (self.figures())
                    (self.table())
                }
            }
        };
        page.into_string()
    }

    fn changes(&self) -> Markup {
        html! {
            h2 { "What changed" }
            @if self.changes.is_empty() {
                p { "Nothing: the rules are the baseline's." }
            } @else {
                .scroll { table {
                    tr { th { "Rule" } th { "Baseline" } th { "On test" } }
                    @for Change { key, baseline, rules, .. } in &self.changes {
                        tr { th { (key) } td { code { (baseline) } } td { code { (rules) } } }
                    }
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
                h2 { (finding.title) }
                p { (finding.evidence) }
                p { (with_code(&finding.cause())) " " (with_code(&finding.advice)) }
                p { "The strategy, " (with_code(&finding.strategy)) "." }
                .frames {
                    @for frame in &finding.frames {
                        figure {
                            (plots::field(frame, self.settings.rules.width.get(), height))
                            figcaption {
                                "piece " (frame.pieces)
                                @for (way, amount) in frame.earned.iter().filter(|own| own.0.is_disjoint()) {
                                    br; "+" (amount) " from " (way)
                                }
                            }
                        }
                    }
                }
                a download=(format!("replay-{number}.json")) href=(format!("data:application/json,{replay}")) { "Save the replay" }
            }
        }
    }

    fn best_play(&self, objective: Objective) -> Markup {
        html! {
            h2 { "The best play for " (objective.noun()) }
            .scroll { table {
                tr { td {} th { "These rules" } @if self.settings.has_changes() { th { "The baseline" } } }
                @for (label, cells) in best_play(&self.strategies, objective) {
                    tr { th { (label) } @for cell in cells { td { (cell) } } }
                }
            } }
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
        let cells = |Record { score, survived, games, survival_interval, .. }: &Record| {
            let [low, high] = survival_interval.map(|share| 100.0 * share);
            html! {
                td { (score.total) small.figure { (score.per_piece) " a piece" } }
                td { (survived) " of " (games) small.figure { (format!("{low:.0} to {high:.0}%")) } }
                td { (format!("{:.1}", score.variety)) small.figure { (main_way(score)) } }
            }
        };
        let sides =
            &["These rules", "The baseline"][..1 + usize::from(self.settings.has_changes())];
        html! {
            h2 { "Every strategy" }
            .scroll { table {
                tr { td {} @for side in sides { th colspan="3" { (side) } } }
                tr { th { "Strategy" } @for _ in sides { th { "Score" } th { "Survived" } th { "Variety" } } }
                @for entry in &self.strategies {
                    tr {
                        th { (entry.name) small { (with_code(&entry.strategy.description)) } }
                        @for record in [&entry.under_rules].into_iter().chain(&entry.under_baseline) { (cells(record)) }
                    }
                }
            } }
            p {
                "Variety is how many ways of earning, each with an equal share, would be as varied. "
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

/// Text whose keys are between backticks.
fn with_code(text: &str) -> Markup {
    html! { @for (place, part) in text.split('`').enumerate() { @if place % 2 == 0 { (part) } @else { code { (part) } } } }
}
