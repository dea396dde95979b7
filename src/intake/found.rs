//! One student's files between being found in a download and being read. A class holds only
//! these, so that no more submissions are in memory than are being graded.

use super::clutter::is_litter;
use super::gather::gather;
use super::submission::Work;
use super::tree::{FileNode, digest};
use crate::error::Result;
use crate::files::hash_parts;

#[derive(Debug, Clone, Default)]
pub struct FoundFiles {
    pub nodes: Vec<FileNode>,
    /// What was set aside or renamed in finding them.
    pub repairs: Vec<String>,
    /// Set when something other than files was handed in, such as typed text. If there are no
    /// files, the work is refused for this reason and is not called missing.
    pub refusal_if_empty: Option<String>,
}

impl FoundFiles {
    pub fn load(&self) -> Result<Work> {
        let mut work = gather(&self.nodes)?;
        if let Work::Handed(submission) = &mut work {
            submission.repairs.splice(..0, self.repairs.iter().cloned());
        }
        if let Work::Missing = work
            && let Some(why) = &self.refusal_if_empty
        {
            return Ok(Work::Refused(why.clone()));
        }
        Ok(work)
    }

    /// One hash for all that was found, whether or not it can be loaded.
    pub fn unread_hash(&self) -> String {
        hash_parts([
            digest(&self.nodes, is_litter),
            self.refusal_if_empty.clone().unwrap_or_default(),
        ])
    }

    pub fn is_empty(&self) -> bool {
        self.nodes.is_empty() && self.refusal_if_empty.is_none()
    }
}
