//! Gives the verdict on one step.

use super::checker::{CheckerAnswers, CheckerQuestion, Produce};
use super::terms::{JudgedStep, StepVerdict};
use super::{call, produce, program, scenario, test};
use crate::observation::Observation;
use crate::rubric::{Action, Compare, ExpectedOutput, Step};
use crate::value::Value;
use std::borrow::Cow;

/// `checker` has the answers to the step's [`checker_questions`].
pub fn judge_step(judged: JudgedStep, checker: &CheckerAnswers) -> StepVerdict {
    match &judged.step.action {
        Action::Call(_) | Action::Expression(_) => {
            StepVerdict { failure: call::failure(judged, checker), ..StepVerdict::default() }
        }
        Action::Scenario(script) => scenario::verdict(judged, script, checker),
        Action::Program(input) => program::verdict(judged, input, checker),
        Action::Test(own) => {
            StepVerdict { failure: test::failure(judged, own), ..StepVerdict::default() }
        }
    }
}

/// What the group's checker must be asked before this step can be judged.
pub fn checker_questions(judged: JudgedStep<'_>) -> Vec<CheckerQuestion<'_>> {
    let JudgedStep { step, observation: seen, .. } = judged;
    let Compare::Checker(command) = &judged.group.comparison.output else { return Vec::new() };
    let question = |about, input, expected, printed| CheckerQuestion {
        about,
        command,
        flags: &judged.group.comparison.checker_flags,
        input,
        expected,
        printed,
    };
    let mut questions = Vec::new();
    let input = match &step.action {
        Action::Program(input) if program::has_output_to_judge(judged) => &input.stdin,
        Action::Program(_) | Action::Test(_) => return questions,
        Action::Call(_) | Action::Expression(_) if !seen.has_answered() => return questions,
        Action::Call(_) | Action::Expression(_) => step.setting.call_input.as_deref().unwrap_or(""),
        Action::Scenario(script) => {
            let steps = script.steps.iter().zip(&step.expected.stated).zip(&seen.script_steps);
            for (position, ((own, stated), seen)) in steps.enumerate() {
                questions.extend(scenario::stated_output(stated).map(|expected| {
                    let (about, printed) = (Produce::ScriptStep(position), &seen.stdout);
                    question(about, &own.stdin, Cow::from(expected), Cow::from(printed))
                }));
            }
            ""
        }
    };
    for (about, expected) in produce::stated(&step.expected) {
        if let ExpectedOutput::Text(expected) = expected
            && about != Produce::Stderr
            && let Some(given) = produce::given_text(seen, &about)
        {
            questions.push(question(about, input, expected.into(), given));
        }
    }
    questions
}

/// Orders failing steps from simplest to most complex, so that the simplest is the one shown.
pub fn input_size(step: &Step, observation: &Observation) -> f64 {
    match (&step.action, &observation.shown) {
        (Action::Program(input), _) => input.stdin.len() as f64,
        (Action::Scenario(script), _) => script.steps.len() as f64,
        // They keep the order in which they are written.
        (Action::Test(_), _) => 0.0,
        (_, Some(text)) | (Action::Expression(text), None) => text.len() as f64,
        (Action::Call(arguments), None) => arguments.iter().map(Value::size).sum(),
    }
}
