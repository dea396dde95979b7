//! How much of the disk a process has taken. A folder has no size limit of its own, so it is
//! measured from outside.

use std::io::ErrorKind;
use std::ops::AddAssign;
use std::path::Path;
use walkdir::{DirEntry, WalkDir};

/// A folder that is closed to us could hide any amount, so it counts as more than any limit.
const CLOSED_FOLDER_BYTES: u64 = 1 << 40;

#[derive(Debug, Clone, Copy, Default)]
pub struct DiskUsage {
    pub bytes: u64,
    /// Folders and links count too.
    pub files: u64,
}

impl AddAssign for DiskUsage {
    fn add_assign(&mut self, other: Self) {
        self.bytes = self.bytes.saturating_add(other.bytes);
        self.files = self.files.saturating_add(other.files);
    }
}

/// Everything under a folder. Links in it are not followed.
pub fn folder_size(folder: &Path) -> DiskUsage {
    let mut usage = DiskUsage::default();
    for entry in WalkDir::new(folder) {
        let bytes = match file_length(entry) {
            Ok(length) => length,
            Err(error) if is_permission_denied(&error) => CLOSED_FOLDER_BYTES,
            // The process is still running, and may have just deleted it.
            Err(_) => 0,
        };
        usage += DiskUsage { bytes, files: 1 };
    }
    usage
}

fn file_length(entry: Result<DirEntry, walkdir::Error>) -> Result<u64, walkdir::Error> {
    let metadata = entry?.metadata()?;
    Ok(if metadata.is_file() { metadata.len() } else { 0 })
}

fn is_permission_denied(error: &walkdir::Error) -> bool {
    error.io_error().is_some_and(|cause| cause.kind() == ErrorKind::PermissionDenied)
}
