//! What a sandbox holds between two cases. A case that changes it has left something behind, and the
//! sandbox is then thrown away. Nothing is ever cleaned up, so nothing can be missed in cleaning.

use std::fs::{self, Metadata, Permissions};
use std::path::{Path, PathBuf};
use walkdir::WalkDir;

/// More than any driver keeps. A scratch folder with this many has been written to.
const MOST_ENTRIES: usize = 8;

#[derive(PartialEq)]
pub struct Footprint {
    processes: usize,
    scratch: Vec<ScratchEntry>,
}

#[derive(PartialEq)]
struct ScratchEntry {
    path: PathBuf,
    permissions: Permissions,
    /// Only of a folder, since a driver writes its own files anew for each case.
    changed: Option<ChangeTime>,
}

impl Footprint {
    /// `None` if the folder is too full, or any of it is closed.
    pub fn take(processes: usize, scratch_folder: &Path) -> Option<Self> {
        let mut scratch = Vec::new();
        for entry in WalkDir::new(scratch_folder) {
            let entry = entry.ok().filter(|_| scratch.len() < MOST_ENTRIES)?;
            let metadata = fs::symlink_metadata(entry.path()).ok()?;
            scratch.push(ScratchEntry {
                path: entry.into_path(),
                permissions: metadata.permissions(),
                changed: metadata.is_dir().then(|| change_time(&metadata)),
            });
        }
        Some(Self { processes, scratch })
    }
}

#[cfg(unix)]
type ChangeTime = (i64, i64);

/// No program can set this time, and it moves with a folder's other times and its attributes.
#[cfg(unix)]
fn change_time(metadata: &Metadata) -> ChangeTime {
    use std::os::unix::fs::MetadataExt;
    (metadata.ctime(), metadata.ctime_nsec())
}

#[cfg(not(unix))]
type ChangeTime = Option<std::time::SystemTime>;

#[cfg(not(unix))]
fn change_time(metadata: &Metadata) -> ChangeTime {
    metadata.modified().ok()
}
