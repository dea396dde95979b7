//! Sums up how a group's cases failed, so that fifty failures with one cause read as one.

use super::runs::{CaseRun, GroupRun, Verdict};
use crate::judge::without_addresses;
use crate::observation::Outcome;
use crate::results::{Cause, Failure};
use crate::rubric::Case;
use crate::text::SafeText;
use std::cmp::Reverse;
use std::collections::{HashMap, HashSet};

const MOST_CAUSES: usize = 5;
/// In characters, and so short of the hash that ends an abridged output.
const LONGEST_PRINTED: usize = 2000;

/// Cases that failed alike, and the smallest of them.
struct CountedFailure<'a> {
    failure: &'a Failure,
    cases: usize,
    /// A smaller case has the same cause, and another hint.
    is_only_for_hint: bool,
}

/// One failure for each cause, showing its smallest case, the most frequent first. A case's own
/// hint is about that case, so it is shown apart while there is room.
pub fn failures_by_cause(run: &GroupRun) -> Vec<Failure> {
    summed_up(run.cases.iter().collect())
}

fn summed_up(mut cases: Vec<&CaseRun>) -> Vec<Failure> {
    cases.sort_by(|a, b| a.verdict.size.total_cmp(&b.verdict.size));
    let failed = || {
        cases.iter().filter_map(|CaseRun { case, verdict }| {
            let failure = verdict.failure()?;
            let hint = case.hint.as_ref().filter(|_| verdict.ran_code());
            // A right answer that is written another way must not stand for the wrong ones.
            let kind = (failure.cause, verdict.doubts.is_empty());
            let cause = (detail(verdict), kind, &failure.at, topic(case, verdict));
            Some((failure, cause, hint))
        })
    };
    let causes: HashSet<_> = failed().map(|(_, cause, _)| cause).collect();
    let mut room = MOST_CAUSES.saturating_sub(causes.len());
    let mut shared: Vec<CountedFailure> = Vec::new();
    let (mut by_cause, mut by_hint) = (HashMap::new(), HashMap::new());
    for (failure, cause, hint) in failed() {
        let first = *by_cause.entry(cause).or_insert(shared.len());
        let is_only_for_hint = first < shared.len();
        let apart =
            if is_only_for_hint && (hint.is_none() || room == 0) { first } else { shared.len() };
        let position = *by_hint.entry((cause, hint)).or_insert(apart);
        if position == shared.len() {
            room -= usize::from(is_only_for_hint);
            shared.push(CountedFailure { failure, cases: 0, is_only_for_hint });
        }
        shared[position].cases += 1;
    }
    shared.sort_by_key(|own| (own.is_only_for_hint, Reverse(own.cases)));
    let commonest = shared.into_iter().take(MOST_CAUSES);
    commonest.map(|own| Failure { cases: own.cases, ..own.failure.clone() }).collect()
}

/// Each failure in the order of the cases, with what the code printed. Code that could not be run
/// fails them all alike, and is told of once.
pub fn every_failure(run: &GroupRun) -> Vec<Failure> {
    let (ran, blocked): (Vec<_>, Vec<_>) = run.cases.iter().partition(|own| own.verdict.ran_code());
    let mut failures = summed_up(blocked);
    for CaseRun { case, verdict } in ran {
        if let Some((failure, seen)) = verdict.failure().zip(verdict.observation()) {
            let taken = verdict.failed_script_step.map_or(0, |position| position + 1);
            let steps = seen.script_steps.iter().take(taken).chain([seen]);
            let printed: String = steps.map(|own| own.stdout.as_str()).collect();
            let printed = SafeText::block(&printed, LONGEST_PRINTED);
            // A suite's printing is not kept.
            let printed =
                case.test().is_none().then(|| without_addresses(&printed).as_ref().into());
            failures.push(Failure { printed, ..failure.clone() });
        }
    }
    failures
}

/// What tells two failures of one kind apart, such as the class of an exception.
fn detail(verdict: &Verdict) -> Option<&String> {
    match &verdict.deciding()?.outcome {
        Outcome::Threw { types, .. } => types.first(),
        Outcome::Crashed { message, .. } => Some(message),
        Outcome::Blocked(obstacle) => Some(&obstacle.message),
        _ => None,
    }
}

/// Scenarios that go wrong in different methods have different causes, unless a line says otherwise.
/// So have tests that make different assertions.
fn topic<'a>(case: &'a Case, verdict: &Verdict) -> Option<&'a str> {
    if let Some(test) = case.test().filter(|_| verdict.cause() == Some(Cause::FailedTest)) {
        return test.key.split('[').next();
    }
    let position = verdict.failed_script_step.filter(|_| verdict.ran_code())?;
    let step = case.only_step()?.action.script()?.steps.get(position)?;
    verdict.failure()?.at.is_empty().then(|| step.topic())
}
