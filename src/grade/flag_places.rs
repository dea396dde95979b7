//! Gives each flag about code a line, so that a marker is taken to the code in question.

use crate::groups::CaseRun;
use crate::locate::LocatedSubmission;
use crate::results::{Flag, Location, ProblemResult};
use crate::rubric::{Group, Problem};

/// The flag with its own places if it has any, and otherwise with these.
pub fn or_at(flag: &Flag, at: &[Location]) -> Flag {
    if flag.at.is_empty() { flag.clone().with_places(at.to_vec()) } else { flag.clone() }
}

/// Where the case failed, or else the code that it runs.
pub fn of_case(code: &LocatedSubmission, group: &Group, run: &CaseRun) -> Vec<Location> {
    if let Some(failure) = run.verdict.failure().filter(|failure| !failure.at.is_empty()) {
        return failure.at.clone();
    }
    let action = run.steps().last().map(|(step, _)| &step.action);
    let script_step = || action?.script()?.steps.get(run.verdict.failed_script_step?);
    Vec::from_iter(match script_step() {
        Some(step) => code.place_of_function(&group.target, step.topic()),
        None if action.is_some_and(|action| action.program().is_some()) => {
            code.place_of_function(&group.target, "main")
        }
        None => code.place_of(&group.target),
    })
}

/// Where its own code starts.
pub fn of_problem(code: &LocatedSubmission, problem: &Problem) -> Option<Location> {
    let of_groups = problem.groups().iter().map(|group| &group.target);
    [&problem.target].into_iter().chain(of_groups).find_map(|target| code.place_of(target))
}

/// A flag that no one case or line raised goes at the problem's own code. This comes after the
/// second opinions, which tell flags apart by their places too.
pub fn fill(result: &mut ProblemResult, problem: &Problem, code: &LocatedSubmission) {
    let at = Vec::from_iter(of_problem(code, problem));
    let settled = result.settled.iter_mut().map(|own| &mut own.flag);
    let visible = result.visible.iter_mut().flat_map(|own| &mut own.flags);
    for flag in result.flags.iter_mut().chain(settled).chain(visible) {
        *flag = or_at(flag, &at);
    }
}
