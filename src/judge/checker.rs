//! What is put to an instructor's checker program, and what it says. Someone else runs it between
//! [`checker_question`](super::checker_question) and the verdict.

use crate::text::SafeText;

pub struct CheckerQuestion<'a> {
    /// The program and its arguments.
    pub command: &'a [String],
    pub input: &'a str,
    pub expected: &'a str,
    pub printed: &'a str,
}

pub struct CheckerAnswer {
    pub accepted: bool,
    /// What it wrote for the student.
    pub message: Option<SafeText>,
}
