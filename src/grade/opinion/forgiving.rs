//! What a problem would earn if the cases that some flags are about had passed.

use crate::grade::group::{PassCount, share_of};
use crate::grade::problem::{GradedProblem, starting_share};
use crate::groups::{GroupRun, Verdict};
use crate::observation::ObstacleKind;
use crate::points::Points;
use crate::results::{Cause, FlagKind};
use crate::score::{self, Share};

/// `None` where the problem has no automatic score either.
pub fn score(graded: &GradedProblem, kinds: &[FlagKind]) -> Option<Points> {
    graded.result.automatic?;
    let mut shares: Vec<Share> = shares(graded, kinds).into_iter().flatten().collect();
    shares.extend(starting_share(graded.run.problem));
    let deducted = graded.result.deductions.iter().map(|deduction| deduction.points).sum();
    Some(score::points(&shares, deducted))
}

/// For each group, unless it is withheld.
pub fn shares(graded: &GradedProblem, kinds: &[FlagKind]) -> Vec<Option<Share>> {
    let mut counts = Vec::new();
    let mut shares = Vec::new();
    let kinds = raised(graded, kinds);
    for group in &graded.run.groups {
        let own = PassCount::of(group, |verdict| is_forgiven(verdict, &kinds));
        shares.push((!group.group.is_withheld()).then(|| share_of(group.group, own, &counts)));
        counts.push(own);
    }
    shares
}

pub fn forgiven_cases<'a>(
    graded: &GradedProblem,
    group: &'a GroupRun,
    kinds: &[FlagKind],
) -> Vec<&'a Verdict> {
    let kinds = raised(graded, kinds);
    group.verdicts().filter(|verdict| is_forgiven(verdict, &kinds)).collect()
}

/// Only kinds that the problem raised are forgiven.
fn raised(graded: &GradedProblem, kinds: &[FlagKind]) -> Vec<FlagKind> {
    let is_raised = |kind: &FlagKind| graded.result.flags.iter().any(|flag| flag.kind == *kind);
    kinds.iter().copied().filter(is_raised).collect()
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
