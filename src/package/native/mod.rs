//! The `problem.toml` format: its settings, and the order in which the rest is read.

mod checks;
mod examples;
mod groups;
mod inline;
mod presentation;
mod programs;
mod raw;
mod test_files;
mod units;

use super::Examples;
use crate::diagnostic::{Diagnostic, Faults, Result};
use crate::files::{self, Tree, caps};
use crate::language::Languages;
use crate::problem::{
    Comparison, Curve, Factors, Goal, Limits, Measure, Problem, Test, Tokens, Tolerance,
};
use crate::toml_file::{Parsed, TomlFile};
use raw::{Compare, Spec};
use std::ops::Range;
use std::path::Path;
use toml::Spanned;

pub const SPEC: &str = "problem.toml";
const MIN_MEMORY_BYTES: u64 = 4 << 20;

/// A package that is being read.
pub struct Loader<'a> {
    pub file: &'a TomlFile,
    pub tree: &'a Tree,
    pub languages: &'a Languages,
    pub faults: Faults,
    pub problem: Problem,
    /// Where the key that moves the example submissions is, if there is one.
    pub examples_key: Option<Range<usize>>,
    /// Where keys were left out for being at fault.
    dropped: Vec<Range<usize>>,
}

/// A test that is not yet in its place.
pub struct Draft {
    pub test: Test,
    pub group: Option<String>,
    pub points: Option<f64>,
    /// Where it, or its group's name, is written, if it is an inline test.
    pub span: Option<Range<usize>>,
}

pub fn load(folder: &Path, examples: Examples, languages: &Languages) -> Result<Problem> {
    let mut faults = Faults::default();
    // Example submissions are read only when they are judged, each within its own bounds.
    let tree = Tree::read(folder, caps::PACKAGE, &|name| name == examples::FOLDER, &mut faults)?;
    let spec = files::entry_named(folder, SPEC).unwrap_or_default();
    let file = match tree.file(&spec.file_name().unwrap_or_default().to_string_lossy()) {
        Some(path) => faults.note(TomlFile::read(path)),
        None => faults.note(Err(Diagnostic::new(
            "it is not a plain file in the package",
            "put the file itself here",
        )
        .in_file(folder.join(SPEC))
        .into())),
    };
    let Some(file) = file else { return faults.finish(Problem::default()) };
    load_parts(&file, &tree, examples, languages, faults)
}

fn load_parts(
    file: &TomlFile,
    tree: &Tree,
    examples: Examples,
    languages: &Languages,
    mut faults: Faults,
) -> Result<Problem> {
    let parsed = file.parse::<Spec>(&mut faults);
    let is_readable = parsed.is_some();
    let Parsed { value: spec, dropped } =
        parsed.unwrap_or(Parsed { value: Spec::default(), dropped: Vec::new() });
    let mut loader = Loader {
        file,
        tree,
        languages,
        faults,
        problem: Problem::default(),
        examples_key: None,
        dropped,
    };
    programs::load(&mut loader);
    if is_readable {
        loader.settings(&spec);
    }
    let mut drafts = test_files::load(&mut loader);
    if is_readable {
        examples::locate(&mut loader, spec.submissions.as_ref());
        inline::load(&mut loader, &spec, &mut drafts);
        if examples != Examples::ReferenceOnly {
            groups::arrange(&mut loader, &spec, drafts);
            checks::resolve_needs(&mut loader, &spec);
            presentation::load(&mut loader, &spec);
        }
        if examples == Examples::Load {
            examples::load(&mut loader);
        }
    }
    loader.faults.finish(loader.problem)
}

impl Loader<'_> {
    pub fn fault(
        &mut self,
        span: Range<usize>,
        message: impl Into<String>,
        remedy: impl Into<String>,
    ) {
        self.faults.push(self.file.fault(span, message, remedy));
    }

    pub fn file_fault(
        &mut self,
        name: impl AsRef<Path>,
        message: impl Into<String>,
        remedy: impl Into<String>,
    ) {
        self.faults.push(Diagnostic::new(message, remedy).in_file(self.tree.root.join(name)));
    }

    /// Reports that a table lacks something, unless a key much like it was reported in that table.
    pub fn lacks(
        &mut self,
        table: Range<usize>,
        keys: &[&str],
        message: impl Into<String>,
        remedy: impl Into<String>,
    ) {
        if self.faults.are_plenty() {
            return;
        }
        let text = self.file.text();
        // An inline table's span is all of it, and another's only its header.
        let end = if text[table.clone()].starts_with('{') {
            table.end
        } else {
            text[table.end..].find("\n[").map_or(text.len(), |length| table.end + length)
        };
        let was_meant = |span: &Range<usize>| {
            (table.start..end).contains(&span.start)
                && keys
                    .iter()
                    .any(|key| strsim::jaro(&text[span.clone()].to_lowercase(), key) > 0.78)
        };
        if !self.dropped.iter().any(was_meant) {
            self.fault(table, message, remedy);
        }
    }

    fn settings(&mut self, spec: &Spec) {
        if spec.title.as_ref().is_none_or(|title| title.trim().is_empty()) {
            self.lacks(
                0..0,
                &["title"],
                "the problem has no title",
                "add `title = \"...\"` at the top",
            );
        }
        if let Some(limit) =
            spec.memory_limit.as_ref().filter(|limit| limit.get_ref().0 < MIN_MEMORY_BYTES)
        {
            self.fault(
                limit.span(),
                "no program starts in so little memory",
                "allow at least \"4MiB\"",
            );
        }
        for id in spec.languages.iter().chain(spec.language.keys()) {
            if let Err(error) = self.languages.get(id.get_ref()) {
                let Diagnostic { message, remedy, .. } = &error.diagnostics()[0];
                self.fault(id.span(), message, remedy);
            }
        }
        for (id, raw) in &spec.language {
            let [time, memory] = [raw.time_factor, raw.memory_factor]
                .map(|factor| factor.map_or(1.0, |factor| factor.0));
            if time.min(memory) < 0.01 {
                self.fault(
                    id.span(),
                    "a factor this small leaves no limit to meet",
                    "write a factor from 0.01 to 100",
                );
            }
            self.problem.factors.insert(id.get_ref().clone(), Factors { time, memory });
        }
        for name in &spec.files {
            let is_code = name.get_ref().ends_with('*') || self.languages.know(name.get_ref());
            if !checks::is_plain_path(name.get_ref()) || !is_code {
                self.fault(
                    name.span(),
                    "this is no name for a source file",
                    "write \"hello.c\", or \"hello.*\" for any language",
                );
            }
            self.problem.files.push(name.get_ref().clone());
        }
        let usual = Limits::default();
        self.problem.limits = Limits {
            time: spec.time_limit.map_or(usual.time, |time| time.0),
            memory_bytes: spec
                .memory_limit
                .as_ref()
                .map_or(usual.memory_bytes, |size| size.get_ref().0),
            output_bytes: spec.output_limit.map_or(usual.output_bytes, |size| size.0),
        };
        self.problem.title = spec.title.clone().unwrap_or_default();
        self.problem.languages = spec.languages.iter().map(|id| id.get_ref().clone()).collect();
        self.problem.allow_processes = spec.allow_processes;
        self.problem.raw_inputs = spec.raw_inputs;
        self.problem.comparison = self.comparison(spec.compare, spec.tolerance.as_ref());
        if let Some(measure) = &spec.measure {
            self.measure(measure);
        }
    }

    /// What is not said is as the problem has it so far.
    pub fn comparison(
        &mut self,
        compare: Option<Compare>,
        tolerance: Option<&Spanned<raw::Tolerance>>,
    ) -> Comparison {
        let comparison = match (compare, self.problem.comparison) {
            (None, inherited) | (Some(Compare::Tokens), inherited @ Comparison::Tokens { .. }) => {
                inherited
            }
            (Some(Compare::Tokens), _) => Comparison::default(),
            (Some(Compare::Exact), _) => Comparison::Exact,
            (Some(Compare::UnorderedLines), _) => Comparison::UnorderedLines,
        };
        match (comparison, tolerance) {
            (Comparison::Tokens(tokens), Some(tolerance)) => {
                return Comparison::Tokens(Tokens {
                    tolerance: Some(Tolerance::both(tolerance.get_ref().0)),
                    ..tokens
                });
            }
            (_, Some(tolerance)) => self.fault(
                tolerance.span(),
                "a tolerance applies only to tokens",
                "remove it, or set `compare = \"tokens\"`",
            ),
            _ => {}
        }
        comparison
    }

    fn measure(&mut self, measure: &Spanned<raw::Measure>) {
        let raw = measure.get_ref();
        if raw.goal.is_none() {
            self.lacks(
                measure.span(),
                &["goal"],
                "the measure has no goal",
                "add `goal = \"fewest\"` or `goal = \"most\"`",
            );
        }
        if self.problem.checker.is_none() && self.problem.interactor.is_none() {
            self.fault(
                measure.span(),
                "nothing reports this measure",
                "add a checker or an interactor that writes measure.txt",
            );
        }
        let name = raw.name.clone().unwrap_or_else(|| "measure".into());
        let partial = Measure {
            name,
            goal: raw.goal.unwrap_or(Goal::Fewest),
            power: raw.power.map_or(1.0, |power| power.0),
            curve: None,
        };
        self.problem.measure = Some(partial.clone());
        self.problem.measure =
            Some(Measure { curve: self.curve(&raw.best, &raw.tiers), ..partial });
    }

    pub fn curve(
        &mut self,
        best: &Option<Spanned<raw::Best>>,
        tiers: &Option<Spanned<Vec<raw::Tier>>>,
    ) -> Option<Curve> {
        let span = best.as_ref().map(Spanned::span).or(tiers.as_ref().map(Spanned::span))?;
        if self.problem.measure.is_none() {
            self.fault(
                span.clone(),
                "there is no measure to score",
                "add a [measure] table with `goal = \"fewest\"` or \"most\"",
            );
        }
        let Some(tiers) = tiers else {
            return best.as_ref().map(|best| Curve::Ratio(best.get_ref().0));
        };
        if best.is_some() {
            self.fault(span, "`best` and `tiers` are two different curves", "keep one of them");
        }
        let tier = |tier: &raw::Tier| {
            Some((tier.limit.filter(|limit| !limit.is_nan())?, tier.percent?.0 / 100.0))
        };
        let steps = tiers
            .get_ref()
            .iter()
            .map(tier)
            .collect::<Option<Vec<_>>>()
            .filter(|steps| !steps.is_empty());
        if steps.is_none() {
            self.fault(
                tiers.span(),
                "each tier needs a limit and a percent",
                "write [{ limit = 10, percent = 100 }, ...]",
            );
        }
        steps.map(|steps| Curve::Tiers(steps.into()))
    }
}
