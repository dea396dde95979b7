//! Values and calls written as a student would type them, so that feedback can be pasted back.

use super::data::Value;

/// The defaults write as most languages do. A language gives only what it writes differently.
pub trait Notation: Sync {
    /// The value, if this language has a way of its own to write it.
    fn own_form(&self, value: &Value) -> Option<String>;

    fn call(&self, function: &str, arguments: &[Value]) -> String {
        format!("{function}({})", self.joined(arguments, ", "))
    }

    fn value(&self, value: &Value) -> String {
        if let Some(written) = self.own_form(value) {
            return written;
        }
        match value {
            Value::Null => "null".to_owned(),
            Value::Bool(truth) => truth.to_string(),
            Value::Int(number) => number.to_string(),
            Value::Float(number) => format!("{number:?}"),
            Value::Char(c) => format!("{c:?}"),
            Value::String(text) => format!("{text:?}"),
            Value::BigInt(text) | Value::Symbol(text) | Value::Other(text) => text.clone(),
            Value::List(items) => format!("[{}]", self.joined(items, ", ")),
            Value::Tuple(items) if items.len() == 1 => format!("({},)", self.value(&items[0])),
            Value::Tuple(items) => format!("({})", self.joined(items, ", ")),
            Value::Set(items) => format!("{{{}}}", self.joined(items, ", ")),
            Value::Map(pairs) => {
                let mut entries = Vec::new();
                for (key, value) in pairs {
                    entries.push(format!("{}: {}", self.value(key), self.value(value)));
                }
                format!("{{{}}}", entries.join(", "))
            }
        }
    }

    fn joined(&self, items: &[Value], separator: &str) -> String {
        items.iter().map(|item| self.value(item)).collect::<Vec<_>>().join(separator)
    }
}

/// `f([1, 2], true, null)`, which is also how messages to a rubric's author write values.
pub struct PlainNotation;

impl Notation for PlainNotation {
    /// Characters read best run together: `"T-F"`, not `['T', '-', 'F']`.
    fn own_form(&self, value: &Value) -> Option<String> {
        let Value::List(items) = value else { return None };
        let mut text = String::new();
        for item in items {
            let Value::Char(c) = item else { return None };
            text.push(*c);
        }
        if text.is_empty() { None } else { Some(format!("{text:?}")) }
    }
}
