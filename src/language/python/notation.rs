//! `f([1, 2], True, None)`: values as Python prints them.

use crate::value::{Notation, Value};

pub struct PythonNotation;

impl Notation for PythonNotation {
    fn own_form(&self, value: &Value) -> Option<String> {
        let written = match value {
            Value::Null => "None",
            Value::Bool(true) => "True",
            Value::Bool(false) => "False",
            Value::Set(items) if items.is_empty() => "set()",
            _ => return None,
        };
        Some(written.to_owned())
    }
}
