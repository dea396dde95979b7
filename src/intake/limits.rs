//! How much one submission may hold, and the ways in which reading it can stop.

use crate::error::Error;

pub const MEGABYTE: u64 = 1 << 20;

/// Of the files that are kept.
pub const KEPT_BYTES: u64 = 64 * MEGABYTE;
pub const KEPT_FILES: usize = 5_000;
/// Of everything listed or unpacked, clutter included. A zipped virtualenv must fit.
const ENTRIES: usize = 100_000;
const UNPACKED_BYTES: u64 = 512 * MEGABYTE;
/// Archives within archives.
pub const NESTING: usize = 5;
/// Folders within folders.
pub const DEPTH: usize = 50;
/// A larger picture, video or document is left out.
pub const MEDIA_BYTES: u64 = 8 * MEGABYTE;

/// Why files could not be read.
#[derive(Debug)]
pub enum Stop {
    /// Unsafe, or over a limit.
    Refused(String),
    /// Corrupt, encrypted or of an unknown kind.
    Unreadable(String),
    /// The grader's own failure.
    Fault(Error),
}

impl Stop {
    /// Opens the reason with the name of the file concerned.
    pub fn of(self, name: &str) -> Self {
        match self {
            Self::Refused(why) => Self::Refused(format!("{name} {why}")),
            Self::Unreadable(why) => Self::Unreadable(format!("{name} {why}")),
            fault => fault,
        }
    }

    /// For a file that the whole class depends on.
    pub fn into_error(self) -> Error {
        match self {
            Self::Refused(why) | Self::Unreadable(why) => Error::usage(why),
            Self::Fault(error) => error,
        }
    }
}

/// What has been listed and unpacked so far, against the most that may be.
pub struct Budget {
    entries: usize,
    most_entries: usize,
    bytes: u64,
    most_bytes: u64,
}

impl Budget {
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

    pub fn list(&mut self, entries: usize) -> Result<(), Stop> {
        self.entries = self.entries.saturating_add(entries);
        if self.entries > self.most_entries {
            let most = self.most_entries;
            return Err(Stop::Refused(format!("goes past the limit of {most} files and folders")));
        }
        Ok(())
    }

    pub fn unpack(&mut self, bytes: u64) -> Result<(), Stop> {
        self.bytes = self.bytes.saturating_add(bytes);
        if self.bytes > self.most_bytes {
            let most = self.most_bytes / MEGABYTE;
            return Err(Stop::Refused(format!("unpacks to more than the limit of {most} MB")));
        }
        Ok(())
    }
}
