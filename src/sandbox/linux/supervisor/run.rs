//! One run: starts it, watches it until all of it has ended, and says why it ended.

use super::Supervisor;
use crate::sandbox::linux::activity::Observer;
use crate::sandbox::linux::launch::{Filtering, Launch};
use crate::sandbox::linux::launcher::Launcher;
use crate::sandbox::linux::log::Log;
use crate::sandbox::linux::meter::{Baseline, Meter};
use crate::sandbox::linux::pinning::Pinning;
use crate::sandbox::linux::seccomp::Filter;
use crate::sandbox::linux::syscalls;
use crate::sandbox::linux::{modes, mounts, procfs};
use crate::sandbox::wire::{self, Reply, Request};
use crate::sandbox::{Attempt, Command, Exit, ExitReason, Isolation, Limits, Profile};
use rustix::event::{PollFd, PollFlags, Timespec, poll};
use rustix::fs::{FileType, Gid, Uid, fchown, fstat};
use rustix::process::{Pid, Resource};
use std::collections::HashMap;
use std::fs::File;
use std::io;
use std::os::fd::{AsFd, BorrowedFd, OwnedFd};
use std::os::unix::net::UnixStream;
use std::time::Instant;

/// Room in the cgroup for the supervisor and for the kernel's own records of a command.
const CGROUP_SLACK_BYTES: u64 = 64 << 20;
/// The stack may grow this far past the memory limit, so that the limit is what ends a recursion.
const STACK_SLACK_BYTES: u64 = 8 << 20;
const USUAL_STACK_BYTES: u64 = 8 << 20;
/// Launchers take ids above this, so that a run's own do not depend on which profiles ran before it.
const BELOW_LAUNCHERS: &str = "30000";

impl Supervisor {
    /// Returns the first process, and the listener of its filter if that has one.
    fn start_afresh(
        &mut self,
        command: &Command,
        place: &str,
        streams: [BorrowedFd; 3],
    ) -> io::Result<(Pid, Option<OwnedFd>)> {
        let profile = command.profile;
        let asks = profile == Profile::Shell && self.isolation == Isolation::Landlock;
        let (listener_socket, receiver) = asks.then(UnixStream::pair).transpose()?.unzip();
        let (rules, resources) = (self.rules(&streams)?, self.resources(command));
        let table = || syscalls::table(profile, self.guarded);
        let filtering = match self.isolation {
            Isolation::None => Filtering::None,
            Isolation::Landlock => {
                let filter = &mut self.filters[profile as usize];
                Filtering::Own(
                    filter.get_or_insert_with(|| Filter::compile(&table())),
                    listener_socket,
                )
            }
            Isolation::Namespaces => {
                Filtering::Inherited(match &mut self.launchers[profile as usize] {
                    Some(launcher) => launcher,
                    none => {
                        super::set_last_pid(self.last_pid.as_ref(), BELOW_LAUNCHERS);
                        none.insert(Launcher::start(table()).attempting("start a thread")?)
                    }
                })
            }
        };
        let launch = Launch {
            streams,
            root: self.work.is_mount.then_some(mounts::ROOT),
            work: self.work.path_for_commands().join(place),
            resources,
            identity: self.identity,
            oom_score: self.oom_score.as_ref(),
            rules,
            filtering,
        };
        super::reset_pids(self.last_pid.as_ref());
        let leader = launch.start(&command.args, &command.env)?;
        Ok((leader, receiver.and_then(|socket| wire::receive::<()>(&socket).ok()?.1.pop())))
    }

    pub(super) fn resources(&self, command: &Command) -> Vec<(Resource, u64)> {
        let Limits { cpu, memory_bytes, threads, .. } = command.limits;
        // Where the limit counts all of the user's threads, it can only stop a fork bomb.
        let others = if self.counts_own_threads {
            0
        } else {
            u64::from(rustix::system::sysinfo().procs) + 1024
        };
        let stack_bytes = match command.profile {
            Profile::Shell => USUAL_STACK_BYTES,
            _ => memory_bytes + STACK_SLACK_BYTES,
        };
        vec![
            (Resource::Core, 0),
            // Only a backstop. The kernel counts it by sampling, which overstates on a busy machine.
            (Resource::Cpu, cpu.as_secs() * 4 + 30),
            (Resource::Stack, stack_bytes),
            (Resource::Fsize, self.work.capacity() + 1),
            (Resource::Nofile, if command.profile.is_for_tools() { 1024 } else { 256 }),
            (Resource::Nproc, others + u64::from(hard_thread_cap(threads))),
        ]
    }

    pub(super) fn run(
        &mut self,
        socket: &UnixStream,
        command: &Command,
        place: &str,
        fifos: &[(u64, u64)],
        given: [Option<OwnedFd>; 3],
    ) -> io::Result<Exit> {
        let [input, output, error] = given;
        let input = input.map_or_else(|| File::open("/dev/null").map(OwnedFd::from), Ok)?;
        let (log, log_writer) = rustix::pipe::pipe_with(rustix::pipe::PipeFlags::CLOEXEC)?;
        let streams = [Some(&input), output.as_ref(), error.as_ref()]
            .map(|fd| fd.unwrap_or(&log_writer).as_fd());
        let identities = [
            self.give_to_owner(streams[0])?,
            self.give_to_owner(streams[1])?,
            self.give_to_owner(streams[2])?,
        ];
        if let Some(group) = &mut self.group {
            let memory = command.limits.memory_bytes + self.work.capacity() + CGROUP_SLACK_BYTES;
            group.limit(memory, hard_thread_cap(command.limits.threads))?;
        }

        let group = self.group.clone();
        let mut forked = None;
        if let Some(child) = self.fork_for(command) {
            let baseline = Baseline::take(group.as_ref(), command);
            forked =
                self.start_in(child, command, place, streams)?.map(|pid| (baseline, (pid, None)));
        }
        let (baseline, (leader, listener)) = match forked {
            Some(started) => started,
            None => {
                let baseline = Baseline::take(group.as_ref(), command);
                (baseline, self.start_afresh(command, place, streams)?)
            }
        };
        // Readers must see the end of these as soon as the command closes them.
        drop((output, error, log_writer));

        let forks = command.profile != Profile::OneProcess || self.isolation == Isolation::None;
        let mut meter = Meter::new(leader, self.forking.server_pid(), command, forks, baseline);
        let mut log = Log::new(log);
        let observer = Observer {
            input: input.as_fd(),
            streams: [identities[0], identities[1]],
            fifos,
            housekeeping_threads: &command.housekeeping_threads,
        };
        let pinning = command.core.map(Pinning::new);
        let interruption = self.watch(socket, &mut meter, &mut log, &observer, listener, pinning);
        meter.end_all();
        let (ending, wall) =
            meter.ending.ok_or_else(|| io::Error::other("a command's exit status was lost"))?;
        let reason = self.reason(ending, interruption?, &meter);
        Ok(Exit {
            reason,
            cpu: meter.cpu,
            wall,
            memory_bytes: meter.memory_bytes,
            log: log.finish(),
        })
    }

    /// Lets the command open a stream again, as `/dev/stdout`, and returns the stream's identity.
    fn give_to_owner(&self, stream: BorrowedFd) -> io::Result<(u64, u64)> {
        let stat = fstat(stream)?;
        // Only pipes and terminals are made for one run, so only they may change their owner.
        let kind = FileType::from_raw_mode(stat.st_mode);
        if let Some(id) = self.identity.owner()
            && (kind == FileType::Fifo
                || kind == FileType::CharacterDevice && rustix::termios::isatty(stream))
        {
            fchown(stream, Some(Uid::from_raw(id)), Some(Gid::from_raw(id)))
                .attempting("hand over a stream")?;
        }
        Ok((stat.st_dev, stat.st_ino))
    }

    /// Returns when the first process ends, or with a reason to end it.
    fn watch(
        &self,
        socket: &UnixStream,
        meter: &mut Meter,
        log: &mut Log,
        observer: &Observer,
        listener: Option<OwnedFd>,
        mut pinning: Option<Pinning>,
    ) -> io::Result<Option<ExitReason>> {
        let mut next_look = Instant::now() + meter.pause(self.cores);
        loop {
            let sources = [self.child_ended.as_fd(), socket.as_fd(), self.cancel.as_fd()];
            let mut fds: Vec<_> = sources
                .into_iter()
                .chain(log.pipe())
                .chain(listener.as_ref().map(OwnedFd::as_fd))
                .map(|fd| PollFd::from_borrowed_fd(fd, PollFlags::IN))
                .collect();
            let wake = pinning.as_ref().map_or(next_look, |it| it.next_look.min(next_look));
            let pause = Timespec::try_from(wake.saturating_duration_since(Instant::now()))
                .unwrap_or_default();
            rustix::io::retry_on_intr(|| poll(&mut fds, Some(&pause)))?;
            let [ended, asked, cancelled, logged] =
                [0, 1, 2, 3].map(|index| fds.get(index).is_some_and(|fd| !fd.revents().is_empty()));
            let last_is_readable =
                fds.last().is_some_and(|fd| fd.revents().contains(PollFlags::IN));
            if last_is_readable && let Some(listener) = &listener {
                self.identity.inspecting(|| modes::serve(listener, self.work.path_for_commands()));
            }
            if logged {
                log.read();
            }
            if ended {
                rustix::io::read(&self.child_ended, &mut [0; size_of::<libc::signalfd_siginfo>()])?;
                meter.reap(libc::WNOHANG);
                if meter.ending.is_some() {
                    return Ok(None);
                }
            }
            if cancelled || (asked && !matches!(wire::receive(socket)?.0, Request::Look)) {
                return Ok(Some(ExitReason::Stopped));
            }
            if asked {
                let activity = self.identity.inspecting(|| observer.look(&meter.processes()));
                wire::send(socket, &Reply::Activity(activity, meter.cpu), &[])?;
            }
            if let Some(pinning) = pinning.as_mut().filter(|it| Instant::now() >= it.next_look) {
                pinning.look(&meter.processes(), observer.housekeeping_threads);
            }
            if Instant::now() >= next_look {
                let processes = meter.processes();
                let over = self.identity.inspecting(|| meter.look(&processes));
                if let Some(reason) =
                    over.or_else(|| self.is_overfull(&processes).then_some(ExitReason::DiskLimit))
                {
                    return Ok(Some(reason));
                }
                next_look = Instant::now() + meter.pause(self.cores);
            }
        }
    }

    fn is_overfull(&self, processes: &[i32]) -> bool {
        let mut removed = HashMap::new();
        if !processes.is_empty()
            && let Some(Ok(folder)) = self.work.on_host().map(rustix::fs::stat)
        {
            let files = processes.iter().flat_map(|pid| procfs::removed_files(*pid, folder.st_dev));
            self.identity.inspecting(|| removed.extend(files));
        }
        self.work.is_overfull(removed.values().sum())
    }

    /// Returns why the command ended. A limit counts even if no look caught the command over it.
    fn reason(
        &mut self,
        ending: ExitReason,
        interruption: Option<ExitReason>,
        meter: &Meter,
    ) -> ExitReason {
        if let Some(group) = &self.group
            && (ending != ExitReason::Exited(0) || meter.forks())
        {
            let before = std::mem::replace(&mut self.memory_kills, group.memory_kills());
            if self.memory_kills > before {
                return ExitReason::MemoryLimit;
            }
        }
        let wrote_too_much =
            || ending == ExitReason::Signalled(libc::SIGXFSZ) || self.is_overfull(&[]);
        meter
            .over_limit()
            .or_else(|| wrote_too_much().then_some(ExitReason::DiskLimit))
            .unwrap_or(cause_of_end(ending, interruption))
    }
}

/// A command that ended by itself just before it was killed keeps its own ending. That includes one
/// that seemed idle: on a busy machine, a look may find it already ended and not yet collected.
fn cause_of_end(ending: ExitReason, interruption: Option<ExitReason>) -> ExitReason {
    let was_killed = ending == ExitReason::Signalled(libc::SIGKILL);
    match interruption {
        Some(ExitReason::Stopped | ExitReason::WallLimit) if !was_killed => ending,
        _ => interruption.unwrap_or(ending),
    }
}

/// The kernel's cap lies above the polled limit, so that passing it ends the run on every machine.
fn hard_thread_cap(threads: u32) -> u32 {
    threads + 8
}

#[cfg(test)]
mod tests {
    use super::ExitReason::{Exited, Signalled, ThreadLimit, WallLimit};
    use super::cause_of_end;

    #[test]
    fn a_command_that_has_ended_by_itself_was_not_idle() {
        assert_eq!(cause_of_end(Exited(0), Some(WallLimit)), Exited(0));
        assert_eq!(cause_of_end(Signalled(libc::SIGKILL), Some(WallLimit)), WallLimit);
        assert_eq!(cause_of_end(Exited(0), Some(ThreadLimit)), ThreadLimit);
    }
}
