//! Writes fairmark's own table of marks: one row a student, one column a problem.

use crate::error::{Error, Result};
use crate::lms::gradebook::{DecimalMark, ExportInput, MarksFile, NewSheet, cells};
use crate::points::Points;
use crate::report::summary::status_name;
use crate::results::{Results, SubmissionResult};
use crate::text::count;

const HEADINGS: [&str; 8] =
    ["id", "name", "email", "status", "score", "max", "late_penalty", "submitted_by"];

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
    headings.extend(problem_ids.iter().map(|id| problem_heading(id)));
    sheet.add_row(&headings)?;
    for result in &input.results.submissions {
        sheet.add_row(&row(input, result, &problem_ids, decimal))?;
    }
    Ok(MarksFile { bytes: sheet.into_bytes()?, summary: count(input.marked().len(), "mark") })
}

fn problem_ids(results: &Results) -> Vec<&str> {
    let Some(fullest) = results.fullest() else { return Vec::new() };
    fullest.problems.iter().map(|problem| problem.id.as_str()).collect()
}

fn problem_heading(id: &str) -> String {
    if HEADINGS.contains(&id) { format!("problem_{id}") } else { cells::without_formulas(id) }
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
