//! Tries a student's tests on one solution, right or wrong.

use super::own_suite::OwnSuite;
use super::test_runs::{TakenTest, TestRuns};
use crate::error::Result;
use crate::intake::Submission;
use crate::language::protocol::TestChoice;
use crate::observation::{Observation, ObstacleKind, Outcome};
use crate::run::Runner;

pub struct PassingTests {
    pub keys: Vec<String>,
    /// Of all the tests.
    pub runs: TestRuns,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Catch {
    Caught,
    Missed,
    /// The solution itself does not compile, which shows nothing of the tests.
    Void,
}

pub fn passes_on(
    runner: &mut Runner,
    suite: &OwnSuite,
    right: &Submission,
) -> Result<PassingTests> {
    suite.on(runner, right, |runner, request| {
        let runs = request.run(runner)?;
        let mut keys = passed(&runs.tests);
        // One that passes only after a failing one would seem to catch every wrong solution.
        if !keys.is_empty() && keys.len() < runs.tests.len() {
            let again = request.with_only(&keys).run(runner)?;
            keys = passed(&again.tests);
        }
        Ok(PassingTests { keys, runs })
    })
}

fn passed(tests: &[TakenTest]) -> Vec<String> {
    let passing = tests.iter().filter(|test| test.seen.value().is_some());
    passing.map(|test| test.heading.key.clone()).collect()
}

/// `keys` are those of the tests that pass on the right solution.
pub fn try_on(
    runner: &mut Runner,
    suite: &OwnSuite,
    wrong: &Submission,
    keys: &[String],
) -> Result<Catch> {
    let choice = TestChoice { only: Some(keys), skip: &[] };
    let run = suite.on(runner, wrong, |runner, request| request.run_once(runner, choice))?;
    let seen = || run.suite_tests.iter().map(|(_, seen)| seen);
    let is_broken = |seen: &Observation| {
        let obstacle = seen.obstacle();
        obstacle.is_some_and(|it| it.kind == ObstacleKind::DoesNotCompile && it.lacks.is_none())
    };
    let is_quiet = |seen: &Observation| seen.value().is_some() || seen.outcome == Outcome::Skipped;
    Ok(if is_broken(&run) || (seen().next().is_some() && seen().all(is_broken)) {
        Catch::Void
    } else if seen().filter(|own| is_quiet(own)).count() < keys.len() {
        Catch::Caught
    } else {
        Catch::Missed
    })
}
