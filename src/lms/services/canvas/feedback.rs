//! Writes the zip for "Re-Upload Submissions". Canvas attaches each file to a comment, under the
//! name of the upload that it answers, so a report must open as that kind of file would.

use crate::error::Result;
use crate::file_name::FileName;
use crate::lms::feedback::{REPORT_PAGE, safe_folder_name, zip_files, zip_of_reports};
use crate::lms::gradebook::{ExportInput, MarksFile, cells};
use crate::lms::sheet::Sheet;
use std::collections::BTreeMap;

pub fn write(
    input: &ExportInput,
    _: Option<Sheet>,
    notices: &mut Vec<String>,
) -> Result<MarksFile> {
    zip_of_reports(input, "Canvas", notices, |upload, result| {
        // The student's own name for it could be one that Canvas passes over, such as `linked.c`.
        let owner = safe_folder_name(&upload.split('_').take(3).collect::<Vec<_>>().join("_"));
        if FileName::new(upload).extension() != "zip" {
            return Ok((format!("{owner}_feedback.txt"), cells::feedback(result).into_bytes()));
        }
        let page = (REPORT_PAGE.to_owned(), (input.student_page)(result)?.into_bytes());
        Ok((format!("{owner}_feedback.zip"), zip_files(&BTreeMap::from([page]))?))
    })
}
