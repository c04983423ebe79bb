//! `juiz verify`.

use super::args::VerifyOptions;
use super::{Status, start_engine};
use crate::author::{self, Standing};
use crate::diagnostic::{Faults, Result};
use crate::engine::Engine;
use crate::judge::{self, Audience, Materials, Options, Runs, Submission};
use crate::package::{self, Examples};
use crate::problem::Problem;
use crate::render::verification::{self, Totals};
use crate::render::{self, Progress};
use crate::report::{Event, Obstacle};

pub fn verify(options: VerifyOptions) -> Result<Status> {
    let (mut engine, problems) = start_engine(&options.engine, |languages, cache| {
        let mut faults = Faults::default();
        let paths: Vec<_> = options
            .paths
            .iter()
            .filter_map(|path| faults.note(package::find(path)))
            .flatten()
            .collect();
        let load =
            |path: &std::path::PathBuf| package::load(path, Examples::Load, languages, cache);
        Ok(faults.finish(paths)?.iter().map(load).collect::<Vec<_>>())
    })?;
    engine.hide(problems.iter().flatten().flat_map(|problem| &problem.folders));
    let mut totals = Totals { packages: problems.len(), ..Totals::default() };
    let mut status = Status::Success;
    // One faulty package keeps no other from being verified.
    for problem in problems {
        let result = problem.and_then(|mut problem| {
            judge::settle_time_limit(&engine, &mut problem, judge::Measuring::Anew)?;
            verify_one(&engine, &problem, &options, &mut totals)
        });
        totals.unusable += usize::from(result.is_err());
        status = status.max(result.unwrap_or_else(|error| Status::of_error(&error)));
        render::print("\n")?;
    }
    render::print(&verification::summary(&totals, status == Status::Success))?;
    Ok(status)
}

fn verify_one(
    engine: &Engine,
    problem: &Problem,
    options: &VerifyOptions,
    totals: &mut Totals,
) -> Result<Status> {
    render::print(&verification::heading(problem))?;
    let progress = Progress::start("building the package's programs, and checking its inputs");
    let materials = Materials::new(engine, problem);
    let mut status = Status::Success;
    for (test, reason) in author::invalid_inputs(&materials)? {
        progress.aside(|| render::print(&verification::invalid_input(&test, &reason)))?;
        totals.unmet += 1;
        status = Status::FellShort;
    }
    let examples = &problem.examples;
    let submissions: Vec<_> = examples.iter().map(Submission::of).collect();
    let name_width = examples.iter().map(|example| example.name.chars().count()).max().unwrap_or(0);
    let mut printed = Ok(());
    judge::judge(
        &materials,
        &submissions,
        &Options {
            runs: Runs::all_if(options.all),
            audience: Audience::Setter,
            ..Options::default()
        },
        &mut |event| {
            progress.show(&event);
            let Event::Finished(index, report) = event else { return };
            let standing = author::standing(&examples[index].expected, &report);
            let (count, own_status) = match standing {
                Standing::Met => (&mut totals.met, Status::Success),
                Standing::Skipped => (
                    &mut totals.skipped,
                    if options.strict { Status::FellShort } else { Status::Success },
                ),
                Standing::Unmet(_) if report.has_judge_error() => {
                    (&mut totals.unmet, Status::JudgeFailed)
                }
                Standing::Unmet(_) if report.obstacle == Some(Obstacle::Unusable) => {
                    (&mut totals.unmet, Status::BadInput)
                }
                Standing::Unmet(_) => (&mut totals.unmet, Status::FellShort),
            };
            *count += 1;
            status = status.max(own_status);
            if printed.is_ok() {
                printed = progress
                    .aside(|| render::print(&verification::row(&report, &standing, name_width)));
            }
        },
    )?;
    Ok(printed.map(|()| status)?)
}
