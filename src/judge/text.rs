//! Holds text that was printed or written against the text expected.

use super::checker::CheckerAnswer;
use super::diff::diff;
use super::no_answer::without_addresses;
use super::output;
use super::terms::JudgedStep;
use super::unseen::subtle_difference;
use crate::results::{Cause, Failure};
use crate::text::SafeText;

const LONGEST_TEXT: usize = 1000;

/// A failure that lacks only its message. A checker's answer, if there is one, decides.
pub fn mismatch(
    judged: JudgedStep,
    expected: &str,
    given: &str,
    checker: Option<&CheckerAnswer>,
) -> Option<Failure> {
    match checker {
        Some(answer) if answer.accepted => None,
        // A checker accepts many outputs, so a diff against one of them would mislead.
        Some(answer) => Some(Failure {
            diff: Vec::new(),
            advice: Vec::from_iter(answer.message.clone()),
            ..difference(judged, expected, given)
        }),
        None if output::matches(&judged.group.comparison, expected, given) => None,
        None => Some(difference(judged, expected, given)),
    }
}

/// For texts that are known to differ.
pub fn difference(judged: JudgedStep, expected: &str, given: &str) -> Failure {
    // An email address in the expected text looks like an object's address, and must stay.
    let expects_addresses = without_addresses(expected) != expected;
    let given = if expects_addresses { given.into() } else { without_addresses(given) };
    Failure {
        expected: Some(SafeText::block(expected, LONGEST_TEXT)),
        actual: Some(SafeText::block(&given, LONGEST_TEXT)),
        diff: diff(&judged.group.comparison, expected, &given),
        advice: Vec::from_iter(subtle_difference(expected, &given).map(SafeText::from)),
        ..Failure::new(Cause::WrongOutput, "")
    }
}
