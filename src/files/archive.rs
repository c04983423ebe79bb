//! Unpacks a zip into scratch space.

use super::caps::{self, Bounds};
use super::{is_litter, plain_file_size, split_extension};
use crate::cache::Cache;
use crate::diagnostic::{Diagnostic, Error, Result};
use crate::text;
use std::fs::{self, File};
use std::io::{self, BufReader, Read};
use std::path::{Path, PathBuf};
use zip::ZipArchive;

/// The folder that a zip unpacks to, less any folders that only wrap it. Nothing for other paths.
pub fn unpacked(path: &Path, bounds: Bounds, cache: &Cache) -> Result<Option<PathBuf>> {
    if split_extension(&path.to_string_lossy()).1 != "zip" || path.is_dir() {
        return Ok(None);
    }
    let mut folder = cache.scratch_folder()?;
    unpack(path, bounds, &folder)?;
    loop {
        let entries: Vec<_> = fs::read_dir(&folder)?.take(2).collect::<io::Result<_>>()?;
        match &entries[..] {
            [only] if only.file_type()?.is_dir() => folder = only.path(),
            _ => return Ok(Some(folder)),
        }
    }
}

pub fn unpack(path: &Path, bounds: Bounds, folder: &Path) -> Result<()> {
    let fault =
        |message: String, remedy: &str| Error::from(Diagnostic::new(message, remedy).in_file(path));
    let damaged = |error: &dyn std::fmt::Display| {
        fault(
            format!("cannot unpack it: {error}"),
            "zip the files again, with no password and the usual compression",
        )
    };
    let most_bytes = bounds
        .bytes
        .min(caps::ZIP_ANY_RATIO_BYTES.max(plain_file_size(path)?.saturating_mul(caps::ZIP_RATIO)));
    let file = File::open(path).map_err(|error| Diagnostic::unreadable(path, &error))?;
    let mut archive = ZipArchive::new(BufReader::new(file)).map_err(|error| damaged(&error))?;
    if archive.len() > bounds.entries {
        return Err(fault(
            format!("it holds {} entries, over the limit of {}", archive.len(), bounds.entries),
            "leave out what is not needed",
        ));
    }
    // Each entry is later cut off at the size that it declares, so this sum is binding.
    let mut total = 0u64;
    for index in 0..archive.len() {
        total = total
            .saturating_add(archive.by_index_raw(index).map_err(|error| damaged(&error))?.size());
    }
    if total > most_bytes {
        let message = format!(
            "it unpacks to {}, over the limit of {} for this zip",
            text::size(total),
            text::size(most_bytes)
        );
        return Err(fault(
            message,
            "leave out what is not needed, or unpack it yourself and give the folder",
        ));
    }
    let mut links = Vec::new();
    for index in 0..archive.len() {
        let mut entry = archive.by_index(index).map_err(|error| damaged(&error))?;
        // Some Windows tools write backslashes.
        let name = entry.name().map_err(|error| damaged(&error))?.replace('\\', "/");
        let parts: Vec<_> = name.split('/').filter(|part| !["", "."].contains(part)).collect();
        if name.starts_with('/') || parts.contains(&"..") {
            return Err(fault(
                format!("the entry `{name}` leaves the {}", bounds.what),
                "zip the folder again, with relative names",
            ));
        }
        if parts.len() > caps::FOLDER_DEPTH + 1 {
            let message = format!("folders are nested more than {} deep", caps::FOLDER_DEPTH);
            return Err(fault(message, "move the files nearer to the top"));
        }
        if name.ends_with('/') || parts.is_empty() || parts.iter().any(|part| is_litter(part)) {
            continue;
        }
        let target = folder.join(parts.join("/"));
        let (size, is_link) = (entry.size(), entry.is_symlink());
        let mut write = || {
            // One level at a time: if the scratch space has been removed, it must not come back.
            for depth in 1..parts.len() {
                let _ = fs::create_dir(folder.join(parts[..depth].join("/")));
            }
            if is_link {
                links.push((io::read_to_string((&mut entry).take(4096))?, target.clone()));
            } else if io::copy(&mut (&mut entry).take(size + 1), &mut File::create_new(&target)?)?
                != size
            {
                return Err(io::Error::other("its size is not the declared one"));
            }
            Ok(())
        };
        write().map_err(|error| damaged(&format_args!("`{name}`: {error}")))?;
    }
    // Made last, and only in real folders, so that nothing is written through one. A `Tree`
    // refuses those that lead outside.
    let links: Vec<_> =
        links.into_iter().filter(|(_, link)| link.parent().is_some_and(Path::is_dir)).collect();
    links
        .iter()
        .try_for_each(|(target, link)| std::os::unix::fs::symlink(target, link))
        .map_err(|error| damaged(&error))
}
