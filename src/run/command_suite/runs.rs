//! Single runs of a suite that has been built, each with the room that it needs.

use super::failure;
use super::framework::{Invocation, XmlFramework};
use super::report::{self, ReportedResult, ReportedTest};
use crate::error::Result;
use crate::language::driver::MOST_TESTS;
use crate::language::{CommandSuite, Language, SuiteExit};
use crate::limits::Limits;
use crate::observation::{Observation, Outcome, TestHeading};
use crate::run::ending::{self, KILLED_FROM_OUTSIDE};
use crate::sandbox::{Ending, Finished, NotCollected, SIGNAL_BASE, Sandbox};
use crate::text;
use lazy_regex::regex_captures;
use std::collections::HashMap;
use std::time::Duration;

/// A whole run has the time of its tests together, but of no more than these.
pub const MOST_TESTS_TIMED: usize = 30;
/// For a runner of which nothing is known, which may be an interpreter or a virtual machine.
const START_UP: Duration = Duration::from_secs(3);
const RUNNER_MB: u64 = 768;

pub struct SuiteRuns<'a> {
    pub suite: &'a CommandSuite<'a>,
    pub framework: XmlFramework,
    pub language: &'a Language,
    pub sandbox: &'a Sandbox,
    /// For one test.
    pub limits: &'a Limits,
}

pub struct OneRun {
    /// Each once, in the report's order. `None` if there is no whole report.
    pub tests: Option<Vec<(TestHeading, Observation)>>,
    /// How the process ended.
    pub end: Observation,
    pub finished: Finished,
}

impl OneRun {
    /// Whether the framework came to its own end.
    pub fn is_complete(&self) -> bool {
        self.tests.is_some() && matches!(self.end.outcome, Outcome::Exited { .. })
    }

    pub fn reported(&self) -> &[(TestHeading, Observation)] {
        self.tests.as_deref().unwrap_or_default()
    }
}

impl SuiteRuns<'_> {
    pub fn can_isolate(&self) -> bool {
        self.framework.alone(self.suite.commands, "").is_some()
    }

    /// With the time of this many tests.
    pub fn whole(&self, tests: usize) -> Result<OneRun> {
        self.observe(&XmlFramework::whole(self.suite.commands), tests.clamp(1, MOST_TESTS_TIMED))
    }

    /// A part of a test is run with the rest of that test.
    pub fn alone(&self, key: &str) -> Result<Option<OneRun>> {
        let mut last = None;
        for name in [key].into_iter().chain(self.framework.parents(key)) {
            let Some(how) = self.framework.alone(self.suite.commands, name) else { break };
            let run = last.insert(self.observe(&how, 1)?);
            if !run.is_complete() || !run.reported().is_empty() {
                break;
            }
        }
        Ok(last)
    }

    /// The keys of the tests, where the framework can give them without running any.
    pub fn list(&self) -> Result<Vec<String>> {
        let Some(how) = self.framework.listing(self.suite.commands) else { return Ok(Vec::new()) };
        let SuiteExit { finished, report, .. } = self.start(&how, 1)?;
        let reported = report.ok().and_then(|xml| report::read(&xml)).unwrap_or_default();
        let mut keys = self.framework.listed(&text::from_output(&finished.stdout), &reported);
        keys.truncate(MOST_TESTS + 1);
        Ok(keys)
    }

    /// Whether `run` is also what compiles the code.
    pub fn compiles(&self) -> bool {
        self.suite.commands.build.is_none() && self.language.compiles_scripts()
    }

    fn start(&self, how: &Invocation, tests: usize) -> Result<SuiteExit> {
        let (mut limits, mut runtime_mb) = (*self.limits, 0);
        let (building, is_known) = (limits.for_building(), self.framework != XmlFramework::Unknown);
        let extra = match is_known {
            _ if self.compiles() => limits.build,
            true => Duration::ZERO,
            false => START_UP,
        };
        limits.cpu = limits.cpu * tests as u32 + extra;
        limits.wall = limits.wall * tests as u32 + extra;
        if !extra.is_zero() {
            (limits.processes, limits.scratch_mb) = (building.processes, building.scratch_mb);
            runtime_mb = RUNNER_MB;
        }
        let variables: Vec<(&str, &str)> =
            how.variables.iter().map(|(name, value)| (*name, &**value)).collect();
        let run = || {
            self.suite.run(
                self.sandbox,
                &how.command,
                (&how.values, &variables),
                (&limits, runtime_mb),
            )
        };
        let exit = run()?;
        if exit.finished.ending == KILLED_FROM_OUTSIDE { run() } else { Ok(exit) }
    }

    fn observe(&self, how: &Invocation, tests: usize) -> Result<OneRun> {
        let exit = self.start(how, tests)?;
        let stderr = text::from_output(&exit.finished.stderr);
        let outcome = match ending::outcome_of(
            behind_make(exit.finished.ending, &stderr),
            &stderr,
            self.language,
        ) {
            Outcome::Exited { .. } if exit.report == Err(NotCollected::TooLarge) => Outcome::Output,
            outcome => exit.unwritten_function().map_or(outcome, Outcome::Blocked),
        };
        // A report that was left before a limit was passed is no proof of a test. Nor is one
        // that the framework cannot have written.
        let is_believed = matches!(outcome, Outcome::Exited { .. } | Outcome::Crashed { .. })
            && (exit.has_signed_off || self.framework != XmlFramework::GoogleTest);
        let reported = exit.report.ok().filter(|_| is_believed).and_then(|xml| report::read(&xml));
        let unbuilt =
            self.suite.unbuilt.as_ref().filter(|_| matches!(outcome, Outcome::Blocked(_)));
        let end = Observation {
            note: failure::last_words(&stderr, self.suite),
            left_out: unbuilt.map(|file| format!("The suite's commands do not build {file}")),
            ..outcome.into()
        };
        Ok(OneRun { tests: reported.map(|all| self.merged(&all)), end, finished: exit.finished })
    }

    /// A test that is reported twice has passed only if it did both times.
    fn merged(&self, reported: &[ReportedTest]) -> Vec<(TestHeading, Observation)> {
        let mut tests: Vec<(TestHeading, &ReportedResult)> = Vec::new();
        let mut positions = HashMap::new();
        for test in reported.iter().filter(|test| self.framework.has_run(test)) {
            let heading = self.framework.heading(test);
            let position = *positions.entry(heading.key.clone()).or_insert(tests.len());
            match tests.get_mut(position) {
                Some((_, ReportedResult::Failed { .. })) => {}
                Some(_) if test.result == ReportedResult::Skipped => {}
                Some((_, result)) => *result = &test.result,
                None => tests.push((heading, &test.result)),
            }
        }
        let observed =
            |(heading, result)| (heading, failure::observed(result, self.framework, self.suite));
        tests.into_iter().take(MOST_TESTS + 1).map(observed).collect()
    }
}

/// `make` exits with 2 however its recipe ended, and says how.
fn behind_make(ending: Ending, stderr: &str) -> Ending {
    let said = regex_captures!(r"(?m)^make\S*: \*\*\* \[.*\] (?:Error (\d+)|(\w+))", stderr);
    let (Ending::Exited(2), Some((_, code, signal))) = (ending, said) else { return ending };
    let signals =
        [("Illegal", 4), ("Aborted", 6), ("Bus", 7), ("Floating", 8), ("Segmentation", 11)];
    let killed = signals.iter().find(|(name, _)| *name == signal).map(|(_, it)| SIGNAL_BASE + it);
    killed.or(code.parse().ok()).map_or(ending, Ending::Exited)
}
