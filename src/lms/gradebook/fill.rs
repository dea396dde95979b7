//! Puts each mark in its student's row. Whatever was in a cell before is named in a notice, since
//! the upload will overwrite it in the LMS.

use super::input::{ExportContent, ExportInput, MarksFile};
use super::numbers::{self, DecimalMark};
use super::{cells, columns, rows};
use crate::error::{Error, Result};
use crate::intake::briefly;
use crate::lms::matching::{LinkBasis, RowLinks, is_worksheet};
use crate::lms::sheet::{ColumnRole, Sheet, SheetRow};
use crate::lms::words::words;
use crate::points::Points;
use crate::results::SubmissionResult;
use crate::text::{SafeText, count};
use std::collections::BTreeMap;

/// Under Moodle's "Grade can be changed".
const NO: [&str; 5] = ["no", "nein", "non", "nee", "nao"];

/// Columns that a service reads by position, whatever their headings. The user's options come first.
#[derive(Default)]
pub struct FixedColumns {
    pub id: Option<usize>,
    pub marks: Option<usize>,
}

pub struct FilledSheet<'a> {
    pub sheet: Sheet,
    pub marks_column: usize,
    /// Whose mark went into each row.
    pub rows: BTreeMap<usize, &'a SubmissionResult>,
}

impl FilledSheet<'_> {
    /// `bytes` are the sheet, or something made from it.
    pub fn to_file(&self, bytes: Vec<u8>) -> MarksFile {
        let heading = self.sheet.quote_heading(self.marks_column);
        let summary = format!("{} under {heading}", count(self.rows.len(), "mark"));
        MarksFile { content: ExportContent::File(bytes), summary }
    }

    /// For a service that imports only UTF-8, with the headings on the first line.
    pub fn to_utf8_file(&self, service_name: &str, notices: &mut Vec<String>) -> MarksFile {
        if self.sheet.rows_above_headings().iter().any(|row| row.filled() > 0) {
            notices.push(format!(
                "{service_name} wants the headings first. Delete what is above line {} before \
                 uploading.",
                self.sheet.headings().line
            ));
        }
        self.to_file(self.sheet.encode_as_utf8(&self.sheet.edited_text()))
    }
}

pub fn fill<'a>(
    mut sheet: Sheet,
    input: &ExportInput<'a>,
    fixed: &FixedColumns,
    notices: &mut Vec<String>,
) -> Result<FilledSheet<'a>> {
    let settings = input.settings;
    let links = rows::link(&sheet, input, fixed.id)?;
    let marks_column = if let Some(name) = &settings.column {
        columns::named(&sheet, name, "--column")?
    } else if let Some(column) = fixed.marks {
        column
    } else {
        columns::guess_for_marks(&sheet, &links, &input.results.title)?
    };
    let feedback_column = match &settings.feedback_column {
        Some(name) => Some(columns::named(&sheet, name, "--feedback-column")?),
        None => None,
    };
    check_columns(&sheet, &links, marks_column, feedback_column)?;
    check_takes_numbers(&sheet, marks_column)?;
    check_maximum(&sheet, marks_column, input)?;
    let changeable = sheet.first_column(ColumnRole::GradeCanChange);

    let decimal = settings.decimal.unwrap_or_else(|| DecimalMark::of_sheet(&sheet, marks_column));
    let mut filler = RowFiller { marks_column, feedback_column, decimal, log: FillLog::default() };
    let mut filled_rows = BTreeMap::new();
    for (index, result) in rows::owners(&sheet, &links, input)? {
        let Some(mark) = input.mark(result) else { continue };
        let row = &mut sheet.rows[index];
        if ["ex", "excused", "exempt"].contains(&words(row.cell(marks_column)).as_str()) {
            filler.log.excused.push(result.id.clone());
            continue;
        }
        if changeable.is_some_and(|column| NO.contains(&words(row.cell(column)).as_str())) {
            filler.log.locked.push(format!("{} ({mark})", result.id));
            continue;
        }
        filler.write(row, result, mark);
        filled_rows.insert(index, result);
    }
    if settings.decimal.is_none() && filler.log.wrote_a_comma {
        let notice = "Wrote decimal commas to suit the sheet. --decimal point overrides that.";
        notices.push(notice.to_owned());
    }
    if links.basis == LinkBasis::Names && settings.id_column.is_none() {
        notices.push(format!("Matched {} by name, as no id fits.", sheet.name));
    }
    filler.log.add_to(notices);
    notices.extend(rows::unplaced_notice(&sheet, &links, input));
    Ok(FilledSheet { sheet, marks_column, rows: filled_rows })
}

struct RowFiller {
    marks_column: usize,
    feedback_column: Option<usize>,
    decimal: DecimalMark,
    log: FillLog,
}

impl RowFiller {
    fn write(&mut self, row: &mut SheetRow, result: &SubmissionResult, mark: Points) {
        let old_mark = row.cell(self.marks_column);
        if !old_mark.is_empty() && numbers::parse(old_mark) != Some(mark) {
            let old_mark = SafeText::line(old_mark, 60);
            self.log.replaced_marks.push(format!("{} ({old_mark} to {mark})", result.id));
        }
        let shown = self.decimal.show(mark);
        self.log.wrote_a_comma |= shown.contains(',');
        row.set(self.marks_column, shown);

        let Some(column) = self.feedback_column else { return };
        let feedback = cells::html(&cells::feedback(result));
        if !row.cell(column).is_empty() && row.cell(column) != feedback {
            self.log.replaced_feedback.push(result.id.clone());
        }
        row.set(column, feedback);
    }
}

/// What the user should hear of.
#[derive(Default)]
struct FillLog {
    wrote_a_comma: bool,
    excused: Vec<String>,
    locked: Vec<String>,
    replaced_marks: Vec<String>,
    replaced_feedback: Vec<String>,
}

impl FillLog {
    fn add_to(&self, notices: &mut Vec<String>) {
        if !self.excused.is_empty() {
            notices.push(format!("Left excused: {}.", briefly(&self.excused)));
        }
        if !self.locked.is_empty() {
            let marks = self.locked.join(", ");
            notices.push(format!("warning: these rows are locked, and were not written: {marks}."));
        }
        if !self.replaced_marks.is_empty() {
            let changes = self.replaced_marks.join(", ");
            notices.push(format!("Replaced the gradebook's marks for {changes}."));
        }
        if !self.replaced_feedback.is_empty() {
            let ids = self.replaced_feedback.join(", ");
            notices.push(format!("Replaced the gradebook's feedback for {ids}."));
        }
    }
}

/// Nothing that identifies a student may be overwritten.
fn check_columns(
    sheet: &Sheet,
    links: &RowLinks,
    marks: usize,
    feedback: Option<usize>,
) -> Result<()> {
    use ColumnRole::{Email, FirstName, Id, LastName, Name};
    for column in [marks].into_iter().chain(feedback) {
        let is_personal =
            matches!(sheet.role(column), Some(Id | Email | Name | FirstName | LastName));
        if is_personal || links.basis == LinkBasis::Column(column) {
            return Err(Error::usage(format!(
                "{}: {} says who each student is, and cannot be filled in",
                sheet.name,
                sheet.quote_heading(column)
            )));
        }
    }
    if feedback == Some(marks) {
        return Err(Error::usage(format!(
            "{}: marks and feedback cannot share a column",
            sheet.name
        )));
    }
    Ok(())
}

/// Moodle has `Scale` in place of `Maximum grade`, and then passes over numbers without a word.
fn check_takes_numbers(sheet: &Sheet, column: usize) -> Result<()> {
    if sheet.role(column) == Some(ColumnRole::Grade)
        && sheet.first_column(ColumnRole::Scale).is_some()
        && is_worksheet(sheet)
    {
        let why = "this assignment is graded on a scale, which takes no numbers. Change its grade \
                   to points, and download the sheet again";
        return Err(Error::usage(format!("{}: {why}", sheet.name)));
    }
    Ok(())
}

/// 17 out of 20 must not be uploaded as 17 out of 100.
fn check_maximum(sheet: &Sheet, column: usize, input: &ExportInput) -> Result<()> {
    if input.settings.out_of.is_none()
        && let Some(theirs) = numbers::stated_maximum(sheet, column)
        && let Some(ours) = input.results.submissions.iter().map(|result| result.max).max()
        && theirs != ours
    {
        return Err(Error::usage(format!(
            "{}: {} is out of {theirs}, and the rubric is out of {ours}. Pass --out-of {theirs} \
             to scale the marks, or --out-of {ours} to write them as they are",
            sheet.name,
            sheet.quote_heading(column)
        )));
    }
    Ok(())
}
