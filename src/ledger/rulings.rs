//! Lays people's marks over automatic results. Doing it again, with other marks, starts afresh.
//!
//! A `Mark` is what a person saved. A `Ruling` is how that bears on today's result, which may have
//! other files, flags or points than the person saw.

use super::marks::{Mark, MarkStore};
use super::shard::Shard;
use crate::points::Points;
use crate::report::marks::{UnusedCause, UnusedMark};
use crate::results::{Flag, FlagKind, Results, Ruling, Status, SubmissionResult};
use crate::score;
use crate::text::SafeText;
use std::collections::HashMap;

const LONGEST_REASON: usize = 20_000;
const LONGEST_AUTHOR: usize = 200;

pub fn apply(marks: &MarkStore, results: &mut Results) {
    for result in &mut results.submissions {
        let had_rulings = has_rulings(result);
        clear(result);
        if had_rulings {
            restore_unmarked_status(result);
        }
        lay_over(marks, result);
        if had_rulings || has_rulings(result) {
            score::settle(result);
            // Earlier marks for a few problems must not pass for the total.
            if result.status == Status::Error {
                result.score = None;
            }
        }
    }
}

/// The ids that a submission's marks may be filed under, first the one that handed it in.
pub fn team(result: &SubmissionResult) -> Vec<String> {
    let mut ids = Vec::new();
    ids.extend(result.student.submitted_by.clone());
    ids.push(result.id.clone());
    ids.extend_from_slice(&result.student.partners);
    ids
}

fn has_rulings(result: &SubmissionResult) -> bool {
    result.ruling.is_some() || result.problems.iter().any(|problem| problem.ruling.is_some())
}

fn clear(result: &mut SubmissionResult) {
    result.ruling = None;
    result.flags.retain(|flag| flag.kind != FlagKind::StaleMark);
    for problem in &mut result.problems {
        problem.ruling = None;
        problem.flags.retain(|flag| flag.kind != FlagKind::StaleMark);
    }
}

/// Marks can make missing or failed work `graded`, and `settle` cannot tell what it was before.
fn restore_unmarked_status(result: &mut SubmissionResult) {
    let is_refused = result.flags.iter().any(|flag| flag.kind == FlagKind::Refused);
    if result.error.is_some() {
        result.status = Status::Error;
    } else if result.sha256.is_empty() && !is_refused {
        result.status = Status::Missing;
    }
}

fn lay_over(marks: &MarkStore, result: &mut SubmissionResult) {
    let team = team(result);
    let sha256 = &result.sha256;
    // An answer to flags that have all gone has nothing left to settle.
    if !result.flags.is_empty()
        && let Some(mark) = counting_mark(marks, &team, None, sha256)
    {
        result.ruling = Some(ruling(mark, sha256, result.max, &mut result.flags));
    }
    for problem in &mut result.problems {
        if let Some(mark) = counting_mark(marks, &team, Some(&problem.id), sha256) {
            problem.ruling = Some(ruling(mark, sha256, problem.max, &mut problem.flags));
        }
    }
}

/// Partners may each have a mark, from before they were paired. One on today's files beats one on
/// other files, and then the latest counts.
fn counting_mark<'a>(
    marks: &'a MarkStore,
    team: &[String],
    problem: Option<&str>,
    sha256: &str,
) -> Option<&'a Mark> {
    let candidates = team.iter().filter_map(|id| marks.get(id, problem));
    candidates.max_by_key(|mark| (mark.submission_sha256 == sha256, mark.date, &mark.student))
}

/// A reason to look at the mark again joins the `flags`.
fn ruling(mark: &Mark, sha256: &str, max: Points, flags: &mut Vec<Flag>) -> Ruling {
    let mut ruling = Ruling {
        points: mark.points.filter(|points| *points <= max),
        reason: SafeText::block(&mark.reason, LONGEST_REASON),
        author: SafeText::line(&mark.author, LONGEST_AUTHOR),
        date: mark.date.to_string(),
        stale: false,
    };
    if let Some(reason) = why_stale(mark, sha256, max, flags) {
        ruling.stale = true;
        flags.push(Flag::new(FlagKind::StaleMark, reason));
    }
    ruling
}

fn why_stale(mark: &Mark, sha256: &str, max: Points, flags: &[Flag]) -> Option<String> {
    if let Some(points) = mark.points
        && points > max
    {
        return Some(format!(
            "The mark of {points} is above the {max} that the problem is now worth, so it is not \
             counted."
        ));
    }
    if mark.submission_sha256 != sha256 {
        return Some("The submission has changed since it was marked.".to_owned());
    }
    if let Some(points) = mark.points
        && let Some(max_then) = mark.max
        && max_then != max
    {
        return Some(format!(
            "The mark of {points} was given out of {max_then}, and the problem is now worth {max}."
        ));
    }
    let unseen = flags.iter().find(|flag| !mark.flags.contains(&flag.kind))?;
    Some(format!("The `{}` flag was raised after the mark was given.", unseen.kind))
}

/// Each mark whose student or problem is not in the results.
pub fn unused(marks: &MarkStore, results: &Results, shard: Option<&Shard>) -> Vec<UnusedMark> {
    let by_id: HashMap<&str, &SubmissionResult> =
        results.submissions.iter().map(|result| (result.id.as_str(), result)).collect();
    let mut unused = Vec::new();
    for mark in marks.all() {
        let Some(result) = by_id.get(mark.student.as_str()) else {
            // The student may well be in another shard.
            if shard.is_none() {
                unused.push(UnusedMark { mark: mark.name(), cause: UnusedCause::NoSuchStudent });
            }
            continue;
        };
        if let Some(id) = &mark.problem
            && !result.problems.iter().any(|problem| problem.id == *id)
        {
            unused.push(UnusedMark { mark: mark.name(), cause: UnusedCause::NoSuchProblem });
        }
    }
    unused
}
