//! Writes the zip for "Upload All": Sakai's own `grades.csv`, and feedback in each student's folder.
//! Sakai passes over what it does not expect without a word, so anything doubtful is refused here.

use super::grades::{GRADES_FILE, GradesLayout, ID_COLUMN};
use crate::error::{Error, Result};
use crate::lms::feedback::{safe_folder_name, zip_files};
use crate::lms::gradebook::{
    self, ExportInput, FilledSheet, FixedColumns, MarksFile, NewSheet, cells,
};
use crate::lms::sheet::{ColumnRole, Sheet, SheetRow};
use crate::lms::words::words;
use std::collections::BTreeMap;

/// Sakai skips this many records unread: a title, a blank and the headings.
const SKIPPED_RECORDS: usize = 3;
/// Sakai tells what a file is by finding one of these anywhere in its path.
const RESERVED_WORDS: [&str; 4] = ["comments", "feedbackText", "_submissionText", "timestamp"];
const OTHER_GRADE_TYPES: [&str; 5] = ["letter", "pass", "ungraded", "check", "no grade"];

pub fn write(
    input: &ExportInput,
    gradebook: Option<Sheet>,
    notices: &mut Vec<String>,
) -> Result<MarksFile> {
    let sheet = match gradebook {
        Some(sheet) => sheet,
        None => new_grades(input, notices)?,
    };
    let layout = GradesLayout::of(&sheet);
    let grade_column = layout.grade_column();
    check_is_sakais(&sheet, grade_column)?;
    let id_column = if input.is_own_download { Some(ID_COLUMN) } else { None };
    let fixed = FixedColumns { id: id_column, marks: Some(grade_column) };
    let filled = gradebook::fill(sheet, input, &fixed, notices)?;
    check_graded_in_points(&filled.sheet)?;
    if filled.marks_column != grade_column {
        let heading = filled.sheet.quote_heading(grade_column);
        let why = format!("Sakai reads marks only from {heading}");
        return Err(Error::usage(format!("{}: {why}", filled.sheet.name)));
    }
    let zip = zip_files(&upload_files(&filled, layout, input))?;
    Ok(filled.to_file(zip))
}

/// For a download that had no `grades.csv`. Only a sheet of students can be made.
fn new_grades(input: &ExportInput, notices: &mut Vec<String>) -> Result<Sheet> {
    let marked = input.marked();
    if !input.is_own_download || marked.iter().any(|result| !result.student.partners.is_empty()) {
        return Err(gradebook::own_sheet_needed("Sakai"));
    }
    let mut sheet = NewSheet::new(csv::WriterBuilder::new().quote_style(csv::QuoteStyle::Always));
    let title = cells::without_formulas(input.assignment_title());
    sheet.add_row(&[title.as_str(), "SCORE_GRADE_TYPE"])?;
    sheet.add_row(&[""])?;
    sheet.add_row(&["Display ID", "ID", "Last Name", "First Name", "grade"])?;
    for result in marked {
        let name = result.student.name.as_deref().unwrap_or_default();
        let (last, first) = name.split_once(", ").unwrap_or((name, ""));
        sheet.add_row(&[&result.id, &result.id, last, first, ""].map(cells::without_formulas))?;
    }
    let notice = "warning: the download had no grades.csv, so one was made. Sakai may clear the \
                  grades of students who are not in it; pass its own as --gradebook to keep them.";
    notices.push(notice.to_owned());
    sheet.into_gradebook(input)
}

/// Sakai goes by position, so any other sheet would put marks in the wrong place.
fn check_is_sakais(sheet: &Sheet, grade_column: usize) -> Result<()> {
    let is_translated = sheet.header > 0
        && grade_column < sheet.width()
        && sheet.columns(ColumnRole::Grade).is_empty();
    if sheet.role(grade_column) == Some(ColumnRole::Grade) || is_translated {
        return Ok(());
    }
    let why = "is not the grades.csv of a Sakai assignment. Fill in any other sheet with --to csv";
    Err(Error::usage(format!("{} {why}", sheet.name)))
}

/// The row with the assignment's title and its kind of grade.
fn title_row(sheet: &Sheet) -> Option<&SheetRow> {
    sheet.rows_above_headings().iter().rfind(|row| row.filled() == 2)
}

fn check_graded_in_points(sheet: &Sheet) -> Result<()> {
    let Some(row) = title_row(sheet) else { return Ok(()) };
    let grade_type = words(row.cell(1));
    if OTHER_GRADE_TYPES.iter().any(|other| grade_type.starts_with(other)) {
        let why =
            "this assignment is not graded in points. Change that in Sakai and download it again";
        return Err(sheet.error(row, why));
    }
    Ok(())
}

/// The zip's files, by path.
fn upload_files(
    filled: &FilledSheet,
    layout: GradesLayout,
    input: &ExportInput,
) -> BTreeMap<String, Vec<u8>> {
    let sheet = &filled.sheet;
    let title = title_row(sheet).map_or(input.results.title.as_str(), |row| row.cell(0));
    let is_usable = !words(title).is_empty() && !has_reserved_word(title);
    let top = if is_usable { safe_folder_name(title) } else { "upload".to_owned() };
    let feedback_folder = input.record.feedback_folder.as_deref();
    let feedback_folder = safe_folder_name(feedback_folder.unwrap_or("Feedback Attachment(s)"));

    let mut files = BTreeMap::new();
    let grades = sheet.encode_as_utf8(&with_skipped_records(sheet, &top));
    files.insert(format!("{top}/{GRADES_FILE}"), grades);
    for (&row, result) in &filled.rows {
        let folder = match input.record.folders.get(&result.id) {
            Some(folder) => safe_folder_name(folder),
            None => safe_folder_name(&new_folder_name(&sheet.rows[row], layout)),
        };
        let feedback = cells::feedback(result);
        files.insert(format!("{top}/{folder}/comments.txt"), cells::html(&feedback).into_bytes());
        if !has_reserved_word(&folder) {
            let path = format!("{top}/{folder}/{feedback_folder}/report.txt");
            files.insert(path, feedback.into_bytes());
        }
    }
    files
}

fn has_reserved_word(name: &str) -> bool {
    RESERVED_WORDS.iter().any(|word| name.contains(word))
}

/// Named as Sakai would, for a student who had no folder in the download.
fn new_folder_name(row: &SheetRow, layout: GradesLayout) -> String {
    let space = if layout == GradesLayout::Groups { " " } else { "" };
    format!("{}{space}({})", layout.name_in(row), row.cell(ID_COLUMN))
}

/// Restores the rows above the headings if a spreadsheet lost them, or two marks would go unread.
fn with_skipped_records(sheet: &Sheet, title: &str) -> String {
    let text = sheet.edited_text();
    let end = sheet.line_end();
    let blank_row = format!("\"\"{end}");
    match SKIPPED_RECORDS.saturating_sub(sheet.headings().line) {
        0 => text,
        1 => text.replacen(end, &format!("{end}{blank_row}"), 1),
        _ => {
            let title = cells::without_formulas(title).replace('"', "\"\"");
            format!("\"{title}\"{}\"SCORE_GRADE_TYPE\"{end}{blank_row}{text}", sheet.delimiter)
        }
    }
}
