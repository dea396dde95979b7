//! Reads a case's `returns`, which is a value or a pattern for several.

use super::read::{read_each, read_value};
use super::tag::{PATTERN_TAGS, is_tagged_true, plain_or_tagged_items, tag_of, tagged_items};
use crate::rubric::errors::RubricError;
use crate::rubric::model::case::Pattern;
use crate::value::{Type, Value};
use toml::Value as Toml;

pub fn read_pattern(written: &Toml, kind: &Type) -> Result<Pattern, RubricError> {
    if !has_pattern(written) {
        return Ok(Pattern::Equal(read_value(written, kind)?));
    }
    if is_tagged_true(written, "anything") {
        return Ok(Pattern::Anything);
    }
    // `one_of` keeps the optional type, since one of its choices may be `{ null = true }`.
    if let Type::Optional(inner) = kind
        && tag_of(written) != Some("one_of")
    {
        return read_pattern(written, inner);
    }
    if let Some(choices) = tagged_items(written, "one_of")
        && !choices.is_empty()
    {
        return Ok(Pattern::OneOf(read_patterns(choices, kind)?));
    }
    if let Some(ends) = tagged_items(written, "between")
        && matches!(kind, Type::Any | Type::Int | Type::Long | Type::BigInt | Type::Float)
    {
        return read_between(ends);
    }
    read_items(written, kind)
}

/// Whether it is a pattern, or a list or tuple with one somewhere inside.
fn has_pattern(written: &Toml) -> bool {
    match plain_or_tagged_items(written, "tuple") {
        Some(items) => items.iter().any(has_pattern),
        None => tag_of(written).is_some_and(|tag| PATTERN_TAGS.contains(&tag)),
    }
}

fn read_patterns(items: &[Toml], kind: &Type) -> Result<Vec<Pattern>, RubricError> {
    items.iter().map(|item| read_pattern(item, kind)).collect()
}

fn read_between(ends: &[Toml]) -> Result<Pattern, RubricError> {
    match read_each(ends, &Type::Float)?[..] {
        [Value::Float(low), Value::Float(high)] if low <= high => Ok(Pattern::Between(low, high)),
        _ => Err("`between` takes the least and then the greatest number".into()),
    }
}

/// A list or a tuple, with a pattern for each item.
fn read_items(written: &Toml, kind: &Type) -> Result<Pattern, RubricError> {
    if let Some(items) = plain_or_tagged_items(written, "tuple") {
        match kind {
            Type::Any => return Ok(Pattern::Items(read_patterns(items, kind)?)),
            Type::List(item) if written.is_array() => {
                return Ok(Pattern::Items(read_patterns(items, item)?));
            }
            Type::Tuple(kinds) if kinds.len() == items.len() => {
                let mut patterns = Vec::new();
                for (item, kind) in items.iter().zip(kinds) {
                    patterns.push(read_pattern(item, kind)?);
                }
                return Ok(Pattern::Items(patterns));
            }
            _ => {}
        }
    }
    let help = "write { anything = true }, { one_of = [1, 2] } or { between = [0, 9] }";
    Err(RubricError::new(format!("{written} is not a pattern for `{kind}`"), help))
}
