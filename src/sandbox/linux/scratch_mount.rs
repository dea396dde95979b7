//! Bubblewrap's scratch folder, as seen from outside. It is a file system that exists only in the
//! sandbox, so the one way to it is through `/proc/ID/root` of a process in there.

use super::procfs::{self, TaskStat};
use crate::sandbox::child_handle::Child;
use crate::sandbox::disk::DiskUsage;
use crate::sandbox::open_folder::OpenFolder;
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};
use std::time::Duration;
use std::{fs, io, thread};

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
        if let Some(mount) = find(&procfs::processes_in(bwrap.id().cast_signed()))
            && let Ok(folder) = OpenFolder::open(&mount)
        {
            return Ok(Some(folder));
        }
        if bwrap.try_wait()?.is_some() {
            return Ok(None);
        }
    }
    Err(io::Error::other("its scratch folder cannot be reached through /proc"))
}

/// What it holds. The mount never limits the number of files, nor their bytes if it has no size.
pub fn usage(mount: &Path) -> Option<DiskUsage> {
    let mount = rustix::fs::statvfs(mount).ok()?;
    let bytes = mount.f_blocks.saturating_sub(mount.f_bfree) * mount.f_frsize;
    Some(DiskUsage { bytes, files: mount.f_files.saturating_sub(mount.f_ffree) })
}

/// The path to it through the oldest of the sandbox's processes, which is the last to end. `None`
/// until one of them has moved into its new root.
pub fn find(processes: &[i32]) -> Option<PathBuf> {
    let machine = fs::metadata("/").ok()?.dev();
    let mut found = Vec::new();
    for &id in processes {
        let root = procfs::folder_of(id).join("root");
        let mount = root.join(SCRATCH.trim_start_matches('/'));
        // The outer `bwrap` keeps the machine's root, which may have a `/scratch` of its own.
        if fs::metadata(&root).is_ok_and(|root| root.dev() != machine) && mount.is_dir() {
            found.push((id, mount));
        }
    }
    // Ids start again from the bottom when they run out, so the lowest need not be the oldest.
    let is_inside = |parent| found.iter().any(|(id, _)| *id == parent);
    let oldest = found.iter().find(|(id, _)| {
        TaskStat::read(&procfs::folder_of(*id)).is_some_and(|stat| !is_inside(stat.parent))
    });
    oldest.map(|(_, mount)| mount.clone())
}
