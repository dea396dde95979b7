//! A rubric's types as C sees them, and the usual way to declare them.

use crate::value::{Signature, Type};

/// A scalar behind some pointers.
pub struct Shape<'a> {
    pub item: &'a Type,
    pub depth: usize,
    /// How many of the pointers come with a length. A string's does not.
    pub lengths: usize,
    /// Whether the innermost pointer is a string.
    pub is_text: bool,
}

impl<'a> Shape<'a> {
    pub fn of(kind: &'a Type) -> Option<Self> {
        match kind {
            Type::Bool | Type::Int | Type::Long | Type::Float | Type::Char => {
                Some(Self { item: kind, depth: 0, lengths: 0, is_text: false })
            }
            Type::String => Some(Self { item: &Type::Char, depth: 1, lengths: 0, is_text: true }),
            Type::Optional(inner) if **inner == Type::String => Self::of(inner),
            Type::List(item) => {
                let inner = Self::of(item).filter(|inner| inner.depth < 2)?;
                Some(Self { depth: inner.depth + 1, lengths: inner.lengths + 1, ..inner })
            }
            _ => None,
        }
    }
}

/// A type of the signature that has no form in C.
pub fn unsupported(signature: &Signature) -> Option<&Type> {
    for parameter in &signature.parameters {
        if Shape::of(&parameter.kind).is_none() {
            return Some(&parameter.kind);
        }
    }
    let is_scalar = |kind| Shape::of(kind).is_some_and(|shape| shape.depth == 0);
    let can_be_returned = match &signature.returns {
        Type::Void | Type::Any => true,
        Type::Tuple(parts) => parts.iter().all(is_scalar),
        kind => Shape::of(kind).is_some_and(|shape| shape.lengths < 2),
    };
    if can_be_returned { None } else { Some(&signature.returns) }
}

/// The usual way to write this signature in C.
pub fn prototype(signature: &Signature, name: &str) -> String {
    let mut parameters = Vec::new();
    for parameter in &signature.parameters {
        parameters.push(declaration(&parameter.kind, &parameter.name));
        let lengths: &[&str] = match Shape::of(&parameter.kind).map_or(0, |shape| shape.lengths) {
            0 => &[],
            1 => &["length"],
            _ => &["rows", "columns"],
        };
        for length in lengths {
            parameters.push(format!("int {}_{length}", parameter.name));
        }
    }
    match &signature.returns {
        Type::List(_) => parameters.push("int *result_length".to_owned()),
        Type::Tuple(parts) => {
            for (index, part) in parts.iter().enumerate() {
                parameters.push(declaration(part, &format!("*result_{}", index + 1)));
            }
        }
        _ => {}
    }
    format!("{}({})", declaration(&signature.returns, name), parameters.join(", "))
}

fn declaration(kind: &Type, name: &str) -> String {
    let (item, depth) = Shape::of(kind).map_or((kind, 0), |shape| (shape.item, shape.depth));
    let base = match item {
        Type::Long => "long long".to_owned(),
        Type::Float => "double".to_owned(),
        Type::Any => "int".to_owned(),
        Type::Tuple(_) => "void".to_owned(),
        other => other.to_string(),
    };
    format!("{base} {}{name}", "*".repeat(depth))
}
