//! Second opinions. Where a person might forgive a loss, the problem is marked again as if they
//! had, and the rubric's `settle` may then answer for them.
//!
//! Some losses are forgiven by mending the code (`trouble`, `copies`), and the rest by counting failed
//! cases as passed (`forgiving`). `scores` weighs the choices, and `settling` makes one result.

mod copies;
mod forgiving;
mod mend;
mod near_miss;
mod scores;
mod settling;
mod slip;
mod trouble;

pub use copies::with_runner_for;
pub use settling::settle_whole;

use super::problem::GradedProblem;
use super::second_call;
use crate::coach::Coach;
use crate::error::Result;
use crate::intake::Submission;
use crate::results::ProblemResult;
use crate::run::Runner;

/// The problem's result with its suggested scores. `runner` has the code of `submission`.
pub fn reconsider(
    coach: &Coach,
    runner: &mut Runner,
    submission: &Submission,
    mut graded: GradedProblem,
) -> Result<ProblemResult> {
    second_call::check(coach, runner, &mut graded)?;
    let copies = copies::graded_copies(coach, runner, submission, &graded)?;
    Ok(settling::settle_problem(graded, copies))
}
