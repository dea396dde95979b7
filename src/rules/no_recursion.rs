//! The rule `no-recursion`: no function may lead back to itself, directly or through others.

use super::finding::RuleFinding;
use super::forbidden::{self, Breaches, JudgedCode, ResolvedUse};
use crate::error::Result;
use crate::graph;
use crate::groups::ProblemRun;
use crate::rubric::Requirement;
use crate::run::Runner;
use crate::syntax::{ScopeId, ScopeKind};
use std::collections::{BTreeMap, BTreeSet};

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
        if resolved.used.called {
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
    for &id in &code.scopes {
        let scope = code.program.scope(id);
        if scope.kind != ScopeKind::Function {
            continue;
        }
        if let Some(line) = first_way_back(&certain, id) {
            breaches.add(code.place(id, line), &format!("recursion in {}", scope.name));
        } else if let Some(line) = first_way_back(&possible, id) {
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

/// The line in `start` of the first call that leads back to it.
fn first_way_back(calls: &CallGraph, start: ScopeId) -> Option<u32> {
    let mut explored = BTreeSet::new();
    for edge in calls.get(&start)? {
        // What an earlier call reached did not lead back, so it need not be followed again.
        let reached = graph::reachable([edge.to], |id| {
            let edges = if explored.insert(*id) { calls.get(id) } else { None };
            edges.into_iter().flatten().map(|edge| edge.to)
        });
        if reached.contains(&start) {
            return Some(edge.line);
        }
    }
    None
}
