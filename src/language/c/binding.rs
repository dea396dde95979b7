//! Matches a rubric's signature to a C function's parameters. `docs/languages.md` has the rules.

use super::types::{Declared, Scalar};
use crate::text::fold;
use crate::value::{Signature, Type};

/// What one of the C function's parameters is for.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Role {
    Argument {
        index: usize,
        class: char,
    },
    /// Of the argument's rows (depth 1) or columns (2).
    Length {
        index: usize,
        depth: usize,
    },
    /// A pointer to where the result, a part of it or its length is to be written.
    Room,
    /// How much the `Room` before it can hold.
    Capacity,
}

/// Where the result is found. A position is that of a parameter.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Answer {
    Nothing,
    Returned {
        class: char,
    },
    /// `None` for the length means as far as the first zero.
    ReturnedArray {
        class: char,
        length: Option<usize>,
    },
    /// The function returns the length.
    WrittenArray {
        class: char,
        at: usize,
    },
    WrittenString {
        at: usize,
    },
    WrittenParts(Vec<(usize, char)>),
}

pub struct Binding {
    pub roles: Vec<Role>,
    pub answer: Answer,
}

/// A type as C sees it: a scalar behind some pointers, some of which come with a length.
struct Shape<'a> {
    item: &'a Type,
    depth: usize,
    lengths: usize,
    is_text: bool,
}

fn shape(kind: &Type) -> Option<Shape<'_>> {
    match kind {
        Type::Bool | Type::Int | Type::Long | Type::Float | Type::Char => {
            Some(Shape { item: kind, depth: 0, lengths: 0, is_text: false })
        }
        Type::String => Some(Shape { item: &Type::Char, depth: 1, lengths: 0, is_text: true }),
        Type::Optional(inner) if **inner == Type::String => shape(inner),
        Type::List(item) => {
            let inner = shape(item).filter(|inner| inner.depth < 2)?;
            Some(Shape { depth: inner.depth + 1, lengths: inner.lengths + 1, ..inner })
        }
        _ => None,
    }
}

/// A type of the signature that has no form in C.
pub fn unsupported(signature: &Signature) -> Option<&Type> {
    let returns_well = match &signature.returns {
        Type::Void | Type::Any => true,
        Type::Tuple(parts) => parts.iter().all(|part| shape(part).is_some_and(|s| s.depth == 0)),
        kind => shape(kind).is_some_and(|shape| shape.lengths < 2),
    };
    let mut kinds = signature.parameters.iter().map(|parameter| &parameter.kind);
    kinds.find(|kind| shape(kind).is_none()).or((!returns_well).then_some(&signature.returns))
}

/// The reading that agrees best with the parameters' names, then the one whose lengths are
/// named like lengths, and else the most usual one.
pub fn bind(signature: &Signature, parameters: &[Declared], result: &Declared) -> Option<Binding> {
    let mut readings = vec![Vec::new()];
    for index in 0..signature.parameters.len() {
        let extend = |roles: Vec<Role>| {
            let options =
                layouts(signature, index, parameters.get(roles.len()..).unwrap_or_default());
            options.into_iter().map(move |layout| [&roles[..], &layout[..]].concat())
        };
        readings = readings.into_iter().flat_map(extend).take(10_000).collect();
    }
    let late = readings.iter().filter_map(|roles| with_late_lengths(roles, parameters));
    readings.extend(late.collect::<Vec<_>>());
    let complete = |mut roles: Vec<Role>| {
        let (rest, answer) = answer(&signature.returns, result, parameters, roles.len())?;
        roles.extend(rest);
        Some(Binding { roles, answer })
    };
    let agreeing = |binding: &Binding| {
        let agrees = |(role, declared): &(&Role, &Declared)| {
            matches!(role, Role::Argument { index, .. }
                if fold(&signature.parameters[*index].name) == fold(&declared.name))
        };
        binding.roles.iter().zip(parameters).filter(agrees).count()
    };
    let named_lengths = |binding: &Binding| {
        let fits = |(role, declared): &(&Role, &Declared)| {
            matches!(role, Role::Length { .. }) && sounds_like_length(&declared.name)
        };
        binding.roles.iter().zip(parameters).filter(fits).count()
    };
    let merit = |binding: &Binding| std::cmp::Reverse((agreeing(binding), named_lengths(binding)));
    readings.into_iter().filter_map(complete).min_by_key(merit)
}

fn sounds_like_length(name: &str) -> bool {
    let name = fold(name);
    let name = name.trim_end_matches(|c: char| c.is_ascii_digit());
    let words = ["len", "length", "size", "sz", "count", "cnt", "rows", "cols", "columns"];
    name == "n"
        || words.iter().any(|word| name.starts_with(word) || name.ends_with(word))
        || (name.starts_with('n') && name.ends_with('s'))
}

/// Gives each array that has no length one after all the arguments, as in `find(xs, wanted, n)`.
fn with_late_lengths(roles: &[Role], parameters: &[Declared]) -> Option<Vec<Role>> {
    let lacks_length = |(role, declared): (&Role, &Declared)| match *role {
        Role::Argument { index, .. } if declared.depth > 0 => {
            Some(Role::Length { index, depth: 1 }).filter(|length| !roles.contains(length))
        }
        _ => None,
    };
    let free = parameters.get(roles.len()..)?.iter().take_while(|p| p.depth == 0 && p.is_whole());
    let late = roles.iter().zip(parameters).filter_map(lacks_length).take(free.count());
    Some(roles.iter().copied().chain(late).collect())
}

/// The ways in which one argument can take up the first of the remaining parameters.
fn layouts(signature: &Signature, index: usize, remaining: &[Declared]) -> Vec<Vec<Role>> {
    let Some(shape) = shape(&signature.parameters[index].kind) else { return Vec::new() };
    let holds = |declared: &Declared| {
        let loses_fraction = *shape.item == Type::Float && declared.scalar != Scalar::Real;
        let is_text =
            shape.item != &Type::Char || shape.depth == 0 || declared.base.contains("char");
        declared
            .class(shape.item)
            .filter(|_| declared.depth == shape.depth && !loses_fraction && is_text)
    };
    // A length may be left out where a zero marks the end, or another parameter can give it.
    let ends_in_zero = shape.depth == 1 && *shape.item == Type::Char;
    let fewest = usize::from(shape.depth > 0 && !ends_in_zero && signature.parameters.len() == 1);
    let mut found = Vec::new();
    for count in (fewest..=shape.lengths.max(usize::from(shape.is_text))).rev() {
        for position in if count == 0 { vec![0] } else { vec![0, count] } {
            let Some(taken) = remaining.get(..=count) else { continue };
            let mut roles: Vec<_> =
                (1..=count).map(|depth| Role::Length { index, depth }).collect();
            let mut lengths = taken.iter().enumerate().filter(|(at, _)| *at != position);
            if let Some(class) = holds(&taken[position])
                && lengths.all(|(_, length)| length.depth == 0 && length.is_whole())
            {
                roles.insert(position, Role::Argument { index, class });
                found.push(roles);
            }
        }
    }
    found
}

/// The roles of the parameters from `at` on, which can only serve the result.
fn answer(
    kind: &Type,
    result: &Declared,
    parameters: &[Declared],
    at: usize,
) -> Option<(Vec<Role>, Answer)> {
    let rest = parameters.get(at..)?;
    let is_string = |declared: &Declared| declared.depth == 1 && declared.base.contains("char");
    let is_count = |declared: &Declared, depth| declared.depth == depth && declared.is_whole();
    let items = |declared: &Declared, item: &Type| match item {
        Type::String => (declared.depth == 2 && declared.scalar == Scalar::Char).then_some('s'),
        _ => declared.class(item).filter(|_| declared.depth == 1),
    };
    let answer = match (kind, rest) {
        (Type::Void, []) => Answer::Nothing,
        (Type::String | Type::Optional(_) | Type::Any, []) if is_string(result) => {
            Answer::Returned { class: 's' }
        }
        (Type::String, [room]) if is_string(room) => Answer::WrittenString { at },
        (Type::String, [room, size]) if is_string(room) && is_count(size, 0) => {
            return Some((vec![Role::Room, Role::Capacity], Answer::WrittenString { at }));
        }
        (Type::List(item), []) if **item == Type::Char && is_string(result) => {
            Answer::ReturnedArray { class: 'c', length: None }
        }
        (Type::List(item), [length]) if result.depth > 0 && is_count(length, 1) => {
            Answer::ReturnedArray { class: items(result, item)?, length: Some(at) }
        }
        (Type::List(item), [room]) if is_count(result, 0) && room.row.is_none() => {
            Answer::WrittenArray { class: items(room, item)?, at }
        }
        (Type::Tuple(parts), _) if parts.len() == rest.len() => {
            let classes = rest.iter().zip(parts).map(|(room, part)| items(room, part));
            let placed = classes.zip(at..).map(|(class, position)| Some((position, class?)));
            Answer::WrittenParts(placed.collect::<Option<_>>()?)
        }
        (_, []) if result.depth == 0 => Answer::Returned { class: result.class(kind)? },
        _ => return None,
    };
    Some((vec![Role::Room; rest.len()], answer))
}

/// The usual way to write this signature in C.
pub fn prototype(signature: &Signature, name: &str) -> String {
    let declare = |kind: &Type, extra_stars: usize, name: &str| {
        let (item, depth) = shape(kind).map_or((kind, 0), |shape| (shape.item, shape.depth));
        let base = match item {
            Type::Long => "long long".to_owned(),
            Type::Float => "double".to_owned(),
            Type::Any => "int".to_owned(),
            Type::Tuple(_) => "void".to_owned(),
            other => other.to_string(),
        };
        format!("{base} {}{name}", "*".repeat(depth + extra_stars))
    };
    let mut parameters = Vec::new();
    for parameter in &signature.parameters {
        parameters.push(declare(&parameter.kind, 0, &parameter.name));
        let lengths: &[&str] = match shape(&parameter.kind).map_or(0, |shape| shape.lengths) {
            0 => &[],
            1 => &["length"],
            _ => &["rows", "columns"],
        };
        parameters.extend(lengths.iter().map(|length| format!("int {}_{length}", parameter.name)));
    }
    match &signature.returns {
        Type::List(_) => parameters.push("int *result_length".to_owned()),
        Type::Tuple(parts) => {
            let part = |(kind, number)| declare(kind, 1, &format!("result_{number}"));
            parameters.extend(parts.iter().zip(1..).map(part));
        }
        _ => {}
    }
    format!("{}({})", declare(&signature.returns, 0, name), parameters.join(", "))
}
