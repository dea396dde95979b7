//! Keeps one submission's sandbox and driver up between cases: starts them, loads each target once,
//! and replaces them when they end or can no longer give a case fresh state.

use super::ending::{self, KILLED_FROM_OUTSIDE};
use super::request::request_for;
use super::step::{StepToRun, with_written};
use super::stimulus::Stimulus;
use super::{reply, scenario, suite};
use crate::error::{Error, Result};
use crate::language::driver::{Driver, DriverAnswer};
use crate::language::protocol::{DriverRequest, Operation, RequestSetting};
use crate::limits::Limits;
use crate::observation::{Observation, Obstacle, ObstacleKind, Outcome};
use crate::sandbox::{Ending, Launch, Overrun, Process};
use serde_json::Value as Json;

#[derive(Default)]
pub struct DriverSession {
    idle: Option<RunningDriver>,
    /// The last program, whose sandbox the next process may take over. Never beside an `idle`.
    last_program: Option<Process>,
    /// Kept so that a load which takes the whole `build` limit is not repeated for every case.
    failed_loads: Vec<FailedLoad>,
}

struct RunningDriver {
    driver: Driver,
    launch: Launch,
    /// Those that it was started with.
    limits: Limits,
    loaded_targets: Vec<Json>,
    cases_served: usize,
}

struct FailedLoad {
    launch: Launch,
    limits: Limits,
    /// `None` where the driver itself ended, which counts against all the launch's targets.
    target: Option<Json>,
    observation: Observation,
}

impl DriverSession {
    pub fn ask(&mut self, step: &StepToRun, launch: &Launch, target: &Json) -> Result<Observation> {
        let mut failed_loads = self.failed_loads.iter();
        if let Some(failed) = failed_loads.find(|load| load.covers(launch, step.limits, target)) {
            return Ok(failed.observation.clone());
        }
        let request = request_for(step, target)?;
        let mut is_second_try = false;
        loop {
            let mut running = self.reuse_or_start(step, launch)?;
            if let Some(failed) = running.load(step, target)? {
                let observation = failed.observation.clone();
                if failed.target.is_some() {
                    self.keep_if_fresh(running, &observation);
                }
                self.failed_loads.push(failed);
                return Ok(observation);
            }
            let answer = running.driver.ask(&request, step.limits)?;
            let end = match &answer {
                DriverAnswer::Reply(json) => reply::read(json, step)?,
                DriverAnswer::TooLong => reply::too_large(),
                DriverAnswer::Ended(ending)
                    if is_second_try || running.is_due_to_this_case(*ending) =>
                {
                    ending::outcome_of(*ending, "", step.code.language).into()
                }
                DriverAnswer::Ended(_) => {
                    is_second_try = true;
                    continue;
                }
            };
            let observation = scenario::with_steps(end, running.driver.step_reports(), step)?;
            let observation = suite::with_tests(observation, running.driver.step_reports(), step)?;
            let left = running.driver.process().left_files(launch)?;
            let observation = with_written(observation, left);
            if matches!(answer, DriverAnswer::Reply(_)) {
                running.cases_served += 1;
                self.keep_if_fresh(running, &observation);
            }
            return Ok(observation);
        }
    }

    /// The submission's last process, be it a driver or a program, for the next to come after.
    pub fn last_process(&mut self) -> &mut Option<Process> {
        if let Some(idle) = self.idle.take() {
            self.last_program = Some(idle.driver.into_process());
        }
        &mut self.last_program
    }

    fn reuse_or_start(&mut self, step: &StepToRun, launch: &Launch) -> Result<RunningDriver> {
        let suits = |idle: &mut RunningDriver| {
            idle.launch == *launch && idle.limits.start_alike(step.limits)
        };
        if let Some(idle) = self.idle.take_if(suits) {
            return Ok(idle);
        }
        let last = self.last_process().take();
        let (sandbox, filled) = (&step.engine.sandbox, launch.within(step.limits));
        // A driver keeps its own sandbox up, so a starter helps only if something is to follow it.
        let process = if step.code.has_company {
            sandbox.spawn_after(last, &filled, step.limits)?
        } else {
            drop(last);
            sandbox.spawn(&filled, step.limits)?
        };
        Ok(RunningDriver {
            driver: Driver::when_ready(process, &filled, step.limits)?,
            launch: launch.clone(),
            limits: *step.limits,
            loaded_targets: Vec::new(),
            cases_served: 0,
        })
    }

    fn keep_if_fresh(&mut self, mut running: RunningDriver, seen: &Observation) {
        if !seen.spent && running.driver.is_fresh() {
            self.idle = Some(running);
        }
    }
}

impl RunningDriver {
    /// Loads the target unless it has been already, and says why if it cannot be.
    fn load(&mut self, step: &StepToRun, target: &Json) -> Result<Option<FailedLoad>> {
        if self.loaded_targets.contains(target) {
            return Ok(None);
        }
        let limits = step.limits.for_building();
        let request = DriverRequest {
            operation: Operation::Load,
            target,
            seed: Stimulus::FIRST_SEED,
            watch: false,
            cut: &[],
            before: Vec::new(),
            keep_bytes: None,
            setting: RequestSetting::default(),
            limits: (&limits).into(),
        };
        let (target, observation) = match self.driver.ask(&request, &limits)? {
            DriverAnswer::Reply(json) => {
                let observation = reply::read(&json, step)?;
                if observation.value().is_some() {
                    self.loaded_targets.push(target.clone());
                    return Ok(None);
                }
                // It ran out of `build` time, which says nothing of how fast a case would be.
                let is_slow = observation.outcome == Outcome::Slow;
                let observation =
                    if is_slow { not_loaded(Ending::Stopped(Overrun::Time)) } else { observation };
                (Some(target.clone()), observation)
            }
            DriverAnswer::TooLong => (None, reply::too_large()),
            DriverAnswer::Ended(KILLED_FROM_OUTSIDE) => {
                return Err(Error::fault("a driver was killed from outside"));
            }
            DriverAnswer::Ended(ending) => (None, not_loaded(ending)),
        };
        Ok(Some(FailedLoad {
            launch: self.launch.clone(),
            limits: self.limits,
            target,
            observation,
        }))
    }

    /// Memory or threads that an earlier case left behind must not be charged to this one. Time
    /// is counted for each case by itself.
    fn is_due_to_this_case(&self, ending: Ending) -> bool {
        let may_be_inherited = self.cases_served > 0 && ending != Ending::Stopped(Overrun::Time);
        !may_be_inherited && ending != KILLED_FROM_OUTSIDE
    }
}

impl FailedLoad {
    fn covers(&self, launch: &Launch, limits: &Limits, target: &Json) -> bool {
        self.launch == *launch
            && self.limits.start_alike(limits)
            && self.target.as_ref().is_none_or(|own| own == target)
    }
}

fn not_loaded(ending: Ending) -> Observation {
    let message = format!("The code could not be loaded ({ending}).");
    Outcome::Blocked(Obstacle::new(ObstacleKind::Undecided, message)).into()
}
