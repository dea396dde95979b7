//! Gives the verdict on one step.

use super::checker::CheckerAnswer;
use super::terms::{JudgedStep, StepVerdict};
use super::{call, program};
use crate::observation::Observation;
use crate::rubric::{Action, Step};
use crate::value::Value;

/// `checker` is the answer to the step's [`checker_question`](super::checker_question), if it has one.
pub fn judge_step(judged: JudgedStep, checker: Option<CheckerAnswer>) -> StepVerdict {
    match &judged.step.action {
        // SKELETON
        Action::Call(_) | Action::Expression(_) | Action::Scenario(_) => {
            StepVerdict { failure: call::failure(judged), doubt: None }
        }
        Action::Program(input) => program::verdict(judged, input, checker),
    }
}

/// Orders failing steps from simplest to most complex, so that the simplest is the one shown.
pub fn input_size(step: &Step, observation: &Observation) -> f64 {
    match (&step.action, &observation.shown) {
        (Action::Program(input), _) => input.stdin.len() as f64,
        (Action::Scenario(script), _) => script.steps.len() as f64,
        (_, Some(text)) | (Action::Expression(text), None) => text.len() as f64,
        (Action::Call(arguments), None) => arguments.iter().map(Value::size).sum(),
    }
}
