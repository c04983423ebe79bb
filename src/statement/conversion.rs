//! One statement on its way to a page: what the converters share, and the steps around them.

use super::images::Images;
use super::labels::Labels;
use super::maths::{self, Formulas};
use super::samples::{Samples, TestData};
use super::source::StatementSource;
use super::{Options, StatementPage, facts, html, latex, markdown, pdf, sanitiser};
use crate::base::diagnostic::{Diagnostic, Faults, Result};
use crate::base::markup::escaped;
use crate::engine::Engine;
use crate::model::{Markup, Problem, Statement};
use math_core::MathDisplay;

pub struct Conversion<'a> {
    pub engine: Option<&'a Engine>,
    pub problem: &'a Problem,
    pub options: Options<'a>,
    pub labels: &'a Labels,
    /// The package's title in the statement's language. The statement may give one of its own.
    pub title: &'a str,
    pub source: StatementSource,
    pub samples: Samples<'a>,
    pub images: Images,
    pub formulas: Formulas,
    /// Mistakes in the statement.
    pub faults: Faults,
    /// What is no mistake, and yet is not shown.
    pub warnings: Faults,
}

/// A statement as HTML that is yet to be sanitised.
#[derive(Default)]
pub struct Converted {
    /// Its own title, in its own language.
    pub heading: Option<String>,
    pub text: String,
    pub has_limits: bool,
    /// True if it shows samples of its own, in place of the package's.
    pub has_samples: bool,
    /// True if it has been written for a judge that adds no table of points.
    pub has_points: bool,
}

impl Conversion<'_> {
    pub fn run(
        engine: Option<&Engine>,
        problem: &Problem,
        statement: &Statement,
        options: Options,
        data: TestData,
    ) -> Result<StatementPage> {
        let labels = &Labels::of(statement.language.as_deref());
        problem.check_is_inside(&statement.path)?;
        let mut source = match statement.markup {
            Markup::Pdf => StatementSource { path: statement.path.clone(), text: "".into() },
            _ => StatementSource::read_statement(&statement.path)?,
        };
        let mut faults = Faults::default();
        let states_points = facts::fill_in(&mut source, problem, options, &mut faults);
        let titles = &problem.presentation.titles;
        let mut job = Conversion {
            engine,
            problem,
            options,
            labels,
            title: titles.get(statement.language_code()).unwrap_or(&problem.title),
            source,
            samples: Samples::of(problem, labels, data),
            images: Images::default(),
            formulas: Formulas::default(),
            faults,
            warnings: Faults::default(),
        };
        let mut converted = match statement.markup {
            Markup::Markdown => markdown::convert(&mut job)?,
            Markup::Html => html::convert(&mut job)?,
            Markup::Latex => latex::convert(&mut job)?,
            Markup::Text => Converted {
                text: format!("<pre class=\"prose\">{}</pre>", escaped(&job.source.text)),
                ..Converted::default()
            },
            Markup::Pdf => return pdf::page(job, statement),
        };
        converted.has_points |= states_points;
        let heading = converted.heading.take().map(|html| sanitiser::clean(&mut job, &html));
        let mut inside = sanitiser::clean(&mut job, &converted.text);
        if !converted.has_limits {
            inside.insert_str(0, &facts::limits(problem, labels, options));
        }
        if !converted.has_points {
            inside += &facts::subtasks(problem, labels);
        }
        if !converted.has_samples {
            inside += &job.samples.rest(&mut job.faults);
        }
        Ok(job.finish(statement, heading, &inside))
    }

    /// Puts the title above the rest. Both are safe HTML.
    pub fn finish(
        mut self,
        statement: &Statement,
        heading: Option<String>,
        inside: &str,
    ) -> StatementPage {
        let own = heading.map(|html| (html::text_of(&html), html));
        let (title, heading) = own
            .filter(|(text, _)| !text.trim().is_empty())
            .unwrap_or_else(|| (self.title.into(), escaped(self.title)));
        let body = article(self.options, &heading, inside);
        // What other tools take is no mistake, even if juiz cannot show it.
        if !self.problem.is_verified_strictly || statement.markup > Markup::Html {
            self.warnings.note(std::mem::take(&mut self.faults).finish(()));
        }
        let list =
            |all: Faults| all.finish(()).map_or_else(|it| it.diagnostics().into(), |()| vec![]);
        let (faults, warnings) = (list(self.faults), list(self.warnings));
        StatementPage { title, language: statement.language.clone(), body, faults, warnings }
    }

    /// Warns of something, at the first place where the source has `piece`.
    pub fn warn(&mut self, piece: &str, message: String, remedy: &str) {
        // Finding the place takes a pass over the statement.
        if !self.warnings.are_plenty() {
            self.warnings.push(self.source.fault_at(piece, Diagnostic::new(message, remedy)));
        }
    }

    /// Returns a formula as MathML, or else warns of it and returns it as it was written.
    pub fn formula(&mut self, latex: &str, display: MathDisplay) -> String {
        self.formulas.convert(latex, display).unwrap_or_else(|error| {
            let message = format!("this formula is shown as it is written: {}", error.message);
            let piece = latex.trim().lines().next().unwrap_or_default();
            self.warn(piece, message, "write it with the commands of amsmath");
            maths::as_written(latex)
        })
    }

    /// Replaces the sample placeholders in some HTML, which comes from that offset of the source.
    pub fn place_samples(&mut self, html: &str, from: usize) -> String {
        self.samples.place(html, from, &self.source, &mut self.faults)
    }
}

pub fn article(options: Options, heading: &str, inside: &str) -> String {
    let letter = options.letter.map(|letter| format!("{letter}. ")).unwrap_or_default();
    format!("<article class=\"statement\">\n<h1>{letter}{heading}</h1>\n{inside}\n</article>\n")
}

/// Returns the mark that stands in a page for something that is not shown.
pub fn gap(what: &str) -> String {
    format!("<mark class=\"gap\">{}</mark>", escaped(what))
}
