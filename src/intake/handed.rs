//! All that a student handed in, for a person to look at: also what grading leaves out or refuses.

use super::clutter::is_litter;
use super::limits::{FOLDER_DEPTH, KEPT_FILES, UNGRADED_BYTES};
use super::names;
use super::submission::{UngradedFile, Work};
use super::tree::FileNode;
use std::borrow::Cow;

pub struct HandedFile<'a> {
    pub path: String,
    /// `None` for one that is too large, or cannot be read.
    pub bytes: Option<Cow<'a, [u8]>>,
    pub is_graded: bool,
}

/// `work` is what was gathered from `nodes`.
pub fn every_file<'a>(nodes: &[FileNode], work: &'a Work) -> Vec<HandedFile<'a>> {
    let mut handed = Vec::new();
    let mut ungraded = Vec::new();
    match work {
        Work::Handed(submission) => {
            for file in &submission.files {
                let bytes = Some(Cow::Borrowed(&file.bytes[..]));
                handed.push(HandedFile { path: file.path.clone(), bytes, is_graded: true });
            }
            ungraded.extend(submission.ungraded.iter().take(KEPT_FILES).cloned());
        }
        Work::Refused(_) => list_as_they_came(nodes, "", FOLDER_DEPTH, &mut ungraded),
        Work::Missing => {}
    }
    let mut room = UNGRADED_BYTES;
    for UngradedFile { path, node } in ungraded {
        let bytes = node.read(room).ok();
        room -= bytes.as_ref().map_or(0, |bytes| bytes.len() as u64);
        handed.push(HandedFile { path, bytes: bytes.map(Cow::Owned), is_graded: false });
    }
    handed
}

/// Opens no archive.
fn list_as_they_came(
    nodes: &[FileNode],
    folder: &str,
    depth: usize,
    found: &mut Vec<UngradedFile>,
) {
    for node in nodes.iter().filter(|node| !is_litter(node)) {
        if found.len() >= KEPT_FILES {
            return;
        }
        // As in `gather`, paths start within a sole folder.
        let is_top = node.is_folder() && depth == FOLDER_DEPTH && nodes.len() == 1;
        let path = if is_top { String::new() } else { names::join(folder, &node.name) };
        if !node.is_folder() {
            found.push(UngradedFile { path, node: node.clone() });
        } else if depth > 0 {
            list_as_they_came(&node.children().unwrap_or_default(), &path, depth - 1, found);
        }
    }
}
