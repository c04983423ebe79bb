//! A thread of the supervisor that holds a profile's filter, and from which commands inherit it.
//!
//! The kernel compiles a filter each time that one is installed, which costs a fifth of a short run.
//! A filter belongs to a thread, so this one installs it once, and clones each command's process.
//!
//! Starting a command takes a few calls that the command itself must not make. The filter allows those
//! only with a random key in an argument that the kernel ignores. The key is in the supervisor's memory
//! and in the filter, and a command can read neither.

use super::launch;
use super::seccomp::{Filter, Table};
use super::syscalls;
use rustix::process::Pid;
use rustix::rand::{GetRandomFlags, getrandom};
use std::io;
use std::sync::mpsc::{Receiver, Sender, channel};

type Job = Box<dyn FnOnce() -> io::Result<Pid> + Send>;

pub struct Launcher {
    pub key: u64,
    jobs: Sender<Job>,
    results: Receiver<io::Result<Pid>>,
}

impl Launcher {
    /// The table must not depend on a command's id, nor ask a listener.
    pub fn start(table: Table) -> io::Result<Self> {
        let mut key = [0; 8];
        rustix::io::retry_on_intr(|| getrandom(&mut key, GetRandomFlags::empty()))?;
        let key = u64::from_ne_bytes(key);
        let mut filter = Filter::compile(&syscalls::for_launcher(table, key));
        let ((jobs, waiting), (finished, results)) = (channel::<Job>(), channel());
        std::thread::Builder::new().spawn(move || {
            let installed = filter.install();
            for job in waiting {
                let result =
                    installed.as_ref().map_or_else(|errno| Err((*errno).into()), |_| job());
                let _ = finished.send(result);
            }
        })?;
        // With its first thread, glibc handles a signal of its own, which commands could then send.
        launch::restore_default_actions();
        Ok(Self { key, jobs, results })
    }

    /// Runs `clone` on that thread, and waits for it.
    pub fn run(&self, clone: impl FnOnce() -> io::Result<Pid> + Send + 'static) -> io::Result<Pid> {
        let _ = self.jobs.send(Box::new(clone));
        self.results.recv().map_err(io::Error::other)?
    }
}
