//! Reads TOML as a value of a given type, or says why it is not one.

use super::tag::{
    PATTERN_TAGS, VALUE_TAGS, is_tagged_true, plain_or_tagged_items, tag_of, tagged_items,
    tagged_text,
};
use crate::rubric::errors::RubricError;
use crate::text::{SafeText, closest};
use crate::value::{Notation, PlainNotation, Type, Value};
use std::collections::BTreeSet;
use toml::Value as Toml;

const LONGEST_SHOWN: usize = 60;

pub fn read_value(written: &Toml, kind: &Type) -> Result<Value, RubricError> {
    let admits_null = matches!(kind, Type::Any | Type::Optional(_) | Type::Void);
    if admits_null && is_tagged_true(written, "null") {
        return Ok(Value::Null);
    }
    match kind {
        Type::Optional(inner) => return read_value(written, inner),
        Type::Any => return read_untyped(written),
        Type::Void => {}
        Type::Bool => {
            if let Toml::Boolean(truth) = written {
                return Ok(Value::Bool(*truth));
            }
        }
        Type::Int | Type::Long | Type::BigInt => {
            if let Toml::Integer(number) = written {
                return check_width(Value::Int(*number), kind);
            }
            if let Some(digits) = tagged_text(written, "int") {
                return check_width(read_digits(digits)?, kind);
            }
        }
        Type::Float => match written {
            Toml::Float(number) => return Ok(Value::Float(*number)),
            Toml::Integer(number) => return Ok(Value::Float(*number as f64)),
            _ => {}
        },
        Type::Char => {
            if let Some(text) = written.as_str().or(tagged_text(written, "char")) {
                return read_char(text);
            }
        }
        Type::String => {
            if let Toml::String(text) = written {
                return Ok(Value::String(text.clone()));
            }
        }
        Type::List(item) => match written {
            Toml::Array(items) => return Ok(Value::List(read_each(items, item)?)),
            Toml::String(text) if **item == Type::Char => {
                return Ok(Value::List(text.chars().map(Value::Char).collect()));
            }
            _ => {}
        },
        Type::Tuple(kinds) => {
            if let Some(items) = plain_or_tagged_items(written, "tuple")
                && items.len() == kinds.len()
            {
                return read_tuple(items, kinds);
            }
        }
        Type::Set(item) => {
            if let Some(items) = plain_or_tagged_items(written, "set") {
                return read_set(items, item);
            }
        }
        Type::Map(key, item) => {
            if let Some(pairs) = tagged_items(written, "map") {
                return read_map(pairs, key, item);
            }
            if let Toml::Table(table) = written {
                return read_map(&table_as_pairs(table, key), key, item);
            }
        }
    }
    Err(does_not_fit(written, kind))
}

/// For the type `any`, where the TOML alone must say what the value is.
fn read_untyped(written: &Toml) -> Result<Value, RubricError> {
    let any = &Type::Any;
    match written {
        Toml::Boolean(truth) => return Ok(Value::Bool(*truth)),
        Toml::Integer(number) => return Ok(Value::Int(*number)),
        Toml::Float(number) => return Ok(Value::Float(*number)),
        Toml::String(text) => return Ok(Value::String(text.clone())),
        Toml::Array(items) => return Ok(Value::List(read_each(items, any)?)),
        Toml::Table(_) | Toml::Datetime(_) => {}
    }
    if let Some(digits) = tagged_text(written, "int") {
        read_digits(digits)
    } else if let Some(name) = tagged_text(written, "symbol") {
        Ok(Value::Symbol(name.to_owned()))
    } else if let Some(text) = tagged_text(written, "char") {
        read_char(text)
    } else if let Some(items) = tagged_items(written, "tuple") {
        Ok(Value::Tuple(read_each(items, any)?))
    } else if let Some(items) = tagged_items(written, "set") {
        read_set(items, any)
    } else if let Some(pairs) = tagged_items(written, "map") {
        read_map(pairs, any, any)
    } else if let Some(table) = written.as_table().filter(|table| !seems_tagged(table)) {
        read_map(&table_as_pairs(table, &Type::String), any, any)
    } else {
        Err(does_not_fit(written, any))
    }
}

/// Such a table is more likely a slip than a map.
fn seems_tagged(table: &toml::Table) -> bool {
    let is_like = |key: &String, tag: &str| {
        key == tag || (table.len() == 1 && tag.len() > 3 && closest(key, [tag]).is_some())
    };
    let mut tags = VALUE_TAGS.into_iter().chain(PATTERN_TAGS);
    tags.any(|tag| table.keys().any(|key| is_like(key, tag)))
}

pub fn read_each(items: &[Toml], kind: &Type) -> Result<Vec<Value>, RubricError> {
    items.iter().map(|item| read_value(item, kind)).collect()
}

fn read_digits(digits: &str) -> Result<Value, RubricError> {
    Value::from_digits(digits).ok_or_else(|| format!("`{digits}` is not a whole number").into())
}

fn check_width(number: Value, kind: &Type) -> Result<Value, RubricError> {
    let wider = match &number {
        Value::Int(small) if *kind == Type::Int && i32::try_from(*small).is_err() => "long",
        Value::BigInt(_) if *kind != Type::BigInt => "bigint",
        _ => return Ok(number),
    };
    let cause = format!("{} does not fit `{kind}`", PlainNotation.value(&number));
    Err(RubricError::new(cause, format!("declare it as `{wider}`")))
}

fn read_char(text: &str) -> Result<Value, RubricError> {
    match text.parse() {
        Ok(c) => Ok(Value::Char(c)),
        Err(_) => Err(format!("{text:?} is not one character").into()),
    }
}

fn read_tuple(items: &[Toml], kinds: &[Type]) -> Result<Value, RubricError> {
    let mut values = Vec::new();
    for (item, kind) in items.iter().zip(kinds) {
        values.push(read_value(item, kind)?);
    }
    Ok(Value::Tuple(values))
}

fn read_set(items: &[Toml], kind: &Type) -> Result<Value, RubricError> {
    check_distinct(items.iter())?;
    Ok(Value::Set(read_each(items, kind)?))
}

fn read_map(pairs: &[Toml], key_type: &Type, item_type: &Type) -> Result<Value, RubricError> {
    check_distinct(pairs.iter().filter_map(|pair| pair.get(0)))?;
    let mut entries = Vec::new();
    for pair in pairs {
        let Some([key, item]) = pair.as_array().map(Vec::as_slice) else {
            let help = "write { map = [[key, value]] }";
            return Err(RubricError::new(format!("{pair} is not a pair"), help));
        };
        entries.push((read_value(key, key_type)?, read_value(item, item_type)?));
    }
    Ok(Value::Map(entries))
}

fn check_distinct<'a>(items: impl Iterator<Item = &'a Toml>) -> Result<(), RubricError> {
    let mut seen = BTreeSet::new();
    for item in items {
        if !seen.insert(item.to_string()) {
            return Err(format!("{item} is there twice").into());
        }
    }
    Ok(())
}

fn table_as_pairs(table: &toml::Table, key_type: &Type) -> Vec<Toml> {
    let mut pairs = Vec::new();
    for (key, item) in table {
        pairs.push(Toml::Array(vec![read_key(key, key_type), item.clone()]));
    }
    pairs
}

/// A table's keys are always text, even the `-1` of `{ -1 = true }`.
fn read_key(key: &str, kind: &Type) -> Toml {
    if matches!(kind, Type::Int | Type::Long | Type::BigInt | Type::Float | Type::Bool)
        && let Ok(value) = key.parse()
    {
        return value;
    }
    Toml::String(key.to_owned())
}

fn does_not_fit(written: &Toml, kind: &Type) -> RubricError {
    if *kind == Type::Void {
        return RubricError::new("the function returns nothing", "give it a result: `-> int`");
    }
    let help = match tag_of(written) {
        Some("null") => format!("`{kind}?` admits {{ null = true }}"),
        Some(tag) if PATTERN_TAGS.contains(&tag) => {
            format!("`{tag}` can stand only for a result, or an item of one")
        }
        Some(tag) if !VALUE_TAGS.contains(&tag) => {
            return RubricError::unknown("tag", tag, &[&VALUE_TAGS[..], &PATTERN_TAGS].concat());
        }
        None if *kind == Type::Any => "write a map as { map = [[key, value]] }".to_owned(),
        _ => "change the value, or its type in `function`".to_owned(),
    };
    let shown = SafeText::block(&written.to_string(), LONGEST_SHOWN);
    RubricError::new(format!("{shown} does not fit `{kind}`"), help)
}
