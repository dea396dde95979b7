//! What follows `returns` and `throws`.

use crate::rubric::errors::RubricError;
use crate::rubric::literal::read_pattern;
use crate::rubric::model::case::ExpectedEnding;
use crate::rubric::toml_errors;
use crate::value::Type;

const HOW_TO_WRITE: &str = "write it as case files do: 3, 2.5, true, \"text\" or [1, 2]";

/// One line of TOML, and so perhaps a comment after the value.
pub fn read_returns(written: &str) -> Result<ExpectedEnding, RubricError> {
    let written = written.trim();
    if written.is_empty() {
        return Err(RubricError::new("`returns` has no value", HOW_TO_WRITE));
    }
    #[derive(serde::Deserialize)]
    struct Assignment {
        value: toml::Value,
    }
    match toml::from_str(&format!("value = {written}")) {
        Ok(Assignment { value }) => Ok(ExpectedEnding::Returns(read_pattern(&value, &Type::Any)?)),
        Err(error) => {
            let explained = toml_errors::explain(error.message(), written);
            let help = explained.help.unwrap_or_else(|| respelling(written).to_owned());
            Err(RubricError::new(format!("this is not a value: {}", explained.cause), help))
        }
    }
}

/// For a value that is written as its own language would show it.
fn respelling(written: &str) -> &'static str {
    match written {
        "True" | "False" | "#t" | "#f" | "#true" | "#false" => "write true or false",
        "None" | "null" | "NULL" | "nullptr" => "write { null = true }",
        _ if written.starts_with('(') => "write a tuple as { tuple = [1, 2] }",
        _ if written.starts_with('{') => "write { map = [[key, value]] } or { set = [1, 2] }",
        _ if written.starts_with('=') => "leave out the `=`",
        _ => HOW_TO_WRITE,
    }
}

pub fn read_throws(written: &str) -> Result<ExpectedEnding, RubricError> {
    let name = written.split_once('#').map_or(written, |(name, _comment)| name).trim();
    let is_part_of_name = |c: char| c.is_alphanumeric() || "_.:$-/?".contains(c);
    if name.contains(char::is_alphanumeric) && name.chars().all(is_part_of_name) {
        return Ok(ExpectedEnding::Throws(vec![name.to_owned()]));
    }
    let help = "give the name alone, with no quotation marks or message";
    Err(RubricError::new("`throws` takes the name of one exception", help))
}
