//! The rule `recursion`, decided from what ran: which functions must keep it, and what it comes to
//! when there are several.

use super::call_map::CallMap;
use super::finding::{Remark, RuleFinding};
use super::named_recursion::{self, NamedFunction};
use super::reentries::{LONGEST_NAME, MOST_NAMED, RecursionSubject, UNWATCHED, check_function};
use super::watched::{self, WatchedStep};
use crate::error::Result;
use crate::groups::{ProblemRun, Verdict};
use crate::locate::LocatedSubmission;
use crate::rubric::Requirement;
use crate::run::Runner;
use crate::text::{SafeText, fold};
use std::sync::Arc;

pub fn check(required: &Requirement, run: &ProblemRun, runner: &mut Runner) -> Result<RuleFinding> {
    let code = Arc::clone(runner.code());
    let lists = watched::steps_by_function(run, &code);
    let is_all_right = run.verdicts().all(Verdict::passed);
    let subjects = lists.iter().filter_map(|steps| {
        let located = code.code_of(steps[0].target)?;
        let functions = watched::reentered_functions(located, steps);
        Some(RecursionSubject { located, steps, functions, named: None, is_all_right })
    });
    let subjects: Vec<RecursionSubject> = subjects.collect();
    let mut findings = Vec::new();
    if required.names.is_empty() {
        findings = check_graded(runner, &code, &subjects)?;
    }
    // Where hidden cases are left out, they may be the ones that reach it.
    let is_whole = is_all_right && run.groups.iter().all(|group| !group.cases.is_empty());
    for name in &required.names {
        let finding = check_named(runner, name, &subjects)?;
        findings.push(finding.unwrap_or_else(|| not_reached(name, is_whole)));
    }
    Ok(combined(findings, !required.names.is_empty()))
}

/// The worst. If all are kept and `names_each`, the evidence of them all.
fn combined(mut findings: Vec<RuleFinding>, names_each: bool) -> RuleFinding {
    findings.sort_by_key(RuleFinding::mildness);
    let mut findings = findings.into_iter();
    let mut worst = findings.next().unwrap_or(RuleFinding::Silent);
    for other in findings.filter(|_| names_each).take(MOST_NAMED) {
        if let (RuleFinding::Kept(all), RuleFinding::Kept(more)) = (&mut worst, other)
            && !all.reason.as_str().contains(more.reason.as_str())
        {
            all.reason = format!("{} {}", all.reason, more.reason).into();
            all.at.extend(more.at);
        }
    }
    worst
}

/// Each function that a group names must keep the rule, unless it is a part of one that does. Of
/// scenarios, which name none, some must.
fn check_graded(
    runner: &mut Runner,
    code: &LocatedSubmission,
    subjects: &[RecursionSubject],
) -> Result<Vec<RuleFinding>> {
    let (mut keeping, mut others, mut of_scenarios) = (Vec::new(), Vec::new(), Vec::new());
    for subject in subjects {
        match check_function(runner, subject)? {
            RuleFinding::Silent => {}
            finding if subject.steps[0].is_scenario() => of_scenarios.push(finding),
            finding @ RuleFinding::Kept(_) => keeping.push((finding, subject.steps)),
            finding => others.push((finding, subject.steps)),
        }
    }
    others.retain(|(_, part)| !keeping.iter().any(|(_, whole)| is_part_of(code, part, whole)));
    // A graded function that recurses is all that the problem can be taken to ask for.
    let of_scenarios = mildest(of_scenarios).filter(|_| keeping.is_empty());
    Ok(others.into_iter().chain(keeping).map(|own| own.0).chain(of_scenarios).collect())
}

fn mildest(findings: Vec<RuleFinding>) -> Option<RuleFinding> {
    let said = findings.into_iter().filter(|finding| !matches!(finding, RuleFinding::Silent));
    said.max_by_key(RuleFinding::mildness)
}

/// `None` if no passing case reaches a function of this name.
fn check_named(
    runner: &mut Runner,
    name: &str,
    subjects: &[RecursionSubject],
) -> Result<Option<RuleFinding>> {
    let mut findings = Vec::new();
    for &RecursionSubject { located, steps, ref functions, is_all_right, .. } in subjects {
        let passing = named_recursion::passing(steps);
        if passing.is_empty() {
            continue;
        }
        let Some(map) = CallMap::read(located, &passing) else {
            findings.push(RuleFinding::Doubtful(Remark::new(UNWATCHED)));
            continue;
        };
        if let Some(named) = NamedFunction::find(map, name, functions) {
            let (functions, named) = (named.reentered.clone(), Some(named));
            let subject = RecursionSubject { located, steps, functions, named, is_all_right };
            findings.push(check_function(runner, &subject)?);
        }
    }
    Ok(mildest(findings))
}

fn not_reached(name: &str, is_whole: bool) -> RuleFinding {
    let name = SafeText::line(name, LONGEST_NAME);
    let reason = format!("{name} must be recursive, but the cases reach no function of that name.");
    if is_whole { RuleFinding::Doubtful(Remark::new(reason)) } else { RuleFinding::Silent }
}

/// Whether one graded function calls another, as a merge sort does its `merge`.
fn is_part_of(code: &LocatedSubmission, part: &[WatchedStep], whole: &[WatchedStep]) -> bool {
    let map = code.code_of(whole[0].target).and_then(|located| CallMap::read(located, whole));
    let Some((map, function)) = map.zip(part[0].target.function.as_ref()) else { return false };
    let mut called = map.calls.keys().flat_map(|id| map.callees(*id));
    let name = fold(&function.name);
    called.any(|id| !map.roots.contains(&id) && fold(&map.code.program.scope(id).name) == name)
}
