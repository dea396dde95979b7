//! A class with no LMS behind it: each folder, archive or source file is a submission.

use super::{Download, Level};
use crate::intake::handin::Handin;
use crate::intake::kinds::OUTPUT_MARK;
use crate::intake::names::{self, briefly};
use crate::intake::origin::Layout;
use crate::intake::tree::Node;
use std::collections::BTreeMap;

pub(super) fn read(level: &Level) -> Download {
    let mut download = Download::new(Layout::Folder);
    let mut by_id = BTreeMap::<_, Vec<_>>::new();
    for node in &level.nodes {
        if level.is_work(node) {
            by_id.entry(id_for(level, node)).or_default().push(node);
        } else {
            download.disown([node]);
        }
    }
    for (id, nodes) in by_id {
        let namesakes: Vec<_> = nodes.iter().map(|node| &node.name).collect();
        let clash = (nodes.len() > 1).then(|| briefly(&namesakes));
        for node in nodes {
            let mut handin = Handin::new(if clash.is_some() { &node.name } else { id });
            handin.parcel.nodes.push(node.clone());
            download.add(handin);
        }
        download
            .notices
            .extend(clash.map(|all| format!("Graded apart, though named alike: {all}.")));
    }
    download
}

fn id_for<'a>(level: &Level, node: &'a Node) -> &'a str {
    if level.is_source(node) {
        names::split_extension(node.name.trim_end_matches(".txt")).0
    } else if node.is_folder() {
        &node.name
    } else {
        crate::intake::id_of(&node.name)
    }
}

/// Whether a folder holds students, and not one student's project.
pub(super) fn is_class(level: &Level) -> bool {
    let work = level.nodes.iter().filter(|node| level.is_work(node));
    let (loose, containers): (Vec<_>, Vec<_>) = work.partition(|node| level.is_source(node));
    let is_project = containers.iter().any(|node| node.name == "src");
    !is_project && containers.len() > usize::from(!loose.is_empty())
}

/// Whether it is an output folder of `grade`, or holds nothing but those.
pub(super) fn is_output(node: &Node) -> bool {
    fn within(node: &Node, levels: usize) -> bool {
        let only_outputs = |children: Vec<Node>| {
            !children.is_empty() && children.iter().all(|child| within(child, levels - 1))
        };
        node.is_folder()
            && (node.child(OUTPUT_MARK).is_some()
                || (levels > 0 && node.children().is_ok_and(only_outputs)))
    }
    within(node, 3)
}
