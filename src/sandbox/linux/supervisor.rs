//! Serves the judge's requests, one at a time.

mod forking;
mod run;

use super::identity::Identity;
use super::landlock::{self, Grants};
use super::launch::{self, Filtering, Launch};
use super::launcher::Launcher;
use super::mounts;
use super::oom::OomScore;
use super::program_dir::ProgramDir;
use super::seccomp::Filter;
use super::syscalls::Guarded;
use super::workdir::WorkDir;
use crate::sandbox::linux::cgroup::Group;
use crate::sandbox::wire::{self, Reply, Request};
use crate::sandbox::{Attempt, ExitReason, Isolation, Mounts};
use forking::Forking;
use rustix::process::{WaitOptions, getpid, set_child_subreaper, waitpid};
use std::fs::File;
use std::io;
use std::os::fd::{AsFd, BorrowedFd, FromRawFd, OwnedFd};
use std::os::unix::net::UnixStream;
use std::path::PathBuf;

pub struct Supervisor {
    isolation: Isolation,
    identity: Identity,
    oom_score: Option<OomScore>,
    guarded: Guarded,
    group: Option<Group>,
    memory_kills: u64,
    work: WorkDir,
    mounts: Mounts,
    mounts_are_applied: bool,
    program: Option<ProgramDir>,
    grants: Grants,
    /// Under namespaces each profile has a launcher, and under Landlock a filter, from its first use.
    launchers: [Option<Launcher>; 5],
    filters: [Option<Filter>; 5],
    forking: Forking,
    cancel: OwnedFd,
    child_ended: OwnedFd,
    cores: u32,
    /// Whether `RLIMIT_NPROC` counts this sandbox's threads alone.
    counts_own_threads: bool,
    /// The namespace's last process id. Left to grow, it would tell each run about earlier ones.
    last_pid: Option<File>,
}

impl Supervisor {
    pub fn new(
        isolation: Isolation,
        identity: Identity,
        group: Option<Group>,
        work_on_host: Option<PathBuf>,
        cancel: OwnedFd,
    ) -> io::Result<Self> {
        let mounted = isolation == Isolation::Namespaces;
        // Opened before the root is mounted over it. It acts on the writer's own namespace.
        let last_pid = mounted
            .then(|| File::options().write(true).open("/proc/sys/kernel/ns_last_pid").ok())
            .flatten();
        let signals = match isolation {
            Isolation::Namespaces => mounts::prepare().map(|()| true)?,
            Isolation::Landlock => landlock::scopes_signals(landlock::version()?),
            Isolation::None => false,
        };
        // Detaches from the judge's terminal, and adopts the orphans of commands.
        rustix::process::setsid()?;
        set_child_subreaper(Some(getpid()))?;
        identity.prepare()?;
        let mut supervisor = Self {
            isolation,
            identity,
            oom_score: OomScore::of_this_process(),
            guarded: Guarded { metadata: mounted, signals },
            group,
            memory_kills: 0,
            work: WorkDir::new(work_on_host, identity.owner()),
            mounts: Mounts::default(),
            mounts_are_applied: false,
            program: None,
            grants: Grants::default(),
            launchers: Default::default(),
            filters: Default::default(),
            forking: Forking::default(),
            cancel,
            child_ended: child_signals()?,
            cores: rustix::thread::sched_getaffinity(None).map_or(1, |cores| cores.count().max(1)),
            counts_own_threads: mounted && kernel_version() >= (5, 14),
            last_pid,
        };
        supervisor.test_confinement()?;
        Ok(supervisor)
    }

    /// Confines a process once, so that a level that cannot work here fails before it is chosen.
    /// Mounting is known to work by now, and a trivial filter shows as much as a real one.
    fn test_confinement(&mut self) -> io::Result<()> {
        if !self.work.is_mount {
            self.renew_work(0)?;
        }
        let null = File::open("/dev/null").attempting("open /dev/null")?;
        let streams = [null.as_fd(); 3];
        let mut filter = (self.isolation != Isolation::None).then(Filter::allowing_all);
        let launch = Launch {
            streams,
            root: self.work.is_mount.then_some(c"/"),
            work: "/".into(),
            resources: Vec::new(),
            identity: self.identity,
            oom_score: None,
            rules: self.rules(&streams)?,
            filtering: filter.as_mut().map_or(Filtering::None, |it| Filtering::Own(it, None)),
        };
        let pid = launch.start(&[], &[])?;
        match waitpid(Some(pid), WaitOptions::empty())? {
            Some((_, status)) if status.exit_status() == Some(0) => Ok(()),
            _ => Err(io::Error::other("a process was killed while it confined itself")),
        }
    }

    /// Returns when the judge is gone.
    pub fn serve(mut self, socket: &UnixStream) -> io::Result<()> {
        let work_path = self.work.path_for_commands().to_string_lossy().into_owned();
        wire::send(socket, &Reply::Ready { work_path }, &[])?;
        loop {
            let (request, fds) = wire::receive(socket)?;
            if let Err(error) = self.handle(socket, request, fds) {
                wire::send(socket, &Reply::Failed(error.to_string()), &[])?;
            }
        }
    }

    fn handle(
        &mut self,
        socket: &UnixStream,
        request: Request,
        fds: Vec<OwnedFd>,
    ) -> io::Result<()> {
        match request {
            Request::SetMounts(mounts) => (self.mounts, self.mounts_are_applied) = (mounts, false),
            Request::OpenFolder { extra_bytes } => {
                self.renew_work(extra_bytes)?;
                self.work.touch();
                wire::send(
                    socket,
                    &Reply::Folder { owner: self.identity.owner() },
                    &[self.work.open()?.as_fd()],
                )?;
            }
            Request::Start { command, streams, place, fifos } => {
                let in_open_folder = place.is_some();
                if !in_open_folder {
                    self.renew_work(0)?;
                }
                self.work.touch();
                let mut fds = fds.into_iter();
                let exit = self.run(
                    socket,
                    &command,
                    &place.unwrap_or_default(),
                    &fifos,
                    streams.map(|given| given.then(|| fds.next()).flatten()),
                )?;
                // An exit that a fault of the machine may have caused is not reported as one.
                if exit.reason != ExitReason::Exited(0) {
                    self.check_program()?;
                }
                self.work.check_disk(exit.reason)?;
                wire::send(socket, &Reply::Exit(exit), &[])?;
                self.fork_ahead();
                if !in_open_folder {
                    // Done while the judge is busy. If it fails, the next request says so.
                    let _ = self.renew_work(0);
                }
            }
            Request::Look | Request::Stop => {}
        }
        Ok(())
    }

    fn check_program(&self) -> io::Result<()> {
        self.program.as_ref().map_or(Ok(()), ProgramDir::check)
    }

    /// Applies the mounts if they or the program's folder have changed, and resets the work folder.
    fn renew_work(&mut self, extra_bytes: u64) -> io::Result<()> {
        if !self.mounts_are_applied || self.check_program().is_err() {
            self.mounts_are_applied = false;
            self.forking = Forking::default();
            self.work.discard()?;
            let program = self.mounts.program.as_ref();
            self.program = program.map(|path| ProgramDir::open(path.as_ref())).transpose()?;
            match self.isolation {
                Isolation::Namespaces => mounts::assemble(&self.mounts)?,
                Isolation::Landlock => self.grants = Grants::of(&self.mounts)?,
                Isolation::None => {}
            }
            self.mounts_are_applied = true;
        }
        let capacity = self.mounts.disk_bytes + extra_bytes;
        match &self.mounts.shared {
            Some(folder) => self.work.share(folder.as_ref(), capacity),
            None => self.work.renew(capacity),
        }
    }

    fn rules(&self, streams: &[BorrowedFd]) -> io::Result<Option<::landlock::RulesetCreated>> {
        (self.isolation == Isolation::Landlock)
            .then(|| self.grants.rules(self.work.path_for_commands(), streams))
            .transpose()
    }
}

/// Gives the next process or thread the lowest free id above that one.
fn set_last_pid(last_pid: Option<&File>, id: &str) {
    if let Some(last_pid) = last_pid {
        let _ = rustix::io::pwrite(last_pid, id.as_bytes(), 0);
    }
}

fn reset_pids(last_pid: Option<&File>) {
    set_last_pid(last_pid, "1");
}

/// Returns a descriptor that is readable when a child has ended.
fn child_signals() -> io::Result<OwnedFd> {
    let signals = launch::set_blocked_signals(&[libc::SIGCHLD]);
    launch::set_blocked_signals(&[&launch::BLOCKED_SIGNALS[..], &[libc::SIGCHLD]].concat());
    // SAFETY: the set is live, and a descriptor that the call returns has no other owner.
    unsafe {
        match libc::signalfd(-1, &signals, libc::SFD_CLOEXEC) {
            -1 => Err(io::Error::last_os_error()),
            fd => Ok(OwnedFd::from_raw_fd(fd)),
        }
    }
}

fn kernel_version() -> (u32, u32) {
    let system = rustix::system::uname();
    let release = system.release().to_string_lossy();
    let mut numbers =
        release.split(|c: char| !c.is_ascii_digit()).map(|number| number.parse().unwrap_or(0));
    (numbers.next().unwrap_or(0), numbers.next().unwrap_or(0))
}
