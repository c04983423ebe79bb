//! What contestants are shown and given.

use crate::base::diagnostic::{Diagnostic, Error, Result};
use crate::base::files::{self, Content, SourceFile};
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

#[derive(Default)]
pub struct Presentation {
    /// The main statement comes first.
    pub statements: Vec<Statement>,
    /// For each statement that is no file of the package, its language and why it is passed over.
    pub passed_over: Vec<(Option<String>, Diagnostic)>,
    /// The problem's title by a language's code, where the settings have it in several.
    pub titles: BTreeMap<String, String>,
    pub samples: Vec<Sample>,
    /// Files for contestants, each with the name that it is downloaded under.
    pub downloads: Vec<(String, PathBuf)>,
    /// The generated starter files and sample graders, in a folder for each language.
    pub starters: Vec<SourceFile>,
}

/// A statement's file. Its images are in the same folder.
pub struct Statement {
    /// A code such as `pt`, if its name gives one.
    pub language: Option<String>,
    pub markup: Markup,
    pub path: PathBuf,
}

/// Of several statements in one language, the one whose markup comes first here is shown.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Markup {
    Markdown,
    Html,
    Latex,
    Pdf,
    Text,
}

impl Statement {
    /// A statement whose file's name gives no language is taken to be in English.
    pub fn language_code(&self) -> &str {
        self.language.as_deref().unwrap_or("en")
    }
}

impl super::Problem {
    /// Refuses a path that leads out of the package, through a link or otherwise. Whatever
    /// contestants are shown or given is checked with this just before it is read.
    pub fn check_is_inside(&self, path: &Path) -> Result<()> {
        let real = files::resolved(path);
        // A site's copy of a package has plain files in place of the links that its programs follow.
        let is_shared = |link| files::resolved(&self.root.join(link)) == real;
        if real.starts_with(files::resolved(&self.root)) && !self.shared_files.iter().any(is_shared)
        {
            return Ok(());
        }
        let remedy = "copy what it points to into the package";
        Err(Error::in_file(path, "this link leaves the package", remedy))
    }
}

pub enum Sample {
    /// A test as it is judged, by its place in the problem.
    Test(usize),
    /// What is shown in place of a test.
    Shown { name: String, input: Content, output: Content },
    /// Lines from the interactor start with `<`, those to it with `>`, and `---` separates two passes.
    Interaction { name: String, log: Content },
}
