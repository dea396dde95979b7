//! Reads Canvas's flat zip, where a file is named as `doejane_LATE_1234_98765_Main.java` is: the
//! student, whether it was late, the user id and the upload's number. No time is given.

use super::resubmission::{NumberedUpload, UploadHistory};
use crate::error::Result;
use crate::intake::{FileNode, briefly};
use crate::lms::class_folder::{ClassFolder, expected_modules};
use crate::lms::download::Download;
use crate::lms::draft::{DraftEntry, Untimed};
use lazy_regex::regex;
use std::collections::{BTreeMap, HashSet};

struct CanvasFile {
    user: String,
    /// Run together in lower case, and empty where marking is anonymous.
    student_name: String,
    is_late: bool,
    /// Typed text and links have none.
    number: Option<u64>,
    /// Under the name that the student gave it, with any suffix of Canvas's.
    file: FileNode,
}

impl CanvasFile {
    fn parse(node: &FileNode) -> Option<Self> {
        let anonymous = regex!(
            r"(?x) ^ (?<late>LATE_)? anon_ (?<user>[[:alnum:]]{5}) _
            (?: (?<number>[0-9]{1,18}) _ (?<file>.+) | (?:text|link)\.html ) $"
        );
        let named = regex!(
            r"(?x) ^ (?<name>[^\sA-Z]*?) _ (?<late>LATE_|late_)? (?<user>[0-9]+) _
            (?: (?<number>[0-9]{1,18}) _ (?<file>.+) | (?:text|link)\.html ) $"
        );
        let parts = anonymous.captures(&node.name).or_else(|| named.captures(&node.name))?;
        Some(Self {
            user: parts["user"].to_owned(),
            student_name: parts.name("name").map_or("", |name| name.as_str()).to_owned(),
            is_late: parts.name("late").is_some(),
            number: parts.name("number").and_then(|number| number.as_str().parse().ok()),
            file: node.renamed(parts.name("file").map_or(&node.name, |name| name.as_str())),
        })
    }
}

pub fn read(folder: &ClassFolder) -> Result<Option<Download>> {
    let Some(matches) = folder.match_names(CanvasFile::parse) else { return Ok(None) };
    let mut files_by_user = BTreeMap::<_, Vec<CanvasFile>>::new();
    for file in matches.fitting {
        let files = files_by_user.entry(file.user.clone()).or_default();
        // In `smith_2026_03_hw.zip` and `jones_2026_03_hw.zip` the number is no user id.
        if files.first().is_some_and(|first| first.student_name != file.student_name) {
            return Ok(None);
        }
        files.push(file);
    }
    let expected_modules = expected_modules(folder.rubric);
    let mut download = Download::default();
    download.add_unassigned(matches.rest);
    for (user, files) in files_by_user {
        download.add(entry_for(&user, files, &expected_modules));
    }
    Ok(Some(download))
}

fn entry_for(user: &str, files: Vec<CanvasFile>, expected_modules: &HashSet<String>) -> DraftEntry {
    let mut entry = DraftEntry::new(user);
    let mut uploads = Vec::new();
    let mut is_text_late = false;
    for CanvasFile { student_name, is_late, number, file, .. } in files {
        entry.set_name(&student_name);
        if let Some(number) = number {
            uploads.push(NumberedUpload { number, is_late, file });
            continue;
        }
        is_text_late |= is_late;
        entry.note_typed_text(&file.short_text().unwrap_or_default());
        let why = "no file was handed in, only text or a link";
        entry.files.refusal_if_empty.get_or_insert(why.to_owned());
    }
    uploads.sort_by_key(|upload| upload.number);
    let history = UploadHistory { uploads: &uploads, expected_modules };
    let taken = take_latest_uploads(&mut entry, &history);
    let is_late = if taken.is_empty() { is_text_late } else { taken.iter().any(|one| one.is_late) };
    entry.untimed = if is_late { Untimed::SaidLate } else { Untimed::SaidOnTime };
    entry
}

/// Gives the entry the latest upload of each file, and says what that left out.
fn take_latest_uploads<'a>(
    entry: &mut DraftEntry,
    history: &UploadHistory<'a>,
) -> Vec<&'a NumberedUpload> {
    let mut latest = BTreeMap::new();
    let mut replaced = Vec::new();
    for upload in history.uploads {
        let name = history.original_name(upload);
        if let Some(old) = latest.insert(name.clone(), upload) {
            replaced.push(&old.file.name);
            entry.flags.extend(history.replacement_flag(&name, old, upload));
        }
    }
    let mut descriptions = Vec::new();
    for (name, upload) in &latest {
        let uploaded_as = &upload.file.name;
        if name != uploaded_as {
            let repair = format!("read {uploaded_as} as {name}, without Canvas's suffix");
            entry.files.repairs.push(repair);
        }
        entry.files.nodes.push(upload.file.renamed(name));
        descriptions.push(format!("{uploaded_as} (upload {})", upload.number));
    }
    let attempt = if replaced.is_empty() {
        "the latest, which is all that Canvas's download holds".to_owned()
    } else {
        entry.files.repairs.push(format!("left out earlier uploads: {}", briefly(&replaced)));
        format!("the latest upload of each file: {}", briefly(&descriptions))
    };
    entry.student.attempt = Some(attempt);
    latest.into_values().collect()
}
