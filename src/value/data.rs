//! A value that means the same in every language, and its JSON form, which drivers and the cache share.

use serde::{Deserialize, Deserializer, Serialize, Serializer, de, ser::SerializeMap};
use serde_json::Value as Json;

/// An argument or a result. Its JSON form is in `docs/drivers.md`.
#[derive(Debug, Clone, PartialEq)]
pub enum Value {
    Null,
    Bool(bool),
    Int(i64),
    /// The decimal digits of a whole number that does not fit `Int`.
    BigInt(String),
    Float(f64),
    Char(char),
    String(String),
    Symbol(String),
    List(Vec<Value>),
    Tuple(Vec<Value>),
    Set(Vec<Value>),
    Map(Vec<(Value, Value)>),
    /// Anything else, as the student's language prints it. It equals no expected value.
    Other(String),
}

impl Value {
    pub fn as_f64(&self) -> Option<f64> {
        match self {
            Self::Int(number) => Some(*number as f64),
            Self::BigInt(digits) => digits.parse().ok(),
            Self::Float(number) => Some(*number),
            _ => None,
        }
    }

    /// The whole number with these decimal digits, as `Int` where it fits.
    pub fn from_digits(text: &str) -> Option<Self> {
        if let Ok(number) = text.parse() {
            return Some(Self::Int(number));
        }
        let (sign, digits) = text.strip_prefix('-').map_or(("", text), |digits| ("-", digits));
        (!digits.is_empty() && digits.bytes().all(|byte| byte.is_ascii_digit()))
            .then(|| Self::BigInt(format!("{sign}{}", digits.trim_start_matches('0'))))
    }

    /// Orders failing inputs from simplest to most complex.
    pub fn size(&self) -> f64 {
        match self {
            Self::Null | Self::Bool(_) | Self::Char(_) => 1.0,
            Self::Int(_) | Self::BigInt(_) | Self::Float(_) => {
                1.0 + self.as_f64().map_or(0.0, |number| number.abs().ln_1p() / 10.0)
            }
            Self::String(text) | Self::Symbol(text) | Self::Other(text) => 1.0 + text.len() as f64,
            Self::List(items) | Self::Tuple(items) | Self::Set(items) => {
                1.0 + items.iter().map(Self::size).sum::<f64>()
            }
            Self::Map(pairs) => 1.0 + pairs.iter().map(|(k, v)| k.size() + v.size()).sum::<f64>(),
        }
    }
}

fn tagged<S: Serializer>(out: S, tag: &str, content: &impl Serialize) -> Result<S::Ok, S::Error> {
    let mut table = out.serialize_map(Some(1))?;
    table.serialize_entry(tag, content)?;
    table.end()
}

impl Serialize for Value {
    fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        match self {
            Self::Null => out.serialize_unit(),
            Self::Bool(truth) => out.serialize_bool(*truth),
            Self::Int(number) => out.serialize_i64(*number),
            Self::String(text) => out.serialize_str(text),
            Self::List(items) => items.serialize(out),
            Self::BigInt(digits) => tagged(out, "int", digits),
            Self::Float(number) => tagged(out, "float", &format!("{number:?}")),
            Self::Char(c) => tagged(out, "char", c),
            Self::Symbol(name) => tagged(out, "symbol", name),
            Self::Tuple(items) => tagged(out, "tuple", items),
            Self::Set(items) => tagged(out, "set", items),
            Self::Map(pairs) => tagged(out, "map", pairs),
            Self::Other(text) => tagged(out, "other", text),
        }
    }
}

impl<'de> Deserialize<'de> for Value {
    fn deserialize<D: Deserializer<'de>>(input: D) -> Result<Self, D::Error> {
        from_json(Json::deserialize(input)?).ok_or_else(|| de::Error::custom("not a value"))
    }
}

fn from_json(json: Json) -> Option<Value> {
    Some(match json {
        Json::Null => Value::Null,
        Json::Bool(truth) => Value::Bool(truth),
        Json::Number(number) => Value::from_digits(&number.to_string())?,
        Json::String(text) => Value::String(text),
        Json::Array(items) => Value::List(all_from_json(items)?),
        Json::Object(table) => {
            let (tag, content) = table.into_iter().next()?;
            match (tag.as_str(), content) {
                ("int", Json::String(digits)) => Value::from_digits(&digits)?,
                ("float", Json::String(text)) => Value::Float(text.parse().ok()?),
                ("char", Json::String(text)) => Value::Char(text.parse().ok()?),
                ("symbol", Json::String(name)) => Value::Symbol(name),
                ("other", Json::String(text)) => Value::Other(text),
                ("tuple", Json::Array(items)) => Value::Tuple(all_from_json(items)?),
                ("set", Json::Array(items)) => Value::Set(all_from_json(items)?),
                ("map", pairs) => Value::Map(serde_json::from_value(pairs).ok()?),
                _ => return None,
            }
        }
    })
}

fn all_from_json(items: Vec<Json>) -> Option<Vec<Value>> {
    items.into_iter().map(from_json).collect()
}
