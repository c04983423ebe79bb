//! Reads one of a package's own programs, in any format.

use crate::build::{RUN_SCRIPT, is_scripted};
use crate::diagnostic::Result;
use crate::files::{SourceFile, Sources, Tree, is_product, split_extension};
use crate::language::Languages;
use std::fs::File;
use std::io::Read;
use std::path::Path;

/// A folder with its sources, scripts and data; a script; or one source with the headers beside it
/// and at the package's top.
pub fn program(tree: &Tree, languages: &Languages, folder: &str, name: &str) -> Result<Sources> {
    let sources = read(tree, languages, folder, name)?;
    if !is_scripted(&sources) {
        languages.of(&sources, &[])?;
    }
    Ok(sources)
}

/// As [`program`], whatever language it may be in.
pub fn read(tree: &Tree, languages: &Languages, folder: &str, name: &str) -> Result<Sources> {
    let path = format!("{folder}{name}");
    let origin = tree.root.join(&path);
    let Some(file) = tree.file(&path) else {
        let folder = format!("{path}/");
        let is_own = |other: &str| !other.split('/').any(is_product);
        // What makes a folder too large is seldom needed, unless a script is there to use it.
        return Sources::in_tree(tree, &folder, &is_own).or_else(|error| {
            let has = |script| tree.file(&format!("{folder}{script}")).is_some();
            match has("build") || has(RUN_SCRIPT) {
                true => Err(error),
                false => Sources::in_tree(tree, &folder, &|other| languages.know(other)),
            }
        });
    };
    if is_script(languages, file) {
        return Ok(Sources { origin, files: vec![SourceFile::read(RUN_SCRIPT, file)?] });
    }
    let is_header =
        |other: &str| !other.contains('/') && languages.know(other) && !languages.is_source(other);
    let mut sources = Sources::in_tree(tree, folder, &|other| other == name || is_header(other))?;
    if !folder.is_empty() {
        sources.files.splice(0..0, Sources::in_tree(tree, "", &is_header)?.files);
    }
    Ok(Sources { origin, ..sources })
}

/// Whether a file in no known language is for the shell, or names its interpreter.
pub fn is_script(languages: &Languages, file: &Path) -> bool {
    let name = file.file_name().unwrap_or_default().to_string_lossy();
    let names_interpreter = || {
        let mut start = Vec::new();
        let _ = File::open(file).and_then(|file| file.take(5).read_to_end(&mut start));
        start.strip_prefix(crate::text::BYTE_ORDER_MARK).unwrap_or(&start).starts_with(b"#!")
    };
    !languages.know(&name) && (split_extension(&name).1 == "sh" || names_interpreter())
}
