//! Finds the student or problem that a marker named, or says what they may have meant.

use crate::error::{Error, Result};
use crate::results::{ProblemResult, Results, SubmissionResult};
use crate::text::{self, SafeText};

const MOST_LISTED: usize = 20;
const LONGEST_SHOWN: usize = 100;

/// The student whom `key` means: by id, or else by another id or an e-mail address.
pub fn student<'a>(results: &'a Results, key: &str) -> Result<&'a SubmissionResult> {
    if let Some(result) = results.find(key) {
        return Ok(result);
    }
    let fitting: Vec<_> = results.submissions.iter().filter(|one| answers_to(one, key)).collect();
    match fitting[..] {
        [result] => Ok(result),
        [] => {
            let ids: Vec<&str> = results.submissions.iter().map(|one| one.id.as_str()).collect();
            Err(not_found("student", key, &ids))
        }
        _ => {
            let ids: Vec<&str> = fitting.iter().map(|one| one.id.as_str()).collect();
            Err(Error::usage(format_args!(
                "`{}` fits more than one student. Give one of their ids: {}",
                SafeText::line(key, LONGEST_SHOWN),
                ids.join(", ")
            )))
        }
    }
}

fn answers_to(result: &SubmissionResult, key: &str) -> bool {
    let mut keys = result.student.other_ids.iter().chain(&result.student.email);
    keys.any(|known| known.eq_ignore_ascii_case(key))
}

/// The problem as any student who has it has it, for its id and its points.
pub fn any_problem<'a>(results: &'a Results, id: &str) -> Result<&'a ProblemResult> {
    problem(results.fullest().ok_or_else(|| not_found("problem", id, &[]))?, id)
}

pub fn problem<'a>(result: &'a SubmissionResult, id: &str) -> Result<&'a ProblemResult> {
    if let Some(problem) = result.problems.iter().find(|problem| problem.id == id) {
        return Ok(problem);
    }
    let ids: Vec<&str> = result.problems.iter().map(|problem| problem.id.as_str()).collect();
    Err(not_found("problem", id, &ids))
}

pub fn not_found(noun: &str, id: &str, known: &[&str]) -> Error {
    let mut message = format!("the results have no {noun} `{}`", SafeText::line(id, LONGEST_SHOWN));
    if let Some(close) = text::closest(id, known.iter().copied()) {
        message += &format!(". Did you mean `{close}`?");
    } else if (1..=MOST_LISTED).contains(&known.len()) {
        message += &format!(". They have {}", known.join(", "));
    }
    Error::usage(message)
}
