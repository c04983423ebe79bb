//! Reads one of a package's own programs, in any format.

use crate::diagnostic::Result;
use crate::files::{Sources, Tree};
use crate::language::Languages;

/// A folder of sources, or one source with the headers beside it and at the package's top.
pub fn program(tree: &Tree, languages: &Languages, folder: &str, name: &str) -> Result<Sources> {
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
}
