//! Sums up how a group's cases failed, so that fifty failures with one cause read as one.

use super::runs::{GroupRun, Verdict};
use crate::observation::Outcome;
use crate::results::Failure;
use std::cmp::Reverse;

const MOST_CAUSES: usize = 5;

struct SharedCause<'a> {
    detail: Option<&'a String>,
    /// That of the smallest case, counting all of them.
    failure: Failure,
}

/// One failure for each cause, showing its smallest case, the most frequent first.
pub fn failures_by_cause(run: &GroupRun) -> Vec<Failure> {
    let mut verdicts: Vec<&Verdict> = run.verdicts().collect();
    verdicts.sort_by(|a, b| a.size.total_cmp(&b.size));
    let mut causes: Vec<SharedCause> = Vec::new();
    for verdict in verdicts {
        let Some(failure) = verdict.failure() else { continue };
        let detail = detail(verdict);
        let known = causes.iter_mut().find(|known| {
            known.detail == detail
                && known.failure.cause == failure.cause
                && known.failure.at == failure.at
        });
        match known {
            Some(known) => known.failure.cases += 1,
            None => causes.push(SharedCause { detail, failure: failure.clone() }),
        }
    }
    causes.sort_by_key(|cause| Reverse(cause.failure.cases));
    causes.into_iter().take(MOST_CAUSES).map(|cause| cause.failure).collect()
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
