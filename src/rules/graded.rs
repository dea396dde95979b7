//! Where in a student's code a group's cases come in.

use crate::rubric::Target;
use crate::syntax::{Program, ScopeId, ScopeKind};
use crate::text::fold;
use std::collections::BTreeSet;

/// The target's function or, where that is one of the instructor's, whatever the helpers name.
/// Empty for a target with no function.
pub fn definitions(program: &Program, target: &Target) -> Vec<ScopeId> {
    if target.function.is_none() {
        return Vec::new();
    }
    let own = own_definitions(program, target);
    if own.is_empty() { named_in(program, helper_texts(target)) } else { own }
}

pub fn helper_texts(target: &Target) -> impl Iterator<Item = &str> {
    target.helpers.iter().map(|helper| helper.text.as_str())
}

/// The student's definitions that some source text names.
pub fn named_in<'a>(program: &Program, texts: impl Iterator<Item = &'a str>) -> Vec<ScopeId> {
    let mut words = BTreeSet::new();
    for text in texts {
        words.extend(text.split(|c: char| !c.is_alphanumeric() && c != '_'));
        // Some languages allow almost any mark in a name.
        words.extend(text.split(|c: char| c.is_whitespace() || "()[]{}'\",;".contains(c)));
    }
    let is_named = |id: &ScopeId| words.contains(program.scope(*id).name.as_str());
    program.all().into_iter().filter(|id| is_outer(program, *id)).filter(is_named).collect()
}

/// The likeliest definition, in any language's spelling. There are several where overloads take as
/// many arguments.
fn own_definitions(program: &Program, target: &Target) -> Vec<ScopeId> {
    let Some(function) = &target.function else { return Vec::new() };
    let wanted = fold(&function.name);
    let modules: Vec<String> = target.modules.iter().map(|module| fold(module)).collect();
    let mut ranked = Vec::new();
    for id in program.all() {
        let scope = program.scope(id);
        if matches!(scope.kind, ScopeKind::Function | ScopeKind::Value)
            && fold(&scope.name) == wanted
            && is_outer(program, id)
        {
            let owner = program.parent(id).map(|up| fold(&program.scope(up).name));
            let rank = (
                id.file,
                scope.kind != ScopeKind::Function,
                scope.parent != Some(0),
                !owner.is_some_and(|owner| modules.contains(&owner)),
                scope.name != function.name,
                scope.arity.is_some_and(|takes| takes != function.parameters.len()),
            );
            ranked.push((rank, id));
        }
    }
    let best = ranked.iter().map(|(rank, _)| *rank).min();
    let mut chosen: Vec<ScopeId> =
        ranked.into_iter().filter(|(rank, _)| Some(*rank) == best).map(|(_, id)| id).collect();
    if chosen.windows(2).all(|pair| program.parent(pair[0]) == program.parent(pair[1])) {
        program.drop_replaced(&mut chosen);
    }
    chosen
}

fn is_outer(program: &Program, id: ScopeId) -> bool {
    program.parent(id).is_some_and(|up| program.scope(up).kind != ScopeKind::Function)
}
