//! What code would earn by giving one answer to every input.

use super::{Finding, mutants};
use crate::error::Result;
use crate::grade::grade_problem;
use crate::intake::Submission;
use crate::judge::output;
use crate::judge::values::Matcher;
use crate::points::Points;
use crate::rubric::*;
use crate::run::{Cache, Engine, Session};
use crate::score::{self, Share};
use crate::text::SafeText;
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

/// The scores are from the cases alone, before any rule deducts from them.
pub fn findings(engine: &Engine, reference: &Submission) -> Result<Vec<Finding>> {
    let mut findings = Vec::new();
    for (index, problem) in engine.rubric.problems.iter().enumerate() {
        // A problem with one input has one answer, and rightly so.
        if checks(problem).map(Check::input_key).collect::<BTreeSet<_>>().len() < 2 {
            continue;
        }
        let best = if problem.groups.iter().all(is_direct) {
            best_reckoned(problem)
        } else {
            best_run(engine, reference, index)?
        };
        findings.extend(best.map(|(score, answer)| finding(problem, score, answer)));
    }
    Ok(findings)
}

fn finding(problem: &Problem, score: Points, answer: Option<String>) -> Finding {
    let is_sound = score.hundredths() * 100 <= problem.points.hundredths() * MOST_PERCENT;
    let answer =
        answer.map(|answer| format!(" ({})", SafeText::line(&answer, 40))).unwrap_or_default();
    let remark = if is_sound { "" } else { ". Add cases with other answers" };
    let Problem { id, points, .. } = problem;
    let text =
        format!("the best constant answer to {id}{answer} earns {score} of {points}{remark}");
    Finding { is_sound, text }
}

fn checks(problem: &Problem) -> impl Iterator<Item = &Check> {
    problem.groups.iter().flat_map(|group| &group.cases).map(|case| &case.check)
}

/// Where other code stands between the answer and the case, only running it can tell.
fn best_run(
    engine: &Engine,
    reference: &Submission,
    index: usize,
) -> Result<Option<(Points, Option<String>)>> {
    let mut scores = Vec::new();
    for (answer, mutant) in
        mutants::constants(&Session::new(engine, reference, Cache::default()), index)
    {
        let mut session = Session::new(engine, &mutant.applied_to(reference), Cache::default());
        let groups = grade_problem(&mut session, index)?.0.groups;
        scores.push((groups.iter().filter_map(|group| group.score).sum(), Some(answer)));
    }
    Ok(scores.into_iter().max())
}

fn best_reckoned(problem: &Problem) -> Option<(Points, Option<String>)> {
    let values = commonest(checks(problem).flat_map(|check| match check {
        Check::Call(CallCheck { expect: Expect::Returns(pattern), .. }) => examples(pattern),
        _ => Vec::new(),
    }));
    let outputs = commonest(checks(problem).filter_map(|check| match check {
        Check::Program(check) => Some(&check.output),
        Check::Call(_) => None,
    }));
    let constants = values
        .iter()
        .flat_map(|value| outputs.iter().map(|output| Constant { value: *value, output: *output }));
    let scored = constants.map(|constant| (earned(problem, constant), constant));
    let (score, best) = scored.rev().max_by_key(|(score, _)| *score)?;
    Some((score, best.value.map(|value| Notation::Plain.value(value))))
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
        let passing = group.cases.iter().filter(|case| passes(group, case, constant));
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
