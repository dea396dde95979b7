//! What a group hands down to its cases, whether they are in a file or a folder.

use crate::limits::Limits;
use crate::rubric::model::case::{Case, ExitCode, Step};
use crate::rubric::model::group::Compare;
use crate::rubric::model::problem::DeclaredInputs;
use crate::value::Signature;

/// The help for a case of any form that lacks its answer.
pub const RUN_BLESS: &str = "run `fairmark bless` to fill it in from the reference";

#[derive(Clone, Copy)]
pub struct CaseDefaults<'a> {
    /// The case file as the rubric names it, beside which `from` looks.
    pub file: &'a str,
    pub function: Option<&'a Signature>,
    pub inputs: &'a DeclaredInputs,
    pub limits: Limits,
    pub exit_code: ExitCode,
    pub compare: &'a Compare,
    /// Whether the rubric chose `compare`, so that a Kattis package may not.
    pub is_compare_stated: bool,
    pub draws: &'a [f64],
    pub seeds: Option<u32>,
}

impl CaseDefaults<'_> {
    /// `step` has all that is expected of it.
    pub fn case_of(&self, mut step: Step) -> Case {
        step.keep_what_is_judged();
        step.setting.draws = self.draws.to_vec();
        Case { seeds: self.seeds, ..Case::of_step(step, self.limits) }
    }
}
