//! Joins a submission's files with the package's, and names them as a build needs them.

use crate::base::files::{SourceFile, split_extension};
use crate::language::{GRADER_STEMS, Language, OUT, Preparation, SUPPORT};
use crate::model::CppCompiler;
use crate::model::functions::Functions;
pub use crate::submission::Files;
use crate::submission::{Selection, class_outline, loads, with_package};
use std::sync::Arc;

/// What a package adds to a submission, and says of it.
#[derive(Default)]
pub struct Additions<'a> {
    pub graders: &'a [&'a SourceFile],
    /// Set if the graders were generated from these.
    pub functions: Option<&'a Functions>,
    /// The stem that the package's code knows the submission's main file by, if not `submission`.
    pub submission_name: Option<&'a str>,
    /// More of the compiler's flags.
    pub flags: &'a [&'a str],
    /// Defined in each language's usual way.
    pub judge_macro: Option<&'a str>,
    /// See [`crate::model::Linking::cpp_compilers_for`].
    pub cpp_compilers: Vec<Option<CppCompiler>>,
    /// Copied over the submitted files, which keep their names. What is no code is data.
    pub includes: &'a [SourceFile],
    /// True if the runtime keeps the limits that it comes with, as on other judges.
    pub has_stock_runtime: bool,
}

#[derive(Default)]
pub struct Layout {
    /// What the build sees.
    pub files: Files,
    /// What runs find in their work folder.
    pub data: Files,
    /// True if a run starts by linking the program's files into its work folder.
    pub links_files: bool,
    pub has_stock_runtime: bool,
    /// The files to compile.
    pub sources: Vec<String>,
    /// Options that go before them.
    pub defines: Vec<String>,
    /// Set in the environment of the build and of its runs.
    pub judge_macro: Option<String>,
    /// The file, or the class, that the program starts in.
    pub main: String,
    /// The submission's own main file, and what its author called it.
    pub submission: String,
    pub(super) submitted_name: String,
    /// See [`Selection::scratch`].
    pub(super) scratch: Option<std::path::PathBuf>,
}

impl Layout {
    /// Compiles those `sources` of the selection, and all of the package's.
    pub fn arrange(
        language: &Language,
        own: &Selection,
        sources: &[String],
        additions: &Additions,
    ) -> Self {
        let includes = additions.includes.iter().filter(|file| language.uses(&file.name));
        let graders = additions.graders.iter().copied().filter(|file| language.uses(&file.name));
        let named = |files: Vec<&SourceFile>, stems: &[&str]| {
            let has_stem = |file: &SourceFile, stem| {
                language.is_source(&file.name)
                    && split_extension(&file.name).0.eq_ignore_ascii_case(stem)
            };
            stems
                .iter()
                .find_map(|stem| files.iter().rfind(|file| has_stem(file, stem)))
                .map(|file| file.name.clone())
        };
        let grader = named(graders.clone().collect(), &GRADER_STEMS);
        let stated =
            own.entry.clone().filter(|entry| includes.clone().any(|file| file.name == *entry));
        let driver = stated
            .or(grader.clone())
            .or_else(|| named(includes.clone().collect(), &["__main__", "main"]))
            .or_else(|| {
                let is_main = |file: &&SourceFile| {
                    language.is_source(&file.name)
                        && split_extension(&file.name).0.to_lowercase().ends_with("/main")
                };
                includes.clone().find(is_main).map(|file| file.name.clone())
            });
        let has_nested_driver =
            language.keep_sources && driver.as_ref().is_some_and(|name| name.contains('/'));
        let mut added: Files = graders
            .chain(includes.clone())
            .map(|file| (file.name.clone(), file.as_code()))
            .collect();
        let mentions = |files: &Files, text: &str| {
            files.values().any(|contents| memchr::memmem::find(contents, text.as_bytes()).is_some())
        };

        // A fixed name keeps odd ones off command lines, and lets equal sources share a build.
        // Where other files may refer to the main one, it keeps its own.
        let extension =
            Some(split_extension(&own.main).1).filter(|found| language.extensions.contains(found));
        let is_asked_for = grader.is_some()
            || additions
                .submission_name
                .is_some_and(|stem| includes.clone().any(|file| loads(file, stem)));
        let is_alone = own.files.keys().all(|name| *name == own.main || !language.is_source(name))
            && !own.main.contains('/');
        let keeps_name = includes.count() > 0 && extension.is_some();
        let stem = if is_asked_for {
            additions.submission_name.unwrap_or("submission")
        } else {
            "submission"
        };
        let usual = format!("{stem}.{}", language.extensions[0]);
        let fixed = match extension {
            Some(own) if !mentions(&added, &format!("#include \"{usual}\"")) => {
                format!("{stem}.{own}")
            }
            _ => usual,
        };
        let is_renamed = !language.jvm_classes && (is_asked_for || is_alone && !keeps_name);

        // The package's code is at the top, so the main file's folder is copied there too.
        let folder = &own.main[..own.main.rfind('/').map_or(0, |slash| slash + 1)];
        let lifted = if added.is_empty() || language.jvm_classes { "" } else { folder };
        let staged = |name: &str| match name.strip_prefix(lifted).unwrap_or(name) {
            _ if name == own.main && is_renamed => fixed.clone(),
            inner => staged_name(language, inner, &own.files[name], is_alone),
        };
        let mut layout = Self::with_data(language, own, folder, additions);
        // Java's names come from the classes, so a copy would take the place of the real file.
        let is_staged = |name: &String| {
            sources.contains(name)
                || !language.jvm_classes
                    && (language.headers.is_empty()
                        || own.used.contains(name)
                        || !language.is_source(name))
        };
        for (name, contents) in own.files.iter().filter(|(name, _)| is_staged(name)) {
            let is_only_renamed =
                *name == own.main && is_renamed && (is_alone || !language.keep_sources);
            if !language.jvm_classes && !is_only_renamed {
                layout.files.insert(name.clone(), contents.clone());
            }
        }
        let mut in_order: Vec<_> = own.files.iter().filter(|(name, _)| is_staged(name)).collect();
        in_order.sort_by_key(|(name, _)| (**name == own.main, name.starts_with(lifted)));
        layout
            .files
            .extend(in_order.into_iter().map(|(name, contents)| (staged(name), contents.clone())));
        if language.jvm_classes {
            join_package(&mut added, own, sources);
        }
        let driver = driver
            .map(|name| (staged_name(language, &name, &added[&name], false), added[&name].clone()));
        let added: Files = added
            .into_iter()
            .map(|(name, contents)| (staged_name(language, &name, &contents, false), contents))
            .collect();

        let submission = staged(&own.main);
        let is_included = mentions(&added, &format!("#include \"{submission}\""));
        let mut compiled: Vec<_> =
            sources.iter().map(|name| staged(name)).chain(added.keys().cloned()).collect();
        compiled.retain(|name| {
            language.is_source(name) && !(is_included && *name == submission) && !is_reserved(name)
        });
        compiled.sort();
        compiled.dedup();
        // Only where it is mentioned, so that other sources share their builds with every format.
        let is_mentioned = |name: &&str| {
            // Pascal's names have no case.
            [name.to_string(), name.to_lowercase()]
                .iter()
                .take(if language.uses("c.pas") { 2 } else { 1 })
                .any(|name| mentions(&own.files, name) || mentions(&added, name))
        };
        // A header in the user's own folders may mention it too.
        let is_used = |name: &&str| is_mentioned(name) || !language.include.is_empty();
        layout.judge_macro = additions.judge_macro.filter(is_used).map(Into::into);
        let judge_macro = language.define.as_ref().zip(layout.judge_macro.as_ref());
        let folders = own.include_folders.iter().map(String::as_str).chain([lifted]);
        let folders = folders.filter(|folder| !folder.is_empty() && language.uses("c.h"));
        layout.defines = folders
            .map(|folder| format!("-idirafter./{folder}"))
            .chain(judge_macro.map(|(option, name)| format!("{option}{name}")))
            .chain(additions.flags.iter().map(ToString::to_string))
            .collect();
        // The package's files win over submitted ones.
        layout.files.extend(added);
        layout.files.retain(|name, _| !is_reserved(name));
        for (name, contents) in &mut layout.files {
            if language.unix_line_ends && language.is_source(name) {
                *contents =
                    String::from_utf8_lossy(contents).replace("\r\n", "\n").as_bytes().into();
            }
        }
        if language.copies_sources {
            let sources = layout.files.iter().filter(|(name, _)| language.is_source(name));
            let sources: Files = sources.map(|(name, text)| (name.clone(), text.clone())).collect();
            if sources.len() > 1 {
                let folder = &submission[..submission.rfind('/').map_or(0, |slash| slash + 1)];
                for (name, text) in sources {
                    layout.data.insert(name.strip_prefix(folder).unwrap_or(&name).into(), text);
                }
            }
        }
        let class = own
            .entry
            .clone()
            .filter(|entry| !language.is_source(entry) && !entry.starts_with(['-', '@']));
        let main = match driver {
            _ if language.jvm_classes => class
                .or_else(|| {
                    outline(driver.as_ref().map_or(&own.files[&own.main], |(_, contents)| contents))
                        .runnable
                })
                .unwrap_or_else(|| split_extension(&submission).0.into()),
            Some((name, _)) => name,
            None => as_argument(&submission),
        };
        let layout = Self {
            sources: compiled.iter().map(|name| as_argument(name)).collect(),
            main,
            submission: as_argument(&submission),
            submitted_name: own.main.clone(),
            scratch: own.scratch.clone(),
            ..layout
        };
        if has_nested_driver { layout.apart_from_support() } else { layout }
    }

    /// Moves every file into one folder. A driver in a folder of its own may search the one above
    /// for the submission, and must not find the language's support files there.
    fn apart_from_support(self) -> Self {
        let moved = |name: &String| format!("submitted/{name}");
        Self {
            files: self
                .files
                .iter()
                .map(|(name, contents)| (moved(name), contents.clone()))
                .collect(),
            sources: self.sources.iter().map(moved).collect(),
            main: moved(&self.main),
            submission: moved(&self.submission),
            ..self
        }
    }

    /// A layout with only the data files. People run a program from its own folder or from one
    /// above it, so each file is named from the nearest of those, and as any source names it.
    fn with_data(
        language: &Language,
        own: &Selection,
        folder: &str,
        additions: &Additions,
    ) -> Self {
        let tops: Vec<_> = [""]
            .into_iter()
            .chain(folder.match_indices('/').map(|(end, _)| &folder[..=end]))
            .collect();
        let mut data = Files::new();
        for (depth, top) in tops.iter().enumerate() {
            for (name, contents) in &own.data {
                let Some(inner) = name.strip_prefix(top) else { continue };
                let is_nearest = tops.get(depth + 1).is_none_or(|deeper| !name.starts_with(deeper));
                let is_mentioned = || {
                    own.files
                        .values()
                        .any(|code| memchr::memmem::find(code, inner.as_bytes()).is_some())
                };
                if is_nearest || is_mentioned() {
                    data.insert(inner.into(), contents.clone());
                }
            }
        }
        // Maven and Gradle put these at the top of the class path.
        if language.jvm_classes {
            let resources = own.data.iter().filter_map(|(name, contents)| {
                Some((name.split_once("main/resources/")?.1.into(), contents.clone()))
            });
            data.extend(resources);
        }
        let given = additions.includes.iter().filter(|file| !language.uses(&file.name));
        data.extend(given.map(|file| (file.name.clone(), file.contents.clone())));
        let mut files = own.data.clone();
        files.extend(data.clone());
        // A name cannot be both a file's and a folder's.
        let folders: Vec<String> = files
            .keys()
            .chain(own.files.keys())
            .flat_map(|name| name.match_indices('/').map(|(end, _)| name[..end].into()))
            .collect();
        for name in &folders {
            data.remove(name);
            files.remove(name);
        }
        // A data file called `map` must not be taken for the header, nor one for the built program.
        files.retain(|name, _| {
            name.split('/').next() != Some("program")
                && (language.headers.is_empty() || name.contains(['.', '/']))
        });
        Self { files, data, has_stock_runtime: additions.has_stock_runtime, ..Self::default() }
    }

    pub(super) fn judge_variable(&self) -> Option<String> {
        self.judge_macro.as_ref().map(|name| format!("{name}=1"))
    }

    pub fn with_submitted_names(&self, log: &str) -> String {
        log.replace(&self.submission, &crate::base::text::one_line(&self.submitted_name))
    }

    /// A precompiled header means the same as its text only if nothing comes before it, so each
    /// file that names it must be a source that starts with it, or be included by one.
    pub fn suits(&self, preparation: &Preparation) -> bool {
        let Some(header) = &preparation.first_include else { return true };
        let mut users = self
            .files
            .iter()
            .filter(|(_, contents)| memchr::memmem::find(contents, header.as_bytes()).is_some())
            .peekable();
        users.peek().is_some()
            && users.all(|(name, _)| {
                let is_included = *name == self.submission && !self.sources.contains(name);
                let source = if is_included { &self.main } else { name };
                let starts =
                    |text: &Arc<[u8]>| starts_by_including(&String::from_utf8_lossy(text), header);
                self.sources.contains(source) && self.files.get(source).is_some_and(starts)
            })
    }
}

pub(super) fn starts_by_including(source: &str, header: &str) -> bool {
    let mut rest = source.trim_start();
    let past = |text: &'_ str, open: &str, close: &str| {
        Some(text.len() - text.strip_prefix(open)?.split_once(close)?.1.len())
    };
    while let Some(length) = past(rest, "//", "\n").or_else(|| past(rest, "/*", "*/")) {
        rest = rest[length..].trim_start();
    }
    let line: String = rest.lines().next().unwrap_or_default().split_whitespace().collect();
    [format!("#include<{header}>"), format!("#include\"{header}\"")]
        .iter()
        .any(|include| line.starts_with(include))
}

fn is_reserved(name: &str) -> bool {
    [OUT, SUPPORT].iter().any(|folder| name.starts_with(folder))
}

fn outline(contents: &[u8]) -> crate::submission::ClassOutline {
    class_outline(&String::from_utf8_lossy(contents))
}

/// An IDE puts a student's classes in a package, where a grader that has none cannot see them. Such
/// a grader joins the main file's package, unless it imports that package itself.
fn join_package(added: &mut Files, own: &Selection, sources: &[String]) {
    let package = outline(&own.files[&own.main]).package;
    let mut others: Vec<_> = sources.iter().map(|name| outline(&own.files[name]).package).collect();
    others.retain(|other| !other.is_empty() && *other != package);
    let is_aware = |contents: &Arc<[u8]>| {
        String::from_utf8_lossy(contents).contains(&format!("import {package}"))
    };
    if package.is_empty() || added.values().any(is_aware) {
        return;
    }
    for contents in added.values_mut().filter(|contents| outline(contents).package.is_empty()) {
        *contents = with_package(contents, &package, &others).into();
    }
}

/// Compilers go by extension, in lower case, and `javac` also by the public class.
fn staged_name(language: &Language, name: &str, contents: &[u8], is_alone: bool) -> String {
    let (stem, extension) = split_extension(name);
    if language.jvm_classes {
        let folder = stem.rfind('/').map_or("", |end| &stem[..=end]);
        let class = outline(contents).public.filter(|class| class.len() < 200);
        let usual = if is_alone { "submission" } else { stem };
        let stem = class.map_or(usual.into(), |class| format!("{folder}{class}"));
        return format!("{stem}.{}", language.extensions[0]);
    }
    if language.is_source(name) { format!("{stem}.{extension}") } else { name.into() }
}

/// Keeps a name from being read as an option, or as a file of options.
fn as_argument(name: &str) -> String {
    if name.starts_with(['-', '@']) { format!("./{name}") } else { name.into() }
}
