//! Raises each case's `answer` limit until no right answer can pass it, however a driver writes it.

use crate::limits::Limits;
use crate::rubric::model::case::{Action, ExpectedEnding, ExpectedOutput, Pattern, Step};
use crate::rubric::model::group::Group;
use crate::value::Value;

/// Bytes for a tag, brackets and a comma, as in `{"float":"1.0"},`.
const AROUND_ITEM: u64 = 16;
/// As in `-2.2250738585072014e-308`.
const LONGEST_FLOAT: u64 = 24;
/// Such as `\u00e9`.
const LONGEST_ESCAPE: u64 = 6;
/// A program's reply says how much it had printed as it read each line.
const FOR_LINE_READ: u64 = 12;

pub fn make_in(group: &mut Group) {
    let length = LongestJson { has_tolerance: group.comparison.tolerance.is_some() };
    for case in group.cases_mut() {
        let needed = case
            .steps
            .iter()
            .map(|step| length.of_step(step) + of_files(step))
            .max()
            .unwrap_or_default();
        let limit = case.limits.answer_kb;
        // Half is left for the rest of the reply. A small case keeps its limit, and so its place in
        // the cache when its answer is corrected.
        case.limits.answer_kb =
            limit.max(needed.div_ceil(1024) + limit / 2).min(Limits::MOST_ANSWER_KB);
    }
}

/// Written files count as an answer. A right text may have other line ends and spacing.
fn of_files(step: &Step) -> u64 {
    let sizes = step.expected.writes.values().map(|content| match content {
        ExpectedOutput::Text(text) => 2 * text.len(),
        ExpectedOutput::Binary(bytes) => bytes.len(),
        ExpectedOutput::Transcript(_) | ExpectedOutput::Unblessed => 0,
    });
    sizes.sum::<usize>() as u64
}

/// Measures, in bytes, the longest way to write what would count as right.
#[derive(Clone, Copy)]
struct LongestJson {
    has_tolerance: bool,
}

impl LongestJson {
    fn of_step(self, step: &Step) -> u64 {
        if let Action::Program(input) = &step.action {
            return input.stdin.lines().count() as u64 * FOR_LINE_READ;
        }
        let arguments = self.of_values(step.action.arguments());
        let after: u64 = step.expected.after.iter().map(|after| self.of_value(&after.value)).sum();
        let result = match step.expected.returns() {
            // A result that is left open may well be the arguments in another order.
            Some(pattern) if pattern.is_open() => self.of_pattern(pattern) + arguments,
            Some(pattern) => self.of_pattern(pattern),
            None => 0,
        };
        let stated = step.expected.stated.iter().filter_map(|stated| match &stated.ending {
            Some((ExpectedEnding::Returns(pattern), _)) => Some(self.of_pattern(pattern)),
            _ => None,
        });
        result + arguments + after + stated.sum::<u64>()
    }

    fn of_pattern(self, pattern: &Pattern) -> u64 {
        match pattern {
            Pattern::Equal(value) => self.of_value(value),
            Pattern::Anything | Pattern::Between(..) => AROUND_ITEM + LONGEST_FLOAT,
            Pattern::OneOf(options) => {
                options.iter().map(|option| self.of_pattern(option)).max().unwrap_or_default()
            }
            Pattern::Items(items) => {
                AROUND_ITEM + items.iter().map(|item| self.of_pattern(item)).sum::<u64>()
            }
        }
    }

    fn of_values(self, values: &[Value]) -> u64 {
        values.iter().map(|value| self.of_value(value)).sum()
    }

    fn of_value(self, value: &Value) -> u64 {
        let content = match value {
            Value::Null | Value::Bool(_) => 0,
            Value::Int(number) if !self.has_tolerance => {
                u64::from(number.unsigned_abs().checked_ilog10().unwrap_or_default()) + 2
            }
            Value::Int(_) | Value::Float(_) => LONGEST_FLOAT,
            Value::BigInt(digits) => LONGEST_FLOAT.max(digits.len() as u64),
            Value::Char(c) => of_char(*c),
            Value::String(text) | Value::Symbol(text) | Value::Other(text) => {
                text.chars().map(of_char).sum()
            }
            Value::List(items) | Value::Tuple(items) | Value::Set(items) => self.of_values(items),
            Value::Map(pairs) => {
                pairs.iter().map(|(key, item)| self.of_value(key) + self.of_value(item) + 4).sum()
            }
        };
        AROUND_ITEM + content
    }
}

fn of_char(c: char) -> u64 {
    let is_plain = matches!(c, ' '..='~') && !matches!(c, '"' | '\\' | '/');
    if is_plain { 1 } else { LONGEST_ESCAPE * c.len_utf16() as u64 }
}
