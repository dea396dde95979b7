//! Reads work that joins a class that is already graded. The download may be gone by now, so the
//! results stand in for it, and the roster then finds the same students and partners as it did.

use super::class::{Class, complete};
use super::class_folder::expected_modules;
use super::download::Download;
use super::draft::{DraftEntry, Untimed};
use super::export::source_of;
use super::matching::{IdDirectory, IdScheme, KnownStudent, RowLinks};
use super::recognise::{ClassNames, RecognisedDownload, recognise_addition};
use super::record::{DownloadRecord, RosterFile};
use super::roster;
use super::service::Service;
use super::services;
use super::sheet::Sheet;
use crate::error::{Error, Result};
use crate::file_name::FileName;
use crate::intake::briefly;
use crate::results::{Results, SubmissionResult};
use crate::rubric::Rubric;
use std::collections::{HashMap, HashSet};
use std::path::Path;

/// The class that is being added to.
pub struct GradedFolder<'a> {
    pub path: &'a Path,
    pub results: &'a Results,
    /// False when the roster is new, and so may pair students otherwise than the results do.
    pub keeps_teams: bool,
}

/// Only those whose work is at `path` have files. `kept` is for the class with them in it.
pub fn read_addition(
    path: &Path,
    rubric: &Rubric,
    roster_file: Option<&RosterFile>,
    graded: &GradedFolder,
) -> Result<Class> {
    let results = &graded.results.submissions;
    let mut record = DownloadRecord::read(graded.path)?;
    let class_service = source_of(&record, graded.path)?;
    let RecognisedDownload { service, mut download } =
        recognise_addition(path, rubric, &class_names(results, rubric), class_service)?;
    if is_lms(service) && is_lms(class_service) && service.key != class_service.key {
        return Err(Error::usage(format_args!(
            "{} is {}, and the class came from {}, whose ids are not the same",
            path.display(),
            service.download_name,
            class_service.name
        )));
    }
    take_ids_from_class(&mut download, results, service)?;
    if let Some(file) = roster_file {
        let sheet = file.parse()?;
        // Such a service's roster lists everyone, and finds a team only if no id fits better.
        if service.id_scheme != IdScheme::PerAssignment {
            add_classmates(&mut download, results, &sheet);
        }
        roster::apply(sheet, rubric, service.id_scheme, &mut download)?;
    }
    if graded.keeps_teams {
        restore_teams(&mut download, results);
    }
    if is_lms(class_service) || results.iter().any(|one| one.student.submitted_at.is_some()) {
        // Work that comes after the class's may well be late, so it must not pass untimed.
        for entry in download.entries.iter_mut().filter(|one| one.untimed == Untimed::Unknown) {
            entry.untimed = Untimed::Lost;
        }
    }

    let mut sheet = record.read_kept_sheet(graded.path)?;
    if service.key == class_service.key {
        // The service knows work that was sent again by its newer name.
        record.folders.append(&mut download.record.folders);
        if let Some(bytes) = download.sheet.take() {
            let newer = Sheet::parse("the new download's sheet", bytes, &[])?;
            sheet = Some(match sheet {
                Some(older) => join_sheets(older, newer, &download, results, service)?,
                None => newer,
            });
        }
    }
    let kept = record.into_files(class_service.key, sheet.map(Sheet::into_original_bytes))?;
    complete(download, rubric, service, kept)
}

/// Folders and clones are named by whoever made them.
fn is_lms(service: &Service) -> bool {
    !services::NAMED_BY_HAND.contains(&service.key)
}

fn class_names(results: &[SubmissionResult], rubric: &Rubric) -> ClassNames {
    let mut modules = expected_modules(rubric);
    for result in results {
        let stems = result.files.iter().map(|file| FileName::new(&file.path).stem());
        let submitter = result.student.submitter(&result.id);
        modules.extend(stems.filter(|stem| *stem != submitter).map(str::to_lowercase));
    }
    ClassNames { students: IdDirectory::of(&known(results)), modules }
}

fn known(results: &[SubmissionResult]) -> Vec<KnownStudent<'_>> {
    results.iter().map(|one| KnownStudent { id: &one.id, student: &one.student }).collect()
}

/// A folder called `jdoe` is the work of the student whom the class knows as `1234`.
fn take_ids_from_class(
    download: &mut Download,
    results: &[SubmissionResult],
    service: &Service,
) -> Result<()> {
    let directory = IdDirectory::of(&known(results));
    let by_id: HashMap<&str, _> = results.iter().map(|one| (one.id.as_str(), one)).collect();
    for entry in &mut download.entries {
        if let Some(result) = by_id.get(entry.id.as_str()) {
            take_names(entry, result);
            continue;
        }
        // An LMS's own id is exact, and its numbers could be somebody else's in another system.
        if is_lms(service) {
            continue;
        }
        let keys = std::iter::once(&entry.id).chain(&entry.student.other_ids);
        let found = keys.map(|key| directory.find(key)).find(|found| !found.is_empty());
        match found {
            None => {}
            Some(&[index]) => {
                let result = &results[index];
                download.notices.push(format!("Took {} to be {}.", entry.id, result.id));
                entry.id.clone_from(&result.id);
                entry.student.other_ids.retain(|other| *other != result.id);
                take_names(entry, result);
            }
            Some(several) => {
                let ids: Vec<_> = several.iter().map(|&index| &results[index].id).collect();
                return Err(Error::usage(format_args!(
                    "{} fits more than one student. Name the work after one of {}",
                    entry.id,
                    briefly(&ids)
                )));
            }
        }
    }
    Ok(())
}

fn take_names(entry: &mut DraftEntry, result: &SubmissionResult) {
    let known = &result.student;
    entry.student.name = entry.student.name.take().or_else(|| known.name.clone());
    entry.student.email = entry.student.email.take().or_else(|| known.email.clone());
    entry.student.section = entry.student.section.take().or_else(|| known.section.clone());
    for key in &known.other_ids {
        entry.add_alias(key);
    }
}

/// Gives the rest of the class entries with no files.
fn add_classmates(download: &mut Download, results: &[SubmissionResult], roster: &Sheet) {
    let present: HashSet<String> = download.entries.iter().map(|one| one.id.clone()).collect();
    let listed: HashSet<&str> = roster.body().flat_map(|(_, row)| row.cells()).collect();
    for result in results.iter().filter(|result| !present.contains(&result.id)) {
        // The roster brings these back itself, and then looks for a mistyped id among them.
        if !result.has_own_work() && listed.contains(result.id.as_str()) {
            continue;
        }
        let mut entry = DraftEntry::new(&result.id);
        take_names(&mut entry, result);
        download.add(entry);
    }
}

/// A team that the class's download made is known only from the results.
fn restore_teams(download: &mut Download, results: &[SubmissionResult]) {
    let mut places: HashMap<String, usize> =
        download.entries.iter().enumerate().map(|(index, one)| (one.id.clone(), index)).collect();
    for result in results {
        let Some(first) = result.student.partners.iter().min() else { continue };
        let place = places.entry(result.id.clone());
        let index = *place.or_insert_with(|| download.add(DraftEntry::new(&result.id)));
        let entry = &mut download.entries[index];
        take_names(entry, result);
        entry.team_labels.push(format!("graded with {}", first.min(&result.id)));
    }
}

/// One sheet with a row for everyone who has one in either.
fn join_sheets(
    older: Sheet,
    newer: Sheet,
    download: &Download,
    results: &[SubmissionResult],
    service: &Service,
) -> Result<Sheet> {
    let mut students = known(results);
    let in_class: HashSet<&str> = students.iter().map(|student| student.id).collect();
    let joining = download.entries.iter().filter(|entry| !in_class.contains(entry.id.as_str()));
    students.extend(joining.map(|one| KnownStudent { id: &one.id, student: &one.student }));
    let links = |sheet| RowLinks::find(sheet, &students, service.id_scheme, "Add a plain folder");
    let listed = links(&older)?.map(|links| links.students()).unwrap_or_default();
    let Some(newer_links) = links(&newer)? else { return Ok(older) };
    if listed.is_subset(&newer_links.students()) {
        return Ok(newer);
    }
    let mut rows = Vec::new();
    for (&row, found) in &newer_links.rows {
        if found.iter().all(|student| !listed.contains(student)) {
            rows.push(&newer.rows[row]);
        }
    }
    // Otherwise the cells could fall in the wrong columns. `export` names whoever has no row.
    if rows.is_empty() || !older.has_layout_of(&newer) {
        return Ok(older);
    }
    older.with_rows(&newer, &rows)
}
