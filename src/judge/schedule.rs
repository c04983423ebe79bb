//! Hands out tasks, earliest submission first, and emits reports in the order of the requests.

use super::intake::LoadResult;
use super::job::{Attempt, Job, Subject};
use super::score::TreeIndex;
use super::{JudgeRequest, Options, PreparedProblem, reporting};
use crate::base::diagnostic::{Error, Result};
use crate::build::Build;
use crate::model::Variant;
use crate::model::report::{Event, Report};
use crate::submission::Submission;
use std::collections::BTreeMap;
use std::sync::Arc;
use std::time::Duration;

/// Running a shorter test again costs too little to be worth avoiding.
const EXTRA_TIME_FROM: Duration = Duration::from_millis(500);

/// But for a warm-up's, each number is the place of a request.
pub enum Task<'a> {
    /// Builds one of the package's own programs.
    WarmUp(usize),
    Load(usize),
    Build(usize, Arc<Submission>, Variant),
    Test(usize, TestTask),
    /// Scoring may run a program, so it is a task too.
    Report(usize, Box<Job<'a>>),
}

pub struct TestTask {
    pub test: usize,
    pub subject: Subject,
    pub time_limit: Duration,
    pub extra_time: Duration,
    /// True if nothing may run beside it.
    pub is_exclusive: bool,
}

pub enum Done {
    WarmedUp(usize, Result<()>),
    Loaded(usize, LoadResult),
    Built(usize, Variant, Result<Build>),
    Tested(usize, usize, Attempt),
    Reported(usize, Result<Box<Report>>),
}

pub struct Schedule<'a, 'e> {
    prepared: &'a PreparedProblem<'a>,
    requests: &'a [JudgeRequest],
    options: &'a Options,
    index: &'a TreeIndex<'a>,
    emit: &'e mut (dyn FnMut(Event) + Send),
    warm_ups_unstarted: usize,
    warm_ups: BTreeMap<usize, Result<()>>,
    loaded: usize,
    jobs: BTreeMap<usize, Job<'a>>,
    /// Reports and errors that wait for an earlier one, or for the warm-ups.
    finished: BTreeMap<usize, Result<Box<Report>>>,
    emitted: usize,
    running: usize,
    is_exclusive: bool,
    pub error: Option<Error>,
}

impl<'a, 'e> Schedule<'a, 'e> {
    pub fn new(
        prepared: &'a PreparedProblem,
        requests: &'a [JudgeRequest],
        options: &'a Options,
        index: &'a TreeIndex,
        emit: &'e mut (dyn FnMut(Event) + Send),
    ) -> Self {
        Self {
            prepared,
            requests,
            options,
            index,
            emit,
            warm_ups_unstarted: prepared.warm_ups(),
            warm_ups: BTreeMap::new(),
            loaded: 0,
            jobs: BTreeMap::new(),
            finished: BTreeMap::new(),
            emitted: 0,
            running: 0,
            is_exclusive: false,
            error: None,
        }
    }

    fn is_warm(&self) -> bool {
        self.warm_ups.len() == self.prepared.warm_ups()
    }

    pub fn is_over(&self) -> bool {
        self.error.is_some() || (self.emitted == self.requests.len() && self.is_warm())
    }

    /// Returns `None` if there is no work until some task finishes.
    pub fn take(&mut self) -> Option<Task<'a>> {
        let task = match self.jobs.iter_mut().find(|(_, job)| job.needs_rerun()) {
            _ if self.is_exclusive => return None,
            Some(_) if self.running > 0 => return None,
            Some((&place, job)) => {
                let (test, subject) = job.start_rerun()?;
                self.is_exclusive = true;
                Task::Test(
                    place,
                    TestTask { is_exclusive: true, ..self.task(place, test, subject) },
                )
            }
            None => self.take_shared()?,
        };
        self.running += 1;
        Some(task)
    }

    fn take_shared(&mut self) -> Option<Task<'a>> {
        if self.warm_ups_unstarted > 0 {
            self.warm_ups_unstarted -= 1;
            return Some(Task::WarmUp(self.warm_ups_unstarted));
        }
        for (&place, job) in &mut self.jobs {
            if job.is_finished() {
                return Some(Task::Report(place, self.jobs.remove(&place)?.into()));
            }
            if let Some((submission, variant)) = job.next_build() {
                (self.emit)(Event::Building { submission: &self.requests[place].name });
                return Some(Task::Build(place, submission, variant));
            }
            if let Some((test, subject)) = job.next_test() {
                let is_slow = job.is_slow;
                let mut task = self.task(place, test, subject);
                // Each timeout of a slow submission would be run again alone. With half the limit
                // as extra time, a test that still does not finish is too slow beyond doubt.
                if is_slow && task.time_limit >= EXTRA_TIME_FROM && self.prepared.engine.jobs() > 1
                {
                    task.extra_time = task.time_limit / 2;
                }
                return Some(Task::Test(place, task));
            }
        }
        if self.loaded == self.requests.len() {
            return None;
        }
        self.loaded += 1;
        Some(Task::Load(self.loaded - 1))
    }

    fn task(&self, place: usize, test: usize, subject: Subject) -> TestTask {
        let time_limit = match &subject {
            Subject::Program(_, program) => {
                let limit = self.prepared.problem.limits_for(&program.language).time;
                let limit = self.options.time_factor.map_or(limit, |factor| limit.mul_f64(factor));
                self.requests[place].time_limit(test, limit)
            }
            Subject::Outputs(_) => Duration::ZERO,
        };
        TestTask { test, subject, time_limit, extra_time: Duration::ZERO, is_exclusive: false }
    }

    /// Returns false if the test is no longer wanted. A cancel that was set has then been raised.
    pub fn set_attempt(&mut self, place: usize, test: usize, attempt: Attempt) -> bool {
        self.jobs.get_mut(&place).is_some_and(|job| job.set_attempt(test, attempt))
    }

    pub fn finish(&mut self, done: Done) {
        (self.running, self.is_exclusive) = (self.running - 1, false);
        match done {
            Done::WarmedUp(number, result) => {
                self.warm_ups.insert(number, result);
            }
            Done::Loaded(place, LoadResult::Ready(work)) => {
                let request = &self.requests[place];
                self.jobs.insert(
                    place,
                    Job::new(work, self.prepared, self.options, self.index, request),
                );
            }
            Done::Loaded(place, LoadResult::Unjudged(reason)) => {
                let report =
                    reporting::unjudged(self.prepared, self.index, &self.requests[place], reason);
                self.finished.insert(place, Ok(report.into()));
            }
            Done::Built(place, variant, build) => {
                self.jobs.entry(place).and_modify(|job| job.add_build(variant, build));
                self.emit_progress(place);
            }
            Done::Tested(place, test, attempt) => {
                self.set_attempt(place, test, attempt);
                self.emit_progress(place);
            }
            Done::Reported(place, report) => {
                self.finished.insert(place, report);
            }
        }
        if self.is_warm()
            && self.error.is_none()
            && let Err(error) = self.emit_reports()
        {
            self.error = Some(error);
            self.jobs.values_mut().for_each(|job| job.cancel(|_, _| true));
        }
    }

    fn emit_progress(&mut self, place: usize) {
        if let Some(job) = self.jobs.get(&place) {
            let (submission, outcomes) = (&self.requests[place].name, &job.tally.outcomes);
            (self.emit)(Event::Progress {
                submission,
                done: outcomes.len(),
                outcomes,
                total: self.index.tests(),
            });
        }
    }

    /// Stops at the first error in the order in which a single worker would meet them.
    fn emit_reports(&mut self) -> Result<()> {
        self.warm_ups.values().rev().try_for_each(Result::clone)?;
        while let Some(report) = self.finished.remove(&self.emitted) {
            (self.emit)(Event::Finished(self.emitted, report?));
            self.emitted += 1;
        }
        Ok(())
    }
}
