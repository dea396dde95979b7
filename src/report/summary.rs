//! A class as a table of plain text, which `grade` prints.

use crate::points::Points;
use crate::results::{Results, Status, SubmissionResult};
use crate::text::{SafeText, count};

const LONGEST_NAME: usize = 40;

enum Alignment {
    Left,
    Right,
}

struct TableColumn {
    alignment: Alignment,
    /// The heading, and then a cell for each student.
    cells: Vec<String>,
}

pub fn class(results: &Results) -> String {
    let all = &results.submissions;
    let mut lines = vec![String::new(); all.len() + 1];
    for column in columns(all) {
        let width = column.cells.iter().map(|cell| cell.chars().count()).max().unwrap_or(0);
        for (line, cell) in lines.iter_mut().zip(&column.cells) {
            *line += &match column.alignment {
                Alignment::Left => format!("{cell:<width$}  "),
                Alignment::Right => format!("{cell:>width$}  "),
            };
        }
    }
    let lines: Vec<&str> = lines.iter().map(|line| line.trim_end()).collect();
    format!("{}\n\n{}\n", lines.join("\n"), totals(all))
}

/// To the nearest hundredth.
pub(super) fn mean(scores: &[Points]) -> Option<Points> {
    if scores.is_empty() {
        return None;
    }
    let sum: Points = scores.iter().copied().sum();
    let count = scores.len() as i64;
    Some(Points::from_hundredths((sum.hundredths() + count / 2).div_euclid(count)))
}

pub fn status_name(status: Status) -> &'static str {
    match status {
        Status::Graded => "graded",
        Status::Review => "review",
        Status::Missing => "missing",
        Status::Error => "error",
    }
}

fn columns(all: &[SubmissionResult]) -> Vec<TableColumn> {
    let mut columns = vec![column("id", Alignment::Left, all, |result| result.id.clone())];
    if all.iter().any(|result| result.student.name.is_some()) {
        columns.push(column("name", Alignment::Left, all, name_cell));
    }
    if let Some(first) = all.first() {
        for (index, problem) in first.problems.iter().enumerate() {
            columns.push(column(&problem.id, Alignment::Right, all, |result| {
                score_cell(result.problems.get(index).and_then(|problem| problem.score))
            }));
        }
    }
    columns.push(column("total", Alignment::Right, all, |result| score_cell(result.score)));
    columns
        .push(column("status", Alignment::Left, all, |result| status_name(result.status).into()));
    columns
}

fn column(
    heading: &str,
    alignment: Alignment,
    all: &[SubmissionResult],
    cell: impl Fn(&SubmissionResult) -> String,
) -> TableColumn {
    let mut cells = vec![heading.to_owned()];
    cells.extend(all.iter().map(cell));
    TableColumn { alignment, cells }
}

fn name_cell(result: &SubmissionResult) -> String {
    SafeText::line(result.student.name.as_deref().unwrap_or_default(), LONGEST_NAME).to_string()
}

/// A dash where there is no mark.
pub(super) fn score_cell(score: Option<Points>) -> String {
    match score {
        Some(score) => score.to_string(),
        None => "-".to_owned(),
    }
}

fn totals(all: &[SubmissionResult]) -> String {
    let mut tallies = Vec::new();
    for status in [Status::Graded, Status::Review, Status::Missing, Status::Error] {
        let number = all.iter().filter(|result| result.status == status).count();
        if number > 0 {
            tallies.push(format!("{number} {}", status_name(status)));
        }
    }
    let mut text = format!("{}: {}.", count(all.len(), "submission"), tallies.join(", "));
    let scores: Vec<Points> = all.iter().filter_map(|result| result.score).collect();
    if let Some(mean) = mean(&scores) {
        text += &format!(" Mean score {:.2}.", mean.to_f64());
    }
    text
}
