//! Finds a CMS task's checker, manager, validator and generator.

use super::CmsLoader;
use super::script::{GenScript, Origin};
use crate::base::diagnostic::{Diagnostic, Result};
use crate::base::files::{self, SourceFile, Sources, caps, split_extension};
use crate::build::RUN_SCRIPT;
use crate::formats::protocol::includes_testlib;
use crate::formats::{parts, sources, tool};
use crate::model::{Protocol, Tool};
use std::collections::HashSet;

const JURY_FOLDERS: [&str; 2] = ["check/", "cor/"];
/// The files of `gen/` that task-maker puts in the work folder of generators and validators.
const CONSTRAINTS: [&str; 2] = ["constraints.yaml", "limiti.yaml"];

pub fn load(loader: &mut CmsLoader) {
    let manager = needed(loader, &JURY_FOLDERS, &["manager"]);
    loader.problem.interactor =
        manager.map(|sources| Tool { sources, protocol: Protocol::Cms, needs_exit_42: false });
    if loader.problem.interactor.is_some() {
        return;
    }
    let checker = needed(loader, &JURY_FOLDERS, &["checker", "correttore"]);
    loader.problem.probes_checker = checker.as_ref().is_some_and(includes_testlib);
    loader.problem.checker = checker.map(|sources| tool(sources, Protocol::Cms));
    for role in ["interactor", "controller"] {
        if let Some(path) = named(loader, &JURY_FOLDERS, &[role]).first() {
            let message = format!("juiz does not support a CMS task with a separate {role}");
            loader.file_fault(path, message, "make it a communication task, with check/manager");
        }
    }
}

/// Adds the validator at that path, or else the task's usual one, and returns its place. No verdict
/// needs it, so one that cannot be run gets only a remark.
pub fn add_validator(loader: &mut CmsLoader, path: Option<&str>) -> Option<usize> {
    match in_gen(loader, path, &["validator", "valida"])? {
        Ok(sources) => loader.problem.validators.push(tool(sources, Protocol::Cms)),
        Err(error) => {
            let reason = &error.diagnostics()[0].message;
            let name = path.map_or("The validator".into(), |path| format!("`{path}`"));
            loader.problem.remarks.push(format!("{name} is not run: {reason}."));
            return None;
        }
    }
    Some(loader.problem.validators.len() - 1)
}

/// Adds the generator at that path, or else the task's usual one, and returns its place. The inner
/// `None` is for one whose fault has been reported.
pub fn add_generator(
    loader: &mut CmsLoader,
    script: &GenScript,
    path: Option<&str>,
) -> Option<Option<usize>> {
    let found = in_gen(loader, path, &["generator", "generatore"])?;
    let found = found.and_then(|sources| with_named_files(loader, script, sources));
    Some(loader.faults.note(found).map(|sources| {
        loader.problem.generators.push(sources);
        loader.problem.generators.len() - 1
    }))
}

/// CMS's own tool runs a generator in the task's folder, and some read the samples from there. Adds
/// the small files that an argument names, or that the sources name in quotes.
fn with_named_files(
    loader: &CmsLoader,
    script: &GenScript,
    mut sources: Sources,
) -> Result<Sources> {
    let args = script.tests.iter().flat_map(|test| match test {
        Origin::Generated(_, args) => &args[..],
        Origin::Copy(_) => &[],
    });
    let args: HashSet<_> = args.map(|arg| parts::tidy_path(arg)).collect();
    let texts =
        sources.files.iter().map(|file| String::from_utf8_lossy(&file.contents).into_owned());
    let texts: Vec<_> = texts.collect();
    let quoted: HashSet<_> = texts.iter().flat_map(|text| text.split(['"', '\''])).collect();
    // Those that read the statement look first for one named after their work folder, which is not
    // the task's folder here. So that one is given in place of their second choice.
    let task = files::resolved(&loader.tree.root);
    let statement = format!("testo/{}.tex", task.file_name().unwrap_or_default().display());
    let statement = loader.tree.file(&statement);
    let mut room = caps::SOURCE_BYTES;
    for (name, path, size) in loader.tree.beneath("") {
        let (folder, own) = parts::split_path(name);
        let is_named = args.contains(name)
            || ["testo/", "statement/", "gen/"].contains(&folder)
                && (quoted.contains(own) || quoted.contains(name));
        if is_named && !loader.languages.know(name) && size <= room {
            room -= size;
            let path = statement.filter(|_| name == "testo/testo.tex").unwrap_or(path);
            sources.files.push(SourceFile::read(name, path)?);
        }
    }
    Ok(sources)
}

fn in_gen(loader: &CmsLoader, path: Option<&str>, stems: &[&str]) -> Option<Result<Sources>> {
    let paths = path.map_or_else(|| named(loader, &["gen/"], stems), |path| vec![path.into()]);
    let with_constraints = |mut sources: Sources| {
        for name in CONSTRAINTS {
            let path = format!("gen/{name}");
            let is_read = sources.files.iter().any(|file| file.contains(name));
            if let Some(link) = loader.tree.link(&path).filter(|_| is_read) {
                return Err(link.fault.clone().into());
            }
            sources
                .files
                .extend(loader.tree.file(&path).map(|it| SourceFile::read(name, it)).transpose()?);
        }
        Ok(sources)
    };
    (!paths.is_empty()).then(|| read(loader, &paths).and_then(with_constraints))
}

fn needed(loader: &mut CmsLoader, folders: &[&str], stems: &[&str]) -> Option<Sources> {
    let paths = Some(named(loader, folders, stems)).filter(|paths| !paths.is_empty())?;
    let sources = read(loader, &paths);
    loader.faults.note(sources)
}

/// Returns the paths of the files that have one of these stems, and may be programs.
fn named(loader: &CmsLoader, folders: &[&str], stems: &[&str]) -> Vec<String> {
    let tree = loader.tree;
    let is_named = |name: &&str| {
        let (stem, extension) = split_extension(name);
        let is_aside = ["md", "txt", "o"].contains(&extension.as_str())
            || sources::is_header(loader.languages, name);
        stems.contains(&stem) && !is_aside
    };
    let in_folder = |folder: &&str| {
        let names = tree.children_and_links(folder).into_iter().filter(is_named);
        names.map(|name| format!("{folder}{name}")).collect::<Vec<_>>()
    };
    let paths = folders.iter().flat_map(in_folder);
    paths.filter(|path| tree.file(path).is_some() || tree.link(path).is_some()).collect()
}

/// Reads the program that these files are forms of. A source is preferred to a binary, which may
/// be for another machine.
fn read(loader: &CmsLoader, paths: &[String]) -> Result<Sources> {
    let (tree, languages) = (loader.tree, loader.languages);
    let fault = |path: &str, message: String, remedy: &str| {
        let own = Diagnostic::new(message, remedy).in_file(tree.root.join(path));
        Err(tree.link(path).map_or(own, |link| link.fault.clone()).into())
    };
    let (sources, others): (Vec<_>, Vec<_>) =
        paths.iter().partition(|path| languages.is_source(path) || path.ends_with(".sh"));
    let source = match sources[..] {
        [path] if tree.file(path).is_none() && tree.link(path).is_none() => {
            fault(path, "this program is not in the task".into(), "add it")
        }
        [path] => sources::with_imports(tree, languages, path),
        [first, second, ..] => {
            fault(second, format!("it plays the same part as `{first}`"), "remove one of the two")
        }
        [] => fault(
            &paths[0],
            "it is no source in a known language, no script, and no program for this machine"
                .into(),
            "put its source beside it, with the usual extension",
        ),
    };
    let is_whole = |sources: &Sources| {
        !includes_testlib(sources) || sources.files.iter().any(|it| it.name.ends_with("testlib.h"))
    };
    if source.as_ref().is_ok_and(is_whole) {
        return source;
    }
    let prebuilt = others.iter().find_map(|path| {
        let origin = tree.file(path)?;
        let file = SourceFile::read(RUN_SCRIPT, origin).map(as_runnable).transpose()?;
        Some(file.map(|file| Sources { origin: origin.into(), files: vec![file] }))
    });
    prebuilt.unwrap_or(source)
}

/// Returns the file if it is a script or an executable for this machine. A Python script is run as
/// a Python source, since its first line may name a path that this machine lacks.
fn as_runnable(file: SourceFile) -> Option<SourceFile> {
    let machine = if cfg!(target_arch = "aarch64") { libc::EM_AARCH64 } else { libc::EM_X86_64 };
    if file.contents.starts_with(b"\x7fELF") {
        return (file.contents.get(18..20) == Some(&machine.to_le_bytes()[..])).then_some(file);
    }
    let line = files::shebang(&file.contents)?.trim_ascii();
    let is_python = line.ends_with(b"python") || line.ends_with(b"python3");
    Some(if is_python { SourceFile { name: "main.py".into(), ..file } } else { file })
}
