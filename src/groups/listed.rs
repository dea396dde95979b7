//! A group whose cases are listed in a file or a folder.

use super::case::run_unless_given_up;
use super::runs::GroupRun;
use crate::error::Result;
use crate::rubric::{Case, Group};
use crate::run::Runner;
use std::sync::Arc;

pub fn run<'a>(runner: &mut Runner, group: &'a Group, cases: &[Arc<Case>]) -> Result<GroupRun<'a>> {
    let mut run = GroupRun::new(group);
    for case in cases {
        let verdict = run_unless_given_up(runner, &run, case)?;
        run.add(case, verdict);
    }
    Ok(run)
}
