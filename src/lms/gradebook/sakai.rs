//! The zip for Sakai's Upload All: its own `grades.csv`, and feedback in each student's folder.

use super::cells;
use super::fill::{Filled, SAKAI_ID};
use crate::error::{Context, Error, Result};
use crate::intake::Origin;
use crate::intake::sheet::{Role, Row, Sheet, words};
use crate::results::Results;
use std::collections::BTreeMap;
use std::io::{Cursor, Write};
use zip::write::SimpleFileOptions;

/// Sakai skips this many records unread.
const HEAD_RECORDS: usize = 3;
/// Sakai tells what a file is by finding one of these anywhere in its path.
const RESERVED: [&str; 4] = ["comments", "feedbackText", "_submissionText", "timestamp"];
const OTHER_GRADE_TYPES: [&str; 5] = ["letter", "pass", "ungraded", "check", "no grade"];

/// Sakai goes by position, so any other sheet would put marks in the wrong place.
pub fn check(sheet: &Sheet) -> Result<()> {
    let column = sheet.sakai_grade_column();
    let is_translated =
        sheet.header > 0 && column < sheet.width() && sheet.columns(Role::Grade).is_empty();
    if sheet.role(column) == Some(Role::Grade) || is_translated {
        return Ok(());
    }
    let why = "is not the grades.csv of a Sakai assignment. Fill in any other sheet with --to csv";
    Err(Error::usage(format!("{} {why}", sheet.name)))
}

pub fn upload_all(
    sheet: &Sheet,
    filled: &Filled,
    results: &Results,
    origin: &Origin,
) -> Result<Vec<u8>> {
    let title_row = sheet.rows[..sheet.header].iter().rfind(|row| row.filled() == 2);
    if let Some(row) = title_row
        && OTHER_GRADE_TYPES.iter().any(|kind| words(row.cell(1)).starts_with(kind))
    {
        return Err(sheet.error(
            row,
            "this assignment is not graded in points. Change that in Sakai and download it again",
        ));
    }
    if filled.column != sheet.sakai_grade_column() {
        let (name, column) = (&sheet.name, sheet.list([sheet.sakai_grade_column()]));
        return Err(Error::usage(format!("{name}: Sakai reads marks only from {column}")));
    }
    let title = title_row.map_or(results.title.as_str(), |row| row.cell(0));
    let is_usable = !words(title).is_empty() && !RESERVED.iter().any(|word| title.contains(word));
    let top = if is_usable { folder_name(title) } else { "upload".to_owned() };
    let attachments =
        folder_name(origin.feedback_folder.as_deref().unwrap_or("Feedback Attachment(s)"));
    let mut files = BTreeMap::from([(format!("{top}/grades.csv"), grades(sheet, &top))]);
    for (&row, result) in &filled.rows {
        let (row, feedback) = (&sheet.rows[row], cells::feedback(result));
        let folder = origin.folders.get(&result.id);
        let folder =
            folder_name(&folder.cloned().unwrap_or_else(|| new_folder(row, filled.column)));
        files.insert(format!("{top}/{folder}/comments.txt"), cells::html(&feedback).into_bytes());
        if !RESERVED.iter().any(|word| folder.contains(word)) {
            files.insert(format!("{top}/{folder}/{attachments}/report.txt"), feedback.into_bytes());
        }
    }
    pack(&files).or_fault("cannot make the zip")
}

/// Named as Sakai would, for a student who had no folder in the download.
fn new_folder(row: &Row, grade_column: usize) -> String {
    let id = row.cell(SAKAI_ID);
    match grade_column {
        3 => format!("{} ({id})", row.cell(0)),
        _ => format!("{}, {}({id})", row.cell(2), row.cell(3)),
    }
}

/// One level of a path. Sakai passes over anything that starts with a dot.
fn folder_name(name: &str) -> String {
    name.trim_start_matches('.').replace(|c: char| c.is_control() || "/\\:".contains(c), "_")
}

/// Restores the rows above the headings if a spreadsheet lost them, or two marks would go unread.
fn grades(sheet: &Sheet, title: &str) -> Vec<u8> {
    let (end, separator) = (sheet.line_end(), char::from(sheet.delimiter));
    let title_row = format!(
        "\"{}\"{separator}\"SCORE_GRADE_TYPE\"{end}",
        cells::inert(title).replace('"', "\"\"")
    );
    let (text, blank_row) = (sheet.to_text(), format!("\"\"{end}"));
    let text = match HEAD_RECORDS.saturating_sub(sheet.headings().line) {
        0 => text,
        1 => text.replacen(end, &format!("{end}{blank_row}"), 1),
        _ => format!("{title_row}{blank_row}{text}"),
    };
    sheet.encode_as_utf8(&text)
}

fn pack(files: &BTreeMap<String, Vec<u8>>) -> zip::result::ZipResult<Vec<u8>> {
    let mut zip = zip::ZipWriter::new(Cursor::new(Vec::new()));
    let options = SimpleFileOptions::default().last_modified_time(zip::DateTime::default());
    for (path, content) in files {
        zip.start_file(path, options)?;
        zip.write_all(content)?;
    }
    Ok(zip.finish()?.into_inner())
}
