//! Gives files back the names that editors, browsers and learning platforms have changed.

use super::entry::Search;
use super::roles::is_copy;
use super::{Stated, Work, WorkFile, file_name_of, folder_of, refusal, stem_of};
use crate::base::diagnostic::Result;
use crate::base::files::{caps, split_extension};
use crate::base::text;
use crate::language::Languages;
use crate::model::Problem;

/// A file's name in the work, and the name that it was given.
pub type Renaming = (String, String);

impl Work {
    pub fn rename(&mut self, name: &str, new_name: String) -> Option<Renaming> {
        let file = self.files.remove(name)?;
        self.files.insert(new_name.clone(), file);
        Some((name.into(), new_name))
    }

    /// As [`Self::rename`], for a source. It also stays under its own name if another file uses that.
    /// Java ties a file's name to its class, so that must have the new name.
    fn rename_source(&mut self, name: &str, new_name: String) -> Option<Renaming> {
        let has_word = |file: &WorkFile, word: &str| {
            let code = if file.size() <= caps::SOURCE_BYTES { file.read().ok() } else { None };
            let code = text::decode(&code.unwrap_or_default());
            code.split(|it: char| !it.is_alphanumeric() && it != '_').any(|own| own == word)
        };
        let file = self.files.get(name)?.clone();
        let (class, extension) = split_extension(file_name_of(&new_name));
        if extension == "java" && !has_word(&file, class) {
            return None;
        }
        let may_use = |other: &str| {
            let is_script =
                ["py", "js"].contains(&&*extension) && split_extension(other).1 == extension;
            other != name && (is_script || other.to_lowercase().ends_with("makefile"))
        };
        let mut others = self.files.iter().filter(|(other, _)| may_use(other));
        let is_used = others.any(|(_, other)| has_word(other, stem_of(name)));
        let renamed = self.rename(name, new_name);
        if is_used {
            self.files.insert(name.into(), file);
        }
        renamed
    }

    /// Turns `a.c.txt` into `a.c`, if that is `wanted` and not there, or the work has no other source.
    pub fn drop_added_extensions(
        &mut self,
        languages: &Languages,
        wanted: &[String],
    ) -> Vec<Renaming> {
        let has_sources = self.files.keys().any(|name| languages.is_source(name));
        let is_wanted =
            |name: &str| wanted.iter().any(|it| it == file_name_of(name) && !self.has(it));
        let without_txt = |name: &String| {
            let (stem, extension) = split_extension(name);
            (extension == "txt" && languages.know(stem) && (!has_sources || is_wanted(stem)))
                .then(|| (name.clone(), stem.to_owned()))
        };
        let names: Vec<_> = self.files.keys().filter_map(without_txt).collect();
        names.into_iter().filter_map(|(name, stem)| self.rename(&name, stem)).collect()
    }

    /// True if a file has that path in some folder, which is not an old copy.
    pub fn has(&self, wanted: &str) -> bool {
        let is_in = |name: &str| {
            let folder = name.strip_suffix(wanted)?;
            Some(folder == folder_of(folder) && !is_copy(folder))
        };
        self.files.keys().any(|name| is_in(name) == Some(true))
    }

    /// Refuses `a.py` beside a different `a (1).py`. The numbered one is the later, and may be the
    /// one that was meant.
    pub fn refuse_later_download(&self, name: &str) -> Result<()> {
        let is_later = |other: &&String| {
            *other != name
                && stem_of(other).ends_with(')')
                && folder_of(other) == folder_of(name)
                && is_variant(file_name_of(other), file_name_of(name))
        };
        for other in self.files.keys().filter(is_later).filter(|other| !is_copy(other)) {
            if self.files[other].read()? != self.files[name].read()? {
                return self.refuse_both(name, other);
            }
        }
        Ok(())
    }

    fn refuse_both<T>(&self, name: &str, other: &str) -> Result<T> {
        let message = format!("both `{name}` and `{other}` could be meant");
        refusal(self, message, "remove the one that should not be judged")
    }

    /// If no file is called `wanted`, renames each that differs from it only as `A (1).py.txt` does
    /// from `a.py`.
    pub fn restore_name(&mut self, wanted: &str) -> Result<Vec<Renaming>> {
        if self.has(wanted) {
            let mut exact = self.files.keys().filter(|name| file_name_of(name) == wanted);
            exact.try_for_each(|name| self.refuse_later_download(name))?;
            return Ok(Vec::new());
        }
        let own = file_name_of(wanted);
        let alike = self.files.keys().filter(|name| is_variant(file_name_of(name), own));
        let mut alike: Vec<_> = alike.cloned().collect();
        if alike.iter().any(|name| !is_copy(name)) {
            alike.retain(|name| !is_copy(name));
        }
        let mut renamed: Vec<Renaming> = Vec::new();
        for name in alike {
            let new_name = format!("{}{own}", folder_of(&name));
            match renamed.iter().find(|(_, taken)| *taken == new_name) {
                None => renamed.extend(self.rename_source(&name, new_name)),
                Some(_) if self.files[&name].read()? == self.files[&new_name].read()? => {
                    self.files.remove(&name);
                }
                Some((other, _)) => return self.refuse_both(other, &name),
            }
        }
        Ok(renamed)
    }

    /// Gives the name `wanted` to the main file among those with its extension, chosen as for a
    /// package. A file that `is_taken` has a use under its own name.
    pub fn rename_main_file(
        &mut self,
        wanted: &str,
        is_taken: &dyn Fn(&str) -> bool,
        languages: &Languages,
    ) -> Result<Option<Renaming>> {
        let extension = split_extension(wanted).1;
        let is_candidate =
            |name: &str| split_extension(name).1 == extension && !is_taken(file_name_of(name));
        if !languages.is_source(wanted) || !self.files.keys().any(|name| is_candidate(name)) {
            return Ok(None);
        }
        let mut own = self.clone();
        own.files.retain(|name, _| is_candidate(name) || !languages.is_source(name));
        let problem = Problem::default();
        let search = Search::new(&own, &problem, languages, Stated::default())?;
        let main = search.main_file(&None)?;
        Ok(self.rename_source(main, format!("{}{}", folder_of(main), file_name_of(wanted))))
    }
}

/// True if `name` is `wanted` but for letter case, a copy's number, and an added extension.
fn is_variant(name: &str, wanted: &str) -> bool {
    let (name, wanted) = (name.to_lowercase(), wanted.to_lowercase());
    let (stem, extension) = split_extension(&wanted);
    let Some(rest) = name.strip_prefix(stem) else { return false };
    let mut parts = rest.split('.').map(without_number);
    let (is_bare, extensions) = (parts.next() == Some(""), parts.collect::<Vec<_>>());
    is_bare
        && match extensions[..] {
            [] => extension.is_empty(),
            [only] => only == extension || extension.is_empty() && only == "txt",
            [first, added] => first == extension && (added == "txt" || added == extension),
            _ => false,
        }
}

/// A browser adds ` (1)` or `(1)`, and Canvas adds `-1`. But `ex1` and `ex_1` may be other exercises.
fn without_number(part: &str) -> &str {
    let is_number = |text: &str| !text.is_empty() && text.bytes().all(|it| it.is_ascii_digit());
    let bracketed = part.strip_suffix(')').and_then(|rest| rest.rsplit_once('('));
    match bracketed.or_else(|| part.rsplit_once('-')) {
        Some((rest, number)) if is_number(number) => without_number(rest.trim_end()),
        _ => part.trim_end(),
    }
}
