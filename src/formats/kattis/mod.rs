//! Loads a package in any version of the Kattis problem package format.

mod cases;
pub(super) mod commands;
mod data;
mod examples;
mod flags;
mod flatten;
mod graders;
mod limits;
mod metadata;
mod pattern;
mod presentation;
mod programs;
mod requirements;
mod scoring;
mod tags;

use super::loader::Loader;
use super::{Examples, parts};
use crate::base::diagnostic::{Diagnostic, Faults, MAX_SHOWN, Result, suggest};
use crate::base::files::{Tree, split_extension};
use crate::base::yaml_file::Setting;
use crate::language::Languages;
use crate::model::Problem;
use metadata::{KattisSpec, Version};
use std::path::Path;

pub const SPEC: &str = "problem.yaml";
/// DOMjudge's own settings, with which a package needs no `problem.yaml`.
const DOMJUDGE_SPEC: &str = "domjudge-problem.ini";
/// The file from which BAPCtools generates `data/`.
const GENERATORS: &str = "generators/generators.yaml";
/// A bad file in a decisive folder is a fault. In an incidental one, it gets only a remark.
const DECISIVE: [&str; 5] = ["data", "output_validator", "output_validators", "graders", "include"];
const INCIDENTAL: [&str; 6] = [
    "input_validators",
    "input_format_validators",
    "statement",
    "problem_statement",
    "attachments",
    "generators",
];

type KattisLoader<'a> = Loader<'a, KattisSpec>;

pub fn recognises(folder: &Path) -> bool {
    [SPEC, DOMJUDGE_SPEC].iter().any(|name| folder.join(name).symlink_metadata().is_ok())
}

pub fn load(folder: &Path, wanted: Examples, languages: &Languages) -> Result<Problem> {
    let (tree, mut faults, flaws) = list(folder)?;
    let spec = match tree.file(SPEC) {
        Some(path) => Setting::read(path),
        None => Setting::parse(&folder.join(SPEC), ""),
    };
    // The rest of the package cannot be checked until its version is known.
    let spec = spec.and_then(|spec| Ok((Version::of(&spec)?, spec)));
    let Some((version, spec)) = faults.note(spec) else { return faults.finish(Problem::default()) };
    let mut loader = Loader::new(&tree, languages, faults, KattisSpec::default());
    loader.spec.version = version;
    metadata::load(&mut loader, &spec);
    limits::load(&mut loader, &spec);
    programs::load(&mut loader, &flaws);
    let data = data::load(&mut loader);
    cases::detect_line_ends(&mut loader);
    if !loader.problem.tests.is_empty() {
        scoring::arrange(&mut loader, &spec, &data);
        if data.folders().all(|folder| folder.name != "secret") {
            note_absent_secrets(&mut loader);
        }
    } else if ![Examples::ReferenceOnly, Examples::StatementOnly].contains(&wanted) {
        let remedy = how_to_generate(&tree);
        let remedy = remedy.as_deref().unwrap_or("add data/secret/1.in and data/secret/1.ans");
        loader.file_fault("data", "the package has no tests", remedy);
    }
    presentation::load(&mut loader);
    examples::load(&mut loader, wanted);
    loader.finish(|path| is_decisive(path, languages))
}

/// Repositories often keep the samples, and for the secret tests only what generates them.
fn note_absent_secrets(loader: &mut KattisLoader) {
    let Some(remedy) = how_to_generate(loader.tree) else {
        return loader.note("data/secret has no tests, so only the samples judge".into());
    };
    let fault = Diagnostic::new("the secret tests have not been generated", remedy);
    let fault = fault.in_file(loader.tree.root.join("data"));
    loader.problem.absent_tests = Some(fault.clone());
    loader.problem.defects.push(fault);
}

/// Returns the remedy for absent tests, if the package has something that makes them.
fn how_to_generate(tree: &Tree) -> Option<String> {
    if tree.file(GENERATORS).is_some() {
        return Some("make them with `bt generate`: juiz does not run generators.yaml".into());
    }
    let names = tree.children("data/").into_iter().filter(|name| name.starts_with("gen"));
    // A shell script is what calls the others.
    let script = names.min_by_key(|name| !["sh", ""].contains(&&*split_extension(name).1));
    let folder = tree.root.join("generators").is_dir().then(|| "generators/".into());
    let maker = script.map(|script| format!("data/{script}")).or(folder)?;
    Some(format!("make them with {maker}, which juiz does not run"))
}

/// True if a verdict could depend on the file at this path, though no program asks for it.
fn is_decisive(path: &str, languages: &Languages) -> bool {
    match path.split_once('/') {
        Some(("data", rest)) => {
            rest.contains(".files/") || !parts::is_illustration(languages, rest)
        }
        Some(("include" | "graders", _)) => true,
        Some(_) => false,
        None => path == SPEC || DECISIVE.contains(&path),
    }
}

/// Returns the package's files, the faults that could change a verdict, and those that could not.
fn list(folder: &Path) -> Result<(Tree, Faults, Vec<Diagnostic>)> {
    let is_skipped = |path: &str| match path.rsplit_once('/') {
        Some(("generators", _)) => path != GENERATORS,
        Some((_, name)) => name.starts_with('-'),
        None => ![&DECISIVE[..], &INCIDENTAL, &[SPEC]].concat().contains(&path),
    };
    let mut found = Faults::default();
    let tree = Tree::read_package(folder, &is_skipped, &mut found)?;
    let (mut faults, mut flaws) = (Faults::default(), Vec::new());
    for fault in found.finish(()).err().iter().flat_map(|error| error.diagnostics()) {
        let is_in = |name| fault.file.iter().any(|file| file.starts_with(folder.join(name)));
        if INCIDENTAL.iter().any(is_in) {
            flaws.push(fault.clone())
        } else {
            faults.push(fault.clone())
        }
    }
    Ok((tree, faults, flaws))
}

impl KattisLoader<'_> {
    fn remark(&mut self, sentence: String) {
        if self.problem.remarks.len() < MAX_SHOWN && !self.problem.remarks.contains(&sentence) {
            self.problem.remarks.push(sentence);
        }
    }

    /// Makes a remark that those who judge a submission hear too.
    fn note(&mut self, note: String) {
        self.remark(format!("{note}."));
        self.problem.notes.push(note);
    }

    /// Returns the path relative to the package.
    fn inner(&self, path: &Path) -> String {
        path.strip_prefix(&self.tree.root).unwrap_or(path).to_string_lossy().into()
    }

    /// Reads a key's value. Returns `None` if the key is absent, or if it has a fault, which is
    /// recorded.
    fn value<T>(
        &mut self,
        map: &Setting,
        key: &str,
        read: impl FnOnce(&Setting) -> Result<T>,
    ) -> Option<T> {
        self.faults.note(read(&map.get(key)?))
    }

    /// Reports unknown keys. A misspelt `decisive` key would change verdicts, so it is a fault. Any
    /// other unknown key gets a remark.
    fn check_keys(&mut self, map: &Setting, decisive: &[&str], others: &[&str]) {
        for entry in self.faults.note(map.entries()).unwrap_or_default() {
            let key = entry.key();
            if self.faults.are_plenty() || decisive.contains(&key) || others.contains(&key) {
                continue;
            }
            let is_near = |known: &&str| {
                let most = if known.len() > 6 { 2 } else { 1 };
                key.len() < 100 && strsim::damerau_levenshtein(&key.to_lowercase(), known) <= most
            };
            match decisive.iter().copied().find(is_near) {
                Some(known) => self
                    .faults
                    .push(entry.fault(format!("unknown key `{key}`"), suggest(key, [known]))),
                None => {
                    let file = self.inner(map.path());
                    self.remark(format!("The key `{key}` in {file} is passed over."));
                }
            }
        }
    }
}
