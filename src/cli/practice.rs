//! What `run` and `stress` share for a contestant: a source with no package, and flags in place of
//! a package's settings.

use super::args::EngineOptions;
use super::{Status, derive_time_limit, start_engine};
use crate::base::diagnostic::{Diagnostic, Error, Result};
use crate::base::files::{self, Content};
use crate::base::text;
use crate::build::RunLimits;
use crate::engine::Engine;
use crate::formats::{self, Bytes, Given, Seconds};
use crate::judge::PreparedProblem;
use crate::judge::run::{Played, play};
use crate::language::Languages;
use crate::model::{Answer, Comparison, Problem, Protocol, Tokens, Tolerance, Tool, Wiring};
use crate::output::style::{BAD, FAINT, paint};
use crate::output::{self, Progress};
use serde::de::value::{Error as ValueError, StrDeserializer};
use std::io::{self, IsTerminal};
use std::os::fd::AsFd;
use std::path::{Path, PathBuf};
use std::time::Duration;

/// The wall time limit while a person types.
const PLAYING_TIME: Duration = Duration::from_secs(24 * 3600);

#[derive(clap::Args)]
#[command(next_help_heading = "In place of the package's settings")]
pub struct Overrides {
    /// CPU time on one test: 2, 2s or 500ms [default: 1s]
    #[arg(long, value_name = "TIME", value_parser = quantity::<Seconds>)]
    time_limit: Option<Seconds>,
    /// Memory: 512, 512MiB or 1GiB [default: 256MiB]
    #[arg(long, value_name = "SIZE", value_parser = memory)]
    memory_limit: Option<Bytes>,
    /// The absolute or relative error allowed in numbers, such as 1e-6
    #[arg(long, value_name = "ERROR", value_parser = tolerance)]
    #[arg(conflicts_with_all = ["checker", "interactor"])]
    tolerance: Option<f64>,
    /// A program that judges each output, as testlib's or Kattis's do
    #[arg(long, value_name = "FILE")]
    checker: Option<PathBuf>,
    /// A program that talks to the submission, as testlib's or Kattis's do
    #[arg(long, value_name = "FILE")]
    interactor: Option<PathBuf>,
}

/// Reads it as `problem.toml` does.
fn quantity<T: for<'a> serde::Deserialize<'a>>(text: &str) -> std::result::Result<T, String> {
    let parsed = T::deserialize(StrDeserializer::<ValueError>::new(text));
    parsed.map_err(|error| error.to_string().replace('\n', "; "))
}

fn memory(text: &str) -> std::result::Result<Bytes, String> {
    match quantity(text)? {
        Bytes(..formats::MIN_MEMORY_BYTES) => Err("no program starts in less than 4MiB".into()),
        size => Ok(size),
    }
}

fn tolerance(text: &str) -> std::result::Result<f64, &'static str> {
    let error = text.parse().ok().filter(|error| (0.0..1.0).contains(error));
    error.ok_or("write a number from 0 to below 1, such as 1e-6")
}

impl Overrides {
    pub fn programs(&self) -> impl Iterator<Item = &PathBuf> {
        self.checker.iter().chain(&self.interactor)
    }

    pub fn are_given(&self) -> bool {
        let has_limits = self.time_limit.is_some() || self.memory_limit.is_some();
        has_limits || self.tolerance.is_some() || self.programs().count() > 0
    }

    fn apply(&self, problem: &mut Problem, languages: &Languages) -> Result<()> {
        if let Some(Seconds(time)) = self.time_limit {
            (problem.limits.time, problem.timing.is_derived) = (time, false);
        }
        if let Some(Bytes(memory)) = self.memory_limit {
            problem.limits.memory_bytes = memory;
        }
        if let Some(error) = self.tolerance {
            set_tolerance(problem, error)?;
        }
        let [checker, interactor] =
            [(&self.checker, &problem.checker), (&self.interactor, &problem.interactor)].map(
                |(path, own)| {
                    path.as_ref().map(|it| tool(it, own, &problem.root, languages)).transpose()
                },
            );
        if let Some(interactor) = interactor? {
            // Only testlib's interactors leave anything for a checker.
            problem.checker.take_if(|_| {
                problem.interactor.is_none() || interactor.protocol != Protocol::Testlib
            });
            problem.wiring =
                Wiring { input_file: None, output_file: None, ..problem.wiring.clone() };
            (problem.interactor, problem.lacks_interactor) = (Some(interactor), false);
        }
        if let Some(checker) = checker? {
            if problem.interactor.as_ref().is_some_and(|it| it.protocol != Protocol::Testlib) {
                let message = "the interactor decides each test, so this checker would never run";
                return Err(Error::in_file(&checker.sources.origin, message, "leave it out"));
            }
            (problem.checker, problem.probes_checker) = (Some(checker), false);
        }
        Ok(())
    }
}

fn set_tolerance(problem: &mut Problem, error: f64) -> Result<()> {
    let has_jury = problem.checker.is_some() || problem.interactor.is_some();
    let tests = problem.tests.iter_mut().map(|test| &mut test.comparison);
    for comparison in tests.chain([&mut problem.comparison]) {
        let tokens = match *comparison {
            Comparison::Tokens(tokens) if !has_jury => tokens,
            Comparison::Exact if !has_jury => Tokens::default(),
            _ => {
                let message = "this problem does not compare outputs token by token, so --tolerance would change nothing";
                return Err(Diagnostic::new(message, "leave it out, or give a --checker").into());
            }
        };
        let tolerance = Some(Tolerance::both(error));
        *comparison = Comparison::Tokens(Tokens { tolerance, ..tokens });
    }
    Ok(())
}

fn tool(path: &Path, own: &Option<Tool>, root: &Path, languages: &Languages) -> Result<Tool> {
    let sources = formats::program_at(path, root, languages)?;
    Ok(match own {
        Some(Tool { protocol: Protocol::Cms, .. }) => formats::tool(sources, Protocol::Cms),
        _ => formats::undeclared_tool(sources),
    })
}

/// The problem and the submissions that a command's paths name.
pub struct Paths {
    pub problem: PathBuf,
    pub submissions: Vec<PathBuf>,
}

impl Paths {
    /// If the first path is a source, it is a submission too, and the problem is its folder.
    pub fn of(first: &Path, rest: &[PathBuf]) -> Result<Self> {
        let is_package = files::is_archive(&first.to_string_lossy())
            || files::PACKAGE_SPECS.iter().any(|spec| first.ends_with(spec));
        if !rest.is_empty() && (is_package || !first.is_file()) {
            return Ok(Self { problem: first.into(), submissions: rest.into() });
        }
        if is_package || first.is_dir() {
            let remedy = "add a source after it, or give only the source if it is in that folder";
            return Err(Error::in_file(first, "there is no submission to judge on this", remedy));
        }
        let languages = Languages::load()?;
        if let Some(other) = rest.iter().find(|path| !languages.know(&path.to_string_lossy())) {
            let (message, remedy) =
                if other.is_file() && !files::is_archive(&other.to_string_lossy()) {
                    ("it is no source", "give a test with --input FILE")
                } else {
                    (
                        "it comes after a source",
                        "give the problem's folder or zip first, and the submission after it",
                    )
                };
            return Err(Error::in_file(other, message, remedy));
        }
        let folder = first.parent().filter(|folder| *folder != Path::new(""));
        let submissions = [first.into()].into_iter().chain(rest.iter().cloned()).collect();
        Ok(Self { problem: folder.unwrap_or(Path::new(".")).into(), submissions })
    }

    /// The submission, if it is a source that lies in the problem's own folder.
    pub fn source_beside(&self) -> Option<&Path> {
        let is_beside = |path: &&PathBuf| {
            files::resolved(&path.with_file_name(".")) == files::resolved(&self.problem)
        };
        let is_source =
            |path: &&PathBuf| !path.is_dir() && !files::is_archive(&path.to_string_lossy());
        let all_are = self.submissions.iter().all(|path| is_beside(&path) && is_source(&path));
        if all_are { self.submissions.first().map(PathBuf::as_path) } else { None }
    }
}

/// What a command has besides a problem's own files.
pub struct Extras<'a> {
    pub overrides: &'a Overrides,
    pub language: Option<&'a str>,
    /// True if the inputs come from a flag, a generator or a person.
    pub has_inputs: bool,
    /// Hidden from sandboxes, as the problem and the submissions are.
    pub secrets: Vec<&'a PathBuf>,
}

/// Starts the engine on the problem, with the flags in place of its settings.
pub fn open(paths: &Paths, extras: Extras, options: &EngineOptions) -> Result<(Engine, Problem)> {
    let Extras { overrides, language, has_inputs, secrets } = extras;
    let given = Given {
        source: paths.source_beside(),
        has_jury: overrides.programs().count() > 0,
        has_interactor: overrides.interactor.is_some(),
        has_inputs,
    };
    if let Some(source) = given.source {
        source.metadata().map_err(|error| Diagnostic::unreadable(source, &error))?;
    }
    let (mut engine, mut problem) = start_engine(options, |languages, cache| {
        language.map(|id| languages.get(id)).transpose()?;
        let mut problem = formats::load_given(&paths.problem, &given, languages, cache)?;
        overrides.apply(&mut problem, languages)?;
        Ok(problem)
    })?;
    engine.hide(problem.folders.iter().chain(&paths.submissions).chain(overrides.programs()));
    engine.hide(secrets);
    for note in &problem.notes {
        output::print_error(&format!("note: {}\n", text::one_line(note)));
    }
    output::print_error(&output::diagnostic::warnings(&problem.defects));
    derive_time_limit(&engine, &mut problem)?;
    Ok((engine, problem))
}

/// If there is a checker and not one answer, then it is a checker that needs none.
pub fn check_without_answers(problem: &mut Problem) {
    let has_answers = problem.tests.iter().any(|test| !matches!(test.answer, Answer::Any));
    if problem.checker.is_some() && problem.reference.is_none() && !has_answers {
        for test in &mut problem.tests {
            (test.answer, test.is_unanswered) = (Answer::Given(Content::empty()), false);
        }
    }
}

/// Runs the submission with a person for its interactor. There is no verdict.
pub fn play_the_judge(prepared: &PreparedProblem, submission: &Path) -> Result<Status> {
    let progress = Progress::start("building");
    let built = prepared.build(&*prepared.load_path(submission)?, &prepared.variants[0])?;
    drop(progress);
    let Some(program) = built.program else {
        output::print(&format!("{}\n{}\n", built.log, paint(BAD.bold(), "CE (compile error)")))?;
        return Ok(Status::FellShort);
    };
    let note = |text: &str| output::print_error(&(paint(FAINT, text) + "\n"));
    note("You are the judge: type what the program should read. Ctrl-D ends its input.");
    let problem = prepared.problem;
    let own = RunLimits::under(problem.limits_for(&program.language), problem.allow_processes);
    let mut flush = program.language.flush.as_ref().filter(|_| io::stdin().is_terminal());
    let mut show = |played: Played| {
        match played {
            Played::Output(bytes) => output::print(&text::printable(bytes))?,
            Played::Stderr(bytes) => output::print_error(&paint(FAINT, program.readable(bytes))),
            Played::Silence => {
                if let Some(flush) = flush.take() {
                    note(&format!("It waits for more. If it should have printed first, {flush}."));
                }
            }
        }
        Ok(())
    };
    let keyboard = io::stdin().as_fd().try_clone_to_owned()?.into();
    let run_limits = RunLimits { wall: PLAYING_TIME, ..own };
    let failure = prepared.engine.pool.with_sandboxes(|sandboxes| {
        play(&program, run_limits, sandboxes.sandbox(), keyboard, &mut show)
    })??;
    let Some(failure) = failure else {
        note("The program has ended. Whether it was right is for you to say.");
        return Ok(Status::Success);
    };
    output::print_error(&(paint(BAD.bold(), format!("The program failed: {failure}")) + "\n"));
    Ok(Status::FellShort)
}
