//! What a sandbox holds between two cases. A case that changes it has left something behind, and the
//! sandbox is then thrown away. Nothing is ever cleaned up, so nothing can be missed in cleaning.

use super::input_file::InputFile;
use super::open_folder::OpenFolder;
use std::collections::HashSet;
use std::fs::{self, File, Metadata, Permissions};
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};
use walkdir::WalkDir;

/// From 1970 to 2000.
const LONG_AGO: Duration = Duration::from_secs(946_684_800);

pub struct Footprint {
    pub processes: usize,
    /// The scratch folder, and whatever a driver keeps in it.
    scratch: Vec<(PathBuf, EntryState)>,
    scratch_folder: PathBuf,
    /// The same folder, which can take a long walk to reach by its path. Windows does not open one.
    scratch_handle: Option<File>,
    given: Vec<InputFile>,
}

#[derive(PartialEq)]
struct EntryState {
    permissions: Permissions,
    /// A folder's move as any name comes or goes. A driver's own files have none, since it writes
    /// them anew for each case.
    times: Option<EntryTimes>,
}

#[derive(PartialEq)]
struct EntryTimes {
    modified: Option<SystemTime>,
    /// No program can set this one, and it moves with the others and with a folder's attributes.
    #[cfg(unix)]
    changed: (i64, i64),
}

impl Footprint {
    /// To be taken while none of the student's code has run. `None` if the folder cannot be read.
    pub fn take(processes: usize, scratch_folder: &Path, given: &[InputFile]) -> Option<Self> {
        let given_paths: HashSet<_> =
            given.iter().map(|file| scratch_folder.join(&file.name)).collect();
        let mut scratch = Vec::new();
        for entry in WalkDir::new(scratch_folder) {
            let entry = entry.ok()?;
            let is_timed = entry.file_type().is_dir() || given_paths.contains(entry.path());
            if is_timed {
                backdate(entry.path());
            }
            let state = EntryState::of(&fs::symlink_metadata(entry.path()).ok()?, is_timed);
            scratch.push((entry.into_path(), state));
        }
        Some(Self {
            processes,
            scratch,
            scratch_folder: scratch_folder.to_owned(),
            scratch_handle: File::open(scratch_folder).ok(),
            given: given.to_vec(),
        })
    }

    pub fn has_same_scratch(&self) -> bool {
        let is_same = |(path, state): &(PathBuf, EntryState)| {
            let metadata = match &self.scratch_handle {
                Some(folder) if *path == self.scratch_folder => folder.metadata(),
                _ => fs::symlink_metadata(path),
            };
            metadata.is_ok_and(|now| EntryState::of(&now, state.times.is_some()) == *state)
        };
        self.scratch.iter().all(is_same) && (self.given.is_empty() || self.has_same_contents())
    }

    /// Writing through a memory map need not move a file's times.
    fn has_same_contents(&self) -> bool {
        let Ok(folder) = OpenFolder::open(&self.scratch_folder) else { return false };
        self.given.iter().all(|file| file.is_unchanged_in(&folder))
    }

    /// Whether a driver keeps a file of this name in the scratch folder.
    pub fn has_drivers_file(&self, name: &str) -> bool {
        let path = self.scratch_folder.join(name);
        self.scratch.iter().any(|(own, state)| *own == path && state.times.is_none())
    }
}

/// Some file systems count in whole seconds, and would not show a change in the second of its making.
fn backdate(path: &Path) {
    let long_ago = SystemTime::UNIX_EPOCH + LONG_AGO;
    if let Ok(entry) = File::open(path)
        && entry.metadata().and_then(|metadata| metadata.modified()).ok() != Some(long_ago)
    {
        // Windows refuses, and has a fine enough clock.
        let _ = entry.set_modified(long_ago);
    }
}

impl EntryState {
    fn of(metadata: &Metadata, is_timed: bool) -> Self {
        #[cfg(unix)]
        use std::os::unix::fs::MetadataExt;

        let times = is_timed.then(|| EntryTimes {
            modified: metadata.modified().ok(),
            #[cfg(unix)]
            changed: (metadata.ctime(), metadata.ctime_nsec()),
        });
        Self { permissions: metadata.permissions(), times }
    }
}
