//! `(f (list 1 2) #true 'none)`: values and calls as the teaching languages print them.

use crate::value::{Notation, Value};

pub struct RacketNotation;

impl Notation for RacketNotation {
    fn own_form(&self, value: &Value) -> Option<String> {
        Some(match value {
            Value::Null => "(void)".to_owned(),
            Value::Bool(truth) => format!("#{truth}"),
            Value::Char(' ') => "#\\space".to_owned(),
            Value::Char('\n') => "#\\newline".to_owned(),
            Value::Char(c) => format!("#\\{c}"),
            Value::Symbol(name) => format!("'{name}"),
            Value::List(items) if items.is_empty() => "'()".to_owned(),
            Value::List(items) => self.call("list", items),
            Value::Tuple(items) => self.call("vector", items),
            Value::Set(items) => self.call("set", items),
            Value::Map(pairs) => {
                let flat = pairs.iter().flat_map(|(key, value)| [key.clone(), value.clone()]);
                self.call("hash", &flat.collect::<Vec<_>>())
            }
            _ => return None,
        })
    }

    fn call(&self, function: &str, arguments: &[Value]) -> String {
        if arguments.is_empty() {
            return format!("({function})");
        }
        format!("({function} {})", self.joined(arguments, " "))
    }
}
