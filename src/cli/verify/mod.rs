//! `juiz verify`.

mod targets;

use super::args::VerifyOptions;
use super::outputs::{Outputs, unwritable};
use super::{Status, start_engine};
use crate::author::verification::display::{self as display, ExampleTable};
use crate::author::verification::{self, Level, Settings, Step, Verification};
use crate::base::diagnostic::Result;
use crate::base::files;
use crate::engine::Engine;
use crate::judge::{self, Measuring, PreparedProblem};
use crate::output::{self, Progress};
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use targets::Target;

pub fn verify(options: VerifyOptions) -> Result<Status> {
    let (mut engine, packages) = start_engine(&options.engine, |languages, cache| {
        targets::load(&options.paths, languages, cache)
    })?;
    let folders = packages.iter().flat_map(|Target { problem, path, chosen }| {
        problem.iter().flat_map(|problem| &problem.folders).chain([path]).chain(chosen)
    });
    if let Some(report) = &options.junit {
        check_target(report, folders.clone())?;
    }
    engine.hide(folders);
    let show = |text: &str| if options.json { Ok(()) } else { output::print(text) };
    let mut results = Vec::new();
    // A faulty package does not stop the others from being verified.
    for target in packages {
        let name =
            files::resolved(&target.path).file_name().unwrap_or_default().to_string_lossy().into();
        let mut result = Verification { problem: name, ..Verification::default() };
        if let Err(error) = verify_one(&engine, target, &options, &show, &mut result) {
            output::print_error(&output::diagnostic::error(&error));
            result.status = result.status.max(Level::of_error(&error));
            result.error = Some(error.to_string());
        }
        if options.json {
            output::print_json(&result)?;
        }
        show("\n")?;
        results.push(result);
    }
    show(&display::summary(&results))?;
    if let Some(path) = &options.junit {
        std::fs::write(path, display::junit(&results)?)
            .map_err(|error| unwritable(&error).in_file(path))?;
    }
    Ok(match results.iter().map(|result| result.status).max().unwrap_or_default() {
        Level::Skipped | Level::Ok | Level::Warning => Status::Success,
        Level::Failure => Status::FellShort,
        Level::BadPackage => Status::BadInput,
        Level::JudgeError => Status::JudgeFailed,
    })
}

/// Refuses to write the report over a package's file, unless that is an earlier report.
fn check_target<'a>(report: &Path, mut folders: impl Iterator<Item = &'a PathBuf>) -> Result<()> {
    let real = files::resolved(report);
    let is_report = || -> io::Result<bool> {
        let mut start = Vec::new();
        std::fs::File::open(report)?.take(100).read_to_end(&mut start)?;
        Ok(memchr::memmem::find(&start, b"<testsuites").is_some())
    };
    let is_input = report.is_file()
        && folders.any(|folder| real.starts_with(files::resolved(folder)))
        && !is_report().unwrap_or(false);
    Outputs::check(&[report], is_input.then_some(report).as_slice())
}

fn verify_one(
    engine: &Engine,
    Target { problem, chosen, .. }: Target,
    options: &VerifyOptions,
    show: &(dyn Fn(&str) -> io::Result<()> + Sync),
    result: &mut Verification,
) -> Result<()> {
    let (mut problem, is_whole) = (problem?, chosen.is_empty() && options.tests.is_empty());
    *result = Verification::of(&problem);
    // That is among the package's defects, and its examples are checked on the tests that it has.
    problem.absent_tests = None;
    let progress = Progress::start("measuring the time limit");
    if is_whole || !judge::recall_time_limit(engine, &mut problem) {
        result.notes.extend(judge::derive_time_limit(engine, &mut problem, Measuring::Anew)?);
    }
    if !chosen.is_empty() {
        targets::narrow(&mut problem, &chosen);
    }
    problem.select_tests(&options.tests)?;
    if !is_whole {
        result.notes.push("only what was named is checked, and not the rest of the package".into());
    }
    verification::instrument_validators(&mut problem);
    progress.aside(|| show(&display::heading(&problem, &result.notes)))?;
    let (table, mut rows, mut printed) = (ExampleTable::new(&problem), 0, Ok(()));
    let settings = Settings {
        is_strict: options.strict,
        runs_all: options.all,
        is_whole,
        checks_inputs: chosen.is_empty(),
    };
    result.run(&PreparedProblem::new(engine, &problem), &settings, &mut |step| {
        let text = match step {
            Step::Begun(work) => return progress.say(|| work.into()),
            Step::Judging(event) => return progress.show(event),
            Step::Checked(check) => display::check(check),
            Step::Judged(judged) => {
                rows += 1;
                let head = if rows == 1 { table.head() } else { String::new() };
                head + &table.row(judged) + if rows == problem.examples.len() { "\n" } else { "" }
            }
        };
        if printed.is_ok() {
            printed = progress.aside(|| show(&text));
        }
    })?;
    printed?;
    Ok(progress.aside(|| show(&display::catches(&result.catches)))?)
}
