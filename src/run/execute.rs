//! Runs one step in the way that its entry asks, and leaves an observation that is fit to cache.

use super::driver_session::DriverSession;
use super::program::run_program;
use super::step::StepToRun;
use super::stimulus::Task;
use crate::error::{Error, Result};
use crate::language::Entry;
use crate::observation::{Observation, Outcome};
use crate::rubric::Action;
use crate::text::SafeText;
use std::sync::atomic::Ordering::Relaxed;

const LONGEST_FAULT: usize = 2000;

pub fn execute(step: &StepToRun, drivers: &mut DriverSession) -> Result<Observation> {
    let mut observation = match step.code.entry {
        Entry::Driver { launch, target } => drivers.ask(step, &step.with_files(launch), target)?,
        Entry::PerScript(_) => return Err(Error::fault("SKELETON")),
        Entry::Process { launch, prompts_visible } => {
            let Task::Step(Action::Program(input)) = step.stimulus.task else {
                return Err(Error::fault("this language can only run whole programs"));
            };
            let launch = step.with_files(launch);
            let mut observation = run_program(step, &launch, input, drivers.last_process())?;
            if !prompts_visible {
                observation.typed_at = None;
            }
            observation
        }
    };
    step.engine.tally.steps.fetch_add(observation.steps, Relaxed);
    match &observation.outcome {
        Outcome::Fault { message } => {
            return Err(Error::fault(SafeText::block(message, LONGEST_FAULT)));
        }
        // How much it had printed when it passed the limit depends on the machine.
        Outcome::Slow
        | Outcome::Memory
        | Outcome::Output
        | Outcome::Processes
        | Outcome::Scratch
        | Outcome::Deep { .. } => {
            observation.stdout.clear();
            observation.typed_at = None;
        }
        _ => {}
    }
    Ok(observation)
}
