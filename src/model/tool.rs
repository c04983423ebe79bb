//! A package's own programs, and how they and a submission are put together.

use crate::base::files::{SourceFile, Sources, caps, resolved};
use crate::language::Language;
use schemars::JsonSchema;
use serde::Deserialize;
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

/// The macro by which contest templates tell that they are on a judge.
pub const ONLINE_JUDGE: &str = "ONLINE_JUDGE";

/// A checker, an interactor or a validator.
#[derive(Clone)]
pub struct Tool {
    pub sources: Sources,
    pub protocol: Protocol,
    /// True if, as a validator, it refuses an input by exiting with 0 too.
    pub needs_exit_42: bool,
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

/// How a submission gets its input, and gives its output.
#[derive(Clone)]
pub struct Wiring {
    /// Files in the work folder, in place of the standard streams.
    pub input_file: Option<String>,
    pub output_file: Option<String>,
    /// How many times a submission may run on one test. The checker makes each next input.
    pub passes: u32,
    /// How many copies of the submission talk to a manager at once.
    pub copies: usize,
    /// True if the copies get FIFOs as arguments, in place of the standard streams.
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
    /// The stem that graders know a submission's main file by, if that is not `submission`.
    pub submission_name: Option<String>,
    /// A macro by which programs tell that they are on the format's own judge.
    pub judge_macro: Option<&'static str>,
    /// Files that are copied over the submitted ones: by language, or else those under `None`.
    pub includes: BTreeMap<Option<String>, Vec<SourceFile>>,
    /// What `{{name}}` stands for in the package's own submissions and statements.
    pub constants: BTreeMap<String, String>,
    /// True if the constants are filled into the package's own submissions.
    pub fills_examples: bool,
    /// True if a file that ends in `.C` is C++.
    pub has_capital_c_as_cpp: bool,
    /// True if runtimes keep their own limits, such as Python's on recursion.
    pub has_stock_runtime: bool,
    /// True if a file called `main` starts a program even beside one that is named after the problem.
    pub starts_in_main: bool,
    /// True if submissions may start processes whenever the code that is linked with them does.
    pub may_have_runner: bool,
    /// True if Python submissions run with PyPy, where that is installed.
    pub prefers_pypy: bool,
    /// The C++ compiler of each source that the package declares one for, by its real path.
    pub cpp_compilers: BTreeMap<PathBuf, CppCompiler>,
    /// The id of each source's language, by its real path, where its extension does not tell that.
    pub languages: BTreeMap<PathBuf, &'static str>,
    /// The C++ standard of the format's own judge, if it has a usual one.
    pub usual_cpp_standard: Option<&'static str>,
}

#[derive(Clone, Copy, Debug)]
pub struct CppCompiler {
    pub standard: &'static str,
    /// True for GCC on 32-bit x86, which computes `float` and `double` with 80 bits.
    pub uses_x87: bool,
}

impl Linking {
    /// The text with each `{{name}}` of a constant replaced.
    pub fn filled(&self, text: &str) -> String {
        let mut filled = String::with_capacity(text.len());
        let mut rest = text;
        while let Some(start) = rest.find("{{") {
            let inner = &rest[start + 2..];
            let is_in_name = |next: char| next.is_ascii_alphanumeric() || "_.".contains(next);
            let (name, after) = inner.split_at(inner.find(|next| !is_in_name(next)).unwrap_or(0));
            // Bounded, since a long constant that is used often could fill the memory.
            let has_room = (filled.len() as u64) < caps::SETTINGS_BYTES * 2;
            let value = if has_room && !name.is_empty() { self.constants.get(name) } else { None };
            let found = value.zip(after.strip_prefix("}}"));
            let (value, after) =
                found.map_or(("{", &rest[start + 1..]), |(value, after)| (value, after));
            filled.extend([&rest[..start], value]);
            rest = after;
        }
        filled + rest
    }

    pub fn fill_in(&self, files: &mut [SourceFile]) {
        if self.constants.is_empty() {
            return;
        }
        for file in files {
            if let Ok(text) = str::from_utf8(&file.contents) {
                file.contents = self.filled(text).into_bytes().into();
            }
        }
    }

    /// A file's name with the extension by which juiz knows its language.
    pub fn renamed(&self, name: String) -> String {
        match name.strip_suffix(".C") {
            Some(stem) if self.has_capital_c_as_cpp => format!("{stem}.cpp"),
            _ => name,
        }
    }

    pub fn rename(&self, files: &mut [SourceFile]) {
        files.iter_mut().for_each(|file| file.name = self.renamed(std::mem::take(&mut file.name)));
    }

    /// The C++ compilers to imitate for a program, in order. `None` is the language's own, which comes
    /// first unless one is declared: only it has a precompiled library, and every compiler knows it.
    pub fn cpp_compilers_for(&self, origin: &Path) -> Vec<Option<CppCompiler>> {
        let usual =
            self.usual_cpp_standard.map(|standard| CppCompiler { standard, uses_x87: false });
        match self.cpp_compilers.get(&resolved(origin)) {
            Some(declared) => vec![Some(*declared), None],
            None => [None].into_iter().chain(usual.map(Some)).collect(),
        }
    }

    pub fn language_of(&self, origin: &Path) -> Option<&'static str> {
        self.languages.get(&resolved(origin)).copied()
    }

    pub fn includes_for(&self, language: &Language) -> &[SourceFile] {
        let own = [Some(&language.id), language.like.as_ref()].into_iter().flatten();
        let mut keys = own.map(|id| Some(id.clone())).chain([None]);
        keys.find_map(|key| self.includes.get(&key)).map_or(&[], Vec::as_slice)
    }
}
