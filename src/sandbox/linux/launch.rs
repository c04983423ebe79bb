//! Starts a command: the steps between `clone` and `execve`.

use super::identity::Identity;
use super::launcher::Launcher;
use super::oom::OomScore;
use super::seccomp::Filter;
use crate::sandbox::{Attempt, wire};
use ::landlock::RulesetCreated;
use rustix::io::Errno;
use rustix::process::{self, Pid, Resource, Rlimit, WaitOptions};
use std::ffi::{CStr, CString, c_char, c_int, c_long, c_void};
use std::os::fd::{AsFd, BorrowedFd};
use std::os::unix::net::UnixStream;
use std::path::PathBuf;
use std::{io, mem, ptr};

/// A helper ends when its socket closes. Dying of one of these would leave its cgroup behind.
pub const BLOCKED_SIGNALS: [c_int; 4] = [libc::SIGPIPE, libc::SIGHUP, libc::SIGINT, libc::SIGTERM];
const STACK_BYTES: usize = 256 << 10;

pub struct Launch<'a> {
    pub streams: [BorrowedFd<'a>; 3],
    pub root: Option<&'a CStr>,
    pub work: PathBuf,
    pub resources: Vec<(Resource, u64)>,
    pub identity: Identity,
    pub oom_score: Option<&'a OomScore>,
    pub rules: Option<RulesetCreated>,
    pub filtering: Filtering<'a>,
}

pub enum Filtering<'a> {
    None,
    /// The child installs the filter, and sends its listener to the socket if there is one.
    Own(&'a mut Filter, Option<UnixStream>),
    Inherited(&'a Launcher),
}

type Failure = (&'static str, Errno);

struct Child<'a, 'b> {
    launch: &'a mut Launch<'b>,
    /// Null-terminated arrays for `execve`. With no arguments, the child only tries the set-up.
    args: Vec<*const c_char>,
    env: Vec<*const c_char>,
    failure: Option<Failure>,
}

impl<'a> Launch<'a> {
    /// Returns once the child has become the command. The child borrows this process's memory
    /// until then, as after `vfork`, which spares copying page tables for each run.
    pub fn start(mut self, args: &[String], env: &[String]) -> io::Result<Pid> {
        let strings = |list: &[String]| {
            list.iter().map(|text| CString::new(text.as_str())).collect::<Result<Vec<_>, _>>()
        };
        let pointers =
            |list: &[CString]| list.iter().map(|text| text.as_ptr()).chain([ptr::null()]).collect();
        let (c_args, c_env) = (strings(args)?, strings(env)?);
        let (launcher, key, oom_score) = (self.launcher(), self.key(), self.oom_score);
        let mut child = Child {
            launch: &mut self,
            args: pointers(&c_args),
            env: pointers(&c_env),
            failure: None,
        };
        let mut stack = Vec::<u128>::with_capacity(STACK_BYTES / size_of::<u128>());
        let top = stack.spare_capacity_mut().as_mut_ptr_range().end.expose_provenance();
        let address = (&raw mut child).expose_provenance();
        let clone = move || {
            let [top, child] = [top, address].map(ptr::with_exposed_provenance_mut);
            let flags = libc::CLONE_VM | libc::CLONE_VFORK | libc::SIGCHLD;
            // SAFETY: this process has no signal handlers. Only the caller of `start` can reach `child`,
            // and it waits until the child calls `execve` or exits. The thread whose local storage the
            // child shares is suspended until then too. `top` is the aligned end of a stack that outlives
            // the call. With these flags the kernel ignores the last argument.
            let pid = unsafe { libc::clone(enter, top, flags, child, key) };
            Pid::from_raw(pid.max(0)).ok_or_else(io::Error::last_os_error)
        };
        oom_score.inspect(|score| score.raise());
        let pid = launcher.map_or_else(clone, |it| it.run(clone));
        let pid =
            pid.inspect_err(|_| child.launch.restore_oom_score()).attempting("start a process")?;
        let Some((step, errno)) = child.failure else { return Ok(pid) };
        process::waitpid(Some(pid), WaitOptions::empty())?;
        Err(errno).attempting(step.replace("{}", args.first().map_or("", String::as_str)))
    }

    fn launcher(&self) -> Option<&'a Launcher> {
        if let Filtering::Inherited(launcher) = self.filtering { Some(launcher) } else { None }
    }

    fn restore_oom_score(&self) {
        self.oom_score.inspect(|score| score.restore());
    }

    fn key(&self) -> u64 {
        self.launcher().map_or(0, |launcher| launcher.key)
    }

    /// Makes one of the calls that an inherited filter allows only with its key.
    ///
    /// # Safety
    /// The arguments must be valid for that call.
    unsafe fn call_with_key(&self, call: c_long, args: [usize; 2]) -> rustix::io::Result<()> {
        // SAFETY: the caller vouches for the two arguments that the kernel reads.
        match unsafe { libc::syscall(call, args[0], args[1], self.key()) } {
            0 => Ok(()),
            _ => Err(super::last_errno()),
        }
    }

    fn confine(&mut self) -> Result<(), Failure> {
        let step = |name| move |errno| (name, errno);
        // The child does this, so that the supervisor has its own score again before the command runs.
        self.restore_oom_score();
        // SAFETY: the arguments are plain ids.
        unsafe { self.call_with_key(libc::SYS_setpgid, [0, 0]) }
            .map_err(step("make a process group"))?;
        rustix::stdio::dup2_stdin(self.streams[0])
            .and_then(|()| rustix::stdio::dup2_stdout(self.streams[1]))
            .and_then(|()| rustix::stdio::dup2_stderr(self.streams[2]))
            .map_err(step("connect the standard streams"))?;
        if let Some(root) = self.root {
            // SAFETY: the argument is a live string that ends in null.
            unsafe { self.call_with_key(libc::SYS_chroot, [root.as_ptr().expose_provenance(), 0]) }
                .map_err(step("enter the sandbox's root"))?;
        }
        process::chdir(&self.work).map_err(step("enter the work folder"))?;
        self.identity.assume().map_err(step("give up privileges"))?;
        // After the change of user, which would otherwise check the process limit and clear this.
        let death_signal = [libc::PR_SET_PDEATHSIG as usize, libc::SIGKILL as usize];
        // SAFETY: the arguments are plain numbers.
        unsafe { self.call_with_key(libc::SYS_prctl, death_signal) }
            .map_err(step("tie the command to its supervisor"))?;
        for &(resource, value) in &self.resources {
            let value = Some(allowed(resource, value));
            // Solutions often lift their own stack limit. The memory limit bounds it anyway.
            let maximum = match resource {
                Resource::Stack => process::getrlimit(resource).maximum,
                _ => value,
            };
            process::setrlimit(resource, Rlimit { current: value, maximum })
                .map_err(step("set a limit"))?;
        }
        // The child shares the parent's memory but not its descriptors, so it must not take the
        // parent's ruleset: the parent could then never close its own.
        if let Some(rules) = &self.rules {
            let own = rules.try_clone().or(Err(Errno::MFILE));
            own.and_then(super::landlock::enforce).map_err(step("enforce Landlock rules"))?;
        }
        set_blocked_signals(&[]);
        let Filtering::Own(filter, listener_socket) = &mut self.filtering else { return Ok(()) };
        let listener = filter.install().map_err(step("install a seccomp filter"))?;
        if let (Some(listener), Some(listener_socket)) = (listener, listener_socket) {
            wire::send(listener_socket, &(), &[listener.as_fd()])
                .map_err(|_| ("pass on a listener", Errno::IO))?;
        }
        Ok(())
    }
}

/// Returns that limit, or this process's own if that is lower.
pub fn allowed(resource: Resource, value: u64) -> u64 {
    process::getrlimit(resource).maximum.map_or(value, |most| most.min(value))
}

extern "C" fn enter(child: *mut c_void) -> c_int {
    // SAFETY: `start` passed its `Child`, and does not touch it until this process is done with it.
    let child = unsafe { &mut *child.cast::<Child>() };
    child.failure = child.launch.confine().err();
    if child.failure.is_none() && !child.args[0].is_null() {
        // SAFETY: both arrays end in null, and point at strings that `start` keeps alive.
        unsafe { libc::execve(child.args[0], child.args.as_ptr(), child.env.as_ptr()) };
        child.failure =
            Errno::from_io_error(&io::Error::last_os_error()).map(|errno| ("run {}", errno));
    }
    0
}

/// Gives every signal its default action: an ignored one would stay ignored in commands.
pub fn restore_default_actions() {
    let (default, set_bytes) = ([0u64; 4], size_of::<u64>());
    // The C library's own function refuses the two signals after 31, which it keeps for itself.
    for signal in 1..=33 as c_long {
        // SAFETY: all zeros is the kernel's record of the default action, which runs no code of ours.
        unsafe { libc::syscall(libc::SYS_rt_sigaction, signal, &default, 0usize, set_bytes) };
    }
}

/// Blocks exactly these signals, and returns them as a set.
pub fn set_blocked_signals(signals: &[c_int]) -> libc::sigset_t {
    // SAFETY: all zeros is a valid, empty set, and each call gets a pointer to it.
    unsafe {
        let mut set = mem::zeroed();
        for signal in signals {
            libc::sigaddset(&mut set, *signal);
        }
        libc::sigprocmask(libc::SIG_SETMASK, &set, ptr::null_mut());
        set
    }
}
