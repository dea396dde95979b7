//! The loops and formulas of code that is not recursive, and whether they bear on one of its calls.

use super::call_map::{CallMap, CallSite, holds};
use crate::syntax::{Landmark, LandmarkKind, NameUse, ScopeId, ScopeKind};
use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

/// Something that a function does for itself.
pub struct OwnWork {
    /// Such as "a for loop".
    pub what: String,
    pub line: u32,
    span: Range<usize>,
    kind: WorkKind,
}

#[derive(Clone, Copy)]
enum WorkKind {
    Loop,
    FormulaInLoop,
    Other,
}

/// For each scope that is not recursive: its loops, its formulas, and its calls of functions that
/// have either.
pub fn by_scope(map: &CallMap, recursive: &BTreeSet<ScopeId>) -> BTreeMap<ScopeId, Vec<OwnWork>> {
    let plain = map.calls.keys().filter(|id| !recursive.contains(id));
    let mut work: BTreeMap<_, _> = plain.map(|&id| (id, loops_and_formulas(map, id))).collect();
    let is_plain_function = |id: &ScopeId| {
        !recursive.contains(id) && map.program.scope(*id).kind == ScopeKind::Function
    };
    let busy = work.iter().filter(|(id, own)| is_plain_function(id) && !own.is_empty());
    let busy = map.with_callers(busy.map(|(id, _)| *id), is_plain_function);
    for (id, own) in &mut work {
        for site in map.calls[id].iter().filter(|site| busy.contains(&site.to)) {
            let what = format!("the call of {}", map.program.scope(site.to).name);
            own.push(OwnWork {
                what,
                span: site.span.clone(),
                line: site.line,
                kind: WorkKind::Other,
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
        work.push(OwnWork { what, span, line: own.line, kind: WorkKind::Loop });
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
            let what = "a formula".to_owned();
            let kind =
                if span.end <= looping_to { WorkKind::FormulaInLoop } else { WorkKind::Other };
            work.push(OwnWork { what, span: span.clone(), line: *lines.start(), kind });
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

/// Work that is around the call or after it. Work before it only prepares the arguments, unless it
/// applies a formula on every turn of a loop, or is a loop whose values pass the call by.
pub fn beside<'w>(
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
    let follows = |span: &Range<usize>| {
        !holds(&site.span, span)
            && !is_within(&instead, span)
            && returning.map_or(span.end > site.span.start, |statement| holds(statement, span))
    };
    let bypassing =
        if map.is_program { BTreeSet::new() } else { bypassing_uses(map, from, site, follows) };
    work.iter().find(|own| {
        if own.span.end > site.span.start {
            return follows(&own.span);
        }
        !is_within(&optional, &own.span)
            && match own.kind {
                WorkKind::Loop => bypassing.range(own.span.clone()).next().is_some(),
                WorkKind::FormulaInLoop => true,
                WorkKind::Other => false,
            }
    })
}

/// Where variables are used that the callee never sees, and that are still wanted after the call.
fn bypassing_uses(
    map: &CallMap,
    from: ScopeId,
    site: &CallSite,
    follows: impl Fn(&Range<usize>) -> bool,
) -> BTreeSet<usize> {
    let scope = map.program.scope(from);
    let locals = scope.uses.iter().filter_map(|used| {
        used.path.first().filter(|name| scope.locals.contains(*name)).map(|name| (name, &used.span))
    });
    let mut wanted: BTreeSet<_> =
        locals.clone().filter(|(_, span)| follows(span)).map(|(name, _)| name).collect();
    for (given, _) in locals.clone().filter(|(_, span)| holds(&site.span, span)) {
        wanted.remove(given);
    }
    if map.program.parent(site.to) == Some(from) {
        for shared in map.program.scope(site.to).uses.iter().filter_map(|used| used.path.first()) {
            wanted.remove(shared);
        }
    }
    locals.filter(|(name, _)| wanted.contains(name)).map(|(_, span)| span.start).collect()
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
