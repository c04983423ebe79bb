//! Decides one test: by comparison, checker, interactor or dialogue.

mod batch;
mod channel;
pub mod compare;
mod conversation;
mod interaction;
mod jury;
pub mod passage;
mod recording;
mod sanitizer;
mod settle;
mod slips;
mod terminal;
pub mod transcript;
pub mod waiting;
mod work_files;

pub use batch::capture;
pub use recording::{Recording, record};
pub use settle::describe_ending;
pub use terminal::open_pair;
pub use work_files::lay_out;

use crate::build::{Allowance, Program};
use crate::files::Content;
use crate::problem::{Answer, Comparison, Limits, Problem, Test};
use crate::report::{Difference, Evidence, Outcome, Utterance, Verdict};
use crate::sandbox::{Cause, Exit, Station};
use crate::text;
use settle::{Ending, Intervention, Ruling};
use std::io::{self, Read};
use std::time::Duration;

const INPUT_LINES: usize = 12;

/// One run of a submission, with all that it takes to judge it.
pub struct Trial<'a> {
    pub problem: &'a Problem,
    pub test: &'a Test,
    pub program: &'a Program,
    pub limits: Limits,
    pub input: &'a Content,
    pub answer: &'a Content,
    pub checker: Option<&'a Program>,
    pub interactor: Option<&'a Program>,
    /// Lets it run this far past the time limit, to learn whether it only just misses it.
    pub overtime: Duration,
    pub wants_transcript: bool,
    /// Whether `judgemessage.txt` is for this reader.
    pub is_for_judges: bool,
}

/// What one way of running a test found out.
struct Findings {
    exit: Exit,
    /// What the program wrote to stderr, or to its terminal.
    stderr: String,
    intervention: Option<Intervention>,
    ruling: Ruling,
    difference: Option<Difference>,
    transcript: Vec<Utterance>,
}

impl Trial<'_> {
    pub fn run(&self, station: &mut Station) -> io::Result<Outcome> {
        let folder = lay_out(
            self.test,
            self.problem.raw_inputs,
            self.program,
            self.allowance(),
            station.sandbox(),
        )?;
        let folder = folder.as_ref();
        let mut findings = match (&self.test.answer, self.interactor) {
            (Answer::Dialogue(dialogue), _) => {
                conversation::run(self, dialogue, station.sandbox(), folder)?
            }
            (_, Some(interactor)) => interaction::run(self, interactor, station, folder)?,
            _ => batch::run(self, station, folder)?,
        };
        if let (Some(folder), Ruling::Right { .. }) = (folder, &findings.ruling)
            && let Some(mismatch) = work_files::inspect(self, folder)?
        {
            (findings.ruling, findings.difference) =
                (Ruling::Wrong(mismatch.message), mismatch.difference);
        }
        let ending = self.ending(&findings.exit, &findings.stderr, findings.intervention);
        let is_wrong = matches!(findings.ruling, Ruling::Wrong(_));
        let fault = ending.fault().or_else(|| ending.thread_fault().filter(|_| is_wrong));
        let mut outcome = settle::settle(fault, findings.ruling);
        let Exit { cpu, wall, memory_bytes, cause, .. } = findings.exit;
        (outcome.cpu, outcome.wall, outcome.memory_kib) = (cpu, wall, memory_bytes >> 10);
        let had_its_chance = cause == Cause::CpuLimit && !self.overtime.is_zero();
        outcome.is_close_call =
            outcome.verdict == Verdict::TimeLimit && cpu > self.limits.time && !had_its_chance;
        if outcome.verdict.is_failure() || self.wants_transcript {
            let shows_stderr = outcome.verdict != Verdict::RunTimeError
                && !matches!(self.test.answer, Answer::Dialogue(_));
            let mut difference =
                findings.difference.filter(|_| outcome.verdict == Verdict::WrongAnswer);
            let ignores_spacing = self.test.comparison != Comparison::Exact
                && !matches!(self.test.answer, Answer::Dialogue(_));
            // A final newline that does not count must not show as a difference.
            let sides =
                difference.iter_mut().flat_map(|both| [&mut both.expected, &mut both.actual]);
            for side in
                sides.filter(|side| ignores_spacing && !side.is_empty() && !side.ends_with('\n'))
            {
                side.push('\n');
            }
            outcome.evidence = Some(Box::new(Evidence {
                args: self
                    .test
                    .args
                    .iter()
                    .map(|arg| text::shorten(&text::one_line(arg), 200))
                    .collect(),
                input: excerpt(self.input)?,
                transcript: findings.transcript,
                advice: difference
                    .as_ref()
                    .and_then(|difference| slips::advice(difference, ignores_spacing))
                    .map(Into::into),
                difference,
                stderr: if shows_stderr {
                    text::last_lines(&findings.stderr, 5)
                } else {
                    String::new()
                },
                hint: self
                    .test
                    .hint
                    .as_ref()
                    .filter(|_| outcome.verdict.is_failure())
                    .map(text::printable),
                ..Evidence::default()
            }));
        }
        Ok(outcome)
    }

    fn allowance(&self) -> Allowance {
        Allowance {
            cpu: self.limits.time + self.overtime,
            ..Allowance::under(self.limits, self.problem.allow_processes)
        }
    }

    fn ending<'a>(
        &'a self,
        exit: &'a Exit,
        stderr: &'a str,
        intervention: Option<Intervention>,
    ) -> Ending<'a> {
        let crashed = matches!(exit.cause, Cause::Signalled(_));
        Ending {
            exit,
            stderr,
            intervention,
            expected: self.test.exit,
            memory_error: self
                .program
                .language
                .sanitizer
                .then(|| sanitizer::summary(stderr, |name| self.program.has_file(name)))
                .flatten(),
            limits: self.limits,
            language: &self.program.language,
            static_bytes: crashed.then(|| self.program.static_bytes()).flatten().unwrap_or(0),
        }
    }
}

/// The start of an input, for showing beside a failure.
pub fn excerpt(content: &Content) -> io::Result<String> {
    let mut start = Vec::new();
    content.open()?.take(1024).read_to_end(&mut start)?;
    let text = text::printable(start.strip_prefix(text::BYTE_ORDER_MARK).unwrap_or(&start))
        .replace("\\r\n", "\n");
    let mut lines: Vec<_> =
        text.lines().take(INPUT_LINES).map(|line| text::shorten(line, 100)).collect();
    let size = content.size()?;
    if size > start.len() as u64 || text.lines().nth(INPUT_LINES).is_some() {
        lines.push(format!("… ({} in all)", text::size(size)));
    }
    Ok(lines.join("\n"))
}
