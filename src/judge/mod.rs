//! Judges submissions: schedules their builds and tests over sandboxes, and emits events.

mod candidate;
mod job;
mod materials;
mod schedule;
mod selection;
mod starter;
mod style_check;

pub use materials::Materials;

use crate::diagnostic::{Error, Result};
use crate::problem::Answer;
use crate::referee::Trial;
use crate::report::{Event, Outcome, Verdict};
use candidate::Candidate;
use schedule::{Done, Schedule, Task, TestTask};
use std::path::PathBuf;
use std::sync::{Condvar, Mutex, MutexGuard, PoisonError};

pub struct Submission {
    /// What reports call it.
    pub name: String,
    pub path: PathBuf,
}

/// Which tests are run.
#[derive(Clone, Copy, Default, PartialEq)]
pub enum Runs {
    /// Those that can still change the result.
    #[default]
    Deciding,
    /// All but those that need something that failed.
    Unblocked,
    All,
}

impl Runs {
    pub fn all_if(is_asked: bool) -> Self {
        if is_asked { Self::All } else { Self::Deciding }
    }
}

/// Who reads the reports, in rising order of what they may see.
#[derive(Clone, Copy, Default, PartialEq, PartialOrd)]
pub enum Audience {
    /// Sees no message for judges, and must name files as the problem asks.
    Student,
    #[default]
    Judge,
    /// Also sees hidden tests.
    Setter,
}

#[derive(Default)]
pub struct Options {
    pub runs: Runs,
    pub audience: Audience,
    pub wants_transcript: bool,
    /// In place of the one that extensions suggest.
    pub language: Option<String>,
}

/// An `Err` means that the package or the judge is broken; the reports emitted until then stand.
pub fn judge(
    materials: &Materials,
    submissions: &[Submission],
    options: &Options,
    emit: &mut (dyn FnMut(Event) + Send),
) -> Result<()> {
    let holders =
        crate::score::Outlook::holders(&materials.problem.groups, materials.problem.tests.len());
    let schedule = Schedule::new(materials, submissions, options, &holders, emit);
    let crew = Crew {
        materials,
        submissions,
        options,
        schedule: Mutex::new(schedule),
        has_changed: Condvar::new(),
    };
    let most_at_once =
        submissions.len().saturating_mul(materials.problem.tests.len()) + materials.warm_ups();
    materials.engine.in_parallel(most_at_once, || crew.work());
    crew.lock().result()
}

struct Crew<'a, 'e> {
    materials: &'a Materials<'a>,
    submissions: &'a [Submission],
    options: &'a Options,
    schedule: Mutex<Schedule<'a, 'e>>,
    has_changed: Condvar,
}

impl<'a, 'e> Crew<'a, 'e> {
    fn lock(&self) -> MutexGuard<'_, Schedule<'a, 'e>> {
        self.schedule.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn work(&self) {
        let mut schedule = self.lock();
        while !schedule.is_over() {
            let Some(task) = schedule.take() else {
                schedule = self.has_changed.wait(schedule).unwrap_or_else(PoisonError::into_inner);
                continue;
            };
            drop(schedule);
            let done = self.perform(task);
            schedule = self.lock();
            schedule.finish(done);
            self.has_changed.notify_all();
        }
    }

    fn perform(&self, task: Task) -> Result<Done> {
        Ok(match task {
            Task::WarmUp(index) => self.materials.warm_up(index).map(|()| Done::WarmedUp)?,
            Task::Open(index) => Done::Opened(
                index,
                Candidate::open(self.materials, &self.submissions[index].path, self.options)?,
            ),
            Task::Build { submission, candidate, variant } => {
                let build = candidate.build(self.materials, &variant);
                Done::Built { submission, variant, build }
            }
            Task::Test(task) => {
                let outcome = match self.test(&task) {
                    Err(error @ Error::Judge(_)) => {
                        Outcome::failed(Verdict::JudgeError, error.to_string())
                    }
                    other => other?,
                };
                Done::Tested(task, outcome)
            }
        })
    }

    fn test(&self, task: &TestTask) -> Result<Outcome> {
        let (problem, materials) = (self.materials.problem, self.materials);
        if let Answer::Style(least) = problem.tests[task.test].answer {
            return style_check::judge(
                materials,
                &task.candidate,
                &problem.tests[task.test],
                least,
            );
        }
        let (input, answer) = materials.data(task.test)?;
        let (checker, interactor) = (materials.checker()?, materials.interactor()?);
        let trial = Trial {
            problem,
            test: &problem.tests[task.test],
            program: &task.program,
            limits: problem.limits_for(&task.program.language),
            input: &input,
            answer: &answer,
            checker: checker.as_deref(),
            interactor: interactor.as_deref(),
            overtime: task.overtime,
            wants_transcript: self.options.wants_transcript,
            is_for_judges: self.options.audience >= Audience::Judge,
        };
        let outcome = materials.engine.pool.with_station(|station| {
            // Only from here on may it be cancelled: what was made above is shared with other tests.
            if !self.lock().set_cancel(task, Some(station.cancel().clone())) {
                return Ok(Outcome::default());
            }
            let outcome = trial.run(station);
            if !self.lock().set_cancel(task, None) {
                station.cancel().clear();
            }
            outcome
        });
        Ok(outcome??)
    }
}
