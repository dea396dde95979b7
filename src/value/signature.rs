//! The types that a rubric gives a function, which each language maps to its own.

use serde::Serialize;
use std::fmt::{self, Display};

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
