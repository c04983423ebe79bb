//! Builds a submission's report, once and whole.

use super::intake::{Loaded, Unjudged};
use super::job::Job;
use super::score::{Score, Tally, TreeIndex};
use super::{JudgeRequest, Options, PreparedProblem, aggregator, explaining};
use crate::base::diagnostic::{Diagnostic, Error, Result};
use crate::model::report::{BuildReport, NotJudged, Outcome, Report, TestReport, Verdict};
use crate::model::{Goal, Test};

/// The report on a finished job. An `Err` is a fault of the package.
pub fn judged(
    prepared: &PreparedProblem,
    index: &TreeIndex,
    request: &JudgeRequest,
    options: &Options,
    job: Job,
) -> Result<Report> {
    let (language, files) = match &job.work {
        Loaded::Sources(sources) => (Some(sources.language.id.clone()), sources.judged_files()),
        Loaded::Outputs(outputs) => (None, outputs.judged_files()),
    };
    if let Some(error) = job.build_error().cloned() {
        let reason = Unjudged::Refused { why: NotJudged::Unusable, error, language };
        return Ok(Report { files, ..unjudged(prepared, index, request, reason) });
    }
    let (build, fails_to_compile) = (job.build_report(), job.fails_to_compile());
    let Job { mut tally, error, work, .. } = job;
    error.map_or(Ok(()), Err)?;
    let (score, error) = if fails_to_compile {
        (Score { verdict: Verdict::CompileError, ..tally.zero() }, None)
    } else {
        // An aggregator that does not compile is the package's fault, and no judge error.
        prepared.grader()?;
        let run = |args: &[String], members: &[_]| {
            aggregator::run(prepared, args, members).unwrap_or_else(|error| Err(error.to_string()))
        };
        let absent = prepared.problem.absent_tests.as_ref().filter(|_| request.only.is_none());
        let score = tally.score(&run).and_then(|score| match absent {
            Some(Diagnostic { message, remedy, .. }) if score.verdict == Verdict::Accepted => {
                Err(format!("it passes the samples, but {message}; {remedy}"))
            }
            _ => Ok(score),
        });
        match score {
            Ok(score) => (score, None),
            Err(fault) => (Score { verdict: Verdict::JudgeError, ..tally.zero() }, Some(fault)),
        }
    };
    let has_failed = !build.ok || score.verdict.is_failure();
    let mut bug_warnings = Vec::new();
    if let (Loaded::Sources(sources), true) = (&work, build.ok && has_failed) {
        bug_warnings =
            explaining::bug_warnings(sources, build.public_log.as_ref().unwrap_or(&build.log));
        if options.finds_crashes {
            explaining::find_crashes(prepared, sources, &mut tally.outcomes);
        }
    }
    let advice = match work {
        _ if !has_failed => None,
        Loaded::Sources(sources) => sources.advice(prepared.problem).or_else(|| {
            explaining::advice(prepared.problem, &sources, &build.log, &tally.outcomes)
        }),
        Loaded::Outputs(outputs) => outputs.advice(),
    };
    Ok(Report {
        language,
        files,
        build,
        advice,
        bug_warnings,
        error,
        ..scored(prepared, request, score, tally.outcomes)
    })
}

/// The report on a submission that was not built.
pub fn unjudged(
    prepared: &PreparedProblem,
    index: &TreeIndex,
    request: &JudgeRequest,
    reason: Unjudged,
) -> Report {
    let mut tally = Tally::new(index);
    (0..index.tests()).for_each(|_| tally.push(Outcome::default()));
    let score = tally.zero();
    match reason {
        Unjudged::Missing(missing) => Report {
            verdict: Some(Verdict::CompileError),
            missing_file: Some(missing.name),
            build: BuildReport { ok: false, log: missing.advice, public_log: None },
            ..scored(prepared, request, score, tally.outcomes)
        },
        Unjudged::Refused { why, error, language } => {
            let is_own_fault = matches!(error, Error::Judge(_));
            Report {
                verdict: is_own_fault.then_some(Verdict::JudgeError),
                not_judged: (!is_own_fault).then_some(why),
                language,
                error: Some(error.to_string()),
                ..scored(prepared, request, Score { groups: Vec::new(), ..score }, Vec::new())
            }
        }
    }
}

fn scored(
    prepared: &PreparedProblem,
    request: &JudgeRequest,
    score: Score,
    outcomes: Vec<Outcome>,
) -> Report {
    let problem = prepared.problem;
    let test_report = |(test, outcome): (&Test, _)| TestReport {
        name: test.name.clone(),
        visibility: test.visibility,
        outcome,
    };
    Report {
        verdict: Some(score.verdict),
        graded_verdict: score.graded_verdict,
        score: score.score,
        max_score: score.max_score,
        measure_name: problem.measure.as_ref().map(|measure| measure.name.clone()),
        lower_is_better: problem.score_tree.goal == Goal::Fewest,
        groups: score.groups,
        unchecked: !outcomes.is_empty() && outcomes.iter().all(Outcome::is_unchecked),
        tests: problem.tests.iter().zip(outcomes).map(test_report).collect(),
        ..Report::blank(
            problem.name.clone(),
            request.name.clone(),
            prepared.engine.pool.isolation(),
        )
    }
}
