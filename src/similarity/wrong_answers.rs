//! The wrong answers that grading found, where the output folder has results for the same work.

use crate::grade::content_hash;
use crate::intake::Submission;
use crate::report::alike;
use crate::results::{Cause, Results};
use std::collections::HashMap;

/// Those in which the code chose the answer. Many unrelated faults time out or crash alike.
const TELLING: [Cause; 5] = [
    Cause::WrongValue,
    Cause::WrongOutput,
    Cause::WrongArgument,
    Cause::FailedTest,
    Cause::Exception,
];

/// By the hash of the work, so that results for an earlier version of it are not used.
#[derive(Default)]
pub struct WrongAnswers(HashMap<String, Vec<String>>);

impl WrongAnswers {
    pub fn of(results: &Results) -> Self {
        let mut by_work = HashMap::new();
        for result in &results.submissions {
            let mut answers = Vec::new();
            for problem in &result.problems {
                let failures = problem.groups.iter().flat_map(|group| &group.failures);
                for failure in failures.filter(|failure| TELLING.contains(&failure.cause)) {
                    let text = alike::comparable_failure(failure, result);
                    answers.push(format!("{}: {text}", problem.title));
                }
            }
            by_work.insert(result.sha256.clone(), answers);
        }
        Self(by_work)
    }

    /// `None` if this work was not graded.
    pub fn given_by(&self, submission: &Submission) -> Option<&[String]> {
        if self.0.is_empty() {
            return None;
        }
        self.0.get(&content_hash(submission)).map(Vec::as_slice)
    }
}
