//! The signs of a fault in the strategies' games. The checks read play, and never the rules.

use super::diagnosis::{Code, Diagnosis};
use super::entry::{Best, Entry};
use super::estimate::{Estimate, percent};
use super::objective::Objective;
use super::record::highest_pay;
use super::strategy::Kind;
use super::way::Way;

/// A simple strategy with this share of the best score is an exploit.
pub const NEAR_THE_BEST: f64 = 0.9;
/// With less of the best strategy's points than this, clearing is no longer what the game is about.
const MIN_FOR_CLEARING: f64 = 1.0 / 3.0;
/// A game of few pieces is survived by anything. Clearing this many rows takes keeping up.
const TELLING_LINES: f64 = 10.0;
/// A loop beats the game if it survives this share of games, and clears this share of the best play's rows.
const LOOP_SURVIVAL: f64 = 0.8;
const LOOP_LINES: f64 = 0.5;
/// The share at which a new way dominates. One that clears nothing is no part of the game's aim, so takes less.
const DOMINANT: f64 = 0.5;
const DOMINANT_WITHOUT_CLEARING: f64 = 1.0 / 3.0;
/// A way needs this much of its share under the baseline on top. So a sideline need only become the most of
/// the game, while a staple must leave next to nothing else.
const ALLOWANCE: f64 = 0.6;
/// Under the baseline, a strategy with this share of the best is a sound way to play.
const SOUND: f64 = 2.0 / 3.0;
/// The share of games that some strategy should survive, if any does under the baseline.
const MIN_SURVIVAL: f64 = 0.5;

/// How much of a figure's interval must be past a threshold.
#[derive(Clone, Copy, PartialEq)]
pub enum Proof {
    Whole,
    Half,
    Any,
}

#[derive(Clone, Copy)]
pub struct Checks<'a> {
    pub entries: &'a [Entry],
    /// Those whose games under the baseline they are held against.
    pub baseline: &'a [Entry],
    pub proof: Proof,
    /// If not, a poor best says more of the search than of the rules, and nothing is measured against it.
    pub is_thorough: bool,
}

impl<'a> Checks<'a> {
    pub fn diagnoses(self) -> Vec<Diagnosis<'a>> {
        let Some(best) = Best::under_rules(self.entries, Objective::Score) else {
            return Vec::new();
        };
        let blind =
            self.blind_play(Kind::Cycle, best).or_else(|| self.blind_play(Kind::PieceLoop, best));
        let mut found: Vec<_> = [
            self.rows_do_not_pay(best),
            blind,
            self.small_clears_pay_more(best),
            self.simple_strategy(best),
            self.nothing_survives(),
        ]
        .into_iter()
        .flatten()
        .collect();
        for objective in [Objective::Score, Objective::Attack] {
            let is_news = |new: &Diagnosis| {
                found.iter().all(|own| (own.objective, own.way) != (new.objective, new.way))
            };
            found.extend(self.one_way_dominates(objective).filter(is_news));
        }
        found
    }

    fn is_above(self, figure: Estimate, threshold: f64) -> bool {
        threshold <= figure.mean - self.margin(figure)
    }

    fn is_below(self, figure: Estimate, threshold: f64) -> bool {
        threshold > figure.mean + self.margin(figure)
    }

    fn margin(self, figure: Estimate) -> f64 {
        match self.proof {
            Proof::Whole => figure.ci95,
            Proof::Half => 0.0,
            Proof::Any => -figure.ci95,
        }
    }

    fn best_of(self, kind: Kind) -> Option<Best<'a>> {
        Best::under_rules(
            self.entries.iter().filter(|own| own.strategy.kind == kind),
            Objective::Score,
        )
    }

    fn is_near_the_best(self, share: Estimate) -> bool {
        self.is_thorough && self.is_above(share, NEAR_THE_BEST)
    }

    fn rows_do_not_pay(self, Best { entry, record, earnings }: Best<'a>) -> Option<Diagnosis<'a>> {
        let has_played = earnings.total.mean > 0.0 || !record.rows_by_clear.is_empty();
        if !has_played || !self.is_below(earnings.share_for_clearing, MIN_FOR_CLEARING) {
            return None;
        }
        let (way, share) = earnings.main_way().unzip();
        let (evidence, advice) = match way.zip(share) {
            Some((way, share)) => (
                format!(
                    "The best strategy gets {} of its points for clearing rows, and {} from {way}, over {} games.",
                    percent(earnings.share_for_clearing),
                    percent(share),
                    record.games
                ),
                pay_advice(way),
            ),
            None => (
                format!(
                    "The best strategy clears {} rows a game, and scores nothing.",
                    record.lines
                ),
                "Look at what a clear pays, since none that was made paid anything.".into(),
            ),
        };
        Some(Diagnosis { way, ..Diagnosis::new(Code::RowsDoNotPay, entry, evidence, &advice) })
    }

    fn blind_play(self, kind: Kind, best: Best) -> Option<Diagnosis<'a>> {
        let Best { entry, record, earnings } = self.best_of(kind)?;
        let share = earnings.share_of(best.earnings);
        let keeps_up = record.lines.mean >= TELLING_LINES.max(LOOP_LINES * best.record.lines.mean);
        let lasts = keeps_up && self.is_above(record.survival(), LOOP_SURVIVAL);
        let evidence = format!(
            "With no look at the field it survives {} of {} games, and gets {} of the best score found.",
            record.survived,
            record.games,
            percent(share)
        );
        let advice =
            "Look at how the pieces fill the field's width, and at how evenly they are dealt.";
        let code = if kind == Kind::Cycle { Code::FixedCycle } else { Code::BlindLoop };
        (lasts || self.is_near_the_best(share))
            .then(|| Diagnosis::new(code, entry, evidence, advice))
    }

    fn small_clears_pay_more(self, best: Best<'a>) -> Option<Diagnosis<'a>> {
        let sizes = best.record.rows_by_clear.iter();
        let (&favourite, &share) = sizes.max_by(|a, b| a.1.mean.total_cmp(&b.1.mean))?;
        let pay = highest_pay(self.entries.iter().map(|entry| &entry.under_rules.plain_pay));
        let ((&largest, &large_pay), &own_pay) = (pay.last_key_value()?, pay.get(&favourite)?);
        let evidence = format!(
            "The best strategy clears {} of its rows {favourite} at a time, which paid {own_pay:.0} a row at level 1. \
             Clearing {largest} at once paid at most {large_pay:.0} a row.",
            percent(share)
        );
        let advice = "Look at what each size of clear pays, since a larger one should pay at least as much for each row.";
        (large_pay < own_pay).then(|| Diagnosis {
            way: Some(Way::plain(favourite)),
            ..Diagnosis::new(Code::SmallClearsPayMore, best.entry, evidence, advice)
        })
    }

    fn simple_strategy(self, best: Best) -> Option<Diagnosis<'a>> {
        let Best { entry, record, earnings } = self.best_of(Kind::FewPatterns)?;
        let share = earnings.share_of(best.earnings);
        let evidence = format!(
            "It gets {} of the best score found, that of {}, over the same {} games.",
            percent(share),
            best.entry.name,
            record.games
        );
        let advice = "Look for something that pays only with planning, since mere survival now earns nearly all that there is.";
        self.is_near_the_best(share)
            .then(|| Diagnosis::new(Code::SimpleStrategy, entry, evidence, advice))
    }

    fn nothing_survives(self) -> Option<Diagnosis<'a>> {
        let hardiest = self.entries.iter().max_by(|a, b| {
            let [a, b] = [a, b].map(|own| (own.under_rules.survived, own.under_rules.lines.mean));
            a.0.cmp(&b.0).then(a.1.total_cmp(&b.1))
        })?;
        let baselines = self.baseline.iter().filter_map(|own| own.under_baseline.as_ref());
        let (now, before) = (&hardiest.under_rules, baselines.max_by_key(|own| own.survived)?);
        let evidence = format!(
            "The hardiest strategy survives {} of {} games. Under the baseline one survives {} of {}.",
            now.survived, now.games, before.survived, before.games
        );
        let advice = "Look at the room that the pieces have, and at any garbage, since skill no longer keeps a game going.";
        (self.is_below(now.survival(), MIN_SURVIVAL)
            && self.is_above(before.survival(), MIN_SURVIVAL))
        .then(|| Diagnosis::new(Code::NothingSurvives, hardiest, evidence, advice))
    }

    fn one_way_dominates(self, objective: Objective) -> Option<Diagnosis<'a>> {
        let Best { entry, earnings: now, .. } = Best::under_rules(self.entries, objective)?;
        // A new attack table is held against what the baseline's points call for.
        let (paid_in, before) = [objective, Objective::Score]
            .into_iter()
            .find_map(|own| Some((own, Best::under_baseline(self.baseline, own)?.earnings)))?;
        let sound: Vec<_> = (self.baseline.iter())
            .filter_map(|own| own.under_baseline.as_ref()?.earnings(paid_in))
            .filter(|own| own.total.mean >= SOUND * before.total.mean)
            .collect();
        let dominates = |&(&way, &share): &(&Way, &Estimate)| {
            // A change that only tips the lead to another sound strategy narrows nothing.
            let usual = Estimate::of(sound.iter().map(|own| own.share_from(way).mean)).mean;
            let least = if way.clears_rows() { DOMINANT } else { DOMINANT_WITHOUT_CLEARING };
            self.is_above(share, least + ALLOWANCE * before.share_from(way).mean.max(usual))
        };
        let (&way, &share) =
            now.ways.iter().filter(dominates).max_by(|a, b| a.1.mean.total_cmp(&b.1.mean))?;
        let evidence = format!(
            "The best play gets {} of its {} from {way}, against {} of its {} under the baseline. Its variety is {:.1} ways of earning, against {:.1}.",
            percent(share),
            objective.noun(),
            percent(before.share_from(way)),
            paid_in.noun(),
            now.variety,
            before.variety
        );
        let advice = pay_advice(way);
        Some(Diagnosis {
            objective,
            way: Some(way),
            ..Diagnosis::new(Code::OneWayDominates, entry, evidence, &advice)
        })
    }
}

fn pay_advice(way: Way) -> String {
    format!("Look at what {way} earn, beside how easy they now are to make.")
}
