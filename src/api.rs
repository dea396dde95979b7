//! The library's face: grade a path, then read or render the result.
//!
//! These wrappers are all that other crates see, so the types inside them are free to change.

use crate::error::Error;
use crate::grade::{SubmissionGrader, single::grade_path};
use crate::points::Points;
use crate::report::view::StaffView;
use crate::report::{json, terminal};
use crate::results::{Status, SubmissionResult};
use crate::rubric::Rubric;
use crate::sandbox::{Confinement, Sandbox};
use std::fmt::{self, Display};
use std::path::Path;

/// Grades submissions by one rubric. It keeps compilers warm, and can be shared between threads.
pub struct Grader(SubmissionGrader);

impl Grader {
    /// Confines code as strongly as this machine allows.
    ///
    /// # Errors
    /// Where no confinement works, as on macOS and Windows. See [`Grader::unconfined`].
    pub fn new(rubric: &Rubric) -> Result<Self, Error> {
        Ok(Self(SubmissionGrader::new(rubric, Sandbox::choose_confined(None)?)))
    }

    /// Runs code with all of the user's rights. Use it only for code that you trust.
    ///
    /// # Errors
    /// When no temporary folder can be made.
    pub fn unconfined(rubric: &Rubric) -> Result<Self, Error> {
        Ok(Self(SubmissionGrader::new(rubric, Sandbox::choose(Some(Confinement::None))?)))
    }

    /// Grades a folder, an archive or one file.
    ///
    /// # Errors
    /// When the path cannot be read, a toolchain is missing or the grader fails. A student's own
    /// failure is never an error: it is in the report.
    pub fn grade(&self, submission: impl AsRef<Path>) -> Result<Report, Error> {
        grade_path(&self.0, submission.as_ref()).map(Report)
    }
}

/// One submission's marks and feedback, hidden groups included. It displays as
/// `fairmark check --show-hidden` prints it, and is the same on every machine.
#[derive(Debug, Clone)]
pub struct Report(SubmissionResult);

impl Report {
    /// The sum of the problems that have a mark; `None` when none has.
    pub fn score(&self) -> Option<f64> {
        self.0.score.map(Points::to_f64)
    }

    /// The rubric's total.
    pub fn max(&self) -> f64 {
        self.0.max.to_f64()
    }

    /// One problem's score; `None` when it has no mark yet, or there is no such problem.
    pub fn problem_score(&self, id: &str) -> Option<f64> {
        self.0.problems.iter().find(|problem| problem.id == id)?.score.map(Points::to_f64)
    }

    /// Whether a flag or a manual problem awaits a person.
    pub fn needs_review(&self) -> bool {
        self.0.status == Status::Review
    }

    /// The report as `fairmark check --show-hidden --format json` prints it.
    ///
    /// # Errors
    /// When it cannot be encoded.
    pub fn to_json(&self) -> Result<String, Error> {
        json::render(&StaffView(&self.0))
    }
}

impl Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&terminal::submission(&StaffView(&self.0)))
    }
}
