//! The root that commands see under namespaces.

use super::paths::{DEVICES, Layout};
use super::{PROGRAM_PATH, WORK_PATH};
use crate::sandbox::{Attempt, Mounts};
use rustix::fs::StatVfsMountFlags;
use rustix::io::Errno;
use rustix::mount::{self, MountFlags, MountPropagationFlags, UnmountFlags};
use std::ffi::{CStr, CString, OsStr, OsString};
use std::os::unix::ffi::{OsStrExt, OsStringExt};
use std::os::unix::fs::symlink;
use std::path::{Path, PathBuf};
use std::{fs, io};

/// Where the root is assembled. This folder exists on every machine and holds no toolchain, so
/// covering it, in the supervisor's own namespace, needs no trace on the host and hides nothing.
pub const ROOT: &CStr = c"/proc/sys";
const INERT: MountFlags = MountFlags::NOSUID.union(MountFlags::NODEV);

/// Cuts the namespace off from the host, and gives the supervisor a `/proc` of its own processes.
pub fn prepare() -> io::Result<()> {
    mount::mount_change("/", MountPropagationFlags::DOWNSTREAM | MountPropagationFlags::REC)
        .attempting("detach mounts from the host")?;
    mount::mount("proc", "/proc", "proc", INERT | MountFlags::NOEXEC, None)
        .attempting("mount /proc")?;
    rustix::system::sethostname(b"juiz").attempting("set the host name")
}

/// Returns the supervisor's path for a path that commands see.
pub fn inside(path: impl AsRef<Path>) -> PathBuf {
    Path::new(OsStr::from_bytes(ROOT.to_bytes()))
        .join(path.as_ref().strip_prefix("/").unwrap_or(path.as_ref()))
}

/// Replaces the root with one that shows `mounts`.
pub fn assemble(mounts: &Mounts) -> io::Result<()> {
    // There is none to remove the first time.
    let _ = mount::unmount(ROOT, UnmountFlags::DETACH);
    mount_tmpfs(&inside(""), c"mode=755")?;
    let layout = Layout::of(mounts);
    let mut writable = vec![inside("")];
    for (path, shown) in &layout.changes {
        let target = inside(path);
        if *shown {
            bind(path, &target)?;
        } else if target.is_dir() {
            mount_tmpfs(&target, c"mode=755")?;
            writable.push(target);
        } else if target.exists() {
            bind("/dev/null".as_ref(), &target)?;
        }
    }
    for (link, target) in layout.links.iter().filter(|(link, _)| !layout.shows(link)) {
        let link = inside(link);
        link.parent().map_or(Ok(()), fs::create_dir_all)?;
        symlink(target, &link).attempting(format_args!("link {}", link.display()))?;
    }
    if let Some(program) = &mounts.program {
        bind(program.as_ref(), &inside(PROGRAM_PATH))?;
    }
    for device in DEVICES.iter().map(Path::new).filter(|device| device.exists()) {
        bind(device, &inside(device))?;
    }
    fs::create_dir_all(inside(WORK_PATH))?;
    for (link, target) in [
        ("/dev/fd", "/proc/self/fd"),
        ("/dev/stdin", "/proc/self/fd/0"),
        ("/dev/stdout", "/proc/self/fd/1"),
        ("/dev/stderr", "/proc/self/fd/2"),
        ("/dev/shm", WORK_PATH),
        ("/tmp", WORK_PATH),
    ] {
        // The name is taken if a toolchain lives beneath it.
        let _ = symlink(target, inside(link));
    }
    mount_own_processes()?;
    writable.iter().try_for_each(|path| make_read_only(path, 0))
}

fn mount_own_processes() -> io::Result<()> {
    let target = inside("/proc");
    fs::create_dir(&target)?;
    let flags = INERT | MountFlags::NOEXEC | MountFlags::RDONLY;
    // The first spelling needs Linux 5.8.
    mount::mount("proc", &target, "proc", flags, c"hidepid=ptraceable,subset=pid")
        .or_else(|_| mount::mount("proc", &target, "proc", flags, c"hidepid=2"))
        .attempting("mount /proc")
}

pub fn mount_tmpfs(target: &Path, options: &CStr) -> io::Result<()> {
    mount::mount("tmpfs", target, "tmpfs", INERT, options).attempting("mount a tmpfs")
}

/// Mounts a folder of the host, writable.
pub fn share(source: &Path, target: &Path) -> io::Result<()> {
    mount::mount_bind(source, target).attempting("share a work folder")
}

fn bind(source: &Path, target: &Path) -> io::Result<()> {
    if source.is_dir() {
        fs::create_dir_all(target)?;
    } else if !target.exists() {
        target.parent().map_or(Ok(()), fs::create_dir_all)?;
        fs::File::create(target)?;
    }
    mount::mount_bind_recursive(source, target)
        .attempting(format_args!("show {} in the sandbox", source.display()))?;
    make_read_only(target, libc::AT_RECURSIVE)
}

fn make_read_only(target: &Path, recursive: libc::c_int) -> io::Result<()> {
    let path = CString::new(target.as_os_str().as_bytes())?;
    // The fields of `struct mount_attr`: set, clear, propagation, user namespace.
    let attributes: [u64; 4] = [libc::MOUNT_ATTR_RDONLY | libc::MOUNT_ATTR_NOSUID, 0, 0, 0];
    // SAFETY: both pointers are to live values, and the size is that of the second.
    let result = unsafe {
        let (attributes, size) = (attributes.as_ptr(), size_of_val(&attributes));
        libc::syscall(
            libc::SYS_mount_setattr,
            libc::AT_FDCWD,
            path.as_ptr(),
            recursive,
            attributes,
            size,
        )
    };
    if result == 0 {
        return Ok(());
    }
    // Before Linux 5.12, each mount must be changed by itself.
    remount_read_only(target).attempting("make a mount read-only")?;
    if recursive == 0 {
        return Ok(());
    }
    for inner in mount_points()?.iter().filter(|path| path.starts_with(target) && *path != target) {
        match remount_read_only(inner) {
            // No path leads to it: another mount covers it, or a folder above it is closed.
            Err(Errno::NOENT | Errno::NOTDIR | Errno::INVAL | Errno::ACCESS) => {}
            result => result.attempting(format_args!("make {} read-only", inner.display()))?,
        }
    }
    Ok(())
}

/// A remount in a user namespace must repeat the flags that the host's mount has.
fn remount_read_only(target: &Path) -> rustix::io::Result<()> {
    let current = rustix::fs::statvfs(target)?.f_flag;
    let mut flags = MountFlags::BIND | MountFlags::RDONLY | MountFlags::NOSUID;
    flags.set(MountFlags::NODEV, current.contains(StatVfsMountFlags::NODEV));
    flags.set(MountFlags::NOEXEC, current.contains(StatVfsMountFlags::NOEXEC));
    mount::mount_remount(target, flags, "")
}

fn mount_points() -> io::Result<Vec<PathBuf>> {
    // The kernel writes white space and backslashes as a backslash and three octal digits.
    let unescape = |field: &[u8]| {
        let mut pieces = field.split(|byte| *byte == b'\\');
        let mut path = pieces.next()?.to_vec();
        for piece in pieces {
            let (code, rest) = piece.split_at_checked(3)?;
            path.push(u8::from_str_radix(str::from_utf8(code).ok()?, 8).ok()?);
            path.extend(rest);
        }
        Some(OsString::from_vec(path).into())
    };
    let table = fs::read("/proc/self/mountinfo").attempting("list mounts")?;
    let lines = table.split(|byte| *byte == b'\n');
    Ok(lines.filter_map(|line| unescape(line.split(|byte| *byte == b' ').nth(4)?)).collect())
}
