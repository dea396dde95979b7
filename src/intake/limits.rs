//! How much one submission may hold. The table in `docs/lms.md` gives the same figures.

use super::failure::IntakeFailure;

pub const MEGABYTE: u64 = 1 << 20;

/// Of the files that are kept.
pub const KEPT_BYTES: u64 = 64 * MEGABYTE;
pub const KEPT_FILES: usize = 5_000;
/// Of everything listed or unpacked, clutter included. A zipped virtualenv must fit.
const ENTRIES: usize = 100_000;
const UNPACKED_BYTES: u64 = 512 * MEGABYTE;
/// Archives within archives.
pub const ARCHIVE_DEPTH: usize = 5;
/// Folders within folders.
pub const FOLDER_DEPTH: usize = 50;
/// A larger picture, video or document is left out.
pub const MEDIA_BYTES: u64 = 8 * MEGABYTE;
/// Of the files that are left out or refused, and are kept only for a marker to see.
pub const UNGRADED_BYTES: u64 = 32 * MEGABYTE;

/// What has been listed and unpacked so far, against the most that may be.
pub struct UnpackBudget {
    entries: usize,
    most_entries: usize,
    bytes: u64,
    most_bytes: u64,
}

impl UnpackBudget {
    pub fn for_submission() -> Self {
        Self { entries: 0, most_entries: ENTRIES, bytes: 0, most_bytes: UNPACKED_BYTES }
    }

    pub fn for_class() -> Self {
        Self {
            most_entries: 20 * ENTRIES,
            most_bytes: 32 * UNPACKED_BYTES,
            ..Self::for_submission()
        }
    }

    pub fn charge_entries(&mut self, entries: usize) -> Result<(), IntakeFailure> {
        self.entries = self.entries.saturating_add(entries);
        if self.entries > self.most_entries {
            let most = self.most_entries;
            return Err(IntakeFailure::Refused(format!(
                "goes past the limit of {most} files and folders"
            )));
        }
        Ok(())
    }

    pub fn charge_bytes(&mut self, bytes: u64) -> Result<(), IntakeFailure> {
        self.bytes = self.bytes.saturating_add(bytes);
        if self.bytes > self.most_bytes {
            let most = self.most_bytes / MEGABYTE;
            return Err(IntakeFailure::Refused(format!(
                "unpacks to more than the limit of {most} MB"
            )));
        }
        Ok(())
    }
}
