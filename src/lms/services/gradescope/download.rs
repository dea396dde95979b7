//! Reads "Export Submissions": a folder for each, such as `submission_1001`, and one YAML file that
//! says whose it is. A student who joined a team later may be in two of them.

use super::metadata::{self, ExportedSubmission, ExportedSubmitter};
use crate::error::{Context, Result};
use crate::file_name::FileName;
use crate::intake::{FileNode, MEGABYTE, briefly, printable};
use crate::lms::class_folder::ClassFolder;
use crate::lms::download::Download;
use crate::lms::draft::{DraftEntry, Untimed};
use crate::results::{Flag, FlagKind};
use crate::text;
use std::cmp::Reverse;
use std::collections::{BTreeMap, HashMap};

const METADATA: &str = "submission_metadata.yml";
const METADATA_BYTES: u64 = 512 * MEGABYTE;

pub fn read(folder: &ClassFolder) -> Result<Option<Download>> {
    let Some(file) = folder.nodes.iter().find(|node| node.name == METADATA) else {
        return Ok(None);
    };
    let yaml = file.read(METADATA_BYTES).map_err(|failure| failure.about(METADATA).into_error())?;
    let mut submissions = metadata::parse_export(&text::decode_verbatim(&yaml).text)
        .or_usage(format_args!("{METADATA} is damaged"))?;

    let mut download = Download::default();
    let mut files_by_key = HashMap::<_, Vec<_>>::new();
    for node in folder.nodes.iter().filter(|node| node.name != METADATA) {
        let Some(key) = submission_key(node, &submissions) else {
            download.add_unassigned([node]);
            continue;
        };
        submissions.entry(key.to_owned()).or_default();
        files_by_key.entry(key).or_default().push(node.clone());
    }

    let mut latest_first: Vec<_> = submissions.iter().collect();
    // The length puts `submission_1001` after `submission_900`.
    latest_first.sort_by_key(|&(key, submission)| Reverse((submission.created, key.len(), key)));
    let mut entries_by_id = HashMap::new();
    for (key, submission) in latest_first {
        let files = files_by_key.remove(key.as_str()).unwrap_or_default();
        add_submission(&mut download, &mut entries_by_id, key, submission, files);
    }
    Ok(Some(download))
}

/// A folder that the metadata forgot is still somebody's work, and gets a key of its own.
fn submission_key<'a>(
    node: &'a FileNode,
    submissions: &BTreeMap<String, ExportedSubmission>,
) -> Option<&'a str> {
    if submissions.contains_key(&node.name) {
        return Some(&node.name);
    }
    let (stem, _) = FileName::new(&node.name).split_extension();
    let looks_like_one = node.is_folder() && stem.starts_with("submission_");
    if submissions.contains_key(stem) || looks_like_one { Some(stem) } else { None }
}

/// Gives a submission to those of its submitters who have no later one.
fn add_submission(
    download: &mut Download,
    entries_by_id: &mut HashMap<String, usize>,
    key: &str,
    submission: &ExportedSubmission,
    files: Vec<FileNode>,
) {
    let shown_key = printable(key);
    let number = submission.earlier_attempts + 1;
    // The first member holds the files, and the others share them as a team.
    let mut unclaimed_files = Some(files);
    for mut entry in members(key, submission) {
        if let Some(&later) = entries_by_id.get(&entry.id) {
            let repair = format!("left out the earlier {}", briefly(&[key]));
            download.entries[later].files.repairs.push(repair);
            continue;
        }
        entry.student.attempt = Some(format!("attempt {number} of {number}, {shown_key}"));
        entry.student.submitted_at = submission.created;
        entry.untimed = Untimed::Lost;
        entry.team_labels.push(key.to_owned());
        if let Some(files) = unclaimed_files.take() {
            if files.is_empty() {
                let why = format!("{METADATA} lists {shown_key}, which is not in the download");
                entry.files.refusal_if_empty = Some(why);
            }
            entry.files.nodes = files;
        }
        entries_by_id.insert(entry.id.clone(), download.add(entry));
    }
}

/// In the order of their ids.
fn members(key: &str, submission: &ExportedSubmission) -> Vec<DraftEntry> {
    if submission.submitters.is_empty() {
        let mut entry = DraftEntry::new(key);
        let reason = "Gradescope names nobody for this submission";
        entry.flags.push(Flag::new(FlagKind::Submitter, reason));
        return vec![entry];
    }
    let mut members: Vec<_> = submission.submitters.values().map(|who| member(who, key)).collect();
    members.sort_by(|a, b| a.id.cmp(&b.id));
    members
}

/// The address is the id: unlike the folder's number it survives a resubmission.
fn member(submitter: &ExportedSubmitter, key: &str) -> DraftEntry {
    let ExportedSubmitter { name, sid, email } = submitter;
    let id = [email, sid, name].into_iter().find(|id| !id.trim().is_empty());
    let mut entry = DraftEntry::new(id.map_or(key, String::as_str));
    entry.set_name(name);
    entry.add_alias(sid);
    if !email.is_empty() {
        entry.student.email = Some(printable(email));
    }
    entry
}
