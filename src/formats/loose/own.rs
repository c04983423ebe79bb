//! Picks a source's own tests from a contestant's folder, which may hold a whole contest. Whatever
//! looks like a test and is left out gets a note.

use super::pairs::{self, Candidates};
use crate::base::files::{self, caps, split_extension};
use crate::base::text;
use crate::formats::loader::Loader;
use crate::formats::parts::{is_elf, split_path};
use std::collections::{BTreeSet, HashSet};
use std::path::Path;

/// A line of a source with one of these opens a file for writing.
const WRITING: &str = "stdout ofstream \"w\" 'w' Writer OutputStream setOut create( Create(";

type Pairs<'t> = Vec<(String, Candidates<'t>)>;

pub fn pairs<'t, S>(
    loader: &mut Loader<'t, S>,
    mut paths: Vec<&'t str>,
    source: &Path,
) -> Pairs<'t> {
    let is_source = |path: &&str| loader.languages.is_source(path);
    let sources: Vec<_> = paths.iter().copied().filter(is_source).collect();
    // A folder with a source in it is another problem's, unless that is a generator among tests.
    let mut others: BTreeSet<_> = sources.iter().map(|path| split_path(path).0).collect();
    others.retain(|folder| !super::is_named_for_tests(folder));
    let other_of = |path: &'t str| {
        path.match_indices('/').map(|(end, _)| &path[..=end]).find(|folder| others.contains(folder))
    };
    let theirs: Vec<_> = paths.extract_if(.., |path| other_of(path).is_some()).collect();
    let inputs = pairs::of(&theirs, false).into_iter().flat_map(|(_, pair)| pair.inputs);
    note(loader, "the tests in folders with other sources", inputs.filter_map(other_of).collect());

    let mut pairs = by_any_name(&paths);
    let code = text::decode(&files::read(source, caps::SOURCE_BYTES).unwrap_or_default());
    pairs.iter_mut().for_each(|(_, pair)| choose_answer(loader, pair, &code));
    pairs.retain(|(_, pair)| pair.inputs.len() + pair.answers.len() > 0);
    let stem = |path: &str| split_extension(path).0.to_lowercase();
    let stems = sources.into_iter().filter(|path| !path.contains('/')).map(stem).collect();
    keep_own(loader, pairs, &stem(&source.file_name().unwrap_or_default().to_string_lossy()), stems)
}

fn note<S>(loader: &mut Loader<S>, what: &str, names: BTreeSet<&str>) {
    if !names.is_empty() {
        let names = text::shorten(&Vec::from_iter(names).join(", "), 60);
        loader.problem.notes.push(format!("{what} are left out: {names}"));
    }
}

/// Pairs by extension, and then the rest by words, since one tool's `in1.txt` may lie beside `2.in`.
fn by_any_name<'t>(paths: &[&'t str]) -> Pairs<'t> {
    let mut all = pairs::of(paths, true);
    all.retain(|(_, pair)| !pair.inputs.is_empty());
    let taken: HashSet<_> =
        all.iter().flat_map(|(_, it)| it.inputs.iter().chain(&it.answers)).collect();
    let rest: Vec<_> = paths.iter().filter(|path| !taken.contains(path)).copied().collect();
    all.extend(pairs::of(&rest, true));
    let (mut names, mut found) = (HashSet::new(), Vec::new());
    for (name, mut pair) in all {
        let more = pair.inputs.split_off(pair.inputs.len().min(1));
        let path = pair.inputs.iter().chain(&pair.answers).next().copied().unwrap_or_default();
        found.push((if names.insert(name.clone()) { name } else { path.into() }, pair));
        let alone =
            |path: &'t str| (path.into(), Candidates { inputs: vec![path], answers: Vec::new() });
        found.extend(more.into_iter().map(alone));
    }
    found
}

/// What the program wrote when it last ran is no answer, and neither is the program itself.
fn choose_answer<S>(loader: &mut Loader<S>, pair: &mut Candidates, code: &str) {
    let tree = loader.tree;
    pair.answers.retain(|path| tree.file(path).is_some_and(|it| !is_elf(it)));
    let quotes = |text: &str, name: &str| {
        ["\"", "'"].iter().any(|it| text.contains(&format!("{it}{name}{it}")))
    };
    let is_written = |path: &str| {
        let (stem, extension) = split_extension(path);
        let lines = code.lines().map(|line| line.split("//").next().unwrap_or_default().trim());
        let mut writing = lines.filter(|line| {
            !line.starts_with("# ") && WRITING.split(' ').any(|sign| line.contains(sign))
        });
        writing.any(|line| {
            quotes(line, path) || quotes(line, &format!(".{extension}")) && quotes(code, stem)
        })
    };
    let is_output = |path: &str| split_path(path).1.contains("out") && !path.contains("expected");
    let has_answer = pair.answers.iter().any(|path| !is_output(path));
    let output_file = loader.problem.wiring.output_file.clone();
    let is_own = |path: &mut &str| {
        is_written(path) || Some(&**path) == output_file.as_deref() || has_answer && is_output(path)
    };
    for path in pair.answers.extract_if(.., is_own) {
        loader
            .problem
            .notes
            .push(format!("{path} is taken for the program's own output, and no answer"));
    }
}

fn keep_own<'t, S>(
    loader: &mut Loader<S>,
    mut pairs: Pairs<'t>,
    own: &str,
    mut stems: BTreeSet<String>,
) -> Pairs<'t> {
    // `a2.cpp` is another attempt at the problem of `a.cpp`.
    stems.retain(|stem| stem == own || longest(stem, [own].into_iter()).is_none());
    let is_label = |stem: &str| stem.chars().filter(|it| it.is_alphabetic()).count() <= 1;
    let owners_among = |stems: &BTreeSet<String>| -> Vec<Option<String>> {
        pairs.iter().map(|(name, _)| owner_of(name, stems).map(Into::into)).collect()
    };
    let mut owners = owners_among(&stems);
    // In a contest's folder, `d1.in` is another problem's even before `d.cpp` is written. But `s1.in`
    // and `t1.in` are a sample and a test.
    if owners.iter().flatten().any(|owner| is_label(owner) && owner.contains(char::is_alphabetic)) {
        stems.extend(('a'..='r').map(String::from));
        owners = owners_among(&stems);
    }
    let named: BTreeSet<_> = owners.iter().flatten().map(String::as_str).collect();
    // `brute.cpp` is for the same problem as the only source that has tests, but `b.cpp` is not for
    // that of `a.cpp`.
    if named.len() < 2 && !named.iter().any(|other| is_label(other) && is_label(own)) {
        return pairs;
    }
    let mine = longest(own, named.iter().copied());
    let mut each = owners.iter();
    pairs
        .retain(|_| each.next().and_then(Option::as_deref).is_none_or(|owner| Some(owner) == mine));
    let left_out = named.iter().copied().filter(|owner| Some(*owner) != mine);
    note(loader, "the tests named after other problems", left_out.collect());
    pairs
}

/// The stem that a word of a test's name starts with, as `a1`, `sample-a1` and `tests/a/1` do with `a`.
fn owner_of<'s>(name: &str, stems: &'s BTreeSet<String>) -> Option<&'s str> {
    let name = name.to_lowercase();
    let later = name.match_indices(['/', '-', '_']).map(|(place, _)| &name[place + 1..]);
    // A number after a word counts tests.
    let later = later.filter(|rest| rest.starts_with(char::is_alphabetic) || rest.contains('/'));
    [&*name]
        .into_iter()
        .chain(later)
        .find_map(|rest| longest(rest, stems.iter().map(String::as_str)))
}

fn longest<'s>(name: &str, stems: impl Iterator<Item = &'s str>) -> Option<&'s str> {
    let starts = |stem: &&str| {
        let is_number = stem.ends_with(|last: char| last.is_ascii_digit());
        let goes_on = |next: char| next.is_alphabetic() || is_number && next.is_ascii_digit();
        name.strip_prefix(*stem).is_some_and(|rest| !rest.starts_with(goes_on))
    };
    stems.filter(starts).max_by_key(|stem| stem.len())
}
