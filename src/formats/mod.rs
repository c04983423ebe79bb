//! Loads a package in any of the known formats as a [`Problem`].
//!
//! Each format has a loader here, which resolves the format's rules once, into plain options of the
//! model. Nothing after loading asks which format a problem came from: if two formats differ in how
//! they judge, the difference is a named option that their loaders set. Exporters live in
//! `author::export` and not here, because they need the judge to make tests.
//!
//! A loader does not stop at a fault. It records each with its file and a remedy, goes on with a
//! harmless value, and fails at the end with all of them. What it ignores without changing a
//! verdict becomes a remark. Settings and the package's own programs are read into memory. Test
//! data stays on disk, and the problem holds its paths.
//!
//! [`load`] recognises the format by the files that a folder holds. A zip is first unpacked into
//! scratch space.

mod bare;
mod cms;
mod kattis;
mod loader;
mod loose;
mod native;
mod parts;
mod polygon;
mod protocol;
mod seeds;
mod sources;
mod terry;

use crate::base::cache::Cache;
use crate::base::diagnostic::{Diagnostic, Result};
use crate::base::files::{self, caps};
use crate::base::text::natural_order;
use crate::language::Languages;
use crate::model::Problem;
use std::fs;
use std::path::{Path, PathBuf};

pub use kattis::commands::{SEED, generator_commands};
#[cfg(any(fuzzing, test))]
pub use kattis::load as load_kattis;
pub use loose::Given;
#[cfg(any(fuzzing, test))]
pub use native::load as load_folder;
pub use native::schema;
pub use native::{Bytes, MIN_MEMORY_BYTES, Seconds};
pub use native::{Digest, Lockfile, Recipes, Record};
pub use protocol::{includes_testlib, tool, undeclared_tool};
pub use seeds::ArgumentUse;
pub use sources::{generators_of, program_at};

#[cfg(any(fuzzing, test))]
pub use {cms::load as load_cms, polygon::load as load_polygon};

const OWN_FORMAT: &str = "juiz";
const BARE_FORMAT: &str = "bare folder";

struct PackageFormat {
    name: &'static str,
    /// The file that marks such a package, if one does.
    spec: Option<&'static str>,
    recognises: fn(&Path) -> bool,
    load: fn(&Path, Examples, &Languages) -> Result<Problem>,
}

/// A folder has the first format that recognises it.
const FORMATS: &[PackageFormat] = &[
    PackageFormat {
        name: OWN_FORMAT,
        spec: Some(native::SPEC),
        recognises: |folder| files::entry_named(folder, native::SPEC).is_some(),
        load: native::load,
    },
    PackageFormat {
        name: "Kattis",
        spec: Some(kattis::SPEC),
        recognises: kattis::recognises,
        load: kattis::load,
    },
    PackageFormat {
        name: "Polygon",
        spec: Some(polygon::SPEC),
        recognises: |folder| files::entry_named(folder, polygon::SPEC).is_some(),
        load: polygon::load,
    },
    PackageFormat {
        name: "Terry",
        spec: Some(cms::SPEC),
        recognises: terry::recognises,
        load: terry::load,
    },
    PackageFormat {
        name: "CMS",
        spec: Some(cms::SPEC),
        recognises: cms::recognises,
        load: cms::load,
    },
    PackageFormat { name: BARE_FORMAT, spec: None, recognises: bare::recognises, load: bare::load },
];

/// Says whether to load a package's example submissions. If they are skipped, their faults are too.
#[derive(Clone, Copy, PartialEq)]
pub enum Examples {
    Load,
    Skip,
    /// Only the reference is wanted, so the package may have no tests yet.
    ReferenceOnly,
    /// Only the statement is wanted, so a Kattis or Polygon package may lack its tests.
    StatementOnly,
    /// The reference is about to make the answers that are missing, so those are no fault.
    ToGenerate,
}

/// Loads a folder or a zip. A zip's files last as long as the `cache` handle.
pub fn load(
    path: &Path,
    examples: Examples,
    languages: &Languages,
    cache: &Cache,
) -> Result<Problem> {
    load_as(path, examples, &Given::default(), languages, cache)
}

/// As [`load`] with no examples, for a command that has some of the problem's parts by itself.
pub fn load_given(
    path: &Path,
    given: &Given,
    languages: &Languages,
    cache: &Cache,
) -> Result<Problem> {
    load_as(path, Examples::Skip, given, languages, cache)
}

fn load_as(
    path: &Path,
    examples: Examples,
    given: &Given,
    languages: &Languages,
    cache: &Cache,
) -> Result<Problem> {
    let is_spec = files::PACKAGE_SPECS.iter().any(|spec| path.ends_with(spec));
    let path = if is_spec && path.is_file() { &path.with_file_name(".") } else { path };
    let real = path.canonicalize().map_err(|error| Diagnostic::unreadable(path, &error))?;
    let unpacked = files::unpacked(path, caps::PACKAGE, cache)?;
    let folder = unpacked.as_deref().unwrap_or(path);
    // What would make a folder look like a broken package may be just what the command was given.
    let is_bare = folder.is_dir()
        && (given.source.is_some() || given.has_jury && packages_in(folder).is_empty());
    let mut formats = FORMATS.iter();
    let format = formats.find(|it| is_bare && it.name == BARE_FORMAT || (it.recognises)(folder));
    let format = format.ok_or_else(|| not_a_package(folder).in_file(path))?;
    let name = if unpacked.is_some() { real.file_stem() } else { real.file_name() };
    let loaded = match format.name {
        OWN_FORMAT => native::load_given(folder, examples, given, languages),
        BARE_FORMAT => bare::load_given(folder, given, languages),
        _ => (format.load)(folder, examples, languages),
    };
    let mut problem = loaded.map_err(|error| error.relocated(folder, path))?;
    if problem.tests.is_empty() && format.name == BARE_FORMAT {
        return Err(not_a_package(folder).in_file(path).into());
    }
    problem.name = name.unwrap_or_default().to_string_lossy().into();
    problem.folders.insert(0, real);
    problem.root = folder.into();
    parts::complete(&mut problem);
    if problem.format.is_empty() {
        problem.format = format.name;
    }
    if problem.raw_inputs {
        for (_, file) in problem.tests.iter_mut().flat_map(|test| &mut test.output_files) {
            *file = file.clone().into_raw();
        }
    }
    if problem.title.trim().is_empty() {
        problem.title = problem.name.clone();
    }
    Ok(problem)
}

/// Returns the folders directly in this one that have a package's settings.
fn packages_in(folder: &Path) -> Vec<PathBuf> {
    let has_settings = |path: &PathBuf| {
        files::PACKAGE_SPECS.iter().any(|it| files::entry_named(path, it).is_some())
    };
    let entries = parts::entries(folder).into_iter().map(|(_, path)| path);
    let mut found: Vec<_> = entries.filter(has_settings).collect();
    found.sort();
    found
}

fn not_a_package(folder: &Path) -> Diagnostic {
    if let Some(first) = packages_in(folder).first() {
        let remedy = format!("give one problem's own folder, such as {}", first.display());
        return Diagnostic::new("it is a folder of problems, and not one problem", remedy);
    }
    let sign = bare::sign_of_lost_settings(folder);
    if sign.is_some() && folder.join("data/secret").is_dir() {
        let remedy = "add one, with `type: scoring` if its groups have points, `validation: custom` \
            if it has an output validator, and any tolerance in `validator_flags`";
        return Diagnostic::new(
            "it is laid out as a Kattis package, and has no problem.yaml",
            remedy,
        );
    }
    let specs = "no problem.toml, problem.yaml (Kattis), problem.xml (Polygon) or task.yaml (CMS)";
    let tests = match sign {
        Some(sign) => format!("`{sign}` looks like part of a package that has lost them"),
        None => "no .in and .out files".into(),
    };
    let remedy = if folder.is_dir() {
        "add a problem.toml with `title = \"...\"`, or give the problem's own folder"
    } else {
        "give the problem's folder or zip first, and the submission after it"
    };
    Diagnostic::new(format!("it is not a package: it has {specs}, and {tests}"), remedy)
}

/// Returns the package's folder if juiz may write tests into it: not for a zip, or another format.
pub fn editable_folder(path: &Path) -> Option<PathBuf> {
    let folder = if path.ends_with(native::SPEC) && path.is_file() {
        path.with_file_name(".")
    } else {
        path.into()
    };
    (format_of(&folder)?.name == OWN_FORMAT).then_some(folder)
}

/// Returns the folder in which a pair of files is all that a new test needs, if the format has one.
pub fn folder_of_tests(problem: &Problem) -> Option<PathBuf> {
    let folder = match format_of(problem.folders.first()?)?.name {
        OWN_FORMAT if problem.has_loose_tests => ".",
        OWN_FORMAT => "tests",
        "Kattis" => "data",
        _ => return None,
    };
    Some(problem.root.join(folder))
}

fn format_of(folder: &Path) -> Option<&'static PackageFormat> {
    FORMATS.iter().find(|format| (format.recognises)(folder))
}

fn is_package(folder: &Path) -> bool {
    format_of(folder).is_some()
}

/// A folder of tests that lacks its problem.toml counts too, so that it is reported as faulty.
pub fn looks_like_package(path: &Path) -> bool {
    is_package(path) || path.join("tests").is_dir() || files::is_archive(&path.to_string_lossy())
}

/// Returns the path itself if it is a package, and otherwise the packages in it.
pub fn find(path: &Path) -> Result<Vec<PathBuf>> {
    if is_package(path) || !path.is_dir() {
        return Ok(vec![path.into()]);
    }
    // If a package has lost its settings file, its `tests` or `data` folder is not a package too.
    let is_stray = |folder: &PathBuf| {
        ["tests", "data"].iter().any(|name| folder.ends_with(name))
            && format_of(folder).is_none_or(|format| format.spec.is_none())
    };
    let entries = fs::read_dir(path).map_err(|error| Diagnostic::unreadable(path, &error))?;
    let entries =
        entries.flatten().filter(|entry| !files::is_junk(&entry.file_name().to_string_lossy()));
    let mut found: Vec<_> =
        entries.map(|entry| entry.path()).filter(|path| looks_like_package(path)).collect();
    if found.iter().all(is_stray) && bare::sign_of_lost_settings(path).is_some() {
        return Err(not_a_package(path).in_file(path).into());
    }
    found.sort_by(|a, b| natural_order(&a.to_string_lossy(), &b.to_string_lossy()));
    if found.is_empty() {
        let remedy = "give a folder that has a problem.toml, problem.yaml, problem.xml or \
            task.yaml, a folder of .in and .out files, or a folder of such folders";
        return Err(Diagnostic::new("there is no package here", remedy).in_file(path).into());
    }
    Ok(found)
}
