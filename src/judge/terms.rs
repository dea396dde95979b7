//! What goes into judging one step, and what comes out.

use super::no_answer::failure_to_answer;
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
