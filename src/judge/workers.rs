//! The threads that take tasks from the schedule and perform them.

use super::job::{Attempt, Subject};
use super::run::{KEPT_OUTPUT_BYTES, TestRun};
use super::schedule::{Done, Schedule, Task, TestTask};
use super::score::TreeIndex;
use super::{JudgeRequest, Options, PreparedProblem, best, reporting, style_check};
use crate::base::diagnostic::{Error, Result};
use crate::base::lock;
use crate::base::semaphore::Permit;
use crate::base::text::one_line;
use crate::build::Program;
use crate::model::Answer;
use crate::model::report::{Event, Outcome, Verdict};
use crate::submission::{Outputs, Submission};
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::{Condvar, Mutex, MutexGuard, PoisonError};

/// An `Err` means that the package or the judge is broken; the reports emitted until then stand.
pub fn judge(
    prepared: &PreparedProblem,
    requests: &[JudgeRequest],
    options: &Options,
    emit: &mut (dyn FnMut(Event) + Send),
) -> Result<()> {
    let problem = prepared.problem;
    let index = &TreeIndex::new(&problem.score_tree, &problem.groups, problem.tests.len());
    let schedule = Mutex::new(Schedule::new(prepared, requests, options, index, emit));
    let (has_changed, kept_bytes) = Default::default();
    let workers = Workers { prepared, requests, options, index, schedule, has_changed, kept_bytes };
    let most_at_once = requests.len().saturating_mul(problem.tests.len()) + prepared.warm_ups();
    let work = || {
        workers.work();
        Ok(())
    };
    prepared.engine.in_parallel_or_stop(most_at_once, work, |error| {
        workers.lock().error.get_or_insert(error);
        workers.has_changed.notify_all();
    });
    workers.lock().error.take().map_or(Ok(()), Err)
}

struct Workers<'a, 'e> {
    prepared: &'a PreparedProblem<'a>,
    requests: &'a [JudgeRequest],
    options: &'a Options,
    index: &'a TreeIndex<'a>,
    schedule: Mutex<Schedule<'a, 'e>>,
    has_changed: Condvar,
    /// The size of all outputs that have been kept. It is bounded, since every test may fail.
    kept_bytes: AtomicUsize,
}

impl<'a, 'e> Workers<'a, 'e> {
    fn lock(&self) -> MutexGuard<'_, Schedule<'a, 'e>> {
        lock(&self.schedule)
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

    fn perform(&self, task: Task) -> Done {
        let Self { prepared, requests, .. } = *self;
        let is_exclusive = matches!(task, Task::Test(_, TestTask { is_exclusive: true, .. }));
        let permit = prepared.engine.semaphore.acquire(is_exclusive);
        match task {
            Task::WarmUp(number) => Done::WarmedUp(number, prepared.warm_up(number)),
            Task::Load(place) => {
                Done::Loaded(place, prepared.load(&requests[place], requests, self.options))
            }
            Task::Build(place, submission, variant) => {
                let build = prepared.build(&submission, &variant);
                Done::Built(place, variant, build)
            }
            Task::Test(place, task) => {
                Done::Tested(place, task.test, self.attempt(place, &task, &permit))
            }
            Task::Report(place, job) => {
                let report =
                    reporting::judged(prepared, self.index, &requests[place], self.options, *job);
                Done::Reported(place, report.map(Into::into))
            }
        }
    }

    fn attempt(&self, place: usize, task: &TestTask, permit: &Permit) -> Attempt {
        let outcome = match &task.subject {
            Subject::Program(submission, program) => self.test(place, task, submission, program),
            Subject::Outputs(outputs) => self.check_output(task.test, outputs),
        };
        let outcome = match outcome {
            Ok(outcome) => outcome,
            Err(error @ Error::Judge(_)) => Outcome::failed(Verdict::JudgeError, error.to_string()),
            Err(error) => return Attempt::Done(Err(error)),
        };
        // Contention for under 2% of a run moves its time by less than noise does.
        let had_contention = permit.contention() > outcome.wall / 50;
        // A single worker would have stopped the run at the limit, and not seen what it did next.
        let is_too_slow = outcome.verdict == Verdict::TimeLimit && !outcome.is_borderline;
        let used_extra_time =
            !task.extra_time.is_zero() && outcome.cpu > task.time_limit && !is_too_slow;
        if used_extra_time || outcome.is_borderline && had_contention {
            Attempt::NeedsRerun
        } else {
            Attempt::Done(Ok(outcome.into()))
        }
    }

    fn check_output(&self, index: usize, outputs: &Outputs) -> Result<Outcome> {
        let (prepared, problem) = (self.prepared, self.prepared.problem);
        let test = &problem.tests[index];
        let Some((_, file)) = outputs.files.get(&index) else {
            if !problem.needs_output(index) {
                let excused = Outcome::failed(Verdict::Accepted, "a sample needs no output");
                return Ok(Outcome { credit: 1.0, ..excused });
            }
            let name = problem.output_only.map(|names| names.output_name(test));
            let message = format!("no output: {} was not handed in", name.unwrap_or_default());
            return Ok(Outcome::failed(Verdict::WrongAnswer, one_line(message)));
        };
        let (input, answer) = prepared.data(index)?;
        let case = prepared.case(test, &input, &answer)?;
        let outcome = prepared.engine.pool.with_sandboxes(|set| case.judge_given(file, set));
        prepared.check_unchanged(index)?;
        best::apply(prepared, index, outcome??)
    }

    fn test(
        &self,
        place: usize,
        task: &TestTask,
        submission: &Submission,
        program: &Program,
    ) -> Result<Outcome> {
        let (prepared, test) = (self.prepared, &self.prepared.problem.tests[task.test]);
        if let Answer::Style(least) = test.answer {
            return style_check::judge(prepared, submission, test, least);
        }
        crate::base::panic_point("test");
        let (input, answer) = prepared.data(task.test)?;
        let mut run = TestRun::new(prepared.case(test, &input, &answer)?, program);
        (run.extra_time, run.wants_transcript) = (task.extra_time, self.options.wants_transcript);
        run.limits.time = task.time_limit;
        if self.options.keeps_outputs {
            let room = (2 * KEPT_OUTPUT_BYTES).saturating_sub(self.kept_bytes.load(Relaxed));
            run.kept_bytes = room.min(KEPT_OUTPUT_BYTES);
        }
        let outcome = prepared.engine.pool.with_sandboxes(|sandboxes| {
            // Only from here on may it be cancelled: what was made above is shared with other tests.
            let set_cancel =
                |cancel| self.lock().set_attempt(place, task.test, Attempt::Running(cancel));
            if !set_cancel(Some(sandboxes.cancel().clone())) {
                return Ok(Outcome::default());
            }
            let outcome = run.run(sandboxes);
            if !set_cancel(None) {
                sandboxes.cancel().clear();
            }
            outcome
        });
        prepared.check_unchanged(task.test)?;
        let outcome = outcome??;
        self.kept_bytes.fetch_add(outcome.output.as_ref().map_or(0, |it| it.bytes.len()), Relaxed);
        if outcome.verdict.is_failure() && !program.is_intact() {
            return Err(std::io::Error::other(
                "the submission's build was removed from the cache while it ran",
            )
            .into());
        }
        best::apply(prepared, task.test, outcome)
    }
}
