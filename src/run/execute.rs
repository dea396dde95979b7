//! Runs one case: through a driver that stays up between cases, or as a process of its own.

use super::engine::Engine;
use super::stimulus::{Stimulus, Task};
use crate::error::{Error, Result};
use crate::language::Entry;
use crate::language::driver::{Driver, DriverAnswer};
use crate::language::protocol::{DriverRequest, Operation};
use crate::limits::Limits;
use crate::observation::{Observation, Obstacle, ObstacleKind, Outcome};
use crate::rubric::{Action, ProgramInput};
use crate::sandbox::{self, Ending, Feed, Finished, Launch, Overrun};
use crate::text;
use crate::text::SafeText;
use serde_json::Value as Json;
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;

/// Neither a program nor its limits send this, so it comes from outside, as when memory is short.
const KILLED: Ending = Ending::Exited(128 + 9);
const ABORTED: Ending = Ending::Exited(128 + 6);

pub struct Executor {
    engine: Arc<Engine>,
    running: Option<Running>,
    /// Code that could not be loaded: a whole launch, or one target of it.
    unloadable: Vec<(Launch, Option<Json>, Observation)>,
}

struct Running {
    driver: Driver,
    launch: Launch,
    /// The limits that are fixed when a process starts.
    room: (u64, u32, u64),
    loaded: Vec<Json>,
    cases_served: usize,
}

impl Executor {
    pub fn new(engine: &Arc<Engine>) -> Self {
        Self { engine: Arc::clone(engine), running: None, unloadable: Vec::new() }
    }

    pub fn execute(
        &mut self,
        entry: &Entry,
        stimulus: &Stimulus,
        limits: &Limits,
        watch: bool,
    ) -> Result<Observation> {
        let mut observation = match (entry, stimulus.task) {
            (Entry::Driver { launch, target }, _) => {
                let request = request(stimulus, target, limits, watch);
                self.ask_driver(&launch.within(limits), &request, limits, &files_of(stimulus))?
            }
            (Entry::Process { launch, prompts_visible }, Task::Step(Action::Program(input))) => {
                let mut observation = self.run_program(launch, stimulus, input, limits)?;
                observation.typed_at.take_if(|_| !prompts_visible);
                observation
            }
            (Entry::Process { .. }, _) => {
                return Err(Error::fault("this language can only run whole programs"));
            }
        };
        self.engine.tally.steps.fetch_add(observation.steps, Relaxed);
        match &observation.outcome {
            Outcome::Fault { message } => return Err(Error::fault(SafeText::block(message, 2000))),
            // How far it got depends on the machine.
            Outcome::Slow
            | Outcome::Memory
            | Outcome::Output
            | Outcome::Processes
            | Outcome::Scratch
            | Outcome::Deep { .. } => {
                (observation.stdout, observation.typed_at) = (String::new(), None);
            }
            _ => {}
        }
        Ok(observation)
    }

    fn ask_driver(
        &mut self,
        launch: &Launch,
        request: &DriverRequest,
        limits: &Limits,
        files: &[(&str, &[u8])],
    ) -> Result<Observation> {
        let mut is_second_try = false;
        loop {
            let mut running = match self.loaded(launch, request.target, limits, files)? {
                Ok(running) => running,
                Err(trouble) => return Ok(trouble),
            };
            match running.driver.ask(request, limits)? {
                DriverAnswer::Reply(json) => {
                    let observation = read_reply(&json)?;
                    running.cases_served += 1;
                    self.running = (!observation.spent && files.is_empty()).then_some(running);
                    return Ok(observation);
                }
                DriverAnswer::Ended(ending) => {
                    // What an earlier case left behind must not be charged to this one.
                    let inherited =
                        running.cases_served > 0 && ending != Ending::Stopped(Overrun::Time);
                    if is_second_try || !(inherited || ending == KILLED) {
                        return Ok(outcome_of(ending).into());
                    }
                    is_second_try = true;
                }
            }
        }
    }

    /// A driver with the target loaded, or what came of loading it.
    fn loaded(
        &mut self,
        launch: &Launch,
        target: &Json,
        limits: &Limits,
        files: &[(&str, &[u8])],
    ) -> Result<Result<Running, Observation>> {
        let known = self.unloadable.iter().find(|(failed, part, _)| {
            failed == launch && part.as_ref().is_none_or(|part| part == target)
        });
        if let Some((.., trouble)) = known {
            return Ok(Err(trouble.clone()));
        }
        let room = (limits.memory_mb, limits.processes, limits.scratch_mb);
        let is_reusable = |running: &Running| {
            running.launch == *launch && running.room == room && files.is_empty()
        };
        let mut running = match self.running.take().filter(is_reusable) {
            Some(running) => running,
            None => {
                let driver = Driver::start_with_files(&self.engine.sandbox, launch, limits, files)?;
                Running {
                    driver,
                    launch: launch.clone(),
                    room,
                    loaded: Vec::new(),
                    cases_served: 0,
                }
            }
        };
        if running.loaded.contains(target) {
            return Ok(Ok(running));
        }
        let building = limits.for_building();
        let load = DriverRequest {
            operation: Operation::Load,
            target,
            seed: 1,
            watch: false,
            cut: &[],
            limits: (&building).into(),
        };
        let (part, trouble) = match running.driver.ask(&load, &building)? {
            DriverAnswer::Reply(json) => {
                let observation = read_reply(&json)?;
                if observation.value().is_some() {
                    running.loaded.push(target.clone());
                    return Ok(Ok(running));
                }
                self.running = (!observation.spent && files.is_empty()).then_some(running);
                (Some(target.clone()), observation)
            }
            DriverAnswer::Ended(KILLED) => {
                return Err(Error::fault("a driver was killed from outside"));
            }
            DriverAnswer::Ended(ending) => {
                let message = format!("The code could not be loaded ({ending}).");
                (None, Outcome::Blocked(Obstacle::new(ObstacleKind::Undecided, message)).into())
            }
        };
        self.unloadable.push((launch.clone(), part, trouble.clone()));
        Ok(Err(trouble))
    }

    fn run_program(
        &self,
        launch: &Launch,
        stimulus: &Stimulus,
        input: &ProgramInput,
        limits: &Limits,
    ) -> Result<Observation> {
        let launch = (launch.within(limits).args(&input.arguments))
            .env("FAIRMARK_TYPED", if input.typed { "1" } else { "0" })
            .env("FAIRMARK_CUT", stimulus.cut.join("\n"))
            .env("FAIRMARK_SEED", stimulus.seed.to_string())
            .env("FAIRMARK_STEPS", limits.steps.to_string())
            .env("FAIRMARK_DEPTH", limits.depth.to_string());
        let feed =
            Feed { stdin: input.stdin.as_bytes(), typed: input.typed, files: &files_of(stimulus) };
        let mut finished = self.engine.sandbox.run(&launch, limits, &feed)?;
        if finished.ending == KILLED {
            finished = self.engine.sandbox.run(&launch, limits, &feed)?;
        }
        Ok(observe_program(&finished))
    }
}

fn request<'a>(
    stimulus: &Stimulus<'a>,
    target: &'a Json,
    limits: &Limits,
    watch: bool,
) -> DriverRequest<'a> {
    let operation = match stimulus.task {
        Task::Step(Action::Call(args)) => Operation::Call { args },
        Task::Step(Action::Expression(expr)) => Operation::Eval { expr },
        Task::Step(Action::Program(input)) => {
            Operation::Main { stdin: &input.stdin, argv: &input.arguments }
        }
        Task::OwnTests(function) => Operation::Tests { function },
    };
    DriverRequest {
        operation,
        target,
        seed: stimulus.seed,
        watch,
        cut: stimulus.cut,
        limits: limits.into(),
    }
}

fn files_of<'a>(stimulus: &Stimulus<'a>) -> Vec<(&'a str, &'a [u8])> {
    let Task::Step(Action::Program(input)) = stimulus.task else { return Vec::new() };
    input.files.iter().map(|file| (file.name.as_str(), file.text.as_bytes())).collect()
}

fn read_reply(json: &[u8]) -> Result<Observation> {
    Observation::read(json).map_err(|cause| {
        Error::fault(format_args!(
            "a driver's reply could not be read: {}",
            SafeText::line(&cause.to_string(), 200)
        ))
    })
}

fn observe_program(finished: &Finished) -> Observation {
    let reply = sandbox::replies_in(&finished.stderr)
        .filter_map(|json| Observation::read(json).ok())
        .last();
    let said = |words: &str| String::from_utf8_lossy(&finished.stderr).contains(words);
    let ended = match finished.ending {
        // Rust aborts for these, and says why.
        ABORTED if said("has overflowed its stack") => Outcome::Deep { at: None },
        ABORTED if said("memory allocation of") => Outcome::Memory,
        ending => outcome_of(ending),
    };
    let mut observation = reply.unwrap_or_else(|| ended.clone().into());
    // The program can explain a failure, but only the system can say that it ended well.
    if matches!(finished.ending, Ending::Stopped(_))
        || matches!(observation.outcome, Outcome::Returned { .. } | Outcome::Exited { .. })
    {
        observation.outcome = ended;
    }
    let shown_length =
        |end: &usize| text::from_output(finished.stdout.get(..*end).unwrap_or_default()).len();
    observation.typed_at =
        finished.typed_at.as_ref().map(|offsets| offsets.iter().map(shown_length).collect());
    observation.stdout = text::from_output(&finished.stdout);
    observation
}

fn outcome_of(ending: Ending) -> Outcome {
    let crashed = |message: &str| Outcome::Crashed { message: message.to_owned() };
    match ending {
        Ending::Stopped(Overrun::Time) => Outcome::Slow,
        Ending::Stopped(Overrun::Memory) => Outcome::Memory,
        Ending::Stopped(Overrun::Output) => Outcome::Output,
        Ending::Stopped(Overrun::Processes) => Outcome::Processes,
        Ending::Stopped(Overrun::Scratch) | Ending::Exited(153) => Outcome::Scratch,
        Ending::Exited(132 | 133) => crashed("illegal instruction"),
        ABORTED => crashed("aborted"),
        Ending::Exited(135 | 139) => crashed("segmentation fault"),
        Ending::Exited(136) => crashed("arithmetic error, such as division by zero"),
        KILLED => crashed("killed"),
        Ending::Exited(code) => Outcome::Exited { code },
    }
}
