//! Reads one of a package's own programs, in any format.

use super::parts::{self, split_path};
use crate::base::diagnostic::{Diagnostic, Faults, Result};
use crate::base::files::{self, SourceFile, Sources, Tree, caps, is_product, split_extension};
use crate::base::text::BYTE_ORDER_MARK;
use crate::build::{RUN_SCRIPT, is_scripted};
use crate::language::Languages;
use crate::model::Problem;
use crate::submission::{includes, joined, loads};
use std::path::{Path, PathBuf};

/// Reads a program and checks that juiz can build it. It may be a folder of sources, scripts and
/// data; a script; or one source, with the headers beside it and at the package's top.
pub fn program(tree: &Tree, languages: &Languages, folder: &str, name: &str) -> Result<Sources> {
    let sources = read(tree, languages, folder, name)?;
    if !is_scripted(&sources) {
        languages.of(&sources, &[])?;
    }
    Ok(sources)
}

/// As [`program`], but adds the modules that a script imports from its own folder, and the files
/// that a source includes from other folders of the package.
pub fn with_imports(tree: &Tree, languages: &Languages, path: &str) -> Result<Sources> {
    let (folder, name) = split_path(path);
    let mut sources = program(tree, languages, folder, name)?;
    let Ok(language) = languages.of(&sources, &[]) else { return Ok(sources) };
    if !language.keep_sources {
        return with_included(tree, languages, folder, sources);
    }
    let own = sources.files.len();
    let mut modules = tree.children_and_links(folder);
    modules.retain(|other| *other != name && language.is_source(other));
    while let Some(place) = modules
        .iter()
        .position(|module| sources.files.iter().any(|file| loads(file, split_extension(module).0)))
    {
        let module = modules.swap_remove(place);
        if let Some(path) = code_path(tree, &format!("{folder}{module}"))? {
            sources.files.push(SourceFile::read(module, path)?);
        }
    }
    if sources.files.len() > own {
        for main in sources.files.iter_mut().filter(|file| file.name == name) {
            main.name = format!("main.{}", split_extension(name).1);
        }
    }
    Ok(sources)
}

fn with_included(
    tree: &Tree,
    languages: &Languages,
    folder: &str,
    mut sources: Sources,
) -> Result<Sources> {
    // Files are named from the top of the package for now, since one may lie above the folder.
    sources.files.iter_mut().for_each(|file| file.name.insert_str(0, folder));
    let mut next = 0;
    while let Some(file) = sources.files.get(next).filter(|_| next < caps::SOURCE_FILES).cloned() {
        next += 1;
        for (name, is_quoted) in includes(&String::from_utf8_lossy(&file.contents)) {
            let name = joined(split_path(&file.name).0, &name)
                .filter(|name| is_quoted && sources.files.iter().all(|known| known.name != *name));
            let Some(name) = name else { continue };
            // Contestants may see what is in other folders.
            let may_be_shared = name.starts_with(folder) && languages.know(&name);
            if let Some(link) = tree.link(&name).filter(|_| !may_be_shared) {
                return Err(link.fault.clone().into());
            }
            if let Some(path) = code_path(tree, &name)? {
                sources.files.push(SourceFile::read(&name, path)?);
            }
        }
    }
    if sources.files.iter().all(|file| file.name.starts_with(folder)) {
        sources.files.iter_mut().for_each(|file| file.name.replace_range(..folder.len(), ""));
    }
    Ok(sources)
}

/// Returns the path of a source or a header that a program needs, if the package has it. It may
/// be a link to a shared file.
pub fn code_path<'a>(tree: &'a Tree, name: &str) -> Result<Option<&'a Path>> {
    match tree.link(name) {
        Some(link) => Ok(Some(link.follow().ok_or_else(|| link.fault.clone())?)),
        None => Ok(tree.file(name)),
    }
}

/// Reads a program from any path, with the headers beside it and at the top of the package.
pub fn program_at(path: &Path, package: &Path, languages: &Languages) -> Result<Sources> {
    let real = path.canonicalize().map_err(|error| Diagnostic::unreadable(path, &error))?;
    let name = real.file_name().unwrap_or_default().to_string_lossy();
    let tree = |folder: &Path, name: Option<&str>| {
        let is_other =
            |other: &str| other.split('/').next() != name && !is_top_header(languages, other);
        // Faults in the files around the program are ignored.
        Tree::read(folder, caps::SUBMISSION, &is_other, &mut Faults::default())
    };
    let beside = tree(real.parent().unwrap_or(&real), Some(&name))?;
    let mut sources = program(&beside, languages, "", &name)?;
    if !is_scripted(&sources) {
        let mut shared = Sources::in_tree(&tree(package, None)?, "", &|_| true)?.files;
        shared.retain(|header| sources.files.iter().all(|own| own.name != header.name));
        sources.files.splice(0..0, shared);
    }
    Ok(Sources { origin: path.into(), ..sources })
}

/// Lists the programs in a package's `generators/`, whether or not a test uses them.
pub fn generators_of(problem: &Problem, languages: &Languages) -> Vec<PathBuf> {
    let entries = problem.seeded_generators.iter().flat_map(|folder| parts::entries(folder));
    let is_program = |(name, path): &(String, PathBuf)| {
        (files::resolved(path).starts_with(files::resolved(&problem.root))
            || problem.shared_files.iter().any(|link| problem.root.join(link) == *path))
            && (path.is_dir() || languages.is_source(name) || is_script(languages, path))
    };
    let mut paths: Vec<_> = entries.filter(is_program).map(|(_, path)| path).collect();
    paths.sort();
    paths
}

/// True if the file belongs to a known language but is not compiled on its own.
pub fn is_header(languages: &Languages, name: &str) -> bool {
    languages.know(name) && !languages.is_source(name)
}

fn is_top_header(languages: &Languages, name: &str) -> bool {
    !name.contains('/') && is_header(languages, name)
}

/// As [`program`], but does not check the language.
pub fn read(tree: &Tree, languages: &Languages, folder: &str, name: &str) -> Result<Sources> {
    let path = format!("{folder}{name}");
    let origin = tree.root.join(&path);
    if let Some(link) = tree.link(&path).filter(|_| !is_code(languages, name)) {
        return Err(link.fault.clone().into());
    }
    let Some(file) = code_path(tree, &path)? else {
        let folder = format!("{path}/");
        let has = |script| tree.children_and_links(&folder).contains(&script);
        let has_script = has("build") || has(RUN_SCRIPT);
        let is_own = |other: &str| !other.split('/').any(is_product);
        // If the folder is too large, only its code is read, unless a script may need the rest.
        let mut sources = Sources::in_tree(tree, &folder, &is_own).or_else(|error| {
            if has_script {
                return Err(error);
            }
            Sources::in_tree(tree, &folder, &|other| languages.know(other))
        })?;
        add_linked(tree, languages, &[&folder], &mut sources, &is_own, true)?;
        return Ok(sources);
    };
    // A generator that links to `/bin/echo` has a script's name, and is a binary.
    let is_echo = || name.ends_with(".sh") && parts::is_elf(file);
    if is_script(languages, file) || is_echo() {
        return Ok(Sources { origin, files: vec![SourceFile::read(RUN_SCRIPT, file)?] });
    }
    let is_header = |other: &str| is_top_header(languages, other);
    let mut sources = Sources::in_tree(tree, folder, &|other| other == name || is_header(other))?;
    if tree.file(&path).is_none() {
        sources.files.push(SourceFile::read(name, file)?);
    }
    if !folder.is_empty() {
        sources.files.splice(0..0, Sources::in_tree(tree, "", &is_header)?.files);
    }
    add_linked(tree, languages, &[folder, ""], &mut sources, &is_header, false)?;
    Ok(Sources { origin, ..sources })
}

fn is_code(languages: &Languages, name: &str) -> bool {
    languages.know(name) || split_extension(name).1 == "sh"
}

/// Adds the `wanted` files in these folders that are links out of the package, if the program names
/// them. In a folder of its own, it needs every source and script too.
fn add_linked(
    tree: &Tree,
    languages: &Languages,
    folders: &[&str],
    sources: &mut Sources,
    wanted: &dyn Fn(&str) -> bool,
    is_its_own: bool,
) -> Result<()> {
    let links = folders.iter().flat_map(|folder| tree.links(folder));
    let mut links: Vec<_> = links.filter(|(name, _)| wanted(name)).collect();
    links.truncate(caps::SOURCE_FILES);
    let is_needed = |name: &str, files: &[SourceFile]| {
        is_its_own && (languages.is_source(name) || ["build", RUN_SCRIPT].contains(&name))
            || files.iter().any(|file| file.contains(split_path(name).1))
    };
    while let Some(place) = links.iter().position(|(name, _)| is_needed(name, &sources.files)) {
        let (name, link) = links.remove(place);
        links.retain(|(other, _)| *other != name);
        let path = is_code(languages, name).then(|| link.follow()).flatten();
        sources.files.push(SourceFile::read(name, path.ok_or_else(|| link.fault.clone())?)?);
    }
    Ok(())
}

/// True if the file is in no known language, and ends in `.sh` or starts with `#!`.
pub fn is_script(languages: &Languages, file: &Path) -> bool {
    let name = file.file_name().unwrap_or_default().to_string_lossy();
    let names_interpreter = || {
        let start = parts::first_bytes(file, 5);
        start.strip_prefix(BYTE_ORDER_MARK).unwrap_or(&start).starts_with(b"#!")
    };
    !languages.know(&name) && (split_extension(&name).1 == "sh" || names_interpreter())
}
