//! Shows what `verify` found: one row for each example submission.

use super::style::{BAD, BOLD, FAINT, GOOD, PARTLY, paint};
use super::{failure, indent, report};
use crate::author::Standing;
use crate::problem::Problem;
use crate::report::Report;
use crate::text::{count, one_line, printable};

pub fn heading(problem: &Problem) -> String {
    let contents = format!(
        "({}, {})",
        count(problem.tests.len(), "test"),
        count(problem.examples.len(), "submission")
    );
    format!(
        "{}: {} {}\n",
        paint(BOLD, one_line(&problem.name)),
        one_line(&problem.title),
        paint(FAINT, contents)
    )
}

pub fn invalid_input(test: &str, reason: &str) -> String {
    format!(
        "  {}  the input of {} is not valid\n{}",
        paint(BAD.bold(), "FAIL"),
        one_line(test),
        indent(&printable(reason), 8)
    )
}

pub fn row(report: &Report, standing: &Standing, name_width: usize) -> String {
    let mark = match standing {
        Standing::Met => paint(GOOD, "ok  "),
        Standing::Unmet(_) => paint(BAD.bold(), "FAIL"),
        Standing::Skipped => paint(PARTLY, "skip"),
    };
    let result = match (report.verdict, standing) {
        (Some(verdict), _) => {
            let usage = report::usage(report.tests.iter().map(|test| &test.outcome));
            format!(
                "{:3}  {:>11}  {usage}",
                verdict.to_string(),
                report::score(report.score, report.max_score)
            )
        }
        (None, Standing::Skipped) => format!(
            "skipped: {}",
            one_line(
                report.error.as_deref().unwrap_or_default().lines().next().unwrap_or_default()
            )
        ),
        (None, _) => String::new(),
    };
    let mut text = format!("  {mark}  {:name_width$}  {result}", one_line(&report.submission))
        .trim_end()
        .to_owned()
        + "\n";
    if let Standing::Unmet(faults) = standing {
        let mut reasons: String =
            faults.iter().chain(&report.error).map(|fault| printable(fault) + "\n").collect();
        if !report.build.ok {
            reasons += &report::build_log(report);
        }
        reasons.extend(report.first_failure().map(failure::details));
        text += &indent(&reasons, 8);
    }
    text
}

#[derive(Default)]
pub struct Totals {
    pub packages: usize,
    pub unusable: usize,
    pub met: usize,
    pub unmet: usize,
    pub skipped: usize,
}

pub fn summary(totals: &Totals, is_good: bool) -> String {
    let mut parts = vec![format!("{} as expected", count(totals.met, "submission"))];
    parts.extend((totals.unmet > 0).then(|| count(totals.unmet, "failure")));
    parts.extend((totals.skipped > 0).then(|| format!("{} skipped", totals.skipped)));
    parts.extend(
        (totals.unusable > 0).then(|| format!("{} with errors", count(totals.unusable, "package"))),
    );
    paint(
        if is_good { GOOD } else { BAD }.bold(),
        format!("{}: {}", count(totals.packages, "package"), parts.join(", ")),
    ) + "\n"
}
