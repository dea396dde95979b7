//! A group that makes an earlier group's calls again, to see what becomes of their arguments.
//!
//! The cache already holds those calls, so nothing runs twice unless the limits differ.

use super::case::run_unless_given_up;
use super::runs::{CaseStatus, GroupRun, Verdict};
use crate::error::Result;
use crate::rubric::{Case, Group};
use crate::run::Runner;
use std::sync::Arc;

pub fn run<'a>(
    runner: &mut Runner,
    group: &'a Group,
    cases: &[Arc<Case>],
    original: &GroupRun,
) -> Result<GroupRun<'a>> {
    let mut run = GroupRun::new(group);
    for (case, earlier) in cases.iter().zip(original.verdicts()) {
        // A call that threw or hung has been paid for once, and says nothing of its arguments.
        let verdict = if earlier.observation().is_some_and(|seen| seen.value().is_some()) {
            run_unless_given_up(runner, &run, case)?
        } else {
            Verdict::new(CaseStatus::NotCounted)
        };
        run.add(case, verdict);
    }
    Ok(run)
}
