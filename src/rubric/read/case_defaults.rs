//! What a group hands down to its cases, whether they are in a file or a folder.

use crate::limits::Limits;
use crate::rubric::model::case::ExitCode;
use crate::rubric::model::group::Compare;
use crate::rubric::model::problem::DeclaredInputs;
use crate::value::Signature;

/// The help for a case of any form that lacks its answer.
pub const RUN_BLESS: &str = "run `fairmark bless` to fill it in from the reference";

pub struct CaseDefaults<'a> {
    pub function: Option<&'a Signature>,
    pub inputs: &'a DeclaredInputs,
    pub limits: Limits,
    pub exit_code: ExitCode,
    pub compare: &'a Compare,
    /// Whether the rubric chose `compare`, so that a Kattis package may not.
    pub is_compare_stated: bool,
}
