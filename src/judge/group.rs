//! Runs a group's cases in order, and sums up how they failed.

use super::case::{Finding, Verdict, judge_case};
use crate::error::Result;
use crate::results::{Cause, Failure};
use crate::rubric::Group;
use crate::run::{Outcome, Session, Site};

pub const TIME_OUTS_IN_A_ROW: usize = 3;
const MOST_CAUSES: usize = 5;

/// A verdict for each case. `earlier` holds those of the problem's earlier groups.
pub fn judge_group(
    session: &mut Session,
    site: Site,
    group: &Group,
    earlier: &[Vec<Verdict>],
) -> Result<Vec<Verdict>> {
    let repeated = group.calls_of.and_then(|other| earlier.get(other));
    let mut verdicts: Vec<Verdict> = Vec::with_capacity(group.cases.len());
    for (index, case) in group.cases.iter().enumerate() {
        let returned = |verdict: &Verdict| {
            verdict.observation.as_ref().is_some_and(|seen| seen.value().is_some())
        };
        let verdict = if repeated.is_some_and(|calls| !calls.get(index).is_some_and(returned)) {
            Verdict::without_running(Finding::NotCounted)
        } else if has_given_up(group, &verdicts) {
            Verdict::without_running(Finding::NotRun)
        } else {
            judge_case(session, site, group, case)?
        };
        verdicts.push(verdict);
    }
    Ok(verdicts)
}

/// Whether the verdicts so far end in enough time-outs to leave the rest.
pub fn has_given_up(group: &Group, verdicts: &[Verdict]) -> bool {
    // One time-out already decides an all-or-nothing group.
    let enough = if group.all_or_nothing { 1 } else { TIME_OUTS_IN_A_ROW };
    let is_lost = |verdict: &&Verdict| {
        matches!(verdict.finding, Finding::NotRun) || verdict.cause() == Some(Cause::TooSlow)
    };
    verdicts.iter().rev().take(enough).take_while(is_lost).count() == enough
}

/// One failure for each cause, showing its smallest case, the most frequent first.
pub fn failures(verdicts: &[Verdict]) -> Vec<Failure> {
    let mut failed: Vec<_> =
        verdicts.iter().filter_map(|verdict| Some((verdict, verdict.failure()?))).collect();
    failed.sort_by(|a, b| a.0.size.total_cmp(&b.0.size));
    let mut causes: Vec<(Option<&String>, Failure)> = Vec::new();
    for (verdict, failure) in failed {
        let detail = verdict.observation.as_ref().and_then(|seen| match &seen.outcome {
            Outcome::Threw { types, .. } => types.first(),
            Outcome::Crashed { message } => Some(message),
            Outcome::Blocked(obstacle) => Some(&obstacle.message),
            _ => None,
        });
        let is_same = |(other, known): &&mut (Option<&String>, Failure)| {
            *other == detail && known.cause == failure.cause && known.at == failure.at
        };
        match causes.iter_mut().find(is_same) {
            Some((_, known)) => known.cases += 1,
            None => causes.push((detail, failure.clone())),
        }
    }
    causes.sort_by_key(|(_, failure)| std::cmp::Reverse(failure.cases));
    causes.into_iter().take(MOST_CAUSES).map(|(_, failure)| failure).collect()
}
