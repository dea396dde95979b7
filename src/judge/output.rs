//! Whether printed text is the text expected.

use super::values::is_close;
use crate::rubric::{Compare, Comparison, Tolerance};

/// Compares by any rule but a checker program, which has to be run.
pub fn matches(comparison: &Comparison, expected: &str, actual: &str) -> bool {
    let tolerance = comparison.tolerance;
    let by_line = |ignore_case| {
        let (expected, actual) = (lines(expected), lines(actual));
        expected.len() == actual.len()
            && expected.iter().zip(&actual).all(|(expected, actual)| match tolerance {
                Some(_) => same_tokens(expected, actual, ignore_case, tolerance),
                None => same_text(expected, actual, ignore_case),
            })
    };
    match &comparison.output {
        // Windows prints CRLF for a newline, and a mark must not depend on the system.
        Compare::Exact if cfg!(windows) => expected == actual.replace("\r\n", "\n"),
        Compare::Exact => expected == actual,
        Compare::Lines | Compare::Checker(_) => by_line(false),
        Compare::IgnoreCase => by_line(true),
        Compare::Tokens { ignore_case } => same_tokens(expected, actual, *ignore_case, tolerance),
        Compare::Regex => {
            let whole = regex::Regex::new(&format!(r"\A(?:{})\z", expected.trim_end_matches('\n')));
            let tidy = lines(actual).join("\n");
            whole.is_ok_and(|whole| whole.is_match(&tidy) || whole.is_match(actual))
        }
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

fn same_text(expected: &str, actual: &str, ignore_case: bool) -> bool {
    expected == actual || (ignore_case && expected.to_lowercase() == actual.to_lowercase())
}

fn same_tokens(
    expected: &str,
    actual: &str,
    ignore_case: bool,
    tolerance: Option<Tolerance>,
) -> bool {
    let number = |token: &str| token.parse::<f64>().ok().filter(|number| number.is_finite());
    let same = |(expected, actual): (&str, &str)| {
        same_text(expected, actual, ignore_case)
            || matches!((tolerance, number(expected), number(actual)), (Some(t), Some(e), Some(a)) if is_close(e, a, t))
    };
    tokens(expected).count() == tokens(actual).count()
        && tokens(expected).zip(tokens(actual)).all(same)
}

/// Whether every expected line is there, and all else ends as a prompt does.
pub fn only_adds_prompts(expected: &str, actual: &str) -> bool {
    let is_prompt =
        |text: &str| text.trim_end().is_empty() || text.trim_end().ends_with([':', '?', '>']);
    let mut wanted = lines(expected).into_iter().filter(|line| !line.is_empty()).peekable();
    let mut has_prompt = false;
    let all_fit = lines(actual).into_iter().all(|line| {
        let answer = wanted.next_if(|answer| line.strip_suffix(answer).is_some_and(is_prompt));
        let rest = &line[..line.len() - answer.map_or(0, str::len)];
        has_prompt |= !rest.trim().is_empty();
        is_prompt(rest)
    });
    all_fit && has_prompt && wanted.next().is_none()
}

/// Names a difference that is hard to see in a diff.
pub fn subtle_difference(expected: &str, actual: &str) -> Option<&'static str> {
    let squeezed = |text: &str| text.replace(is_blank, "");
    if squeezed(expected) == squeezed(actual) {
        Some("Only spaces or line breaks differ.")
    } else if squeezed(expected).to_lowercase() == squeezed(actual).to_lowercase() {
        Some("Capital and small letters differ.")
    } else if squeezed(actual).is_empty() {
        Some("Nothing was printed.")
    } else {
        None
    }
}
