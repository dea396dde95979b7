//! Makes an observation of a driver's reply. Most replies are one already. The rest hold a raw
//! fact, whose meaning is decided here for every language.

use super::step::StepToRun;
use super::stimulus::Task;
use super::{ending, obstacles};
use crate::error::{Error, Result};
use crate::language::protocol::{DriverReply, RawFact};
use crate::observation::{Observation, Outcome};
use crate::rubric::Action;
use crate::text::SafeText;

const LONGEST_COMPLAINT: usize = 200;

pub fn read(json: &[u8], step: &StepToRun) -> Result<Observation> {
    if is_too_large(json, step) {
        return Ok(too_large());
    }
    interpret(DriverReply::read(json).map_err(unreadable)?, step)
}

pub fn unreadable(cause: serde_json::Error) -> Error {
    let cause = SafeText::line(&cause.to_string(), LONGEST_COMPLAINT);
    Error::fault(format_args!("a driver's reply could not be read: {cause}"))
}

/// For a reply that goes unread. It may have said that its driver is spent.
pub fn too_large() -> Observation {
    Observation { spent: true, ..Outcome::TooLarge.into() }
}

fn is_too_large(json: &[u8], step: &StepToRun) -> bool {
    let limit = step.limits.answer_bytes();
    if json.len() <= limit {
        return false;
    }
    let is_program = matches!(step.stimulus.task, Task::Step(Action::Program(_)));
    if !is_program && !step.stimulus.setting.keeps_stdout {
        return true;
    }
    // What was printed comes in the reply too, and has a limit of its own. That room is for
    // text alone, since a list takes many times its length in memory.
    length_outside_strings(json) > limit
}

pub fn length_outside_strings(json: &[u8]) -> usize {
    let (mut length, mut is_inside) = (0, false);
    let mut bytes = json.iter();
    while let Some(byte) = bytes.next() {
        match byte {
            b'"' => is_inside = !is_inside,
            b'\\' if is_inside => _ = bytes.next(),
            _ => {}
        }
        length += usize::from(!is_inside);
    }
    length
}

pub fn interpret(reply: DriverReply, step: &StepToRun) -> Result<Observation> {
    let mut observation = reply.observation;
    if let Some(fact) = &reply.fact {
        observation.outcome = outcome_of(fact, step)?;
    }
    Ok(observation)
}

fn outcome_of(fact: &RawFact, step: &StepToRun) -> Result<Outcome> {
    let code = step.code;
    let obstacle = match fact {
        RawFact::Ended(ended) => {
            let mut outcome = ending::outcome_of_exit(ended.status, &ended.stderr, code.language);
            if let Outcome::Crashed { at, .. } | Outcome::Deep { at } = &mut outcome {
                at.clone_from(&ended.at);
            }
            return Ok(outcome);
        }
        RawFact::CompileError(error) => {
            let toolchain = &step.engine.toolchain(code.language)?.toolchain;
            let obstacle = obstacles::compile_error(error, code.plan, toolchain.as_ref())?;
            // The instructor's mistake must not cost the student anything.
            if error.in_helper {
                return Ok(Outcome::Fault { message: obstacle.message });
            }
            obstacle
        }
        RawFact::Undefined(undefined) => obstacles::undefined(undefined, code.plan, code.language)?,
        RawFact::WrongArity(arity) => obstacles::wrong_arity(arity, code.plan),
        RawFact::NotAFunction(other) => obstacles::not_a_function(other),
    };
    Ok(Outcome::Blocked(obstacle))
}
