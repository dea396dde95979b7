//! Adds up the marks on one problem.
//!
//! A `Mark` is what a person saved. A `Ruling` is how all of them bear on today's result, which may
//! have other files, flags or points than those people saw.

use super::marks::{Mark, item_in_force};
use crate::points::{PointChange, Points};
use crate::results::{
    AppliedItem, Flag, FlagKind, ItemStart, MarkingItem, ProblemResult, Ruling, SubmissionResult,
};
use crate::text::SafeText;

pub const LONGEST_REASON: usize = 20_000;
pub const LONGEST_AUTHOR: usize = 200;

/// The ids that a submission's marks may be filed under, first the one that handed it in.
pub fn team(result: &SubmissionResult) -> Vec<String> {
    let mut ids = Vec::new();
    ids.extend(result.student.submitted_by.clone());
    ids.push(result.id.clone());
    ids.extend_from_slice(&result.student.partners);
    ids
}

pub fn words(text: &str) -> SafeText {
    SafeText::block(text, LONGEST_REASON)
}

/// The author and the date, as results have them.
pub fn signature(mark: &Mark) -> (SafeText, String) {
    (SafeText::line(&mark.author, LONGEST_AUTHOR), mark.date.to_string())
}

/// Partners may each have a mark of one kind, from before they were paired. One on today's files
/// beats one on other files, and then the latest counts.
pub fn counting<'a, T>(
    marks: &[&'a Mark],
    result: &SubmissionResult,
    kind: impl Fn(&'a Mark) -> Option<&'a T>,
) -> Option<(&'a Mark, &'a T)> {
    let candidates = marks.iter().filter_map(|mark| Some((*mark, kind(mark)?)));
    candidates.max_by_key(|(mark, _)| (mark.is_on(result), mark.date, &mark.student))
}

/// The scores and items that count: those of each partner who has one on today's files, or else
/// those of whoever was marked last. The oldest is first.
pub fn in_force<'a>(marks: &[&'a Mark], result: &SubmissionResult) -> Vec<&'a Mark> {
    let mut parts: Vec<&Mark> = marks.iter().copied().filter(|mark| mark.is_ruling()).collect();
    parts.sort_by_key(|mark| (mark.date, &mark.student));
    of_current_holders(&parts, result, parts.last().copied())
}

/// Those of each partner who has one on today's files, or else those of whoever has `fallback`.
pub fn of_current_holders<'a>(
    marks: &[&'a Mark],
    result: &SubmissionResult,
    fallback: Option<&Mark>,
) -> Vec<&'a Mark> {
    let current = marks.iter().filter(|mark| mark.is_on(result));
    let mut holders: Vec<&String> = current.map(|mark| &mark.student).collect();
    if holders.is_empty() {
        holders.extend(fallback.map(|mark| &mark.student));
    }
    marks.iter().copied().filter(|mark| holders.contains(&&mark.student)).collect()
}

/// The ruling on a problem or, for `None`, on the whole submission, and any reason to look again.
pub fn combine(
    marks: &[&Mark],
    result: &SubmissionResult,
    problem: Option<&ProblemResult>,
    items: &[MarkingItem],
) -> Option<(Ruling, Option<Flag>)> {
    let mut parts = in_force(marks, result);
    let scored = counting(&parts, result, Mark::score);
    parts.retain(|part| part.item().is_some() || scored.is_some_and(|(mark, _)| mark == *part));
    let (author, date) = signature(scored.map(|(mark, _)| mark).or(parts.last().copied())?);
    let mut ruling =
        Ruling { author, date, items: applied(&parts, result, items), ..Ruling::default() };
    let (max, flags) = problem.map_or((result.max, &result.flags), |own| (own.max, &own.flags));
    let mut includes = PointChange::default();
    if let Some((_, score)) = scored {
        ruling.points = score.points.filter(|points| *points <= max);
        ruling.reason = words(&score.reason);
        ruling.earlier.clone_from(&score.earlier);
        if ruling.points.is_some() {
            includes = score.includes;
        }
    }
    if (!ruling.items.is_empty() || includes != PointChange::default())
        && let Some(points) = ruling.points.or_else(|| problem?.starting_score())
    {
        ruling.start = Some(ItemStart { points, given: ruling.points.is_some(), includes });
        let added: PointChange = ruling.items.iter().map(|item| item.points).sum();
        ruling.points = Some((points - includes.0 + added.0).clamp(Points::ZERO, max));
    }
    let mut doubts = parts.iter().filter_map(|part| why_stale(part, result, max, items));
    let mut doubt = doubts.next().or_else(|| unseen_flag(&parts, flags));
    doubt = doubt.or_else(|| match scored {
        Some((mark, score)) => other_mend(mark, score.points?, result, problem?),
        None => unanswered_suggestion(problem?, &ruling),
    });
    // A stale adjustment or mend has raised its own flag, which this ruling must not settle.
    ruling.stale = doubt.is_some() || flags.iter().any(|flag| flag.kind == FlagKind::StaleMark);
    Some((ruling, doubt.map(|reason| Flag::new(FlagKind::StaleMark, reason))))
}

/// In the order of the problem's items.
fn applied(parts: &[&Mark], result: &SubmissionResult, items: &[MarkingItem]) -> Vec<AppliedItem> {
    let mut applied = Vec::new();
    for MarkingItem { id, points, text, .. } in items.iter().cloned() {
        let mut item = AppliedItem { id, points, text, at: Vec::new(), authors: Vec::new() };
        for mark in parts {
            if mark.item().is_none_or(|given| given.id != item.id) {
                continue;
            }
            item.at.extend(mark.place_in(result));
            let (author, _) = signature(mark);
            if !item.authors.contains(&author) {
                item.authors.push(author);
            }
        }
        item.at.sort();
        item.at.dedup();
        if !item.authors.is_empty() {
            applied.push(item);
        }
    }
    applied
}

fn why_stale(
    mark: &Mark,
    result: &SubmissionResult,
    max: Points,
    items: &[MarkingItem],
) -> Option<String> {
    let points = mark.score().and_then(|score| score.points);
    if let Some(points) = points
        && points > max
    {
        return Some(format!(
            "The mark of {points} is above the {max} that the problem is now worth, so it is not \
             counted."
        ));
    }
    if !mark.is_on(result) {
        return Some("The submission has changed since it was marked.".to_owned());
    }
    let what = match mark.item() {
        Some(item) => format!("The item `{}`", SafeText::line(&item.id, LONGEST_AUTHOR)),
        None => format!("The mark of {}", points?),
    };
    if mark.item().is_some_and(|item| item_in_force(items, &item.id).is_none()) {
        return Some(format!("{what} no longer exists, so it is not counted."));
    }
    let max_then = mark.max.filter(|max_then| *max_then != max)?;
    Some(format!("{what} was given out of {max_then}, and the problem is now worth {max}."))
}

/// Points that were given to one copy must not stay with another that earns something else.
fn other_mend(
    mark: &Mark,
    points: Points,
    result: &SubmissionResult,
    problem: &ProblemResult,
) -> Option<String> {
    if problem.manual.is_some() || mark.saw_same_mend(result) {
        return None;
    }
    if mark.mended_sha256.is_some() {
        return Some(format!(
            "The mark of {points} was given to a mended copy that no longer counts."
        ));
    }
    let unmended = result.mend.as_ref()?.unmended.iter().find(|it| it.id == problem.id)?;
    (unmended.automatic != problem.automatic).then(|| {
        format!("The mark of {points} was given before a mend changed what the code earns.")
    })
}

/// A deduction for style must not also decide, unnoticed, that a missing semicolon costs everything.
fn unanswered_suggestion(problem: &ProblemResult, ruling: &Ruling) -> Option<String> {
    let suggested = problem.suggested.filter(|suggested| Some(*suggested) > problem.automatic)?;
    (ruling.points <= problem.automatic).then(|| {
        format!(
            "The items do not say whether the suggested {suggested} is given. Accept, forgive or \
             type a score too."
        )
    })
}

fn unseen_flag(parts: &[&Mark], flags: &[Flag]) -> Option<String> {
    let is_seen =
        |kind| kind == FlagKind::StaleMark || parts.iter().any(|it| it.flags.contains(&kind));
    let unseen = flags.iter().find(|flag| !is_seen(flag.kind))?;
    Some(format!("The `{}` flag was raised after the mark was given.", unseen.kind))
}
