//! A zip of reports, for a service that hands each to the student after whose work it is named.

use super::gradebook::{ExportContent, ExportInput, MarksFile};
use crate::error::{Context, Error, Result};
use crate::results::SubmissionResult;
use crate::text::count;
use std::collections::BTreeMap;
use std::io::{Cursor, Write};
use zip::write::SimpleFileOptions;

/// What a report is called within a student's folder.
pub const REPORT_PAGE: &str = "feedback.html";

/// `report_for` is given what the student's work was called in the download, and gives a path in
/// the zip and its content.
pub fn zip_of_reports(
    input: &ExportInput,
    service_name: &str,
    notices: &mut Vec<String>,
    report_for: impl Fn(&str, &SubmissionResult) -> Result<(String, Vec<u8>)>,
) -> Result<MarksFile> {
    if !input.is_own_download {
        return Err(Error::usage(format!(
            "{service_name} knows a report by the names in its own download, and this class did \
             not come from one. `--to mail` works for any class"
        )));
    }
    if input.record.folders.is_empty() {
        return Err(Error::usage(
            "the download's names were not kept. Run `fairmark grade` on it again, which keeps every mark",
        ));
    }
    let mut files = BTreeMap::new();
    let (mut partners, mut unreached) = (Vec::new(), Vec::new());
    for result in input.marked() {
        match input.record.folders.get(&result.id) {
            Some(name) => files.extend([report_for(name, result)?]),
            None if result.student.submitted_by.is_some() => partners.push(result.id.as_str()),
            None => unreached.push(result.id.as_str()),
        }
    }
    if !partners.is_empty() {
        notices.push(format!(
            "These get their partner's report only if they are a group in {service_name}: {}.",
            partners.join(", ")
        ));
    }
    if !unreached.is_empty() {
        notices.push(format!(
            "warning: the download has no file of theirs to answer, so these get no report: {}. \
             `--to mail` can reach them.",
            unreached.join(", ")
        ));
    }
    if files.is_empty() {
        return Err(Error::usage("there are no reports to export"));
    }
    let content = ExportContent::File(zip_files(&files)?);
    Ok(MarksFile { content, summary: count(files.len(), "report") })
}

/// For a service that takes a folder for each student, named as it was in the download.
pub fn zip_of_folders(
    input: &ExportInput,
    service_name: &str,
    notices: &mut Vec<String>,
) -> Result<MarksFile> {
    zip_of_reports(input, service_name, notices, |folder, result| {
        let path = format!("{}/{REPORT_PAGE}", safe_folder_name(folder));
        Ok((path, (input.student_page)(result)?.into_bytes()))
    })
}

/// One level of a path. Sakai and Moodle pass over anything that starts with a dot.
pub fn safe_folder_name(name: &str) -> String {
    name.trim_start_matches('.').replace(|c: char| c.is_control() || "/\\:".contains(c), "_")
}

pub fn zip_files(files: &BTreeMap<String, Vec<u8>>) -> Result<Vec<u8>> {
    let doing = "cannot make the zip";
    let mut zip = zip::ZipWriter::new(Cursor::new(Vec::new()));
    // With a fixed time, the same marks give the same bytes.
    let options = SimpleFileOptions::default().last_modified_time(zip::DateTime::default());
    for (path, content) in files {
        zip.start_file(path, options).or_fault(doing)?;
        zip.write_all(content).or_fault(doing)?;
    }
    Ok(zip.finish().or_fault(doing)?.into_inner())
}
