//! The resolved, immutable model of a problem. It knows no file format.

pub mod dialogue;

use crate::files::{Content, SourceFile, Sources};
use crate::language::Language;
use crate::report::Verdict;
use dialogue::Dialogue;
use serde::Deserialize;
use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

pub const DEFAULT_POINTS: f64 = 100.0;

#[derive(Default)]
pub struct Problem {
    pub name: String,
    pub title: String,
    /// Where its files are, for keeping them out of sandboxes.
    pub folders: Vec<PathBuf>,
    pub limits: Limits,
    pub factors: BTreeMap<String, Factors>,
    /// The languages that it takes; all, if empty.
    pub languages: Vec<String>,
    /// Patterns for the files that a submission consists of; any, if empty.
    pub files: Vec<String>,
    pub allow_processes: bool,
    pub raw_inputs: bool,
    /// How a test that says nothing else is compared and scored.
    pub comparison: Comparison,
    pub measure: Option<Measure>,
    pub checker: Option<Sources>,
    pub interactor: Option<Sources>,
    pub validator: Option<Sources>,
    pub generators: Vec<Sources>,
    /// Files for every build, under `None`, and those of each named grader.
    pub graders: BTreeMap<Option<String>, Vec<SourceFile>>,
    /// The sources among what contestants download.
    pub attachments: Vec<SourceFile>,
    /// The package's own settings for formatters.
    pub style_settings: Vec<SourceFile>,
    /// In package order.
    pub tests: Vec<Test>,
    pub groups: Vec<Group>,
    pub examples: Vec<Example>,
    pub reference: Option<PathBuf>,
}

#[derive(Clone, Copy)]
pub struct Limits {
    pub time: Duration,
    pub memory_bytes: u64,
    pub output_bytes: u64,
}

impl Limits {
    /// How long a run may last when it is not using the processor.
    pub fn wall_time(&self) -> Duration {
        self.time * 2 + Duration::from_secs(1)
    }
}

impl Default for Limits {
    fn default() -> Self {
        Self { time: Duration::from_secs(1), memory_bytes: 256 << 20, output_bytes: 8 << 20 }
    }
}

#[derive(Clone, Copy)]
pub struct Factors {
    pub time: f64,
    pub memory: f64,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Comparison {
    Tokens { tolerance: Option<f64> },
    Exact,
    UnorderedLines,
}

impl Default for Comparison {
    fn default() -> Self {
        Self::Tokens { tolerance: None }
    }
}

#[derive(Clone)]
pub struct Measure {
    pub name: String,
    pub goal: Goal,
    pub power: f64,
    pub curve: Option<Curve>,
}

#[derive(Clone, Copy, Debug, PartialEq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Goal {
    Fewest,
    Most,
}

#[derive(Clone, Debug)]
pub enum Curve {
    /// The ratio to the best known value.
    Ratio(f64),
    /// Limits, each with the credit for meeting it.
    Tiers(Arc<[(f64, f64)]>),
}

#[derive(Clone)]
pub enum Input {
    Given(Content),
    /// The generator, by its place in [`Problem::generators`], and all of its arguments.
    Generated(usize, Vec<String>),
}

#[derive(Clone)]
pub enum Answer {
    Given(Content),
    FromReference,
    Dialogue(Arc<Dialogue>),
    /// Any output will do.
    Any,
    /// Nothing is run: the sources' style must score at least this.
    Style(f64),
}

#[derive(Clone)]
pub struct Test {
    pub name: String,
    pub input: Input,
    pub answer: Answer,
    pub args: Vec<String>,
    pub exit: ExpectedExit,
    pub comparison: Comparison,
    pub variant: Variant,
    /// Overrides the measure's own.
    pub curve: Option<Curve>,
    pub hint: Option<String>,
    /// Put in the work folder before the run, and expected there after it.
    pub input_files: Vec<(String, Content)>,
    pub output_files: Vec<(String, Content)>,
    /// Earlier tests that must be accepted for this one to count, and whether any waits on it.
    pub needs: Vec<usize>,
    pub is_needed: bool,
    pub is_hidden: bool,
}

/// One of the ways in which a submission is built.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Variant {
    pub grader: Option<String>,
    pub checks_memory: bool,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum ExpectedExit {
    Status(u8),
    NonZero,
    Any,
}

impl ExpectedExit {
    pub const SUCCESS: Self = Self::Status(0);

    pub fn allows(self, status: i32) -> bool {
        match self {
            Self::Status(expected) => status == i32::from(expected),
            Self::NonZero => status != 0,
            Self::Any => true,
        }
    }
}

impl std::fmt::Display for ExpectedExit {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        match self {
            Self::Status(status) => write!(f, "exit status {status}"),
            Self::NonZero => f.write_str("a non-zero exit status"),
            Self::Any => f.write_str("any exit status"),
        }
    }
}

impl Test {
    pub fn new(name: String, input: Input, answer: Answer, comparison: Comparison) -> Self {
        Self {
            name,
            input,
            answer,
            args: Vec::new(),
            exit: ExpectedExit::SUCCESS,
            comparison,
            variant: Variant::default(),
            curve: None,
            hint: None,
            input_files: Vec::new(),
            output_files: Vec::new(),
            needs: Vec::new(),
            is_needed: false,
            is_hidden: false,
        }
    }
}

#[derive(Clone, Debug)]
pub struct Group {
    pub name: String,
    pub points: f64,
    pub scoring: Scoring,
    /// Every group that it needs, directly or not.
    pub needs: Vec<usize>,
    /// Its tests in package order, each with its weight under [`Scoring::Each`].
    pub tests: Vec<(usize, f64)>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Scoring {
    #[default]
    Worst,
    All,
    Each,
}

/// A submission that comes with the package, and what must become of it.
pub struct Example {
    pub name: String,
    pub path: PathBuf,
    pub expected: Expectation,
}

#[derive(Clone, Default)]
pub struct Expectation {
    /// Any of these; any at all, if empty.
    pub verdicts: Vec<Verdict>,
    pub marks: Option<Marks>,
    pub score: Option<(f64, f64)>,
    pub groups: BTreeMap<String, Verdict>,
    pub message: Option<String>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Marks {
    Full,
    Partial,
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

    /// The files that join a build for tests with that grader. Later ones replace earlier ones.
    pub fn grader_files(&self, grader: &Option<String>) -> Vec<&SourceFile> {
        let named = grader.as_ref().and_then(|_| self.graders.get(grader));
        self.graders.get(&None).into_iter().chain(named).flatten().collect()
    }

    /// The same problem, with one test in place of its own.
    pub fn with_only(self, test: Test) -> Self {
        let group = Group {
            name: test.name.clone(),
            points: DEFAULT_POINTS,
            scoring: Scoring::Worst,
            needs: Vec::new(),
            tests: vec![(0, 1.0)],
        };
        Self { tests: vec![test], groups: vec![group], ..self }
    }
}
