//! A step's input, its expected answer and the answer given, in the forms that are compared here.

use crate::judge::terms::JudgedStep;
use crate::judge::transcript::Conversation;
use crate::judge::{call, program};
use crate::observation::Outcome;
use crate::rubric::{Action, ExpectedOutput, Pattern, Step};
use crate::text::from_output;
use crate::value::Value;
use std::borrow::Cow;

/// In bytes. A longer text is not taken apart.
pub const LONGEST_TEXT: usize = 1 << 20;
/// An answer is kept only if it is at most this many times the one expected, and some labels.
const MOST_GROWTH: usize = 4;
const ROOM_FOR_LABELS: usize = 8 << 10;

/// What a failed step gave, kept whole until the rest of its group has run.
#[derive(Debug, Clone)]
pub struct GivenAnswer {
    /// What a program printed is a string.
    pub(super) value: Value,
    pub(super) ending: GivenEnding,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum GivenEnding {
    Right,
    LateError,
    /// The exit code or an argument is wrong too.
    Wrong,
}

impl GivenAnswer {
    /// For a step with one answer. `None` where it gave none, or a huge one.
    pub(super) fn of(judged: JudgedStep) -> Option<Self> {
        let seen = judged.observation;
        if judged.step.expected.returns().is_some() {
            let is_right = call::changed_argument(judged).is_none();
            let ending = if is_right { GivenEnding::Right } else { GivenEnding::Wrong };
            return Self::unless_huge(judged.step, seen.value()?.clone(), ending);
        }
        let ending = match seen.outcome {
            _ if program::ends_as_expected(judged) => GivenEnding::Right,
            _ if program::failed_late(judged) => GivenEnding::LateError,
            Outcome::Exited { .. } => GivenEnding::Wrong,
            _ => return None,
        };
        let printed = match &judged.step.expected.output {
            Some(ExpectedOutput::Transcript(expected)) => {
                let typed_at = seen.typed_at.as_deref();
                let conversation = Conversation { expected, stdout: &seen.stdout, typed_at };
                typed_at.map(|_| conversation.pieces().join("\n"))
            }
            _ => None,
        };
        let printed = printed.unwrap_or_else(|| seen.stdout.clone());
        Self::unless_huge(judged.step, Value::String(printed), ending)
    }

    /// `None` for an answer that is far too large to be the one expected.
    pub(super) fn unless_huge(step: &Step, value: Value, ending: GivenEnding) -> Option<Self> {
        let expected = match step.expected.returns() {
            Some(pattern) => listed_values(pattern).into_iter().map(Value::footprint).sum(),
            None => expected_text(step)?.len(),
        };
        let fits = value.footprint() <= expected * MOST_GROWTH + ROOM_FOR_LABELS;
        fits.then_some(Self { value, ending })
    }

    pub(super) fn text(&self) -> Option<&str> {
        if let Value::String(text) = &self.value { Some(text) } else { None }
    }
}

/// What the step must print, or the one string that it must return.
pub fn expected_text(step: &Step) -> Option<Cow<'_, str>> {
    match (&step.expected.output, step.expected.returns()) {
        (Some(ExpectedOutput::Text(text)), _) | (_, Some(Pattern::Equal(Value::String(text)))) => {
            Some(text.into())
        }
        (Some(ExpectedOutput::Transcript(pieces)), _) => Some(pieces.join("\n").into()),
        _ => None,
    }
}

/// The values that the pattern names.
fn listed_values(pattern: &Pattern) -> Vec<&Value> {
    match pattern {
        Pattern::Equal(value) => vec![value],
        Pattern::OneOf(parts) | Pattern::Items(parts) => {
            parts.iter().flat_map(listed_values).collect()
        }
        Pattern::Anything | Pattern::Between(..) => Vec::new(),
    }
}

/// All the values in the step's expected result that hold no others.
pub fn expected_leaves(step: &Step) -> Vec<&Value> {
    leaves(step.expected.returns().map(listed_values).unwrap_or_default())
}

pub fn leaves(mut waiting: Vec<&Value>) -> Vec<&Value> {
    let mut leaves = Vec::new();
    while let Some(value) = waiting.pop() {
        match value {
            Value::List(items) | Value::Tuple(items) | Value::Set(items) => waiting.extend(items),
            Value::Map(pairs) => waiting.extend(pairs.iter().flat_map(|(key, own)| [key, own])),
            _ => leaves.push(value),
        }
    }
    leaves.reverse();
    leaves
}

/// Each string on a line, and characters side by side.
pub fn text_of(leaves: Vec<&Value>) -> String {
    let mut text = String::new();
    for leaf in leaves {
        match leaf {
            Value::String(own) | Value::Symbol(own) => text.extend([own, "\n"]),
            Value::Char(c) => text.push(*c),
            _ => {}
        }
    }
    text
}

/// All the text that the step is given.
pub fn input_text(step: &Step) -> String {
    let mut lines = match &step.action {
        Action::Call(arguments) => vec![text_of(leaves(arguments.iter().collect()))],
        Action::Expression(source) => vec![strings_in(source)],
        Action::Scenario(script) => {
            let steps = script.steps.iter();
            steps.flat_map(|own| [strings_in(&own.code), own.stdin.clone()]).collect()
        }
        Action::Test(_) => Vec::new(),
        Action::Program(input) => vec![input.stdin.clone(), input.arguments.join(" ")],
    };
    lines.extend(step.setting.call_input.clone());
    lines.extend(step.setting.files.iter().map(|file| from_output(&file.bytes)));
    lines.join("\n")
}

fn strings_in(source: &str) -> String {
    source.split(['"', '\'']).skip(1).step_by(2).collect::<Vec<_>>().join("\n")
}

/// The longest line of words that the step is given.
pub fn main_input(step: &Step) -> Option<String> {
    let text = input_text(step);
    let lines = text.lines().filter(|line| line.contains(char::is_alphabetic));
    lines.max_by_key(|line| line.len()).map(str::to_owned)
}
