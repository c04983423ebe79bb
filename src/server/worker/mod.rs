//! Takes jobs from the queue, judges them, and records their verdicts.

mod workbench;

pub use workbench::Workbench;

use super::record::{Record, Secrecy};
use super::site::Site;
use super::store::{Job, LEASE, MAX_ATTEMPTS, Progress, Signal, Store};
use super::{blocking, log};
use crate::diagnostic::{Diagnostic, Result};
use crate::engine::Engine;
use crate::judge::{self, Audience, Materials, Options, Runs, Submission};
use crate::problem::Problem;
use crate::report::{Event, Verdict};
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::{Duration, Instant};
use tokio::sync::watch;
use tokio::time::{sleep, timeout};

/// How soon a job is found if no signal tells of it, as when a lease runs out.
const POLL: Duration = Duration::from_secs(1);
const HEARTBEAT: Duration = Duration::from_secs(LEASE.as_secs() / 5);
const PROGRESS_EVERY: Duration = Duration::from_millis(150);
/// How long a verdict is kept for a database that does not answer.
const RECORDING_PATIENCE: Duration = Duration::from_secs(120);
/// A process that loses this much time was stopped, or its machine was.
const PAUSE: Duration = Duration::from_millis(500);

/// Where a worker gets its problems.
pub enum Shelf {
    Site(Arc<Site>),
}

impl Shelf {
    async fn problem(&self, id: &str) -> Result<Arc<Problem>> {
        let Self::Site(site) = self;
        let found = site.catalogue().problems.iter().find(|offered| offered.id == id).cloned();
        let gone = || {
            Diagnostic::new(
                format!("the problem `{id}` is no longer served"),
                "put it back, and rejudge",
            )
        };
        Ok(found.ok_or_else(gone)?.problem)
    }
}

pub struct Worker {
    engine: Arc<Engine>,
    store: Store,
    shelf: Shelf,
    name: String,
    /// When the process was last seen to run, and when it last woke from a pause, since `born`.
    born: Instant,
    awake_ms: AtomicU64,
    woken_ms: AtomicU64,
}

impl Worker {
    /// Works in the background from now on, on that many jobs at once.
    pub async fn start(
        engine: Arc<Engine>,
        store: Store,
        shelf: Shelf,
        slots: usize,
    ) -> Result<String> {
        let host = rustix::system::uname().nodename().to_string_lossy().into_owned();
        // Containers may share a name and a process id.
        let name = format!("{host}-{}-{}", std::process::id(), &super::auth::random_token()?[..4]);
        store.announce(&name, slots, true).await?;
        let (awake_ms, woken_ms) = Default::default();
        let worker = Arc::new(Self {
            engine,
            store,
            shelf,
            name: name.clone(),
            born: Instant::now(),
            awake_ms,
            woken_ms,
        });
        for _ in 0..slots {
            tokio::spawn(worker.clone().take_jobs());
        }
        tokio::spawn(worker.clone().watch_for_pauses());
        tokio::spawn(async move {
            loop {
                sleep(HEARTBEAT).await;
                // Taking jobs meets the same failure, and reports it.
                let _ = worker.store.announce(&worker.name, slots, false).await;
            }
        });
        Ok(name)
    }

    async fn watch_for_pauses(self: Arc<Self>) {
        loop {
            sleep(PAUSE / 5).await;
            self.note_time();
        }
    }

    fn note_time(&self) -> u64 {
        let now = self.born.elapsed().as_millis() as u64;
        if now.saturating_sub(self.awake_ms.fetch_max(now, Ordering::SeqCst))
            > PAUSE.as_millis() as u64
        {
            self.woken_ms.fetch_max(now, Ordering::SeqCst);
        }
        now
    }

    async fn take_jobs(self: Arc<Self>) {
        let (mut queued, mut was_down) = (self.store.subscribe(Signal::JobQueued), false);
        loop {
            queued.mark_unchanged();
            let claim = self.store.claim(&self.name).await;
            let was_down = std::mem::replace(&mut was_down, claim.is_err());
            match claim {
                Ok(Some(job)) => self.work_on(job.into()).await,
                Ok(None) => drop(timeout(POLL, queued.changed()).await),
                Err(error) => {
                    (!was_down).then(|| log(error));
                    sleep(POLL).await;
                }
            }
        }
    }

    async fn work_on(self: &Arc<Self>, job: Arc<Job>) {
        let failure = |error| Record::of_failure(&job.problem, self.engine.pool.isolation(), error);
        let record = if job.attempt() > MAX_ATTEMPTS {
            failure(format!(
                "{MAX_ATTEMPTS} attempts to judge it failed; the last one's worker went silent"
            ))
        } else {
            let (progress, seen) = watch::channel(Progress::default());
            let judging = self.judge_unpaused(&job, progress);
            let (stop, stopped) = watch::channel(());
            // A task of its own, so that a slow database holds up no verdict.
            tokio::spawn(self.clone().keep_lease(job.clone(), seen, stopped));
            let judged = judging.await;
            drop(stop);
            judged.unwrap_or_else(|error| failure(error.to_string()))
        };
        let has_failed = record.verdict() == Verdict::JudgeError;
        if has_failed {
            log(format_args!(
                "submission {}, attempt {}: {}",
                job.submission,
                job.attempt(),
                record.fault()
            ));
        }
        let since = Instant::now();
        loop {
            let outcome = match has_failed && job.attempt() < MAX_ATTEMPTS {
                true => self.store.release(&job).await,
                false => self.store.finish(&job, &record).await,
            };
            return match outcome {
                Ok(true) => (),
                Ok(false) => log(format_args!(
                    "submission {}: this attempt is stale, and is dropped",
                    job.submission
                )),
                Err(error) if since.elapsed() > RECORDING_PATIENCE => log(error),
                Err(_) => {
                    sleep(POLL / 2).await;
                    continue;
                }
            };
        }
    }

    async fn keep_lease(
        self: Arc<Self>,
        job: Arc<Job>,
        mut progress: watch::Receiver<Progress>,
        mut stopped: watch::Receiver<()>,
    ) {
        let mut renewed = Instant::now();
        while timeout(PROGRESS_EVERY, stopped.changed()).await.is_err() {
            if progress.has_changed().unwrap_or(false) || renewed.elapsed() > HEARTBEAT {
                let latest = progress.borrow_and_update().clone();
                match self.store.renew(&job, &latest).await {
                    Ok(true) => renewed = Instant::now(),
                    Ok(false) => return,
                    Err(_) => {}
                }
            }
        }
    }

    /// While the judge is paused, a program can wait for it past its limit, and look too slow.
    async fn judge_unpaused(
        &self,
        job: &Arc<Job>,
        progress: watch::Sender<Progress>,
    ) -> Result<Record> {
        let problem = self.shelf.problem(&job.problem).await?;
        for _ in 0..MAX_ATTEMPTS {
            let (engine, problem, job, progress) =
                (self.engine.clone(), problem.clone(), job.clone(), progress.clone());
            let began = self.note_time();
            let record = blocking(move || judge_job(&engine, &problem, &job, &progress)).await??;
            self.note_time();
            if !record.has_timed_out() || self.woken_ms.load(Ordering::SeqCst) <= began {
                return Ok(record);
            }
        }
        Err(std::io::Error::other("the worker kept being paused, so its timings mean nothing")
            .into())
    }
}

fn judge_job(
    engine: &Engine,
    problem: &Problem,
    job: &Job,
    progress: &watch::Sender<Progress>,
) -> Result<Record> {
    let bench = Workbench::with(&engine.cache, &job.files)?;
    let name = if let [(name, _)] = &job.files[..] {
        name.clone()
    } else {
        format!("submission {}", job.submission)
    };
    // Students learn from every check, while a test that is secret only decides.
    let has_checks =
        (0..problem.tests.len()).any(|test| Secrecy::of(problem, test) == Secrecy::Check);
    let options = Options {
        runs: if has_checks { Runs::Unblocked } else { Runs::Deciding },
        audience: Audience::Setter,
        language: Some(job.language.clone()),
        ..Options::default()
    };
    let mut finished = None;
    let submissions = [Submission::new(name, bench.path.clone())];
    judge::judge(
        &Materials::new(engine, problem),
        &submissions,
        &options,
        &mut |event| match event {
            Event::Progress { outcomes, total, .. } => {
                drop(progress.send_if_modified(|progress| {
                    let known = progress.verdicts.len().min(outcomes.len());
                    progress.verdicts.truncate(known);
                    progress
                        .verdicts
                        .extend(outcomes[known..].iter().map(|outcome| outcome.verdict));
                    std::mem::replace(&mut progress.total, total) != total || known < outcomes.len()
                }))
            }
            Event::Finished(_, report) => finished = Some(*report),
            Event::Building { .. } => {}
        },
    )?;
    let mut report = finished.ok_or_else(|| std::io::Error::other("judging gave no report"))?;
    report.problem = job.problem.clone();
    Ok(Record::new(report, problem))
}
