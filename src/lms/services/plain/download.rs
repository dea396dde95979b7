//! Reads a class in which each folder, archive or source file is a submission, named by its id.

use crate::file_name::FileName;
use crate::intake::{self, FileNode, briefly};
use crate::lms::class_folder::ClassFolder;
use crate::lms::download::Download;
use crate::lms::draft::DraftEntry;
use std::collections::BTreeMap;

pub fn read(folder: &ClassFolder) -> Download {
    let mut download = Download::default();
    let mut nodes_by_id = BTreeMap::<_, Vec<_>>::new();
    for node in &folder.nodes {
        if folder.is_work(node) {
            nodes_by_id.entry(id_for(folder, node)).or_default().push(node);
        } else {
            download.add_unassigned([node]);
        }
    }
    for (id, nodes) in nodes_by_id {
        // `ann/` and `ann.zip` may be two versions or two students, so each keeps its full name.
        let is_shared = nodes.len() > 1;
        if is_shared {
            let names = briefly(&nodes.iter().map(|node| &node.name).collect::<Vec<_>>());
            download.notices.push(format!("Graded apart, though named alike: {names}."));
        }
        for node in nodes {
            let mut entry = DraftEntry::new(if is_shared { &node.name } else { id });
            entry.files.nodes.push(node.clone());
            download.add(entry);
        }
    }
    download
}

fn id_for<'a>(folder: &ClassFolder, node: &'a FileNode) -> &'a str {
    if folder.is_source(node) {
        FileName::new(node.name.trim_end_matches(".txt")).split_extension().0
    } else if node.is_folder() {
        &node.name
    } else {
        intake::id_of(&node.name)
    }
}

/// Whether a folder holds students, and not one student's project.
pub fn looks_like_class(folder: &ClassFolder) -> bool {
    let mut containers = 0;
    let mut has_loose_source = false;
    for node in folder.work() {
        if folder.is_source(node) {
            has_loose_source = true;
        } else if node.name == "src" {
            return false;
        } else {
            containers += 1;
        }
    }
    // Source with one folder beside it, such as `tests/`, is a project.
    containers > 1 || (containers == 1 && !has_loose_source)
}
