//! Reads one submission into memory from a folder, an archive or a single file.
//!
//! Everything here treats its input as hostile: no link is followed, no name from an archive
//! reaches the disk, and every size is limited. Whose work it is, and when it came in, is the
//! business of `lms`, which searches a download with the same [`FileNode`] tree.

mod clutter;
mod failure;
mod found;
mod gather;
mod handed;
mod limits;
mod names;
mod submission;
mod tree;

pub mod file_kinds;

pub use clutter::{OUTPUT_MARK, is_litter};
pub use failure::IntakeFailure;
pub use found::FoundFiles;
pub use handed::{HandedFile, every_file};
pub use limits::{KEPT_BYTES, MEGABYTE, UnpackBudget};
pub use names::{briefly, printable};
pub use submission::{Submission, SubmittedFile, Work};
pub use tree::{FileNode, unpack};

use crate::error::Result;
use std::path::Path;

/// Reads one submission: a folder, an archive or a single file.
pub fn read_submission(path: &Path) -> Result<Work> {
    gather::gather(&[FileNode::open(path)?])
}

/// A submission's id: its name without an archive's extension.
pub fn id_of(file_name: &str) -> &str {
    file_kinds::archive_stem(file_name).unwrap_or(file_name)
}
