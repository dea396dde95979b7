//! Makes an observation of a driver's reply. Most replies are one already. The rest hold a raw
//! fact, whose meaning is decided here for every language.

use super::step::StepToRun;
use super::{ending, obstacles};
use crate::error::{Error, Result};
use crate::language::protocol::{DriverReply, RawFact};
use crate::observation::{Observation, Outcome};
use crate::text::SafeText;

const LONGEST_COMPLAINT: usize = 200;

pub fn read(json: &[u8], step: &StepToRun) -> Result<Observation> {
    match DriverReply::read(json) {
        Ok(reply) => interpret(reply, step),
        Err(cause) => {
            let cause = SafeText::line(&cause.to_string(), LONGEST_COMPLAINT);
            Err(Error::fault(format_args!("a driver's reply could not be read: {cause}")))
        }
    }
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
            return Ok(ending::outcome_of_exit(ended.status, &ended.stderr, code.language));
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
