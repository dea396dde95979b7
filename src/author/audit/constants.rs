//! What code would earn by giving one answer to every input.

use super::Finding;
use crate::judge::output;
use crate::judge::values::Matcher;
use crate::points::Points;
use crate::rubric::*;
use crate::score::{self, Share};
use crate::text::safe_line;
use crate::value::{Notation, Value};
use std::collections::{BTreeMap, BTreeSet};

/// A yes-or-no function cannot do better than half.
const MOST_PERCENT: i64 = 60;
/// Only the commonest expected answers are tried.
const CANDIDATES: usize = 20;

/// What every call returns, and what every run of the program prints.
#[derive(Clone, Copy)]
struct Constant<'a> {
    value: Option<&'a Value>,
    output: Option<&'a Output>,
}

/// The score is from the cases alone, before any rule deducts from it.
pub fn finding(problem: &Problem) -> Option<Finding> {
    let checks = || problem.groups.iter().flat_map(|group| &group.cases).map(|case| &case.check);
    // A problem with one input has one answer, and rightly so.
    if checks().map(Check::input_key).collect::<BTreeSet<_>>().len() < 2 {
        return None;
    }
    let tried = problem.groups.iter().filter(|group| is_direct(group));
    let most: Points = tried.map(|group| group.points).sum();
    if most == Points::ZERO {
        return None;
    }
    let values = commonest(checks().flat_map(|check| match check {
        Check::Call(CallCheck { expect: Expect::Returns(pattern), .. }) => examples(pattern),
        _ => Vec::new(),
    }));
    let outputs = commonest(checks().filter_map(|check| match check {
        Check::Program(check) => Some(&check.output),
        Check::Call(_) => None,
    }));
    let constants = values
        .iter()
        .flat_map(|value| outputs.iter().map(|output| Constant { value: *value, output: *output }));
    let scored = constants.map(|constant| (earned(problem, constant), constant));
    let (score, best) = scored.rev().max_by_key(|(score, _)| *score)?;
    let is_sound = score.hundredths() * 100 <= problem.points.hundredths() * MOST_PERCENT;
    let answer = best.value.map(|v| format!(" ({})", safe_line(&Notation::Plain.value(v), 40)));
    let remark = if is_sound { "" } else { ". Add cases with other answers" };
    let (id, answer) = (&problem.id, answer.unwrap_or_default());
    let text = format!(
        "the best constant answer to {id}{answer} earns {score} of {}{remark}",
        problem.points
    );
    Some(Finding { is_sound, text })
}

/// Whether a case sees the student's own answer, and not what other code makes of it.
fn is_direct(group: &Group) -> bool {
    let is_expression = |case: &Case| {
        matches!(&case.check, Check::Call(CallCheck { call: Call::Expression(_), .. }))
    };
    group.target.helpers.is_empty()
        && !matches!(group.compare, Compare::Checker(_) | Compare::Regex)
        && !group.cases.iter().any(is_expression)
}

fn examples(pattern: &Pattern) -> Vec<&Value> {
    match pattern {
        Pattern::Equal(value) => vec![value],
        Pattern::OneOf(options) => options.iter().flat_map(examples).collect(),
        _ => Vec::new(),
    }
}

/// Ends with `None`, which stands for an answer that no case expects.
fn commonest<'a, T: std::fmt::Debug>(items: impl Iterator<Item = &'a T>) -> Vec<Option<&'a T>> {
    let mut counts = BTreeMap::new();
    for item in items {
        counts.entry(format!("{item:?}")).or_insert((0, item)).0 += 1;
    }
    let mut counts: Vec<(usize, _)> = counts.into_values().collect();
    counts.sort_by_key(|(count, _)| std::cmp::Reverse(*count));
    counts.into_iter().take(CANDIDATES).map(|(_, item)| Some(item)).chain([None]).collect()
}

fn earned(problem: &Problem, constant: Constant) -> Points {
    let mut passed = Vec::new();
    let mut shares = Vec::new();
    for group in &problem.groups {
        let passing =
            group.cases.iter().filter(|case| is_direct(group) && passes(group, case, constant));
        let (count, out_of) = (passing.count(), group.cases.len());
        let is_unmet = group.needs.is_some_and(|needs| {
            passed[needs.group] * 100
                < problem.groups[needs.group].cases.len() * needs.percent as usize
        });
        let is_void = is_unmet || (group.all_or_nothing && count < out_of);
        shares.push(Share {
            points: group.points,
            earned: if is_void { 0 } else { count },
            out_of,
        });
        passed.push(count);
    }
    score::points(&shares, Points::ZERO)
}

fn passes(group: &Group, case: &Case, constant: Constant) -> bool {
    let matcher = Matcher { tolerance: group.tolerance, notation: Notation::Plain };
    let same = |a: &String, b: &String| output::matches(&group.compare, group.tolerance, a, b);
    match (&case.check, constant.output) {
        (
            Check::Call(CallCheck {
                call: Call::Arguments(before),
                expect: Expect::Returns(pattern),
                after,
                varies: None,
            }),
            _,
        ) => {
            matcher.fits(pattern, constant.value.unwrap_or(&Value::Other(String::new())))
                && after.iter().all(|(at, wanted)| matcher.equal(wanted, &before[*at]))
        }
        (Check::Program(check), Some(printed)) => match (&check.output, printed) {
            (Output::Text(expected), Output::Text(printed)) => same(expected, printed),
            (Output::Transcript(expected), Output::Transcript(printed)) => {
                expected.len() == printed.len()
                    && expected.iter().zip(printed).all(|(a, b)| same(a, b))
            }
            _ => false,
        },
        _ => false,
    }
}
