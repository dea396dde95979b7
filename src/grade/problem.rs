//! Marks one problem from the verdicts on its cases.

use super::{doubts, group};
use crate::error::Result;
use crate::groups::{ProblemRun, run_problem};
use crate::judge::{WrongNumber, likely_arithmetic_cause};
use crate::results::{Cause, ProblemResult};
use crate::rubric::{Pattern, Problem};
use crate::run::Runner;
use crate::value::Value;
use crate::{rules, score};

/// An automatic mark, and the cases behind it.
pub struct GradedProblem<'a> {
    pub result: ProblemResult,
    pub run: ProblemRun<'a>,
}

pub(super) fn unmarked(problem: &Problem) -> ProblemResult {
    ProblemResult {
        id: problem.id.clone(),
        title: problem.title.clone(),
        max: problem.points,
        ..Default::default()
    }
}

/// For a problem whose marking is automatic.
pub fn grade_problem<'a>(runner: &mut Runner, problem: &'a Problem) -> Result<GradedProblem<'a>> {
    let run = run_problem(runner, problem)?;
    let mut result = unmarked(problem);
    let mut shares = Vec::new();
    let mut is_decided = true;
    for group_run in &run.groups {
        let marked = group::mark(group_run, &result.groups);
        match marked.share {
            Some(share) => shares.push(share),
            None if group_run.group.is_withheld() => {
                result.untested = result.untested + group_run.group.points
            }
            None => is_decided = false,
        }
        result.groups.push(marked.result);
    }
    explain_wrong_numbers(&run, &mut result);
    result.flags = doubts::about_problem(&run, runner.code());
    rules::apply(&run, runner, &mut result)?;

    if is_decided {
        let deducted = result.deductions.iter().map(|deduction| deduction.points).sum();
        result.automatic = Some(score::points(&shares, deducted));
    }
    result.score = result.automatic;
    Ok(GradedProblem { result, run })
}

/// Adds a likely cause, such as overflow, to the first wrong value that is shown.
fn explain_wrong_numbers(run: &ProblemRun, result: &mut ProblemResult) {
    let mut wrong = Vec::new();
    for (step, seen) in run.cases().flat_map(|case| case.steps()) {
        if let Some(&Pattern::Equal(Value::Int(expected))) = step.expected.returns()
            && let Some(&Value::Int(actual)) = seen.value()
            && expected != actual
        {
            wrong.push(WrongNumber { expected, actual });
        }
    }
    let Some(cause) = likely_arithmetic_cause(&wrong) else { return };
    let mut failures = result.groups.iter_mut().flat_map(|group| &mut group.failures);
    if let Some(failure) = failures.find(|failure| failure.cause == Cause::WrongValue) {
        failure.advice.insert(0, cause.into());
    }
}
