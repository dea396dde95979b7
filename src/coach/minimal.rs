//! A failing input for a student that is simpler than any of the cases.

use super::search::{Reference, Search, is_wrong_answer};
use crate::judge::case::Verdict;
use crate::results::Failure;
use crate::rubric::{Case, Check};
use crate::run::{Session, Site};

const CALLS: usize = 150;
/// Each is a process of its own in most languages.
const PROGRAM_RUNS: usize = 60;
/// A simpler input should need far fewer steps than the cases are allowed.
const SHARE_OF_STEPS: u64 = 10;

/// Nothing is derived from a hidden case: where only those fail, the search starts afresh, and it
/// never tries an input that any case has.
pub fn failure(
    session: &mut Session,
    index: usize,
    verdicts: &[Vec<Verdict>],
    reference: Reference,
) -> Option<Failure> {
    let rubric = session.rubric();
    let groups = &rubric.problems[index].groups;
    let mut failed = Vec::new();
    for (at, (group, verdicts)) in groups.iter().zip(verdicts).enumerate() {
        let wrong =
            group.cases.iter().zip(verdicts).filter(|(_, verdict)| is_wrong_answer(verdict));
        let smallest = wrong.min_by(|a, b| a.1.size.total_cmp(&b.1.size));
        failed.extend(smallest.map(|(case, verdict)| (group.hidden, at, case, verdict)));
    }
    failed.sort_by_key(|(hidden, ..)| *hidden);
    let (hidden, case, verdict, mut search) =
        failed.into_iter().find_map(|(hidden, at, case, verdict)| {
            let site = Site { problem: index, group: at };
            Some((
                hidden,
                case,
                verdict,
                Search::new(rubric, site, model(case, hidden)?, reference)?,
            ))
        })?;
    search.exclude(groups.iter().flat_map(|group| &group.cases));

    let tries = if matches!(case.check, Check::Call(_)) { CALLS } else { PROGRAM_RUNS };
    let known = if hidden { None } else { search.adopt(case, verdict) };
    // Shrinking alone can stick at an input that is far from the simplest.
    let simpler = search.find(session, known.as_ref(), tries / 2);
    let start = simpler.filter(|found| is_wrong_answer(&found.verdict)).or(known)?;
    let found = search.shrink(session, start, tries);
    let is_new = found.case.check.input_key() != case.check.input_key();
    let is_simpler = hidden || found.verdict.size <= verdict.size;
    let mut failure = found
        .verdict
        .failure()
        .filter(|_| is_new && is_simpler && is_wrong_answer(&found.verdict))?
        .clone();
    // The group's hint has been shown already, or is hidden with the group.
    failure.advice.retain(|advice| groups.iter().all(|group| group.hint.as_ref() != Some(advice)));
    Some(failure)
}

/// A hidden case's arguments and files would be carried over, and shown.
fn model(case: &Case, hidden: bool) -> Option<Case> {
    if let Check::Program(check) = &case.check
        && hidden
        && !(check.input.arguments.is_empty() && check.input.files.is_empty())
    {
        return None;
    }
    let mut model = case.clone();
    model.limits.steps /= SHARE_OF_STEPS;
    Some(model)
}
