//! Reads a submission for a problem, checks that it can be judged here, and builds it.

use super::{JudgeRequest, Options, PreparedProblem};
use crate::base::diagnostic::{Diagnostic, Error, Result};
use crate::base::files::{SourceFile, caps, is_archive, resolved};
use crate::base::text;
use crate::build::{self, Additions, Build};
use crate::engine::Engine;
use crate::language::{Language, Languages};
use crate::model::functions::{Functions, GENERATED};
use crate::model::report::NotJudged;
use crate::model::{Example, Problem, Test, Variant};
use crate::submission::{
    self, Handin, Missing, Outputs, Private, Stated, Submission, Work, WorkFile,
};
use std::path::{Path, PathBuf};
use std::sync::Arc;

pub enum LoadResult {
    Ready(Loaded),
    Unjudged(Unjudged),
}

/// Work that can be judged.
#[derive(Clone)]
pub enum Loaded {
    Sources(Arc<Submission>),
    Outputs(Arc<Outputs>),
}

/// Why a submission is not built. That stops no other.
pub enum Unjudged {
    Refused {
        why: NotJudged,
        error: Error,
        language: Option<String>,
    },
    /// A student's folder lacks a file. That is a failed check, and not an error.
    Missing(Missing),
}

impl PreparedProblem<'_> {
    /// `batch` has all that is judged along with it, since none of that is its own.
    pub fn load(
        &self,
        request: &JudgeRequest,
        batch: &[JudgeRequest],
        options: &Options,
    ) -> LoadResult {
        let refused = |why, language: Option<&Language>, error| {
            let language = language.map(|language| language.id.clone());
            LoadResult::Unjudged(Unjudged::Refused { why, error, language })
        };
        if self.problem.output_only.is_some() {
            match self.load_outputs(request, batch) {
                Ok(Some(result)) => return result,
                Ok(None) => {}
                Err(error) => return refused(NotJudged::Unusable, None, error),
            }
        }
        let Engine { languages, cache, .. } = self.engine;
        let example = request.path().and_then(|path| example_at(self.problem, path));
        let id =
            options.language.as_ref().or(example.and_then(|example| example.language.as_ref()));
        let declared = || self.problem.linking.language_of(request.path()?);
        let id = id.map(String::as_str).or_else(declared);
        let language = match id.map(|id| (id, languages.get(id))) {
            Some((id, Err(_))) => {
                let fault = Diagnostic::new(
                    format!("its language, {id}, is not installed"),
                    "add the language to languages.toml",
                );
                return refused(
                    NotJudged::LanguageMissing,
                    None,
                    fault.in_file(&request.origin).into(),
                );
            }
            found => found.and_then(|(_, language)| language.ok()),
        };
        let entry =
            options.entry.as_deref().or(example.and_then(|example| example.entry.as_deref()));
        let stated = Stated { language, entry, has_exact_names: request.has_exact_names };
        let work = self.read_work(request, batch);
        let mut submission = match work.and_then(|work| {
            Submission::new(&work, self.problem, &self.variants, languages, stated)
        }) {
            Ok(Ok(submission)) => submission,
            Ok(Err(missing)) => return LoadResult::Unjudged(Unjudged::Missing(missing)),
            Err(error) => return refused(NotJudged::Unusable, None, error),
        };
        // A site's form and its API name the language, and not the interpreter.
        if (options.language.is_none() || request.path().is_none())
            && let Some(pypy) = pypy_for(self.engine, self.problem, &submission)
        {
            submission.language = pypy.clone();
        }
        if let Err(error) = self.check_is_taken(&submission) {
            return refused(NotJudged::Unusable, Some(&submission.language), error);
        }
        let check_installed = || {
            for variant in &self.variants {
                languages.toolchain(language_for(&submission, languages, variant)?, cache)?;
            }
            if self.checks_style {
                languages.formatter(&submission.language, cache)?;
            }
            Ok(())
        };
        match check_installed() {
            Ok(()) => LoadResult::Ready(Loaded::Sources(submission.into())),
            Err(error) => refused(NotJudged::LanguageMissing, Some(&submission.language), error),
        }
    }

    /// Returns `None` for one of the package's own programs, which is run as in any other problem.
    fn load_outputs(
        &self,
        request: &JudgeRequest,
        batch: &[JudgeRequest],
    ) -> Result<Option<LoadResult>> {
        let problem = self.problem;
        if let Some(outputs) = Outputs::find(&self.read_work(request, batch)?, problem)? {
            return Ok(Some(LoadResult::Ready(Loaded::Outputs(outputs.into()))));
        }
        let is_in_package = |path: PathBuf| {
            let folders = problem.folders.iter().chain([&problem.root]).map(|it| resolved(it));
            folders.into_iter().any(|folder| path.starts_with(&folder) && path != folder)
        };
        if request.path().map(resolved).is_some_and(is_in_package) && !request.has_exact_names {
            return Ok(None);
        }
        let name = problem.first_output_name().unwrap_or_default();
        let message = "this problem takes outputs, not a program, and here is no test's output";
        let remedy = format!("hand in a folder or a zip with files such as `{name}`");
        if request.has_exact_names {
            let advice = text::one_line(format!("There is no test's output here: {remedy}."));
            return Ok(Some(LoadResult::Unjudged(Unjudged::Missing(Missing { name, advice }))));
        }
        Err(Diagnostic::new(message, remedy).in_file(&request.origin).into())
    }

    /// Returns a test's output in the reference, if the reference is outputs and no program.
    pub(super) fn reference_output(&self, test: &Test) -> Result<Option<WorkFile>> {
        let (Some(path), Some(names)) = (&self.problem.reference, self.problem.output_only) else {
            return Ok(None);
        };
        let find = || Outputs::find(&Work::at(path)?, self.problem);
        let Some(outputs) = self.reference_outputs.get_or_make(find)? else { return Ok(None) };
        let index = self.problem.tests.iter().position(|own| own.name == test.name);
        let (_, file) = index.and_then(|index| outputs.files.get(&index)).ok_or_else(|| {
            let message = format!("it has no output for the test `{}`", test.name);
            Diagnostic::new(message, format!("add {}", names.output_name(test))).in_file(path)
        })?;
        Ok(Some(file.clone()))
    }

    /// As [`Self::load`], for a path whose faults stop the whole job, such as the reference's.
    pub fn load_path(&self, path: &Path) -> Result<Arc<Submission>> {
        match self.load(&JudgeRequest::new(String::new(), path.into()), &[], &Options::default()) {
            LoadResult::Ready(Loaded::Sources(submission)) => Ok(submission),
            LoadResult::Ready(Loaded::Outputs(_)) => Err(Error::in_file(
                path,
                "these are outputs, which cannot be run",
                "give a program",
            )),
            LoadResult::Unjudged(Unjudged::Refused { error, .. }) => Err(error),
            LoadResult::Unjudged(Unjudged::Missing(missing)) => {
                Err(Diagnostic::new(missing.advice, "add it").into())
            }
        }
    }

    fn read_work(&self, request: &JudgeRequest, batch: &[JudgeRequest]) -> Result<Work> {
        let (problem, cache) = (self.problem, self.engine.cache.root());
        let (root, own) = (resolved(&problem.root), request.path().map(resolved));
        // A folder of work may hold the package, or be the package's own folder.
        let holds_package = own.as_ref().is_some_and(|own| root.starts_with(own));
        let package = Private::new(problem, Vec::new());
        let skip = |name: &str, path: Option<&Path>| {
            submission::is_not_own_work(name, path)
                || path.is_some_and(|path| {
                    path == cache || holds_package && path.starts_with(&root) && package.holds(path)
                })
        };
        let mut work = Work::read(&request.handin, &request.origin, caps::SUBMISSION, &skip)?;
        if let Handin::Path(path) = &request.handin
            && path.is_file()
            && !is_archive(&path.to_string_lossy())
        {
            let others = batch.iter().filter_map(JudgeRequest::path).filter(|other| other != path);
            submission::add_headers_beside(
                &mut work,
                path,
                &self.engine.languages,
                &Private::new(problem, others.collect()),
            )?;
        }
        if !request.has_exact_names && problem.output_only.is_none() {
            work.drop_added_extensions(&self.engine.languages, &problem.files);
        }
        let linking = &problem.linking;
        if linking.fills_examples
            && !linking.constants.is_empty()
            && own.is_some_and(|own| own.starts_with(root.join("submissions")))
        {
            for (name, file) in &mut work.files {
                let mut filled = [SourceFile { name: name.clone(), contents: file.read()? }];
                linking.fill_in(&mut filled);
                *file = WorkFile::InMemory(filled[0].contents.clone());
            }
        }
        work.files =
            work.files.into_iter().map(|(name, file)| (linking.renamed(name), file)).collect();
        Ok(work)
    }

    fn check_is_taken(&self, submission: &Submission) -> Result<()> {
        let is_taken = |language: &Language| self.problem.takes(language);
        if is_taken(&submission.language) {
            return Ok(());
        }
        let taken = self
            .engine
            .languages
            .all()
            .filter(|language| is_taken(language) && !language.sanitizer);
        let taken: Vec<_> = taken.map(|language| language.name.as_str()).collect();
        let message = format!("this problem does not take {}", submission.language.name);
        Err(Diagnostic::new(message, format!("use one of: {}", taken.join(", ")))
            .in_file(&submission.origin)
            .into())
    }

    pub fn build(&self, submission: &Submission, variant: &Variant) -> Result<Build> {
        self.build_with(submission, variant, &[])
    }

    /// With more of the compiler's flags.
    pub(super) fn build_with(
        &self,
        submission: &Submission,
        variant: &Variant,
        flags: &[&str],
    ) -> Result<Build> {
        let (problem, selection) = (self.problem, submission.selection(variant));
        let size = selection
            .used
            .iter()
            .filter_map(|name| Some(selection.files.get(name)?.len() as u64))
            .sum();
        if let Some(most) = problem.code_bytes.filter(|most| size > *most) {
            let [size, most] = [size, most].map(text::size);
            let log = format!("The sources are {size}, over this problem's limit of {most}.\n");
            return Ok(Build { program: None, log });
        }
        let functions =
            problem.functions.as_ref().filter(|_| variant.grader.as_deref() == Some(GENERATED));
        let reminder = functions.and_then(|functions| functions.reminder(&submission.language));
        let additions = Additions {
            functions: reminder.and(functions),
            graders: &problem.grader_files(&variant.grader),
            submission_name: problem.linking.submission_name.as_deref(),
            flags,
            judge_macro: problem.linking.judge_macro,
            cpp_compilers: problem.linking.cpp_compilers_for(&submission.origin),
            includes: problem.linking.includes_for(&submission.language),
            has_stock_runtime: problem.linking.has_stock_runtime,
        };
        let language = language_for(submission, &self.engine.languages, variant)?;
        let mut built = build::build(self.engine, language, selection, &additions)?;
        if let (Some(name), Some(_)) =
            (additions.functions.and_then(|it| undefined(it, submission)), &built.program)
        {
            built = Build { program: None, log: format!("There is no function called {name}.\n") };
        }
        if let (Some(reminder), None) = (reminder, &built.program) {
            // It comes first, since a long log is cut.
            built.log = format!("{reminder}\n{}", built.log).trim_start().into();
        }
        Ok(built)
    }
}

/// Returns a function that the submission's sources do not even mention. In a script, no compiler
/// would say so. The grader finds any other that is missing, when it starts.
fn undefined<'a>(functions: &'a Functions, submission: &Submission) -> Option<&'a str> {
    let code = submission.code();
    let mut names = functions.submission.iter().map(|function| function.name.as_str());
    names.find(|name| {
        submission.language.keep_sources && !code.iter().any(|file| file.contains(name))
    })
}

/// Returns PyPy, if it is installed and the problem's Python submissions are meant to run with it.
pub(super) fn preferred_pypy<'a>(
    engine: &'a Engine,
    problem: &Problem,
) -> Option<&'a Arc<Language>> {
    let pypy = engine.languages.get("pypy").ok()?;
    (problem.linking.prefers_pypy && engine.languages.toolchain(pypy, &engine.cache).is_ok())
        .then_some(pypy)
}

fn pypy_for<'a>(
    engine: &'a Engine,
    problem: &Problem,
    submission: &Submission,
) -> Option<&'a Arc<Language>> {
    // These libraries are installed for CPython, if at all.
    let needs_cpython =
        |file: &SourceFile| ["numpy", "scipy"].iter().any(|name| submission::loads(file, name));
    if submission.language.id != "python" || submission.code().iter().any(needs_cpython) {
        return None;
    }
    preferred_pypy(engine, problem)
}

/// A language with no memory checker, such as Rust, needs none.
fn language_for<'a>(
    submission: &'a Submission,
    languages: &'a Languages,
    variant: &Variant,
) -> Result<&'a Arc<Language>> {
    match &submission.language.memory_checker {
        Some(id) if variant.checks_memory => languages.get(id),
        _ => Ok(&submission.language),
    }
}

/// The package's own submission at that path, if the package says how to build it.
fn example_at<'a>(problem: &'a Problem, path: &Path) -> Option<&'a Example> {
    // Links in the folders above it are followed, but one example may be a link to another.
    let folder = |path: &Path| Some(resolved(std::path::absolute(path).ok()?.parent()?));
    let mut described =
        problem.examples.iter().filter(|own| own.language.is_some() || own.entry.is_some());
    described
        .find(|own| own.path.file_name() == path.file_name() && folder(&own.path) == folder(path))
}
