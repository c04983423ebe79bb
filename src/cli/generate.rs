//! `juiz generate`.

use super::args::EngineOptions;
use super::{Status, start_engine};
use crate::author::generate as author;
use crate::diagnostic::{Diagnostic, Faults, Result};
use crate::judge::Materials;
use crate::package::{self, Examples};
use crate::render::{self, Progress};
use std::fs::File;
use std::path::PathBuf;

pub const STATUSES: &str = "\
Exit status:
  0  Every generated file is up to date
  1  A validator refuses an input
  2  Bad usage, a bad package, or a generator or reference that fails
  3  The judge failed";

#[derive(clap::Args)]
pub struct GenerateOptions {
    /// The package: a folder with a problem.toml
    problem: PathBuf,
    #[command(flatten)]
    engine: EngineOptions,
}

pub fn generate(options: &GenerateOptions) -> Result<Status> {
    let folder = package::editable_folder(&options.problem)?;
    // Two runs at once would each take the other's files for a person's.
    let turn = File::open(&folder).map_err(|error| Diagnostic::unreadable(&folder, &error))?;
    let _ = turn.lock();
    let (mut engine, problem) = start_engine(&options.engine, |languages, cache| {
        package::load(&folder, Examples::ToGenerate, languages, cache)
    })?;
    engine.hide(&problem.folders);
    let progress = Progress::start("generating");
    let generation = author::generate(&Materials::new(&engine, &problem))?;
    drop(progress);
    render::print(&render::generation::generation(&generation, &problem.remarks))?;
    let mut faults = Faults::default();
    generation.faults.into_iter().for_each(|fault| faults.push(fault));
    faults.finish(if generation.refused.is_empty() { Status::Success } else { Status::FellShort })
}
