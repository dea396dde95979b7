//! What a marker would point at in code that manages its own memory: the compiler's warnings, and
//! the line and cause of a failure. Only work that fails or draws a warning is built again.
//!
//! Nothing here comes from a hidden case, so staff and students read the same notes.

use crate::groups::{CaseRun, GroupRun, ProblemRun, Verdict};
use crate::language::{Capability, CompilerWarning, Inspection, WatchedRun};
use crate::results::{Cause, CodeNote, ProblemResult};
use crate::rubric::Group;
use crate::run::{Patience, Runner, Stimulus, Visibility};

const MOST_NOTES: usize = 6;
/// Of the cases that failed, and as many of those that passed.
const MOST_CASES: usize = 6;

/// A tool that fails gives no note, since advice must never stop a mark from being given.
pub fn code_notes(runner: &mut Runner, run: &ProblemRun, result: &ProblemResult) -> Vec<CodeNote> {
    let is_inspectable = |own: &&GroupRun| {
        let located = runner.code().code_of(&own.group.target);
        located.is_some_and(|it| it.language.can(Capability::Sanitize))
            && own.group.can_be_sanitized()
    };
    let groups: Vec<&GroupRun> = run.groups.iter().filter(is_inspectable).collect();
    // Of a hidden group, this is no more than its score shows.
    let has_failed = groups.iter().any(|own| {
        own.verdicts().any(|it| it.failure().is_some() && (own.group.hidden || it.ran_code()))
    });
    let mut warnings = warnings_for(runner, &groups, None);
    warnings.retain(|warning| has_failed || !warning.is_faint);
    if !has_failed && warnings.is_empty() {
        return Vec::new();
    }
    let mut notes = faults_in(runner, &groups);
    if notes.is_empty() && has_failed {
        warnings.extend(warnings_for(runner, &groups, Some(Inspection::Warnings)));
    }
    // The student has been told of these lines already.
    let told = result.visible.as_ref().map_or(&result.deductions, |visible| &visible.deductions);
    let faulty: Vec<_> = notes.iter().map(|note| note.at.clone()).collect();
    notes.retain(|note| told.iter().all(|it| !it.reason.contains(note.message.as_str())));
    warnings.sort_by(|one, other| (one.is_faint, &one.at).cmp(&(other.is_faint, &other.at)));
    let mut shown: Vec<CompilerWarning> = Vec::new();
    for warning in warnings {
        let repeats = |other: &CompilerWarning| {
            other.at == warning.at
                || (warning.words.starts_with('`') && other.words == warning.words)
        };
        let is_explained = warning.is_faint && faulty.contains(&warning.at);
        if !is_explained && !shown.iter().any(repeats) {
            shown.push(warning);
        }
    }
    let worded = |CompilerWarning { at, words, .. }| CodeNote {
        message: format!("{at}: {words}").into(),
        at,
    };
    notes.extend(shown.into_iter().map(worded));
    notes.truncate(MOST_NOTES);
    notes
}

fn warnings_for(
    runner: &mut Runner,
    groups: &[&GroupRun],
    inspection: Option<Inspection>,
) -> Vec<CompilerWarning> {
    let mut warnings = Vec::new();
    for GroupRun { group, cases, .. } in groups {
        let mut products = Vec::new();
        for step in cases.iter().filter(|own| own.verdict.ran_code()).flat_map(|it| &it.case.steps)
        {
            let stimulus = Stimulus::of(step, Visibility::of(group));
            // The compiler may read a hidden script or helper together with the student's code.
            let is_alone = stimulus.script().is_none() && group.target.helpers.is_empty();
            if (is_alone || !group.hidden) && !products.contains(&stimulus.product()) {
                products.push(stimulus.product());
                let found = runner.warnings(&group.target, &stimulus, inspection);
                warnings.extend(found.unwrap_or_default());
            }
        }
    }
    warnings
}

fn faults_in(runner: &mut Runner, groups: &[&GroupRun]) -> Vec<CodeNote> {
    let mut notes: Vec<CodeNote> = Vec::new();
    for (group, own) in cases_to_watch(groups) {
        let Some((step, _)) = own.steps().last() else { continue };
        let stimulus = Stimulus::of(step, Visibility::Visible);
        let Ok(run) = runner.watch(&group.target, &stimulus, &own.case.limits, Patience::Usual)
        else {
            break;
        };
        let lacks_line = |causes: &[Cause]| {
            own.verdict.failure().is_some_and(|it| it.at.is_empty() && causes.contains(&it.cause))
        };
        let finding = match run {
            WatchedRun::Misused(fault) => fault,
            WatchedRun::Aborted(why) if lacks_line(&[Cause::Crash, Cause::Exception]) => why,
            WatchedRun::Unfinished(why) if lacks_line(&[Cause::Crash, Cause::TooDeep]) => why,
            _ => continue,
        };
        if let Some(at) = finding.at.clone().filter(|at| notes.iter().all(|it| it.at != *at)) {
            notes.push(CodeNote { at, message: finding.sentence().into() });
        }
    }
    notes
}

/// The smallest failure of each cause comes first. Those that pass may do so by luck.
fn cases_to_watch<'a>(groups: &[&'a GroupRun]) -> Vec<(&'a Group, &'a CaseRun)> {
    let mut cases = Vec::new();
    for own in groups.iter().filter(|own| !own.group.hidden) {
        cases.extend(own.cases.iter().filter(|it| it.verdict.ran_code()).map(|it| (own.group, it)));
    }
    cases.sort_by(|(_, one), (_, other)| one.verdict.size.total_cmp(&other.verdict.size));
    let (mut chosen, mut others, mut passed) = (Vec::new(), Vec::new(), Vec::new());
    for (group, own) in cases {
        let is_known =
            chosen.iter().any(|(_, it): &(_, &CaseRun)| is_alike(&it.verdict, &own.verdict));
        if own.verdict.passed() {
            passed.push((group, own));
        } else if !is_known && chosen.len() < MOST_CASES {
            chosen.push((group, own));
        } else if own.verdict.is_wrong_answer() {
            others.push((group, own));
        }
    }
    chosen.extend(others.into_iter().take(MOST_CASES - chosen.len()));
    let stride = passed.len().div_ceil(MOST_CASES).max(1);
    chosen.extend(passed.into_iter().step_by(stride));
    chosen
}

fn is_alike(one: &Verdict, other: &Verdict) -> bool {
    let [one, other] = [one, other].map(|it| it.failure().map(|own| (own.cause, &own.at)));
    one == other
}
