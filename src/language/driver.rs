//! A running driver: one request out, one reply back.
//!
//! This is only the framing of `docs/drivers.md`, so a compiler that stays up can use it too.

use crate::error::{Context, Error, Result};
use crate::limits::Limits;
use crate::sandbox::{Ending, Launch, Process, Waited};
use crate::text::{self, SafeText};
use serde::de::IgnoredAny;
use serde::{Deserialize, Serialize};
use std::hash::{BuildHasher, RandomState};

const LONGEST_LAST_WORDS: usize = 2000;
/// In one suite.
pub const MOST_TESTS: usize = 5000;

pub struct Driver {
    process: Process,
    /// The last request's id. It starts at random, so that printed text cannot pass for a reply.
    token: u64,
    /// Those of the last request's steps, which came before its reply or the driver's end.
    step_reports: Vec<Vec<u8>>,
}

pub enum DriverAnswer {
    /// The JSON of the reply.
    Reply(Vec<u8>),
    /// A reply that is past the limits, and was not kept.
    TooLong,
    /// The driver ended first, and is of no more use.
    Ended(Ending),
}

#[derive(Serialize)]
struct RequestWithId<'a, R> {
    id: &'a str,
    #[serde(flatten)]
    request: &'a R,
}

#[derive(Deserialize)]
pub struct ReplyHeading {
    id: Option<String>,
    step: Option<IgnoredAny>,
    /// A test of a suite is about to start.
    test: Option<IgnoredAny>,
    /// Another piece of a suite's set-up is about to start, outside any test.
    set_up: Option<IgnoredAny>,
    /// An obstacle has a `step` too.
    outcome: Option<IgnoredAny>,
}

impl ReplyHeading {
    pub fn of(json: &[u8]) -> Option<Self> {
        serde_json::from_slice(json).ok()
    }

    /// Whether the line reports a step of a scenario or a test, and so is not the reply itself.
    pub fn is_step_report(&self) -> bool {
        (self.step.is_some() || self.test.is_some()) && self.outcome.is_none()
    }
}

impl Driver {
    /// Waits until a process that has just been started from `launch` is ready. No student code has
    /// run by then, so any failure is the grader's.
    pub fn when_ready(process: Process, launch: &Launch, limits: &Limits) -> Result<Self> {
        let mut driver =
            Self { process, token: RandomState::new().hash_one(0), step_reports: Vec::new() };
        match driver.await_reply("ready", &limits.for_starting()) {
            DriverAnswer::Reply(_) | DriverAnswer::TooLong => {
                driver.process.note_fresh_state();
                Ok(driver)
            }
            DriverAnswer::Ended(ending) => Err(Error::fault(format_args!(
                "{} did not start ({ending}): {}",
                launch.program.display(),
                driver.last_words()
            ))),
        }
    }

    pub fn ask(&mut self, request: &impl Serialize, limits: &Limits) -> Result<DriverAnswer> {
        self.token = self.token.wrapping_add(1);
        let id = format!("{:x}", self.token);
        let mut line = serde_json::to_vec(&RequestWithId { id: &id, request })
            .or_fault("cannot write a request")?;
        line.push(b'\n');
        self.process.limit_replies(limits);
        self.process.send(line)?;
        Ok(self.await_reply(&id, limits))
    }

    fn await_reply(&mut self, id: &str, limits: &Limits) -> DriverAnswer {
        let mut meter = self.process.meter(limits);
        let mut room = limits.reply_bytes();
        let (mut tests, mut set_ups) = (0, 0);
        self.step_reports.clear();
        loop {
            let json = match self.process.wait(&mut meter) {
                Waited::Ended(ending) => return DriverAnswer::Ended(ending),
                Waited::Reply(json) if json.len() > limits.reply_bytes() => {
                    return DriverAnswer::TooLong;
                }
                Waited::Reply(json) => json,
            };
            match ReplyHeading::of(&json).filter(|heading| heading.id.as_deref() == Some(id)) {
                Some(ReplyHeading { set_up: Some(_), .. }) => {
                    set_ups += 1;
                    if set_ups <= MOST_TESTS {
                        meter = self.process.meter(limits);
                    }
                }
                Some(heading) if !heading.is_step_report() => return DriverAnswer::Reply(json),
                Some(_) if json.len() > room => return DriverAnswer::TooLong,
                Some(heading) => {
                    // Each test has the limits to itself, and so has what runs between two.
                    tests += usize::from(heading.test.is_some());
                    if (1..=MOST_TESTS).contains(&tests) && self.step_reports.len() < 2 * tests {
                        meter = self.process.meter(limits);
                    }
                    room -= json.len();
                    self.step_reports.push(json);
                }
                None => {}
            }
        }
    }

    /// However the last request ended.
    pub fn step_reports(&self) -> &[Vec<u8>] {
        &self.step_reports
    }

    pub fn process(&self) -> &Process {
        &self.process
    }

    /// Whether its sandbox holds no file or process that it did not when the driver was ready.
    pub fn is_fresh(&mut self) -> bool {
        self.process.is_fresh()
    }

    pub fn into_process(self) -> Process {
        self.process
    }

    /// What it printed outside its replies, to explain a failure.
    pub fn last_words(&self) -> String {
        let printed = [self.process.stderr(), self.process.stdout()].concat();
        SafeText::block(text::from_output(&printed).trim(), LONGEST_LAST_WORDS).into()
    }
}
