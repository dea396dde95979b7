//! Finds students whose work fails in the same way, wherever in their files it does so.

use crate::report::html::SharedFailure;
use crate::results::{Failure, Flag, ProblemResult, Results, SubmissionResult};
use std::cmp::Reverse;
use std::collections::BTreeMap;

/// Each failure and broken rule that several submissions have, the most common first.
pub fn shared_failures(results: &Results) -> Vec<SharedFailure<'_>> {
    let mut found: BTreeMap<(&str, String), SharedFailure> = BTreeMap::new();
    for (position, result) in results.submissions.iter().enumerate() {
        for problem in &result.problems {
            let failures = problem.groups.iter().flat_map(|group| &group.failures);
            let rules = problem.deductions.iter().map(|d| format!("Breaks the {} rule.", d.rule));
            for text in failures.map(|failure| story(failure, result)).chain(rules) {
                let shared = found.entry((&problem.id, text.clone())).or_insert(SharedFailure {
                    problem: &problem.title,
                    text,
                    students: Vec::new(),
                });
                if shared.students.last() != Some(&position) {
                    shared.students.push(position);
                }
            }
        }
    }
    let mut shared: Vec<_> = found.into_values().filter(|one| one.students.len() > 1).collect();
    shared.sort_by_key(|one| Reverse(one.students.len()));
    shared
}

/// Equal for two submissions only when a marker would be shown the same evidence for both.
/// `None` for `problem` means the flags on the whole submission.
pub fn evidence(result: &SubmissionResult, problem: Option<&ProblemResult>) -> Vec<String> {
    let told = |flag: &Flag| format!("{}: {}", flag.kind, without_places(&flag.reason, result));
    let Some(problem) = problem else { return result.flags.iter().map(told).collect() };
    let mut parts = vec![format!("{:?}", problem.automatic)];
    parts.extend(problem.flags.iter().map(told));
    parts.extend(problem.deductions.iter().map(|d| without_places(&d.reason, result)));
    for group in &problem.groups {
        parts.push(format!("{} {} {}", group.id, group.passed, group.cases));
        parts.extend(group.failures.iter().map(|failure| story(failure, result)));
    }
    if let Some(manual) = &problem.manual {
        parts.extend(manual.excerpts.iter().map(|one| format!("{} {:?}", one.text, one.result)));
        // With nothing picked out, the evidence is the whole source.
        if manual.excerpts.is_empty() {
            parts.push(result.sha256.clone());
        }
    }
    parts
}

fn story(failure: &Failure, result: &SubmissionResult) -> String {
    let lines = [without_places(&failure.message, result)]
        .into_iter()
        .chain(failure.diff.iter().map(ToString::to_string));
    lines.collect::<Vec<_>>().join("\n")
}

/// The text with each `File.java:12` of this student's replaced by an ellipsis.
fn without_places(text: &str, result: &SubmissionResult) -> String {
    let mut paths: Vec<&str> = result.files.iter().map(|file| file.path.as_str()).collect();
    paths.retain(|path| text.contains(path));
    paths.sort_by_key(|path| Reverse(path.len()));
    paths.into_iter().fold(text.to_owned(), |text, path| {
        let opening = format!("{path}:");
        let mut pieces = text.split(&opening);
        let first = pieces.next().unwrap_or_default();
        let rest = pieces.map(|piece| piece.trim_start_matches(|c: char| c.is_ascii_digit()));
        [first].into_iter().chain(rest).collect::<Vec<_>>().join("\u{2026}")
    })
}
