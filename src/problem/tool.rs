//! A package's own programs, and how they and a submission are put together.

use crate::files::{SourceFile, Sources};
use schemars::JsonSchema;
use serde::Deserialize;
use std::collections::BTreeMap;

/// A checker, an interactor or a validator.
#[derive(Clone)]
pub struct Tool {
    pub sources: Sources,
    pub protocol: Protocol,
}

/// How a [`Tool`] is called, and how it tells what it decided.
#[derive(Clone, Copy, Debug, PartialEq, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Protocol {
    Kattis,
    Testlib,
    /// As an interactor, it is what CMS calls a manager.
    Cms,
}

impl Tool {
    /// It speaks its format's `usual` protocol, unless it includes `testlib.h`.
    pub fn new(sources: Sources, usual: Protocol) -> Self {
        let is_header = |file: &&SourceFile| file.name.ends_with("testlib.h");
        let includes_it = |file: &SourceFile| {
            file.contents.split(|byte| *byte == b'\n').any(|line| {
                let line: String = String::from_utf8_lossy(line).split_whitespace().collect();
                line.starts_with("#include")
                    && (line.contains("testlib.h\"") || line.contains("testlib.h>"))
            })
        };
        let files = || sources.files.iter();
        let uses_testlib = files().any(|file| !is_header(&file) && includes_it(file));
        // DOMjudge and CMS users have copies of the header that speak those judges' protocols.
        let is_adapted = match usual {
            Protocol::Cms => files().any(|file| {
                file.contains("translate:") && (!is_header(&file) || !file.contains("#ifdef CMS"))
                    || !is_header(&file) && file.contains("#define CMS")
            }),
            Protocol::Kattis => {
                files().any(|file| file.contains("judgemessage.txt") || file.name == "run")
            }
            Protocol::Testlib => false,
        };
        let protocol = if uses_testlib && !is_adapted { Protocol::Testlib } else { usual };
        Self { sources, protocol }
    }
}

/// How a submission gets its input, and gives its output.
#[derive(Clone)]
pub struct Wiring {
    /// Files in the work folder, in place of the standard streams.
    pub input_file: Option<String>,
    pub output_file: Option<String>,
    /// How many times it may be run on one test, each time on what the jury made of the last.
    pub passes: u32,
    /// How many copies of it talk to a manager at once.
    pub copies: usize,
    /// Whether those are given FIFOs as arguments, in place of the standard streams.
    pub uses_fifos: bool,
}

impl Default for Wiring {
    fn default() -> Self {
        Self { input_file: None, output_file: None, passes: 1, copies: 1, uses_fifos: false }
    }
}

/// What a format does to a submission before it is built, besides adding graders.
#[derive(Clone, Default)]
pub struct Linking {
    /// The stem that graders know its main file by, if that is not `submission`.
    pub submission_name: Option<String>,
    /// Files that are copied over the submitted ones: by language, or else those under `None`.
    pub includes: BTreeMap<Option<String>, Vec<SourceFile>>,
    /// What `{{name}}` stands for in the package's own submissions and statements.
    pub constants: BTreeMap<String, String>,
}
