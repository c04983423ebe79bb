//! `problem.toml` as it is written. Every key is optional here, so that a faulty one can be left
//! out and the rest still checked.

use super::units::{Bytes, Time, UpTo};
use crate::problem::{Goal, Protocol, Scoring, Spacing};
use serde::Deserialize;
use std::collections::BTreeMap;
use toml::Spanned;

pub type Points = UpTo<1_000_000_000>;
pub type Margin = UpTo<1_000_000>;
pub type Best = UpTo<{ u64::MAX }>;

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Spec {
    pub title: Option<String>,
    pub time_limit: Option<Time>,
    pub memory_limit: Option<Spanned<Bytes>>,
    pub output_limit: Option<Bytes>,
    pub compare: Option<Compare>,
    pub tolerance: Option<Spanned<Tolerance>>,
    /// Compare tokens without regard to the case of ASCII letters
    pub ignore_case: Option<Spanned<bool>>,
    /// How much of the white space between tokens must be the same
    pub spacing: Option<Spanned<Spacing>>,
    /// How the checker and the interactor are called. Default: testlib's if they include testlib.h, or else Kattis's
    pub protocol: Option<Spanned<Protocol>>,
    /// What a checker's points are out of. Default: what the test is worth
    pub checker_max_score: Option<Spanned<Points>>,
    /// Arguments for the checker or the interactor, after its usual ones
    pub checker_args: Option<Spanned<Vec<String>>>,
    /// Arguments for every validator; or a table of them, by each validator's name
    pub validator_args: Option<Spanned<ValidatorArgs>>,
    /// The most times that a submission is run on one test. Default 1
    pub passes: Option<Spanned<u32>>,
    /// The file that a submission reads, in place of standard input
    pub input_file: Option<Spanned<String>>,
    /// The file that a submission writes, in place of standard output
    pub output_file: Option<Spanned<String>>,
    /// What graders call the submission's main file, without its extension. Default "submission"
    pub submission_name: Option<Spanned<String>>,
    /// For an interactor with `protocol = "cms"`
    pub manager: Option<Spanned<Manager>>,
    pub languages: Vec<Spanned<String>>,
    pub language: BTreeMap<Spanned<String>, Factors>,
    pub files: Vec<Spanned<String>>,
    pub allow_processes: bool,
    pub raw_inputs: bool,
    pub submissions: Option<Spanned<String>>,
    pub measure: Option<Spanned<Measure>>,
    pub group: Vec<Spanned<Group>>,
    pub test: Vec<Spanned<Test>>,
}

#[derive(Clone, Copy, PartialEq, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Compare {
    Tokens,
    Exact,
    UnorderedLines,
}

#[derive(Clone, Copy, Deserialize)]
#[serde(
    untagged,
    deny_unknown_fields,
    expecting = "this is not a tolerance\nwrite a number from 0 to 1000000, or { absolute = 1e-6, relative = 0 }"
)]
pub enum Tolerance {
    Either(Margin),
    Apart {
        /// The error allowed in any number
        absolute: Option<Margin>,
        /// The error allowed as a share of the expected number
        relative: Option<Margin>,
    },
}

#[derive(Deserialize)]
#[serde(
    untagged,
    expecting = "these are not arguments\nwrite [\"--max\", \"100\"], or a table of such lists by validator"
)]
pub enum ValidatorArgs {
    ForAll(Vec<String>),
    ByName(BTreeMap<String, Vec<String>>),
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Manager {
    /// How many copies of the submission it talks to. Default 1
    pub copies: Option<usize>,
    /// Give each copy the names of two FIFOs, in place of standard input and output
    pub fifos: bool,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Factors {
    pub time_factor: Option<UpTo<100>>,
    pub memory_factor: Option<UpTo<100>>,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Measure {
    pub name: Option<String>,
    pub goal: Option<Goal>,
    pub power: Option<UpTo<100>>,
    pub best: Option<Spanned<Best>>,
    pub tiers: Option<Spanned<Vec<Tier>>>,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Tier {
    pub limit: Option<f64>,
    pub percent: Option<UpTo<100>>,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Group {
    pub name: Option<Spanned<String>>,
    pub points: Option<Spanned<Points>>,
    pub needs: Vec<Spanned<String>>,
    pub include: Vec<Spanned<String>>,
    /// Arguments for the checker or the interactor, after its usual ones
    pub checker_args: Option<Spanned<Vec<String>>>,
    /// Arguments for every validator; or a table of them, by each validator's name
    pub validator_args: Option<Spanned<ValidatorArgs>>,
    pub hidden: bool,
    pub scoring: Option<Spanned<Scoring>>,
    pub best: Option<Spanned<Best>>,
    pub tiers: Option<Spanned<Vec<Tier>>>,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Test {
    pub name: Option<String>,
    pub group: Option<Spanned<String>>,
    pub input: Option<Spanned<String>>,
    pub output: Option<Spanned<String>>,
    pub generate: Option<Spanned<String>>,
    pub count: Option<Spanned<u32>>,
    pub dialogue: Option<Spanned<String>>,
    pub args: Vec<Spanned<String>>,
    pub exit: Option<Exit>,
    pub input_files: BTreeMap<Spanned<String>, FileContents>,
    pub output_files: BTreeMap<Spanned<String>, FileContents>,
    pub needs: Vec<Spanned<String>>,
    pub hidden: bool,
    pub check_memory: bool,
    pub style: Option<Spanned<UpTo<1>>>,
    pub compare: Option<Compare>,
    pub tolerance: Option<Spanned<Tolerance>>,
    /// Compare tokens without regard to the case of ASCII letters
    pub ignore_case: Option<Spanned<bool>>,
    /// How much of the white space between tokens must be the same
    pub spacing: Option<Spanned<Spacing>>,
    /// Arguments for the checker or the interactor, after its usual ones
    pub checker_args: Option<Spanned<Vec<String>>>,
    /// Arguments for every validator; or a table of them, by each validator's name
    pub validator_args: Option<Spanned<ValidatorArgs>>,
    pub grader: Option<Spanned<String>>,
    pub points: Option<Spanned<Points>>,
    pub best: Option<Spanned<Best>>,
    pub tiers: Option<Spanned<Vec<Tier>>>,
    pub hint: Option<String>,
}

#[derive(Clone, Copy, Deserialize)]
#[serde(
    untagged,
    expecting = "this is not an exit status\nwrite a whole number from 0 to 255, \"non-zero\" or \"any\""
)]
pub enum Exit {
    Status(u8),
    Word(ExitWord),
}

#[derive(Clone, Copy, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum ExitWord {
    NonZero,
    Any,
}

#[derive(Deserialize)]
#[serde(
    untagged,
    deny_unknown_fields,
    expecting = "these are not a file's contents\nwrite its text in quotes, or { path = \"a file in the package\" }"
)]
pub enum FileContents {
    Text(String),
    Stored { path: String },
}
