//! Runs one step in the way that its entry asks, and leaves an observation that is fit to cache.

use super::driver_session::DriverSession;
use super::program::run_program;
use super::step::StepToRun;
use super::stimulus::Task;
use super::{command_suite, scenario, suite};
use crate::error::{Error, Result};
use crate::language::Entry;
use crate::observation::{Observation, Outcome};
use crate::rubric::{Action, ProgramInput};
use crate::text::SafeText;
use std::sync::atomic::Ordering::Relaxed;

const LONGEST_FAULT: usize = 2000;

pub fn execute(step: &StepToRun, drivers: &mut DriverSession) -> Result<Observation> {
    let run = start(step, step.code.entry, drivers)?;
    for seen in run.suite_tests.iter().map(|(_, seen)| seen).chain([&run]) {
        step.engine.tally.steps.fetch_add(seen.steps, Relaxed);
        if let Outcome::Fault { message } = &seen.outcome {
            return Err(Error::fault(SafeText::block(message, LONGEST_FAULT)));
        }
    }
    let mut observation = suite::narrowed(run, step.stimulus.task);
    match &observation.outcome {
        // How much it had printed when it passed the limit depends on the machine.
        Outcome::Slow
        | Outcome::Memory
        | Outcome::Output
        | Outcome::Processes
        | Outcome::Scratch
        | Outcome::Deep { .. } => {
            observation.stdout.clear();
            observation.stdout_bytes = None;
            observation.stderr.clear();
            observation.written.clear();
            observation.typed_at = None;
        }
        _ => {}
    }
    Ok(observation)
}

fn start(step: &StepToRun, entry: &Entry, drivers: &mut DriverSession) -> Result<Observation> {
    match entry {
        Entry::Driver { launch, target } => drivers.ask(step, &step.with_files(launch), target),
        Entry::PerScript(entries) => {
            let script = step.stimulus.script();
            let position = script.map(|script| scenario::position_of(script, step)).transpose()?;
            match position.and_then(|position| entries.get(position)) {
                Some(Ok(entry)) => start(step, entry, drivers),
                Some(Err(obstacle)) => Ok(Outcome::Blocked(obstacle.clone()).into()),
                None => Err(Error::fault("a language built nothing for a scenario")),
            }
        }
        Entry::Process { launch, prompts_visible } => {
            if let Some(choice) = step.stimulus.tests() {
                let built = (step.code.language, step.code.plan, launch);
                return command_suite::run(step.engine, built, choice, step.limits);
            }
            let input = match step.stimulus.task {
                Task::Step(Action::Program(input)) => input,
                // Its steps' input is built in.
                Task::Step(Action::Scenario(_)) => &ProgramInput::default(),
                _ => return Err(Error::fault("this language can only run whole programs")),
            };
            let launch = step.with_files(launch);
            let mut observation = run_program(step, &launch, input, drivers.last_process())?;
            if !prompts_visible {
                observation.typed_at = None;
            }
            Ok(observation)
        }
    }
}
