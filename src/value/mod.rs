//! Values and types that mean the same in every language.

mod notation;
mod wire;

pub use notation::Notation;

use serde::Serialize;
use std::fmt::{self, Display};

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

/// A type in a rubric's `function`. It is sent to drivers as the text that `Display` gives.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Type {
    Void,
    Any,
    Bool,
    Int,
    Long,
    BigInt,
    Float,
    Char,
    String,
    List(Box<Type>),
    Set(Box<Type>),
    Map(Box<Type>, Box<Type>),
    Tuple(Vec<Type>),
    Optional(Box<Type>),
}

impl Display for Type {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Void => f.write_str("void"),
            Self::Any => f.write_str("any"),
            Self::Bool => f.write_str("bool"),
            Self::Int => f.write_str("int"),
            Self::Long => f.write_str("long"),
            Self::BigInt => f.write_str("bigint"),
            Self::Float => f.write_str("float"),
            Self::Char => f.write_str("char"),
            Self::String => f.write_str("string"),
            Self::List(item) => write!(f, "{item}[]"),
            Self::Set(item) => write!(f, "set<{item}>"),
            Self::Map(key, value) => write!(f, "map<{key}, {value}>"),
            Self::Tuple(items) => {
                write!(f, "({})", items.iter().map(Self::to_string).collect::<Vec<_>>().join(", "))
            }
            Self::Optional(inner) => write!(f, "{inner}?"),
        }
    }
}

impl Serialize for Type {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}

/// `name(parameter: type, ...) -> type`, spelled as in the rubric.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
pub struct Signature {
    pub name: String,
    pub parameters: Vec<Parameter>,
    pub returns: Type,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
pub struct Parameter {
    pub name: String,
    pub kind: Type,
}
