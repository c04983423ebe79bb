//! One submission's way from builds to a report.
//!
//! Tests run ahead in parallel, but are settled in package order, and one that a single worker
//! would have skipped is reported as skipped. So the report does not depend on `-j`.

use super::candidate::Candidate;
use super::{Materials, Options};
use crate::build::{Build, Program};
use crate::report::{BuildReport, Outcome, Verdict};
use crate::sandbox::Cancel;
use crate::score::Outlook;
use std::collections::BTreeMap;
use std::sync::Arc;

/// Evidence takes kilobytes, and nobody reads this many failures.
const MAX_WITH_EVIDENCE: usize = 200;

enum Attempt {
    Running(Option<Cancel>),
    Done(Outcome),
    /// It ran out of time while other things ran, and must run again alone.
    Doubtful,
}

pub struct Job<'a> {
    pub candidate: Arc<Candidate>,
    materials: &'a Materials<'a>,
    options: &'a Options,
    builds_started: usize,
    builds: BTreeMap<Option<String>, Build>,
    outlook: Outlook<'a>,
    next_test: usize,
    /// The tests that have been started and are not yet settled.
    attempts: BTreeMap<usize, Attempt>,
    pub settled: Vec<Outcome>,
    with_evidence: usize,
    /// Whether it has run out of time on some test beyond doubt.
    pub is_slow: bool,
}

impl<'a> Job<'a> {
    pub fn new(
        candidate: Arc<Candidate>,
        materials: &'a Materials,
        options: &'a Options,
        outlook: Outlook<'a>,
    ) -> Self {
        let (builds, attempts, settled) = Default::default();
        Self {
            candidate,
            materials,
            options,
            builds_started: 0,
            builds,
            outlook,
            next_test: 0,
            attempts,
            settled,
            with_evidence: 0,
            is_slow: false,
        }
    }

    pub fn next_build(&mut self) -> Option<Option<String>> {
        let grader = self.materials.graders.get(self.builds_started)?;
        self.builds_started += 1;
        Some(grader.clone())
    }

    pub fn add_build(&mut self, grader: Option<String>, build: Build) {
        self.builds.insert(grader, build);
        self.settle();
    }

    fn is_built(&self) -> bool {
        self.builds.len() == self.materials.graders.len()
    }

    pub fn fails_to_compile(&self) -> bool {
        self.is_built() && self.builds.values().all(|build| build.program.is_none())
    }

    fn program(&self, test: usize) -> Option<&Arc<Program>> {
        self.builds.get(&self.materials.problem.tests[test].grader)?.program.as_ref()
    }

    fn matters(&self, test: usize) -> bool {
        self.options.runs_all || self.outlook.matters(test)
    }

    pub fn next_test(&mut self) -> Option<(usize, Arc<Program>)> {
        while self.is_built() && self.next_test < self.materials.problem.tests.len() {
            let test = self.next_test;
            self.next_test += 1;
            if let Some(program) = self
                .program(test)
                .filter(|_| test >= self.settled.len() && self.matters(test))
                .cloned()
            {
                self.attempts.insert(test, Attempt::Running(None));
                return Some((test, program));
            }
        }
        None
    }

    /// Whether nothing more can be settled until a test has run again alone.
    pub fn is_in_doubt(&self) -> bool {
        matches!(self.attempts.get(&self.settled.len()), Some(Attempt::Doubtful))
    }

    pub fn doubtful_test(&mut self) -> Option<(usize, Arc<Program>)> {
        let test = Some(self.settled.len()).filter(|_| self.is_in_doubt())?;
        self.attempts.insert(test, Attempt::Running(None));
        Some((test, self.program(test)?.clone()))
    }

    /// Says whether the test is still wanted.
    pub fn set_cancel(&mut self, test: usize, cancel: Option<Cancel>) -> bool {
        self.attempts.get_mut(&test).map(|attempt| *attempt = Attempt::Running(cancel)).is_some()
    }

    pub fn add_outcome(&mut self, test: usize, outcome: Outcome, was_crowded: bool) {
        if let Some(attempt) = self.attempts.get_mut(&test) {
            self.is_slow |= outcome.is_close_call && !was_crowded;
            *attempt = if outcome.is_close_call && was_crowded {
                Attempt::Doubtful
            } else {
                Attempt::Done(outcome)
            };
            self.settle();
        }
    }

    fn settle(&mut self) {
        while self.is_built() && !self.is_finished() {
            let test = self.settled.len();
            let mut outcome = match self.attempts.remove(&test) {
                Some(Attempt::Done(outcome)) => outcome,
                Some(unfinished) => return drop(self.attempts.insert(test, unfinished)),
                None if !self.matters(test) || self.fails_to_compile() => Outcome::default(),
                None if self.program(test).is_some() => return,
                None => Outcome::failed(
                    Verdict::CompileError,
                    "it does not compile with this test's grader",
                ),
            };
            self.with_evidence += usize::from(outcome.evidence.is_some());
            if self.with_evidence > MAX_WITH_EVIDENCE {
                outcome.evidence = None;
            }
            if outcome.verdict != Verdict::Skipped {
                self.outlook.record(test, &outcome);
                if outcome.credit < 1.0 {
                    self.abandon(|job, test| !job.matters(test));
                }
            }
            self.settled.push(outcome);
        }
    }

    pub fn abandon(&mut self, is_useless: impl Fn(&Self, usize) -> bool) {
        let useless: Vec<_> =
            self.attempts.keys().copied().filter(|test| is_useless(self, *test)).collect();
        for test in useless {
            if let Some(Attempt::Running(Some(cancel))) = self.attempts.remove(&test) {
                cancel.raise();
            }
        }
    }

    pub fn is_finished(&self) -> bool {
        self.settled.len() == self.materials.problem.tests.len()
    }

    /// The first failure's log, or else the first build's warnings: the others would repeat it.
    pub fn build_report(&self) -> BuildReport {
        let failed = self.builds.values().find(|build| build.program.is_none());
        BuildReport {
            ok: failed.is_none(),
            log: failed
                .or(self.builds.values().next())
                .map(|build| build.log.clone())
                .unwrap_or_default(),
        }
    }
}
