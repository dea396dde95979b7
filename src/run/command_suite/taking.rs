//! Takes the chosen tests of a suite: all in one run if that goes well, and otherwise each alone.

use super::runs::{MOST_TESTS_TIMED, OneRun, SuiteRuns};
use crate::error::Result;
use crate::language::BuildError;
use crate::language::protocol::TestChoice;
use crate::observation::{Observation, Outcome, TestHeading};
use crate::value::Value;
use lazy_regex::regex_is_match;
use std::collections::{HashMap, HashSet};

type TestResults = HashMap<String, (TestHeading, Observation)>;

pub struct TestTaker<'a> {
    pub runs: &'a SuiteRuns<'a>,
    pub choice: TestChoice<'a>,
    /// Fails if the commands do not work on the reference. Gives whether there is one to try.
    pub vouch: &'a dyn Fn() -> Result<bool>,
}

impl TestTaker<'_> {
    pub fn take(&self) -> Result<Observation> {
        let choice = self.choice;
        let Some(only) = choice.only else { return self.take_all() };
        let skipped: HashSet<&String> = choice.skip.iter().collect();
        let keys: Vec<String> = only.iter().filter(|key| !skipped.contains(key)).cloned().collect();
        let can_isolate = self.runs.can_isolate();
        if can_isolate && (keys.len() == 1 || !skipped.is_empty()) {
            return self.each_alone(&keys, TestResults::new());
        }
        // If all of them together keep to one test's limits, each does.
        let whole = self.runs.whole(if can_isolate { 1 } else { keys.len() })?;
        if let Some(blocked) = self.obstacle_in(&whole)? {
            return Ok(blocked);
        }
        let known = by_key(&whole);
        if can_isolate {
            return self.each_alone(&keys, known);
        }
        self.check_silence(&whole)?;
        let stray = stray_failure(&whole, &keys.iter().collect());
        let lost = if whole.is_complete() {
            stray.unwrap_or(Outcome::Unreported.into())
        } else {
            cut_short(&whole)
        };
        let result = |key: &String| {
            self.result_of(key, &known).unwrap_or_else(|| (heading_for(key), lost.clone()))
        };
        Ok(ended_well(keys.iter().map(result).collect()))
    }

    /// It is not known beforehand which tests there are.
    fn take_all(&self) -> Result<Observation> {
        let may_list = self.runs.can_isolate()
            && self.runs.framework.listing(self.runs.suite.commands).is_some();
        let mut whole = self.runs.whole(if may_list { 1 } else { MOST_TESTS_TIMED })?;
        if let Some(blocked) = self.obstacle_in(&whole)? {
            return Ok(blocked);
        }
        if may_list && !whole.is_complete() {
            let mut keys = self.runs.list()?;
            if !keys.is_empty() {
                keys.retain(|key| self.choice.takes(key));
                return self.each_listed(&keys);
            } else if whole.end.outcome == Outcome::Slow {
                whole = self.runs.whole(MOST_TESTS_TIMED)?;
            }
        }
        self.check_silence(&whole)?;
        let end = if whole.is_complete() { ended_well(Vec::new()) } else { cut_short(&whole) };
        let outcome = if whole.is_complete() { end.outcome } else { whole.end.outcome };
        Ok(Observation { outcome, suite_tests: whole.tests.unwrap_or_default(), ..end })
    }

    /// It stops after a time-out, so that the caller may give up.
    fn each_alone(&self, keys: &[String], mut known: TestResults) -> Result<Observation> {
        let mut tests: Vec<(TestHeading, Observation)> = Vec::new();
        let (mut silent, mut is_proven) = (None, false);
        for key in keys {
            if let Some(found) = self.result_of(key, &known).filter(|_| known.contains_key(key)) {
                tests.push(found);
                continue;
            }
            let Some(run) = self.runs.alone(key)? else { break };
            let reported = by_key(&run);
            is_proven |= !reported.is_empty();
            let (heading, seen) = self
                .result_of(key, &reported)
                .unwrap_or_else(|| (heading_for(key), unreported(&run, key)));
            known.extend(reported);
            tests.push((heading, seen));
            if run.end.outcome == Outcome::Slow {
                return Ok(Observation { suite_tests: tests, ..run.end });
            }
            if run.tests.is_none() && matches!(run.end.outcome, Outcome::Exited { .. }) {
                silent = Some(run);
            }
        }
        // The student's code ended the program, unless the test cannot be run alone at all. A
        // rubric's own command may work for some names and not for others.
        if let Some(run) =
            silent.filter(|_| !is_proven || self.runs.suite.commands.run_one.is_some())
            && !self.check_silence(&run)?
        {
            let ended =
                tests.iter_mut().filter(|(_, it)| matches!(it.outcome, Outcome::Exited { .. }));
            ended.for_each(|(_, seen)| seen.left_out = Some(NOT_ALONE.to_owned()));
        }
        Ok(ended_well(tests))
    }

    /// A listed test may report as several parts.
    fn each_listed(&self, keys: &[String]) -> Result<Observation> {
        let mut tests = Vec::new();
        for key in keys {
            let Some(run) = self.runs.alone(key)? else { break };
            match run.tests {
                Some(reported) => tests.extend(reported),
                None => tests.push((heading_for(key), run.end.clone())),
            }
            if run.end.outcome == Outcome::Slow {
                return Ok(Observation { suite_tests: tests, ..run.end });
            }
        }
        Ok(ended_well(tests))
    }

    /// A part of a test has that test's failure, if it was never reached or the test counts only by
    /// its parts.
    fn result_of(&self, key: &str, known: &TestResults) -> Option<(TestHeading, Observation)> {
        let mut parents = self.runs.framework.parents(key).filter_map(|parent| known.get(parent));
        let failed = parents.find(|(_, seen)| matches!(seen.outcome, Outcome::Failed { .. }));
        let counts =
            |test: &TestHeading| self.choice.only.is_none_or(|keys| keys.contains(&test.key));
        match (known.get(key), failed) {
            (Some((heading, own)), Some((parent, seen)))
                if own.value().is_some() && !counts(parent) =>
            {
                Some((heading.clone(), seen.clone()))
            }
            (Some(own), _) => Some(own.clone()),
            (None, failed) => Some((heading_for(key), failed?.1.clone())),
        }
    }

    /// Where `run` compiles too, the compiler's errors.
    fn obstacle_in(&self, run: &OneRun) -> Result<Option<Observation>> {
        let has_failed =
            run.tests.is_none() && matches!(run.end.outcome, Outcome::Exited { code: 1.. });
        let said = self.runs.suite.last_words(&run.finished);
        if !has_failed || !regex_is_match!(r":\d+: (?:fatal )?error\b|undefined reference", &said) {
            return Ok(None);
        }
        self.check_silence(run)?;
        match self.runs.suite.refusal(&run.finished) {
            BuildError::Student(obstacle) => Ok(Some(Outcome::Blocked(obstacle).into())),
            BuildError::Grader(error) => Err(error),
        }
    }

    /// Fails if a run that reported no test was no doing of the student's. Gives whether it surely was.
    fn check_silence(&self, run: &OneRun) -> Result<bool> {
        if !run.reported().is_empty() || (self.vouch)()? {
            return Ok(true);
        }
        self.runs.suite.check_for_missing_tool(&run.finished).map(|()| false)
    }
}

const NOT_ALONE: &str =
    "A test gave no report when it was run alone, so it may never have been run";

fn by_key(run: &OneRun) -> TestResults {
    run.reported().iter().map(|test| (test.0.key.clone(), test.clone())).collect()
}

fn heading_for(key: &str) -> TestHeading {
    TestHeading { key: key.to_owned(), name: key.replacen("::", ".", 1), ..TestHeading::default() }
}

fn ended_well(suite_tests: Vec<(TestHeading, Observation)>) -> Observation {
    Observation { suite_tests, ..Outcome::Returned { value: Value::Null }.into() }
}

/// A framework reports a file that it cannot load as a test of its own.
fn stray_failure(run: &OneRun, wanted: &HashSet<&String>) -> Option<Observation> {
    let mut strays = run.reported().iter().filter(|(heading, _)| !wanted.contains(&heading.key));
    strays
        .find(|(_, seen)| matches!(seen.outcome, Outcome::Failed { .. }))
        .map(|(_, seen)| seen.clone())
}

/// For a test that was run alone, and is not in the report.
fn unreported(run: &OneRun, key: &String) -> Observation {
    if !run.is_complete() {
        return run.end.clone();
    }
    stray_failure(run, &HashSet::from([key])).unwrap_or_else(|| Observation {
        left_out: run.reported().is_empty().then(|| NOT_ALONE.to_owned()),
        ..Outcome::Unreported.into()
    })
}

/// For each test that a run did not get to report, where none can be run alone.
fn cut_short(run: &OneRun) -> Observation {
    let how = match &run.end.outcome {
        Outcome::Exited { code } => format!("ended early, with exit code {code}"),
        Outcome::Crashed { message, .. } => format!("crashed ({message})"),
        Outcome::Output => "wrote too large a report".to_owned(),
        Outcome::Blocked(obstacle) => {
            format!("ended early: {}", obstacle.message.trim_end_matches('.'))
        }
        _ => format!("was stopped ({})", run.finished.ending),
    };
    Observation {
        note: Some(format!("The run of the tests {how}.")),
        left_out: Some(format!(
            "The run of the tests {how}, and the rest could not be run without the one at fault"
        )),
        ..Outcome::Unreported.into()
    }
}
