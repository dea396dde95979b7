//! The rule `lint`.

use super::finding::RuleFinding;
use crate::error::{Error, Result};
use crate::groups::ProblemRun;
use crate::rubric::Requirement;
use crate::run::Runner;

pub fn check(required: &Requirement, _: &ProblemRun, _: &mut Runner) -> Result<RuleFinding> {
    Err(Error::fault(format_args!("the rule {} cannot be checked yet", required.rule)))
}
