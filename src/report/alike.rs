//! Tells when two students' work fails in the same way, wherever in their files it does so.
//!
//! Failures are compared as a marker would read them, so this is a matter of their text.

use crate::results::{Failure, ProblemResult, Results, SubmissionResult};
use crate::text::SafeText;
use serde::Serialize;
use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

/// A failure or a broken rule that several submissions have.
#[derive(Serialize)]
pub struct SharedFailure<'a> {
    /// The problem's title.
    pub problem: &'a str,
    pub text: SafeText,
    /// Positions in the results.
    pub students: Vec<usize>,
}

#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct FailureKey<'a> {
    problem_id: &'a str,
    text: SafeText,
}

/// The most common first.
pub fn shared_failures(results: &Results) -> Vec<SharedFailure<'_>> {
    let mut found = BTreeMap::new();
    for (position, result) in results.submissions.iter().enumerate() {
        for problem in &result.problems {
            for text in distinct_failures(problem, result) {
                let key = FailureKey { problem_id: &problem.id, text: text.clone() };
                let first = SharedFailure { problem: &problem.title, text, students: Vec::new() };
                found.entry(key).or_insert(first).students.push(position);
            }
        }
    }
    let mut shared: Vec<SharedFailure> = found.into_values().collect();
    shared.retain(|failure| failure.students.len() > 1);
    shared.sort_by_key(|failure| Reverse(failure.students.len()));
    shared
}

fn distinct_failures(problem: &ProblemResult, result: &SubmissionResult) -> BTreeSet<SafeText> {
    let mut texts = BTreeSet::new();
    for group in &problem.groups {
        for failure in &group.failures {
            texts.insert(comparable_failure(failure, result));
        }
    }
    for deduction in &problem.deductions {
        texts.insert(format!("Breaks the {} rule.", deduction.rule).into());
    }
    texts
}

/// The failure's message without its places, and then its diff.
pub fn comparable_failure(failure: &Failure, result: &SubmissionResult) -> SafeText {
    let mut lines = vec![without_places(&failure.message, result)];
    lines.extend_from_slice(&failure.diff);
    lines.join("\n").into()
}

/// The text with each `File.java:12` of this student's replaced by an ellipsis.
pub fn without_places(text: &str, result: &SubmissionResult) -> SafeText {
    let mut paths: Vec<&str> = result.files.iter().map(|file| file.path.as_str()).collect();
    // Otherwise `util.py` would be taken out of `lab/util.py:3`, and leave the folder behind.
    paths.sort_by_key(|path| Reverse(path.len()));
    let mut text = text.to_owned();
    for path in paths {
        if text.contains(path) {
            text = without_places_in(&text, path);
        }
    }
    text.into()
}

fn without_places_in(text: &str, path: &str) -> String {
    let opening = format!("{path}:");
    let mut kept = String::new();
    let mut rest = text;
    while let Some((before, after)) = rest.split_once(&opening) {
        kept += before;
        kept.push('\u{2026}');
        rest = after.trim_start_matches(|c: char| c.is_ascii_digit());
    }
    kept + rest
}
