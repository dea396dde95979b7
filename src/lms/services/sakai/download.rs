//! Reads "Download All", for students or for groups. Each folder holds the latest attempt, among
//! files of Sakai's own and any feedback on an earlier one.

use super::folders::{
    AttachmentFolders, StudentFolders, is_sakais_own, is_typed_text, student_named_by,
};
use super::grades::{self, GRADES_FILE};
use crate::error::Result;
use crate::file_name::FileName;
use crate::intake::{FileNode, KEPT_BYTES, briefly};
use crate::lms::class_folder::ClassFolder;
use crate::lms::dates;
use crate::lms::download::Download;
use crate::lms::draft::{DraftEntry, Untimed};
use crate::lms::sheet::Sheet;
use crate::results::{Flag, FlagKind};
use lazy_regex::regex_replace_all;
use std::collections::BTreeMap;

pub fn read(folder: &ClassFolder) -> Result<Option<Download>> {
    let grades_file =
        folder.nodes.iter().find(|node| node.name == GRADES_FILE && !node.is_folder());
    let folders = StudentFolders::find(folder);
    let is_mostly_other_work = folder.count_work(&folders.rest) > folders.contents.len();
    let is_sakais = grades_file.is_some_and(grades::is_sakais_sheet) || folders.look_like_sakais();
    if is_mostly_other_work || !is_sakais {
        return Ok(None);
    }
    let mut download = Download::default();
    download.add_unassigned(folders.rest.iter().copied().filter(|node| node.name != GRADES_FILE));
    let attachments = folders.attachment_folders();
    // The user chooses what goes into a download, so times are missed only if others have them.
    let has_times = folders.all_nodes().any(|node| node.name == "timestamp.txt");
    for (name, nodes) in &folders.contents {
        let mut entry = student_named_by(name).unwrap_or_default();
        entry.untimed = if has_times { Untimed::Lost } else { Untimed::Unknown };
        read_student_folder(&mut entry, nodes, &attachments, folders.is_flat);
        for member in split_among_members(entry, nodes) {
            download.record.folders.insert(member.id.clone(), name.clone());
            download.add(member);
        }
    }
    download.record.feedback_folder = attachments.feedback;
    if let Some(file) = grades_file {
        let bytes =
            file.read(KEPT_BYTES).map_err(|failure| failure.about(GRADES_FILE).into_error())?;
        let sheet = Sheet::parse(GRADES_FILE, bytes, &[])?;
        grades::add_to_download(&sheet, &mut download);
        download.sheet = Some(sheet.into_original_bytes());
    }
    Ok(Some(download))
}

fn read_student_folder(
    entry: &mut DraftEntry,
    nodes: &[FileNode],
    attachments: &AttachmentFolders,
    is_flat: bool,
) {
    let mut work = Vec::new();
    for node in nodes {
        let name = &node.name;
        if name == "timestamp.txt" {
            entry.student.submitted_at = node.short_text().and_then(|text| dates::instant(&text));
        } else if is_typed_text(name) {
            entry.note_typed_text(&node.short_text().unwrap_or_default());
        } else if attachments.submitted.as_ref() == Some(name) {
            work.extend(node.children_or_self());
        } else if attachments.feedback.as_ref() == Some(name)
            // In another language, nothing shows where the folder's name ends and the file's begins.
            || (is_flat && attachments.submitted.is_some() && !is_sakais_own(name))
        {
            let files = if node.is_folder() {
                node.children().unwrap_or_default()
            } else {
                vec![node.clone()]
            };
            let names: Vec<_> = files.iter().map(|file| &file.name).collect();
            if !names.is_empty() {
                entry.files.repairs.push(format!("left out earlier feedback: {}", briefly(&names)));
            }
        } else if !is_sakais_own(name) {
            work.push(node.clone());
        }
    }
    take_last_copies(entry, &work);
    if !entry.files.is_empty() {
        entry.student.attempt =
            Some("the latest, which is all that Sakai's download holds".to_owned());
    }
}

/// A student who resubmits without removing the old file has both `a.rkt` and `a+1.rkt`.
struct AttachmentCopy<'a> {
    node: &'a FileNode,
    original_name: String,
    /// 0 for the first.
    number: u16,
}

impl<'a> AttachmentCopy<'a> {
    /// `a+1.rkt` is a copy only if `a.rkt` is there too.
    fn of(node: &'a FileNode, siblings: &[FileNode]) -> Self {
        let (stem, extension) = FileName::new(&node.name).split_extension();
        if let Some((short_stem, number)) = stem.rsplit_once('+')
            && let Ok(number) = number.parse()
        {
            let original_name = format!("{short_stem}{extension}");
            if siblings.iter().any(|sibling| sibling.name == original_name) {
                return Self { node, original_name, number };
            }
        }
        Self { node, original_name: node.name.clone(), number: 0 }
    }
}

fn take_last_copies(entry: &mut DraftEntry, nodes: &[FileNode]) {
    let mut copies_by_name = BTreeMap::<_, Vec<_>>::new();
    for node in nodes {
        let copy = AttachmentCopy::of(node, nodes);
        copies_by_name.entry(copy.original_name.clone()).or_default().push(copy);
    }
    for (name, mut copies) in copies_by_name {
        copies.sort_by_key(|copy| copy.number);
        let Some((last, earlier)) = copies.split_last() else { continue };
        entry.files.nodes.push(last.node.renamed(&name));
        if earlier.is_empty() {
            continue;
        }
        let left_out = briefly(&earlier.iter().map(|copy| &copy.node.name).collect::<Vec<_>>());
        let choice = format!("took {} as {name}, and left out {left_out}", last.node.name);
        let content = last.node.read(KEPT_BYTES).ok();
        if earlier.iter().any(|copy| copy.node.read(KEPT_BYTES).ok() != content) {
            let reason = format!("Sakai does not say which copy is the newest: {choice}");
            entry.flags.push(Flag::new(FlagKind::Attempt, reason));
        }
        entry.files.repairs.push(choice);
    }
}

/// An entry for each member, if the folder is a group's, and otherwise the one given.
fn split_among_members(mut whole: DraftEntry, nodes: &[FileNode]) -> Vec<DraftEntry> {
    let list = nodes.iter().find(|node| node.name == "members.txt").and_then(FileNode::short_text);
    let mut members = parse_members(&list.unwrap_or_default());
    if members.is_empty() {
        return vec![whole];
    }
    for member in &mut members {
        member.add_alias(&whole.id);
        member.team_labels.push(whole.id.clone());
        member.copy_attempt_from(&whole);
        // The first takes the files, and the others share them as a team.
        member.files = std::mem::take(&mut whole.files);
    }
    members
}

/// Reads `Doe, Jane(jdoe); M&#252;ller, Zo&#235;(zm)`, in the order of the ids.
fn parse_members(list: &str) -> Vec<DraftEntry> {
    // This comes first, since each code ends in the separator.
    let list = regex_replace_all!(r"&#([0-9]+);", list, |_, code: &str| {
        let c = code.parse().ok().and_then(char::from_u32);
        c.unwrap_or(char::REPLACEMENT_CHARACTER).to_string()
    });
    let labels = list.split([';', '\n']).map(str::trim);
    let mut members: Vec<_> = labels.filter_map(student_named_by).collect();
    members.sort_by(|a, b| a.id.cmp(&b.id));
    members
}
