//! Marks one problem from the verdicts on its cases.

use super::{doubts, group};
use crate::error::Result;
use crate::groups::{ProblemRun, every_failure, run_problem};
use crate::judge::{WrongNumber, likely_arithmetic_cause};
use crate::results::{Cause, Findings, ProblemResult};
use crate::rubric::{Pattern, Problem};
use crate::run::Runner;
use crate::score::Share;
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
        extra: problem.is_extra,
        ..Default::default()
    }
}

/// A problem of rules alone starts from its full points.
pub(super) fn starting_share(problem: &Problem) -> Option<Share> {
    problem.is_of_rules_alone().then_some(Share { points: problem.points, earned: 1, out_of: 1 })
}

/// For a problem whose marking is automatic.
pub fn grade_problem<'a>(runner: &mut Runner, problem: &'a Problem) -> Result<GradedProblem<'a>> {
    let run = run_problem(runner, problem)?;
    let mut result = unmarked(problem);
    let mut shares = Vec::from_iter(starting_share(problem));
    let mut is_decided = true;
    for group_run in &run.groups {
        let mut marked = group::mark(group_run, &run.groups[..result.groups.len()]);
        if runner.engine().scope.lists_every_failure {
            marked.result.failures = every_failure(group_run);
        }
        match marked.share {
            Some(share) => shares.push(share),
            None if group_run.group.is_withheld() => {
                result.untested = result.untested + group_run.group.points
            }
            None => is_decided = false,
        }
        result.groups.push(marked.result);
    }
    for are_hidden in [false, true] {
        explain_wrong_numbers(&run, are_hidden, &mut result);
    }
    result.flags = doubts::about_problem(&run, runner);
    if result.has_hidden_group() {
        let flags = doubts::about_problem(&run.without_hidden_cases(), runner);
        result.visible = Some(Findings { flags, ..Findings::default() });
    }
    is_decided &= rules::apply(&run, runner, &mut result)?;

    if is_decided {
        let deducted = result.deductions.iter().map(|deduction| deduction.points).sum();
        result.automatic = Some(score::points(&shares, deducted));
    }
    result.score = result.automatic;
    Ok(GradedProblem { result, run })
}

/// Adds a likely cause, such as overflow, to the first wrong value of the hidden groups or of the
/// visible ones. Neither kind's numbers bear on the other's.
fn explain_wrong_numbers(run: &ProblemRun, are_hidden: bool, result: &mut ProblemResult) {
    let mut wrong = Vec::new();
    let runs = run.groups.iter().filter(|own| own.group.hidden == are_hidden);
    for (step, seen) in runs.flat_map(|own| &own.cases).flat_map(|case| case.steps()) {
        if let Some(&Pattern::Equal(Value::Int(expected))) = step.expected.returns()
            && let Some(&Value::Int(actual)) = seen.value()
            && expected != actual
        {
            wrong.push(WrongNumber { expected, actual });
        }
    }
    let Some(cause) = likely_arithmetic_cause(&wrong) else { return };
    let groups = result.groups.iter_mut().filter(|group| group.hidden == are_hidden);
    let mut failures = groups.flat_map(|group| &mut group.failures);
    if let Some(failure) = failures.find(|failure| failure.cause == Cause::WrongValue) {
        failure.advice.insert(0, cause.into());
    }
}
