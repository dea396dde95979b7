//! A step or a test that the reference fails too is the author's mistake, and must cost no student.

use crate::coach::Coach;
use crate::error::{Error, Result};
use crate::groups::{CaseRun, GroupRun, ProblemRun, Verdict, run_alone, run_suite};
use crate::results::Cause;
use crate::run::{Runner, Visibility};

pub fn refuse(coach: &Coach, runner: &Runner, run: &ProblemRun) -> Result<()> {
    for own in &run.groups {
        let group = own.group;
        refuse_tests(coach, runner, own)?;
        let Some(code) = runner.code().code_of(&group.target) else { continue };
        let Some(file) = group.scenario_file_in(&code.language.name) else { continue };
        for CaseRun { case, verdict } in &own.cases {
            let Some(position) = step_not_taken(verdict) else { continue };
            let Some(reference) = coach.reference_beside(runner, &group.target) else { break };
            let mut reference = reference.runner();
            let its_code = reference.code().code_of(&group.target);
            if its_code.is_none_or(|its| its.language.name != file.language) {
                break;
            }
            let theirs = run_alone(&mut reference, group, case, Visibility::of(group))?;
            let stated = case.only_step().and_then(|step| step.expected.stated.get(position));
            if let Some(stated) = stated.filter(|_| step_not_taken(&theirs) == Some(position)) {
                // A student may be shown this, so it quotes nothing of the case or the reference.
                return Err(Error::rubric(format_args!(
                    "{}:{}: the reference cannot take this step either, so the scenario has a \
                     mistake. `fairmark bless --check` says what it is",
                    runner.engine().rubric.shown_path(&file.source),
                    stated.line
                )));
            }
        }
    }
    Ok(())
}

/// A record may have been made on another machine, or before `only` left out a test that others need.
fn refuse_tests(coach: &Coach, runner: &Runner, run: &GroupRun) -> Result<()> {
    let Some(suite) = run.group.suite() else { return Ok(()) };
    let is_in_doubt =
        suite.counted.get().is_some_and(|it| it.as_ref().is_ok_and(|it| !it.is_proven));
    let fails = |verdict: &Verdict| verdict.cause().is_some_and(|cause| cause != Cause::TooSlow);
    let reference = (is_in_doubt && run.verdicts().any(fails))
        .then(|| coach.reference_beside(runner, &run.group.target));
    let Some(reference) = reference.flatten() else { return Ok(()) };
    let theirs = run_suite(&mut reference.runner(), run.group, suite)?;
    if theirs.verdicts().zip(run.verdicts()).any(|(theirs, own)| fails(theirs) && fails(own)) {
        return Err(Error::rubric(format_args!(
            "group `{}`: the reference fails a test that counts, on this machine. `fairmark audit` says which",
            run.group.id
        )));
    }
    Ok(())
}

/// The position of a step that did not compile, or that threw.
fn step_not_taken(verdict: &Verdict) -> Option<usize> {
    let is_stopped = verdict.obstacle().is_some() || verdict.cause() == Some(Cause::Exception);
    verdict.failed_script_step.filter(|_| is_stopped)
}
