//! A group that makes an earlier group's calls again, to see what becomes of their arguments.
//!
//! The cache already holds those calls, so nothing runs twice unless the limits differ or just
//! this group is hidden.

use super::case::{run_case, run_unless_given_up};
use super::runs::{CaseStatus, GroupRun, Verdict};
use crate::error::Result;
use crate::rubric::{Case, Group};
use crate::run::{Runner, Visibility};
use std::sync::Arc;

pub fn run<'a>(
    runner: &mut Runner,
    group: &'a Group,
    cases: &[Arc<Case>],
    original: &GroupRun,
) -> Result<GroupRun<'a>> {
    let mut run = GroupRun::new(group);
    for (case, earlier) in cases.iter().zip(original.verdicts()) {
        let verdict = if has_returned(earlier) {
            run_unless_given_up(runner, &run, case)?
        } else {
            Verdict::new(CaseStatus::NotCounted)
        };
        run.add(case, verdict);
    }
    Ok(run)
}

/// For a case that is run without the group that it repeats.
pub fn run_alone(
    runner: &mut Runner,
    group: &Group,
    case: &Case,
    visibility: Visibility,
) -> Result<Verdict> {
    let verdict = run_case(runner, group, case, visibility)?;
    if has_returned(&verdict) || verdict.obstacle().is_some() {
        return Ok(verdict);
    }
    Ok(Verdict::new(CaseStatus::NotCounted))
}

/// A call that threw or hung has been judged once, and says nothing of its arguments.
fn has_returned(verdict: &Verdict) -> bool {
    verdict.observation().is_some_and(|seen| seen.value().is_some())
}
