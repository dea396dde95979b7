//! What code would earn by giving one answer to every input.
//!
//! For most problems this follows from the cases alone, so hundreds of answers can be tried without
//! running anything. Where other code stands between the answer and the case, a few are really run.

use super::finding::AuditFinding;
use super::mutants;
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
use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};
use std::fmt::Debug;
use std::sync::Arc;

/// Above half, since one answer or the other earns at least that of a yes-or-no function.
const MOST_PERCENT: i64 = 60;
/// Only the commonest expected answers are tried.
const MOST_CANDIDATES: usize = 20;
const LONGEST_SHOWN: usize = 40;

/// What every call returns, and what every run of the program prints. `None` stands for an answer
/// that no case expects.
#[derive(Clone, Copy)]
struct ConstantAnswer<'a> {
    value: Option<&'a Value>,
    output: Option<&'a ExpectedOutput>,
}

#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct ConstantScore {
    /// From the cases alone, before any rule deducts from it.
    score: Points,
    /// The value, as it is shown.
    answer: Option<String>,
}

pub fn check(engine: &Arc<Engine>, reference: &Submission) -> Result<Vec<AuditFinding>> {
    let mut findings = Vec::new();
    for (position, problem) in engine.rubric.problems.iter().enumerate() {
        // A problem with one input has one answer, and rightly so.
        if distinct_inputs(problem) < 2 {
            continue;
        }
        let best = if problem.groups().iter().all(sees_answers_directly) {
            best_from_cases(problem)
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
        text += ". Add cases with other answers";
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

/// Whether a case sees the student's own answer, and not what other code makes of it.
fn sees_answers_directly(group: &Group) -> bool {
    group.target.helpers.is_empty()
        && !matches!(group.comparison.output, Compare::Checker(_) | Compare::Regex)
        && !group.steps().any(|step| matches!(step.action, Action::Expression(_)))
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
fn best_from_cases(problem: &Problem) -> Option<ConstantScore> {
    let mut expected_values = Vec::new();
    let mut expected_outputs = Vec::new();
    for step in problem.groups().iter().flat_map(Group::steps) {
        if let Some(pattern) = step.expected.returns() {
            expected_values.extend(listed_values(pattern));
        }
        expected_outputs.extend(&step.expected.output);
    }
    let outputs = candidates(expected_outputs);
    let mut best: Option<ConstantScore> = None;
    for value in candidates(expected_values) {
        for &output in &outputs {
            let score = points_earned(problem, ConstantAnswer { value, output });
            if best.as_ref().is_none_or(|best| score > best.score) {
                let answer = value.map(|value| PlainNotation.value(value));
                best = Some(ConstantScore { score, answer });
            }
        }
    }
    best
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
        let passed = group.cases().iter().filter(|case| passes(group, case, constant)).count();
        let own = PassCount { passed, cases: group.cases().len() };
        shares.push(share_of(group, own, &earlier));
        earlier.push(own);
    }
    score::points(&shares, Points::ZERO)
}

fn passes(group: &Group, case: &Case, constant: ConstantAnswer) -> bool {
    case.varies.is_none() && case.steps.iter().all(|step| passes_step(group, step, constant))
}

fn passes_step(group: &Group, step: &Step, constant: ConstantAnswer) -> bool {
    let Some(expected) = &step.expected.output else {
        return returns_right(group, step, constant.value);
    };
    constant.output.is_some_and(|printed| prints_right(group, expected, printed))
}

fn returns_right(group: &Group, step: &Step, value: Option<&Value>) -> bool {
    let Some(pattern) = step.expected.returns() else { return false };
    let matcher = Matcher::plain(group.comparison.tolerance);
    let unexpected = Value::Other(String::new());
    if !matcher.fits(pattern, value.unwrap_or(&unexpected)) {
        return false;
    }
    // Such code leaves its arguments as they were.
    let arguments = step.action.arguments();
    let mut after = step.expected.after.iter();
    after.all(|after| matcher.equal(&after.value, &arguments[after.position]))
}

fn prints_right(group: &Group, expected: &ExpectedOutput, printed: &ExpectedOutput) -> bool {
    match expected {
        // SKELETON
        ExpectedOutput::Binary(_) => false,
        ExpectedOutput::Text(expected) => {
            let ExpectedOutput::Text(printed) = printed else { return false };
            output::matches(&group.comparison, expected, printed)
        }
        ExpectedOutput::Transcript(expected) => {
            let ExpectedOutput::Transcript(printed) = printed else { return false };
            let mut parts = expected.iter().zip(printed);
            expected.len() == printed.len()
                && parts.all(|(wanted, given)| output::matches(&group.comparison, wanted, given))
        }
        ExpectedOutput::Unblessed => false,
    }
}
