//! What `languages.toml` says about one language.

use super::{Languages, Lexicon};
use crate::base::files::{shebang, split_extension};
use regex::Regex;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use std::sync::OnceLock;

/// What a grader's main file is called, the usual name first.
pub const GRADER_STEMS: [&str; 2] = ["grader", "stub"];

/// Every key is described in `docs/languages.md`.
#[derive(Debug, Default, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Language {
    #[serde(skip)]
    pub id: String,
    /// False for a language that only the user's file defines.
    #[serde(skip)]
    pub is_built_in: bool,
    /// True if its runs start by running `JUIZ_FORK_SERVER`, as the built-in Python's do.
    #[serde(skip)]
    pub has_fork_server: bool,
    pub like: Option<String>,
    pub name: String,
    pub extensions: Vec<String>,
    pub headers: Vec<String>,
    pub by_request: bool,
    pub shebang: Vec<String>,
    pub auxiliary: bool,
    pub tool_scripts: bool,
    pub fallback: Option<String>,
    pub fallback_signs: Vec<String>,

    pub tools: Vec<String>,
    pub search: Vec<String>,
    pub needs: Vec<String>,
    pub install: String,
    pub ask: Vec<String>,
    pub answer: String,
    pub tool: Option<String>,
    pub version: Option<Vec<String>>,
    pub watch: Vec<String>,
    pub folders: Vec<String>,
    pub build_folders: Vec<String>,

    pub flags: Vec<String>,
    pub extra_flags: Vec<String>,
    pub include: Vec<String>,
    pub optional_flags: Vec<Vec<String>>,
    pub define: Option<String>,
    pub define_at_run: Option<String>,
    pub bug_warnings: Vec<String>,
    pub retry: Retry,
    pub prepare: Option<Preparation>,
    pub build: Vec<Vec<String>>,
    pub support: BTreeMap<String, String>,
    pub keep_sources: bool,
    pub unix_line_ends: bool,
    pub entry: Option<String>,
    pub imports: Option<Pattern>,
    pub module: Option<Pattern>,
    pub subfolders: bool,
    pub jvm_classes: bool,

    pub run: Vec<String>,
    pub env: BTreeMap<String, String>,
    pub copies_sources: bool,
    pub starts_processes: bool,
    pub runtime_memory_mib: u32,
    pub heap_extra_percent: u8,
    pub out_of_memory: Vec<String>,
    pub crashed: Vec<String>,
    pub thread_crashed: Vec<String>,
    pub housekeeping_threads: Vec<String>,
    pub memory_checker: Option<String>,
    pub sanitizer: bool,
    pub flush: Option<String>,
    pub hello: Option<String>,

    // Left out of the fingerprint: no build depends on them.
    #[serde(skip_serializing)]
    pub formatters: Vec<super::Formatter>,
    #[serde(skip_serializing)]
    pub format_like: Option<String>,
    #[serde(skip_serializing)]
    pub functions: Option<super::GraderTemplate>,
    #[serde(skip_serializing)]
    pub tokens: Option<Lexicon>,
    #[serde(skip_serializing)]
    pub tokens_like: Option<String>,
}

/// A regular expression. It is compiled when it is first used, since most runs use few languages.
#[derive(Debug, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Pattern {
    text: String,
    #[serde(skip)]
    compiled: OnceLock<Option<Regex>>,
}

impl Pattern {
    pub fn regex(&self) -> Option<&Regex> {
        self.compiled.get_or_init(|| Regex::new(&self.text).ok()).as_ref()
    }
}

/// A second build, for sources that the usual flags cannot serve.
#[derive(Debug, Default, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Retry {
    /// The build is retried if its log holds one of these texts.
    pub on: Vec<String>,
    /// The flags that replace the optional ones.
    pub flags: Vec<String>,
}

/// Work that is done once for a toolchain, and that its builds then share.
#[derive(Debug, Default, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Preparation {
    pub first_include: Option<String>,
    pub files: BTreeMap<String, String>,
    pub build: Vec<Vec<String>>,
    pub flags: Vec<String>,
}

impl Language {
    /// Folds the user's own flags and include folders into the keys that builds read.
    pub(super) fn add_extras(&mut self) {
        let mut extras = std::mem::take(&mut self.extra_flags).into_iter();
        while let Some(flag) = extras.next() {
            // A folder is of use only if the sandbox is shown it too.
            match flag.strip_prefix("-I") {
                Some("") => self.include.extend(extras.next()),
                Some(folder) if folder.starts_with(['/', '~', '$']) => {
                    self.include.push(folder.into())
                }
                _ => self.flags.push(flag),
            }
        }
        // A leak check needs to trace the program, which only a memory check may do.
        if self.flags.iter().any(|flag| flag.starts_with("-fsanitize=")) {
            self.env.entry("ASAN_OPTIONS".into()).or_insert("detect_leaks=0".into());
        }
        for folder in &mut self.include {
            *folder = super::search::with_variables(folder).unwrap_or(folder.clone());
            self.flags.push(format!("-I{folder}"));
            self.build_folders.push(folder.clone());
        }
    }

    /// The rules for its tokens. Those of C serve a language that has none.
    pub fn lexicon(&self) -> &Lexicon {
        self.tokens.as_ref().unwrap_or_else(|| Languages::built_in_lexicon("c"))
    }

    pub fn is_source(&self, name: &str) -> bool {
        self.extensions.contains(&split_extension(name).1)
    }

    /// True for the name of the grader's source that a program starts in.
    pub fn is_grader_entry(&self, name: &str) -> bool {
        let stem = split_extension(name).0.to_lowercase();
        self.is_source(name) && GRADER_STEMS.contains(&&*stem)
    }

    /// True if a file is a source or a header of this language.
    pub fn uses(&self, name: &str) -> bool {
        self.is_source(name) || self.headers.contains(&split_extension(name).1)
    }

    /// True if `ids` is empty, or names this language or the one that it is `like`.
    pub fn is_among(&self, ids: &[String]) -> bool {
        ids.is_empty() || ids.iter().any(|id| *id == self.id || Some(id) == self.like.as_ref())
    }

    /// True if the source's first line is a `#!` that names one of this language's interpreters.
    pub fn is_asked_for_by(&self, source: &[u8]) -> bool {
        let line = shebang(source);
        let names = |name: &String| memchr::memmem::find(line?, name.as_bytes());
        self.shebang.iter().find_map(names).is_some()
    }

    /// Returns bytes that change whenever the definition does.
    pub fn fingerprint(&self) -> Vec<u8> {
        postcard::to_stdvec(self).unwrap_or_default()
    }
}
