//! Moodle's "Download all submissions", in folders or flat. It holds no times.

use super::{Download, Level, note_typed_text, pattern};
use crate::intake::handin::Handin;
use crate::intake::origin::Layout;
use crate::intake::tree::Node;
use regex::Regex;
use std::collections::BTreeMap;
use std::sync::LazyLock;

/// Name, participant id, kind of submission, and in a flat download the file's own name.
static NAME: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"^(.*?)_([0-9]*)_?assignsubmission_([a-z0-9]+)(?:_(.*))?$"));

pub(super) fn read(level: &Level) -> Option<Download> {
    let (found, rest) = level.sort(|node| NAME.captures(&node.name))?;
    let mut download = Download::new(Layout::Moodle);
    download.disown(rest);
    let mut students = BTreeMap::new();
    for (parts, node) in found {
        // The default team has no number.
        let id = if parts[2].is_empty() { &parts[1] } else { &parts[2] };
        let handin = students.entry(id.to_owned()).or_insert_with(|| Handin::new(id));
        handin.set_name(&parts[1]);
        handin.student.attempt =
            Some("the latest, which is all that Moodle's download holds".to_owned());
        let files = match parts.get(4).map(|name| name.as_str()).filter(|name| !name.is_empty()) {
            Some(name) => vec![node.renamed(name)],
            None if node.is_folder() => node.children().unwrap_or_else(|_| vec![node.clone()]),
            None => vec![node.clone()],
        };
        for file in files {
            add(handin, &parts[3], file);
        }
    }
    download.handins.extend(students.into_values());
    Some(download)
}

fn add(handin: &mut Handin, kind: &str, file: Node) {
    let is_typed = kind == "onlinetext" && file.name.ends_with(".html");
    match is_typed.then(|| file.note()).flatten() {
        Some(html) => note_typed_text(&mut handin.parcel, &html),
        None => handin.parcel.nodes.push(file),
    }
}
