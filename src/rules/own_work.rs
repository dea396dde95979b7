//! The loops and formulas of code that is not recursive, and whether they bear on one of its calls.

use super::call_map::{CallMap, CallSite, holds};
use super::first_turn::RecursiveTurns;
use crate::syntax::{Landmark, LandmarkKind, NameUse, ScopeId, ScopeKind};
use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

/// The libraries' functions that stand for a loop with a running result.
const FOLDS: [&str; 4] = ["fold", "foldl", "foldr", "reduce"];

/// Something that a function does for itself.
pub struct OwnWork {
    /// Such as "a for loop".
    pub what: String,
    pub line: u32,
    span: Range<usize>,
    kind: WorkKind,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum WorkKind {
    Loop,
    FormulaInLoop,
    Fold,
    Other,
}

/// For each scope that is not recursive: its loops, its formulas, and its calls of functions that
/// have either.
pub fn by_scope(map: &CallMap, recursive: &BTreeSet<ScopeId>) -> BTreeMap<ScopeId, Vec<OwnWork>> {
    let plain = map.calls.keys().filter(|id| !recursive.contains(id));
    let mut work: BTreeMap<_, _> = plain.map(|&id| (id, loops_and_formulas(map, id))).collect();
    let is_plain_function = |id: &ScopeId| {
        !recursive.contains(id) && map.code.program.scope(*id).kind == ScopeKind::Function
    };
    let leading_to = |is_wanted: fn(&OwnWork) -> bool| {
        let having =
            work.iter().filter(|(id, own)| is_plain_function(id) && own.iter().any(is_wanted));
        map.with_callers(having.map(|(id, _)| *id), is_plain_function)
    };
    let busy = leading_to(|_| true);
    let calculating = leading_to(|own| own.kind == WorkKind::FormulaInLoop);
    for (id, own) in &mut work {
        for site in map.calls[id].iter().filter(|site| busy.contains(&site.to)) {
            let calculates = calculating.contains(&site.to) && !site.is_mention;
            let kind = if calculates { WorkKind::FormulaInLoop } else { WorkKind::Other };
            let what = format!("the call of {}", map.code.program.scope(site.to).name);
            own.push(OwnWork { what, span: site.span.clone(), line: site.line, kind });
        }
    }
    work
}

fn loops_and_formulas(map: &CallMap, id: ScopeId) -> Vec<OwnWork> {
    let scope = map.code.program.scope(id);
    let starts = |wanted: &dyn Fn(&NameUse) -> bool| -> BTreeSet<usize> {
        scope.uses.iter().filter(|used| wanted(used)).map(|used| used.span.start).collect()
    };
    let has_any =
        |starts: &BTreeSet<usize>, span: &Range<usize>| starts.range(span.clone()).next().is_some();
    // A program's loop that reads or prints is there to serve one question after another.
    let console = starts(&|used| {
        let words = map.code.syntax.flow.console_words;
        map.is_program && used.path.last().is_some_and(|name| words.contains(&name.as_str()))
    });
    let (mut work, mut loops) = (Vec::new(), Vec::new());
    for own in scope.loops.iter().filter(|own| !has_any(&console, &own.span)) {
        loops.push(&own.span);
        let (what, span) = (own.description.clone(), own.span.clone());
        work.push(OwnWork { what, span, line: own.line, kind: WorkKind::Loop });
    }
    for used in scope.uses.iter().filter(|used| used.called) {
        if let Some(name) = used.path.last().filter(|name| FOLDS.contains(&name.as_str()))
            && map.code.program.meaning(id, used).own.is_empty()
        {
            let (what, span) = (format!("the call of {name}"), used.span.clone());
            work.push(OwnWork { what, span, line: used.line, kind: WorkKind::Fold });
        }
    }

    let variables = starts(&|used| is_variable(map, id, used));
    loops.sort_by_key(|span| span.start);
    let (mut loops, mut looping_to) = (loops.into_iter().peekable(), 0);
    for Landmark { kind, span, lines, parts, divides } in map.landmarks_in(id) {
        while let Some(opened) = loops.next_if(|own| own.start <= span.start) {
            looping_to = looping_to.max(opened.end);
        }
        let is_in_loop = span.end <= looping_to;
        // Arithmetic with a constant only adjusts a result, unless a loop takes a number apart by it.
        let least = if is_in_loop && *divides { 1 } else { 2 };
        if *kind == LandmarkKind::Arithmetic
            && parts.iter().filter(|part| has_any(&variables, part)).count() >= least
        {
            let what = "a formula".to_owned();
            let kind = if is_in_loop { WorkKind::FormulaInLoop } else { WorkKind::Other };
            work.push(OwnWork { what, span: span.clone(), line: *lines.start(), kind });
        }
    }
    work
}

/// Whether a name stands for something that may differ from case to case.
fn is_variable(map: &CallMap, from: ScopeId, used: &NameUse) -> bool {
    let program = &map.code.program;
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
///
/// A recursion's first turn counts as a part of the call, and any formula may prepare a search.
pub fn beside<'w>(
    map: &CallMap,
    from: ScopeId,
    site: &CallSite,
    turns: &RecursiveTurns,
    work: &'w [OwnWork],
) -> Option<&'w OwnWork> {
    let first_turn = turns.first_turn(map, from, site);
    let is_search = turns.is_search(site.to);
    let call = first_turn.as_ref().unwrap_or(&site.span);
    let landmarks = map.landmarks_in(from);
    let returns = landmarks.iter().filter(|own| own.kind == LandmarkKind::Return);
    let returns: BTreeMap<_, _> = returns.map(|own| (own.span.start, &own.span)).collect();
    let returning = returns.values().rfind(|statement| holds(statement, call));
    // Where the branches start and end that do not run when the call does.
    let mut instead = BTreeMap::new();
    for choice in landmarks.iter().filter(|own| matches!(own.kind, LandmarkKind::Choice { .. })) {
        let is_taken = choice.parts.iter().any(|part| holds(part, call));
        for part in choice.parts.iter().filter(|part| !holds(part, call)) {
            let leaves = part.end <= call.start && returns.range(part.clone()).next().is_some();
            if is_taken || leaves {
                add_outermost(&mut instead, part);
            }
        }
    }
    let next_return = returns.range(call.end..).next().map(|(_, statement)| *statement);
    let tidying = next_return
        .filter(|statement| returns.values().next_back() == Some(statement))
        .filter(|statement| returns_untouched(map, from, call, statement))
        .map(|statement| call.end..statement.start);
    let follows = |span: &Range<usize>| {
        !holds(call, span)
            && !is_within(&instead, span)
            && !tidying.as_ref().is_some_and(|between| holds(between, span))
            && returning.map_or(span.end > call.start, |statement| holds(statement, span))
    };
    let bypassing = if map.is_program {
        BTreeSet::new()
    } else {
        bypassing_uses(map, from, site.to, call, follows)
    };
    work.iter().filter(|own| own.span != *call && !is_within(&instead, &own.span)).find(|own| {
        if own.span.end > call.start && !holds(call, &own.span) {
            let gathers_turn = own.kind == WorkKind::Fold && is_search && first_turn.is_some();
            return !gathers_turn && follows(&own.span);
        }
        match own.kind {
            WorkKind::Loop => bypassing.range(own.span.clone()).next().is_some(),
            WorkKind::FormulaInLoop => !is_search,
            WorkKind::Fold | WorkKind::Other => false,
        }
    })
}

/// Whether `statement` returns just the variable that took the call's result, which nothing has
/// named since. What lies between, such as freeing a memo, cannot then change the answer.
fn returns_untouched(
    map: &CallMap,
    from: ScopeId,
    call: &Range<usize>,
    statement: &Range<usize>,
) -> bool {
    let scope = map.code.program.scope(from);
    let returned = map.text(from, statement.clone()).trim_start_matches("return");
    let name = returned.trim_end_matches(';').trim();
    let before = map.text(from, scope.span.start..call.start).trim_end();
    let is_boundary = |c: char| !c.is_alphanumeric() && c != '_';
    let assigned =
        before.strip_suffix('=').and_then(|left| left.trim_end().rsplit(is_boundary).next());
    scope.locals.contains(name)
        && assigned == Some(name)
        && !map.text(from, call.end..statement.start).split(is_boundary).any(|word| word == name)
}

/// Where variables are used that the callee never sees, and that are still wanted after the call.
fn bypassing_uses(
    map: &CallMap,
    from: ScopeId,
    callee: ScopeId,
    call: &Range<usize>,
    follows: impl Fn(&Range<usize>) -> bool,
) -> BTreeSet<usize> {
    let scope = map.code.program.scope(from);
    let locals = scope.uses.iter().filter_map(|used| {
        used.path.first().filter(|name| scope.locals.contains(*name)).map(|name| (name, &used.span))
    });
    let mut wanted: BTreeSet<_> =
        locals.clone().filter(|(_, span)| follows(span)).map(|(name, _)| name).collect();
    for (given, _) in locals.clone().filter(|(_, span)| holds(call, span)) {
        wanted.remove(given);
    }
    if map.code.program.parent(callee) == Some(from) {
        for shared in
            map.code.program.scope(callee).uses.iter().filter_map(|used| used.path.first())
        {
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
