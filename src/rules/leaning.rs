//! Tells a recursive helper that gives a function's answer from one that the function leans on.
//!
//! The calls are followed from the graded function to the recursion. The helper gives the answer
//! if every function on the way only hands its result on. What the helper computes plays no part.

use super::call_map::{CallMap, CallSite, MOST_CALLS};
use super::first_turn::RecursiveTurns;
use super::own_work::{self, OwnWork};
use crate::graph;
use crate::observation::Reentry;
use crate::results::Location;
use crate::syntax::{ScopeId, ScopeKind};
use std::collections::{BTreeMap, BTreeSet};

pub enum HelperRole<'a> {
    /// These of the re-entered functions have their results handed on.
    GivesAnswer(Vec<&'a Reentry>),
    /// `what` is such as "a for loop".
    IsLeanedOn {
        what: String,
        at: Location,
    },
    Unknown,
}

pub fn role_of<'a>(map: &CallMap, functions: &[&'a Reentry]) -> HelperRole<'a> {
    let homes: Vec<_> = functions.iter().map(|function| map.scopes_of(function)).collect();
    let recursive: BTreeSet<ScopeId> = homes.iter().flatten().copied().collect();
    let leading = map.with_callers(recursive.iter().copied(), |_| true);
    let turns = RecursiveTurns::of(map, &recursive);
    let work = own_work::by_scope(map, &recursive);
    let leaning = |id, own: &OwnWork| HelperRole::IsLeanedOn {
        what: own.what.clone(),
        at: map.place(id, own.line),
    };

    let mut otherwise = HelperRole::Unknown;
    let mut calls_left = MOST_CALLS;
    let handed_on = graph::reachable(map.roots.iter().copied(), |&id| {
        let mut next = Vec::new();
        let Some(own) = work.get(&id).filter(|_| is_readable(map, id)) else { return next };
        for site in last_calls(map, id, &leading).take(calls_left) {
            calls_left -= 1;
            match own_work::beside(map, id, site, &turns, own) {
                Some(found) => otherwise = leaning(id, found),
                None if !turns.is_search(site.to) && is_passed_on(map, id, site) => {
                    let what = "the call that repeats it".to_owned();
                    otherwise = HelperRole::IsLeanedOn { what, at: map.place(id, site.line) };
                }
                None => next.push(site.to),
            }
        }
        next
    });
    let mut solvers = Vec::new();
    for (function, home) in functions.iter().zip(&homes) {
        if home.iter().any(|id| handed_on.contains(id)) {
            solvers.push(*function);
        }
    }
    if !solvers.is_empty() {
        return HelperRole::GivesAnswer(solvers);
    }
    if map.roots.is_empty()
        || map.roots.iter().any(|id| leading.contains(id) || !is_readable(map, *id))
    {
        return otherwise;
    }
    // No call is seen to lead there, as to an initialiser, so all of the function may come after it.
    match map.roots.iter().find_map(|id| Some(leaning(*id, work.get(id)?.first()?))) {
        Some(role) => role,
        None => HelperRole::GivesAnswer(functions.to_vec()),
    }
}

/// A file's top level is taken as it was read, since any odd definition may have spoiled it.
fn is_readable(map: &CallMap, id: ScopeId) -> bool {
    id.is_file() || map.code.program.scope(id).broken.is_none()
}

/// The last call of each of `callees`. An earlier one may only have warmed a memo.
fn last_calls<'m>(
    map: &'m CallMap,
    from: ScopeId,
    callees: &BTreeSet<ScopeId>,
) -> impl Iterator<Item = &'m CallSite> {
    let mut last = BTreeMap::<_, &CallSite>::new();
    for site in map.calls[&from].iter().filter(|site| callees.contains(&site.to)) {
        let known = last.entry(site.to).or_insert(site);
        if site.span.end > known.span.end {
            *known = site;
        }
    }
    last.into_values()
}

/// Whether the call is left to another function, such as `map`, to make as often as it likes.
fn is_passed_on(map: &CallMap, from: ScopeId, site: &CallSite) -> bool {
    // A program may start itself on a thread, and a variable may hold a wrapped function.
    let is_kept = site.is_mention && map.code.program.scope(from).kind == ScopeKind::Value;
    !map.is_program && !is_kept && map.passed_to(from, site).is_some()
}
