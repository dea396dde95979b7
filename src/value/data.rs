//! A value that means the same in every language, and its JSON form, which drivers and the cache share.

use serde::de::value::SeqAccessDeserializer;
use serde::{Deserialize, Deserializer, Serialize, Serializer, de, ser::SerializeMap};
use std::fmt;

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

    /// About how many bytes of memory it takes.
    pub fn footprint(&self) -> usize {
        let content = match self {
            Self::Null | Self::Bool(_) | Self::Int(_) | Self::Float(_) | Self::Char(_) => 0,
            Self::BigInt(text) | Self::String(text) | Self::Symbol(text) | Self::Other(text) => {
                text.len()
            }
            Self::List(items) | Self::Tuple(items) | Self::Set(items) => {
                items.iter().map(Self::footprint).sum()
            }
            Self::Map(pairs) => pairs.iter().map(|(k, v)| k.footprint() + v.footprint()).sum(),
        };
        size_of::<Self>() + content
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
        input.deserialize_any(ValueVisitor)
    }
}

/// Builds a value as it is read, with no tree of JSON in between. Items pass through a boxed
/// slice, since a vector's spare room would multiply the size of many short lists.
struct ValueVisitor;

#[derive(Deserialize)]
#[serde(field_identifier, rename_all = "lowercase")]
enum JsonTag {
    Int,
    Float,
    Char,
    Symbol,
    Other,
    Tuple,
    Set,
    Map,
}

impl<'de> de::Visitor<'de> for ValueVisitor {
    type Value = Value;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("a value")
    }

    fn visit_unit<E>(self) -> Result<Value, E> {
        Ok(Value::Null)
    }

    fn visit_bool<E>(self, truth: bool) -> Result<Value, E> {
        Ok(Value::Bool(truth))
    }

    fn visit_i64<E>(self, number: i64) -> Result<Value, E> {
        Ok(Value::Int(number))
    }

    fn visit_u64<E>(self, number: u64) -> Result<Value, E> {
        Ok(number.try_into().map_or_else(|_| Value::BigInt(number.to_string()), Value::Int))
    }

    fn visit_str<E>(self, text: &str) -> Result<Value, E> {
        Ok(Value::String(text.to_owned()))
    }

    fn visit_seq<A: de::SeqAccess<'de>>(self, items: A) -> Result<Value, A::Error> {
        Ok(Value::List(Box::<[Value]>::deserialize(SeqAccessDeserializer::new(items))?.into()))
    }

    fn visit_map<A: de::MapAccess<'de>>(self, mut table: A) -> Result<Value, A::Error> {
        let not_a_value = || de::Error::custom("not a value");
        Ok(match table.next_key()?.ok_or_else(not_a_value)? {
            JsonTag::Int => {
                Value::from_digits(&table.next_value::<String>()?).ok_or_else(not_a_value)?
            }
            JsonTag::Float => {
                Value::Float(table.next_value::<String>()?.parse().map_err(|_| not_a_value())?)
            }
            JsonTag::Char => Value::Char(table.next_value()?),
            JsonTag::Symbol => Value::Symbol(table.next_value()?),
            JsonTag::Other => Value::Other(table.next_value()?),
            JsonTag::Tuple => Value::Tuple(table.next_value::<Box<[_]>>()?.into()),
            JsonTag::Set => Value::Set(table.next_value::<Box<[_]>>()?.into()),
            JsonTag::Map => Value::Map(table.next_value::<Box<[_]>>()?.into()),
        })
    }
}
