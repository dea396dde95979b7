//! The files that a launch asked to have back, as its caller sees them.

use std::path::PathBuf;

/// One file that was named by `Launch::collecting`.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct CollectedFile {
    /// As the launch gave it.
    pub name: PathBuf,
    pub bytes: Result<Vec<u8>, NotCollected>,
}

/// Why a file has no bytes. Each is the process's doing; the machine's failures are errors.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum NotCollected {
    Absent,
    /// With the files named before it, it would pass the limit on what is collected.
    TooLarge,
    /// A link, a folder, a FIFO or the like, or it lies beneath something that is not a real folder.
    NotRegular,
    /// Its mode, or that of a folder above it, keeps even its owner out.
    Unreadable,
}
