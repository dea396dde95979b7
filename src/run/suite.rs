//! Puts the reports of a suite's tests together with the way in which its run ended.

use super::reply;
use super::step::StepToRun;
use super::stimulus::Task;
use crate::error::Result;
use crate::language::driver::MOST_TESTS;
use crate::observation::{Observation, Outcome, TestHeading};
use serde::Deserialize;

/// One test's heading, or how the last one to be headed ended.
#[derive(Deserialize)]
struct TestReport {
    test: Option<TestHeading>,
    step: Option<serde_json::Value>,
}

/// `reports` are the lines that came before the `end`, which may be any outcome.
pub fn with_tests(
    mut end: Observation,
    reports: &[Vec<u8>],
    step: &StepToRun,
) -> Result<Observation> {
    end.suite_tests.clear();
    if step.stimulus.tests().is_none() {
        return Ok(end);
    }
    let mut tests = Vec::new();
    let mut started = None;
    for json in reports.iter().take(2 * (MOST_TESTS + 1)) {
        let report: TestReport = serde_json::from_slice(json).map_err(reply::unreadable)?;
        if let Some(heading) = report.test {
            let unfinished = started.replace(heading);
            tests.extend(unfinished.map(|heading| (heading, Outcome::Unreported.into())));
        } else if let Some((heading, json)) = started.take().zip(report.step) {
            tests.push((heading, reply::read(json.to_string().as_bytes(), step)?));
        }
    }
    if let Some(heading) = started {
        tests.push((heading, as_that_of_a_test(end.clone())));
    }
    Ok(Observation { suite_tests: tests, ..end })
}

/// Of a run that was to take one test, what that test did.
pub fn narrowed(mut run: Observation, task: Task) -> Observation {
    let Task::Step(action) = task else { return run };
    let Some(test) = action.test() else { return run };
    let mut tests = std::mem::take(&mut run.suite_tests).into_iter();
    let own = tests.find(|(heading, _)| heading.key == test.key);
    own.map_or_else(|| as_that_of_a_test(run), |(_, seen)| seen)
}

/// The end of a run, for a test that did not report: nothing but its own report can pass it.
pub fn as_that_of_a_test(mut end: Observation) -> Observation {
    if end.value().is_some() {
        end.outcome = Outcome::Unreported;
    }
    Observation { suite_tests: Vec::new(), ..end }
}
