//! What people gave and wrote, as lines of the plain report.

use super::sums;
use super::text_page::TextPage;
use crate::points::{PointChange, Points};
use crate::results::{Location, MarkerComment, ProblemResult, SubmissionResult};

pub fn write_problem(page: &mut TextPage, problem: &ProblemResult) {
    if let Some(ruling) = &problem.ruling {
        page.item("mark", &with_staleness(&ruling.reason, ruling.stale));
        for item in &ruling.items {
            page.item(&item.points.to_string(), &with_places(&item.text, &item.at));
        }
        if let Some(sum) = sums::of_items(ruling, problem.max) {
            page.item("sum", &sum);
        }
    }
    write_comments(page, &problem.comments);
}

/// What people did to the total: a mend with its edits, and an adjustment.
pub fn write_adjustment(page: &mut TextPage, result: &SubmissionResult) {
    if let Some(mend) = &result.mend {
        let cost = PointChange(Points::ZERO - mend.deduction).to_string();
        page.item(&cost, &format!("A person mended a copy, and that was graded. {}", mend.reason));
        mend.diffs.iter().flat_map(|diff| &diff.lines).for_each(|line| page.detail(line));
    }
    if let Some(own) = &result.adjustment {
        let reason = if own.reason.is_empty() { "Adjusted by a person." } else { &own.reason };
        page.item(&own.points.to_string(), &with_staleness(reason, own.stale));
    }
    if let Some(sum) = sums::of_total(result) {
        page.item("sum", &sum);
    }
}

/// The answer to the flags on the submission as a whole, and the comments on it.
pub fn write_answer(page: &mut TextPage, result: &SubmissionResult) {
    if let Some(ruling) = &result.ruling {
        page.item("mark", &ruling.reason);
    }
    write_comments(page, &result.comments);
}

fn write_comments(page: &mut TextPage, comments: &[MarkerComment]) {
    for comment in comments {
        page.item("staff", &with_places(&comment.text, comment.at.as_slice()));
    }
}

fn with_staleness(reason: &str, is_stale: bool) -> String {
    match (is_stale, reason) {
        (false, _) => reason.to_owned(),
        (true, "") => {
            "Something has changed since this was marked, so a person must look again.".into()
        }
        (true, _) => format!("{reason} (something has changed since, so a person must look again)"),
    }
}

fn with_places(text: &str, at: &[Location]) -> String {
    let places: Vec<String> = at.iter().map(Location::to_string).collect();
    if places.is_empty() { text.to_owned() } else { format!("{}: {text}", places.join(", ")) }
}
