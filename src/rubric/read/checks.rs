//! The checks that several tables share, so that each mistake is worded the same wherever it is.

use crate::points::Points;
use crate::rubric::errors::{RubricError, SpannedResult};
use crate::rubric::spanned::Spanned;
use regex::Regex;

/// A problem's share of the total, or a group's share of its problem.
pub struct NamedPoints<'a> {
    pub id: &'a str,
    pub points: Points,
}

pub fn read_points(key: &Spanned<f64>) -> SpannedResult<Points> {
    key.attach_span(Points::try_from(*key.value()))
}

/// `what` is the word for the parts, such as "groups".
pub fn check_sum(whole: &Spanned<f64>, what: &str, parts: &[NamedPoints]) -> SpannedResult<()> {
    let sum: Points = parts.iter().map(|part| part.points).sum();
    if sum == read_points(whole)? {
        return Ok(());
    }
    let listed: Vec<_> = parts.iter().map(|part| format!("{} {}", part.id, part.points)).collect();
    Err(whole
        .error(format!("the {what} add up to {sum}, not {}", whole.value()))
        .help(format!("change this or one of them: {}", listed.join(", "))))
}

/// Ids name files and columns, and are typed in commands.
pub fn is_id(id: &str) -> bool {
    let is_plain = id.chars().all(|c| c.is_alphanumeric() || "-_.?!".contains(c));
    is_plain && id.starts_with(char::is_alphanumeric)
}

pub fn check_id(id: &Spanned<String>) -> SpannedResult<()> {
    if is_id(id) {
        return Ok(());
    }
    Err(id
        .error(format!("`{}` cannot be an id", id.value()))
        .help("begin with a letter or digit, and join words with - or _"))
}

pub fn compile_regex(pattern: &str) -> Result<Regex, RubricError> {
    let message = match Regex::new(pattern) {
        Ok(regex) => return Ok(regex),
        Err(error) => error.to_string(),
    };
    // The lines before the last draw the pattern, which our own error does too.
    let cause = message.lines().last().unwrap_or_default().trim_start_matches("error: ");
    Err(RubricError::new(
        format!("not a regular expression: {cause}"),
        "put a backslash before any of ( ) [ ] { } . * + ? | ^ $ that stands for itself",
    ))
}
