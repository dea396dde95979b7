//! Writes fairmark's own table of marks: one row a student, one column a problem.

use crate::error::{Error, Result};
use crate::lms::gradebook::{DecimalMark, ExportContent, ExportInput, MarksFile, NewSheet, cells};
use crate::points::Points;
use crate::report::summary::status_name;
use crate::results::{Results, SubmissionResult};
use crate::text::count;

const HEADINGS: [&str; 8] =
    ["id", "name", "email", "status", "score", "max", "late_penalty", "submitted_by"];
/// The last column, in a class where someone has one.
const ADJUSTMENT: &str = "adjustment";

pub fn write(input: &ExportInput) -> Result<MarksFile> {
    if !input.settings.named_headings().is_empty() {
        return Err(Error::usage("columns can be chosen only in a --gradebook"));
    }
    let decimal = input.settings.decimal.unwrap_or(DecimalMark::Point);
    // Spreadsheets that write decimal commas expect semicolons between cells.
    let delimiter = if decimal == DecimalMark::Comma { b';' } else { b',' };
    let mut sheet = NewSheet::new(csv::WriterBuilder::new().delimiter(delimiter));
    let problem_ids = problem_ids(input.results);
    let mut headings = Vec::from(HEADINGS.map(str::to_owned));
    let any_adjusted =
        input.results.submissions.iter().any(|result| result.adjusted_by().is_some());
    headings.extend(problem_ids.iter().map(|id| problem_heading(id, any_adjusted)));
    headings.extend(any_adjusted.then(|| ADJUSTMENT.to_owned()));
    sheet.add_row(&headings)?;
    for result in &input.results.submissions {
        let mut row = row(input, result, &problem_ids, decimal);
        let adjustment = result.adjusted_by().map(|change| change.0);
        row.extend(any_adjusted.then(|| number_or_blank(adjustment, decimal)));
        sheet.add_row(&row)?;
    }
    let content = ExportContent::File(sheet.into_bytes()?);
    Ok(MarksFile { content, summary: count(input.marked().len(), "mark") })
}

fn problem_ids(results: &Results) -> Vec<&str> {
    let Some(fullest) = results.fullest() else { return Vec::new() };
    fullest.problems.iter().map(|problem| problem.id.as_str()).collect()
}

fn problem_heading(id: &str, any_adjusted: bool) -> String {
    let is_taken = HEADINGS.contains(&id) || (any_adjusted && id == ADJUSTMENT);
    if is_taken { format!("problem_{id}") } else { cells::without_formulas(id) }
}

fn row(
    input: &ExportInput,
    result: &SubmissionResult,
    problem_ids: &[&str],
    decimal: DecimalMark,
) -> Vec<String> {
    let mark = input.mark(result);
    let mut row = vec![
        cells::without_formulas(&result.id),
        cells::optional(result.student.name.as_deref()),
        cells::optional(result.student.email.as_deref()),
        status_name(result.status).to_owned(),
        number_or_blank(mark, decimal),
        decimal.show(input.settings.out_of.unwrap_or(result.max)),
        number_or_blank(result.late.as_ref().map(|late| late.penalty), decimal),
        cells::optional(result.student.submitted_by.as_deref()),
    ];
    for &id in problem_ids {
        let score = match result.problems.iter().find(|problem| problem.id == id) {
            Some(problem) if mark.is_some() => problem.score,
            _ => None,
        };
        row.push(number_or_blank(score, decimal));
    }
    row
}

fn number_or_blank(points: Option<Points>, decimal: DecimalMark) -> String {
    points.map(|points| decimal.show(points)).unwrap_or_default()
}
