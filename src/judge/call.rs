//! Judges a call or an expression: its result or exception, and what became of its arguments.

use super::no_answer::short_type_name;
use super::terms::JudgedStep;
use super::unseen::look_alike;
use super::values::Matcher;
use crate::observation::Outcome;
use crate::results::{Cause, Failure};
use crate::rubric::{Action, ArgumentAfter, ExpectedEnding, Pattern};
use crate::text::SafeText;
use crate::value::Value;

/// Long enough to show any value in full that a person would read.
const LONGEST_VALUE: usize = 2000;

pub fn failure(judged: JudgedStep) -> Option<Failure> {
    let mut failure = wrong_ending(judged).or_else(|| changed_argument(judged))?;
    if let Some(note) = &judged.observation.note {
        failure.advice.push(SafeText::block(note, LONGEST_VALUE));
    }
    Some(failure)
}

/// For a case that passed with every one of `times` seeds, but always with the same answer.
pub fn never_varies(judged: JudgedStep, times: u32) -> Failure {
    let message =
        format!("{} gave the same result {times} times. It should be random.", subject(judged));
    Failure::new(Cause::WrongValue, message)
}

fn matcher(judged: JudgedStep<'_>) -> Matcher<'_> {
    Matcher { tolerance: judged.group.comparison.tolerance, conventions: judged.conventions }
}

/// The call as the student would write it.
fn subject(judged: JudgedStep) -> SafeText {
    let conventions = judged.conventions;
    let written = if let Some(shown) = &judged.observation.shown {
        shown.clone()
    } else if let Action::Expression(expression) = &judged.step.action {
        // It may be a helper's business, which the name puts in the student's terms.
        return SafeText::block(judged.case.name.as_ref().unwrap_or(expression), LONGEST_VALUE);
    } else {
        let function = judged.group.target.function.as_ref().map_or("", |function| &function.name);
        conventions
            .notation
            .call(&(conventions.spell_function)(function), judged.step.action.arguments())
    };
    judged.named(&SafeText::block(&written, LONGEST_VALUE)).into()
}

fn shown(judged: JudgedStep, value: &Value) -> SafeText {
    SafeText::block(&judged.conventions.notation.value(value), LONGEST_VALUE)
}

fn wrong_ending(judged: JudgedStep) -> Option<Failure> {
    let expected = &judged.step.expected.ending;
    match &judged.observation.outcome {
        Outcome::Returned { value } => match expected {
            ExpectedEnding::Returns(pattern) if !matcher(judged).fits(pattern, value) => {
                Some(wrong_value(judged, value, described(judged, pattern)))
            }
            ExpectedEnding::Throws(names) => Some(wrong_value(judged, value, throwing(names))),
            _ => None,
        },
        Outcome::Threw { types, .. } => match expected {
            ExpectedEnding::Throws(names) if is_among(names, types) => None,
            ExpectedEnding::Throws(names) => {
                let mut failure = judged.without_answer(&subject(judged));
                failure.advice.push(format!("Expected {}.", throwing(names)).into());
                Some(failure)
            }
            _ => Some(judged.without_answer(&subject(judged))),
        },
        _ => Some(judged.without_answer(&subject(judged))),
    }
}

fn described(judged: JudgedStep, pattern: &Pattern) -> SafeText {
    let described = SafeText::block(&matcher(judged).describe(pattern), LONGEST_VALUE);
    match judged.group.comparison.tolerance {
        Some(tolerance) if tolerance.absolute > 0.0 => {
            format!("{described} (within {})", tolerance.absolute).into()
        }
        _ => described,
    }
}

fn wrong_value(judged: JudgedStep, value: &Value, expected: SafeText) -> Failure {
    let actual = shown(judged, value);
    let message = format!("{} returned {actual}, expected {expected}", subject(judged));
    let unseen = match (judged.step.expected.returns(), value) {
        (Some(Pattern::Equal(Value::String(wanted))), Value::String(given)) => {
            look_alike(wanted, given)
        }
        _ => look_alike(&expected, &actual),
    };
    Failure {
        advice: Vec::from_iter(unseen.map(SafeText::from)),
        expected: Some(expected),
        actual: Some(actual),
        ..Failure::new(Cause::WrongValue, message)
    }
}

pub fn changed_argument(judged: JudgedStep) -> Option<Failure> {
    let before = judged.step.action.arguments();
    // A driver reports nothing for a language in which arguments cannot change.
    let afterwards = judged.observation.args.as_deref().unwrap_or(before);
    for wanted in &judged.step.expected.after {
        if let Some(actual) = afterwards.get(wanted.position)
            && !matcher(judged).equal(&wanted.value, actual)
        {
            return Some(wrong_argument(judged, wanted, actual));
        }
    }
    None
}

fn wrong_argument(judged: JudgedStep, wanted: &ArgumentAfter, actual: &Value) -> Failure {
    let function = judged.group.target.function.as_ref();
    let parameter = function.and_then(|function| function.parameters.get(wanted.position));
    let name = SafeText::line(parameter.map_or("its argument", |parameter| &parameter.name), 100);
    let subject = subject(judged);
    let (expected, actual) = (shown(judged, &wanted.value), shown(judged, actual));
    let is_to_be_unchanged =
        judged.step.action.arguments().get(wanted.position) == Some(&wanted.value);
    let message = if is_to_be_unchanged {
        format!("{subject}: {name} changed from {expected} to {actual}. It must be left as it was.")
    } else {
        format!("{subject} left {name} as {actual}, expected {expected}")
    };
    Failure {
        expected: Some(expected),
        actual: Some(actual),
        ..Failure::new(Cause::WrongArgument, message)
    }
}

/// Whether an exception, given as its class and that class's ancestors, is one of those named.
fn is_among(names: &[String], types: &[String]) -> bool {
    names.is_empty()
        || types
            .iter()
            .any(|class| names.iter().any(|name| name == class || name == short_type_name(class)))
}

fn throwing(names: &[String]) -> SafeText {
    if names.is_empty() {
        "an exception".into()
    } else {
        format!("it to throw {}", names.join(" or ")).into()
    }
}
