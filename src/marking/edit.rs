//! What a marker can do to one student's work, and the marks that each comes to.

use super::lookup;
use super::plan::{MarkPlan, students_words};
use super::subject::{Award, MarkSubject};
use crate::error::{Error, Result};
use crate::ledger::{
    self, AdjustmentMark, CommentMark, ItemMark, Mark, MarkContent, MendMark, ScoreMark,
    item_in_force,
};
use crate::points::PointChange;
use crate::results::{EarlierScore, Location, MarkingItem, Status};
use crate::text::SafeText;

/// For taking a suggested score. The flags beside it say what was forgiven.
pub const FORGIVEN: &str = "Forgiven, and marked as if that had been right.";
const MOST_EARLIER: usize = 20;

pub enum Edit {
    Score {
        award: Award,
        reason: String,
    },
    AddItems {
        ids: Vec<String>,
        at: Option<Location>,
    },
    RemoveItems {
        ids: Vec<String>,
    },
    Comment {
        text: String,
        at: Option<Location>,
    },
    RemoveComment {
        id: String,
    },
    /// Of the whole submission, whichever problem it is made from. 0 removes it.
    Adjust {
        points: PointChange,
        reason: String,
    },
    /// Likewise. `None` removes it.
    Mend(Option<MendMark>),
    /// Removes the score and the items. With `everything`, all other marks on the subject too.
    Clear {
        everything: bool,
    },
}

impl Edit {
    /// The others add to whatever is there, so two people's never clash.
    pub fn can_replace_a_mark(&self) -> bool {
        matches!(
            self,
            Self::Score { .. } | Self::Adjust { .. } | Self::Mend(_) | Self::Clear { .. }
        )
    }

    /// `items` are those of the subject's problem.
    pub fn plan(
        &self,
        plan: &mut MarkPlan,
        subject: MarkSubject,
        items: &[MarkingItem],
    ) -> Result<()> {
        let marks = subject.marks(plan.store);
        match self {
            Self::Score { award, reason } => give_score(plan, subject, items, *award, reason)?,
            Self::AddItems { ids, at } => {
                for id in ids {
                    check_takes_item(subject, items, id)?;
                    plan.give(
                        subject,
                        MarkContent::Item(ItemMark { id: id.clone(), at: at.clone() }),
                    );
                }
            }
            Self::RemoveItems { ids } => {
                for id in ids {
                    let mut found = ledger::in_force(&marks, subject.result);
                    found.retain(|mark| mark.item().is_some_and(|item| item.id == *id));
                    remove_found(plan, subject, found, &named("item", id))?;
                }
            }
            Self::Comment { text, at } => {
                let text = students_words(text, "a comment needs a text")?;
                plan.give(subject, MarkContent::Comment(CommentMark { text, at: at.clone() }));
            }
            Self::RemoveComment { id } => {
                let mut found = marks;
                found.retain(|mark| mark.comment().is_some() && mark.short_id() == *id);
                remove_found(plan, subject, found, &named("comment", id))?;
            }
            Self::Adjust { points, reason } => adjust(plan, subject.whole(), *points, reason)?,
            Self::Mend(mend) => {
                let whole = subject.whole();
                let earlier = replaced(plan, whole, |mark| mark.mend().is_some());
                let Some(mend) = mend else { return remove_found(plan, whole, earlier, "mend") };
                let reason = students_words(&mend.reason, "a mend needs a reason")?;
                plan.remove_marks(earlier);
                plan.give(whole, MarkContent::Mend(MendMark { reason, ..mend.clone() }));
            }
            Self::Clear { everything } => {
                let found = replaced(plan, subject, |mark| *everything || mark.is_ruling());
                remove_found(plan, subject, found, "mark")?;
            }
        }
        Ok(())
    }
}

/// Gives `other` the score and items of `model`, less their lines, in place of any stale ones.
pub fn copy_ruling(plan: &mut MarkPlan, model: MarkSubject, other: MarkSubject) {
    plan.remove_marks(ledger::in_force(&other.marks(plan.store), other.result));
    for mark in ledger::in_force(&model.marks(plan.store), model.result) {
        let mut content = mark.content.clone();
        match &mut content {
            MarkContent::Score(score) => score.earlier = earlier_scores(plan, other),
            MarkContent::Item(item) => item.at = None,
            _ => {}
        }
        plan.give(other, content);
    }
}

fn give_score(
    plan: &mut MarkPlan,
    subject: MarkSubject,
    items: &[MarkingItem],
    award: Award,
    reason: &str,
) -> Result<()> {
    let reason = students_words(reason, "a mark needs a reason")?;
    let mut points = subject.points_for(award)?;
    // What is typed is the score. The other two are what the items are added to.
    let mut includes = match award {
        Award::Given(_) => subject.items().iter().map(|item| item.points).sum(),
        Award::Automatic | Award::Suggested => PointChange::default(),
    };
    // Typing the score that it has only gives a reason, even where the items pass a bound.
    if let (Award::Given(_), Some(ruling)) = (award, subject.ruling())
        && let Some(start) = ruling.start.filter(|_| ruling.points == points)
        && points != Some(start.points - start.includes.0 + includes.0)
    {
        (points, includes) = (Some(start.points), start.includes);
    }
    // It answers for all else that the marker sees beside it.
    let marks = subject.marks(plan.store);
    for mark in ledger::in_force(&marks, subject.result) {
        match mark.item() {
            Some(item) if item_in_force(items, &item.id).is_some() => plan.confirm(subject, mark),
            Some(_) => plan.remove_marks([mark]),
            // A partner's score on other files stays, and counts again if the pair is split.
            None => plan.remove_marks(Some(mark).filter(|mark| mark.is_on(subject.result))),
        }
    }
    for mark in replaced(plan, subject, |mark| mark.adjustment().is_some()) {
        plan.confirm(subject, mark);
    }
    let mut mends = replaced(plan, subject, |mark| mark.mend().is_some());
    mends.retain(|mark| !mark.is_on(subject.result));
    plan.remove_marks(mends);
    let earlier = earlier_scores(plan, subject);
    plan.give(subject, MarkContent::Score(ScoreMark { points, reason, includes, earlier }));
    Ok(())
}

/// What other people gave before the plan's author.
fn earlier_scores(plan: &MarkPlan, subject: MarkSubject) -> Vec<EarlierScore> {
    let mut earlier = Vec::new();
    for mark in ledger::in_force(&subject.marks(plan.store), subject.result) {
        let Some(score) = mark.score() else { continue };
        earlier.extend_from_slice(&score.earlier);
        if mark.author != plan.author {
            let (reason, author) = (score.reason.as_str().into(), mark.author.as_str().into());
            earlier.push(EarlierScore { points: score.points, reason, author, date: mark.date });
        }
    }
    earlier.split_off(earlier.len().saturating_sub(MOST_EARLIER))
}

fn check_takes_item(subject: MarkSubject, items: &[MarkingItem], id: &str) -> Result<()> {
    let Some(problem) = subject.problem else {
        return Err(Error::usage("an item is given to a problem. Name one"));
    };
    if item_in_force(items, id).is_none() {
        let ids: Vec<&str> = items.iter().map(|item| item.id.as_str()).collect();
        return Err(lookup::not_found(&format!("item of `{}` called", problem.id), id, &ids));
    }
    if problem.score.or(problem.starting_score()).is_none() {
        return Err(Error::usage(format_args!(
            "`{}` of {} has no score for an item to add to. Give points first",
            problem.id, subject.result.id
        )));
    }
    Ok(())
}

fn adjust(
    plan: &mut MarkPlan,
    whole: MarkSubject,
    points: PointChange,
    reason: &str,
) -> Result<()> {
    let result = whole.result;
    let earlier = replaced(plan, whole, |mark| mark.adjustment().is_some());
    if points == PointChange::default() {
        return remove_found(plan, whole, earlier, "adjustment");
    }
    if result.status == Status::Missing {
        return Err(Error::usage(format_args!(
            "{} has no score to adjust. Give points to a problem",
            result.id
        )));
    }
    if points.0.hundredths().abs() > result.max.hundredths() {
        let max = result.max;
        return Err(Error::usage(format_args!("{points} is more than the total of {max}")));
    }
    let reason = students_words(reason, "an adjustment needs a reason")?;
    plan.remove_marks(earlier);
    plan.give(whole, MarkContent::Adjustment(AdjustmentMark { points, reason }));
    Ok(())
}

/// The marks of a kind that an edit does away with: those of each partner who has one on today's
/// files, or else one partner's stale ones, the student's own before any other's.
fn replaced<'a>(
    plan: &MarkPlan<'a>,
    subject: MarkSubject,
    is_of_kind: impl Fn(&Mark) -> bool,
) -> Vec<&'a Mark> {
    let mut marks = subject.marks(plan.store);
    marks.retain(|mark| is_of_kind(mark));
    let own_and_latest = |mark: &&Mark| (mark.student == subject.result.id, mark.date);
    ledger::of_current_holders(
        &marks,
        subject.result,
        marks.iter().copied().max_by_key(own_and_latest),
    )
}

fn remove_found(
    plan: &mut MarkPlan,
    from: MarkSubject,
    found: Vec<&Mark>,
    what: &str,
) -> Result<()> {
    if found.is_empty() {
        let subject = from.problem_id().unwrap_or("the submission as a whole");
        let student = &from.result.id;
        return Err(Error::usage(format_args!("{student} has no {what} to remove on {subject}")));
    }
    plan.remove_marks(found);
    Ok(())
}

fn named(noun: &str, id: &str) -> String {
    format!("{noun} `{}`", SafeText::line(id, 100))
}
