//! Values and calls written the way a student's language writes them.

use super::Value;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Notation {
    /// `f([1, 2], true, null)`
    Plain,
    /// `f([1, 2], True, None)`
    Python,
    /// `(f (list 1 2) #true 'none)`
    Racket,
}

impl Notation {
    pub fn call(self, function: &str, arguments: &[Value]) -> String {
        match self {
            Self::Racket => self.form(function, arguments),
            _ => format!("{function}({})", self.joined(arguments)),
        }
    }

    pub fn value(self, value: &Value) -> String {
        match (self, value) {
            (_, Value::Int(number)) => number.to_string(),
            (_, Value::BigInt(text) | Value::Other(text)) => text.clone(),
            (_, Value::Float(number)) => format!("{number:?}"),
            (_, Value::String(text)) => format!("{text:?}"),
            (Self::Racket, Value::Null) => "(void)".to_owned(),
            (Self::Racket, Value::Bool(truth)) => format!("#{truth}"),
            (Self::Racket, Value::Char(' ')) => "#\\space".to_owned(),
            (Self::Racket, Value::Char('\n')) => "#\\newline".to_owned(),
            (Self::Racket, Value::Char(c)) => format!("#\\{c}"),
            (Self::Racket, Value::Symbol(name)) => format!("'{name}"),
            (Self::Racket, Value::List(items)) if items.is_empty() => "'()".to_owned(),
            (Self::Racket, Value::List(items)) => self.form("list", items),
            (Self::Racket, Value::Tuple(items)) => self.form("vector", items),
            (Self::Racket, Value::Set(items)) => self.form("set", items),
            (Self::Racket, Value::Map(pairs)) => {
                let flat: Vec<_> = pairs.iter().flat_map(|(k, v)| [k.clone(), v.clone()]).collect();
                self.form("hash", &flat)
            }
            (Self::Python, Value::Null) => "None".to_owned(),
            (Self::Python, Value::Bool(truth)) => if *truth { "True" } else { "False" }.to_owned(),
            (Self::Python, Value::Set(items)) if items.is_empty() => "set()".to_owned(),
            (_, Value::Null) => "null".to_owned(),
            (_, Value::Bool(truth)) => truth.to_string(),
            (_, Value::Char(c)) => format!("{c:?}"),
            (_, Value::Symbol(name)) => name.clone(),
            (_, Value::List(items)) => self.list(items),
            (_, Value::Tuple(items)) if items.len() == 1 => format!("({},)", self.joined(items)),
            (_, Value::Tuple(items)) => format!("({})", self.joined(items)),
            (_, Value::Set(items)) => format!("{{{}}}", self.joined(items)),
            (_, Value::Map(pairs)) => {
                let pairs =
                    pairs.iter().map(|(k, v)| format!("{}: {}", self.value(k), self.value(v)));
                format!("{{{}}}", pairs.collect::<Vec<_>>().join(", "))
            }
        }
    }

    /// Characters read best run together: `"T-F"`, not `['T', '-', 'F']`.
    fn list(self, items: &[Value]) -> String {
        let as_char = |item: &Value| if let Value::Char(c) = item { Some(*c) } else { None };
        match items.iter().map(as_char).collect::<Option<String>>() {
            Some(text) if self == Self::Plain && !text.is_empty() => format!("{text:?}"),
            _ => format!("[{}]", self.joined(items)),
        }
    }

    fn joined(self, items: &[Value]) -> String {
        items.iter().map(|item| self.value(item)).collect::<Vec<_>>().join(", ")
    }

    fn form(self, head: &str, items: &[Value]) -> String {
        let rest: String = items.iter().map(|item| format!(" {}", self.value(item))).collect();
        format!("({head}{rest})")
    }
}
