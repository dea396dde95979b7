//! The rule `no-loops`. What counts as a loop is for each language to say as its tree is read.

use super::finding::RuleFinding;
use super::forbidden::{self, Breaches, JudgedCode};
use crate::error::Result;
use crate::groups::ProblemRun;
use crate::rubric::Requirement;
use crate::run::Runner;

pub fn check(required: &Requirement, run: &ProblemRun, runner: &mut Runner) -> Result<RuleFinding> {
    Ok(forbidden::check(required, run, runner, find))
}

pub fn find(code: &JudgedCode, _names: &[String], breaches: &mut Breaches) {
    for &id in &code.scopes {
        for found in &code.program.scope(id).loops {
            breaches.add(code.place(id, found.line), &found.description);
        }
    }
}
