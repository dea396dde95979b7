//! Puts a group's failed cases to a second opinion, once all its answers can be seen together.

use super::case::{conventions, take_steps};
use super::runs::{CaseRun, GroupRun};
use crate::error::Result;
use crate::judge::{AnsweredStep, PresentationJudge};
use crate::results::{Flag, FlagKind};
use crate::rubric::{Case, Group, Problem};
use crate::run::{Runner, Stimulus, Visibility};

/// Adds the doubts, and lets go of the answers that were kept for them.
pub fn add_doubts(runner: &mut Runner, problem: &Problem, run: &mut GroupRun) -> Result<()> {
    for are_programs in [false, true] {
        let is_open =
            |own: &CaseRun| own.case.runs_program() == are_programs && is_in_question(own);
        if !run.cases.iter().any(is_open) {
            continue;
        }
        let judge = judge_for(runner, problem, run, are_programs);
        let mut doubts = Vec::new();
        for own in &run.cases {
            doubts.push(if is_open(own) {
                doubt_of_case(runner, &judge, run.group, own)?
            } else {
                None
            });
        }
        for (own, doubt) in run.cases.iter_mut().zip(doubts) {
            own.verdict.doubts.extend(doubt);
        }
    }
    for own in &mut run.cases {
        own.verdict.given = None;
    }
    Ok(())
}

/// Whether it gave an answer to its last step, and no other doubt would forgive that.
fn is_in_question(CaseRun { case, verdict }: &CaseRun) -> bool {
    let forgives = |doubt: &Flag| {
        matches!(doubt.kind, FlagKind::ExtraPrompts | FlagKind::PromptOrder | FlagKind::LateError)
    };
    verdict.given.is_some()
        && verdict.observations.len() == case.steps.len()
        && !verdict.doubts.iter().any(forgives)
}

/// What the student gave comes from this group alone, so a hidden case bears on no visible one.
fn judge_for<'a>(
    runner: &Runner,
    problem: &'a Problem,
    run: &'a GroupRun,
    are_programs: bool,
) -> PresentationJudge<'a> {
    let mut stated = Vec::new();
    for other in problem.groups() {
        if other.target.id == run.group.target.id
            && other.repeats().is_none()
            && other.comparison.has_literal_answers()
        {
            stated
                .extend(other.steps().filter(|own| own.action.program().is_some() == are_programs));
        }
    }
    let mut answered = Vec::new();
    for own in run.cases.iter().filter(|own| own.case.runs_program() == are_programs) {
        let given = own.verdict.given.as_deref();
        if let Some((step, _)) = own.steps().last()
            && (given.is_some() || own.verdict.passed())
        {
            answered.push(AnsweredStep { step, given });
        }
    }
    PresentationJudge::new(&run.group.comparison, conventions(runner, run.group), stated, answered)
}

fn doubt_of_case(
    runner: &mut Runner,
    judge: &PresentationJudge,
    group: &Group,
    CaseRun { case, verdict }: &CaseRun,
) -> Result<Option<Flag>> {
    let answer = case.steps.last().zip(verdict.given.as_deref());
    let doubt = answer.and_then(|(step, given)| judge.doubt(step, given));
    match case.varies {
        Some(times)
            if doubt.is_some() && !varies_if_forgiven(runner, judge, group, case, times)? =>
        {
            Ok(None)
        }
        _ => Ok(doubt),
    }
}

/// A random case stopped at the first seed that failed, and the rest must be forgivable too.
fn varies_if_forgiven(
    runner: &mut Runner,
    judge: &PresentationJudge,
    group: &Group,
    case: &Case,
    times: u32,
) -> Result<bool> {
    let Some(step) = case.only_step() else { return Ok(false) };
    let (mut first, mut has_varied) = (None, false);
    for seed in Stimulus::FIRST_SEED..=u64::from(times) {
        let mut verdict = take_steps(runner, group, case, Visibility::of(group), seed)?;
        let doubt = verdict.given.as_ref().and_then(|given| judge.doubt(step, given));
        let is_forgiven = verdict.passed() || doubt.is_some();
        let Some(seen) = verdict.observations.pop().filter(|_| is_forgiven) else {
            return Ok(false);
        };
        has_varied |= !first.get_or_insert_with(|| seen.clone()).answers_like(&seen);
    }
    Ok(has_varied)
}
