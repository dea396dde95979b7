//! Judges a function call.

use super::mishap;
use super::values::Matcher;
use crate::limits::Limits;
use crate::results::{Cause, Failure};
use crate::rubric::{Call, CallCheck, Expect, Pattern};
use crate::run::{Observation, Outcome};
use crate::text::SafeText;
use crate::value::{Signature, Value};

/// Long enough to show any value in full that a person would read.
const LONGEST_VALUE: usize = 2000;

/// A call and the terms in which to speak of it.
pub struct CallJudge<'a> {
    pub check: &'a CallCheck,
    pub name: Option<&'a str>,
    pub signature: Option<&'a Signature>,
    /// The function's name as the student's language spells it.
    pub function: String,
    pub language: &'a str,
    pub matcher: Matcher,
    pub limits: &'a Limits,
}

impl CallJudge<'_> {
    /// The call as the student would write it.
    pub fn subject(&self, observation: &Observation) -> SafeText {
        let written = match (&observation.shown, &self.check.call) {
            (Some(shown), _) => shown.clone(),
            (None, Call::Expression(expression)) => self.name.unwrap_or(expression).to_owned(),
            (None, Call::Arguments(arguments)) => {
                self.matcher.notation.call(&self.function, arguments)
            }
        };
        SafeText::block(&written, LONGEST_VALUE)
    }

    pub fn failure(&self, observation: &Observation) -> Option<Failure> {
        let mut failure = match (&self.check.expect, &observation.outcome) {
            (Expect::Returns(pattern), Outcome::Returned { value })
                if !self.matcher.fits(pattern, value) =>
            {
                self.wrong_value(observation, value, self.expected(pattern))
            }
            (Expect::Throws(names), Outcome::Returned { value }) => {
                self.wrong_value(observation, value, thrown(names))
            }
            (Expect::Throws(names), Outcome::Threw { types, .. }) if is_among(names, types) => {
                self.changed_argument(observation)?
            }
            (_, Outcome::Returned { .. }) => self.changed_argument(observation)?,
            (expect, outcome) => {
                let mut failure = mishap::failure(
                    &self.subject(observation),
                    outcome,
                    self.limits,
                    self.language,
                );
                if let (Expect::Throws(names), Cause::Exception) = (expect, failure.cause) {
                    failure.advice.push(format!("Expected {}.", thrown(names)).into());
                }
                failure
            }
        };
        failure
            .advice
            .extend(observation.note.iter().map(|note| SafeText::block(note, LONGEST_VALUE)));
        Some(failure)
    }

    pub fn never_varies(&self, observation: &Observation, times: u32) -> Failure {
        let message = format!(
            "{} gave the same result {times} times. It should be random.",
            self.subject(observation)
        );
        Failure {
            cause: Cause::WrongValue,
            cases: 1,
            message: message.into(),
            ..Failure::default()
        }
    }

    fn expected(&self, pattern: &Pattern) -> String {
        let described = SafeText::block(&self.matcher.describe(pattern), LONGEST_VALUE);
        match self.matcher.tolerance {
            Some(tolerance) if tolerance.absolute > 0.0 => {
                format!("{described} (within {})", tolerance.absolute)
            }
            _ => described.into(),
        }
    }

    fn shown(&self, value: &Value) -> SafeText {
        SafeText::block(&self.matcher.notation.value(value), LONGEST_VALUE)
    }

    fn wrong_value(&self, observation: &Observation, value: &Value, expected: String) -> Failure {
        let actual = self.shown(value);
        Failure {
            cause: Cause::WrongValue,
            cases: 1,
            message: format!(
                "{} returned {actual}, expected {expected}",
                self.subject(observation)
            )
            .into(),
            expected: Some(expected.into()),
            actual: Some(actual),
            ..Failure::default()
        }
    }

    fn changed_argument(&self, observation: &Observation) -> Option<Failure> {
        let Call::Arguments(before) = &self.check.call else { return None };
        let (position, wanted, actual) =
            self.check.after.iter().find_map(|(position, wanted)| {
                // A driver reports nothing for a language in which arguments cannot change.
                let actual = observation.args.as_ref().unwrap_or(before).get(*position)?;
                (!self.matcher.equal(wanted, actual)).then_some((*position, wanted, actual))
            })?;
        let parameter = self.signature.and_then(|signature| signature.parameters.get(position));
        let name = parameter
            .map_or_else(|| "its argument".to_owned(), |p| SafeText::line(&p.name, 100).into());
        let (subject, expected, actual) =
            (self.subject(observation), self.shown(wanted), self.shown(actual));
        let message = if before.get(position) == Some(wanted) {
            format!(
                "{subject}: {name} changed from {expected} to {actual}. It must be left as it was."
            )
        } else {
            format!("{subject} left {name} as {actual}, expected {expected}")
        };
        let (expected, actual) = (Some(expected), Some(actual));
        Some(Failure {
            cause: Cause::WrongArgument,
            cases: 1,
            message: message.into(),
            expected,
            actual,
            ..Failure::default()
        })
    }
}

fn is_among(names: &[String], types: &[String]) -> bool {
    let is_named = |class: &String| {
        names.iter().any(|name| name == class || name == mishap::short_name(class))
    };
    names.is_empty() || types.iter().any(is_named)
}

fn thrown(names: &[String]) -> String {
    if names.is_empty() {
        "an exception".to_owned()
    } else {
        format!("it to throw {}", names.join(" or "))
    }
}
