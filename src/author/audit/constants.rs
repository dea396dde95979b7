//! What code would earn by giving one answer to every input.
//!
//! For most problems this follows from the cases alone, so hundreds of answers can be tried without
//! running anything. Where other code stands between the answer and the case, a few are really run.

use super::constant_answer::{ConstantAnswer, ConstantProduce, expected_results};
use super::finding::AuditFinding;
use super::mutants;
use crate::error::Result;
use crate::grade::{PassCount, grade_problem, share_of};
use crate::intake::Submission;
use crate::points::Points;
use crate::rubric::{Action, Compare, Group, Pattern, Problem};
use crate::run::{Cache, Engine, Runner};
use crate::score;
use crate::text::SafeText;
use crate::value::{Notation, PlainNotation, Value};
use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};
use std::fmt::Debug;
use std::sync::Arc;

/// Above half, since one answer or the other earns at least that of a yes-or-no function.
const MOST_PERCENT: i64 = 60;
/// Only the commonest expected answers are tried.
const MOST_CANDIDATES: usize = 20;
const LONGEST_SHOWN: usize = 40;

#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct ConstantScore {
    /// From the cases alone, before any rule deducts from it.
    score: Points,
    /// The value, as it is shown.
    answer: Option<String>,
}

pub fn check(engine: &Arc<Engine>, reference: &Submission) -> Result<Vec<AuditFinding>> {
    let mut findings = Vec::new();
    let functions = mutants::function_names(&engine.rubric, &engine.locator.locate(reference));
    for (position, problem) in engine.rubric.problems.iter().enumerate() {
        // A problem with one input has one answer, and rightly so.
        if distinct_inputs(problem) < 2 && !problem.groups().iter().any(has_random_result) {
            continue;
        }
        let best = if problem.groups().iter().all(sees_answers_directly) {
            best_from_cases(problem, &functions)
        } else {
            best_by_running(engine, reference, position)?
        };
        if let Some(best) = best {
            findings.push(finding(problem, best));
        }
    }
    Ok(findings)
}

fn finding(problem: &Problem, ConstantScore { score, answer }: ConstantScore) -> AuditFinding {
    let passed = score.hundredths() * 100 <= problem.points.hundredths() * MOST_PERCENT;
    let mut text = format!("the best constant answer to {}", problem.id);
    if let Some(answer) = answer {
        text += &format!(" ({})", SafeText::line(&answer, LONGEST_SHOWN));
    }
    text += &format!(" earns {score} of {}", problem.points);
    if !passed {
        let is_random = problem.groups().iter().any(has_random_result);
        text += if is_random {
            ". Add cases with `draws` or `varies`"
        } else {
            ". Add cases with other answers"
        };
    }
    AuditFinding { passed, text }
}

fn distinct_inputs(problem: &Problem) -> usize {
    let mut inputs = BTreeSet::new();
    for group in problem.groups() {
        inputs.extend(group.cases().iter().map(|case| case.input_key()));
    }
    inputs.len()
}

/// Whether one call may give any of several results, by its seed.
fn has_random_result(group: &Group) -> bool {
    let mut cases = group.cases().iter().filter(|case| case.seeds.is_some());
    let is_several =
        |pattern: &Pattern| matches!(pattern, Pattern::Between(..) | Pattern::OneOf(_));
    cases.any(|case| case.steps.iter().flat_map(expected_results).any(is_several))
}

/// Whether a case sees the student's own answer, and not what other code makes of it.
fn sees_answers_directly(group: &Group) -> bool {
    group.target.helpers.is_empty()
        && !matches!(group.comparison.output, Compare::Checker(_) | Compare::Regex)
        && !group.steps().any(|step| matches!(step.action, Action::Expression(_) | Action::Test(_)))
}

fn best_by_running(
    engine: &Arc<Engine>,
    reference: &Submission,
    problem_position: usize,
) -> Result<Option<ConstantScore>> {
    let problem = &engine.rubric.problems[problem_position];
    let located = engine.locator.locate(reference);
    let mut scores = Vec::new();
    for constant in mutants::constants(&engine.rubric, &located, problem_position) {
        let mutated = constant.mutant.applied_to(reference);
        let mut runner = Runner::new(engine, &mutated, Cache::default());
        let groups = grade_problem(&mut runner, problem)?.result.groups;
        let score = groups.iter().filter_map(|group| group.score).sum();
        scores.push(ConstantScore { score, answer: Some(constant.answer.to_owned()) });
    }
    Ok(scores.into_iter().max())
}

/// Of answers that earn the same, the commonest is named.
fn best_from_cases(problem: &Problem, functions: &BTreeSet<String>) -> Option<ConstantScore> {
    let steps = || problem.groups().iter().flat_map(Group::steps);
    let mut values: Vec<&Value> =
        steps().flat_map(expected_results).flat_map(listed_values).collect();
    let random = problem.groups().iter().filter(|group| has_random_result(group));
    let random = random.flat_map(Group::steps).flat_map(expected_results);
    let bounds: Vec<Value> = random.filter_map(least_value).collect();
    values.extend(&bounds);
    let produce: Vec<_> = steps().flat_map(ConstantProduce::expected_by).collect();
    let produce = candidates(produce.iter().collect());
    let mut best: Option<ConstantScore> = None;
    for value in candidates(values) {
        for &produce in &produce {
            let score = points_earned(problem, ConstantAnswer { value, produce, functions });
            if best.as_ref().is_none_or(|best| score > best.score) {
                let answer = value.map(|value| PlainNotation.value(value));
                best = Some(ConstantScore { score, answer });
            }
        }
    }
    best
}

fn least_value(pattern: &Pattern) -> Option<Value> {
    if let Pattern::Between(least, _) = pattern { Some(Value::Float(*least)) } else { None }
}

fn listed_values(pattern: &Pattern) -> Vec<&Value> {
    match pattern {
        Pattern::Equal(value) => vec![value],
        Pattern::OneOf(options) => options.iter().flat_map(listed_values).collect(),
        Pattern::Anything | Pattern::Between(..) | Pattern::Items(_) => Vec::new(),
    }
}

/// The commonest of these answers first, and last `None`.
fn candidates<T: Debug>(expected: Vec<&T>) -> Vec<Option<&T>> {
    // Values hold floats, so they have no order of their own.
    let mut by_text: BTreeMap<String, Vec<&T>> = BTreeMap::new();
    for answer in expected {
        by_text.entry(format!("{answer:?}")).or_default().push(answer);
    }
    let mut equal_answers: Vec<Vec<&T>> = by_text.into_values().collect();
    equal_answers.sort_by_key(|answers| Reverse(answers.len()));
    let mut candidates = Vec::new();
    for answers in equal_answers.iter().take(MOST_CANDIDATES) {
        candidates.push(answers.first().copied());
    }
    candidates.push(None);
    candidates
}

fn points_earned(problem: &Problem, constant: ConstantAnswer) -> Points {
    let mut earlier = Vec::new();
    let mut shares = Vec::new();
    for group in problem.groups() {
        let passed = group.cases().iter().filter(|case| constant.passes(group, case)).count();
        let own = PassCount::unweighted(passed, group.cases().len());
        shares.push(share_of(group, own, &earlier));
        earlier.push(own);
    }
    score::points(&shares, Points::ZERO)
}
