//! Puts the reports of a scenario's steps together with the way in which the case ended.

use super::reply;
use super::step::StepToRun;
use crate::error::{Error, Result};
use crate::language::Script;
use crate::language::protocol::StepReport;
use crate::observation::{Observation, Outcome};
use std::sync::Arc;

/// Its position among the plan's scripts.
pub fn position_of(script: &Arc<Script>, step: &StepToRun) -> Result<usize> {
    let scripts = &step.code.plan.scripts;
    let position = scripts.iter().position(|own| Arc::ptr_eq(own, script));
    let position = position.or_else(|| scripts.iter().position(|own| own == script));
    position.ok_or_else(|| Error::fault("a scenario was asked for that was not built"))
}

/// `reports` are the lines that came before the `end`, which may be any outcome.
pub fn with_steps(
    mut end: Observation,
    reports: &[Vec<u8>],
    step: &StepToRun,
) -> Result<Observation> {
    let Some(script) = step.stimulus.script() else { return Ok(end) };
    end.script_steps.clear();
    let mut room = step.limits.answer_bytes();
    let mut printed = 0;
    for json in reports.iter().take(script.steps.len()) {
        // What was printed has a limit of its own.
        let Some(left) = room.checked_sub(reply::length_outside_strings(json)) else {
            return Ok(Observation { outcome: Outcome::TooLarge, ..end });
        };
        room = left;
        let seen = StepReport::read(json).map_err(reply::unreadable)?;
        printed += seen.stdout.len();
        if printed > step.limits.output_bytes() {
            return Ok(Observation { outcome: Outcome::Output, ..end });
        }
        if !matches!(seen.outcome, Outcome::Returned { .. } | Outcome::Threw { .. }) {
            return Ok(Observation { outcome: seen.outcome, ..end });
        }
        end.script_steps.push(seen);
    }
    // A process of its own has no other way to end.
    if end.script_steps.len() == script.steps.len() && end.exit_code() == Some(0) {
        end.outcome = Outcome::Returned { value: crate::value::Value::Null };
    }
    Ok(end)
}
