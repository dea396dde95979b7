//! Bubblewrap's scratch folder, as seen from outside. It is a file system that exists only in the
//! sandbox, so the one way to it is through `/proc/ID/root` of a process in there.

use super::procfs;
use crate::sandbox::open_folder::OpenFolder;
use rustix::fs::{Mode, OFlags};
use std::os::fd::OwnedFd;
use std::path::{Path, PathBuf};
use std::process::Child;
use std::time::Duration;
use std::{io, thread};

/// Where it is mounted inside the sandbox.
pub const SCRATCH: &str = "/scratch";
const MOUNT_POLL: Duration = Duration::from_millis(1);
/// Half a minute or more, where a few polls are usual. Counted, so that a suspended laptop loses none.
const MOST_MOUNT_POLLS: u32 = 30_000;

/// Waits for `bwrap` to make the mount, which it has no way to announce. `None` if it ends first.
///
/// The handle keeps the mount and its files alive after the last process has gone. Binding a folder
/// of the machine's there would be simpler, but the kernel would not limit its size.
pub fn open_scratch_mount(bwrap: &mut Child) -> io::Result<Option<OpenFolder>> {
    for _ in 0..MOST_MOUNT_POLLS {
        thread::sleep(MOUNT_POLL);
        if let Some(mount) = open(&procfs::processes_in(bwrap.id().cast_signed())) {
            return Ok(Some(mount.into()));
        }
        if bwrap.try_wait()?.is_some() {
            return Ok(None);
        }
    }
    Err(io::Error::other("its scratch folder cannot be reached through /proc"))
}

/// How many files it holds. The mount limits their bytes, but not their number.
pub fn file_count(processes: &[PathBuf]) -> Option<u64> {
    let mount = rustix::fs::fstatvfs(open(processes)?).ok()?;
    Some(mount.f_files.saturating_sub(mount.f_ffree))
}

/// `None` until one of the sandbox's processes has moved into its new root.
fn open(processes: &[PathBuf]) -> Option<OwnedFd> {
    processes.iter().find_map(|process| open_through(process))
}

fn open_through(process: &Path) -> Option<OwnedFd> {
    // `PATH` gives a handle without reading, so the folder's mode cannot refuse it.
    let flags = OFlags::PATH | OFlags::DIRECTORY | OFlags::CLOEXEC;
    let root = rustix::fs::open(process.join("root"), flags, Mode::empty()).ok()?;
    // The outer `bwrap` keeps the machine's root, which may have a `/scratch` of its own.
    if rustix::fs::fstat(&root).ok()?.st_dev == rustix::fs::stat("/").ok()?.st_dev {
        return None;
    }
    let name = SCRATCH.trim_start_matches('/');
    rustix::fs::openat(&root, name, flags | OFlags::NOFOLLOW, Mode::empty()).ok()
}
