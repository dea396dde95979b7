//! Puts the TOML reader's messages in the instructor's terms.
//!
//! `toml` gives its cause only as a sentence, so this is the one file that depends on its wording.
//! `tests/authoring/mistakes.rs` notices when a new version changes that.

use super::errors::RubricError;

/// How serde ends "expected ...", and what to say instead.
const PLAIN_TYPE_NAMES: [(&str, &str); 7] = [
    ("u32", "a whole number, 0 or more"),
    ("u64", "a whole number, 0 or more"),
    ("usize", "a whole number, 0 or more"),
    ("i64", "a whole number"),
    ("f64", "a number"),
    ("a sequence", "a list"),
    ("a map", "a table"),
];

/// `line` is the one that the message is about.
pub fn explain(message: &str, line: &str) -> RubricError {
    let mut error = reword(message);
    if error.help.is_none() {
        error.help = pasted_character_help(line).map(str::to_owned);
    }
    error
}

fn reword(message: &str) -> RubricError {
    // In "unknown field `a`, expected `b` or `c`", the word at fault comes before the choices.
    let mut quoted = message.split('`').skip(1).step_by(2);
    let word = quoted.next().unwrap_or_default();
    let choices: Vec<&str> = quoted.collect();
    if message.starts_with("unknown field") {
        return RubricError::unknown("key", word, &choices);
    }
    if message.starts_with("unknown variant") {
        return RubricError::unknown("value", word, &choices);
    }
    if message.starts_with("missing field") {
        let help = format!("add a line `{word} = ...`");
        return RubricError::new(format!("the key `{word}` is missing"), help);
    }
    // A number just past 64 bits is reported "as i128" or "as u128".
    if message.contains("too large") || message.contains("128") {
        let help = "write it as { int = \"123...\" }";
        return RubricError::new("the number does not fit in 64 bits", help);
    }
    if message.starts_with("invalid type: map, expected a sequence") {
        let help = "a heading that repeats has [[two brackets]]";
        return RubricError::new("expected a list, found a table", help);
    }
    for (serde_name, plain_name) in PLAIN_TYPE_NAMES {
        if let Some(start) = message.strip_suffix(serde_name) {
            return format!("{start}{plain_name}").into();
        }
    }
    message.into()
}

/// Text copied from a web page or a word processor can look right and not be.
fn pasted_character_help(line: &str) -> Option<&'static str> {
    for c in line.chars() {
        if matches!(c, '\u{a0}' | '\u{200b}') {
            return Some("the line holds a no-break or invisible space: retype it");
        }
        if matches!(c, '“' | '”' | '‘' | '’') {
            return Some("TOML needs straight quotation marks: \" or '");
        }
    }
    None
}
