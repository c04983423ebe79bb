//! Runs a command in isolation and under limits. This module knows nothing of verdicts.
//!
//! The caller says what a command may see ([`Mounts`]), what to run and with which limits
//! ([`Command`]), and where its streams go ([`Stdio`]). It gets a [`Run`], which it can wait for, stop,
//! or ask what the command is waiting for ([`Activity`]). A command's own failure is an [`Exit`]. An
//! `Err` means that the machine failed: a mount was refused, the disk is full, or the program's folder
//! was removed. A caller must never turn an `Err` into a verdict against the command.
//!
//! A [`Sandbox`] is a socket to two small processes, made from this binary:
//!
//! ```text
//! juiz ─── socket ──────┐
//!   └─ helper           │   makes the cgroup and the temporary folder, and removes them
//!        └─ supervisor ─┘   starts, measures and ends one command at a time
//!             └─ command
//! ```
//!
//! The supervisor exists because the judge has threads, which make it unsafe to fork, and because
//! the judge's size would count towards a child's peak memory. It also keeps what is slow to make
//! between runs: the namespaces, the cgroup, and the read-only root while the mounts stay the same.
//! With namespaces it is pid 1, so every command dies with it. The helper exists because something
//! outside those namespaces must clean up afterwards. Both end when the socket closes, so even a
//! judge that was killed leaves nothing running.
//!
//! `linux/` is all that runs in those two processes. The other files run in the judge: a [`Pool`]
//! keeps sandboxes for reuse, a [`Folder`] gives safe access to a work folder, and [`Terminal`] and
//! [`streams`] are the judge's ends of a command's streams.
#![allow(unsafe_code)]

mod client;
mod command;
mod core;
mod folder;
mod link;
mod linux;
mod pool;
#[cfg(all(target_env = "gnu", target_feature = "crt-static"))]
pub mod static_libc;
pub mod streams;
mod terminal;
mod wire;

pub use client::{Cancel, Run, Sandbox, Stdio};
pub use command::{Activity, Command, Exit, ExitReason, Isolation, Limits, Mounts, Profile};
pub use core::Core;
pub use folder::Folder;
pub use linux::cgroup::are_switched_off as cgroups_are_switched_off;
pub use linux::{HELPER_FLAG, helper_main, remove_tree};
pub use pool::{Pool, SandboxSet, fork_first_helper, shut_down, spawn_lock};
pub use terminal::{Terminal, TerminalMode};

use std::fmt::Display;
use std::io;

/// Returns the size of the machine's memory.
pub fn physical_memory() -> u64 {
    let system = rustix::system::sysinfo();
    system.totalram * u64::from(system.mem_unit)
}

/// Adds what was being attempted to a system error.
trait Attempt<T> {
    fn attempting(self, what: impl Display) -> io::Result<T>;
}

impl<T, E: Into<io::Error>> Attempt<T> for Result<T, E> {
    fn attempting(self, what: impl Display) -> io::Result<T> {
        self.map_err(|error| {
            let error = error.into();
            io::Error::new(error.kind(), format!("cannot {what}: {error}"))
        })
    }
}
