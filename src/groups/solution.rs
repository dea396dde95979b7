//! The instructor's own code, read as a submission is.

use crate::error::{Error, Result};
use crate::intake::{self, Submission, Work};
use std::path::Path;

/// Reads code that the rubric names.
pub fn read_solution(path: &Path) -> Result<Submission> {
    let cause = if path.exists() {
        match intake::read_submission(path)? {
            Work::Handed(submission) => return Ok(submission),
            Work::Missing => "which is empty".to_owned(),
            Work::Refused(reason) => format!("which cannot be read: {reason}"),
        }
    } else {
        "which does not exist".to_owned()
    };
    Err(Error::rubric(format_args!("the rubric names {}, {cause}", path.display())))
}
