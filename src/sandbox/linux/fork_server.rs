//! Starts runs of a Python script by forking an interpreter that has started, and has run no script.
//!
//! The server is the run's own command line, which `fork_server.py` holds back just before the script
//! is opened. It is confined much as a run is. For each run it forks a child, which becomes the
//! supervisor's own, and so is measured and ended like any command. The child takes the run's streams,
//! folder and limits, and adds the run's Landlock rules and filter to the server's, before it goes on.
//!
//! The server never sees a test. No run can signal it, or read its memory.

use super::launch::{Launch, allowed};
use super::seccomp::Filter;
use crate::sandbox::{Command, Profile, wire};
use rustix::fs::{FileType, MemfdFlags, fstat, memfd_create, tell};
use rustix::net::{AddressFamily, SocketFlags, SocketType, socketpair, sockopt};
use rustix::process::{Pid, Resource, Signal, WaitOptions, kill_process, waitpid};
use std::fs::File;
use std::io::{self, Read};
use std::os::fd::{AsFd, BorrowedFd, OwnedFd};
use std::path::Path;
use std::time::Duration;

const VARIABLE: &str = "JUIZ_FORK_SERVER";
const SCRIPT: &str = include_str!("fork_server.py");
/// A run's arguments, folder and filter must fit in one message of 64 KiB.
const MAX_ARGUMENT_BYTES: usize = 32 << 10;
const ANSWER_TIME: Duration = Duration::from_secs(20);

/// What must be the same in all the runs of one server.
#[derive(PartialEq)]
pub struct Interpreter {
    args: Vec<String>,
    env: Vec<String>,
    profile: Profile,
    /// It sets the stack's limit, and a process lays out its memory by that when it starts.
    memory_bytes: u64,
}

impl Interpreter {
    /// Returns nothing if the command cannot be served.
    pub fn of(command: &Command) -> Option<Self> {
        let (args, own) = command.args.split_at_checked(command.fork_after?)?;
        let fits = own.iter().map(|arg| arg.len() + 1).sum::<usize>() <= MAX_ARGUMENT_BYTES
            && !own.iter().any(|arg| arg.contains('\0'));
        fits.then(|| Self {
            args: args.into(),
            env: command.env.clone(),
            profile: command.profile,
            memory_bytes: command.limits.memory_bytes,
        })
    }
}

pub struct ForkServer {
    pub process: Process,
    requests: OwnedFd,
    /// What a child adds to the server's own filter.
    filter: Filter,
    /// The socket to a child that was asked for ahead of its run.
    next: Option<File>,
}

/// A child of the supervisor, which is ended when this is dropped.
pub struct Process(pub Pid);

impl Drop for Process {
    fn drop(&mut self) {
        let _ = kill_process(self.0, Signal::KILL);
        let _ = waitpid(Some(self.0), WaitOptions::empty());
    }
}

/// A fork that waits to be told its run.
pub struct Child {
    pub process: Process,
    socket: File,
}

/// Returns the supervisor's end of a socket for whole messages, and the other.
pub fn socket_pair() -> io::Result<(OwnedFd, OwnedFd)> {
    let (own, other) =
        socketpair(AddressFamily::UNIX, SocketType::SEQPACKET, SocketFlags::CLOEXEC, None)?;
    sockopt::set_socket_timeout(&own, sockopt::Timeout::Recv, Some(ANSWER_TIME))?;
    Ok((own, other))
}

impl ForkServer {
    /// The other end of `requests` must be the launch's standard input. `filter` is given the
    /// server's id, and returns what each child adds.
    pub fn start(
        interpreter: &Interpreter,
        launch: Launch,
        requests: OwnedFd,
        filter: impl FnOnce(Pid) -> Filter,
    ) -> io::Result<Self> {
        let calls =
            [libc::SYS_clone, libc::SYS_prctl, libc::SYS_seccomp, libc::SYS_landlock_restrict_self];
        let (file, (_, pipe)) = (memfd_create(c"input", MemfdFlags::CLOEXEC)?, io::pipe()?);
        let calls = calls.map(|it| it.to_string()).join(" ");
        wire::send_bytes(&requests, calls.as_bytes(), &[file.as_fd(), pipe.as_fd(), pipe.as_fd()])?;
        // Otherwise each child would look up the library functions that the server has not used.
        let own = [format!("{VARIABLE}={SCRIPT}"), "LD_BIND_NOW=1".into()];
        let env = [&interpreter.env[..], &own].concat();
        let process = Process(launch.start(&interpreter.args, &env)?);
        Ok(Self { filter: filter(process.0), process, requests, next: None })
    }

    /// Has the next child forked, and does not wait for it. No run may be going on.
    pub fn ask_for_child(&mut self) -> io::Result<()> {
        if self.next.is_none() {
            let (own, other) = socket_pair()?;
            wire::send_bytes(&self.requests, b"fork", &[other.as_fd()])?;
            self.next = Some(own.into());
        }
        Ok(())
    }

    /// Returns the child that was asked for.
    pub fn take_child(&mut self) -> io::Result<Child> {
        let mut socket = self.next.take().ok_or(io::ErrorKind::NotFound)?;
        let mut digits = [0; 16];
        let length = socket.read(&mut digits)?;
        let pid = str::from_utf8(&digits[..length]).ok().and_then(|it| it.parse::<u32>().ok());
        let pid = pid.and_then(|pid| Pid::from_raw(pid.try_into().ok()?));
        Ok(Child { process: Process(pid.ok_or(io::ErrorKind::UnexpectedEof)?), socket })
    }

    /// Makes the child a run, and returns its id. Returns nothing if it ended before the script
    /// started, so that the run can still be started afresh.
    pub fn release(
        &mut self,
        Child { process, mut socket }: Child,
        descriptors: &[BorrowedFd],
        work: &Path,
        resources: &[(Resource, u64)],
        args: &[String],
    ) -> io::Result<Option<Pid>> {
        let limits = resources.iter().filter(|(resource, _)| *resource != Resource::Stack);
        let limits: String = limits
            .map(|&(resource, value)| format!("{} {} ", resource as u32, allowed(resource, value)))
            .collect();
        let code = self.filter.in_hex(process.0);
        let streams = if are_usual(descriptors) { "" } else { "reopen" };
        let [limits, code, streams] = [&limits, &code, streams].map(str::as_bytes);
        let fields = [work.as_os_str().as_encoded_bytes(), limits, code, streams];
        let fields: Vec<_> = fields.into_iter().chain(args.iter().map(String::as_bytes)).collect();
        if wire::send_bytes(&socket, &fields.join(&0), descriptors).is_err()
            || socket.read(&mut [0; 16])? == 0
        {
            return Ok(None);
        }
        let pid = process.0;
        // The run's meter ends and collects it from here on.
        std::mem::forget(process);
        Ok(Some(pid))
    }
}

/// True for a file at its start and two pipes. The server opened its own streams on the like, so
/// Python's objects for those fit these too.
fn are_usual(streams: &[BorrowedFd]) -> bool {
    let kind = |stream| fstat(stream).ok().map(|stat| FileType::from_raw_mode(stat.st_mode));
    let usual = [FileType::RegularFile, FileType::Fifo, FileType::Fifo].map(Some);
    streams.iter().map(kind).take(usual.len()).eq(usual) && tell(streams[0]) == Ok(0)
}

impl Drop for ForkServer {
    fn drop(&mut self) {
        let _ = self.take_child();
    }
}
