//! A class as a table of plain text.

use crate::points::Points;
use crate::results::{Results, Status, SubmissionResult};
use crate::text::count;

pub fn class(results: &Results) -> String {
    let problems = results.submissions.first().map_or(&[][..], |first| &first.problems);
    let headings = ["id"]
        .into_iter()
        .chain(problems.iter().map(|problem| problem.id.as_str()))
        .chain(["total", "status"]);
    let mut rows = vec![headings.map(str::to_owned).collect::<Vec<_>>()];
    rows.extend(results.submissions.iter().map(row));

    let width = |column: usize| {
        rows.iter().filter_map(|row| row.get(column)).map(|cell| cell.chars().count()).max()
    };
    let widths: Vec<usize> = (0..).map_while(width).collect();
    let mut table = String::new();
    for row in &rows {
        let cells =
            row.iter().zip(&widths).enumerate().map(|(column, (cell, width))| match column {
                _ if column == 0 || column + 1 == widths.len() => format!("{cell:<width$}"),
                _ => format!("{cell:>width$}"),
            });
        table += cells.collect::<Vec<_>>().join("  ").trim_end();
        table.push('\n');
    }
    format!("{table}\n{}\n", totals(&results.submissions))
}

fn status_name(status: Status) -> &'static str {
    match status {
        Status::Graded => "graded",
        Status::Review => "review",
        Status::Missing => "missing",
        Status::Error => "error",
    }
}

fn row(result: &SubmissionResult) -> Vec<String> {
    let scores = result.problems.iter().map(|problem| problem.score).chain([result.score]);
    let scores =
        scores.map(|score| score.map_or_else(|| "-".to_owned(), |score| score.to_string()));
    [result.id.clone()]
        .into_iter()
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
    let mean = scores.iter().copied().sum::<Points>().to_f64() / scores.len() as f64;
    let mean = if scores.is_empty() { String::new() } else { format!(" Mean score {mean:.2}.") };
    format!("{}: {}.{mean}", count(results.len(), "submission"), tallies.join(", "))
}
