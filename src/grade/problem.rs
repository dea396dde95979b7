//! Marks one problem from the verdicts on its cases.

use super::{doubts, rules};
use crate::error::Result;
use crate::judge::case::{Finding, Verdict};
use crate::judge::group::{TIME_OUTS_IN_A_ROW, failures, judge_group};
use crate::judge::numbers;
use crate::points::Points;
use crate::results::{Cause, GroupResult, ProblemResult};
use crate::rubric::{CallCheck, Check, Expect, Group, Pattern, Problem};
use crate::run::{Session, Site};
use crate::score::{self, Share};
use crate::text::count;
use crate::value::Value;

pub(super) fn unmarked(problem: &Problem) -> ProblemResult {
    ProblemResult {
        id: problem.id.clone(),
        title: problem.title.clone(),
        max: problem.points,
        ..Default::default()
    }
}

/// The automatic mark, and the verdicts behind it by group and case.
pub fn grade_problem(
    session: &mut Session,
    index: usize,
) -> Result<(ProblemResult, Vec<Vec<Verdict>>)> {
    let problem = &session.rubric().problems[index];
    let mut result = unmarked(problem);
    let (mut verdicts, mut shares) = (Vec::new(), Vec::new());
    for (position, group) in problem.groups.iter().enumerate() {
        let judged =
            judge_group(session, Site { problem: index, group: position }, group, &verdicts)?;
        let (summary, share) = summarise(group, &judged, &result.groups);
        result.untested =
            result.untested + if group.withheld { group.points } else { Points::ZERO };
        result.groups.push(summary);
        shares.extend(share);
        verdicts.push(judged);
    }
    explain_numbers(problem, &verdicts, &mut result);
    result.flags = doubts::about_problem(session, index, &verdicts);
    rules::apply(session, index, &verdicts, &mut result)?;

    let deducted = result.deductions.iter().map(|deduction| deduction.points).sum();
    let is_decided = result
        .groups
        .iter()
        .zip(&problem.groups)
        .all(|(summary, group)| summary.score.is_some() || group.withheld);
    result.automatic = is_decided.then(|| score::points(&shares, deducted));
    result.score = result.automatic;
    Ok((result, verdicts))
}

fn summarise(
    group: &Group,
    verdicts: &[Verdict],
    earlier: &[GroupResult],
) -> (GroupResult, Option<Share>) {
    let tally =
        |test: fn(&Verdict) -> bool| verdicts.iter().filter(|verdict| test(verdict)).count();
    let passed = tally(Verdict::passed);
    let cases = tally(|verdict| !matches!(verdict.finding, Finding::NotCounted));
    let not_run = tally(|verdict| matches!(verdict.finding, Finding::NotRun));
    let unmet = group.needs.and_then(|needs| {
        let other = earlier.get(needs.group)?;
        (other.passed * 100 < other.cases * needs.percent as usize)
            .then_some((needs.percent, &other.title))
    });

    let mut notes = Vec::new();
    if not_run > 0 {
        let after = count(if group.all_or_nothing { 1 } else { TIME_OUTS_IN_A_ROW }, "time-out");
        notes.push(format!("{} not run after {after}.", count(not_run, "case")));
    }
    if let Some((percent, title)) = unmet {
        notes.push(format!("This counts only when {percent}% of \"{title}\" is right."));
    } else if group.all_or_nothing && passed > 0 && passed < cases {
        notes.push("All or nothing: every case must pass.".to_owned());
    } else if cases == 0 && !group.withheld {
        notes.push("No call returned, so there was nothing to check.".to_owned());
    }
    let earns_nothing = unmet.is_some() || (group.all_or_nothing && passed < cases);
    let is_undecided = verdicts.iter().any(|verdict| verdict.cause() == Some(Cause::Undecided));
    let share = Share {
        points: group.points,
        earned: if earns_nothing { 0 } else { passed },
        out_of: cases,
    };
    let share = (!group.withheld && !is_undecided).then_some(share);
    let summary = GroupResult {
        id: group.id.clone(),
        title: group.title.clone(),
        score: share.map(|share| score::points(&[share], Points::ZERO)),
        max: group.points,
        passed,
        cases,
        hidden: group.hidden || group.withheld,
        notes: notes.into_iter().map(Into::into).collect(),
        failures: failures(verdicts),
    };
    (summary, share)
}

/// Looks at all wrong numbers together, since one alone rarely shows overflow.
fn explain_numbers(problem: &Problem, verdicts: &[Vec<Verdict>], result: &mut ProblemResult) {
    let cases = problem.groups.iter().flat_map(|group| &group.cases);
    let wrong = cases.zip(verdicts.iter().flatten()).filter_map(|(case, verdict)| {
        let Check::Call(CallCheck { expect: Expect::Returns(Pattern::Equal(expected)), .. }) =
            &case.check
        else {
            return None;
        };
        match (expected, verdict.observation.as_ref()?.value()?) {
            (Value::Int(expected), Value::Int(actual)) if expected != actual => {
                Some((*expected, *actual))
            }
            _ => None,
        }
    });
    let Some(cause) = numbers::likely_cause(&wrong.collect::<Vec<_>>()) else { return };
    let mut failures = result.groups.iter_mut().flat_map(|group| &mut group.failures);
    if let Some(failure) = failures.find(|failure| failure.cause == Cause::WrongValue) {
        failure.advice.insert(0, cause.to_owned().into());
    }
}
