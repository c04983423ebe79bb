//! Turns a problem's statement into HTML that runs nothing, fetches nothing, and has no inline
//! style.
//!
//! A statement comes from a package, and may be shown on a site beside a logged-in session, so it
//! is treated as untrusted. It goes through these steps. `facts` fills in placeholders such as the
//! time limit. `markdown`, `html` or `latex` converts it to HTML, `maths` converts its formulas to
//! MathML, and `samples` puts the samples where it asks for them. Last, `sanitiser` keeps only the
//! tags and attributes on its list, and `images` embeds each image from the package. LaTeX and PDF
//! are read by other people's programs, which `tools` runs in a sandbox.
//!
//! The title, the limits, the table of points and the remaining samples are then added from
//! templates. The result is one `<article>`, which the site puts in its own page, and `juiz
//! statement` in a file or a `booklet`.
//!
//! A part that cannot be shown does not stop the rest. It is marked in the page, and listed with
//! its line. [`check`] takes the same steps without test data, so that `juiz verify` finds those
//! parts without running the package's programs.

pub mod booklet;
mod colours;
mod conversion;
mod delimiters;
mod facts;
#[cfg(feature = "server")]
pub mod handout;
mod html;
mod images;
mod interaction;
mod labels;
mod latex;
mod markdown;
mod maths;
mod nesting;
mod pdf;
pub mod printing;
mod samples;
mod sanitiser;
mod source;
mod tex;
pub mod tools;
mod units;

pub use html::text_of;
pub use markdown::{Piece, pieces};
pub use maths::expects_a_panic;
pub use sanitiser::is_element;

use crate::base::diagnostic::{Diagnostic, Error, Faults, Result};
use crate::base::files::Content;
use crate::base::locale::Locale;
use crate::engine::Engine;
use crate::judge::PreparedProblem;
use crate::model::{Markup, Problem, Statement};
use askama::Template;
use conversion::Conversion;
use samples::TestData;
use source::StatementSource;
use std::io::Read;
use std::path::Path;

/// Returns a regular expression that is compiled once.
macro_rules! pattern {
    ($text:expr) => {{
        static PATTERN: std::sync::LazyLock<regex::Regex> =
            std::sync::LazyLock::new(|| regex::Regex::new($text).expect("the pattern is valid"));
        &*PATTERN
    }};
}
use pattern;

/// The rules apply to nothing outside a [`StatementPage::body`].
pub const STYLESHEET: &str = include_str!("statement.css");

const DOCUMENT_STYLESHEET: &str = include_str!("document.css");

/// The start of every HTML file that is made here.
const DOCUMENT_START: &str = "<!doctype html>\n<!-- Made by juiz statement. -->\n";

/// Formulas are parsed by recursion, and may nest as deeply as their bounded size allows.
const STACK_BYTES: usize = 512 << 20;

#[derive(Clone, Copy, Default)]
pub struct Options<'a> {
    /// Without one, the main statement is rendered.
    pub language: Option<&'a str>,
    /// The problem's letter in a booklet.
    pub letter: Option<&'a str>,
    /// True if the time limit is yet to be measured, and so cannot be shown.
    pub lacks_time_limit: bool,
    /// Returns the address at which a site serves the download of that name.
    pub download_address: Option<&'a (dyn Fn(&str) -> String + Sync)>,
}

#[derive(Default)]
pub struct StatementPage {
    /// The title as plain text, not HTML.
    pub title: String,
    pub language: Option<String>,
    /// One `<article>`, safe to put in any page. Its images need `img-src data:`.
    pub body: String,
    /// Mistakes in a statement that was written for juiz.
    pub faults: Vec<Diagnostic>,
    /// Whatever else the page does not show as it was meant.
    pub warnings: Vec<Diagnostic>,
}

/// A whole HTML file, which needs no other.
#[derive(Template)]
#[template(path = "statement_document.html", escape = "spelled")]
struct Document<'a> {
    title: &'a str,
    language: Option<&'a str>,
    /// The rules for the margins of printed pages.
    page_rules: &'a str,
    body: &'a str,
}

impl StatementPage {
    pub fn document(&self) -> String {
        let (title, language) = (&*self.title, self.language.as_deref());
        Document { title, language, page_rules: "", body: &self.body }.to_string()
    }
}

/// Renders a statement. Generated samples are made as needed.
pub fn render(prepared: &PreparedProblem, options: Options) -> Result<StatementPage> {
    first_that_renders(Some(prepared.engine), prepared.problem, options, &|test| {
        prepared.data(test)
    })
}

/// Renders a statement without its samples' data. Without an engine, no program is run.
pub fn check(engine: Option<&Engine>, problem: &Problem, language: &str) -> Result<StatementPage> {
    let options = Options { language: Some(language), ..Options::default() };
    first_that_renders(engine, problem, options, &|_| Ok((Content::empty(), Content::empty())))
}

/// Returns a statement's text with the package's limits, points and constants filled in.
pub fn with_facts(text: &str, problem: &Problem) -> String {
    let mut source = StatementSource { path: problem.root.clone(), text: text.into() };
    facts::fill_in(&mut source, problem, Options::default(), &mut Faults::default());
    source.text.as_ref().into()
}

/// Returns the codes of the languages that the problem has a statement in, the main one first.
pub fn languages(problem: &Problem) -> Vec<&str> {
    let mut codes = Vec::new();
    for code in problem.presentation.statements.iter().map(Statement::language_code) {
        if !codes.contains(&code) {
            codes.push(code);
        }
    }
    codes
}

/// True if the file is a page that juiz wrote.
pub fn is_own_page(path: &Path) -> bool {
    let mut start = [0; DOCUMENT_START.len()];
    std::fs::File::open(path).and_then(|mut file| file.read_exact(&mut start)).is_ok()
        && start == DOCUMENT_START.as_bytes()
}

/// Returns the statements in that language, or else in the main one, the most fitting first. There
/// is at least one.
pub fn candidates<'a>(problem: &'a Problem, language: Option<&str>) -> Result<Vec<&'a Statement>> {
    let mut codes = languages(problem);
    let Some(main) = codes.first() else {
        if let Some((_, cause)) = problem.presentation.passed_over.first() {
            return Err(cause.clone().into());
        }
        let remedy = "add a statement.md, or a statement where the package's format keeps it";
        return Err(Error::in_file(&problem.root, "the package has no statement", remedy));
    };
    let (all, wanted) = (problem.presentation.statements.iter(), language.unwrap_or(main));
    let mut fitting: Vec<_> =
        all.filter(|statement| statement.language_code().eq_ignore_ascii_case(wanted)).collect();
    if fitting.is_empty() {
        if let Some(cause) = why_passed_over(problem, wanted) {
            return Err(cause.clone().into());
        }
        let message = format!("there is no statement in the language `{wanted}`");
        codes.sort_unstable();
        let remedy = format!("use one of: {}", codes.join(", "));
        return Err(Error::in_file(&problem.root, message, &remedy));
    }
    // A page that juiz wrote may be older than the source beside it.
    fitting.sort_by_cached_key(|statement| (is_own_page(&statement.path), statement.markup));
    Ok(fitting)
}

/// Returns why a statement that the package names in that language is not among its statements.
pub fn why_passed_over<'a>(problem: &'a Problem, language: &str) -> Option<&'a Diagnostic> {
    let is_wanted = |code: &str| code.eq_ignore_ascii_case(language);
    let mut all = problem.presentation.passed_over.iter();
    all.find(|(code, _)| is_wanted(code.as_deref().unwrap_or("en"))).map(|(_, cause)| cause)
}

/// Goes on to a package's next form of a statement, such as its PDF, if one cannot be read at all.
fn first_that_renders(
    engine: Option<&Engine>,
    problem: &Problem,
    options: Options,
    data: TestData,
) -> Result<StatementPage> {
    let mut failures = Vec::new();
    for statement in candidates(problem, options.language)? {
        match with_large_stack(|| Conversion::run(engine, problem, statement, options, data)) {
            Ok(page) => {
                failures.extend(page.warnings);
                return Ok(StatementPage { warnings: failures, ..page });
            }
            Err(Error::Input(faults)) => failures.extend(faults),
            Err(error) => return Err(error),
        }
        if problem.is_verified_strictly && statement.markup == Markup::Markdown {
            break;
        }
    }
    Err(Error::Input(failures))
}

fn with_large_stack(job: impl FnOnce() -> Result<StatementPage> + Send) -> Result<StatementPage> {
    let locale = Locale::current();
    let job = move || locale.apply(job);
    std::thread::scope(|scope| {
        let thread =
            std::thread::Builder::new().stack_size(STACK_BYTES).spawn_scoped(scope, job)?;
        thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
    })
}
