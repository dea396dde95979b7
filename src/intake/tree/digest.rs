//! A hash of files as they were handed in, for work that could not be read as a submission.
//!
//! Marks record it, so what goes into it must never change.

use super::node::FileNode;
use crate::files::{hash_parts, hash_stream};
use crate::intake::failure::IntakeFailure;
use crate::intake::limits::MEGABYTE;
use std::io::Read;

/// Refused work may be of any size. Past these, a file counts by its length and then not at all.
const MOST_BYTES: u64 = 512 * MEGABYTE;
const MOST_FILES_AND_FOLDERS: usize = 100_000;

/// Opens no archive, and is the same for a class that is zipped and one that is not.
pub fn digest(nodes: &[FileNode], is_litter: fn(&FileNode) -> bool) -> String {
    let mut parts = Vec::new();
    let mut bytes_left = MOST_BYTES;
    // Each with the hash of the names that lead to it, whose length does not grow with the depth.
    let mut waiting: Vec<_> = nodes.iter().map(|node| (String::new(), node.clone())).collect();
    for _ in 0..MOST_FILES_AND_FOLDERS {
        let Some((folder, node)) = waiting.pop() else { break };
        let place = hash_parts([&folder, &node.name]);
        if node.is_folder() {
            let mut children = node.children().unwrap_or_default();
            children.retain(|child| !is_litter(child));
            waiting.extend(children.into_iter().map(|child| (place.clone(), child)));
            continue;
        }
        let size = node.size();
        let length = size.min(bytes_left);
        bytes_left -= length;
        let content = node.stream(|content| {
            hash_stream(content.take(length)).map_err(IntakeFailure::from_reading)
        });
        parts.push(hash_parts([place, size.to_string(), content.unwrap_or_default()]));
    }
    hash_parts(parts)
}
