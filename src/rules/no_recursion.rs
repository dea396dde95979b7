//! The rule `no-recursion`: no function may lead back to itself, directly or through others.

use super::finding::RuleFinding;
use super::forbidden::{self, Breaches, JudgedCode, ResolvedUse};
use crate::error::Result;
use crate::graph;
use crate::groups::ProblemRun;
use crate::rubric::Requirement;
use crate::run::Runner;
use crate::syntax::{ScopeId, ScopeKind};
use std::collections::BTreeMap;

pub fn check(required: &Requirement, run: &ProblemRun, runner: &mut Runner) -> Result<RuleFinding> {
    Ok(forbidden::check(required, run, runner, find))
}

#[derive(Clone, Copy)]
struct CallEdge {
    to: ScopeId,
    line: u32,
}

/// For each scope, the calls that it makes, in the order of the text.
type CallGraph = BTreeMap<ScopeId, Vec<CallEdge>>;

pub fn find(code: &JudgedCode, _names: &[String], breaches: &mut Breaches) {
    // A call through an overload, or a method of a value whose type is unknown, is only possible.
    let (mut certain, mut possible) = (CallGraph::new(), CallGraph::new());
    for resolved in code.uses() {
        let mut callees = own_callees(code, &resolved);
        let is_certain = callees.len() == 1;
        if resolved.used.called
            && !resolved.meaning.methods.is_empty()
            && !code.parsed.calls_base_or_library(resolved.from, resolved.used)
        {
            callees.extend(&resolved.meaning.methods);
        }
        callees.retain(|to| {
            code.scopes.contains(to) && code.program.scope(*to).kind != ScopeKind::Class
        });
        for to in callees {
            let edge = CallEdge { to, line: resolved.used.line };
            possible.entry(resolved.from).or_default().push(edge);
            if is_certain {
                certain.entry(resolved.from).or_default().push(edge);
            }
        }
    }
    let (certain, possible) = (first_ways_back(&certain), first_ways_back(&possible));
    for &id in &code.scopes {
        let scope = code.program.scope(id);
        if scope.kind != ScopeKind::Function {
            continue;
        }
        if let Some(&line) = certain.get(&id) {
            breaches.add(code.place(id, line), &format!("recursion in {}", scope.name));
        } else if let Some(&line) = possible.get(&id) {
            breaches.doubt(
                code.place(id, line),
                &format!("may or may not lead back to {}", scope.name),
            );
        }
    }
}

/// The student's own definitions that a use may run.
fn own_callees(code: &JudgedCode, resolved: &ResolvedUse) -> Vec<ScopeId> {
    let mut callees = resolved.meaning.own.clone();
    callees.retain(|id| code.program.scope(*id).kind == ScopeKind::Function);
    // Reading a variable does not run its initialiser again, but one that is called holds a function.
    if callees.is_empty() && resolved.used.called {
        callees.clone_from(&resolved.meaning.own);
    }
    // With no overloads, a name that is defined twice means its last definition in the same file.
    if callees.len() > 1 && !code.names.methods_are_apart {
        return Vec::from_iter(callees.into_iter().rfind(|id| id.file == resolved.from.file));
    }
    callees
}

/// For each scope that leads back to itself, the line of its first call that does.
fn first_ways_back(calls: &CallGraph) -> BTreeMap<ScopeId, u32> {
    let callees = |id| calls.get(&id).into_iter().flatten().map(|edge| edge.to);
    let groups = graph::circles(calls.keys().copied(), callees);
    let mut lines = BTreeMap::new();
    for (from, edges) in calls {
        let back = edges.iter().find(|edge| groups[&edge.to] == groups[from]);
        lines.extend(back.map(|edge| (*from, edge.line)));
    }
    lines
}
