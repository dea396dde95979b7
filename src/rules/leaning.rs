//! Tells a recursive helper that gives a function's answer from one that the function leans on.
//!
//! The calls are followed from the graded function to the recursion. The helper gives the answer
//! if every function on the way only hands its result on. What the helper computes plays no part.

use super::call_map::{CallMap, CallSite, MOST_CALLS, holds};
use crate::graph;
use crate::observation::Reentry;
use crate::results::Location;
use crate::syntax::{Landmark, LandmarkKind, NameUse, ScopeId, ScopeKind};
use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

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

/// Something that a function does for itself.
struct OwnWork {
    what: String,
    span: Range<usize>,
    line: u32,
    /// It is a formula in a loop.
    accumulates: bool,
}

pub fn role_of<'a>(map: &CallMap, functions: &[&'a Reentry]) -> HelperRole<'a> {
    let homes: Vec<_> = functions.iter().map(|function| map.scopes_of(function)).collect();
    let recursive: BTreeSet<ScopeId> = homes.iter().flatten().copied().collect();
    let leading = with_callers(map, recursive.iter().copied(), |_| true);
    let work = work_by_scope(map, &recursive);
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
            match work_beside(map, id, site, own) {
                Some(found) => otherwise = leaning(id, found),
                None if is_passed_on(map, id, site) => {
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
    id.is_file() || map.program.scope(id).broken.is_none()
}

/// The scopes, and those that lead to them by way of callers that count.
fn with_callers(
    map: &CallMap,
    scopes: impl Iterator<Item = ScopeId>,
    counts: impl Fn(&ScopeId) -> bool,
) -> BTreeSet<ScopeId> {
    let mut callers = BTreeMap::<_, Vec<_>>::new();
    for &from in map.calls.keys().filter(|id| counts(id)) {
        map.callees(from).for_each(|to| callers.entry(to).or_default().push(from));
    }
    graph::reachable(scopes, |id| callers.remove(id).unwrap_or_default())
}

/// For each scope that is not recursive: its loops, its formulas, and its calls of functions that
/// have either.
fn work_by_scope(map: &CallMap, recursive: &BTreeSet<ScopeId>) -> BTreeMap<ScopeId, Vec<OwnWork>> {
    let plain = map.calls.keys().filter(|id| !recursive.contains(id));
    let mut work: BTreeMap<_, _> = plain.map(|&id| (id, loops_and_formulas(map, id))).collect();
    let is_plain_function = |id: &ScopeId| {
        !recursive.contains(id) && map.program.scope(*id).kind == ScopeKind::Function
    };
    let busy = work.iter().filter(|(id, own)| is_plain_function(id) && !own.is_empty());
    let busy = with_callers(map, busy.map(|(id, _)| *id), is_plain_function);
    for (id, own) in &mut work {
        for site in map.calls[id].iter().filter(|site| busy.contains(&site.to)) {
            let what = format!("the call of {}", map.program.scope(site.to).name);
            own.push(OwnWork {
                what,
                span: site.span.clone(),
                line: site.line,
                accumulates: false,
            });
        }
    }
    work
}

fn loops_and_formulas(map: &CallMap, id: ScopeId) -> Vec<OwnWork> {
    let scope = map.program.scope(id);
    let starts = |wanted: &dyn Fn(&NameUse) -> bool| -> BTreeSet<usize> {
        scope.uses.iter().filter(|used| wanted(used)).map(|used| used.span.start).collect()
    };
    let has_any =
        |starts: &BTreeSet<usize>, span: &Range<usize>| starts.range(span.clone()).next().is_some();
    // A program's loop that reads or prints is there to serve one question after another.
    let console = starts(&|used| {
        let words = map.syntax.flow.console_words;
        map.is_program && used.path.last().is_some_and(|name| words.contains(&name.as_str()))
    });
    let mut work = Vec::new();
    for own in scope.loops.iter().filter(|own| !has_any(&console, &own.span)) {
        let (what, span) = (own.description.clone(), own.span.clone());
        work.push(OwnWork { what, span, line: own.line, accumulates: false });
    }

    let variables = starts(&|used| is_variable(map, id, used));
    let mut loops: Vec<_> = scope.loops.iter().map(|own| &own.span).collect();
    loops.sort_by_key(|span| span.start);
    let (mut loops, mut looping_to) = (loops.into_iter().peekable(), 0);
    for Landmark { kind, span, lines, parts } in map.landmarks_in(id) {
        while let Some(opened) = loops.next_if(|own| own.start <= span.start) {
            looping_to = looping_to.max(opened.end);
        }
        // Arithmetic with a constant only adjusts a result.
        if *kind == LandmarkKind::Arithmetic
            && parts.iter().filter(|part| has_any(&variables, part)).count() > 1
        {
            let (what, accumulates) = ("a formula".to_owned(), span.end <= looping_to);
            work.push(OwnWork { what, span: span.clone(), line: *lines.start(), accumulates });
        }
    }
    work
}

/// Whether a name stands for something that may differ from case to case.
fn is_variable(map: &CallMap, from: ScopeId, used: &NameUse) -> bool {
    let program = &map.program;
    let Some(name) = used.path.first() else { return false };
    // A program keeps its input at the top level, where a function has only constants.
    let varies_in = |id: ScopeId| map.is_program || program.scope(id).kind == ScopeKind::Function;
    let binds = |id: ScopeId| {
        let scope = program.scope(id);
        scope.locals.contains(name) && (scope.kind == ScopeKind::Value || varies_in(id))
    };
    if program.ancestors(from).any(binds) {
        return true;
    }
    let meaning = program.meaning(from, used);
    meaning.own.iter().chain(&meaning.holders).any(|&id| {
        program.scope(id).kind == ScopeKind::Value
            && name.contains(char::is_lowercase)
            && program.parent(id).is_some_and(varies_in)
    })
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

/// Work that is around the call or after it, or that built up a value before it on every turn of
/// a loop. Any other work before it only prepares the arguments.
fn work_beside<'w>(
    map: &CallMap,
    from: ScopeId,
    site: &CallSite,
    work: &'w [OwnWork],
) -> Option<&'w OwnWork> {
    let mut returning = None;
    // Where the branches start and end that the call has no part in.
    let (mut instead, mut optional) = (BTreeMap::new(), BTreeMap::new());
    for Landmark { kind, span, parts, .. } in map.landmarks_in(from) {
        match kind {
            LandmarkKind::Return if holds(span, &site.span) => returning = Some(span),
            LandmarkKind::Choice { .. } => {
                let is_own = |part: &&Range<usize>| holds(part, &site.span);
                let is_taken = parts.iter().any(|part| is_own(&part));
                for part in parts.iter().filter(|part| !is_own(part)) {
                    add_outermost(&mut optional, part);
                    if is_taken {
                        add_outermost(&mut instead, part);
                    }
                }
            }
            _ => {}
        }
    }
    work.iter().find(|own| {
        if own.span.end <= site.span.start {
            return own.accumulates && !is_within(&optional, &own.span);
        }
        !holds(&site.span, &own.span)
            && !is_within(&instead, &own.span)
            && returning.is_none_or(|statement| holds(statement, &own.span))
    })
}

/// Keeps the spans apart, given that each comes before those inside it.
fn add_outermost(spans: &mut BTreeMap<usize, usize>, span: &Range<usize>) {
    if !is_within(spans, span) {
        spans.insert(span.start, span.end);
    }
}

fn is_within(spans: &BTreeMap<usize, usize>, span: &Range<usize>) -> bool {
    spans.range(..=span.start).next_back().is_some_and(|(_, end)| span.end <= *end)
}

/// Whether the call is left to another function, such as `map`, to make as often as it likes.
fn is_passed_on(map: &CallMap, from: ScopeId, site: &CallSite) -> bool {
    let scope = map.program.scope(from);
    // A program may start itself on a thread, and a variable may hold a wrapped function.
    if map.is_program || (site.is_mention && scope.kind == ScopeKind::Value) {
        return false;
    }
    map.deferred_by(from, site).is_some_and(|passed| {
        scope
            .uses
            .iter()
            .any(|used| used.called && used.span != passed && holds(&used.span, &passed))
    })
}
