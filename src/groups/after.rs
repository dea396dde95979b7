//! Runs a case in the state that other cases' calls have left, which a group never does.

use super::case::conventions;
use crate::error::Result;
use crate::judge::{self, CheckerAnswers, JudgedStep};
use crate::limits::Limits;
use crate::results::{Cause, Failure};
use crate::rubric::{Action, Case, Group};
use crate::run::{Runner, Stimulus, Visibility};

/// How the case's first step goes wrong after the steps of `earlier`. Running out of time or room
/// does not count: that may only be the sum of the calls.
pub fn failure_after(
    runner: &mut Runner,
    group: &Group,
    earlier: &[&Case],
    case: &Case,
) -> Result<Option<Failure>> {
    let Some(step) = case.steps.first() else { return Ok(None) };
    let before: Vec<&Action> =
        earlier.iter().flat_map(|own| &own.steps).map(|own| &own.action).collect();
    let stimulus = Stimulus { before: &before, ..Stimulus::of(step, Visibility::of(group)) };
    let limits = earlier.iter().fold(case.limits, |sum, own| Limits {
        cpu: sum.cpu + own.limits.cpu,
        wall: sum.wall + own.limits.wall,
        steps: sum.steps.saturating_add(own.limits.steps),
        ..sum
    });
    let observation = runner.observe(&group.target, &stimulus, &limits)?;
    let conventions = conventions(runner, group);
    let judged = JudgedStep { group, case, step, observation: &observation, conventions };
    let failure = judge::judge_step(judged, &CheckerAnswers::new()).failure;
    Ok(failure.filter(|failure| {
        matches!(
            failure.cause,
            Cause::WrongValue | Cause::WrongArgument | Cause::Exception | Cause::Crash
        )
    }))
}
