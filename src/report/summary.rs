//! A class as a table of plain text.

use crate::points::Points;
use crate::results::{Results, Status, SubmissionResult};
use crate::text::{SafeText, count};

pub fn class(results: &Results) -> String {
    let problems = results.submissions.first().map_or(&[][..], |first| &first.problems);
    let has_names = results.submissions.iter().any(|result| result.student.name.is_some());
    let headings = ["id"]
        .into_iter()
        .chain(has_names.then_some("name"))
        .chain(problems.iter().map(|problem| problem.id.as_str()))
        .chain(["total", "status"]);
    let mut rows = vec![headings.map(str::to_owned).collect::<Vec<_>>()];
    rows.extend(results.submissions.iter().map(|result| row(result, has_names)));

    let width = |column: usize| {
        rows.iter().filter_map(|row| row.get(column)).map(|cell| cell.chars().count()).max()
    };
    let widths: Vec<usize> = (0..).map_while(width).collect();
    let mut table = String::new();
    for row in &rows {
        let cells =
            row.iter().zip(&widths).enumerate().map(|(column, (cell, width))| match column {
                _ if column <= usize::from(has_names) || column + 1 == widths.len() => {
                    format!("{cell:<width$}")
                }
                _ => format!("{cell:>width$}"),
            });
        table += cells.collect::<Vec<_>>().join("  ").trim_end();
        table.push('\n');
    }
    format!("{table}\n{}\n", totals(&results.submissions))
}

/// To the nearest hundredth.
pub(super) fn mean(scores: &[Points]) -> Option<Points> {
    let (sum, count) = (scores.iter().copied().sum::<Points>().hundredths(), scores.len() as i64);
    (sum + count / 2).checked_div(count).map(Points::from_hundredths)
}

pub fn status_name(status: Status) -> &'static str {
    match status {
        Status::Graded => "graded",
        Status::Review => "review",
        Status::Missing => "missing",
        Status::Error => "error",
    }
}

fn row(result: &SubmissionResult, has_names: bool) -> Vec<String> {
    let scores = result.problems.iter().map(|problem| problem.score).chain([result.score]);
    let scores =
        scores.map(|score| score.map_or_else(|| "-".to_owned(), |score| score.to_string()));
    [result.id.clone()]
        .into_iter()
        .chain(
            has_names.then(|| {
                SafeText::line(result.student.name.as_deref().unwrap_or_default(), 40).into()
            }),
        )
        .chain(scores)
        .chain([status_name(result.status).to_owned()])
        .collect()
}

fn totals(results: &[SubmissionResult]) -> String {
    let tally = |status| {
        let number = results.iter().filter(|result| result.status == status).count();
        (number > 0).then(|| format!("{number} {}", status_name(status)))
    };
    let statuses = [Status::Graded, Status::Review, Status::Missing, Status::Error];
    let tallies: Vec<_> = statuses.into_iter().filter_map(tally).collect();
    let scores: Vec<Points> = results.iter().filter_map(|result| result.score).collect();
    let mean = mean(&scores).map(|mean| format!(" Mean score {:.2}.", mean.to_f64()));
    let mean = mean.unwrap_or_default();
    format!("{}: {}.{mean}", count(results.len(), "submission"), tallies.join(", "))
}
