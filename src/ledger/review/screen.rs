//! What `review` puts before the marker.

use crate::language::Listing;
use crate::ledger::marking::Subject;
use crate::report::terminal;
use crate::results::{Location, ProblemResult, Results, Status};
use crate::text;
use crate::text::SafeText;
use std::collections::BTreeSet;

/// A flag points at a definition's first line, so more is shown after it than before.
const LINES_BEFORE: u32 = 1;
const LINES_AFTER: u32 = 12;
const MOST_NAMES: usize = 30;

pub fn line(subject: Subject) -> String {
    let rules: Vec<String> = subject.flags().iter().map(|flag| flag.kind.to_string()).collect();
    let why = if rules.is_empty() { "no mark yet".to_owned() } else { rules.join(", ") };
    format!("{}\t{}\t{why}\n", subject.result.id, subject.problem_id().unwrap_or("(submission)"))
}

pub fn remainder(open: usize, results: &Results) -> String {
    let mut text = match open {
        0 => "Nothing is left to review.\n".to_owned(),
        _ => format!("{} left to review.\n", text::count(open, "item")),
    };
    let failed = results.submissions.iter().filter(|result| result.status == Status::Error);
    let failed: Vec<&str> = failed.map(|result| result.id.as_str()).collect();
    if !failed.is_empty() {
        text += &format!("The grader failed on {}. Grade again.\n", names(&failed));
    }
    text
}

pub fn evidence(subject: Subject, listings: &[Listing], others: &[Subject]) -> String {
    let student = &subject.result.student;
    let mut text = subject.result.id.clone();
    text.extend(student.name.iter().map(|name| format!(" ({name})")));
    text.extend(student.partners.iter().map(|partner| format!(", with {partner}")));
    text += "\n";
    text += &match subject.problem {
        Some(problem) => of_problem(problem),
        None => of_submission(subject),
    };
    if let Some(old) = subject.ruling() {
        let points = old.points.map_or("accepted it".to_owned(), |points| format!("gave {points}"));
        text += &format!("  Earlier, {} {points} on {}: {}\n", old.author, old.date, old.reason);
    }
    let places: BTreeSet<&Location> = subject.flags().iter().flat_map(|flag| &flag.at).collect();
    for listing in listings {
        let near = |line: u32| {
            let mut here = places.iter().filter(|place| place.file.as_str() == listing.path);
            here.any(|at| {
                at.line <= line + LINES_BEFORE && line.saturating_sub(LINES_AFTER) <= at.line
            })
        };
        text += &numbered(listing, near);
    }
    if !others.is_empty() {
        let ids: Vec<&str> = others.iter().map(|other| other.result.id.as_str()).collect();
        text += &format!("The same evidence: {}\n", names(&ids));
    }
    text
}

fn of_problem(problem: &ProblemResult) -> String {
    // The student's report, but for what the marker is shown more fully.
    let mut text =
        terminal::problem(&ProblemResult { manual: None, ruling: None, ..problem.clone() });
    let Some(manual) = &problem.manual else { return text };
    text.extend(manual.guide.lines().map(|line| format!("  guide {line}\n")));
    for excerpt in &manual.excerpts {
        text += &format!("  {}\n", excerpt.at);
        text.extend(excerpt.text.lines().map(|line| format!("       | {line}\n")));
        text.extend(excerpt.result.iter().map(|result| format!("       When run: {result}\n")));
    }
    if manual.excerpts.is_empty() {
        text += "  No likely passage was picked out. The answer may still be in the source.\n";
    }
    text
}

fn of_submission(subject: Subject) -> String {
    let mut lines = vec!["The submission as a whole".to_owned()];
    lines.extend(subject.flags().iter().map(|flag| format!("  {}: {}", flag.kind, flag.reason)));
    lines.extend(subject.result.files.iter().map(|file| format!("  file {}", file.path)));
    lines.join("\n") + "\n"
}

pub fn choices(subject: Subject) -> String {
    let rulings = match subject.problem.map(|problem| (problem.max, problem.automatic)) {
        Some((max, Some(automatic))) => format!("Points from 0 to {max}, (a)ccept {automatic}"),
        Some((max, None)) => format!("Points from 0 to {max}"),
        None => "(a)ccept".to_owned(),
    };
    format!("{rulings}, (v)iew source, (s)kip or (q)uit")
}

pub fn whole_source(listings: &[Listing]) -> String {
    match listings {
        [] => "No source could be read from this submission.\n".to_owned(),
        _ => listings.iter().map(|listing| numbered(listing, |_| true)).collect(),
    }
}

/// The wanted lines under the file's name, or nothing if there are none.
fn numbered(listing: &Listing, wanted: impl Fn(u32) -> bool) -> String {
    let lines = (1..).zip(listing.text.lines()).filter(|(number, _)| wanted(*number));
    let lines: String = lines
        .map(|(number, line)| format!("  {number:>4} | {}\n", SafeText::block(line, 500)))
        .collect();
    if lines.is_empty() {
        lines
    } else {
        format!("  {}\n{lines}", SafeText::line(&listing.path, 300))
    }
}

fn names(ids: &[&str]) -> String {
    match ids.split_at_checked(MOST_NAMES) {
        Some((first, rest @ [_, ..])) => format!("{} and {} more", first.join(", "), rest.len()),
        _ => ids.join(", "),
    }
}
