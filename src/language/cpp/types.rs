//! A rubric's types in C++.

use crate::value::{Signature, Type};

/// Which of C++'s numbers stand for the rubric's `long` and `float`.
#[derive(Clone, Copy)]
pub struct NumberNames {
    long: &'static str,
    real: &'static str,
}

/// The usual ones first.
pub const NUMBER_NAMES: [NumberNames; 2] = [
    NumberNames { long: "long long", real: "double" },
    NumberNames { long: "long", real: "float" },
];

/// As `runtime/forms.hpp` names it.
pub fn shape(kind: &Type) -> String {
    let name = match kind {
        Type::Void | Type::Any => "Anything".to_owned(),
        Type::Bool => "Truth".to_owned(),
        Type::Int | Type::Long | Type::BigInt => "Whole".to_owned(),
        Type::Float => "Real".to_owned(),
        Type::Char => "Letter".to_owned(),
        Type::String => "Text".to_owned(),
        Type::List(item) | Type::Set(item) => format!("ListOf<{}>", shape(item)),
        Type::Map(key, item) => format!("MapOf<{}, {}>", shape(key), shape(item)),
        Type::Tuple(parts) => format!("TupleOf<{}>", joined(parts, shape)),
        Type::Optional(inner) => format!("MaybeOf<{}>", shape(inner)),
    };
    format!("fairmark::{name}")
}

/// The type that a caller would most likely have.
pub fn natural(kind: &Type, numbers: NumberNames) -> String {
    let of = |inner: &Type| natural(inner, numbers);
    match kind {
        Type::Void | Type::Bool | Type::Int | Type::Char => kind.to_string(),
        Type::Any => "int".to_owned(),
        Type::Long | Type::BigInt => numbers.long.to_owned(),
        Type::Float => numbers.real.to_owned(),
        Type::String => "std::string".to_owned(),
        Type::List(item) => format!("std::vector<{}>", of(item)),
        Type::Set(item) => format!("std::set<{}>", of(item)),
        Type::Map(key, item) => format!("std::map<{}, {}>", of(key), of(item)),
        Type::Tuple(parts) if parts.len() == 2 => format!("std::pair<{}>", joined(parts, of)),
        Type::Tuple(parts) => format!("std::tuple<{}>", joined(parts, of)),
        Type::Optional(inner) => format!("std::optional<{}>", of(inner)),
    }
}

/// The same, for a parameter that is written as an array or a pointer.
pub fn natural_pointer(kind: &Type, numbers: NumberNames) -> String {
    match kind {
        Type::String => "char *".to_owned(),
        Type::List(item) if matches!(**item, Type::List(_)) => natural_pointer(item, numbers) + "*",
        Type::List(item) => format!("{} *", natural(item, numbers)),
        other => format!("{} *", natural(other, numbers)),
    }
}

/// Whether an argument of this type could be too large for any of C++'s.
pub fn has_big_integer(kind: &Type) -> bool {
    match kind {
        Type::BigInt => true,
        Type::List(inner) | Type::Set(inner) | Type::Optional(inner) => has_big_integer(inner),
        Type::Map(key, item) => has_big_integer(key) || has_big_integer(item),
        Type::Tuple(parts) => parts.iter().any(has_big_integer),
        _ => false,
    }
}

/// The usual way to write this signature.
pub fn prototype(signature: &Signature, name: &str) -> String {
    let of = |kind| natural(kind, NUMBER_NAMES[0]);
    let parameters = signature.parameters.iter().map(|it| format!("{} {}", of(&it.kind), it.name));
    format!("{} {name}({})", of(&signature.returns), parameters.collect::<Vec<_>>().join(", "))
}

fn joined(parts: &[Type], name: impl Fn(&Type) -> String) -> String {
    parts.iter().map(name).collect::<Vec<_>>().join(", ")
}
