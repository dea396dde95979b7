//! What a sandbox holds between two cases. A case that changes it has left something behind, and the
//! sandbox is then thrown away. Nothing is ever cleaned up, so nothing can be missed in cleaning.

use std::fs::{self, File, Permissions};
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};
use walkdir::WalkDir;

/// From 1970 to 2000.
const LONG_AGO: Duration = Duration::from_secs(946_684_800);

pub struct Footprint {
    pub processes: usize,
    /// The scratch folder, and whatever a driver keeps in it.
    scratch: Vec<(PathBuf, EntryState)>,
}

#[derive(PartialEq)]
struct EntryState {
    permissions: Permissions,
    /// Any name that comes or goes moves them. A driver writes its own files anew for each case.
    folder_times: Option<FolderTimes>,
}

#[derive(PartialEq)]
struct FolderTimes {
    modified: Option<SystemTime>,
    /// No program can set this one, and it moves with the others and with a folder's attributes.
    #[cfg(unix)]
    changed: (i64, i64),
}

impl Footprint {
    /// To be taken while none of the student's code has run. `None` if the folder cannot be read.
    pub fn take(processes: usize, scratch_folder: &Path) -> Option<Self> {
        let mut scratch = Vec::new();
        for entry in WalkDir::new(scratch_folder) {
            let entry = entry.ok()?;
            if entry.file_type().is_dir() {
                backdate(entry.path());
            }
            let state = EntryState::of(entry.path())?;
            scratch.push((entry.into_path(), state));
        }
        Some(Self { processes, scratch })
    }

    pub fn has_same_scratch(&self) -> bool {
        self.scratch.iter().all(|(path, state)| EntryState::of(path).as_ref() == Some(state))
    }
}

/// Some file systems count in whole seconds, and would not show a change in the second of its making.
fn backdate(folder: &Path) {
    let long_ago = SystemTime::UNIX_EPOCH + LONG_AGO;
    if let Ok(folder) = File::open(folder)
        && folder.metadata().and_then(|metadata| metadata.modified()).ok() != Some(long_ago)
    {
        // Windows refuses, and has a fine enough clock.
        let _ = folder.set_modified(long_ago);
    }
}

impl EntryState {
    fn of(path: &Path) -> Option<Self> {
        #[cfg(unix)]
        use std::os::unix::fs::MetadataExt;

        let metadata = fs::symlink_metadata(path).ok()?;
        let folder_times = metadata.is_dir().then(|| FolderTimes {
            modified: metadata.modified().ok(),
            #[cfg(unix)]
            changed: (metadata.ctime(), metadata.ctime_nsec()),
        });
        Some(Self { permissions: metadata.permissions(), folder_times })
    }
}
