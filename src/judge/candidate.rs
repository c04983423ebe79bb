//! A submission that has been read, and whose language is known and installed.

use super::Materials;
use crate::build::{self, Build};
use crate::diagnostic::{Diagnostic, Error, Result};
use crate::files::{SourceFile, Sources};
use crate::language::Language;
use crate::report::Obstacle;
use std::path::Path;
use std::sync::Arc;

pub struct Candidate {
    pub language: Arc<Language>,
    sources: Sources,
}

/// Why a submission cannot be judged. That stops no other.
pub struct Refusal {
    pub obstacle: Obstacle,
    pub error: Error,
    pub language: Option<String>,
}

impl Candidate {
    pub fn open(
        materials: &Materials,
        path: &Path,
        chosen: Option<&str>,
    ) -> Result<std::result::Result<Arc<Self>, Refusal>> {
        let refuse = |obstacle, language: Option<&Language>, error| match error {
            Error::Judge(_) => Err(error),
            Error::Input(_) => Ok(Err(Refusal {
                obstacle,
                error,
                language: language.map(|language| language.id.clone()),
            })),
        };
        let candidate = match Self::read(materials, path, chosen) {
            Ok(candidate) => candidate,
            Err(error) => return refuse(Obstacle::Unusable, None, error),
        };
        if let Err(error) = candidate.check_is_taken(materials) {
            return refuse(Obstacle::Unusable, Some(&candidate.language), error);
        }
        match materials.engine.languages.toolchain(&candidate.language, &materials.engine.cache) {
            Ok(_) => Ok(Ok(candidate.into())),
            Err(error) => refuse(Obstacle::LanguageMissing, Some(&candidate.language), error),
        }
    }

    pub fn read(materials: &Materials, path: &Path, chosen: Option<&str>) -> Result<Self> {
        let (languages, problem) = (&materials.engine.languages, materials.problem);
        let mut sources =
            Sources::read(path, &|name| languages.know(name), &materials.engine.cache)?;
        // People hand in their work beside the files that they downloaded, a sample grader's
        // `main` among them. A header may still be needed.
        let is_untouched = |file: &SourceFile| {
            languages.is_source(&file.name)
                && problem.attachments.iter().any(|given| given.contents == file.contents)
        };
        if sources.files.iter().any(|file| languages.is_source(&file.name) && !is_untouched(file))
            && !problem.graders.is_empty()
        {
            sources.files.retain(|file| !is_untouched(file));
        }
        let language = chosen
            .map_or_else(|| languages.of(&sources, &problem.languages), |id| languages.get(id))?;
        Ok(Self { language: language.clone(), sources })
    }

    fn check_is_taken(&self, materials: &Materials) -> Result<()> {
        let (problem, languages) = (materials.problem, &materials.engine.languages);
        let is_taken = |language: &Language| {
            let has_code = |grader: &Option<String>| {
                problem
                    .graders
                    .get(grader)
                    .is_some_and(|files| files.iter().any(|file| language.uses(&file.name)))
            };
            language.is_among(&problem.languages)
                && materials.graders.iter().all(|grader| grader.is_none() || has_code(grader))
        };
        if is_taken(&self.language) {
            return Ok(());
        }
        let taken: Vec<_> = languages
            .all()
            .filter(|language| is_taken(language))
            .map(|language| language.name.as_str())
            .collect();
        let fault = Diagnostic::new(
            format!("this problem does not take {}", self.language.name),
            format!("use one of: {}", taken.join(", ")),
        );
        Err(fault.in_file(&self.sources.origin).into())
    }

    pub fn build(&self, materials: &Materials, grader: &Option<String>) -> Result<Build> {
        build::build(
            materials.engine,
            &self.language,
            &self.sources,
            &materials.problem.grader_files(grader),
        )
    }
}
