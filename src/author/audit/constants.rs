//! What code would earn by giving one answer to every input.

use super::{Finding, mutants};
use crate::error::Result;
use crate::grade::{PassCount, grade_problem, share_of};
use crate::intake::Submission;
use crate::judge::{Matcher, output};
use crate::points::Points;
use crate::rubric::{Action, Case, Compare, ExpectedOutput, Group, Pattern, Problem, Step};
use crate::run::{Cache, Engine, Runner};
use crate::score;
use crate::text::SafeText;
use crate::value::{Notation, PlainNotation, Value};
use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

/// A yes-or-no function cannot do better than half.
const MOST_PERCENT: i64 = 60;
/// Only the commonest expected answers are tried.
const CANDIDATES: usize = 20;

/// What every call returns, and what every run of the program prints.
#[derive(Clone, Copy)]
struct Constant<'a> {
    value: Option<&'a Value>,
    output: Option<&'a ExpectedOutput>,
}

/// The scores are from the cases alone, before any rule deducts from them.
pub fn findings(engine: &Arc<Engine>, reference: &Submission) -> Result<Vec<Finding>> {
    let mut findings = Vec::new();
    for (index, problem) in engine.rubric.problems.iter().enumerate() {
        // A problem with one input has one answer, and rightly so.
        if cases(problem).map(Case::input_key).collect::<BTreeSet<_>>().len() < 2 {
            continue;
        }
        let best = if problem.groups().iter().all(is_direct) {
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

fn cases(problem: &Problem) -> impl Iterator<Item = &Case> {
    problem.groups().iter().flat_map(Group::cases).map(Arc::as_ref)
}

fn steps(problem: &Problem) -> impl Iterator<Item = &Step> {
    cases(problem).flat_map(|case| &case.steps)
}

/// Where other code stands between the answer and the case, only running it can tell.
fn best_run(
    engine: &Arc<Engine>,
    reference: &Submission,
    index: usize,
) -> Result<Option<(Points, Option<String>)>> {
    let mut scores = Vec::new();
    for constant in mutants::constants(&engine.rubric, &engine.locator.locate(reference), index) {
        let mut runner =
            Runner::new(engine, &constant.mutant.applied_to(reference), Cache::default());
        let groups = grade_problem(&mut runner, &engine.rubric.problems[index])?.result.groups;
        scores.push((
            groups.iter().filter_map(|group| group.score).sum(),
            Some(constant.answer.to_owned()),
        ));
    }
    Ok(scores.into_iter().max())
}

fn best_reckoned(problem: &Problem) -> Option<(Points, Option<String>)> {
    let values =
        commonest(steps(problem).filter_map(|step| step.expected.returns()).flat_map(examples));
    let outputs = commonest(steps(problem).filter_map(|step| step.expected.output.as_ref()));
    let constants = values
        .iter()
        .flat_map(|value| outputs.iter().map(|output| Constant { value: *value, output: *output }));
    let scored = constants.map(|constant| (earned(problem, constant), constant));
    let (score, best) = scored.rev().max_by_key(|(score, _)| *score)?;
    Some((score, best.value.map(|value| PlainNotation.value(value))))
}

/// Whether a case sees the student's own answer, and not what other code makes of it.
fn is_direct(group: &Group) -> bool {
    let mut steps = group.cases().iter().flat_map(|case| &case.steps);
    group.target.helpers.is_empty()
        && !matches!(group.comparison.output, Compare::Checker(_) | Compare::Regex)
        && !steps.any(|step| matches!(step.action, Action::Expression(_)))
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
    let (mut counts, mut shares) = (Vec::new(), Vec::new());
    for group in problem.groups() {
        let passed = group.cases().iter().filter(|case| passes(group, case, constant)).count();
        let own = PassCount { passed, cases: group.cases().len() };
        shares.push(share_of(group, own, &counts));
        counts.push(own);
    }
    score::points(&shares, Points::ZERO)
}

fn passes(group: &Group, case: &Case, constant: Constant) -> bool {
    case.varies.is_none()
        && case.steps.iter().all(|step| match &step.expected.output {
            Some(expected) => {
                constant.output.is_some_and(|printed| prints_right(group, expected, printed))
            }
            None => returns_right(group, step, constant.value),
        })
}

/// Such code leaves its arguments as they were.
fn returns_right(group: &Group, step: &Step, value: Option<&Value>) -> bool {
    let matcher = Matcher::plain(group.comparison.tolerance);
    let (Some(pattern), before) = (step.expected.returns(), step.action.arguments()) else {
        return false;
    };
    matcher.fits(pattern, value.unwrap_or(&Value::Other(String::new())))
        && step
            .expected
            .after
            .iter()
            .all(|after| matcher.equal(&after.value, &before[after.position]))
}

fn prints_right(group: &Group, expected: &ExpectedOutput, printed: &ExpectedOutput) -> bool {
    match (expected, printed) {
        (ExpectedOutput::Text(expected), ExpectedOutput::Text(printed)) => {
            output::matches(&group.comparison, expected, printed)
        }
        (ExpectedOutput::Transcript(expected), ExpectedOutput::Transcript(printed)) => {
            expected.len() == printed.len()
                && expected
                    .iter()
                    .zip(printed)
                    .all(|(a, b)| output::matches(&group.comparison, a, b))
        }
        _ => false,
    }
}
