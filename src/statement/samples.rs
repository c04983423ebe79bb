//! Shows the samples, each once, where the statement asks for them or else at its end.

use super::conversion::gap;
use super::interaction;
use super::labels::Labels;
use super::source::StatementSource;
use crate::base::diagnostic::{Faults, Result};
use crate::base::files::{Content, caps};
use crate::base::markup::escaped;
use crate::base::text;
use crate::model::{Answer, Problem, Sample, Test};
use askama::Template;
use regex::{Captures, Regex};
use std::collections::BTreeSet;
use std::io::Read;
use std::sync::LazyLock;

pub static MARK: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"\{\{ *(nextsample|remainingsamples) *\}\}").expect("the pattern is valid")
});

/// Returns a test's input and answer, given its index in the problem.
pub type TestData<'a> = &'a (dyn Fn(usize) -> Result<(Content, Content)> + Sync);

/// The samples that are shown. Each is read, or generated, only once it is placed.
pub struct Samples<'a> {
    problem: &'a Problem,
    labels: &'a Labels,
    data: TestData<'a>,
    shown: Vec<&'a Sample>,
    /// Which of them are yet to be placed.
    left: BTreeSet<usize>,
}

impl<'a> Samples<'a> {
    pub fn of(problem: &'a Problem, labels: &'a Labels, data: TestData<'a>) -> Self {
        let samples = problem.presentation.samples.iter();
        let shown = samples.filter(|sample| is_shown(problem, sample)).take(caps::SHOWN_SAMPLES);
        let shown: Vec<_> = shown.collect();
        Self { problem, labels, data, left: (0..shown.len()).collect(), shown }
    }

    /// Places the sample with that name, such as `sample/1`.
    pub fn named(&mut self, wanted: &str, faults: &mut Faults) -> Option<String> {
        let position = self.shown.iter().position(|sample| match sample {
            Sample::Test(index) => self.problem.tests[*index].name == wanted,
            Sample::Shown { name, .. } | Sample::Interaction { name, .. } => name == wanted,
        });
        self.take(position?, faults)
    }

    /// Returns the HTML of the sample at that position, which then counts as placed.
    fn take(&mut self, position: usize, faults: &mut Faults) -> Option<String> {
        self.left.remove(&position);
        let inside = inside(self.problem, self.shown.get(position)?, self.labels, self.data);
        let inside = faults.note(inside).unwrap_or_else(|| gap("[?]"));
        Some(section(self.labels, (self.shown.len() > 1).then_some(position + 1), &inside))
    }

    fn next(&mut self, faults: &mut Faults) -> Option<String> {
        self.take(*self.left.first()?, faults)
    }

    /// Replaces the sample placeholders in some HTML, which comes from that offset of the source.
    pub fn place(
        &mut self,
        html: &str,
        from: usize,
        source: &StatementSource,
        faults: &mut Faults,
    ) -> String {
        let mut from = from;
        let replace = |mark: &Captures| {
            let span = source.find(&mark[0], from).unwrap_or(from..from);
            from = span.end;
            if &mark[1] == "remainingsamples" {
                return self.rest(faults);
            }
            self.next(faults).unwrap_or_else(|| {
                let remedy =
                    "remove this, or add a sample; an interactive one needs its .interaction file";
                faults.push(source.fault(span, "there is no sample left to show", remedy));
                String::new()
            })
        };
        MARK.replace_all(html, replace).into()
    }

    pub fn rest(&mut self, faults: &mut Faults) -> String {
        std::iter::from_fn(|| self.next(faults)).collect()
    }
}

pub fn section(labels: &Labels, number: Option<usize>, inside: &str) -> String {
    let number = number.map(|number| format!(" {number}")).unwrap_or_default();
    format!("<div class=\"sample\"><h2>{}{number}</h2>\n{inside}</div>\n", labels.sample)
}

pub fn is_shown(problem: &Problem, sample: &Sample) -> bool {
    let Sample::Test(index) = sample else { return true };
    let test = &problem.tests[*index];
    // In an interactive or multi-pass problem, only the jury's programs read a test's files.
    let is_jury_data =
        (problem.interactor.is_some() || problem.wiring.passes > 1) && test.call.is_none();
    !(test.is_hidden() || is_jury_data || matches!(test.answer, Answer::Style(_)))
}

fn inside(problem: &Problem, sample: &Sample, labels: &Labels, data: TestData) -> Result<String> {
    match sample {
        Sample::Test(index) => of_test(&problem.tests[*index], data(*index)?, labels),
        Sample::Shown { input, output, .. } => {
            panes([(&*labels.input, input), (&*labels.output, output)], labels)
        }
        Sample::Interaction { log: Content::File(path), .. } => {
            interaction::conversation(&StatementSource::read(path)?, labels)
        }
        Sample::Interaction { name, log } => {
            let mut bytes = Vec::new();
            log.open()?.read_to_end(&mut bytes)?;
            let log = StatementSource { path: name.into(), text: text::decode(&bytes).into() };
            interaction::conversation(&log, labels)
        }
    }
}

/// Returns a call and its result as people write them, if the test checks one.
fn shown_data(test: &Test) -> Option<(Content, Content)> {
    let check = test.call.as_ref()?;
    let text = |line: String| Content::Text(format!("{line}\n").into());
    Some((text(check.call.to_string()), text(check.expected.to_string())))
}

fn of_test(test: &Test, (input, answer): (Content, Content), labels: &Labels) -> Result<String> {
    let (input, answer) = shown_data(test).unwrap_or((input, answer));
    let mut html = String::new();
    if !test.args.is_empty() {
        let line = shlex::try_join(test.args.iter().map(String::as_str)).unwrap_or_default();
        html += &format!("<p>{}: <code>{}</code></p>\n", labels.arguments, escaped(&line));
    }
    if let Answer::Dialogue(dialogue) = &test.answer {
        html += &interaction::terminal(dialogue);
    }
    let mut all = Vec::new();
    for (label, stream, files) in [
        (&*labels.input, &input, &test.input_files),
        (&*labels.output, &answer, &test.output_files),
    ] {
        if stream.size()? > 0 {
            all.push((label, stream));
        }
        all.extend(files.iter().map(|(name, content)| (name.as_str(), content)));
    }
    Ok(html + &panes(all, labels)?)
}

#[derive(Template)]
#[template(path = "panes.html", escape = "spelled")]
struct Panes<'a> {
    labels: &'a Labels,
    panes: Vec<Pane<'a>>,
}

struct Pane<'a> {
    label: &'a str,
    text: String,
    is_cut: bool,
}

pub fn panes<'a>(
    all: impl IntoIterator<Item = (&'a str, &'a Content)>,
    labels: &Labels,
) -> Result<String> {
    let mut panes = Vec::new();
    for (label, content) in all {
        let mut start = Vec::new();
        content.open()?.take(caps::SHOWN_SAMPLE_BYTES).read_to_end(&mut start)?;
        let is_cut = content.size()? > caps::SHOWN_SAMPLE_BYTES;
        let text = if is_cut { decode_start(&start) } else { text::decode(&start) };
        panes.push(Pane { label, text, is_cut });
    }
    Ok(Panes { labels, panes }.to_string())
}

/// Decodes the start of a file, less the half of a character or of a CRLF that it may end in.
fn decode_start(bytes: &[u8]) -> String {
    let whole = match str::from_utf8(bytes) {
        // Left in, an unfinished character would make all of the text read as Windows-1252.
        Err(error) if error.error_len().is_none() => &bytes[..error.valid_up_to()],
        _ => bytes,
    };
    text::decode(whole).trim_end_matches(['\r', char::REPLACEMENT_CHARACTER]).into()
}
