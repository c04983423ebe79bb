//! Which system calls a command may make. Whatever is not named here is refused.

use super::seccomp::{OWN_GROUP, OWN_PID, Rule, Table, rule_in};
use crate::sandbox::Profile;
use libc::*;
use rustix::process::Pid;

/// What the rest of the sandbox already guards, and the filter therefore need not.
#[derive(Clone, Copy)]
pub struct Guarded {
    /// Everything outside the work folder is mounted read-only.
    pub metadata: bool,
    /// Signals cannot reach processes outside.
    pub signals: bool,
}

#[rustfmt::skip]
const ALWAYS: &[c_long] = &[
    // Descriptors
    SYS_read, SYS_write, SYS_readv, SYS_writev, SYS_pread64, SYS_pwrite64, SYS_preadv, SYS_pwritev,
    SYS_preadv2, SYS_pwritev2, SYS_lseek, SYS_close, SYS_close_range, SYS_dup, SYS_dup3, SYS_pipe2,
    SYS_splice, SYS_tee, SYS_copy_file_range, SYS_ftruncate, SYS_fsync, SYS_fdatasync, SYS_readahead,
    SYS_eventfd2, SYS_signalfd4, SYS_ppoll, SYS_pselect6, SYS_epoll_create1, SYS_epoll_ctl,
    SYS_epoll_pwait,
    // Socket pairs: no other socket can be made
    SYS_sendto, SYS_recvfrom, SYS_sendmsg, SYS_recvmsg, SYS_shutdown, SYS_getsockname,
    SYS_getpeername, SYS_getsockopt,
    // Files: mounts or Landlock say which
    SYS_openat, SYS_fstat, SYS_newfstatat, SYS_statx, SYS_statfs, SYS_fstatfs, SYS_faccessat,
    SYS_faccessat2, SYS_readlinkat, SYS_getdents64, SYS_getcwd, SYS_chdir, SYS_fchdir, SYS_mkdirat,
    SYS_mknodat, SYS_unlinkat, SYS_renameat2, SYS_linkat, SYS_symlinkat, SYS_umask,
    // Memory
    SYS_brk, SYS_mmap, SYS_munmap, SYS_mremap, SYS_mprotect, SYS_madvise, SYS_msync, SYS_mincore,
    SYS_membarrier, SYS_get_mempolicy, SYS_pkey_alloc, SYS_pkey_free, SYS_pkey_mprotect,
    // Threads and processes
    SYS_execve, SYS_execveat, SYS_exit, SYS_exit_group, SYS_wait4, SYS_waitid, SYS_futex, SYS_rseq,
    SYS_set_tid_address, SYS_set_robust_list, SYS_sched_yield, SYS_sched_getaffinity,
    SYS_sched_getparam, SYS_sched_getscheduler, SYS_sched_get_priority_min,
    SYS_sched_get_priority_max, SYS_getpriority, SYS_getcpu,
    // Signals
    SYS_rt_sigaction, SYS_rt_sigprocmask, SYS_rt_sigreturn, SYS_rt_sigpending, SYS_rt_sigsuspend,
    SYS_rt_sigtimedwait, SYS_sigaltstack, SYS_restart_syscall,
    // Time
    SYS_clock_gettime, SYS_clock_getres, SYS_clock_nanosleep, SYS_nanosleep, SYS_gettimeofday,
    SYS_times, SYS_getitimer, SYS_setitimer, SYS_timer_create, SYS_timer_settime, SYS_timer_gettime,
    SYS_timer_getoverrun, SYS_timer_delete, SYS_timerfd_create, SYS_timerfd_settime,
    SYS_timerfd_gettime,
    // Facts about itself
    SYS_getpid, SYS_getppid, SYS_gettid, SYS_getpgid, SYS_getsid, SYS_getuid, SYS_geteuid,
    SYS_getgid, SYS_getegid, SYS_getresuid, SYS_getresgid, SYS_getgroups, SYS_capget, SYS_getrusage,
    SYS_uname, SYS_sysinfo, SYS_getrandom,
    // These can only give up what a command has, and `posix_spawn` or a launch may make them
    SYS_setuid, SYS_setgid, SYS_setresuid, SYS_setresgid, SYS_capset,
];

/// Older forms of the same calls, which only x86-64 has.
#[cfg(target_arch = "x86_64")]
#[rustfmt::skip]
mod older {
    use libc::*;
    pub const ALWAYS: &[c_long] = &[
        SYS_open, SYS_creat, SYS_stat, SYS_lstat, SYS_access, SYS_readlink, SYS_getdents, SYS_mkdir,
        SYS_rmdir, SYS_unlink, SYS_rename, SYS_renameat, SYS_link, SYS_symlink, SYS_mknod, SYS_pipe,
        SYS_dup2, SYS_poll, SYS_select, SYS_epoll_create, SYS_epoll_wait, SYS_eventfd, SYS_signalfd,
        SYS_alarm, SYS_pause, SYS_time, SYS_getpgrp, SYS_arch_prctl, SYS_getrlimit, SYS_setrlimit,
        SYS_sendfile, SYS_fadvise64,
    ];
    pub const FORK: &[c_long] = &[SYS_fork, SYS_vfork];
    pub const METADATA: &[c_long] = &[SYS_chmod, SYS_utime, SYS_utimes, SYS_futimesat];
    pub const CHMOD: &[c_long] = &[SYS_chmod];
    pub const SYMLINK: &[c_long] = &[SYS_symlink];
    pub const OPEN: &[c_long] = &[SYS_open];
}

#[cfg(target_arch = "aarch64")]
mod older {
    use libc::c_long;
    /// `renameat`, `sendfile`, `getrlimit`, `setrlimit` and `fadvise64`, which `libc` does not name.
    pub const ALWAYS: &[c_long] = &[38, 71, 163, 164, 223];
    pub const FORK: &[c_long] = &[];
    pub const METADATA: &[c_long] = &[];
    pub const CHMOD: &[c_long] = &[];
    pub const SYMLINK: &[c_long] = &[];
    pub const OPEN: &[c_long] = &[];
}

const NEW_NAMESPACES: c_int = CLONE_NEWNS
    | CLONE_NEWUSER
    | CLONE_NEWPID
    | CLONE_NEWNET
    | CLONE_NEWIPC
    | CLONE_NEWUTS
    | CLONE_NEWCGROUP;
/// The first argument of each is its target.
const SIGNALS: [c_long; 5] =
    [SYS_kill, SYS_tkill, SYS_tgkill, SYS_rt_sigqueueinfo, SYS_rt_tgsigqueueinfo];
const ANY: c_int = -1;

fn when(argument: u32, mask: c_int, among: &[c_int], then: Rule, otherwise: Rule) -> Rule {
    let among = among.iter().map(|value| *value as u32).collect();
    Rule::If { argument, mask: mask as u32, among, then: then.into(), otherwise: otherwise.into() }
}

fn only(argument: u32, mask: c_int, among: &[c_int]) -> Rule {
    when(argument, mask, among, Rule::Allow, Rule::Fail(EPERM))
}

pub fn table(profile: Profile, guarded: Guarded) -> Table {
    let mut table = Table::new();
    let mut set = |calls: &[c_long], rule: Rule| {
        table.extend(calls.iter().map(|call| (*call as u32, rule.clone())));
    };
    // Tools stop when these calls fail, and lose nothing when they have no effect.
    let withheld = || Rule::Fail(if profile.is_for_tools() { 0 } else { EPERM });

    set(ALWAYS, Rule::Allow);
    set(older::ALWAYS, Rule::Allow);

    // `clone3` stays unimplemented: its flags are in memory, where a filter cannot read them.
    if profile == Profile::OneProcess {
        set(&[SYS_clone], only(0, NEW_NAMESPACES | CLONE_THREAD, &[CLONE_THREAD]));
    } else {
        set(&[SYS_clone], only(0, NEW_NAMESPACES | CLONE_PARENT, &[0]));
        set(older::FORK, Rule::Allow);
    }

    // A datagram socket could send to any named socket on the host.
    let connected = only(1, 0xf, &[SOCK_STREAM, SOCK_SEQPACKET]);
    set(&[SYS_socketpair], when(0, ANY, &[AF_UNIX], connected, Rule::Fail(EPERM)));

    // A lock on a toolchain's file would reach other runs. F_SETOWN would signal other processes.
    let locks = [F_SETLK, F_SETLKW, F_OFD_SETLK, F_OFD_SETLKW];
    let plain = [
        F_DUPFD,
        F_DUPFD_CLOEXEC,
        F_GETFD,
        F_SETFD,
        F_GETFL,
        F_SETFL,
        F_GETLK,
        F_GETPIPE_SZ,
        F_SETPIPE_SZ,
    ];
    set(&[SYS_fcntl], when(1, ANY, &locks, withheld(), only(1, ANY, &plain)));
    set(&[SYS_flock], withheld());

    let terminal = [
        TCGETS, TCSETS, TCSETSW, TCSETSF, TCGETS2, TCSETS2, TCSETSW2, TCSETSF2, TCFLSH, TCSBRK,
        TIOCGWINSZ, TIOCGPGRP,
    ];
    let requests: Vec<_> = terminal
        .iter()
        .chain(&[FIONREAD, FIONBIO, FIOCLEX, FIONCLEX])
        .map(|request| *request as c_int)
        .collect();
    set(&[SYS_ioctl], when(1, ANY, &requests, Rule::Allow, Rule::Fail(ENOTTY)));

    let harmless = [
        PR_SET_NAME,
        PR_GET_NAME,
        PR_GET_DUMPABLE,
        PR_GET_NO_NEW_PRIVS,
        PR_GET_SECCOMP,
        PR_CAPBSET_READ,
    ];
    set(&[SYS_prctl], when(0, ANY, &harmless, Rule::Allow, Rule::Fail(EINVAL)));
    if matches!(profile, Profile::Tracing | Profile::Shell) {
        // Neither level lets a process trace one outside, and a tracer cannot get past the filter.
        let harmless = [&harmless[..], &[PR_SET_PTRACER]].concat();
        set(&[SYS_prctl], when(0, ANY, &harmless, Rule::Allow, Rule::Fail(EINVAL)));
        set(&[SYS_ptrace], Rule::Allow);
    }
    set(&[SYS_prlimit64, SYS_sched_setaffinity], only(0, ANY, &[0]));
    // Mono sets each thread's priority, and complains on stdout if that fails. It has no effect here.
    set(&[SYS_sched_setscheduler], Rule::Fail(0));
    // It can reserve space past the file size limit. The C library falls back to writing.
    set(&[SYS_fallocate], Rule::Fail(EOPNOTSUPP));
    set(
        &[
            SYS_getxattr,
            SYS_lgetxattr,
            SYS_fgetxattr,
            SYS_listxattr,
            SYS_llistxattr,
            SYS_flistxattr,
        ],
        Rule::Fail(EOPNOTSUPP),
    );
    set(&[SYS_setxattr, SYS_lsetxattr, SYS_fsetxattr], Rule::Fail(EOPNOTSUPP));

    let metadata = if guarded.metadata { Rule::Allow } else { withheld() };
    set(&[SYS_fchmod, SYS_fchmodat, SYS_utimensat], metadata.clone());
    set(older::METADATA, metadata);
    if guarded.metadata {
        set(&[SYS_truncate], Rule::Allow);
    } else {
        // Before its third version, Landlock lets a file that may only be read be truncated.
        let truncating = [O_TRUNC | O_RDONLY, O_TRUNC | O_ACCMODE];
        let open =
            |flags| when(flags, O_TRUNC | O_ACCMODE, &truncating, Rule::Fail(EACCES), Rule::Allow);
        set(&[SYS_openat], open(2));
        set(older::OPEN, open(1));
    }

    if profile == Profile::Shell {
        set(&[&[SYS_symlinkat], older::SYMLINK].concat(), Rule::Fail(EPERM));
        if !guarded.metadata {
            set(&[&[SYS_fchmod, SYS_fchmodat], older::CHMOD].concat(), Rule::Ask);
        }
    }

    let signal = if guarded.signals {
        Rule::Allow
    } else {
        only(0, ANY, &[0, OWN_PID as c_int, OWN_GROUP as c_int])
    };
    set(&SIGNALS, signal);
    table
}

/// Adds the calls with which a launcher starts a command, for whoever has that key.
pub fn for_launcher(mut table: Table, key: u64) -> Table {
    for call in [SYS_clone, SYS_setpgid, SYS_chroot, SYS_prctl].map(|call| call as u32) {
        table.insert(call, Rule::Keyed { key, otherwise: rule_in(&table, call).into() });
    }
    table
}

/// Returns all that a fork server's children may need, and what they confine themselves with.
pub fn for_fork_server(guarded: Guarded) -> Table {
    let mut table = table(Profile::Processes, Guarded { signals: true, ..guarded });
    let confining = [SYS_prctl, SYS_seccomp, SYS_setpgid, SYS_landlock_restrict_self];
    table.extend(confining.map(|call| (call as u32, Rule::Allow)));
    table.insert(SYS_clone as u32, only(0, NEW_NAMESPACES, &[0]));
    table
}

/// Returns the table for a child of that server, to which the server seems not to exist.
pub fn for_fork(profile: Profile, guarded: Guarded, server: Pid) -> Table {
    let mut table = table(profile, guarded);
    let targets = [server.as_raw_pid(), -server.as_raw_pid(), -1];
    for call in SIGNALS {
        let rule = table.entry(call as u32);
        rule.and_modify(|rule| *rule = when(0, ANY, &targets, Rule::Fail(ESRCH), rule.clone()));
    }
    table
}
