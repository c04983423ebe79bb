//! Hands a worker's jobs back when it is told to stop, which is no failure of theirs.

use crate::server::store::{Job, Store};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;
use tokio::runtime::Handle;

/// A database that is down must not keep the process from ending.
const PATIENCE: Duration = Duration::from_secs(2);

struct Held {
    jobs: Vec<(Arc<Job>, Store, Handle)>,
    is_leaving: bool,
}

static HELD: Mutex<Held> = Mutex::new(Held { jobs: Vec::new(), is_leaving: false });

fn held() -> MutexGuard<'static, Held> {
    HELD.lock().unwrap_or_else(PoisonError::into_inner)
}

/// A job is handed back if the process stops before this is dropped.
pub struct Holding(Arc<Job>);

impl Holding {
    pub fn of(job: &Arc<Job>, store: &Store) -> Self {
        held().jobs.push((job.clone(), store.clone(), Handle::current()));
        Self(job.clone())
    }
}

impl Drop for Holding {
    fn drop(&mut self) {
        held().jobs.retain(|(job, ..)| !Arc::ptr_eq(job, &self.0));
    }
}

pub fn is_leaving() -> bool {
    held().is_leaving
}

/// For a thread outside the runtime. The process must end next.
pub fn leave() {
    let jobs = {
        let mut held = held();
        held.is_leaving = true;
        std::mem::take(&mut held.jobs)
    };
    let _ = jobs.into_iter().try_for_each(|(job, store, runtime)| {
        runtime.block_on(async {
            tokio::time::timeout(PATIENCE, store.hand_back(&job)).await.map(drop)
        })
    });
}
