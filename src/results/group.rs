//! What came of one group, and how its cases failed.

use super::location::Location;
use super::stored::is_default;
use crate::points::Points;
use crate::text::SafeText;
use serde::{Deserialize, Serialize};

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct GroupResult {
    pub id: String,
    pub title: String,
    /// Rounded for display; the problem's score comes from the exact shares.
    pub score: Option<Points>,
    pub max: Points,
    pub passed: usize,
    pub cases: usize,
    #[serde(default, skip_serializing_if = "is_default")]
    pub hidden: bool,
    /// Why the score is not simply the share of cases passed, or which were not run.
    #[serde(default, skip_serializing_if = "is_default")]
    pub notes: Vec<SafeText>,
    /// One entry for each cause, showing its smallest case.
    pub failures: Vec<Failure>,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Cause {
    #[default]
    WrongValue,
    WrongOutput,
    WrongExitCode,
    WrongArgument,
    FailedTest,
    /// No test of the student's caught a wrong solution.
    MissedFault,
    Exception,
    TooDeep,
    Crash,
    Exited,
    WaitedForInput,
    TooSlow,
    OutOfMemory,
    TooMuchOutput,
    OverLimit,
    DoesNotCompile,
    NotFound,
    Undecided,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Failure {
    pub cause: Cause,
    /// How many cases failed this way.
    pub cases: usize,
    /// The whole story of the smallest of them, ready to print. It may span lines.
    pub message: SafeText,
    #[serde(default, skip_serializing_if = "is_default")]
    pub expected: Option<SafeText>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub actual: Option<SafeText>,
    /// Lines that open with "- " (expected), "+ " (printed) or two spaces.
    #[serde(default, skip_serializing_if = "is_default")]
    pub diff: Vec<SafeText>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub at: Vec<Location>,
    /// A likely cause or the instructor's hint.
    #[serde(default, skip_serializing_if = "is_default")]
    pub advice: Vec<SafeText>,
    /// What the code printed. Only `check --verbose` has it, where each case is its own failure.
    #[serde(default, skip_serializing_if = "is_default")]
    pub printed: Option<SafeText>,
}

impl Failure {
    /// The failure of one case.
    pub fn new(cause: Cause, message: impl Into<SafeText>) -> Self {
        Self { cause, cases: 1, message: message.into(), ..Self::default() }
    }
}
