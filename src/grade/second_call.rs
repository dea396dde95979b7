//! Notices a function that is right only on its first call, as one with a static total is. Every
//! case starts afresh, so no case can show it.

use super::problem::GradedProblem;
use crate::coach::Coach;
use crate::error::Result;
use crate::groups::{CaseRun, GroupRun, failure_after};
use crate::language::Product;
use crate::observation::Observation;
use crate::results::{Flag, FlagKind};
use crate::rubric::{Case, Setting, product_for};
use crate::run::Runner;

/// Of the passing calls that are repeated. They are among the smallest, and so the cheapest.
const MOST_CALLS: usize = 3;

pub fn check(coach: &Coach, runner: &mut Runner, graded: &mut GradedProblem) -> Result<()> {
    let mut groups: Vec<&GroupRun> = graded.run.groups.iter().collect();
    groups.sort_by_key(|own| own.group.hidden);
    let mut checked = Vec::new();
    for group in groups {
        let target = group.group.target.id;
        let calls = if checked.contains(&target) { Vec::new() } else { calls_to_repeat(group) };
        if calls.is_empty() {
            continue;
        }
        checked.push(target);
        let Some(flag) = doubt(coach, runner, group, &calls)? else { continue };
        if let Some(visible) = graded.result.visible.as_mut().filter(|_| !group.group.hidden) {
            visible.flags.push(flag.clone());
        }
        graded.result.flags.push(flag);
        break;
    }
    Ok(())
}

/// Small calls that passed, each with another answer. The very smallest is used only if need be,
/// since an empty list or a zero often leaves no trace.
fn calls_to_repeat<'a>(group: &'a GroupRun) -> Vec<&'a Case> {
    let is_repeatable = |own: &&CaseRun| {
        // Earlier calls would use up the input, and add to the output.
        let is_plain_call = own.case.only_step().is_some_and(|step| {
            product_for(&step.action) == Product::Calls && step.setting == Setting::default()
        });
        own.verdict.passed() && is_plain_call && own.case.varies.is_none()
    };
    let mut passed: Vec<&CaseRun> = group.cases.iter().filter(is_repeatable).collect();
    passed.sort_by(|one, other| one.verdict.size.total_cmp(&other.verdict.size));
    if passed.len() > MOST_CALLS {
        passed.rotate_left(1);
    }
    let mut answers: Vec<&Observation> = Vec::new();
    let mut calls = Vec::new();
    for own in passed {
        if let Some(answer) = own.verdict.observation().filter(|seen| seen.value().is_some())
            && calls.len() < MOST_CALLS
            && !answers.iter().any(|earlier| earlier.answers_like(answer))
        {
            answers.push(answer);
            calls.push(own.case.as_ref());
        }
    }
    calls
}

fn doubt(
    coach: &Coach,
    runner: &mut Runner,
    group: &GroupRun,
    calls: &[&Case],
) -> Result<Option<Flag>> {
    // With two answers, as yes and no, what is left behind may push towards either.
    let repeated = if calls.len() < MOST_CALLS { calls } else { &calls[calls.len() - 1..] };
    for case in repeated {
        let Some(failure) = failure_after(runner, group.group, calls, case)? else { continue };
        if let Some(reference) = coach.reference_beside(runner, &group.group.target)
            && let Ok(Some(_)) = failure_after(&mut reference.runner(), group.group, calls, case)
        {
            return Ok(None);
        }
        let reason = format!(
            "Right only on its first call: something is kept from one call to the next. After other calls, {}",
            failure.message
        );
        let place =
            runner.code().code_of(&group.group.target).and_then(|own| own.definition.clone());
        return Ok(Some(
            Flag::new(FlagKind::SecondCall, reason).with_places(Vec::from_iter(place)),
        ));
    }
    Ok(None)
}
