//! What follows `returns` and `throws`, read and written.

use crate::rubric::errors::RubricError;
use crate::rubric::literal::{read_pattern, write_value};
use crate::rubric::model::case::{ExpectedEnding, Pattern};
use crate::rubric::toml_errors;
use crate::value::Type;
use lazy_regex::{regex, regex_is_match};

const HOW_TO_WRITE: &str = "write it as case files do: 3, 2.5, true, \"text\" or [1, 2]";
const TO_BLESS: &str = "give one, or leave the line out and run `fairmark bless`";

pub fn read_returns(written: &str) -> Result<ExpectedEnding, RubricError> {
    let written = written.trim();
    if written.is_empty() {
        return Err(RubricError::new("`returns` has no value", TO_BLESS));
    }
    let value = parse_value(written).map_err(|explained| {
        let help = explained.help.unwrap_or_else(|| respelling(written).to_owned());
        RubricError::new(format!("this is not a value: {}", explained.cause), help)
    })?;
    // Whoever types '\n' beside code means a newline, and TOML would read two characters.
    let is_raw_escape = |token: &str| token.starts_with('\'') && token.contains('\\');
    if tokens(before_comment(written)).any(is_raw_escape) {
        let help = "use double quotation marks, as in \"\\n\"";
        return Err(RubricError::new("between single quotation marks, `\\` is no escape", help));
    }
    if value.is_datetime() {
        return Err(RubricError::new("a date or time is not a value", "put text in quotes"));
    }
    Ok(ExpectedEnding::Returns(read_pattern(&value, &Type::Any)?))
}

/// One line of TOML, and so perhaps a comment after the value.
fn parse_value(written: &str) -> Result<toml::Value, RubricError> {
    #[derive(serde::Deserialize)]
    struct Assignment {
        value: toml::Value,
    }
    match toml::from_str(&format!("value = {written}")) {
        Ok(Assignment { value }) => Ok(value),
        Err(error) => Err(toml_errors::explain(error.message(), written)),
    }
}

/// Strings, words and single marks.
fn tokens(written: &str) -> impl Iterator<Item = &str> {
    token_pattern().find_iter(written).map(|token| token.as_str())
}

fn token_pattern() -> &'static regex::Regex {
    // A string that is never closed runs to the end, or each quote would start a new search.
    regex!(
        r#""""(?:\\.|[^\\])*?(?:"{3,5}|\\?$)|'''.*?'{3,5}|"(?:\\.|[^"\\])*"?|'[^']*'|#?[\w.]+|\S"#
    )
}

/// The line up to the blanks before its `#` comment.
pub fn before_comment(line: &str) -> &str {
    let comment = token_pattern().find_iter(line).find(|token| token.as_str().starts_with('#'));
    line[..comment.map_or(line.len(), |token| token.start())].trim_end()
}

/// For a value that is written as its own language would show it.
fn respelling(written: &str) -> &'static str {
    if written.starts_with('=') {
        return "leave out the `=`";
    }
    if regex_is_match!(r"^'[^']*$", written) {
        return "write a symbol as { symbol = \"name\" }, and a list as [1, 2]";
    }
    let help = tokens(written).find_map(|token| match token {
        "True" | "False" | "TRUE" | "FALSE" | "#t" | "#f" | "#true" | "#false" => {
            Some("write true or false")
        }
        "None" | "null" | "NULL" | "nullptr" | "nil" => Some("write { null = true }"),
        "Some" => Some("write what it holds, without `Some`"),
        "NaN" | "Infinity" => Some("write nan, inf or -inf"),
        "(" => Some("write a tuple as { tuple = [1, 2] }, and a list as [1, 2]"),
        ";" => Some("leave out the `;`"),
        "/" => Some("a comment opens with `#`, and a fraction is written like 0.5"),
        _ => None,
    });
    help.unwrap_or(match written.chars().next() {
        Some('{') => "write { map = [[key, value]] }, { set = [1, 2] } or the list [1, 2]",
        Some('0'..='9' | '.' | '-') => "write a number like 3, 0.5 or 2.0, with no suffix",
        Some(first) if first.is_alphabetic() => "put text in quotes: \"text\"",
        _ => HOW_TO_WRITE,
    })
}

/// A name, or as case files have it: a name in quotes, a list of them, or `true` for any.
pub fn read_throws(written: &str) -> Result<ExpectedEnding, RubricError> {
    let written = before_comment(written).trim_start();
    if written.is_empty() {
        return Err(RubricError::new("`throws` has no name", TO_BLESS));
    }
    let names = match parse_value(written) {
        Ok(toml::Value::Boolean(true)) => return Ok(ExpectedEnding::Throws(Vec::new())),
        Ok(toml::Value::Boolean(false)) => {
            let cause = "a step must not throw unless it says so";
            return Err(RubricError::new(cause, "leave the line out"));
        }
        Ok(toml::Value::Array(items)) => items,
        Ok(name @ toml::Value::String(_)) => vec![name],
        _ => vec![toml::Value::from(written)],
    };
    let name_in = |item: &toml::Value| item.as_str().filter(|own| is_name(own)).map(str::to_owned);
    match names.iter().map(name_in).collect::<Option<Vec<_>>>() {
        Some(names) if !names.is_empty() => Ok(ExpectedEnding::Throws(names)),
        _ => {
            let help = "give the name alone, with no message";
            Err(RubricError::new("`throws` takes the name of an exception", help))
        }
    }
}

/// Such as `java.io.IOException`, `Stack<int>::Empty`, `exn:fail?` or `const char*`.
fn is_name(text: &str) -> bool {
    regex_is_match!(
        r"^(?:(?:::)?[\p{L}_$](?:[\w.:$/?-]|<[\w\s.:,*<>]*>)*|[\w ]+\*( const)?)$",
        text
    ) && !text.ends_with([':', '.'])
}

/// The line that states this ending, unless it would be read back as something else.
pub fn ending_as_line(ending: &ExpectedEnding) -> Option<String> {
    match ending {
        ExpectedEnding::Returns(Pattern::Equal(value)) => {
            let written = write_value(value, &Type::Any)?.to_string();
            let is_read_back = !written.contains('\n') && read_returns(&written).is_ok();
            is_read_back.then(|| format!("returns {written}"))
        }
        ExpectedEnding::Throws(names) => match &names[..] {
            [name] if is_name(name) => Some(format!("throws {name}")),
            _ => None,
        },
        _ => None,
    }
}
