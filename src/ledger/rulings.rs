//! Lays people's marks over automatic results. Doing it again, with other marks, starts afresh.

use super::Shard;
use super::marks::{Mark, Marks};
use crate::points::Points;
use crate::results::FlagKind;
use crate::results::{Flag, Results, Ruling, Status, SubmissionResult};
use crate::score;
use crate::text::SafeText;
use std::collections::HashMap;

const LONGEST_REASON: usize = 20_000;

pub fn apply(marks: &Marks, results: &mut Results) {
    for result in &mut results.submissions {
        let had_rulings = clear(result);
        if lay_over(marks, result) || had_rulings {
            score::settle(result);
            // Earlier marks for a few problems must not pass for the total.
            result.score = result.score.filter(|_| result.status != Status::Error);
        }
    }
}

/// The ids that a submission's marks may be filed under, first the one that handed it in.
pub fn team(result: &SubmissionResult) -> Vec<String> {
    let student = &result.student;
    student.submitted_by.iter().chain([&result.id]).chain(&student.partners).cloned().collect()
}

/// Whether there was anything to clear.
fn clear(result: &mut SubmissionResult) -> bool {
    let mut cleared = result.ruling.take().is_some();
    result.flags.retain(|flag| flag.kind != FlagKind::StaleMark);
    for problem in &mut result.problems {
        cleared |= problem.ruling.take().is_some();
        problem.flags.retain(|flag| flag.kind != FlagKind::StaleMark);
    }
    if cleared && result.error.is_some() {
        result.status = Status::Error;
    } else if cleared
        && result.sha256.is_empty()
        && result.flags.iter().all(|f| f.kind != FlagKind::Refused)
    {
        result.status = Status::Missing;
    }
    cleared
}

/// Whether there was any mark.
fn lay_over(marks: &Marks, result: &mut SubmissionResult) -> bool {
    let (team, sha256) = (team(result), &result.sha256);
    let find = |problem: Option<&str>| {
        let candidates = team.iter().filter_map(|id| marks.get(id, problem));
        candidates.max_by_key(|mark| (mark.submission_sha256 == *sha256, mark.date, &mark.student))
    };
    // An answer to flags that have all gone has nothing left to settle.
    let answer = find(None).filter(|_| !result.flags.is_empty());
    result.ruling = answer.map(|mark| rule(mark, sha256, result.max, &mut result.flags));
    for problem in &mut result.problems {
        let mark = find(Some(&problem.id));
        problem.ruling = mark.map(|mark| rule(mark, sha256, problem.max, &mut problem.flags));
    }
    result.ruling.is_some() || result.problems.iter().any(|problem| problem.ruling.is_some())
}

/// The mark as it bears on today's result. A reason to look at it again joins the flags.
fn rule(mark: &Mark, sha256: &str, max: Points, flags: &mut Vec<Flag>) -> Ruling {
    let doubt = doubt(mark, sha256, max, flags);
    let stale = doubt.is_some();
    flags.extend(doubt.map(|reason| Flag::new(FlagKind::StaleMark, reason)));
    Ruling {
        points: mark.points.filter(|points| *points <= max),
        reason: SafeText::block(&mark.reason, LONGEST_REASON),
        author: SafeText::line(&mark.author, 200),
        date: mark.date.to_string(),
        stale,
    }
}

fn doubt(mark: &Mark, sha256: &str, max: Points, flags: &[Flag]) -> Option<String> {
    match (mark.points, mark.max) {
        (Some(points), _) if points > max => Some(format!(
            "The mark of {points} is above the {max} that the problem is now worth, so it is not counted."
        )),
        _ if mark.submission_sha256 != sha256 => {
            Some("The submission has changed since it was marked.".to_owned())
        }
        (Some(points), Some(then)) if then != max => Some(format!(
            "The mark of {points} was given out of {then}, and the problem is now worth {max}."
        )),
        _ => (flags.iter().find(|flag| !mark.flags.contains(&flag.kind)))
            .map(|flag| format!("The `{}` flag was raised after the mark was given.", flag.kind)),
    }
}

/// A sentence for each mark whose student or problem is not in the results.
pub fn unused(marks: &Marks, results: &Results, shard: Option<&Shard>) -> Vec<String> {
    let by_id: HashMap<&str, _> =
        results.submissions.iter().map(|result| (result.id.as_str(), result)).collect();
    let lacks = |result: &SubmissionResult, id: &str| result.problems.iter().all(|p| p.id != id);
    let explain = |mark: &Mark| {
        let why = match (by_id.get(mark.student.as_str()), &mark.problem) {
            (None, _) if shard.is_none() => "the class has no such student",
            (Some(result), Some(problem)) if lacks(result, problem) => {
                "the results have no such problem"
            }
            _ => return None,
        };
        Some(SafeText::line(&format!("{mark} is kept but not counted: {why}."), 500).into())
    };
    marks.all().filter_map(explain).collect()
}
