//! Runs a student's own tests of one function, for the marker to read.

use crate::error::Result;
use crate::judge::failure_to_answer;
use crate::observation::Outcome;
use crate::results::Excerpt;
use crate::rubric::Problem;
use crate::run::{Runner, Stimulus, Task, Visibility};
use crate::text::SafeText;
use crate::value::Conventions;

const MOST_TESTS: usize = 30;
const LONGEST_TEST: usize = 1500;
const LONGEST_RESULT: usize = 500;

/// Each test with its result, or one excerpt that says why they could not be run.
pub fn run(runner: &mut Runner, problem: &Problem, function: &str) -> Result<Vec<Excerpt>> {
    let stimulus = Stimulus::new(Task::OwnTests(function), Visibility::Visible);
    let observation = runner.observe(&problem.target, &stimulus, &problem.limits)?;
    let Outcome::Tested { tests } = &observation.outcome else {
        let failure = failure_to_answer(
            "Running them",
            &observation.outcome,
            &problem.limits,
            &Conventions::PLAIN,
        );
        let located = runner.code().code_of(&problem.target);
        return Ok(vec![Excerpt {
            at: located.and_then(|located| located.definition.clone()).unwrap_or_default(),
            text: format!("The tests of {function}").into(),
            result: Some(failure.message),
        }]);
    };
    let mut excerpts = Vec::new();
    for test in tests.iter().take(MOST_TESTS) {
        excerpts.push(Excerpt {
            at: test.at.bounded(),
            text: SafeText::block(&test.text, LONGEST_TEST),
            result: Some(SafeText::block(&test.result, LONGEST_RESULT)),
        });
    }
    Ok(excerpts)
}
