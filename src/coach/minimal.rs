//! A failing input for a student that is simpler than any of the cases.

use super::search::{FindReference, InputSearch};
use crate::groups::{CaseRun, GroupRun, ProblemRun};
use crate::results::Failure;
use crate::rubric::{Problem, Setting};
use crate::run::Runner;

const CALLS: usize = 150;
/// Each is a process of its own in most languages.
const PROGRAM_RUNS: usize = 60;
/// A simpler input should need far fewer steps than the cases are allowed.
const SHARE_OF_STEPS: u64 = 10;

/// A search, and the failure that it starts from.
struct StartingPoint<'a> {
    /// `None` for a hidden group.
    failed: Option<&'a CaseRun>,
    tries: usize,
    search: InputSearch<'a>,
}

/// Nothing is derived from a hidden case: where only those fail, the search starts afresh, and it
/// never tries an input that any case has.
pub fn failure<'a>(
    runner: &mut Runner,
    run: &'a ProblemRun,
    reference: FindReference<'a>,
) -> Option<Failure> {
    let mut groups: Vec<&GroupRun> = run.groups.iter().collect();
    groups.sort_by_key(|own| own.group.hidden);
    let StartingPoint { failed, tries, mut search } =
        groups.into_iter().find_map(|group| starting_point(run.problem, group, reference))?;
    search.exclude(run.cases().map(|own| &*own.case));

    let known = failed.and_then(|failed| search.adopt(failed));
    // Shrinking alone can stick at an input that is far from the simplest.
    let simpler = search.find(runner, known.as_ref(), tries / 2);
    let start = simpler.filter(|found| found.verdict.is_wrong_answer()).or(known)?;
    let found = search.shrink(runner, start, tries);
    let is_simpler = failed.is_none_or(|failed| {
        found.case.input_key() != failed.case.input_key()
            && found.verdict.size <= failed.verdict.size
    });
    if !is_simpler || !found.verdict.is_wrong_answer() {
        return None;
    }
    let mut failure = found.verdict.failure()?.clone();
    // The group's hint has been shown already, or is hidden with the group.
    failure
        .advice
        .retain(|advice| run.groups.iter().all(|own| own.group.hint.as_ref() != Some(advice)));
    Some(failure)
}

/// The group's smallest wrong answer, if inputs like it can be searched.
fn starting_point<'a>(
    problem: &'a Problem,
    run: &'a GroupRun,
    reference: FindReference<'a>,
) -> Option<StartingPoint<'a>> {
    let wrong = run.cases.iter().filter(|own| own.verdict.is_wrong_answer());
    let smallest = wrong.min_by(|a, b| a.verdict.size.total_cmp(&b.verdict.size))?;
    let is_hidden = run.group.hidden;
    // Which of a hidden group's cases failed must not shape the search.
    let like = if is_hidden { &run.cases.first()?.case } else { &smallest.case };
    let model = like.only_step()?;
    // A hidden case's arguments, files and other setting would be carried over, and shown.
    let has_arguments = model.action.program().is_some_and(|input| !input.arguments.is_empty());
    let Setting { files, call_input, draws, .. } = &model.setting;
    let has_setting = !files.is_empty() || call_input.is_some() || !draws.is_empty();
    let has_more = has_arguments || has_setting || !model.expected.writes.is_empty();
    if model.action.script().is_some() || (is_hidden && has_more) {
        return None;
    }
    let mut limits = like.limits;
    limits.steps /= SHARE_OF_STEPS;
    let search = InputSearch::new(problem, run.group, model, limits, reference)?;
    let tries = if like.runs_program() { PROGRAM_RUNS } else { CALLS };
    Some(StartingPoint { failed: (!is_hidden).then_some(smallest), tries, search })
}
