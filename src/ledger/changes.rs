//! Whose mark changed between two runs and why, decreases first.

use crate::points::Points;
use crate::results::FlagKind;
use crate::results::{Flag, ProblemResult, Results, Status, SubmissionResult};
use crate::text;
use crate::text::SafeText;
use std::collections::BTreeMap;

struct Change {
    /// In hundredths of a point.
    gain: i64,
    text: String,
}

pub fn describe(before: Option<&Results>, after: &Results, unused_marks: &[String]) -> String {
    let mut changes = before.map(|before| between(before, after)).unwrap_or_default();
    changes.sort_by_key(|change| (change.gain >= 0, change.gain == 0, -change.gain.abs()));
    let mut lines = Vec::new();
    if !changes.is_empty() {
        lines.push(format!("Changed for {}:", text::count(changes.len(), "student")));
    }
    lines.extend(changes.into_iter().map(|change| change.text));
    lines.extend_from_slice(unused_marks);
    lines.into_iter().map(|line| line + "\n").collect()
}

fn between(before: &Results, after: &Results) -> Vec<Change> {
    let mut pairs: BTreeMap<&str, (Option<_>, Option<_>)> = BTreeMap::new();
    for result in &before.submissions {
        pairs.entry(&result.id).or_default().0 = Some(result);
    }
    for result in &after.submissions {
        pairs.entry(&result.id).or_default().1 = Some(result);
    }
    let new_rubric = before.rubric_sha256 != after.rubric_sha256;
    let change = |(id, pair): (&str, (Option<&SubmissionResult>, Option<&SubmissionResult>))| {
        let text = match pair {
            (Some(old), Some(new)) => return of_student(old, new, new_rubric),
            (Some(old), None) => format!("  {id}: no longer in the class (was {})", total(old)),
            (None, new) => format!("  {id}: new in the class, {}", total(new?)),
        };
        Some(Change { gain: 0, text })
    };
    pairs.into_iter().filter_map(change).collect()
}

fn of_student(old: &SubmissionResult, new: &SubmissionResult, new_rubric: bool) -> Option<Change> {
    if old == new {
        return None;
    }
    let mut details: Vec<String> = new.problems.iter().filter_map(|p| of_problem(old, p)).collect();
    let dropped = old.problems.iter().filter(|p| new.problems.iter().all(|q| q.id != p.id));
    details.extend(dropped.map(|p| format!("{}: no longer marked (was {})", p.id, shown(p.score))));
    let penalty = |of: &SubmissionResult| of.late.as_ref().map_or(Points::ZERO, |l| l.penalty);
    if penalty(old) != penalty(new) {
        details.push(format!("late penalty: {} -> {}", penalty(old), penalty(new)));
    }
    details.extend(new_flags(&old.flags, &new.flags));
    if details.is_empty() && (old.score, old.status) == (new.score, new.status) {
        return None;
    }
    details.extend(new.error.iter().map(|error| SafeText::line(error, 200).into()));
    let causes = [(old.sha256 != new.sha256, "submission"), (new_rubric, "rubric")];
    let causes: Vec<_> = causes.iter().filter(|cause| cause.0).map(|cause| cause.1).collect();

    let hundredths = |of: &SubmissionResult| of.score.unwrap_or_default().hundredths();
    let gain = hundredths(new) - hundredths(old);
    let mut text = format!("  {}: {} -> {}", new.id, total(old), total(new));
    if gain != 0 && old.score.is_some() && new.score.is_some() {
        text += &format!(" ({:+})", Points::from_hundredths(gain).to_f64());
    }
    if !causes.is_empty() {
        text += &format!("; the {} changed", causes.join(" and the "));
    }
    text.extend(details.iter().map(|detail| format!("\n      {detail}")));
    Some(Change { gain, text })
}

fn of_problem(before: &SubmissionResult, new: &ProblemResult) -> Option<String> {
    let Some(old) = before.problems.iter().find(|old| old.id == new.id) else {
        return Some(format!("{}: newly marked, {}", new.id, shown(new.score)));
    };
    let mut reasons = Vec::from_iter(of_ruling(old, new));
    if old.automatic != new.automatic {
        reasons.extend(of_groups(old, new));
        reasons.extend(of_deductions(old, new));
    }
    reasons.extend(new_flags(&old.flags, &new.flags));
    if old.score == new.score && reasons.is_empty() {
        return None;
    }
    let head = format!("{}: {} -> {}", new.id, shown(old.score), shown(new.score));
    Some([vec![head], reasons].concat().join("; "))
}

fn of_ruling(old: &ProblemResult, new: &ProblemResult) -> Option<String> {
    match (&old.ruling, &new.ruling) {
        (Some(gone), None) => Some(format!("{}'s mark was removed", gone.author)),
        (Some(was), Some(is)) if (&was.date, &was.reason) == (&is.date, &is.reason) => {
            let overrides = is.points.is_some() && old.automatic != new.automatic;
            let (from, to) = (shown(old.automatic), shown(new.automatic));
            overrides.then(|| {
                format!("{}'s mark is counted; the automatic score went {from} -> {to}", is.author)
            })
        }
        (_, ruling) => (ruling.as_ref())
            .map(|is| format!("marked by {}: {}", is.author, SafeText::line(&is.reason, 100))),
    }
}

fn of_groups(old: &ProblemResult, new: &ProblemResult) -> Vec<String> {
    let mut reasons = Vec::new();
    for is in &new.groups {
        let passes = format!("passes {} of {}", is.passed, is.cases);
        let reason = match old.groups.iter().find(|was| was.id == is.id) {
            None => format!("is new and {passes}"),
            Some(was) if (was.passed, was.cases) != (is.passed, is.cases) => {
                format!("{passes} (was {} of {})", was.passed, was.cases)
            }
            Some(was) if was.max != is.max => format!("is worth {} (was {})", is.max, was.max),
            Some(was) if was.score != is.score => {
                format!("earns {} (was {})", shown(is.score), shown(was.score))
            }
            Some(_) => continue,
        };
        reasons.push(format!("\"{}\" {reason}", is.title));
    }
    let gone = old.groups.iter().filter(|was| new.groups.iter().all(|is| is.id != was.id));
    reasons.extend(gone.map(|was| format!("\"{}\" is gone", was.title)));
    reasons
}

fn of_deductions(old: &ProblemResult, new: &ProblemResult) -> Vec<String> {
    let mut costs: BTreeMap<crate::results::RuleKind, [Points; 2]> = BTreeMap::new();
    for (side, problem) in [old, new].into_iter().enumerate() {
        for deduction in &problem.deductions {
            let cost = &mut costs.entry(deduction.rule).or_default()[side];
            *cost = *cost + deduction.points;
        }
    }
    let changed = costs.into_iter().filter(|(_, [was, is])| was != is);
    changed.map(|(rule, [was, is])| format!("rule `{rule}` costs {is} (was {was})")).collect()
}

fn new_flags<'a>(old: &'a [Flag], new: &'a [Flag]) -> impl Iterator<Item = String> + 'a {
    let raised = new.iter().filter(|flag| old.iter().all(|seen| seen.kind != flag.kind));
    raised.map(|flag| match flag.kind {
        FlagKind::StaleMark => format!("the mark is stale: {}", flag.reason),
        rule => format!("new flag `{rule}`"),
    })
}

fn shown(score: Option<Points>) -> String {
    score.map_or("no mark".to_owned(), |score| score.to_string())
}

fn total(result: &SubmissionResult) -> String {
    match result.status {
        Status::Graded => shown(result.score),
        Status::Review => format!("{} (review)", shown(result.score)),
        Status::Missing => "missing".to_owned(),
        Status::Error => "error".to_owned(),
    }
}
