//! Decides which runs are forked from a started interpreter, and keeps that interpreter.

use super::Supervisor;
use crate::sandbox::linux::fork_server::{Child, ForkServer, Interpreter, socket_pair};
use crate::sandbox::linux::launch::{Filtering, Launch};
use crate::sandbox::linux::seccomp::Filter;
use crate::sandbox::linux::{landlock, mounts, syscalls};
use crate::sandbox::{Command, Isolation};
use rustix::process::{Pid, Resource};
use std::fs::File;
use std::io;
use std::os::fd::{AsFd, BorrowedFd};

#[derive(Default)]
pub struct Forking {
    /// That of the last run, if it could have been forked.
    interpreter: Option<Interpreter>,
    server: Option<ForkServer>,
    /// True if this interpreter cannot serve, as when it has no `ctypes`.
    has_failed: bool,
}

impl Forking {
    pub fn server_pid(&self) -> Option<Pid> {
        self.server.as_ref().map(|server| server.process.0)
    }

    fn give_up(&mut self) {
        (self.server, self.has_failed) = (None, true);
    }
}

impl Supervisor {
    /// Returns a fork to run the command in. A server costs more than one start, so it is started
    /// only when an interpreter is wanted twice in a row.
    pub(super) fn fork_for(&mut self, command: &Command) -> Option<Child> {
        // Without isolation a run's processes can leave their group, by which they are collected.
        let interpreter = Interpreter::of(command).filter(|_| self.isolation != Isolation::None);
        if interpreter.is_none() || interpreter != self.forking.interpreter {
            self.forking = Forking { interpreter, server: None, has_failed: false };
            return None;
        }
        if self.forking.server.is_none() && !self.forking.has_failed {
            self.forking.server = self.start_server(&interpreter?, command).ok();
        }
        self.fork_ahead();
        let child = self.forking.server.as_mut().and_then(|server| server.take_child().ok());
        if child.is_none() {
            self.forking.give_up();
        }
        child
    }

    /// Lets the server fork while the judge is busy. If that fails, the next run finds out.
    pub(super) fn fork_ahead(&mut self) {
        if let Some(server) = &mut self.forking.server {
            super::reset_pids(self.last_pid.as_ref());
            let _ = server.ask_for_child();
        }
    }

    fn start_server(&self, interpreter: &Interpreter, command: &Command) -> io::Result<ForkServer> {
        let (requests, input) = socket_pair()?;
        let null = File::options().write(true).open("/dev/null")?;
        let table = syscalls::for_fork_server(self.guarded);
        let mut resources = self.resources(command);
        // A limit cannot be raised again, and the others differ from run to run.
        resources.retain(|(resource, _)| matches!(resource, Resource::Core | Resource::Stack));
        let rules = (self.isolation == Isolation::Landlock)
            .then(|| self.grants.rules_for_fork_server(&self.work.path));
        let launch = Launch {
            streams: [input.as_fd(), null.as_fd(), null.as_fd()],
            root: self.work.is_mount.then_some(mounts::ROOT),
            work: "/".into(),
            resources,
            identity: self.identity,
            oom_score: self.oom_score.as_ref(),
            rules: rules.transpose()?,
            filtering: Filtering::Own(&mut Filter::compile(&table), None),
        };
        super::reset_pids(self.last_pid.as_ref());
        ForkServer::start(interpreter, launch, requests, |server| {
            Filter::narrowing(&table, &syscalls::for_fork(command.profile, self.guarded, server))
        })
    }

    /// Starts the command in that fork. Returns nothing if it must be started afresh.
    pub(super) fn start_in(
        &mut self,
        child: Child,
        command: &Command,
        place: &str,
        streams: [BorrowedFd; 3],
    ) -> io::Result<Option<Pid>> {
        let rules = self.rules(&streams)?.map(|rules| landlock::ruleset_of(child.process.0, rules));
        let rules = rules.transpose()?;
        let descriptors: Vec<_> =
            streams.into_iter().chain(rules.iter().map(AsFd::as_fd)).collect();
        let (work, resources) =
            (self.work.path_for_commands().join(place), self.resources(command));
        let (Some(server), Some(shared)) = (&mut self.forking.server, command.fork_after) else {
            return Ok(None);
        };
        let pid =
            server.release(child, &descriptors, &work, &resources, &command.args[shared..])?;
        if pid.is_none() {
            self.forking.give_up();
        }
        Ok(pid)
    }
}
