//! Takes a problem's groups through running and judging, and pairs each case with its verdict.
//!
//! This is where `run` and `judge` meet. Each [`GroupKind`] has a file here, and an arm below.

mod abridged;
mod after;
mod case;
mod counted_tests;
mod failures;
mod listed;
mod misnamed;
mod presentation;
mod repeated;
mod runs;
mod solution;
mod suite;
mod test_runs;

pub use abridged::abridged;
pub use after::failure_after;
pub use counted_tests::{ReferenceTests, learn_counted_tests, reference_tests};
pub use failures::{every_failure, failures_by_cause};
pub use runs::{CaseRun, GroupRun, ProblemRun, Verdict, cases_met};
pub use solution::read_solution;

use crate::error::Result;
use crate::rubric::{Case, Group, GroupKind, Problem};
use crate::run::{Runner, Visibility};

pub fn run_problem<'a>(runner: &mut Runner, problem: &'a Problem) -> Result<ProblemRun<'a>> {
    let mut groups: Vec<GroupRun> = Vec::new();
    for group in problem.groups() {
        let mut run = match &group.kind {
            GroupKind::Listed { cases, .. } => listed::run(runner, group, cases)?,
            GroupKind::Scenarios(_) => listed::run(runner, group, cases_met(runner, group))?,
            GroupKind::Repeated { of_group, cases } => {
                repeated::run(runner, group, cases, &groups[*of_group])?
            }
            GroupKind::Suite(own) => suite::run(runner, group, own)?,
            GroupKind::StudentTests(_) => {
                return Err(crate::error::Error::fault("students' tests cannot be run yet"));
            }
            GroupKind::Withheld { .. } => GroupRun::new(group),
        };
        presentation::add_doubts(runner, problem, &mut run)?;
        groups.push(run);
    }
    Ok(ProblemRun { problem, groups })
}

/// One case by itself, counted as [`run_problem`] would count it.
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
