//! Bounds and small functions that several formats use.

use crate::base::diagnostic::{Diagnostic, Result};
use crate::base::files::{self, SourceFile, Tree, caps, split_extension};
use crate::base::text;
use crate::language::Languages;
use crate::model::{
    Aggregation, DEFAULT_POINTS, Example, Expectation, Group, Markup, Problem, Sample, ScoreTree,
    Visibility,
};
use std::collections::{BTreeSet, HashSet};
use std::fs::{self, File};
use std::io::Read;
use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};

pub const SECONDS: RangeInclusive<f64> = 0.001..=900.0;
pub const MEBIBYTES: RangeInclusive<f64> = 4.0..=65536.0;
pub const POINTS: RangeInclusive<f64> = 0.0..=1e9;
/// For judges that put no limit of their own in a package.
pub const OUTPUT_BYTES: u64 = 64 << 20;

/// The extensions of statements. Of several in one language, the first is the source of the others.
pub const MARKUPS: [(&str, Markup); 4] = [
    ("md", Markup::Markdown),
    ("html", Markup::Html),
    ("tex", Markup::Latex),
    ("pdf", Markup::Pdf),
];

pub fn markup(extension: &str) -> Option<Markup> {
    MARKUPS.iter().find(|(own, _)| *own == extension).map(|(_, markup)| *markup)
}

/// Returns the path and the text of a package's settings.
pub fn settings<'a>(tree: &'a Tree, name: &str) -> Result<(&'a Path, String)> {
    let own = tree.children("").into_iter().find(|own| own.eq_ignore_ascii_case(name));
    let path = tree.file(own.unwrap_or(name)).ok_or_else(|| not_a_plain_file(tree, name))?;
    Ok((path, text::decode(&files::read(path, caps::SETTINGS_BYTES)?)))
}

/// Normalises a path that may have been written on Windows to the form that a [`Tree`] uses.
pub fn tidy_path(path: &str) -> String {
    let parts = path.trim().split(['/', '\\']).filter(|part| !["", "."].contains(part));
    parts.collect::<Vec<_>>().join("/")
}

/// Splits a path into its folder, with the final slash, and its last name.
pub fn split_path(path: &str) -> (&str, &str) {
    path.split_at(path.rfind('/').map_or(0, |slash| slash + 1))
}

pub fn is_file_name(name: &str) -> bool {
    !["", ".", ".."].contains(&name) && !name.contains(['/', '\0']) && name.len() < 256
}

pub fn is_note(name: &str) -> bool {
    ["md", "txt"].contains(&split_extension(name).1.as_str())
}

/// True for a file among tests that is no test data: a picture, a note, or the script that made them.
pub fn is_illustration(languages: &Languages, path: &str) -> bool {
    let extensions = ["png", "jpg", "jpeg", "svg", "pdf", "desc", "hint", "md", "sh"];
    languages.know(path) || extensions.contains(&split_extension(path).1.as_str())
}

/// Returns the names and paths in a folder, without junk files, in no set order.
pub fn entries(folder: &Path) -> Vec<(String, PathBuf)> {
    let entries = fs::read_dir(folder).into_iter().flatten().flatten();
    entries
        .map(|entry| (entry.file_name().to_string_lossy().into_owned(), entry.path()))
        .filter(|(name, _)| !files::is_junk(name))
        .collect()
}

/// True if the path leads to a plain file beneath the folder, for files that no [`Tree`] lists.
pub fn is_file_in(folder: &Path, path: &Path) -> bool {
    path.is_file() && files::resolved(path).starts_with(files::resolved(folder))
}

/// Lists the paths that start with `prefix`, by the rest of their names: files, and then the links
/// that leave the package or lead nowhere.
pub fn files_and_links<'a>(
    tree: &'a Tree,
    prefix: &'a str,
) -> impl Iterator<Item = (&'a str, PathBuf)> {
    let links =
        tree.links(prefix).map(move |(name, _)| (name, tree.root.join(format!("{prefix}{name}"))));
    tree.beneath(prefix).map(|(name, path, _)| (name, path.into())).chain(links)
}

/// Returns the first bytes of a file, or none if it cannot be read.
pub fn first_bytes(path: &Path, count: u64) -> Vec<u8> {
    let mut start = Vec::new();
    let _ = File::open(path).and_then(|file| file.take(count).read_to_end(&mut start));
    start
}

pub fn is_elf(path: &Path) -> bool {
    first_bytes(path, 4) == b"\x7fELF"
}

pub fn not_a_plain_file(tree: &Tree, name: &str) -> Diagnostic {
    if let Some(link) = tree.link(name) {
        return link.fault.clone();
    }
    Diagnostic::new("it is not a plain file in the package", "put the file itself here")
        .in_file(tree.root.join(name))
}

pub fn link_leaves_package(path: &Path) -> Diagnostic {
    let remedy = "copy what it points to into the package";
    Diagnostic::new("this link leaves the package", remedy).in_file(path)
}

pub fn too_many(noun: &str, most: usize) -> Diagnostic {
    Diagnostic::new(format!("it has more than {most} {noun}"), format!("use fewer {noun}"))
}

pub fn group(name: String, points: f64, scoring: Aggregation, tests: &[usize]) -> Group {
    let tests = tests.iter().map(|test| (*test, 1.0)).collect();
    Group { name, points, scoring, needs: Vec::new(), tests }
}

/// Returns the only group of a problem that says nothing of points.
pub fn all_or_nothing(tests: usize) -> Group {
    group("tests".into(), DEFAULT_POINTS, Aggregation::Worst, &Vec::from_iter(0..tests))
}

/// Given the groups that each group needs directly, returns all that it needs, in rising order.
pub fn transitive_needs(direct: &[Vec<usize>]) -> Vec<Vec<usize>> {
    let reachable = |own: &Vec<usize>| {
        let (mut needs, mut pending) = (BTreeSet::new(), own.clone());
        while let Some(need) = pending.pop() {
            if needs.insert(need) {
                pending.extend(&direct[need]);
            }
        }
        Vec::from_iter(needs)
    };
    direct.iter().map(reachable).collect()
}

pub fn example(name: String, path: PathBuf, expected: Expectation) -> Example {
    Example { name, path, expected, bounds: Vec::new(), language: None, entry: None }
}

/// True if code that is linked with a submission seems to run it, or part of it, in a new process.
fn starts_processes(file: &SourceFile) -> bool {
    const SIGNS: &str = "fork( popen( system( posix_spawn subprocess multiprocessing \
        ProcessBuilder child_process process::Command os/exec";
    file.contains("fork (") || SIGNS.split(' ').any(|sign| file.contains(sign))
}

/// Derives the score tree from the groups if the loader built none, and marks the samples.
pub fn complete(problem: &mut Problem) {
    if problem.score_tree.root.members.is_empty() {
        problem.score_tree = ScoreTree::of_groups(&problem.groups);
    }
    let linked = problem.graders.values().chain(problem.linking.includes.values());
    problem.allow_processes |=
        problem.linking.may_have_runner && linked.flatten().any(starts_processes);
    let shown = problem.presentation.samples.iter();
    let shown: HashSet<_> = shown
        .filter_map(|sample| if let Sample::Test(test) = sample { Some(*test) } else { None })
        .collect();
    for (index, test) in problem.tests.iter_mut().enumerate() {
        if !test.is_hidden() && (test.name.starts_with("sample/") || shown.contains(&index)) {
            test.visibility = Visibility::Sample;
        }
    }
}

/// Returns the two-letter code for an English name of a language, or else the name unchanged.
pub fn language_code(name: &str) -> String {
    const CODES: &str = "arabic:ar armenian:hy azerbaijani:az belarusian:be bulgarian:bg \
        chinese:zh croatian:hr czech:cs dutch:nl english:en estonian:et french:fr georgian:ka \
        german:de hebrew:he indonesian:id kazakh:kk persian:fa serbian:sr swedish:sv uzbek:uz \
        hungarian:hu italian:it japanese:ja korean:ko polish:pl portuguese:pt romanian:ro \
        russian:ru spanish:es turkish:tr ukrainian:uk vietnamese:vi";
    let mut codes = CODES.split(' ').filter_map(|pair| pair.split_once(':'));
    codes.find(|(own, _)| own.eq_ignore_ascii_case(name)).map_or(name, |(_, code)| code).into()
}
