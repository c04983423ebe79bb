//! Starts sandboxes at one isolation level, and ends them all on demand.

use super::link::Link;
use super::linux::cgroup::{self, Parents};
use super::wire::Setup;
use super::{Cancel, Isolation, Sandbox};
use crate::base::lock;
use std::io;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError, Weak};

struct Helpers {
    links: Vec<Weak<Link>>,
    /// A helper that was forked early, and is not yet in use.
    spare: Option<Arc<Link>>,
    shut_down: bool,
}

static HELPERS: Mutex<Helpers> =
    Mutex::new(Helpers { links: Vec::new(), spare: None, shut_down: false });

fn helpers() -> MutexGuard<'static, Helpers> {
    lock(&HELPERS)
}

/// Makes the first sandbox start sooner. To be called before any thread is started.
pub fn fork_first_helper() {
    // The judge must be the only process in its cgroup when it sets that up.
    Parents::find();
    let link = Link::fork().ok().map(Arc::new);
    let mut helpers = helpers();
    helpers.links.extend(link.iter().map(Arc::downgrade));
    helpers.spare = link;
}

pub(super) fn helper() -> io::Result<Arc<Link>> {
    let mut helpers = helpers();
    if helpers.shut_down {
        drop(helpers);
        halt();
    }
    if let Some(spare) = helpers.spare.take() {
        return Ok(spare);
    }
    let link = Arc::new(Link::spawn()?);
    helpers.links.retain(|link| link.strong_count() > 0);
    helpers.links.push(Arc::downgrade(&link));
    Ok(link)
}

/// Returns a lock to hold while starting a process or writing an executable. A new process briefly has
/// a copy of each of the judge's descriptors, and a file that is open for writing cannot be executed.
pub fn spawn_lock() -> impl Sized {
    helpers()
}

/// A thread whose run was cut short by [`shut_down`] must not go on to report it as a failure.
pub(super) fn halt_if_shut_down() {
    if helpers().shut_down {
        halt();
    }
}

fn halt() -> ! {
    loop {
        std::thread::park();
    }
}

/// Ends every sandbox and waits until nothing of them is left. The process must exit next.
pub fn shut_down() {
    let links: Vec<_> = {
        let mut helpers = helpers();
        helpers.shut_down = true;
        helpers.links.iter().filter_map(Weak::upgrade).collect()
    };
    links.iter().for_each(|link| link.hang_up());
    links.iter().for_each(|link| link.join());
    cgroup::restore();
}

pub struct Pool {
    setup: Setup,
    idle: Mutex<Vec<SandboxSet>>,
}

/// One worker's sandboxes. The first runs submissions, and the others checkers, interactors and validators.
/// All but the first are started on demand.
pub struct SandboxSet {
    setup: Setup,
    cancel: Cancel,
    first: Sandbox,
    others: Vec<Sandbox>,
}

impl SandboxSet {
    fn start(setup: &Setup) -> io::Result<Self> {
        let cancel = Cancel::new()?;
        Ok(Self {
            setup: setup.clone(),
            first: Sandbox::start(setup, &cancel)?,
            others: Vec::new(),
            cancel,
        })
    }

    pub fn cancel(&self) -> &Cancel {
        &self.cancel
    }

    pub fn sandbox(&mut self) -> &mut Sandbox {
        &mut self.first
    }

    pub fn both(&mut self) -> io::Result<(&mut Sandbox, &mut Sandbox)> {
        self.grow_to(2)?;
        Ok((&mut self.first, &mut self.others[0]))
    }

    /// Returns that many sandboxes, starting with those of [`Self::both`].
    pub fn several(&mut self, count: usize) -> io::Result<Vec<&mut Sandbox>> {
        self.grow_to(count)?;
        Ok([&mut self.first].into_iter().chain(&mut self.others).take(count).collect())
    }

    fn grow_to(&mut self, count: usize) -> io::Result<()> {
        while self.others.len() + 1 < count {
            self.others.push(Sandbox::start(&self.setup, &self.cancel)?);
        }
        Ok(())
    }

    /// False once any of the sandboxes has failed.
    pub fn is_sound(&self) -> bool {
        self.first.is_alive() && self.others.iter().all(Sandbox::is_alive)
    }
}

impl Pool {
    /// Starts the first sandbox. Fails if that level of isolation does not work here.
    pub fn open(isolation: Isolation) -> io::Result<Self> {
        let setup = Setup {
            isolation,
            cgroups: Parents::find().clone(),
            temp_dir: std::env::temp_dir().into(),
        };
        let idle = Mutex::new(vec![SandboxSet::start(&setup)?]);
        Ok(Self { setup, idle })
    }

    pub fn with_sandboxes<T>(&self, work: impl FnOnce(&mut SandboxSet) -> T) -> io::Result<T> {
        let mut sandboxes = self.lend()?;
        let result = work(&mut sandboxes);
        self.take_back(sandboxes);
        Ok(result)
    }

    /// Lends the set that was returned last, which probably has the right mounts already.
    pub fn lend(&self) -> io::Result<SandboxSet> {
        let spare = lock(&self.idle).pop();
        spare.map_or_else(|| SandboxSet::start(&self.setup), Ok)
    }

    pub fn take_back(&self, sandboxes: SandboxSet) {
        if sandboxes.is_sound() {
            lock(&self.idle).push(sandboxes);
        }
    }

    pub fn isolation(&self) -> Isolation {
        self.setup.isolation
    }

    /// Returns how runs are measured: `cgroup v2`, `cgroup v1` or `polling`.
    pub fn accounting() -> &'static str {
        Parents::find().name()
    }
}

impl Drop for Pool {
    /// Tells all helpers to end before any is waited for, so that they clean up in parallel.
    fn drop(&mut self) {
        for sandboxes in self.idle.get_mut().unwrap_or_else(PoisonError::into_inner) {
            sandboxes.first.hang_up();
            sandboxes.others.iter().for_each(Sandbox::hang_up);
        }
    }
}
