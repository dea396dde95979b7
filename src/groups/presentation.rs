//! Puts a group's failed cases to a second opinion, once all its answers can be seen together.

use super::case::{conventions, take_steps};
use super::runs::{CaseRun, GroupRun, Verdict, cases_met};
use crate::error::Result;
use crate::judge::{AnsweredStep, PartKind, PresentationJudge, StepPart};
use crate::results::{Flag, FlagKind};
use crate::rubric::{Case, Group, Problem};
use crate::run::{Runner, Stimulus, Visibility};
use std::collections::BTreeMap;

type Judges<'a> = BTreeMap<&'a PartKind, PresentationJudge<'a>>;

/// Adds the doubts, and lets go of the answers that were kept for them.
pub fn add_doubts(runner: &mut Runner, problem: &Problem, run: &mut GroupRun) -> Result<()> {
    if run.cases.iter().any(is_in_question) {
        let doubts = doubts(runner, problem, run)?;
        for (own, doubt) in run.cases.iter_mut().zip(doubts) {
            own.verdict.doubts.extend(doubt);
        }
    }
    for own in &mut run.cases {
        own.verdict.given = None;
    }
    Ok(())
}

/// Whether it gave answers to its last step, and no other doubt would forgive those.
fn is_in_question(CaseRun { case, verdict }: &CaseRun) -> bool {
    let forgives = |doubt: &Flag| {
        matches!(doubt.kind, FlagKind::ExtraPrompts | FlagKind::PromptOrder | FlagKind::LateError)
    };
    verdict.given.is_some()
        && verdict.observations.len() == case.steps.len()
        && !verdict.doubts.iter().any(forgives)
}

/// One for each case.
fn doubts(runner: &mut Runner, problem: &Problem, run: &GroupRun) -> Result<Vec<Option<Flag>>> {
    let mut stated = Vec::new();
    for other in problem.groups() {
        if other.target.id == run.group.target.id
            && other.repeats().is_none()
            && other.comparison.has_literal_answers()
        {
            let steps = cases_met(runner, other).iter().flat_map(|case| &case.steps);
            stated.extend(steps.flat_map(StepPart::all_of));
        }
    }
    let parts: Vec<Vec<StepPart>> = (run.cases.iter())
        .map(|own| own.steps().last().map(|(step, _)| StepPart::all_of(step)).unwrap_or_default())
        .collect();
    let judges = judges(runner, run, &stated, &parts);
    let mut doubts = Vec::new();
    for (own, parts) in run.cases.iter().zip(&parts) {
        let doubt = doubt_of(&judges, parts, &own.verdict).filter(|_| is_in_question(own));
        let holds = doubt.is_some()
            && is_forgivable_with_every_seed(runner, &judges, run.group, &own.case)?;
        doubts.push(doubt.filter(|_| holds));
    }
    Ok(doubts)
}

/// What the student gave comes from this group alone, so a hidden case bears on no visible one.
fn judges<'a>(
    runner: &Runner,
    run: &'a GroupRun,
    stated: &'a [StepPart],
    parts: &'a [Vec<StepPart>],
) -> Judges<'a> {
    let mut by_kind = BTreeMap::<_, (Vec<_>, Vec<_>)>::new();
    for (verdict, parts) in run.verdicts().zip(parts) {
        if verdict.given.is_none() && !verdict.passed() {
            continue;
        }
        for (position, StepPart { kind, step, .. }) in parts.iter().enumerate() {
            let given = verdict.given.as_ref().and_then(|all| all.get(position)?.as_ref());
            by_kind.entry(kind).or_default().1.push(AnsweredStep { step, given });
        }
    }
    for part in stated {
        by_kind.entry(&part.kind).and_modify(|(stated, _)| stated.push(&*part.step));
    }
    let (comparison, conventions) = (&run.group.comparison, conventions(runner, run.group));
    let judge =
        |(stated, answered)| PresentationJudge::new(comparison, conventions, stated, answered);
    by_kind.into_iter().map(|(kind, steps)| (kind, judge(steps))).collect()
}

/// The doubt about its first wrong part, if every wrong part has one.
fn doubt_of(judges: &Judges, parts: &[StepPart], verdict: &Verdict) -> Option<Flag> {
    let answers = parts.iter().zip(verdict.given.as_deref()?);
    let wrong = answers.filter_map(|(part, given)| Some((part, given.as_ref()?)));
    let doubts = wrong.map(|(part, given)| judges.get(&part.kind)?.doubt(&part.step, given));
    doubts.collect::<Option<Vec<_>>>()?.into_iter().next()
}

/// A random case stopped at the first seed that failed, and the rest must be forgivable too.
fn is_forgivable_with_every_seed(
    runner: &mut Runner,
    judges: &Judges,
    group: &Group,
    case: &Case,
) -> Result<bool> {
    let Some(times) = case.seeds.max(case.varies) else { return Ok(true) };
    let Some(step) = case.only_step() else { return Ok(false) };
    let parts = StepPart::all_of(step);
    let (mut first, mut has_varied) = (None, false);
    for seed in Stimulus::FIRST_SEED..=u64::from(times) {
        let mut verdict = take_steps(runner, group, case, Visibility::of(group), seed)?;
        let is_forgiven = verdict.passed() || doubt_of(judges, &parts, &verdict).is_some();
        let Some(seen) = verdict.observations.pop().filter(|_| is_forgiven) else {
            return Ok(false);
        };
        has_varied |= !first.get_or_insert_with(|| seen.clone()).answers_like(&seen);
    }
    Ok(has_varied || case.varies.is_none())
}
