//! Holds an example submission's report against what the package expects of it.

use crate::problem::{Expectation, Marks};
use crate::report::{Obstacle, Report};
use crate::text::decimal;

pub enum Standing {
    Met,
    /// In all of these ways.
    Unmet(Vec<String>),
    /// Its language is not installed.
    Skipped,
}

pub fn standing(expected: &Expectation, report: &Report) -> Standing {
    let Some(verdict) = report.verdict else {
        return match report.obstacle {
            Some(Obstacle::LanguageMissing) => Standing::Skipped,
            _ => Standing::Unmet(vec!["it cannot be judged".into()]),
        };
    };
    let (score, most) = (report.score, report.max_score);
    let points = |points: f64| decimal(points, 6);
    let mut faults = Vec::new();
    if report.has_judge_error() {
        faults.push("the judge, the checker or the interactor failed".into());
    }
    if !expected.verdicts.is_empty() && !expected.verdicts.contains(&verdict) {
        let allowed: Vec<_> = expected.verdicts.iter().map(ToString::to_string).collect();
        faults.push(format!("expected {}, got {verdict}", allowed.join(" or ")));
    }
    match expected.marks {
        Some(Marks::Full) if score < most => {
            faults.push(format!("expected full marks, got {} of {}", points(score), points(most)))
        }
        Some(Marks::Partial) if score <= 0.0 || score >= most => faults.push(format!(
            "expected part of the {} points, got {}",
            points(most),
            points(score)
        )),
        _ => {}
    }
    if let Some((low, high)) = expected.score.filter(|(low, high)| !(*low..=*high).contains(&score))
    {
        faults.push(format!(
            "expected a score from {} to {}, got {}",
            points(low),
            points(high),
            points(score)
        ));
    }
    for group in &report.groups {
        if let Some(wanted) =
            expected.groups.get(&group.name).filter(|wanted| **wanted != group.verdict)
        {
            faults.push(format!(
                "expected {wanted} in the group `{}`, got {}",
                group.name, group.verdict
            ));
        }
    }
    let message = report.first_failure().map_or(&report.build.log, |test| &test.outcome.message);
    if let Some(wanted) = expected.message.as_ref().filter(|wanted| !message.contains(*wanted)) {
        faults.push(format!("expected a message with \"{wanted}\""));
    }
    if faults.is_empty() { Standing::Met } else { Standing::Unmet(faults) }
}
