//! What goes into judging one step, and what comes out.

use super::no_answer::failure_to_answer;
use super::unseen::quoted;
use crate::observation::Observation;
use crate::results::{Failure, Flag};
use crate::rubric::{Case, Group, Step};
use crate::text::SafeText;
use crate::value::Conventions;

/// A step, where it stands in the rubric, and what the student's code did with it.
#[derive(Clone, Copy)]
pub struct JudgedStep<'a> {
    pub group: &'a Group,
    pub case: &'a Case,
    pub step: &'a Step,
    pub observation: &'a Observation,
    /// Those of the student's language.
    pub conventions: &'a Conventions,
}

impl JudgedStep<'_> {
    /// The words for the step, after its case's name if it has one.
    pub(super) fn named(&self, subject: &str) -> String {
        match &self.case.name {
            Some(name) => format!("{}: {subject}", SafeText::line(name, 100)),
            None => subject.to_owned(),
        }
    }

    /// Such as `input "3"` and `the file a.txt`.
    pub(super) fn inputs_in_words(&self, typed: &str) -> Vec<String> {
        let mut given = Vec::new();
        match typed.strip_suffix('\n') {
            Some("") => given.push("an empty line as input".to_owned()),
            Some(lines) => given.push(format!("input {}", quoted(lines, 300))),
            None if typed.is_empty() => {}
            None => given.push(format!("input {} (no newline at its end)", quoted(typed, 300))),
        }
        let files = &self.step.setting.files;
        if !files.is_empty() {
            let names: Vec<&str> = files.iter().map(|file| file.name.as_str()).collect();
            let noun = if names.len() == 1 { "file" } else { "files" };
            given.push(format!("the {noun} {}", SafeText::line(&names.join(", "), 300)));
        }
        given
    }

    /// For a step that ended in some way that no case could expect. `subject` names the step.
    pub(super) fn without_answer(&self, subject: &str) -> Failure {
        failure_to_answer(subject, &self.observation.outcome, &self.case.limits, self.conventions)
    }
}

#[derive(Debug, Default)]
pub struct StepVerdict {
    /// `None` when the step passed.
    pub failure: Option<Failure>,
    /// A reason for a person to look, whether it passed or not.
    pub doubt: Option<Flag>,
    /// The position of the step at which a scenario failed, where that is known.
    pub failed_script_step: Option<usize>,
}

impl StepVerdict {
    pub(super) fn failed(failure: Failure) -> Self {
        Self { failure: Some(failure), ..Self::default() }
    }
}
