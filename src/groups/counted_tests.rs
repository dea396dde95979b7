//! Learns which of a suite's tests count: those that the reference passes.

use super::solution::read_solution;
use super::test_runs::{TakenTest, TestRequest};
use crate::error::{Error, Result};
use crate::judge::failure_to_answer;
use crate::language::driver::MOST_TESTS;
use crate::observation::{Observation, Outcome, TestHeading};
use crate::rubric::{CountedTests, Group, Problem, Rubric, Solution, SuiteGroup};
use crate::run::{Cache, Engine, Runner, Visibility};
use crate::sandbox::{Confinement, Sandbox};
use crate::value::Conventions;
use std::sync::Arc;

/// How the reference does on a whole suite.
pub struct ReferenceTests {
    pub passed: Vec<TestHeading>,
    /// Each with its failure in words. Skipped tests are in neither list.
    pub failed: Vec<(TestHeading, String)>,
}

/// Makes [`Group::cases`] complete for each suite that has a record or a reference.
pub fn learn_counted_tests(rubric: &Rubric, confinement: Option<Confinement>) -> Result<()> {
    for group in rubric.problems.iter().flat_map(Problem::groups) {
        if let Some(suite) = group.suite().filter(|suite| suite.counted.get().is_none()) {
            counted(&Engine::new(rubric, Sandbox::choose(confinement)?), group, suite)?;
        }
    }
    Ok(())
}

/// `None` where there is neither a record nor a reference.
pub(super) fn counted<'a>(
    engine: &Arc<Engine>,
    group: &Group,
    suite: &'a SuiteGroup,
) -> Result<Option<&'a CountedTests>> {
    if suite.counted.get().is_none() && reference_for(&engine.rubric, suite).is_none() {
        return Ok(None);
    }
    let learn = || {
        let tests = reference_tests(engine, group, suite)?;
        let cases = suite.cases_for(&tests.passed).map_err(|why| mistake(group, &why))?;
        let failed: Vec<TestHeading> = tests.failed.into_iter().map(|(test, _)| test).collect();
        let is_proven = failed.is_empty() && suite.only.is_empty();
        Ok(CountedTests {
            passed: tests.passed,
            cases,
            is_proven,
            left_out: suite.chosen(&failed).len(),
        })
    };
    let hiding = |error: Error| if group.hidden { error.in_hidden_case() } else { error };
    suite.counted.get_or_init(|| learn().map_err(hiding)).as_ref().map(Some).map_err(Clone::clone)
}

pub(super) fn reference_for<'a>(rubric: &'a Rubric, suite: &SuiteGroup) -> Option<&'a Solution> {
    let fits =
        |own: &&Solution| own.language.as_ref().is_none_or(|it| suite.languages.contains(it));
    rubric.reference.iter().find(fits)
}

pub fn reference_tests(
    engine: &Arc<Engine>,
    group: &Group,
    suite: &SuiteGroup,
) -> Result<ReferenceTests> {
    let Some(reference) = reference_for(&engine.rubric, suite) else {
        return Err(mistake(group, "the rubric has no `reference` in the suite's language"));
    };
    let mut runner = Runner::new(engine, &read_solution(&reference.path)?, Cache::default());
    let runs = every_test(group, suite).run(&mut runner)?;
    if runs.tests.len() > MOST_TESTS {
        return Err(mistake(group, &format!("the suite has more than {MOST_TESTS} tests")));
    }
    let in_words = |subject: &str, seen: &Observation| {
        failure_to_answer(subject, &seen.outcome, &suite.limits, &Conventions::PLAIN).message
    };
    // Tests may lie beyond where it stopped, and nobody would know.
    if runs.end.outcome != Outcome::Unreported {
        let why =
            format!("the suite cannot be run on the reference. {}", in_words("It", &runs.end));
        return Err(mistake(group, &why));
    }
    let mut tests = ReferenceTests { passed: Vec::new(), failed: Vec::new() };
    for TakenTest { heading, seen, .. } in runs.tests {
        match seen.outcome {
            Outcome::Returned { .. } => tests.passed.push(heading),
            Outcome::Skipped => {}
            _ => tests.failed.push((heading.clone(), in_words(&heading.name, &seen).into())),
        }
    }
    if tests.passed.is_empty() {
        let why =
            tests.failed.first().map_or("the suite has no test that runs".to_owned(), |first| {
                format!("the reference passes no test of the suite. {}", first.1)
            });
        return Err(mistake(group, &why));
    }
    Ok(tests)
}

pub(super) fn every_test<'a>(group: &'a Group, suite: &'a SuiteGroup) -> TestRequest<'a> {
    TestRequest {
        target: &group.target,
        visibility: Visibility::of(group),
        limits: &suite.limits,
        only: None,
        most_time_outs: usize::MAX,
    }
}

pub(super) fn mistake(group: &Group, why: &str) -> Error {
    Error::rubric(format_args!("group `{}`: {why}", group.id))
}
