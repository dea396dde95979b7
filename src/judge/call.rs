//! Judges a call or an expression: its result or exception, and what became of its arguments.

use super::checker::CheckerAnswers;
use super::produce;
use super::terms::JudgedStep;
use super::unseen::look_alike;
use super::values::Matcher;
use crate::language::BUILT_IN;
use crate::observation::Outcome;
use crate::results::{Cause, Failure};
use crate::rubric::{Action, ArgumentAfter, ExpectedEnding, Pattern};
use crate::text::SafeText;
use crate::value::Value;

/// Long enough to show any value in full that a person would read.
const LONGEST_VALUE: usize = 2000;

pub fn failure(judged: JudgedStep, checker: &CheckerAnswers) -> Option<Failure> {
    let expected = Some(&judged.step.expected.ending);
    let ending = WantedEnding { subject: &|| subject(judged), expected };
    let mut failure = wrong_ending(judged, ending)
        .or_else(|| changed_argument(judged))
        .or_else(|| produce::failure(judged, ending.subject, checker))?;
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
    Matcher::of(judged.step, judged.group.comparison.tolerance, judged.conventions)
}

/// The call as the student would write it, and what else it was given.
fn subject(judged: JudgedStep) -> SafeText {
    let typed = judged.step.setting.call_input.as_deref().unwrap_or_default();
    match judged.inputs_in_words(typed).join(" and ") {
        given if given.is_empty() => as_written(judged),
        given => format!("{}, with {given},", as_written(judged)).into(),
    }
}

fn as_written(judged: JudgedStep) -> SafeText {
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

/// How something should end.
#[derive(Clone, Copy)]
pub struct WantedEnding<'a> {
    /// Names it, as the start of a sentence. Few cases fail, so the words are made on demand.
    pub subject: &'a dyn Fn() -> SafeText,
    /// With none, anything but an exception will do.
    pub expected: Option<&'a ExpectedEnding>,
}

pub fn wrong_ending(judged: JudgedStep, ending: WantedEnding) -> Option<Failure> {
    let without_answer = || judged.without_answer(&(ending.subject)());
    match (&judged.observation.outcome, ending.expected) {
        (Outcome::Returned { value }, Some(ExpectedEnding::Returns(pattern))) => {
            let is_wrong = !matcher(judged).fits(pattern, value);
            is_wrong.then(|| wrong_value(judged, ending, value, described(judged, pattern)))
        }
        (Outcome::Returned { value }, Some(ExpectedEnding::Throws(names))) => {
            Some(wrong_value(judged, ending, value, throwing(names)))
        }
        (Outcome::Returned { .. }, _) => None,
        (Outcome::Threw { types, message, .. }, Some(ExpectedEnding::Throws(names))) => {
            // A method that is missing does not refuse a bad argument.
            let is_right = is_among(names, types)
                && (judged.observation.lacks.is_none() || is_exactly(names, types))
                && !(judged.step.action.script().is_some()
                    && is_accident(names, types, message.as_deref().unwrap_or_default()));
            (!is_right).then(|| {
                let mut failure = without_answer();
                failure.advice.push(format!("Expected {}.", throwing(names)).into());
                failure
            })
        }
        _ => Some(without_answer()),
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

fn wrong_value(
    judged: JudgedStep,
    ending: WantedEnding,
    value: &Value,
    expected: SafeText,
) -> Failure {
    let pattern = match ending.expected {
        Some(ExpectedEnding::Returns(pattern)) => Some(pattern),
        _ => None,
    };
    let actual = if judged.observation.void { "nothing".into() } else { shown(judged, value) };
    let verb = if judged.observation.void && pattern.is_none() { "threw" } else { "returned" };
    let message = format!("{} {verb} {actual}, expected {expected}", (ending.subject)());
    let unseen = match (pattern, value) {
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
    names.is_empty() || types.iter().any(|class| names.iter().any(|name| is_name_of(name, class)))
}

/// Whether it comes of code that is mistyped or not yet written, and is not asked for by that name.
fn is_accident(names: &[String], types: &[String], message: &str) -> bool {
    let rules = BUILT_IN.iter().map(|spec| &spec.failures);
    let signs = rules.flat_map(|rules| rules.slips.iter().chain(rules.stub_signs));
    let is_shown = |sign: &&&str| {
        types.iter().any(|class| is_name_of(sign, class))
            || (sign.contains(' ') && message.starts_with(**sign))
    };
    let is_asked_for = |sign: &&str| {
        let below = types.iter().position(|class| is_name_of(sign, class));
        below.is_some_and(|at| !names.is_empty() && is_among(names, &types[..=at]))
    };
    signs.filter(is_shown).any(|sign| !is_asked_for(sign))
}

/// Whether its own class is named, and not only an ancestor.
fn is_exactly(names: &[String], types: &[String]) -> bool {
    !names.is_empty() && is_among(names, &types[..types.len().min(1)])
}

/// Either may lack the start of the other's namespace, and the name a template's arguments.
fn is_name_of(name: &str, class: &str) -> bool {
    let parts = |text: &str| -> Vec<String> {
        let text = text.replace("::", ".");
        let text = if name.contains('<') { text } else { without_arguments(&text) };
        text.rsplit(['.', '$']).filter(|part| !part.is_empty()).map(str::to_owned).collect()
    };
    let (name, class) = (parts(name), parts(class));
    !name.is_empty() && !class.is_empty() && name.iter().zip(&class).all(|(a, b)| a == b)
}

fn without_arguments(class: &str) -> String {
    let mut depth = 0_usize;
    let is_outside = |c: &char| {
        depth += usize::from(*c == '<');
        let is_outside = depth == 0;
        depth = depth.saturating_sub(usize::from(*c == '>'));
        is_outside
    };
    class.chars().filter(is_outside).collect()
}

fn throwing(names: &[String]) -> SafeText {
    if names.is_empty() {
        "an exception".into()
    } else {
        format!("it to throw {}", names.join(" or ")).into()
    }
}
