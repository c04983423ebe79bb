//! A problem as the judge sees it, and the report that comes of judging it.
//!
//! A loader builds a [`Problem`] once, and nothing changes it while it is judged. Every default has
//! been applied and every inherited setting copied to its tests, so a [`Test`] says all there is to
//! know about running it. Where formats differ, the model has an option that is named for what it
//! does, and never for the format that asked for it.
//!
//! There are no kinds of problem. A grader, a checker, an interactor, passes and a measure are
//! independent choices, and any of them may be combined.

pub mod dialogue;
mod example;
pub mod functions;
mod limits;
mod output_only;
mod presentation;
pub mod report;
mod scoring;
mod selection;
mod test;
mod tool;

pub use example::{Bound, Example, Expectation, ExpectedScore, Probe, ProbeKind, Rule};
pub use limits::{Factors, Limits, Timing};
pub use output_only::OutputOnly;
pub use presentation::{Markup, Presentation, Sample, Statement};
pub use scoring::{
    Aggregation, Aggregator, CheckerScale, Curve, Goal, Group, Measure, Member, Node, ScoreMode,
    ScoreTree, VerdictMode,
};
pub use test::{
    Answer, Comparison, ExpectedExit, GroupValidation, Input, Spacing, Test, Tokens, Tolerance,
    Variant, Visibility,
};
pub use tool::{CppCompiler, Linking, ONLINE_JUDGE, Protocol, Tool, Wiring};

use crate::base::diagnostic::{Diagnostic, Result};
use crate::base::files::{Content, SourceFile, Sources};
use crate::language::Language;
use functions::{Functions, GENERATED};
use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;
use std::time::Duration;

pub const DEFAULT_POINTS: f64 = 100.0;

#[derive(Default)]
pub struct Problem {
    pub name: String,
    pub title: String,
    /// What the package's format is called, for people.
    pub format: &'static str,
    /// The package's folder. For an archive, this is where it was unpacked.
    pub root: PathBuf,
    /// Every path that holds the package's files. Sandboxes must not see them.
    pub folders: Vec<PathBuf>,
    /// Sentences about parts of the package that juiz ignores, and that change no verdict.
    pub remarks: Vec<String>,
    /// What someone who judges a submission should hear of files that are left out.
    pub notes: Vec<String>,
    /// What `verify` must fail the package for, though it can be judged.
    pub defects: Vec<Diagnostic>,
    /// Why some of its tests are absent. Passing the others then does not make a submission right.
    pub absent_tests: Option<Diagnostic>,
    /// The links, by their paths in the package, through which its programs got files from outside.
    pub shared_files: Vec<PathBuf>,
    /// True if it stands for a suite of checks. It then has no tests and no limits: the checks are
    /// found as they run, and each sets its own limits.
    pub is_suite: bool,
    pub limits: Limits,
    pub timing: Timing,
    /// The most that a submission's own files may hold together.
    pub code_bytes: Option<u64>,
    /// What a checker or an interactor may use, if the package says.
    pub checker_time: Option<Duration>,
    pub checker_memory_bytes: Option<u64>,
    pub factors: BTreeMap<String, Factors>,
    /// The languages that submissions may use. If it is empty, they may use any.
    pub languages: Vec<String>,
    /// Patterns for the files that a submission must have.
    pub files: Vec<String>,
    /// Set if a submission is the tests' outputs, and no program.
    pub output_only: Option<OutputOnly>,
    pub allow_processes: bool,
    pub raw_inputs: bool,
    pub wiring: Wiring,
    /// The comparison for a test that is not from the package, such as one given with `--input`.
    pub comparison: Comparison,
    pub measure: Option<Measure>,
    /// If there is also an interactor with testlib's protocol, the checker reads what that wrote.
    pub checker: Option<Tool>,
    /// True if only a run can tell whether the checker speaks CMS's protocol or testlib's.
    pub probes_checker: bool,
    pub interactor: Option<Tool>,
    /// True if it is interactive and has no interactor, so that only a person can judge it.
    pub lacks_interactor: bool,
    /// An input is valid if every validator accepts it.
    pub validators: Vec<Tool>,
    pub generators: Vec<Sources>,
    /// The folder of generators, if the format has one. Each then takes a seed.
    pub seeded_generators: Option<PathBuf>,
    /// True if `verify` fails on flaws that other tools only warn of, such as duplicate tests.
    pub is_verified_strictly: bool,
    /// Files for every build, under `None`, and those of each named grader.
    pub graders: BTreeMap<Option<String>, Vec<SourceFile>>,
    /// Set if one of the named graders is generated.
    pub functions: Option<Functions>,
    pub linking: Linking,
    /// The sources among what contestants download.
    pub attachments: Vec<SourceFile>,
    /// The package's own settings for formatters.
    pub style_settings: Vec<SourceFile>,
    /// In package order.
    pub tests: Vec<Test>,
    /// True if its tests lie loose in its folder, beside its settings if it has any.
    pub has_loose_tests: bool,
    pub groups: Vec<Group>,
    pub score_tree: ScoreTree,
    pub examples: Vec<Example>,
    pub reference: Option<PathBuf>,
    pub probes: Vec<Probe>,
    pub presentation: Presentation,
}

impl Problem {
    pub fn limits_for(&self, language: &Language) -> Limits {
        let factors = [Some(&language.id), language.like.as_ref()]
            .into_iter()
            .find_map(|id| self.factors.get(id?));
        let limits = factors.map_or(self.limits, |factors| Limits {
            time: self.limits.time.mul_f64(factors.time),
            memory_bytes: (self.limits.memory_bytes as f64 * factors.memory) as u64,
            ..self.limits
        });
        if !language.sanitizer {
            return limits;
        }
        // Unoptimised and instrumented, a program is many times slower and a few times larger.
        Limits {
            time: limits.time * 10,
            memory_bytes: limits.memory_bytes * 3 + (256 << 20),
            ..limits
        }
    }

    /// The package's checker, interactor, validators, generators and aggregator.
    pub fn programs(&self) -> impl Iterator<Item = &Sources> {
        let tools = self.checker.iter().chain(&self.interactor).chain(&self.validators);
        tools.map(|tool| &tool.sources).chain(&self.generators).chain(&self.score_tree.program)
    }

    /// The files that join a build for tests with that grader. Later ones replace earlier ones.
    pub fn grader_files(&self, grader: &Option<String>) -> Vec<&SourceFile> {
        let named = grader.as_ref().and_then(|_| self.graders.get(grader));
        self.graders.get(&None).into_iter().chain(named).flatten().collect()
    }

    /// True if tests with that grader can judge the language. A named one must have code for it.
    pub fn has_grader_for(&self, grader: &Option<String>, language: &Language) -> bool {
        let has_code = |grader| {
            self.graders.get(grader).into_iter().flatten().any(|file| language.uses(&file.name))
        };
        match (grader.as_deref(), &self.functions) {
            (None, _) => true,
            (Some(GENERATED), Some(functions)) => {
                let is_entry = |file: &&SourceFile| language.is_grader_entry(&file.name);
                let has_calls = || self.tests.iter().any(|test| test.call.is_some());
                functions.reminder(language).is_some()
                    || self.grader_files(&None).iter().any(is_entry) && !has_calls()
            }
            _ => has_code(grader),
        }
    }

    /// True if the problem allows the language, and each test has a grader for it.
    pub fn takes(&self, language: &Language) -> bool {
        let graders: BTreeSet<_> = self.tests.iter().map(|test| &test.variant.grader).collect();
        language.is_among(&self.languages)
            && graders.iter().all(|grader| self.has_grader_for(grader, language))
    }

    /// The graders that the package's author wrote, by name.
    pub fn written_graders(&self) -> impl Iterator<Item = (&Option<String>, &Vec<SourceFile>)> {
        self.graders.iter().filter(|(name, _)| name.as_deref() != Some(GENERATED))
    }

    /// Returns the functions, if the test runs under their grader.
    pub fn functions_of(&self, test: &Test) -> Option<&Functions> {
        self.functions.as_ref().filter(|_| test.variant.grader.as_deref() == Some(GENERATED))
    }

    /// The measure, unless the judge counts it and no checker reports it.
    pub fn reported_measure(&self) -> Option<&Measure> {
        let is_counted = self.functions.as_ref().is_some_and(|it| !it.counted.is_empty());
        if is_counted { None } else { self.measure.as_ref() }
    }

    /// True if judging a test takes an answer, as far as the existing tests show.
    pub fn needs_answers(&self) -> bool {
        let is_unanswered = |test: &Test| matches!(&test.answer, Answer::Given(answer) if answer.size().is_ok_and(|size| size == 0));
        match (&self.interactor, &self.checker) {
            (Some(_), None) => false,
            (None, None) => true,
            (_, Some(_)) => !self.tests.iter().all(is_unanswered),
        }
    }

    /// A new test with the settings of the package's last one, which is seldom a special case.
    pub fn extra_test(&self, name: String, input: Input, answer: Answer) -> Test {
        let mut test = Test::new(name, input, answer, self.comparison);
        if self.functions.as_ref().is_some_and(Functions::has_signatures) {
            test.variant.grader = Some(GENERATED.into());
        }
        let Some(last) = self.tests.iter().rfind(|test| test.call.is_none()) else { return test };
        let is_shared = |grader: &&String| {
            self.tests.iter().all(|test| test.variant.grader.as_ref() == Some(*grader))
        };
        let is_from_file = !matches!(last.input, Input::Given(Content::Text(_)));
        Test {
            variant: Variant {
                grader: last
                    .variant
                    .grader
                    .as_ref()
                    .filter(is_shared)
                    .cloned()
                    .or(test.variant.grader),
                checks_memory: false,
            },
            comparison: if is_from_file { last.comparison } else { self.comparison },
            checker_scale: last.checker_scale,
            checker_args: last.checker_args.clone(),
            validator_args: last.validator_args.clone(),
            validation: last.validation.clone(),
            ..test
        }
    }

    /// Fails if some of the tests are absent, for work whose result would speak of them all.
    pub fn check_has_every_test(&self) -> Result<()> {
        self.absent_tests.clone().map_or(Ok(()), |fault| Err(fault.into()))
    }

    /// The same problem, with one test in place of its own.
    pub fn with_only(self, test: Test) -> Self {
        let group = Group {
            name: test.name.clone(),
            points: DEFAULT_POINTS,
            scoring: Aggregation::Worst,
            needs: Vec::new(),
            tests: vec![(0, 1.0)],
        };
        let groups = vec![group];
        let score_tree = ScoreTree::of_groups(&groups);
        Self { tests: vec![test], absent_tests: None, score_tree, groups, ..self }
    }
}
