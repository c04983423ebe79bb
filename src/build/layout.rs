//! Decides which files a build sees, under which names, and where the program starts.

use super::jvm;
use crate::diagnostic::{Diagnostic, Result};
use crate::files::{SourceFile, Sources, split_extension};
use crate::language::{Language, OUT, Preparation, SUPPORT};
use std::collections::BTreeMap;
use std::sync::Arc;

pub type Files = BTreeMap<String, Arc<[u8]>>;

/// Stems that mark a program's main file.
const MAIN_STEMS: [&str; 5] = ["main", "__main__", "index", "solution", "submission"];

pub struct Layout {
    pub files: Files,
    /// The files to compile.
    pub sources: Vec<String>,
    /// The file, or the class, that the program starts in.
    pub main: String,
    /// The submission's own main file, and what its author called it.
    pub submission: String,
    submitted_name: String,
}

impl Layout {
    pub fn arrange(
        language: &Language,
        submitted: &Sources,
        graders: &[&SourceFile],
    ) -> Result<Self> {
        let graders: Vec<_> =
            graders.iter().copied().filter(|file| language.uses(&file.name)).collect();
        let grader = graders.iter().rfind(|file| {
            language.is_source(&file.name)
                && split_extension(&file.name).0.eq_ignore_ascii_case("grader")
        });
        let is_reserved = |name: &str| {
            [OUT, SUPPORT].iter().any(|folder| name.starts_with(folder))
                || graders.iter().any(|file| file.name == name)
        };
        let own: Vec<_> = match &submitted.files[..] {
            [only] => vec![only],
            files => files
                .iter()
                .filter(|file| language.uses(&file.name) && !is_reserved(&file.name))
                .collect(),
        };
        let candidates: Vec<_> = own
            .iter()
            .copied()
            .filter(|file| own.len() == 1 || language.is_source(&file.name))
            .collect();
        let main = main_file(language, &candidates, &submitted.origin)?;

        // A fixed name keeps odd ones off command lines, and lets equal sources share a build.
        // Where other files may refer to the main one, it keeps its own.
        let extension =
            Some(split_extension(&main.name).1).filter(|found| language.extensions.contains(found));
        let fixed = format!("submission.{}", extension.as_ref().unwrap_or(&language.extensions[0]));
        let is_renamed = !language.jvm_classes
            && (grader.is_some()
                || candidates.len() == 1 && (own.len() == 1 || !main.name.contains('/')));
        let submission =
            if is_renamed { fixed } else { staged_name(language, main, own.len() == 1) };
        let mut files = Files::new();
        for file in own.iter().chain(&graders).filter(|file| !std::ptr::eq(**file, main)) {
            files.insert(staged_name(language, file, false), staged_contents(language, file));
        }
        // The jury's files win over submitted ones.
        files.entry(submission.clone()).or_insert(staged_contents(language, main));

        let is_included =
            graders.iter().any(|file| file.contains(&format!("#include \"{submission}\"")));
        let is_compiled =
            |name: &&String| language.is_source(name) && !(is_included && **name == submission);
        let sources = files.keys().filter(is_compiled).map(|name| as_argument(name)).collect();
        let entry = grader.copied().unwrap_or(main);
        let start = match grader {
            _ if language.jvm_classes => {
                outline(entry).runnable.unwrap_or_else(|| split_extension(&submission).0.into())
            }
            Some(grader) => staged_name(language, grader, false),
            None => as_argument(&submission),
        };
        Ok(Self {
            files,
            sources,
            main: start,
            submission: as_argument(&submission),
            submitted_name: main.name.clone(),
        })
    }

    pub fn with_submitted_names(&self, log: &str) -> String {
        log.replace(&self.submission, &crate::text::one_line(&self.submitted_name))
    }

    /// A precompiled header means the same as its text only if nothing comes before it, so each
    /// file that names it must be a source that starts with it.
    pub fn suits(&self, preparation: &Preparation) -> bool {
        let Some(header) = &preparation.first_include else { return true };
        let mut users = self
            .files
            .iter()
            .filter(|(_, contents)| memchr::memmem::find(contents, header.as_bytes()).is_some())
            .peekable();
        users.peek().is_some()
            && users.all(|(name, contents)| {
                self.sources.contains(name)
                    && starts_by_including(&String::from_utf8_lossy(contents), header)
            })
    }
}

fn starts_by_including(source: &str, header: &str) -> bool {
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

fn main_file<'a>(
    language: &Language,
    sources: &[&'a SourceFile],
    origin: &std::path::Path,
) -> Result<&'a SourceFile> {
    let is_named_main = |file: &SourceFile| {
        let stem = split_extension(file.name.rsplit('/').next().unwrap_or_default()).0;
        MAIN_STEMS.iter().any(|main| main.eq_ignore_ascii_case(stem))
    };
    let has_entry = |file: &SourceFile| match &language.entry {
        _ if language.jvm_classes => outline(file).has_main,
        entry => entry.as_ref().is_some_and(|entry| file.contains(entry)),
    };
    // A file that no other mentions is imported by none.
    let is_unmentioned = |file: &SourceFile| {
        let stem = split_extension(file.name.rsplit('/').next().unwrap_or_default()).0;
        let mentions = |other: &SourceFile| {
            let is_in_word = |byte: &u8| {
                byte.is_ascii_alphanumeric() || b"_-".contains(byte) || !byte.is_ascii()
            };
            other.contents.split(|byte| !is_in_word(byte)).any(|word| word == stem.as_bytes())
        };
        sources.iter().all(|other| other.name == file.name || !mentions(other))
    };
    let mut left = sources.to_vec();
    let mut tests = [&is_named_main as &dyn Fn(&SourceFile) -> bool, &has_entry, &is_unmentioned];
    if language.keep_sources {
        // A script needs no entry point, and a module may have one for its own tests.
        tests.swap(1, 2);
    }
    for test in tests {
        if left.len() > 1 && left.iter().any(|file| test(file)) {
            left.retain(|file| test(file));
        }
    }
    let starts_by_name =
        language.build.iter().chain([&language.run]).flatten().any(|word| word.contains("{main}"));
    let fault = |message, remedy| Err(Diagnostic::new(message, remedy).in_file(origin).into());
    match left[..] {
        [] => fault(
            format!("it has no {} source file", language.name),
            format!("add a .{} file", language.extensions[0]),
        ),
        [first, second, ..] if starts_by_name => fault(
            format!("the program could start in `{}` or in `{}`", first.name, second.name),
            format!("name its main file main.{}, or give that file alone", language.extensions[0]),
        ),
        [first, ..] => Ok(first),
    }
}

fn outline(file: &SourceFile) -> jvm::Outline {
    jvm::outline(&String::from_utf8_lossy(&file.contents))
}

/// Compilers go by extension, in lower case, and `javac` also by the public class.
fn staged_name(language: &Language, file: &SourceFile, is_alone: bool) -> String {
    let (stem, extension) = split_extension(&file.name);
    if language.jvm_classes {
        let folder = stem.rfind('/').map_or("", |end| &stem[..=end]);
        let class = outline(file)
            .public
            .filter(|class| class.len() < 200)
            .map(|class| format!("{folder}{class}"));
        return format!(
            "{}.{}",
            class.as_deref().unwrap_or(if is_alone { "submission" } else { stem }),
            language.extensions[0]
        );
    }
    if language.is_source(&file.name) { format!("{stem}.{extension}") } else { file.name.clone() }
}

/// Older Windows editors save accents in one byte each, which some compilers refuse even in a comment.
fn staged_contents(language: &Language, file: &SourceFile) -> Arc<[u8]> {
    let declares_coding = || {
        String::from_utf8_lossy(&file.contents)
            .lines()
            .take(2)
            .any(|line| line.starts_with('#') && line.contains("coding"))
    };
    if !language.utf8_only || str::from_utf8(&file.contents).is_ok() || declares_coding() {
        return file.contents.clone();
    }
    file.contents.iter().map(|byte| char::from(*byte)).collect::<String>().into_bytes().into()
}

/// Keeps a name from being read as an option, or as a file of options.
fn as_argument(name: &str) -> String {
    if name.starts_with(['-', '@']) { format!("./{name}") } else { name.into() }
}
