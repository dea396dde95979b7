//! Takes a problem's groups through running and judging, and pairs each case with its verdict.
//!
//! This is where `run` and `judge` meet. Each [`GroupKind`] has a file here, and an arm below.

mod abridged;
mod after;
mod case;
mod catching;
mod counted_tests;
mod failures;
mod first_failure;
mod listed;
mod misnamed;
mod namesakes;
mod own_suite;
mod presentation;
mod repeated;
mod runs;
mod solution;
mod student_tests;
mod suite;
mod test_runs;
mod wrong_solutions;

pub use abridged::abridged;
pub use after::failure_after;
pub use counted_tests::{learn_counted_tests, reference_tests};
pub use failures::{every_failure, failures_by_cause};
pub use first_failure::{first_failure, run_alone};
pub use runs::{CaseRun, GroupRun, ProblemRun, Verdict, cases_met};
pub use solution::read_solution;
pub use suite::run as run_suite;

use crate::error::Result;
use crate::rubric::{GroupKind, Problem};
use crate::run::Runner;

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
            GroupKind::StudentTests(own) => student_tests::run(runner, group, own)?,
            GroupKind::Withheld { .. } => GroupRun::new(group),
        };
        presentation::add_doubts(runner, problem, &mut run)?;
        groups.push(run);
    }
    Ok(ProblemRun { problem, groups })
}
