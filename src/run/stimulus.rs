//! One thing to do with a student's code. It never holds an expected answer.

use crate::rubric::{Call, Check, ProgramInput};
use serde::Serialize;

#[derive(Debug, Clone, Copy, Serialize)]
pub struct Stimulus<'a> {
    pub action: Action<'a>,
    pub seed: u64,
    /// Keys of functions whose re-entry is to return at once.
    pub cut: &'a [String],
}

#[derive(Debug, Clone, Copy, Serialize)]
pub enum Action<'a> {
    Call(&'a Call),
    Program(&'a ProgramInput),
    /// Run the student's own tests of this function.
    Tests(&'a str),
}

impl<'a> From<Action<'a>> for Stimulus<'a> {
    fn from(action: Action<'a>) -> Self {
        Self { action, seed: 1, cut: &[] }
    }
}

impl<'a> From<&'a Check> for Stimulus<'a> {
    fn from(check: &'a Check) -> Self {
        Self::from(match check {
            Check::Call(check) => Action::Call(&check.call),
            Check::Program(check) => Action::Program(&check.input),
        })
    }
}
