//! Each problem's mean score, and the rules and items that moved it.

use crate::points::Points;
use crate::report::summary::mean;
use crate::results::{ProblemResult, SubmissionResult};
use serde::Serialize;
use std::cmp::Reverse;
use std::collections::BTreeMap;

#[derive(Serialize)]
pub struct ProblemAverage {
    title: String,
    max: Points,
    mean: Option<Points>,
    /// Those who have a score for it.
    students: usize,
    /// The most common first.
    charges: Vec<ChargeCount>,
}

#[derive(Serialize)]
struct ChargeCount {
    text: String,
    students: usize,
    /// The mean for those students. It is below zero for a loss.
    points: Points,
}

/// Two items may have one text, and an item the name of a rule.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct ChargeKey<'a> {
    text: String,
    item_id: Option<&'a str>,
}

pub fn by_problem(all: &[SubmissionResult], problems: &[ProblemResult]) -> Vec<ProblemAverage> {
    problems.iter().map(|problem| average(all, problem)).collect()
}

fn average(all: &[SubmissionResult], problem: &ProblemResult) -> ProblemAverage {
    let mut scores = Vec::new();
    let mut by_charge: BTreeMap<ChargeKey, Vec<Points>> = BTreeMap::new();
    for attempt in all.iter().flat_map(|result| &result.problems) {
        let Some(score) = attempt.score.filter(|_| attempt.id == problem.id) else { continue };
        scores.push(score);
        for (key, points) in charges(attempt) {
            by_charge.entry(key).or_default().push(points);
        }
    }
    let mut charges = Vec::new();
    for (ChargeKey { text, .. }, each) in by_charge {
        charges.push(ChargeCount {
            text,
            students: each.len(),
            points: mean(&each).unwrap_or_default(),
        });
    }
    charges.sort_by_key(|charge| Reverse(charge.students));
    ProblemAverage {
        title: problem.heading(),
        max: problem.max,
        mean: mean(&scores),
        students: scores.len(),
        charges,
    }
}

/// A rule costs nothing where a person has replaced the automatic score.
fn charges(problem: &ProblemResult) -> BTreeMap<ChargeKey<'_>, Points> {
    let mut charges: BTreeMap<ChargeKey, Points> = BTreeMap::new();
    let mut take = |text, cost| {
        let sum = charges.entry(ChargeKey { text, item_id: None }).or_default();
        *sum = *sum - cost;
    };
    if problem.ruling.as_ref().is_none_or(|ruling| ruling.given_score().is_none()) {
        for deduction in &problem.deductions {
            take(format!("Breaks the {} rule", deduction.rule), deduction.points);
        }
        for settled in &problem.settled {
            if let Some(cost) = settled.cost.filter(|cost| *cost > Points::ZERO) {
                take(format!("Forgiven: {}", settled.flag.kind), cost);
            }
        }
    }
    for item in problem.ruling.iter().flat_map(|ruling| &ruling.items) {
        let key = ChargeKey { text: item.text.to_string(), item_id: Some(&item.id) };
        charges.insert(key, item.points.0);
    }
    charges
}
