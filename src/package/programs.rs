//! Finds a package's own code: checker, interactor, validator, generators and graders.

use super::native::Loader;
use crate::diagnostic::Result;
use crate::files::{SourceFile, Sources, split_extension};

pub fn load(loader: &mut Loader) {
    loader.problem.checker = by_role(loader, "checker");
    loader.problem.interactor = by_role(loader, "interactor");
    loader.problem.validator = by_role(loader, "validator");
    if let (Some(checker), Some(_)) = (&loader.problem.checker, &loader.problem.interactor) {
        let name = checker.origin.file_name().unwrap_or_default().to_owned();
        loader.file_fault(
            name,
            "the interactor decides each test, so this checker would never run",
            "remove one of the two",
        );
    }
    let is_code = |name: &str| loader.languages.know(name);
    for file in loader
        .faults
        .note(Sources::in_tree(loader.tree, "graders/", &is_code))
        .unwrap_or_default()
        .files
    {
        let (grader, name) = file
            .name
            .split_once('/')
            .map_or((None, &*file.name), |(grader, name)| (Some(grader.to_owned()), name));
        loader
            .problem
            .graders
            .entry(grader)
            .or_default()
            .push(SourceFile { name: name.into(), ..file.clone() });
    }
    // They serve only to recognise unchanged copies, so any that cannot be read do not matter.
    loader.problem.attachments =
        Sources::in_tree(loader.tree, "attachments/", &is_code).unwrap_or_default().files;
}

fn by_role(loader: &mut Loader, role: &str) -> Option<Sources> {
    let tree = loader.tree;
    let named: Vec<_> = tree
        .children("")
        .into_iter()
        .filter(|name| split_extension(name).0.eq_ignore_ascii_case(role))
        .collect();
    let is_program = |name: &&str| loader.languages.is_source(name) || tree.file(name).is_none();
    match named.iter().copied().filter(is_program).collect::<Vec<_>>()[..] {
        [name] => return program(loader, "", name),
        [first, second, ..] => loader.file_fault(
            second,
            format!("`{first}` is the {role} already"),
            "remove one of the two",
        ),
        // Judging without it would be judging by other rules.
        [] => {
            let name = named.iter().find(|name| {
                !loader.languages.know(name)
                    && !["md", "txt"].contains(&split_extension(name).1.as_str())
            })?;
            loader.file_fault(
                name,
                format!("the {role} is in no known language"),
                "give its source with the usual extension, or add the language to languages.toml",
            );
        }
    }
    None
}

/// A folder of sources, or one source with the headers beside it.
pub fn program(loader: &mut Loader, folder: &str, name: &str) -> Option<Sources> {
    let (tree, languages) = (loader.tree, loader.languages);
    let read = || -> Result<Sources> {
        let path = format!("{folder}{name}");
        let sources = if tree.file(&path).is_some() {
            let is_header = |other: &str| {
                !other.contains('/') && languages.know(other) && !languages.is_source(other)
            };
            let mut sources =
                Sources::in_tree(tree, folder, &|other| other == name || is_header(other))?;
            if !folder.is_empty() {
                sources.files.splice(0..0, Sources::in_tree(tree, "", &is_header)?.files);
            }
            Sources { origin: tree.root.join(path), ..sources }
        } else {
            Sources::in_tree(tree, &format!("{path}/"), &|other| languages.know(other))?
        };
        languages.of(&sources, &[])?;
        Ok(sources)
    };
    loader.faults.note(read())
}
