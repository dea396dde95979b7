//! Lays people's marks over automatic results. Doing it again, with other marks, starts afresh.

use super::marks::{Mark, MarkRecord, MarkStore};
use super::mended;
use super::rulings::{self, signature, team};
use super::shard::Shard;
use crate::report::marks::{UnusedCause, UnusedMark};
use crate::results::{
    Adjustment, AdoptedMend, Flag, FlagKind, MarkerComment, MarkingItem, Results, Status,
    SubmissionResult,
};
use crate::score;
use std::collections::HashSet;
use std::mem;

const STALE_ADJUSTMENT: &str = "The submission has changed since its total was adjusted.";
const STALE_MEND: &str =
    "The submission has changed since it was mended, so the mend is not counted.";
const UNGRADED_MEND: &str =
    "A mend was adopted, and has not been graded in this folder. Run `fairmark grade` again.";

/// What of a class's results each submission's marks rest on.
#[derive(Clone, Copy)]
pub struct MarkBasis<'a> {
    pub marks: &'a MarkStore,
    pub rubric_sha256: &'a str,
    /// The rubric's.
    pub items: &'a [MarkingItem],
}

pub fn apply(marks: &MarkStore, results: &mut Results) {
    let basis = MarkBasis { marks, rubric_sha256: &results.rubric_sha256, items: &results.items };
    for result in &mut results.submissions {
        apply_to_one(basis, result);
    }
}

pub fn apply_to_one(basis: MarkBasis, result: &mut SubmissionResult) {
    let was_marked = is_marked(result);
    clear(result);
    if was_marked {
        restore_unmarked_status(result);
    }
    lay_over(basis, result);
    if was_marked || is_marked(result) {
        score::settle(result);
        // Earlier marks for a few problems must not pass for the total.
        if result.status == Status::Error {
            result.score = None;
        }
    }
}

/// Whether any mark bears on its score or status.
pub fn is_marked(result: &SubmissionResult) -> bool {
    result.ruling.is_some()
        || result.adjustment.is_some()
        || result.mend.is_some()
        || result.flags.iter().any(|flag| flag.kind == FlagKind::StaleMark)
        || result.problems.iter().any(|problem| problem.ruling.is_some())
}

fn clear(result: &mut SubmissionResult) {
    if let Some(mend) = result.mend.take() {
        result.problems = mend.unmended;
    }
    (result.ruling, result.adjustment) = (None, None);
    result.comments.clear();
    result.flags.retain(|flag| flag.kind != FlagKind::StaleMark);
    for problem in &mut result.problems {
        problem.ruling = None;
        problem.score = problem.automatic;
        problem.comments.clear();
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

fn lay_over(basis: MarkBasis, result: &mut SubmissionResult) {
    let team = team(result);
    let on_whole = basis.marks.on(&team, None);
    lay_mend(basis, &on_whole, result);
    lay_adjustment(&on_whole, result);
    result.comments = comments(&on_whole, result);
    // An answer to flags that have all gone has nothing left to settle.
    if !result.flags.is_empty()
        && let Some((ruling, doubt)) = rulings::combine(&on_whole, result, None, &[])
    {
        result.ruling = Some(ruling);
        result.flags.extend(doubt);
    }
    for index in 0..result.problems.len() {
        let problem = &result.problems[index];
        let marks = basis.marks.on(&team, Some(&problem.id));
        if marks.is_empty() {
            continue;
        }
        let items = basis.marks.items(&problem.id, basis.items);
        let combined = rulings::combine(&marks, result, Some(problem), &items);
        let comments = comments(&marks, result);
        let problem = &mut result.problems[index];
        problem.comments = comments;
        if let Some((ruling, doubt)) = combined {
            problem.ruling = Some(ruling);
            problem.flags.extend(doubt);
        }
    }
}

fn lay_mend(basis: MarkBasis, on_whole: &[&Mark], result: &mut SubmissionResult) {
    let Some((mark, mend)) = rulings::counting(on_whole, result, Mark::mend) else { return };
    if !mark.is_on(result) {
        return result.flags.push(Flag::new(FlagKind::StaleMark, STALE_MEND));
    }
    let key = mended::key(basis.rubric_sha256, &result.sha256, &mend.files);
    let Some(copy) = mended::read(basis.marks.output_folder(), &key) else {
        return result.flags.push(Flag::new(FlagKind::StaleMark, UNGRADED_MEND));
    };
    let (author, date) = signature(mark);
    result.mend = Some(AdoptedMend {
        deduction: mend.deduction,
        reason: rulings::words(&mend.reason),
        author,
        date,
        sha256: copy.sha256,
        diffs: copy.diffs,
        unmended: mem::replace(&mut result.problems, copy.problems),
    });
}

fn lay_adjustment(on_whole: &[&Mark], result: &mut SubmissionResult) {
    let Some((mark, own)) = rulings::counting(on_whole, result, Mark::adjustment) else { return };
    let ((author, date), stale) = (signature(mark), !mark.is_on(result));
    let reason = rulings::words(&own.reason);
    result.adjustment = Some(Adjustment { points: own.points, reason, author, date, stale });
    if stale {
        result.flags.push(Flag::new(FlagKind::StaleMark, STALE_ADJUSTMENT));
    }
}

/// One on other files is left out, since its line may now say something else.
fn comments(marks: &[&Mark], result: &SubmissionResult) -> Vec<MarkerComment> {
    let mut comments = Vec::new();
    for mark in marks.iter().filter(|mark| mark.is_on(result)) {
        if let Some(comment) = mark.comment() {
            let (author, date) = signature(mark);
            let (text, at) = (rulings::words(&comment.text), mark.place_in(result));
            comments.push(MarkerComment { id: mark.short_id(), text, at, author, date });
        }
    }
    comments.sort_by(|a, b| (&a.at, &a.date).cmp(&(&b.at, &b.date)));
    comments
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
    let problems = results.fullest().map_or(&[][..], |fullest| &fullest.problems);
    for definition in marks.definitions().filter(|_| shard.is_none()) {
        if !problems.iter().any(|problem| problem.id == definition.problem) {
            let mark = MarkRecord::Definition(definition.clone()).name();
            unused.push(UnusedMark { mark, cause: UnusedCause::NoSuchProblem });
        }
    }
    // A score and its items are one mark to whoever reads of it.
    unused.dedup_by(|a, b| a.sentence() == b.sentence());
    unused
}
