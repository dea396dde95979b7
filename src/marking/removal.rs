//! Takes a mark away. The work is in finding it, since it may be filed under any partner.

use super::lookup;
use super::subject::{MarkSubject, SubjectKey};
use crate::error::{Error, Result};
use crate::ledger::{self, Amendment, MarkStore, Published};
use crate::results::{Results, SubmissionResult};
use std::path::Path;

/// Removes a mark, even one whose student or problem has left the results.
pub fn remove(folder: &Path, key: &SubjectKey) -> Result<Published> {
    let results = ledger::read_results(folder)?;
    let mut amendment = Amendment::begin(folder)?;
    for id in holders(&amendment.marks, &results, key)? {
        amendment.marks.remove(&id, key.problem.as_deref())?;
    }
    amendment.finish()
}

/// Under whom the marks to remove are filed: those on today's files, or else one stale mark.
fn holders(marks: &MarkStore, results: &Results, key: &SubjectKey) -> Result<Vec<String>> {
    let problem = key.problem.as_deref();
    let has_left = !results.submissions.iter().any(|result| result.id == key.student);
    if has_left && marks.get(&key.student, problem).is_some() {
        return Ok(vec![key.student.clone()]);
    }
    let result = lookup::student(results, &key.student)?;
    let current = holders_on_these_files(marks, result, problem);
    if !current.is_empty() {
        return Ok(current);
    }
    // The student's own before a partner's, and then the latest.
    let stale = ledger::team(result).into_iter().filter_map(|id| marks.get(&id, problem));
    if let Some(mark) = stale.max_by_key(|mark| (mark.student == result.id, mark.date)) {
        return Ok(vec![mark.student.clone()]);
    }
    // A misspelt problem is the likelier mistake, and has the better message.
    MarkSubject::within(result, problem)?;
    let subject = problem.unwrap_or("the submission as a whole");
    Err(Error::usage(format_args!("{} has no mark to remove on {subject}", result.id)))
}

/// The members of the team under whom a mark on this very submission is filed.
pub fn holders_on_these_files(
    marks: &MarkStore,
    result: &SubmissionResult,
    problem: Option<&str>,
) -> Vec<String> {
    let mut holders = Vec::new();
    for id in ledger::team(result) {
        if marks.get(&id, problem).is_some_and(|mark| mark.is_on(result)) {
            holders.push(id);
        }
    }
    holders
}
