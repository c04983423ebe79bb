//! Reads the files, folders and archives that people hand in, within bounds.

mod archive;
pub mod caps;
mod content;
mod links;
mod sources;
mod tree;
mod writing;

pub use archive::{Archive, ArchiveMember, is_archive, unpacked};
pub use content::Content;
pub use links::Link;
pub use sources::{SourceFile, Sources};
pub use tree::Tree;
pub use writing::{Existing, remove_drafts, write_whole};

use crate::base::diagnostic::{Diagnostic, Error, Result};
use crate::base::text;
use std::fs::{self, File};
use std::io::Read;
use std::path::{Path, PathBuf};

/// The files that mark a package, in each format that has one.
pub const PACKAGE_SPECS: [&str; 5] =
    ["problem.toml", "problem.yaml", "problem.xml", "task.yaml", "task.yaml.orig"];

/// Reads a plain file of at most that size.
pub fn read(path: &Path, max_bytes: u64) -> Result<Vec<u8>> {
    let unreadable = |error| Diagnostic::unreadable(path, &error);
    let size = plain_file_size(path)?;
    if size > max_bytes {
        let message =
            format!("it is {}, over the limit of {}", text::size(size), text::size(max_bytes));
        let remedy = "check that this is the file that you meant, or make it smaller";
        return Err(Error::in_file(path, message, remedy));
    }
    let mut contents = Vec::with_capacity(size as usize);
    File::open(path)
        .and_then(|file| file.take(max_bytes).read_to_end(&mut contents))
        .map_err(unreadable)?;
    Ok(contents)
}

/// Finds a folder's entry by name, ignoring case: some systems write extensions in capitals.
pub fn entry_named(folder: &Path, name: &str) -> Option<PathBuf> {
    let exact = folder.join(name);
    if exact.symlink_metadata().is_ok() {
        return Some(exact);
    }
    let entries = fs::read_dir(folder).ok()?.flatten();
    let alike = entries.filter(|entry| entry.file_name().eq_ignore_ascii_case(name));
    alike.map(|entry| entry.path()).min()
}

/// Returns a file's size. Refuses devices and pipes, which could block or never end.
pub fn plain_file_size(path: &Path) -> Result<u64> {
    let metadata = fs::metadata(path).map_err(|error| Diagnostic::unreadable(path, &error))?;
    if !metadata.is_file() {
        return Err(Error::in_file(
            path,
            "it is not a plain file",
            "put a plain file in its place",
        ));
    }
    Ok(metadata.len())
}

/// Returns a name's stem, and its extension in lower case.
pub fn split_extension(name: &str) -> (&str, String) {
    match name.rsplit_once('.') {
        Some((stem, extension)) if !extension.contains('/') => {
            (stem, extension.to_ascii_lowercase())
        }
        _ => (name, String::new()),
    }
}

/// Returns the canonical path, even of a file that does not exist yet.
pub fn resolved(path: &Path) -> PathBuf {
    let path = std::path::absolute(path).unwrap_or_else(|_| path.into());
    let in_real_folder = || Some(path.parent()?.canonicalize().ok()?.join(path.file_name()?));
    path.canonicalize().ok().or_else(in_real_folder).unwrap_or(path)
}

/// True if this is the usual name of a folder of build products or dependencies.
pub fn is_product(name: &str) -> bool {
    ["target", "node_modules", "venv", "CMakeFiles"].contains(&name)
}

/// Returns what follows `#!` on a script's first line.
pub fn shebang(contents: &[u8]) -> Option<&[u8]> {
    contents.strip_prefix(b"#!")?.split(|byte| *byte == b'\n').next()
}

/// True if this is the name of a file that a compiler made.
pub fn has_compiled_name(name: &str) -> bool {
    ["class", "o", "pyc", "gch", "exe"].contains(&&*split_extension(name).1)
}

/// True if this is the name of a file that editors, archivers and file managers leave behind.
pub fn is_junk(name: &str) -> bool {
    name.starts_with('.')
        || name.ends_with('~')
        || (name.starts_with('#') && name.ends_with('#'))
        || ["__MACOSX", "__pycache__", "Thumbs.db", "desktop.ini"].contains(&name)
        || ["bak", "swp", "orig"].contains(&split_extension(name).1.as_str())
            && !PACKAGE_SPECS.contains(&name)
}
