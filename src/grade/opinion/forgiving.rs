//! What a problem would earn if the cases that some flags are about had passed.

use crate::grade::group::{PassCount, share_of};
use crate::grade::problem::GradedProblem;
use crate::groups::Verdict;
use crate::observation::ObstacleKind;
use crate::points::Points;
use crate::results::{Cause, FlagKind};
use crate::score;

/// `None` where the problem has no automatic score either. Only kinds that it raised are forgiven.
pub fn score(GradedProblem { result, run }: &GradedProblem, kinds: &[FlagKind]) -> Option<Points> {
    result.automatic?;
    let mut kinds = kinds.to_vec();
    kinds.retain(|kind| result.flags.iter().any(|flag| flag.kind == *kind));
    let mut counts = Vec::new();
    let mut shares = Vec::new();
    for (group, marked) in run.groups.iter().zip(&result.groups) {
        let forgiven = group.verdicts().filter(|verdict| is_forgiven(verdict, &kinds)).count();
        let own = PassCount { passed: marked.passed + forgiven, cases: marked.cases };
        if !group.group.is_withheld() {
            shares.push(share_of(group.group, own, &counts));
        }
        counts.push(own);
    }
    Some(score::points(&shares, result.deductions.iter().map(|deduction| deduction.points).sum()))
}

fn is_forgiven(verdict: &Verdict, kinds: &[FlagKind]) -> bool {
    if verdict.was_left_unrun() || verdict.cause() == Some(Cause::TooSlow) {
        return kinds.contains(&FlagKind::Slow);
    }
    if verdict.obstacle() == Some(ObstacleKind::NoMain) {
        return kinds.contains(&FlagKind::NoMain);
    }
    verdict.failure().is_some()
        && !verdict.doubts.is_empty()
        && verdict.doubts.iter().all(|doubt| kinds.contains(&doubt.kind))
}
