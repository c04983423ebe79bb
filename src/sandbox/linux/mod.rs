//! The two processes of a sandbox.
//!
//! The *helper* makes what lives on the host (a cgroup, a folder), forks the *supervisor*, waits for
//! it, and removes those things again. The supervisor serves the judge's requests.

mod activity;
pub(super) mod cgroup;
mod fork_server;
mod identity;
mod landlock;
mod launch;
mod launcher;
mod log;
mod meter;
mod modes;
mod mounts;
mod oom;
mod paths;
mod pinning;
mod procfs;
mod program_dir;
mod seccomp;
mod supervisor;
mod syscalls;
mod workdir;

use super::wire::{self, Reply, Setup};
use super::{Attempt, Isolation};
use cgroup::Group;
use identity::Identity;
use rustix::io::Errno;
use rustix::process::{Pid, WaitOptions, waitpid};
use std::io::{self, Read, Write};
use std::os::fd::{AsFd, OwnedFd};
use std::os::unix::net::UnixStream;
use std::process::ExitCode;
use supervisor::Supervisor;
pub use workdir::remove_tree;

/// The argument that makes the binary a helper.
pub const HELPER_FLAG: &str = "--sandbox-helper";
pub(super) const PROGRAM_PATH: &str = "/juiz/program";
pub(super) const WORK_PATH: &str = "/juiz/work";

/// Runs a helper. Given a cgroup's path, it only waits for the judge to die and restores that group.
pub fn helper_main(leaf: Option<std::ffi::OsString>) -> ExitCode {
    procfs::close_inherited_descriptors();
    if let Some(leaf) = leaf {
        cgroup::restore_after_judge(leaf.as_ref());
        return ExitCode::SUCCESS;
    }
    let Ok(socket) = io::stdin().as_fd().try_clone_to_owned().map(UnixStream::from) else {
        return ExitCode::FAILURE;
    };
    match run_helper(&socket) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            let _ = wire::send(&socket, &Reply::Failed(error.to_string()), &[]);
            ExitCode::FAILURE
        }
    }
}

fn run_helper(socket: &UnixStream) -> io::Result<()> {
    let (setup, mut fds) = wire::receive::<Setup>(socket)?;
    let cancel = fds.pop().ok_or_else(|| io::Error::other("no descriptor came with the set-up"))?;
    rustix::process::umask(rustix::fs::Mode::from_raw_mode(0o022));
    launch::restore_default_actions();
    launch::set_blocked_signals(&launch::BLOCKED_SIGNALS);
    let identity = Identity::choose(setup.isolation);
    let temp_dir = match setup.isolation {
        Isolation::Namespaces => None,
        _ => Some(workdir::TempFolder::create(setup.temp_dir.as_ref())?),
    };
    // A pid alone could collide with a judge's in another container.
    let nanos = rustix::time::clock_gettime(rustix::time::ClockId::Realtime).tv_nsec;
    let group = Group::create(&setup.cgroups, &format!("juiz-{}-{nanos}", std::process::id()));
    let served = in_supervisor(
        setup.isolation,
        identity,
        || {
            let group = group.clone().filter(|group| group.join().is_ok());
            let work = temp_dir.as_ref().map(workdir::TempFolder::work_path);
            Supervisor::new(setup.isolation, identity, group, work, cancel)?.serve(socket)
        },
        socket,
    );
    group.iter().for_each(Group::remove);
    served
}

/// Runs `serve` in a child, in new namespaces if that is the level, and waits for it.
fn in_supervisor(
    isolation: Isolation,
    identity: Identity,
    serve: impl FnOnce() -> io::Result<()>,
    socket: &UnixStream,
) -> io::Result<()> {
    let namespaces = match isolation {
        Isolation::Namespaces => {
            libc::CLONE_NEWUSER
                | libc::CLONE_NEWNS
                | libc::CLONE_NEWPID
                | libc::CLONE_NEWNET
                | libc::CLONE_NEWIPC
                | libc::CLONE_NEWUTS
        }
        _ => 0,
    };
    let (mut start_reader, mut start_writer) = io::pipe()?;
    let flags = (namespaces | libc::SIGCHLD) as libc::c_ulong;
    // SAFETY: with no stack and no sharing flags this is a fork, and this process has one thread.
    let pid = unsafe { libc::syscall(libc::SYS_clone, flags, 0usize, 0usize, 0usize, 0usize) };
    if pid < 0 {
        return Err(io::Error::last_os_error()).attempting("create namespaces");
    }
    let Some(supervisor) = Pid::from_raw(pid as i32) else {
        drop::<OwnedFd>(start_writer.into());
        if start_reader.read_exact(&mut [0]).is_ok()
            && let Err(error) = serve()
        {
            let _ = wire::send(socket, &Reply::Failed(error.to_string()), &[]);
        }
        // SAFETY: always sound; it keeps the child from running the helper's destructors.
        unsafe { libc::_exit(0) }
    };
    let mapped = if namespaces == 0 { Ok(()) } else { identity.write_maps(supervisor) };
    let started = mapped.and_then(|()| start_writer.write_all(&[0]));
    drop(start_writer);
    rustix::io::retry_on_intr(|| waitpid(Some(supervisor), WaitOptions::empty()))?;
    started
}

/// Returns why the last call through the C library failed.
fn last_errno() -> Errno {
    Errno::from_io_error(&io::Error::last_os_error()).unwrap_or(Errno::INVAL)
}
