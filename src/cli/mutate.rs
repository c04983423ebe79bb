//! `juiz mutate`.

use super::args::EngineOptions;
use super::{Status, load_problem};
use crate::author::mutate::{self, Mutation, Settings, display};
use crate::base::diagnostic::{Diagnostic, Result};
use crate::base::lock;
use crate::formats::Examples;
use crate::judge::{self, Measuring};
use crate::output::{self, Progress};
use clap::value_parser;
use std::path::PathBuf;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

/// What is kept of the budget for printing, and for ending what still runs.
const CLOSING_TIME: Duration = Duration::from_secs(5);
const LONGEST: Duration = Duration::from_secs(365 * 24 * 60 * 60);
const PROGRESS_EVERY: Duration = Duration::from_millis(100);

pub const STATUSES: &str = "\
Exit status:
  0  No edit was proved wrong
  1  The tests accept an edit that was proved wrong
  2  Bad usage, a bad package, or no accepted solution to edit
  3  The judge failed";

#[derive(clap::Args)]
pub struct MutateOptions {
    /// The package: a folder or a zip
    problem: PathBuf,
    /// Add the inputs that were found as tests
    #[arg(long)]
    save: bool,
    /// Print one JSON object, and nothing else
    #[arg(long)]
    json: bool,
    /// End within this long
    #[arg(long, value_name = "N", default_value = "120", value_parser = super::stress::seconds)]
    seconds: Duration,
    /// Try only this many edits, the likeliest faults first [default: all]
    #[arg(long, value_name = "N", value_parser = value_parser!(u32).range(1..))]
    edits: Option<u32>,
    /// Make this many inputs for each edit that the tests accept
    #[arg(long, value_name = "N", default_value = "1000")]
    cases: u32,
    /// A program that takes a seed and prints one input [default: the package's generators]
    #[arg(long, value_name = "FILE")]
    generator: Option<PathBuf>,
    /// What the generator is given after the seed
    #[arg(last = true, value_name = "ARGUMENT")]
    args: Vec<String>,
    #[command(flatten)]
    engine: EngineOptions,
}

pub fn mutate(options: MutateOptions) -> Result<Status> {
    let (start, budget) = (Instant::now(), options.seconds.min(LONGEST));
    let deadline = start + budget - CLOSING_TIME.min(budget / 10);
    let (saves, is_json) = (options.save, options.json);
    let shared = Arc::new(Mutex::new(Mutation::default()));
    // The work has a thread of its own, which is left behind at the deadline. Its builds and runs
    // are then ended with all sandboxes, when this command returns.
    let (sender, receiver) = mpsc::channel();
    let mutation = shared.clone();
    std::thread::Builder::new().spawn(move || sender.send(work(options, deadline, &mutation)))?;
    let progress = Progress::start("reading the package");
    let ended = loop {
        let left = deadline.saturating_duration_since(Instant::now());
        match receiver.recv_timeout(left.min(PROGRESS_EVERY)) {
            Err(RecvTimeoutError::Timeout) if !left.is_zero() => {
                progress.say(|| display::progress(&lock(&shared)));
            }
            ended => break ended.unwrap_or(Ok(())),
        }
    };
    drop(progress);
    let mut mutation = lock(&shared).take();
    mutation.has_failed = ended.is_err();
    let saved = if saves { mutate::keep_the_rest(&mut mutation) } else { Ok(()) };
    let is_proved = mutation.counts().proved > 0;
    // What was proved before an error is still worth having.
    if ended.is_ok() || is_proved {
        match is_json {
            true => output::print_json(&mutation.to_json())?,
            false => output::print(&display::report(&mutation, start.elapsed(), saves))?,
        }
    }
    ended.and(saved)?;
    Ok(if is_proved { Status::FellShort } else { Status::Success })
}

fn work(options: MutateOptions, deadline: Instant, mutation: &Mutex<Mutation>) -> Result<()> {
    let MutateOptions { generator, args, .. } = options;
    if let Some(path) = &generator {
        path.metadata().map_err(|error| Diagnostic::unreadable(path, &error))?;
    }
    let (mut engine, mut problem) =
        load_problem(&options.problem, Examples::Load, &options.engine)?;
    problem.check_has_every_test()?;
    engine.hide(&generator);
    lock(mutation).problem.clone_from(&problem.name);
    lock(mutation).stage = "measuring the time limit";
    if let Some(source) = judge::derive_time_limit(&engine, &mut problem, Measuring::Once)? {
        output::print_error(&format!("note: {source}\n"));
    }
    let most_edits = options.edits.map_or(usize::MAX, |most| most as usize);
    let (cases, saves) = (options.cases as usize, options.save);
    let settings = Settings { deadline, most_edits, cases, generator, args, saves };
    mutate::run(&engine, problem, &settings, mutation)
}
