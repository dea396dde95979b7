//! Runs no more of a group than it takes to tell whether code fails it.

use super::runs::{Verdict, cases_met};
use super::{case, repeated, suite};
use crate::error::Result;
use crate::rubric::{Case, Group, GroupKind};
use crate::run::{Runner, Visibility};

/// One case by itself, counted as its whole group would count it.
pub fn run_alone(
    runner: &mut Runner,
    group: &Group,
    case: &Case,
    visibility: Visibility,
) -> Result<Verdict> {
    match group.kind {
        GroupKind::Repeated { .. } => repeated::run_alone(runner, group, case, visibility),
        _ => case::run_case(runner, group, case, visibility),
    }
}

/// `None` if every case passes.
pub fn first_failure(runner: &mut Runner, group: &Group) -> Result<Option<Verdict>> {
    // A test may need those before it.
    if let Some(own) = group.suite() {
        let mut cases = suite::run_until(runner, group, own, 1)?.cases.into_iter();
        return Ok(cases.find(|own| own.verdict.failure().is_some()).map(|own| own.verdict));
    }
    for case in cases_met(runner, group) {
        let verdict = run_alone(runner, group, case, Visibility::of(group))?;
        if verdict.failure().is_some() {
            return Ok(Some(verdict));
        }
    }
    Ok(None)
}
