//! The list of whose mark changed, as `grade`, `mark`, `review` and `merge` print it.

use super::marks::UnusedMark;
use crate::points::Points;
use crate::results::{Adjustment, Flag, FlagKind, Status};
use crate::score::changes::{
    CasesPassed, ChangeReason, Changed, GroupChange, MarkChange, ProblemChange, Standing,
    StudentChange,
};
use crate::score::item_changes::ItemChange;
use crate::text::{SafeText, count};

/// Whole lines, or nothing when there is nothing to say.
pub fn render(changes: &[StudentChange], unused_marks: &[UnusedMark]) -> String {
    let mut text = String::new();
    if !changes.is_empty() {
        text += &format!("Changed for {}:\n", count(changes.len(), "student"));
    }
    for change in changes {
        text += &format!("  {}\n", student_change(change));
    }
    for mark in unused_marks {
        text += &format!("{}\n", mark.sentence());
    }
    text
}

fn student_change(change: &StudentChange) -> String {
    match change {
        StudentChange::Joined { id, standing } => {
            format!("{id}: new in the class, {}", total(*standing))
        }
        StudentChange::Left { id, standing } => {
            format!("{id}: no longer in the class (was {})", total(*standing))
        }
        StudentChange::Moved(change) => {
            let mut text = headline(change);
            for detail in details(change) {
                text += &format!("\n      {detail}");
            }
            text
        }
    }
}

fn headline(change: &MarkChange) -> String {
    let Changed { before, after } = change.standing;
    let mut text = format!("{}: {} -> {}", change.id, total(before), total(after));
    if change.gain() != Points::ZERO && before.score.is_some() && after.score.is_some() {
        text += &format!(" ({:+})", change.gain().to_f64());
    }
    let mut causes = Vec::new();
    if change.has_new_files {
        causes.push("the submission");
    }
    if change.has_new_rubric {
        causes.push("the rubric");
    }
    if !causes.is_empty() {
        text += &format!("; {} changed", causes.join(" and "));
    }
    text
}

fn details(change: &MarkChange) -> Vec<String> {
    let mut details: Vec<String> = change.problems.iter().map(problem_change).collect();
    if let Some(Changed { before, after }) = change.late_penalty {
        details.push(format!("late penalty: {before} -> {after}"));
    }
    details.extend(change.mend.map(|mend| match mend.after {
        Some(cost) => format!("a mended copy is graded, at a cost of {cost}"),
        None => "the mended copy no longer counts".to_owned(),
    }));
    details.extend(change.adjustment.as_ref().map(adjustment_change));
    details.extend(change.new_flags.iter().map(new_flag));
    if let Some(error) = &change.error {
        details.push(SafeText::line(error, 200).to_string());
    }
    details
}

fn problem_change(change: &ProblemChange) -> String {
    match change {
        ProblemChange::Added { id, score } => format!("{id}: newly marked, {}", shown(*score)),
        ProblemChange::Dropped { id, score } => {
            format!("{id}: no longer marked (was {})", shown(*score))
        }
        ProblemChange::Moved { id, score, reasons } => {
            let mut text = format!("{id}: {}", from_to(*score));
            for reason in reasons {
                text += &format!("; {}", change_reason(reason));
            }
            text
        }
    }
}

fn change_reason(reason: &ChangeReason) -> String {
    match reason {
        ChangeReason::RulingGiven(ruling) => {
            format!("marked by {}: {}", ruling.author, SafeText::line(&ruling.reason, 100))
        }
        ChangeReason::RulingRemoved(ruling) => format!("{}'s mark was removed", ruling.author),
        ChangeReason::MovedUnderRuling { ruling, automatic } => format!(
            "{}'s mark is counted; the automatic score went {}",
            ruling.author,
            from_to(*automatic)
        ),
        ChangeReason::Item(change) => item_change(change),
        ChangeReason::Group { title, change } => format!("\"{title}\" {}", group_change(change)),
        ChangeReason::Deducted { rule, points } => {
            format!("rule `{rule}` costs {} (was {})", points.after, points.before)
        }
        ChangeReason::NewFlag(flag) => new_flag(flag),
        ChangeReason::Settled { kind, cost: Some(cost) } => {
            format!("`{kind}` is forgiven for {cost}")
        }
        ChangeReason::Settled { kind, cost: None } => format!("nothing is forgiven as `{kind}`"),
    }
}

fn item_change(change: &ItemChange) -> String {
    match change {
        ItemChange::Added(item) => format!("item `{}` added ({})", item.id, item.points),
        ItemChange::Removed(item) => format!("item `{}` removed (was {})", item.id, item.points),
        ItemChange::Repriced { item, before } => {
            format!("item `{}` is {} (was {before})", item.id, item.points)
        }
        ItemChange::Reworded(item) => format!("item `{}` is reworded", item.id),
    }
}

fn adjustment_change(Changed { before, after }: &Changed<Option<Adjustment>>) -> String {
    let [was, is] =
        [before, after].map(|own| own.as_ref().map_or("none".into(), |own| own.points.to_string()));
    match after {
        None => format!("adjustment: {was} -> {is}"),
        Some(own) if own.stale => format!("adjustment: {is} is stale, and still counted"),
        Some(Adjustment { author, reason, .. }) => {
            format!("adjustment: {was} -> {is}; by {author}: {}", SafeText::line(reason, 100))
        }
    }
}

fn group_change(change: &GroupChange) -> String {
    match *change {
        GroupChange::Added(count) => format!("is new and passes {}", passes(count)),
        GroupChange::Dropped => "is gone".to_owned(),
        GroupChange::Passes(Changed { before, after }) => {
            format!("passes {} (was {})", passes(after), passes(before))
        }
        GroupChange::Worth(Changed { before, after }) => format!("is worth {after} (was {before})"),
        GroupChange::Earns(Changed { before, after }) => {
            format!("earns {} (was {})", shown(after), shown(before))
        }
    }
}

fn new_flag(flag: &Flag) -> String {
    match flag.kind {
        FlagKind::StaleMark => format!("the mark is stale: {}", flag.reason),
        kind => format!("new flag `{kind}`"),
    }
}

fn passes(count: CasesPassed) -> String {
    format!("{} of {}", count.passed, count.cases)
}

fn from_to(score: Changed<Option<Points>>) -> String {
    format!("{} -> {}", shown(score.before), shown(score.after))
}

fn shown(score: Option<Points>) -> String {
    match score {
        Some(score) => score.to_string(),
        None => "no mark".to_owned(),
    }
}

fn total(standing: Standing) -> String {
    match standing.status {
        Status::Graded => shown(standing.score),
        Status::Review => format!("{} (review)", shown(standing.score)),
        Status::Missing => "missing".to_owned(),
        Status::Error => "error".to_owned(),
    }
}
