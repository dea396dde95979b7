//! Matches a rubric's signature to a C function's parameters. `docs/languages.md` has the rules.
//!
//! A reading gives a role to each parameter in turn. Several may fit, as when `find(xs, a, b)` has
//! its length in `a` or in `b`, and then the parameters' names decide.

use super::shape::Shape;
use super::types::{Declared, Scalar, ValueClass};
use crate::text::fold;
use crate::value::{Signature, Type};
use std::cmp::Reverse;

/// Each array among the arguments multiplies their number.
const MOST_READINGS: usize = 10_000;

/// What one of the C function's parameters is for. An index is that of the rubric's argument.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum ParameterRole {
    Argument {
        index: usize,
        class: ValueClass,
    },
    /// Of the argument's rows (depth 1) or columns (2).
    Length {
        index: usize,
        depth: usize,
    },
    /// A pointer to where the result, a part of it or its length is to be written.
    Output,
    /// How much the `Output` before it can hold.
    Capacity,
}

/// Where the result is found. A position is that of a parameter.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum ResultPlace {
    Nowhere,
    Returned {
        class: ValueClass,
    },
    /// `None` for the length means as far as the first zero.
    ReturnedArray {
        class: ValueClass,
        length_at: Option<usize>,
    },
    /// The function returns the length.
    WrittenArray {
        class: ValueClass,
        at: usize,
    },
    WrittenString {
        at: usize,
    },
    /// A tuple's parts, through the parameters from `at` on.
    WrittenParts {
        classes: Vec<ValueClass>,
        at: usize,
    },
}

pub struct Binding {
    /// One for each of the C function's parameters.
    pub roles: Vec<ParameterRole>,
    pub result: ResultPlace,
}

/// How well a reading agrees with the parameters' names. The first field counts for most.
#[derive(Default, PartialEq, Eq, PartialOrd, Ord)]
struct NameAgreement {
    arguments: usize,
    lengths: usize,
}

/// The reading that agrees best with the parameters' names, and of those the most usual one.
pub fn bind(signature: &Signature, parameters: &[Declared], result: &Declared) -> Option<Binding> {
    let mut bindings = Vec::new();
    for mut roles in argument_readings(signature, parameters) {
        let Some(place) = result_place(&signature.returns, result, parameters, roles.len()) else {
            continue;
        };
        if matches!(place, ResultPlace::WrittenString { .. }) {
            roles.push(ParameterRole::Output);
            roles.resize(parameters.len(), ParameterRole::Capacity);
        } else {
            roles.resize(parameters.len(), ParameterRole::Output);
        }
        bindings.push(Binding { roles, result: place });
    }
    // Of equals, `min_by_key` takes the first and `max_by_key` the last.
    bindings.into_iter().min_by_key(|binding| Reverse(agreement(signature, binding, parameters)))
}

/// The ways in which all the arguments can take up the first parameters, the most usual first.
fn argument_readings(signature: &Signature, parameters: &[Declared]) -> Vec<Vec<ParameterRole>> {
    let mut readings: Vec<Vec<ParameterRole>> = vec![Vec::new()];
    for index in 0..signature.parameters.len() {
        let mut longer = Vec::new();
        for roles in &readings {
            let remaining = parameters.get(roles.len()..).unwrap_or_default();
            for layout in layouts(signature, index, remaining) {
                longer.push([&roles[..], &layout[..]].concat());
            }
        }
        longer.truncate(MOST_READINGS);
        readings = longer;
    }
    let late: Vec<_> = readings.iter().map(|roles| with_late_lengths(roles, parameters)).collect();
    readings.extend(late);
    readings
}

/// The ways in which one argument and its lengths can take up the first remaining parameters.
fn layouts(signature: &Signature, index: usize, remaining: &[Declared]) -> Vec<Vec<ParameterRole>> {
    let Some(shape) = Shape::of(&signature.parameters[index].kind) else { return Vec::new() };
    // A length may be left out where a zero marks the end, or another parameter can give it.
    let ends_in_zero = shape.depth == 1 && *shape.item == Type::Char;
    let needs_length = shape.depth > 0 && !ends_in_zero && signature.parameters.len() == 1;
    let most_lengths = shape.lengths.max(usize::from(shape.is_text));
    let mut found = Vec::new();
    for lengths in (usize::from(needs_length)..=most_lengths).rev() {
        let Some(taken) = remaining.get(..=lengths) else { continue };
        // The array stands before its lengths, or after them.
        found.extend(layout(&shape, index, taken, 0));
        if lengths > 0 {
            found.extend(layout(&shape, index, taken, lengths));
        }
    }
    found
}

/// The roles of `taken`, if the argument is the one at `position` and the others are its lengths.
fn layout(
    shape: &Shape,
    index: usize,
    taken: &[Declared],
    position: usize,
) -> Option<Vec<ParameterRole>> {
    let mut roles = Vec::new();
    let mut depth = 0;
    for (at, declared) in taken.iter().enumerate() {
        if at == position {
            roles.push(ParameterRole::Argument { index, class: argument_class(shape, declared)? });
        } else if declared.is_integer_at(0) {
            depth += 1;
            roles.push(ParameterRole::Length { index, depth });
        } else {
            return None;
        }
    }
    Some(roles)
}

fn argument_class(shape: &Shape, declared: &Declared) -> Option<ValueClass> {
    let loses_fraction = *shape.item == Type::Float && declared.scalar != Scalar::Real;
    // One character may be an `int`, but text must be made of `char`.
    let spoils_text = *shape.item == Type::Char && shape.depth > 0 && !declared.is_made_of_chars();
    if declared.depth != shape.depth || loses_fraction || spoils_text {
        return None;
    }
    declared.class(shape.item)
}

/// Gives each array that has no length one after all the arguments, as in `find(xs, wanted, n)`.
fn with_late_lengths(roles: &[ParameterRole], parameters: &[Declared]) -> Vec<ParameterRole> {
    let mut longer = roles.to_vec();
    for (role, declared) in roles.iter().zip(parameters) {
        let ParameterRole::Argument { index, .. } = *role else { continue };
        let length = ParameterRole::Length { index, depth: 1 };
        let is_next_free = parameters.get(longer.len()).is_some_and(|next| next.is_integer_at(0));
        if declared.depth > 0 && !roles.contains(&length) && is_next_free {
            longer.push(length);
        }
    }
    longer
}

/// Where a result of this kind is found, if the parameters from `at` on all serve it.
fn result_place(
    kind: &Type,
    result: &Declared,
    parameters: &[Declared],
    at: usize,
) -> Option<ResultPlace> {
    let is_string = |declared: &Declared| declared.depth == 1 && declared.is_made_of_chars();
    Some(match (kind, parameters.get(at..)?) {
        (Type::Void, []) => ResultPlace::Nowhere,
        (Type::String | Type::Optional(_) | Type::Any, []) if is_string(result) => {
            ResultPlace::Returned { class: ValueClass::Text }
        }
        (Type::String, [output]) if is_string(output) => ResultPlace::WrittenString { at },
        (Type::String, [output, size]) if is_string(output) && size.is_integer_at(0) => {
            ResultPlace::WrittenString { at }
        }
        (Type::List(item), []) if **item == Type::Char && is_string(result) => {
            ResultPlace::ReturnedArray { class: ValueClass::Character, length_at: None }
        }
        (Type::List(item), [length]) if result.depth > 0 && length.is_integer_at(1) => {
            ResultPlace::ReturnedArray { class: pointee_class(result, item)?, length_at: Some(at) }
        }
        (Type::List(item), [output]) if result.is_integer_at(0) && output.row.is_none() => {
            ResultPlace::WrittenArray { class: pointee_class(output, item)?, at }
        }
        (Type::Tuple(parts), outputs) if parts.len() == outputs.len() => {
            let mut classes = Vec::new();
            for (output, part) in outputs.iter().zip(parts) {
                classes.push(pointee_class(output, part)?);
            }
            ResultPlace::WrittenParts { classes, at }
        }
        (_, []) if result.depth == 0 => ResultPlace::Returned { class: result.class(kind)? },
        _ => return None,
    })
}

/// The class of what a pointer leads to, if that can be an `item`.
fn pointee_class(pointer: &Declared, item: &Type) -> Option<ValueClass> {
    match (item, pointer.depth) {
        (Type::String, 2) if pointer.scalar == Scalar::Char => Some(ValueClass::Text),
        (Type::String, _) => None,
        (_, 1) => pointer.class(item),
        _ => None,
    }
}

fn agreement(signature: &Signature, binding: &Binding, parameters: &[Declared]) -> NameAgreement {
    let mut agreement = NameAgreement::default();
    for (role, declared) in binding.roles.iter().zip(parameters) {
        match *role {
            ParameterRole::Argument { index, .. } => {
                let is_alike = fold(&signature.parameters[index].name) == fold(&declared.name);
                agreement.arguments += usize::from(is_alike);
            }
            ParameterRole::Length { .. } => {
                agreement.lengths += usize::from(sounds_like_length(&declared.name));
            }
            ParameterRole::Output | ParameterRole::Capacity => {}
        }
    }
    agreement
}

fn sounds_like_length(name: &str) -> bool {
    let name = fold(name);
    let name = name.trim_end_matches(|c: char| c.is_ascii_digit());
    let words = ["len", "length", "size", "sz", "count", "cnt", "rows", "cols", "columns"];
    name == "n"
        || words.iter().any(|word| name.starts_with(word) || name.ends_with(word))
        // Such as `n_items` or `numWords`.
        || (name.starts_with('n') && name.ends_with('s'))
}
