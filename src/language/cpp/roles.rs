//! Says what each parameter of a function is for, where it has more than the rubric gives: the
//! lengths of arrays, and places for the result. Whether the types fit is left to the compiler.

use super::declarations::{CppFunction, CppResult};
use super::declarator::CppParameter;
use crate::text::fold;
use crate::value::{Signature, Type};
use lazy_regex::regex_is_match;
use std::cmp::Reverse;

/// Each array among the arguments multiplies their number.
const MOST_READINGS: usize = 2_000;
const MOST_PARAMETERS: usize = 256;

/// An index is that of the rubric's argument.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum CppRole {
    Argument(usize),
    /// Of the argument's rows (depth 1) or columns (2).
    Length {
        index: usize,
        depth: usize,
    },
    Output,
}

/// A role for each parameter that is to be given. The first `least` have no default.
pub fn assign(signature: &Signature, function: &CppFunction, least: usize) -> Option<Vec<CppRole>> {
    if least > MOST_PARAMETERS {
        return None;
    }
    let (mut readings, mut whole) = (vec![Vec::new()], Vec::new());
    for position in 0..=function.parameters.len().min(MOST_PARAMETERS) {
        let is_done =
            |roles: &&Vec<CppRole>| position >= least && is_whole(roles, signature, function);
        whole.extend(readings.iter().filter(is_done).cloned());
        let Some(parameter) = function.parameters.get(position) else { break };
        let longer = readings.iter().flat_map(|roles| {
            let next = next_roles(roles, signature, parameter, position < least);
            next.into_iter().map(|role| [&roles[..], &[role]].concat())
        });
        readings = longer.take(MOST_READINGS).collect();
    }
    whole.into_iter().min_by_key(|roles| Reverse(agreement(roles, signature, function)))
}

fn next_roles(
    roles: &[CppRole],
    signature: &Signature,
    parameter: &CppParameter,
    is_required: bool,
) -> Vec<CppRole> {
    let placed = count(roles, |role| matches!(role, CppRole::Argument(_)));
    let is_number = !parameter.is_pointer
        && regex_is_match!(r"^((un)?signed|short|long|int|(std::)?size_t|\s)+$", &parameter.kind);
    let mut next = Vec::new();
    match signature.parameters.get(placed) {
        Some(argument) if is_number && lengths_of(&argument.kind) > 0 => {}
        Some(_) => next.push(CppRole::Argument(placed)),
        None if (parameter.is_pointer || parameter.is_reference) && !parameter.is_const => {
            next.push(CppRole::Output);
        }
        None => {}
    }
    // One with a default is more likely where a recursion starts.
    if is_required && !parameter.is_pointer {
        for (index, argument) in signature.parameters.iter().enumerate().take(placed + 1) {
            let is_its =
                |role: &CppRole| matches!(role, CppRole::Length { index: of, .. } if *of == index);
            let depth = count(roles, is_its) + 1;
            next.extend(
                (depth <= lengths_of(&argument.kind)).then_some(CppRole::Length { index, depth }),
            );
        }
    }
    next
}

fn is_whole(roles: &[CppRole], signature: &Signature, function: &CppFunction) -> bool {
    let outputs = match (function.result, &signature.returns) {
        (_, Type::Void | Type::Any) => 0,
        (CppResult::Nothing, Type::Tuple(parts)) => parts.len(),
        (CppResult::Nothing, _) | (CppResult::Pointer, Type::List(_)) => 1,
        _ => 0,
    };
    let is_sound = |role: &CppRole| match role {
        CppRole::Length { index, .. } => {
            position_of(roles, *index).is_some_and(|at| function.parameters[at].is_pointer)
        }
        _ => true,
    };
    count(roles, |role| matches!(role, CppRole::Argument(_))) == signature.parameters.len()
        && count(roles, |role| *role == CppRole::Output) == outputs
        && roles.iter().all(is_sound)
}

/// How many arguments have the rubric's name, how many lengths are named like one, and how near
/// they follow their arrays. The first counts for most.
fn agreement(
    roles: &[CppRole],
    signature: &Signature,
    function: &CppFunction,
) -> (usize, usize, Reverse<usize>) {
    let (mut arguments, mut lengths, mut distance) = (0, 0, 0);
    for (at, (role, parameter)) in roles.iter().zip(&function.parameters).enumerate() {
        let name = fold(&parameter.name);
        match *role {
            CppRole::Argument(index) => {
                arguments += usize::from(name == fold(&signature.parameters[index].name));
            }
            CppRole::Length { index, .. } => {
                lengths += usize::from(regex_is_match!(r"^n\d?$|len|size|count|rows|col", &name));
                distance += at.abs_diff(position_of(roles, index).unwrap_or(0) + 1);
            }
            CppRole::Output => {}
        }
    }
    (arguments, lengths, Reverse(distance))
}

fn position_of(roles: &[CppRole], index: usize) -> Option<usize> {
    roles.iter().position(|role| *role == CppRole::Argument(index))
}

fn count(roles: &[CppRole], is_counted: impl Fn(&CppRole) -> bool) -> usize {
    roles.iter().filter(|role| is_counted(role)).count()
}

/// How many lengths may go with an argument.
fn lengths_of(kind: &Type) -> usize {
    match kind {
        Type::List(item) if matches!(**item, Type::List(_)) => 2,
        Type::List(_) | Type::String => 1,
        _ => 0,
    }
}
