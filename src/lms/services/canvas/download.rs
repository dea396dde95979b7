//! Reads Canvas's flat zip, which says whether work was late and gives no time.

use super::names::{CanvasFile, NameReadings, choose_readings};
use super::resubmission::{NumberedUpload, UploadHistory};
use crate::error::Result;
use crate::intake::{briefly, file_kinds};
use crate::lms::class_folder::{ClassFolder, expected_modules};
use crate::lms::download::Download;
use crate::lms::draft::{DraftEntry, Untimed};
use crate::lms::words::is_test_student;
use std::collections::{BTreeMap, HashSet};

pub fn read(folder: &ClassFolder) -> Result<Option<Download>> {
    let Some(matches) = folder.match_names(NameReadings::of) else { return Ok(None) };
    let mut files_by_user = BTreeMap::<_, Vec<CanvasFile>>::new();
    let (chosen, doubt) = choose_readings(&matches.fitting);
    for file in chosen {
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
    download.notices.extend(doubt);
    // Alone, it is an instructor's trial.
    let is_class = files_by_user.len() > 1;
    for (user, files) in files_by_user {
        if is_class && is_test_student(&files[0].student_name) {
            download.notices.push(format!("Left out Canvas's Test Student, {user}."));
            continue;
        }
        download.record.folders.extend(upload_to_answer(&files).map(|name| (user.clone(), name)));
        download.add(entry_for(&user, files, &expected_modules));
    }
    Ok(Some(download))
}

/// The upload that a report is sent back as. Canvas shows it under that name, so source suits best.
fn upload_to_answer(files: &[CanvasFile]) -> Option<String> {
    let upload = files.iter().filter(|own| own.number.is_some()).max_by_key(|own| {
        let name = &own.file.name;
        (file_kinds::is_source(name), file_kinds::is_archive(name), own.number)
    })?;
    // Canvas takes the first two numbers between underscores for the ids, whatever the name is.
    let mut name = upload.student_name.replace('_', "");
    if name.is_empty() {
        name = "anon".to_owned();
    } else if !name.contains(char::is_alphabetic) {
        name.insert_str(0, "group");
    }
    Some(format!("{name}_{}_{}_{}", upload.user, upload.number?, upload.file.name))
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
