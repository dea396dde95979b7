//! Runs a suite's tests in turn, as their framework would, and starts again after any that ends the
//! run.

use crate::error::Result;
use crate::language::driver::MOST_TESTS;
use crate::language::protocol::TestChoice;
use crate::limits::Limits;
use crate::observation::{Observation, Outcome, TestHeading};
use crate::rubric::Target;
use crate::run::{Runner, Stimulus, Task, Visibility, as_that_of_a_test};
use std::collections::HashSet;

#[derive(Clone, Copy)]
pub struct TestRequest<'a> {
    pub target: &'a Target,
    pub visibility: Visibility,
    pub limits: &'a Limits,
    /// The keys of the tests to run. `None` is all that the suite turns out to have.
    pub only: Option<&'a [String]>,
    /// The rest are left once this many tests have run out of time.
    pub most_time_outs: usize,
}

pub struct TakenTest {
    pub heading: TestHeading,
    pub seen: Observation,
    /// Whether an earlier test may have left something behind for it.
    pub follows_others: bool,
}

pub struct TestRuns {
    /// Each once, in the order in which they ran.
    pub tests: Vec<TakenTest>,
    /// Stands for any test that is not among them.
    pub end: Observation,
}

impl<'a> TestRequest<'a> {
    pub fn with_only(self, keys: &'a [String]) -> Self {
        Self { only: Some(keys), ..self }
    }

    /// One run, which goes as far as it can.
    pub fn run_once(&self, runner: &mut Runner, choice: TestChoice) -> Result<Observation> {
        runner.observe(
            self.target,
            &Stimulus::new(Task::Suite(choice), self.visibility),
            self.limits,
        )
    }

    pub fn run(&self, runner: &mut Runner) -> Result<TestRuns> {
        let mut tests: Vec<TakenTest> = Vec::new();
        let mut done = Vec::new();
        let mut waiting: Option<HashSet<&String>> = self.only.map(|keys| keys.iter().collect());
        loop {
            let mut run = self.run_once(runner, TestChoice { only: self.only, skip: &done })?;
            let mut taken = std::mem::take(&mut run.suite_tests);
            let mut known: HashSet<String> = done.iter().cloned().collect();
            taken.retain(|(heading, _)| {
                waiting.as_ref().is_none_or(|keys| keys.contains(&heading.key))
                    && known.insert(heading.key.clone())
            });
            if taken.is_empty() && run.value().is_none() && run.obstacle().is_none() {
                let next = self.only.into_iter().flatten().find(|key| !known.contains(*key));
                taken.extend(next.map(|key| self.blame(runner, key)).transpose()?);
            }
            let is_over = taken.is_empty() || run.value().is_some();
            for (position, (heading, seen)) in taken.into_iter().enumerate() {
                waiting.as_mut().map(|keys| keys.remove(&heading.key));
                done.push(heading.key.clone());
                tests.push(TakenTest { heading, seen, follows_others: position > 0 });
            }
            let time_outs = tests.iter().filter(|test| test.seen.outcome == Outcome::Slow).count();
            if is_over
                || waiting.as_ref().is_some_and(HashSet::is_empty)
                || time_outs >= self.most_time_outs
                || tests.len() > MOST_TESTS
            {
                return Ok(TestRuns { tests, end: as_that_of_a_test(run) });
            }
        }
    }

    /// The run ended before any test began, as in a class's set-up. The next test may not need that.
    fn blame(&self, runner: &mut Runner, key: &String) -> Result<(TestHeading, Observation)> {
        let only = Some(std::slice::from_ref(key));
        let mut run = self.run_once(runner, TestChoice { only, skip: &[] })?;
        let own = run.suite_tests.drain(..).find(|(heading, _)| heading.key == *key);
        let heading = TestHeading { key: key.clone(), ..TestHeading::default() };
        Ok(own.unwrap_or_else(|| (heading, as_that_of_a_test(run))))
    }
}
