//! `juiz statement`.

use super::args::EngineOptions;
use super::{Status, outputs, start_engine};
use crate::base::diagnostic::{Diagnostic, Error, Faults, Result};
use crate::base::files;
use crate::base::text::{letter, one_line};
use crate::engine::Engine;
use crate::formats::{self, Examples};
use crate::judge::{self, PreparedProblem};
use crate::model::{Markup, Problem};
use crate::output::{self, Progress};
use crate::statement::booklet::{Booklet, Entry};
use crate::statement::{self, Options, StatementPage, printing};
use std::fs;
use std::path::{Path, PathBuf};

#[derive(clap::Args)]
pub struct StatementOptions {
    /// A package, as a folder or a zip; or a folder of packages, for a booklet
    path: PathBuf,
    /// The statement's language, such as pt [default: the main statement's]
    #[arg(long, value_name = "CODE")]
    language: Option<String>,
    /// Write it here: as PDF if the name ends in .pdf, and else as HTML [default: standard output]
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    #[command(flatten)]
    engine: EngineOptions,
}

pub fn statement(options: StatementOptions) -> Result<Status> {
    let mut paths = formats::find(&options.path)?;
    let mut booklet = None;
    if paths != [options.path.clone()] {
        booklet = Some(Booklet::of_folder(&options.path, &mut paths)?);
    }
    let (mut engine, mut problems) = start_engine(&options.engine, |languages, cache| {
        let mut faults = Faults::default();
        let load = |path: &PathBuf| formats::load(path, Examples::StatementOnly, languages, cache);
        let problems: Vec<_> = paths.iter().filter_map(|path| faults.note(load(path))).collect();
        faults.finish(problems)
    })?;
    engine.hide(problems.iter().flat_map(|problem| &problem.folders));
    let (file, language) = (options.output.as_deref(), options.language.as_deref());
    if let Some(path) = file.filter(|path| holds_other_work(path, &problems)) {
        let remedy = "name a new file, such as statement.html";
        return Err(Error::in_file(path, "the page would overwrite this file", remedy));
    }
    let is_pdf = file.is_some_and(|path| extension(path) == "pdf");
    let document = match booklet {
        Some(booklet) => fill(booklet, &engine, &mut problems, &paths, language)?.document(),
        None => {
            let own = statement::candidates(&problems[0], language).ok().map(|all| all[0]);
            if let Some((own, path)) =
                own.filter(|own| is_pdf && own.markup == Markup::Pdf).zip(file)
            {
                problems[0].check_is_inside(&own.path)?;
                return write(path, &files::read(&own.path, files::caps::STATEMENT_PDF_BYTES)?);
            }
            let wanted = Options { language, ..Options::default() };
            render(&engine, &mut problems[0], &paths[0], wanted)?.0.document()
        }
    };
    match file {
        None => Ok(output::print(&document).map(|()| Status::Success)?),
        Some(path) if is_pdf => {
            let scratch =
                tempfile::Builder::new().prefix("juiz-print").tempdir_in(path.with_file_name("."));
            let scratch = scratch.map_err(|error| outputs::unwritable(&error).in_file(path))?;
            let _progress = Progress::start("printing");
            write(path, &printing::to_pdf(&engine, &document, scratch.path())?)
        }
        Some(path) => write(path, document.as_bytes()),
    }
}

fn fill(
    mut booklet: Booklet,
    engine: &Engine,
    problems: &mut [Problem],
    paths: &[PathBuf],
    language: Option<&str>,
) -> Result<Booklet> {
    let has_it = |problem: &Problem| statement::candidates(problem, language).is_ok();
    let (is_used, mut faults) = (problems.iter().any(has_it), Faults::default());
    for (place, (problem, path)) in problems.iter_mut().zip(paths).enumerate() {
        let letter = letter(place);
        let mut options = Options { language, letter: Some(&letter), ..Options::default() };
        if let Some(code) = language.filter(|_| is_used && !has_it(problem)) {
            let mut warning =
                statement::why_passed_over(problem, code).cloned().unwrap_or_else(|| {
                    Diagnostic::new(format!("it has no statement in `{code}`"), "translate it")
                        .in_file(path)
                });
            warning.message += "; the main one is used";
            output::print_error(&output::diagnostic::warnings(&[warning]));
            options.language = None;
        }
        if let Some((page, options)) = faults.note(render(engine, problem, path, options)) {
            booklet.entries.push(Entry::new(problem, options, page));
        }
    }
    faults.finish(booklet)
}

/// Prints the page's warnings, and fails if it has faults. No submission is run: a time limit that
/// has to be measured is shown only if it already has been.
fn render<'a>(
    engine: &Engine,
    problem: &mut Problem,
    path: &Path,
    options: Options<'a>,
) -> Result<(StatementPage, Options<'a>)> {
    let options =
        Options { lacks_time_limit: !judge::recall_time_limit(engine, problem), ..options };
    let located = |error: Error| {
        if path.is_file() && files::is_archive(&path.to_string_lossy()) {
            error.relocated(&problem.root, path)
        } else {
            error
        }
    };
    let page =
        statement::render(&PreparedProblem::new(engine, problem), options).map_err(located)?;
    if !page.faults.is_empty() {
        return Err(located(Error::Input(page.faults)));
    }
    output::print_error(&output::diagnostic::warnings(
        located(Error::Input(page.warnings.clone())).diagnostics(),
    ));
    if options.lacks_time_limit {
        output::print_error(&format!(
            "note: {} gives no time limit, so none is shown; `juiz verify` measures one\n",
            one_line(&problem.name)
        ));
    }
    Ok((page, options))
}

fn write(path: &Path, contents: &[u8]) -> Result<Status> {
    fs::write(path, contents).map_err(|error| outputs::unwritable(&error).in_file(path))?;
    Ok(Status::Success)
}

fn extension(path: &Path) -> String {
    files::split_extension(&path.to_string_lossy()).1
}

/// True if the file must be kept. A page may replace only an earlier page made by juiz, or an HTML
/// or PDF file outside the packages.
fn holds_other_work(path: &Path, problems: &[Problem]) -> bool {
    if !fs::metadata(path).is_ok_and(|found| found.is_file() && found.len() > 0) {
        return false;
    }
    let real = files::resolved(path);
    let mut folders = problems.iter().flat_map(|problem| &problem.folders);
    let is_document = ["html", "pdf"].contains(&&*extension(&real));
    !statement::is_own_page(path) && (!is_document || folders.any(|own| real.starts_with(own)))
}
