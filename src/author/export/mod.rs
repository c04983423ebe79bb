//! Writes a problem as a package of another format, and lists what that format cannot hold.

mod destination;
mod examples;
mod groups;
mod kattis;
mod losses;
mod names;
mod native;
mod statements;
mod writer;

pub use destination::Destination;
pub use losses::{Loss, Severity};

use crate::base::diagnostic::{Diagnostic, Error, Result};
use crate::base::files::SourceFile;
use crate::base::text::decimal;
use crate::engine::Engine;
use crate::formats::{self, Examples};
use crate::judge::PreparedProblem;
use crate::model::{Answer, Probe, ProbeKind, Problem};
use losses::Losses;
use std::collections::BTreeMap;
use writer::Writer;

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
pub enum Format {
    /// The Kattis problem package format, version 2025-09
    Kattis,
    /// Its legacy version, for problemtools and DOMjudge
    KattisLegacy,
    /// problem.toml
    Juiz,
}

pub struct Exported {
    pub tests: usize,
    pub submissions: usize,
    /// The most severe first.
    pub losses: Vec<Loss>,
}

/// An export that is under way.
struct ExportJob<'a> {
    engine: &'a Engine,
    format: Format,
    problem: &'a Problem,
    prepared: PreparedProblem<'a>,
    out: Writer,
    losses: Losses,
    /// True if results may differ so much that the example submissions must be judged again.
    has_other_rules: bool,
}

pub fn export(
    engine: &Engine,
    problem: &Problem,
    format: Format,
    destination: Destination,
) -> Result<Exported> {
    problem.check_has_every_test()?;
    let mut job = ExportJob {
        engine,
        format,
        problem,
        prepared: PreparedProblem::new(engine, problem),
        out: Writer::new(destination.draft()),
        losses: Losses::default(),
        has_other_rules: false,
    };
    // The data is made in parallel now, so that the writers find it ready.
    let made = engine.map(problem.tests.len(), |test| job.prepared.data(test).map(drop));
    made.into_iter().collect::<Result<()>>()?;
    for remark in &problem.remarks {
        job.losses.add(Severity::Nothing, remark.clone());
    }
    match format {
        Format::Kattis | Format::KattisLegacy => kattis::write(&mut job, &destination)?,
        Format::Juiz => native::write(&mut job)?,
    }
    let copy = job.read_back(Examples::Load)?;
    job.compare_with(&copy);
    destination.publish()?;
    let losses = job.losses.finish();
    Ok(Exported { tests: copy.tests.len(), submissions: copy.examples.len(), losses })
}

/// Returns one file for each name. Of two with the same name, the later is the one that is built.
fn distinct_files<'a>(files: impl IntoIterator<Item = &'a SourceFile>) -> Vec<SourceFile> {
    let files: BTreeMap<_, _> = files.into_iter().map(|file| (&file.name, file)).collect();
    files.into_values().cloned().collect()
}

/// Returns the folder that both formats keep such a probe in.
fn probe_folder(probe: &Probe) -> &'static str {
    match probe.kind {
        ProbeKind::InvalidInput => "invalid_input",
        ProbeKind::Output(_, true) => "valid_output",
        ProbeKind::Output(_, false) => "invalid_output",
    }
}

impl ExportJob<'_> {
    fn is_legacy(&self) -> bool {
        self.format == Format::KattisLegacy
    }

    /// Lists a loss after which the example submissions may get other results.
    fn lose_rule(&mut self, severity: Severity, text: impl Into<String>, name: &str) {
        self.losses.name(severity, text, name);
        self.has_other_rules = true;
    }

    /// Writes a probe as files with the same stem, as both formats store it.
    fn write_probe(&self, probe: &Probe, stem: &str, raw: bool) -> Result<()> {
        self.out.data(&format!("{stem}.in"), &self.prepared.input(&probe.test)?, raw)?;
        if let (ProbeKind::Output(output, _), Answer::Given(answer)) =
            (&probe.kind, &probe.test.answer)
        {
            self.out.data(&format!("{stem}.ans"), answer, raw)?;
            self.out.data(&format!("{stem}.out"), output, true)?;
        }
        Ok(())
    }

    fn read_back(&self, examples: Examples) -> Result<Problem> {
        let Engine { languages, cache, .. } = self.engine;
        formats::load(self.out.root(), examples, languages, cache).map_err(|error| {
            let log = error.relocated(self.out.root(), "FOLDER".as_ref()).to_string();
            let remedy = "nothing was written; change what these faults point to";
            let fault = Diagnostic::new("juiz cannot read its own export of this package", remedy);
            Error::Judge(fault.with_log(log).into())
        })
    }

    /// Lists the losses that show only once the export has been loaded.
    fn compare_with(&mut self, copy: &Problem) {
        let (before, after) =
            (self.problem.score_tree.root.max_score, copy.score_tree.root.max_score);
        if (before - after).abs() > 1e-6 && before.is_finite() {
            let after = if after.is_finite() { decimal(after, 6) } else { "unbounded".into() };
            let before = decimal(before, 6);
            self.losses.add(Severity::Score, format!("the top score is {after}, and was {before}"));
        }
        let python = self.engine.languages.get("python");
        let takes_python = python.is_ok_and(|python| python.is_among(&copy.languages));
        if takes_python && self.problem.linking.has_stock_runtime != copy.linking.has_stock_runtime
        {
            let text = "Python keeps its own, low limit on recursion only in a Kattis package";
            self.losses.add(Severity::Running, text);
        }
        if self.problem.allow_processes && !copy.allow_processes {
            let text = "`allow_processes`: whether a submission may start one is up to the judge";
            self.losses.add(Severity::Verdict, text);
        }
    }
}
