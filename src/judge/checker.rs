//! What is put to an instructor's checker program, and what it says. Someone else runs it between
//! [`checker_questions`](super::checker_questions) and the verdict.

use crate::text::SafeText;
use std::borrow::Cow;
use std::collections::BTreeMap;

/// One of the texts that a step gives.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
pub enum Produce {
    Stdout,
    /// A checker is never asked about this one.
    Stderr,
    /// What the step of a scenario at this position printed.
    ScriptStep(usize),
    File(String),
}

pub struct CheckerQuestion<'a> {
    pub about: Produce,
    /// The program and its arguments.
    pub command: &'a [String],
    /// What follows the names of its files.
    pub flags: &'a [String],
    pub input: &'a str,
    pub expected: Cow<'a, str>,
    pub printed: Cow<'a, str>,
}

pub struct CheckerAnswer {
    pub accepted: bool,
    /// What it wrote for the student.
    pub message: Option<SafeText>,
}

pub type CheckerAnswers = BTreeMap<Produce, CheckerAnswer>;
