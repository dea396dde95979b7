//! Whether printed text is the text expected.

use super::numbers::{are_close, differ_within};
use crate::rubric::{Compare, Comparison, Tolerance};

/// Compares by any rule but a checker program, which has to be run and here counts as `Lines`.
pub fn matches(comparison: &Comparison, expected: &str, actual: &str) -> bool {
    let Comparison { tolerance, insists_on_spacing, .. } = *comparison;
    let strict = Leniency { ignore_case: false, tolerance, insists_on_spacing };
    match comparison.output {
        // Windows writes CRLF for a newline in files too, and a mark must not depend on the system.
        Compare::Exact if cfg!(windows) => expected == actual.replace("\r\n", "\n"),
        Compare::Exact => expected == actual,
        Compare::Lines | Compare::Checker(_) => strict.same_lines(expected, actual),
        Compare::IgnoreCase => {
            Leniency { ignore_case: true, ..strict }.same_lines(expected, actual)
        }
        Compare::Tokens { ignore_case } => {
            Leniency { ignore_case, ..strict }.same_tokens(expected, actual)
        }
        Compare::Regex => matches_pattern(expected, actual),
    }
}

/// The whole output must match, with or without its trailing blanks.
fn matches_pattern(pattern: &str, actual: &str) -> bool {
    let whole = format!(r"\A(?:{})\z", pattern.trim_end_matches('\n'));
    let Ok(whole) = regex::Regex::new(&whole) else { return false };
    whole.is_match(&lines(actual).join("\n")) || whole.is_match(actual)
}

/// What a comparison overlooks within a line.
#[derive(Clone, Copy)]
struct Leniency {
    ignore_case: bool,
    tolerance: Option<Tolerance>,
    insists_on_spacing: bool,
}

impl Leniency {
    fn same_lines(self, expected: &str, actual: &str) -> bool {
        let (expected, actual) = (lines(expected), lines(actual));
        expected.len() == actual.len()
            && expected.iter().zip(&actual).all(|(expected, actual)| match self.tolerance {
                Some(_) if self.insists_on_spacing && !gaps(expected).eq(gaps(actual)) => false,
                // A number that is close enough may be of another width, and so padded otherwise.
                Some(_) => self.same_tokens(expected, actual),
                None => self.same_text(expected, actual),
            })
    }

    fn same_tokens(self, expected: &str, actual: &str) -> bool {
        let mut pairs = tokens(expected).zip(tokens(actual));
        tokens(expected).count() == tokens(actual).count()
            && pairs.all(|(a, b)| self.same_text(a, b) || self.are_close_numbers(a, b))
    }

    fn same_text(self, expected: &str, actual: &str) -> bool {
        expected == actual || (self.ignore_case && expected.to_lowercase() == actual.to_lowercase())
    }

    fn are_close_numbers(self, expected: &str, actual: &str) -> bool {
        let Some(tolerance) = self.tolerance else { return false };
        are_close(expected, actual, tolerance)
            || differ_within(expected, actual, tolerance)
            || (self.ignore_case
                && differ_within(&expected.to_lowercase(), &actual.to_lowercase(), tolerance))
    }
}

/// Lines without their ends and trailing blanks, and without empty lines at the end.
pub fn lines(text: &str) -> Vec<&str> {
    text.trim_end_matches(is_blank).lines().map(|line| line.trim_end_matches(is_blank)).collect()
}

pub fn is_blank(c: char) -> bool {
    matches!(c, ' ' | '\t' | '\n' | '\r' | '\x0b' | '\x0c')
}

fn tokens(text: &str) -> impl Iterator<Item = &str> {
    text.split(is_blank).filter(|token| !token.is_empty())
}

/// The blanks of a line. The first may be empty.
fn gaps(line: &str) -> impl Iterator<Item = &str> {
    let gaps = line.split(|c| !is_blank(c)).enumerate();
    gaps.filter(|(index, gap)| *index == 0 || !gap.is_empty()).map(|(_, gap)| gap)
}

/// Whether every expected line is there, and all else ends as a prompt does.
pub fn only_adds_prompts(expected: &str, actual: &str) -> bool {
    let mut wanted = lines(expected).into_iter().filter(|line| !line.is_empty()).peekable();
    let mut has_prompt = false;
    for line in lines(actual) {
        // Input is not echoed, so an answer follows its prompt on the same line.
        let mut rest = line;
        if let Some(before) = wanted.peek().and_then(|answer| line.strip_suffix(answer))
            && is_prompt_or_blank(before)
            && !is_sum_or_time(before)
        {
            wanted.next();
            rest = before;
        }
        if !is_prompt_or_blank(rest) {
            return false;
        }
        has_prompt |= !rest.trim().is_empty();
    }
    has_prompt && wanted.next().is_none()
}

fn is_prompt_or_blank(text: &str) -> bool {
    let text = text.trim_end();
    text.is_empty() || text.ends_with([':', '?', '>'])
}

/// In `12:30` and `10 > 5`, what comes first is part of the answer.
fn is_sum_or_time(before: &str) -> bool {
    let sign = before.strip_suffix(':').or_else(|| before.trim_end().strip_suffix('>'));
    sign.is_some_and(|rest| rest.trim_end().ends_with(|c: char| c.is_ascii_digit()))
        && !before.contains(char::is_alphabetic)
}
