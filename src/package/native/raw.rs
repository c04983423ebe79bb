//! `problem.toml` as it is written. Every key is optional here, so that a faulty one can be left
//! out and the rest still checked.

use super::units::{Bytes, Time, UpTo};
use crate::problem::{Goal, Scoring};
use serde::Deserialize;
use std::collections::BTreeMap;
use toml::Spanned;

pub type Points = UpTo<1_000_000_000>;
pub type Tolerance = UpTo<1_000_000>;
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
