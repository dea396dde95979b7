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
use std::collections::HashSet;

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

pub fn has_rulings(result: &SubmissionResult) -> bool {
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
    if result.error.is_some() {
        result.status = Status::Error;
    } else if result.sha256.is_empty() && result.refusal().is_none() {
        result.status = Status::Missing;
    }
}

fn lay_over(marks: &MarkStore, result: &mut SubmissionResult) {
    let team = team(result);
    // An answer to flags that have all gone has nothing left to settle.
    if !result.flags.is_empty()
        && let Some(mark) = counting_mark(marks, &team, None, result)
    {
        result.ruling = Some(ruling(mark, mark.is_on(result), result.max, &mut result.flags));
    }
    for index in 0..result.problems.len() {
        if let Some(mark) = counting_mark(marks, &team, Some(&result.problems[index].id), result) {
            let is_on_work = mark.is_on(result);
            let problem = &mut result.problems[index];
            problem.ruling = Some(ruling(mark, is_on_work, problem.max, &mut problem.flags));
        }
    }
}

/// Partners may each have a mark, from before they were paired. One on today's files beats one on
/// other files, and then the latest counts.
fn counting_mark<'a>(
    marks: &'a MarkStore,
    team: &[String],
    problem: Option<&str>,
    result: &SubmissionResult,
) -> Option<&'a Mark> {
    let candidates = team.iter().filter_map(|id| marks.get(id, problem));
    candidates.max_by_key(|mark| (mark.is_on(result), mark.date, &mark.student))
}

/// A mark that records no hash cannot tell that refused work has changed, so the results say it.
pub fn note_changed_refusals(marks: &MarkStore, previous: &Results, results: &mut Results) {
    let unhashed = marks.all().filter(|mark| mark.submission_sha256.is_empty());
    let marked: HashSet<&str> = unhashed.map(|mark| mark.student.as_str()).collect();
    let earlier = previous.by_id();
    for result in &mut results.submissions {
        let Some(old) = earlier.get(result.id.as_str()) else { continue };
        let has_changed = !old.has_same_work(result)
            || old.refused.as_ref().is_some_and(|refused| refused.follows_marks);
        let is_marked = team(result).iter().any(|id| marked.contains(id.as_str()));
        if let Some(refused) = &mut result.refused {
            refused.follows_marks |= has_changed && is_marked;
        }
    }
}

/// A reason to look at the mark again joins the `flags`.
fn ruling(mark: &Mark, is_on_work: bool, max: Points, flags: &mut Vec<Flag>) -> Ruling {
    let mut ruling = Ruling {
        points: mark.points.filter(|points| *points <= max),
        reason: SafeText::block(&mark.reason, LONGEST_REASON),
        author: SafeText::line(&mark.author, LONGEST_AUTHOR),
        date: mark.date.to_string(),
        stale: false,
    };
    if let Some(reason) = why_stale(mark, is_on_work, max, flags) {
        ruling.stale = true;
        flags.push(Flag::new(FlagKind::StaleMark, reason));
    }
    ruling
}

fn why_stale(mark: &Mark, is_on_work: bool, max: Points, flags: &[Flag]) -> Option<String> {
    if let Some(points) = mark.points
        && points > max
    {
        return Some(format!(
            "The mark of {points} is above the {max} that the problem is now worth, so it is not \
             counted."
        ));
    }
    if !is_on_work {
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
    let by_id = results.by_id();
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
