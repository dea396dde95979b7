//! What one group earns from its cases.

use crate::groups::{GroupRun, Verdict, failures_by_cause};
use crate::points::Points;
use crate::results::{Cause, GroupResult};
use crate::rubric::{Group, Needs, Scoring};
use crate::score::{self, Share};
use crate::text::{SafeText, count};

pub struct MarkedGroup {
    pub result: GroupResult,
    /// `None` where the group is withheld, or some case could not be decided.
    pub share: Option<Share>,
}

/// How many of a group's cases passed, of those that count.
#[derive(Debug, Clone, Copy)]
pub struct PassCount {
    pub passed: usize,
    pub cases: usize,
    /// The same by weight.
    earned: usize,
    out_of: usize,
}

impl PassCount {
    pub fn unweighted(passed: usize, cases: usize) -> Self {
        Self { passed, cases, earned: passed, out_of: cases }
    }

    /// `is_forgiven` says which of the failed cases to take as passed.
    pub fn of(run: &GroupRun, is_forgiven: impl Fn(&Verdict) -> bool) -> Self {
        let mut count = Self { passed: 0, cases: 0, earned: 0, out_of: 0 };
        for own in run.cases.iter().filter(|own| own.verdict.is_counted()) {
            let passes = own.verdict.passed() || is_forgiven(&own.verdict);
            count.passed += usize::from(passes);
            count.cases += 1;
            count.earned += if passes { own.case.weight() } else { own.earned() };
            count.out_of += own.case.weight();
        }
        count
    }
}

/// What a group earns. `earlier` has the counts of the problem's groups before it.
pub fn share_of(group: &Group, own: PassCount, earlier: &[PassCount]) -> Share {
    let is_all_or_nothing = group.scoring == Scoring::AllOrNothing;
    let earns_nothing =
        unmet_needs(group, earlier).is_some() || (is_all_or_nothing && own.passed < own.cases);
    Share {
        points: group.points,
        earned: if earns_nothing { 0 } else { own.earned },
        out_of: own.out_of,
    }
}

fn unmet_needs(group: &Group, earlier: &[PassCount]) -> Option<Needs> {
    let needs = group.needs?;
    let other = earlier.get(needs.group)?;
    if other.passed * 100 < other.cases * needs.percent as usize { Some(needs) } else { None }
}

pub fn mark(run: &GroupRun, earlier: &[GroupRun]) -> MarkedGroup {
    let group = run.group;
    let own = PassCount::of(run, |_| false);
    let counts: Vec<PassCount> = earlier.iter().map(|it| PassCount::of(it, |_| false)).collect();
    let is_undecided = run.verdicts().any(|verdict| verdict.cause() == Some(Cause::Undecided));
    let share = if group.is_withheld() || is_undecided {
        None
    } else {
        Some(share_of(group, own, &counts))
    };

    let mut notes = run.notes.clone();
    notes.extend(unrun_note(run));
    if let Some(Needs { group: other, percent }) = unmet_needs(group, &counts) {
        notes.push(
            format!(
                "This counts only when {percent}% of \"{}\" is right.",
                earlier[other].group.title
            )
            .into(),
        );
    } else if group.scoring == Scoring::AllOrNothing && own.passed > 0 && own.passed < own.cases {
        notes.push("All or nothing: every case must pass.".into());
    } else if own.cases == 0 && !group.is_withheld() {
        notes.push("No call returned, so there was nothing to check.".into());
    }
    let result = GroupResult {
        id: group.id.clone(),
        title: group.title.clone(),
        score: share.map(|share| score::points(&[share], Points::ZERO)),
        max: group.points,
        passed: own.passed,
        cases: own.cases,
        hidden: group.hidden || group.is_withheld(),
        notes,
        failures: failures_by_cause(run),
    };
    MarkedGroup { result, share }
}

fn unrun_note(run: &GroupRun) -> Option<SafeText> {
    let unrun = run.verdicts().filter(|verdict| verdict.was_left_unrun()).count();
    if unrun == 0 {
        return None;
    }
    let time_outs = count(run.time_outs_allowed(), "time-out");
    let (cases, were) = (count(unrun, "more case"), if unrun == 1 { "was" } else { "were" });
    Some(format!("{cases} {were} not run after {time_outs}, and earned nothing.").into())
}
