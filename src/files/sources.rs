//! The source files of one program, in memory.

use super::{Tree, caps, unpacked};
use crate::cache::Cache;
use crate::diagnostic::{Diagnostic, Faults, Result};
use crate::text;
use std::path::{Path, PathBuf};
use std::sync::Arc;

/// Folders of build products and dependencies, which are never a submission's own work.
const PRODUCTS: [&str; 4] = ["target", "node_modules", "venv", "CMakeFiles"];

#[derive(Clone, Debug)]
pub struct SourceFile {
    /// A relative path.
    pub name: String,
    pub contents: Arc<[u8]>,
}

impl SourceFile {
    pub fn read(name: &str, path: &Path) -> Result<Self> {
        Ok(Self::new(name, super::read(path, caps::SOURCE_BYTES)?))
    }

    /// Text is taken as any editor may have saved it: with a mark, with CRLF, or in UTF-16.
    pub fn new(name: &str, bytes: Vec<u8>) -> Self {
        let contents =
            text::decode(&bytes).map_or(bytes, |text| text::normalise(&text).into_bytes());
        Self { name: name.into(), contents: contents.into() }
    }

    pub fn contains(&self, text: &str) -> bool {
        memchr::memmem::find(&self.contents, text.as_bytes()).is_some()
    }
}

#[derive(Clone, Debug, Default)]
pub struct Sources {
    /// Where they came from, for messages.
    pub origin: PathBuf,
    pub files: Vec<SourceFile>,
}

impl Sources {
    /// A file, or those files of a folder or zip whose names are `wanted`.
    pub fn read(path: &Path, wanted: &dyn Fn(&str) -> bool, cache: &Cache) -> Result<Self> {
        let unpacked = unpacked(path, caps::SUBMISSION, cache)?;
        let folder = unpacked.as_deref().unwrap_or(path);
        if !folder.is_dir() {
            let name = path.file_name().unwrap_or_default().to_string_lossy();
            return Ok(Self { origin: path.into(), files: vec![SourceFile::read(&name, path)?] });
        }
        let mut faults = Faults::default();
        let is_product = |name: &str| {
            name.rsplit('/').next().is_some_and(|name| PRODUCTS.contains(&name))
// A student's folder may hold the package too.
|| folder.join(name).join("problem.toml").exists()
        };
        let tree = Tree::read(folder, caps::SUBMISSION, &is_product, &mut faults);
        let sources = tree
            .and_then(|tree| faults.finish(tree))
            .and_then(|tree| Self::in_tree(&tree, "", wanted));
        Ok(Self { origin: path.into(), ..sources.map_err(|error| error.relocated(folder, path))? })
    }

    /// The wanted files beneath a folder of a tree, which is given with a final slash.
    pub fn in_tree(tree: &Tree, folder: &str, wanted: &dyn Fn(&str) -> bool) -> Result<Self> {
        let origin = tree.root.join(folder);
        let listed: Vec<_> = tree.beneath(folder).filter(|(name, ..)| wanted(name)).collect();
        if listed.len() > caps::SOURCE_FILES
            || listed.iter().map(|(.., size)| size).sum::<u64>() > caps::SOURCE_BYTES
        {
            let message = format!(
                "its sources are over the limit of {} files and {}",
                caps::SOURCE_FILES,
                text::size(caps::SOURCE_BYTES)
            );
            return Err(Diagnostic::new(message, "leave out what the program does not need")
                .in_file(origin)
                .into());
        }
        let files = listed
            .into_iter()
            .map(|(name, path, _)| SourceFile::read(name, path))
            .collect::<Result<_>>()?;
        Ok(Self { origin, files })
    }
}
