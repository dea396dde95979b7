//! Reads one student's files into memory: archives opened, clutter left out, limits held. `walk`
//! goes through the tree, and `findings` decides what the files that it found amount to.

mod findings;
mod walk;

use super::failure::IntakeFailure;
use super::submission::Work;
use super::tree::FileNode;
use crate::error::Result;

/// Reads what a student handed in. The paths within a sole folder or archive start from its top.
pub fn gather(nodes: &[FileNode]) -> Result<Work> {
    match walk::search(nodes) {
        Ok(findings) => Ok(findings.into_work()),
        Err(IntakeFailure::Refused(why) | IntakeFailure::Unreadable(why)) => Ok(Work::Refused(why)),
        Err(IntakeFailure::Fault(error)) => Err(error),
    }
}

#[cfg(test)]
mod tests;
