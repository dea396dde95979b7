//! Writes a value as a case file would have it, with a tag only where its type leaves a doubt.

use super::read::read_value;
use crate::value::{Type, Value};
use toml_edit::{Array, InlineTable, Value as Toml};

/// The plainest TOML that reads back as this value, unless it does not fit the type.
pub fn write_value(value: &Value, kind: &Type) -> Option<Toml> {
    let written = spell(value, kind)?;
    // A reference may return text where an `int` is declared. Reading it back is what finds that.
    let parsed = written.to_string().parse().ok()?;
    read_value(&parsed, kind).ok()?;
    Some(written)
}

/// A string on one line. JSON's escapes are also TOML's.
pub fn quote(text: &str) -> Toml {
    match serde_json::Value::from(text).to_string().parse() {
        Ok(quoted) => quoted,
        // JSON leaves the delete character as it is, which TOML does not allow.
        Err(_) => Toml::from(text),
    }
}

/// The type only chooses among spellings here. Whether the value fits it is not checked.
fn spell(value: &Value, kind: &Type) -> Option<Toml> {
    if let Type::Optional(inner) = kind {
        return spell(value, inner);
    }
    match value {
        Value::Other(_) => None,
        Value::Null => Some(tagged("null", Toml::from(true))),
        Value::Bool(truth) => Some(Toml::from(*truth)),
        Value::Int(number) => Some(Toml::from(*number)),
        Value::BigInt(digits) => Some(tagged("int", quote(digits))),
        // TOML spells `NaN` in lower case.
        Value::Float(number) => format!("{number:?}").to_lowercase().parse().ok(),
        Value::Char(c) if *kind == Type::Any => Some(tagged("char", quote(&c.to_string()))),
        Value::Char(c) => Some(quote(&c.to_string())),
        Value::String(text) => Some(quote(text)),
        Value::Symbol(name) => Some(tagged("symbol", quote(name))),
        Value::List(items) => match kind {
            Type::List(item) if **item == Type::Char => spell_as_text(items, kind),
            Type::List(item) => spell_each(items, item),
            // A language with no tuples returns a list for one.
            Type::Tuple(kinds) if kinds.len() == items.len() => spell_tuple(items, kinds),
            _ => spell_each(items, &Type::Any),
        },
        Value::Tuple(items) => match kind {
            Type::Tuple(kinds) if kinds.len() == items.len() => spell_tuple(items, kinds),
            _ => Some(tagged("tuple", spell_each(items, &Type::Any)?)),
        },
        Value::Set(items) => match kind {
            Type::Set(item) => spell_each(items, item),
            _ => Some(tagged("set", spell_each(items, &Type::Any)?)),
        },
        Value::Map(pairs) => match kind {
            Type::Map(key, item) => spell_map(pairs, key, item),
            _ => spell_map(pairs, &Type::Any, &Type::Any),
        },
    }
}

fn tagged(tag: &str, content: Toml) -> Toml {
    let mut table = InlineTable::new();
    table.insert(tag, content);
    Toml::from(table)
}

fn spell_each(items: &[Value], kind: &Type) -> Option<Toml> {
    items.iter().map(|item| spell(item, kind)).collect()
}

/// A `char[]` as one string. A language with no characters gives strings of one letter.
fn spell_as_text(letters: &[Value], kind: &Type) -> Option<Toml> {
    let mut text = String::new();
    for letter in letters {
        text.push(spell(letter, kind)?.as_str()?.parse().ok()?);
    }
    Some(quote(&text))
}

fn spell_tuple(items: &[Value], kinds: &[Type]) -> Option<Toml> {
    items.iter().zip(kinds).map(|(item, kind)| spell(item, kind)).collect()
}

fn spell_map(pairs: &[(Value, Value)], key_type: &Type, item_type: &Type) -> Option<Toml> {
    let mut written = Vec::new();
    for (key, item) in pairs {
        written.push(Array::from_iter([spell(key, key_type)?, spell(item, item_type)?]));
    }
    Some(tagged("map", Toml::from_iter(written)))
}
