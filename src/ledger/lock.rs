//! One writer at a time. The system holds the lock, so it ends with the process, however that ends.

use crate::error::{Context, Error, Result};
use crate::intake::OUTPUT_MARK;
use std::fs::{File, TryLockError};
use std::io::{self, ErrorKind};
use std::path::Path;
use std::thread::sleep;
use std::time::{Duration, Instant};

/// How long a marker waits for the lock: enough for others' saves, not for a run of `grade`.
pub const PATIENCE: Duration = Duration::from_secs(10);

const PAUSE: Duration = Duration::from_millis(25);

pub struct FolderLock {
    _file: File,
}

impl FolderLock {
    /// Whether any run has ever locked the folder.
    pub fn was_taken(folder: &Path) -> bool {
        folder.join(OUTPUT_MARK).exists()
    }

    /// Locks the folder, waiting at most `patience` for another run to let go of it.
    pub fn take(folder: &Path, patience: Duration) -> Result<Self> {
        Self::take_named(folder, OUTPUT_MARK, patience)
    }

    /// As `take`, for a part of the folder that has a lock file of its own.
    pub fn take_named(folder: &Path, name: &str, patience: Duration) -> Result<Self> {
        let file = open_or_create(&folder.join(name))
            .or_usage(format_args!("cannot write to {}", folder.display()))?;
        let start = Instant::now();
        loop {
            match file.try_lock() {
                Err(TryLockError::WouldBlock) if start.elapsed() < patience => sleep(PAUSE),
                Err(TryLockError::WouldBlock) => {
                    return Err(Error::usage(format_args!(
                        "{} is in use: another fairmark is already writing to it and holds its \
                         lock. Try again when that one has finished",
                        folder.display()
                    )));
                }
                // Some cluster file systems have no locks. Each save is still atomic there.
                Err(TryLockError::Error(cause)) if cause.kind() == ErrorKind::Unsupported => break,
                Err(TryLockError::Error(cause)) => {
                    return Err(cause).or_fault(format_args!("cannot lock {}", folder.display()));
                }
                Ok(()) => break,
            }
        }
        Ok(Self { _file: file })
    }
}

fn open_or_create(path: &Path) -> io::Result<File> {
    match File::options().append(true).create(true).open(path) {
        Ok(file) => Ok(file),
        // A colleague's lock file, or a shard on a read-only disk, can still be locked.
        Err(cause) => File::open(path).or(Err(cause)),
    }
}
