//! Finds a package's example submissions, their languages, and what is expected of each.

use super::metadata::language_id;
use super::programs::is_note;
use super::requirements::{self, Requirement, widened};
use super::{KattisLoader, Version, tags};
use crate::base::diagnostic::Faults;
use crate::base::files::{Sources, has_compiled_name, split_extension};
use crate::base::yaml_file::Setting;
use crate::formats::{Examples, parts};
use crate::language::Languages;
use crate::model::report::Verdict::{self, *};
use crate::model::{Bound, Example, Expectation, ExpectedScore};

use std::path::{Path, PathBuf};

const FOLDER: &str = "submissions";
const DETAILS: &str = "submissions.yaml";
/// The verdict that problemtools' graders must give a submission in each folder.
const GRADED: [(&str, Verdict); 5] = [
    ("accepted", Accepted),
    ("partially_accepted", Accepted),
    ("wrong_answer", WrongAnswer),
    ("time_limit_exceeded", TimeLimit),
    ("run_time_error", RunTimeError),
];

pub fn load(loader: &mut KattisLoader, wanted: Examples) {
    let folder = loader.tree.root.join(FOLDER);
    let mut faults = Faults::default();
    let mut examples = Vec::new();
    for (kind, path) in entries(&folder).into_iter().filter(|(_, path)| path.is_dir()) {
        for (name, path) in entries(&path) {
            if is_compiled(&name, &path) {
                loader.remark(format!(
                    "{FOLDER}/{kind}/{name} is passed over: it is a compiled file."
                ));
            } else if is_inside(loader, &path, &mut faults) {
                let language = foreign_language(loader, &path);
                let example =
                    parts::example(format!("{kind}/{name}"), path, Expectation::default());
                examples.push(Example { language, ..example });
            }
        }
    }
    let details = Some(folder.join(DETAILS))
        .filter(|path| loader.spec.version != Version::Legacy && path.exists())
        .filter(|path| is_inside(loader, path, &mut faults))
        .and_then(|path| faults.note(Setting::read(&path).and_then(|file| file.entries())));
    let is_graded = loader.spec.version != Version::Final && details.is_none();
    let details = details.unwrap_or_default();
    for example in &mut examples {
        by_folder(loader, example, is_graded, &details);
        example.expected.score =
            loader.spec.is_scoring.then(|| tags::score(&example.path)).flatten();
    }
    let models = by_details(loader, &mut examples, &details, &mut faults);

    let is_right = |example: &&Example| {
        example.expected.verdicts == [Accepted]
            && example.expected.marks.is_none()
            && example.language.as_ref().is_none_or(|id| loader.languages.get(id).is_ok())
    };
    let reference = examples.iter().filter(is_right).min_by_key(|example| {
        let is_named = split_extension(&example.name).0 == "accepted/reference";
        let own = example.language.as_ref().and_then(|id| loader.languages.get(id).ok());
        let language = own.or(loader.languages.of_file(&example.name, b"", &[]));
        let is_missing = language.is_some_and(|language| !Languages::seems_installed(language));
        (
            is_missing,
            !models.contains(&example.name),
            !is_named,
            !example.name.starts_with("accepted/"),
        )
    });
    loader.problem.reference = reference.map(|example| example.path.clone());
    examples.sort_by_key(|example| Some(&example.path) != loader.problem.reference.as_ref());
    loader.problem.examples = examples;
    loader.problem.folders.push(folder);
    resolve_constants(loader);
    // Their faults matter only if the examples are to be judged, or if they set the time limit.
    if wanted == Examples::Load || loader.problem.timing.is_derived {
        loader.faults.note(faults.finish(()));
    }
}

/// BAPCtools does not fill constants into submissions, so juiz does not either in its packages.
fn resolve_constants(loader: &mut KattisLoader) {
    let is_from_bapctools = loader.tree.file(super::GENERATORS).is_some();
    loader.problem.linking.fills_examples = !is_from_bapctools;
    if is_from_bapctools && !loader.problem.linking.constants.is_empty() {
        loader.remark(
            "Submissions get no constants, as in BAPCtools, whose generators.yaml the package has."
                .into(),
        );
    }
}

fn entries(folder: &Path) -> Vec<(String, PathBuf)> {
    let mut entries = parts::entries(folder);
    entries.retain(|(name, _)| !name.starts_with('-') && !is_note(name));
    entries.sort();
    entries
}

/// True for a program that an author's compiler left beside its source.
fn is_compiled(name: &str, path: &Path) -> bool {
    path.is_file() && (has_compiled_name(name) || parts::is_elf(path))
}

fn is_inside(loader: &KattisLoader, path: &Path, faults: &mut Faults) -> bool {
    let real = path.canonicalize().ok().zip(loader.tree.root.canonicalize().ok());
    let leaves = real.is_some_and(|(real, root)| !real.starts_with(root));
    if leaves {
        faults.push(parts::link_leaves_package(path));
    }
    !leaves
}

/// Returns a name for a submission's language if juiz lacks that language.
fn foreign_language(loader: &KattisLoader, path: &Path) -> Option<String> {
    let files: Vec<PathBuf> = if path.is_dir() {
        Sources::tree(path).ok()?.beneath("").map(|(_, path, _)| path.into()).collect()
    } else {
        vec![path.into()]
    };
    let name = |file: &PathBuf| file.file_name().unwrap_or_default().to_string_lossy().into_owned();
    let is_for_python_2 = |file: &PathBuf| {
        let start = parts::first_bytes(file, 100);
        let start = String::from_utf8_lossy(&start);
        start.lines().next().is_some_and(|line| line.starts_with("#!") && line.contains("python2"))
    };
    let mut scripts = files.iter().filter(|file| name(file).ends_with(".py") && file.is_file());
    if scripts.any(is_for_python_2) {
        return Some("python2".into());
    }
    // In this format `.pl` is Prolog's, unless the file's first line says otherwise.
    let is_prolog = |file: &PathBuf| {
        name(file).ends_with(".pl") && !parts::first_bytes(file, 2).starts_with(b"#!")
    };
    let is_script = |file: &PathBuf| loader.languages.is_auxiliary(&name(file));
    let is_data = |file: &PathBuf| is_note(&name(file)) || !name(file).contains('.');
    if files.iter().any(|file| loader.languages.is_source(&name(file)) && !is_prolog(file))
        || files.iter().all(|file| is_script(file) || is_data(file))
    {
        return None;
    }
    let extensions = files.iter().map(|file| split_extension(&name(file)).1);
    extensions
        .filter(|extension| !["", "txt", "md", "out", "ans", "zip"].contains(&&**extension))
        .min()
        .map(|end| format!(".{end}"))
}

fn by_folder(
    loader: &mut KattisLoader,
    example: &mut Example,
    is_graded: bool,
    details: &[Setting],
) {
    let folder = example.name.split('/').next().unwrap_or_default().to_owned();
    let graded = GRADED.iter().find(|(name, _)| is_graded && *name == folder);
    let is_standard = graded.is_some() || Requirement::usual(&loader.problem, &folder).is_some();
    let covers = |entry: &Setting| {
        requirements::pattern(entry).is_ok_and(|pattern| pattern.covers(&example.name))
    };
    let is_described = details.iter().any(covers);
    // A tag that only repeats its folder's name changes nothing.
    let by_name = tags::verdicts(&folder);
    let tagged = tags::tagged(&example.path).filter(|it| !is_standard || !is_same(it, &by_name));
    if let Some(verdicts) = tagged.or(by_name.filter(|_| !is_standard && !is_described)) {
        example.expected = Expectation { verdicts, is_graded, ..Expectation::default() };
    } else if let Some((_, verdict)) = graded {
        let every_test = (0..loader.problem.tests.len()).collect();
        example.bounds.extend(match folder.as_str() {
            "accepted" => Some(Bound::Lower(every_test)),
            "time_limit_exceeded" => Some(Bound::Upper(every_test)),
            _ => None,
        });
        example.expected = Expectation {
            verdicts: widened(&[*verdict]),
            marks: (folder == "partially_accepted").then_some(ExpectedScore::Partial),
            is_graded: true,
            ..Expectation::default()
        };
    } else if let Some(usual) = Requirement::usual(&loader.problem, &folder) {
        // An entry for the folder itself changes the usual requirement, and `by_details` imposes
        // it.
        if details.iter().all(|entry| entry.key() != folder) {
            usual.impose(example);
        }
    } else if !is_described {
        loader.remark(format!("Nothing is expected of the submissions in {FOLDER}/{folder}."));
    }
}

fn is_same(verdicts: &[Verdict], others: &Option<Vec<Verdict>>) -> bool {
    others.as_ref().is_some_and(|others| {
        others.len() == verdicts.len() && others.iter().all(|other| verdicts.contains(other))
    })
}

/// Returns the names of the model solutions.
fn by_details(
    loader: &mut KattisLoader,
    examples: &mut [Example],
    details: &[Setting],
    faults: &mut Faults,
) -> Vec<String> {
    let mut models = Vec::new();
    for entry in details {
        let Some(pattern) = faults.note(requirements::pattern(entry)) else { continue };
        let problem = &loader.problem;
        let base =
            Requirement::usual(problem, entry.key()).unwrap_or_else(|| Requirement::all(problem));
        let requirements = base.read(problem, entry, faults);
        let mut text = |key| faults.note(entry.get(key)?.text().map(String::from));
        let (language, start) = (text("language"), text("entrypoint"));
        let is_model = entry.get("model_solution").and_then(|flag| faults.note(flag.boolean()));
        let mut is_used = false;
        for example in examples.iter_mut().filter(|example| pattern.covers(&example.name)) {
            is_used = true;
            requirements.iter().for_each(|requirement| requirement.impose(example));
            if let Some(code) = &language {
                example.language = Some(language_id(code).into());
            }
            example.entry = start.clone().or(example.entry.take());
            models.extend((is_model == Some(true)).then(|| example.name.clone()));
        }
        if !is_used {
            loader.remark(format!("`{}` in {DETAILS} matches no submission.", entry.key()));
        }
    }
    models
}
