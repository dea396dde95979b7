//! What a second build tells of code: the compiler's warnings, and what sanitizers saw of a run.
//! No case is ever judged on such a build.

use crate::results::Location;
use serde::{Deserialize, Serialize};

/// What a second build is for.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
pub enum Inspection {
    Sanitizers,
    /// Those that take the compiler too long to look for in every build.
    Warnings,
}

/// A warning that points at a likely bug in the student's own code.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct CompilerWarning {
    pub at: Location,
    /// A sentence, without its place.
    pub words: String,
    /// Sound code often draws it too, so it is told only beside a failure.
    pub is_faint: bool,
}

/// Something that code was seen to do wrong.
#[derive(Debug, Clone, PartialEq)]
pub struct RunFinding {
    /// `None` where no line of the student's had a part in it.
    pub at: Option<Location>,
    /// Completes a sentence that opens with the place, as in "reads through a null pointer".
    pub words: String,
}

/// What came of one step under the sanitizers.
#[derive(Debug, Clone, PartialEq)]
pub enum WatchedRun {
    /// It came to an end of its own, with no bad access.
    Ended(LeakCount),
    /// It was stopped at a bad access or undefined behaviour.
    Misused(RunFinding),
    /// It gave up by itself, as at a failed assertion.
    Aborted(RunFinding),
    /// Nothing is known of the rest of the run. The finding may say why.
    Unfinished(RunFinding),
}

#[derive(Debug, Clone, PartialEq)]
pub enum LeakCount {
    /// One for each line whose memory the student lost.
    Certain(Vec<RunFinding>),
    /// It may have been the caller's to free, or could not be counted at all.
    Uncertain(RunFinding),
}

impl RunFinding {
    pub fn unplaced(words: impl Into<String>) -> Self {
        Self { at: None, words: words.into() }
    }

    pub fn sentence(&self) -> String {
        match &self.at {
            Some(at) => format!("{at} {}.", self.words),
            None => format!("The run {}.", self.words),
        }
    }
}
