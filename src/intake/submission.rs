//! One student's files, as the rest of the grader sees them.

use super::tree::FileNode;
use crate::results::Flag;

/// One student's files, held in memory so that the originals are never touched.
#[derive(Debug, Clone, Default)]
pub struct Submission {
    /// In the order of their paths, with archives unpacked and clutter left out.
    pub files: Vec<SubmittedFile>,
    /// The paths of files that are not among those: archives, compiled files and the like.
    pub not_kept: Vec<String>,
    /// Those that a marker may still want: large media, compiled files and unreadable archives.
    pub ungraded: Vec<UngradedFile>,
    /// What was unpacked, renamed or left out.
    pub repairs: Vec<String>,
    pub flags: Vec<Flag>,
    /// For a second opinion: an edited copy of a provided file is not replaced.
    pub keeps_edited_copies: bool,
}

#[derive(Debug, Clone)]
pub struct SubmittedFile {
    /// Relative, with `/` between its parts and no `..`.
    pub path: String,
    pub bytes: Vec<u8>,
}

#[derive(Debug, Clone)]
pub struct UngradedFile {
    pub path: String,
    pub node: FileNode,
}

/// What was found where a submission should be.
#[derive(Debug, Clone)]
pub enum Work {
    Handed(Submission),
    /// Nothing was handed in.
    Missing,
    /// Corrupt, unsafe or over a limit, for this reason. A person must look.
    Refused(String),
}
