//! Sums up how a group's cases failed, so that fifty failures with one cause read as one.

use super::runs::{GroupRun, Verdict};
use crate::observation::Outcome;
use crate::results::Failure;
use std::cmp::Reverse;
use std::collections::HashMap;

const MOST_CAUSES: usize = 5;

/// One failure for each cause, showing its smallest case, the most frequent first.
pub fn failures_by_cause(run: &GroupRun) -> Vec<Failure> {
    let mut verdicts: Vec<&Verdict> = run.verdicts().collect();
    verdicts.sort_by(|a, b| a.size.total_cmp(&b.size));
    // Each cause's smallest failure, and how many cases share it.
    let mut causes: Vec<(&Failure, usize)> = Vec::new();
    let mut positions = HashMap::new();
    for verdict in verdicts {
        let Some(failure) = verdict.failure() else { continue };
        let key = (detail(verdict), failure.cause, &failure.at);
        let position = *positions.entry(key).or_insert(causes.len());
        if position == causes.len() {
            causes.push((failure, 0));
        }
        causes[position].1 += 1;
    }
    causes.sort_by_key(|(_, cases)| Reverse(*cases));
    let commonest = causes.into_iter().take(MOST_CAUSES);
    commonest.map(|(failure, cases)| Failure { cases, ..failure.clone() }).collect()
}

/// What tells two failures of one kind apart, such as the class of an exception.
fn detail(verdict: &Verdict) -> Option<&String> {
    match &verdict.observation()?.outcome {
        Outcome::Threw { types, .. } => types.first(),
        Outcome::Crashed { message } => Some(message),
        Outcome::Blocked(obstacle) => Some(&obstacle.message),
        _ => None,
    }
}
