//! Whose mark differs between two sets of results, and why. `report::changes` puts it in words.

use super::item_changes::{self, ItemChange};
use crate::points::Points;
use crate::results::{
    Adjustment, Flag, FlagKind, GroupResult, ProblemResult, Results, RuleKind, Ruling, Status,
    SubmissionResult,
};
use crate::text::SafeText;
use std::cmp::Reverse;
use std::collections::BTreeSet;

#[derive(Clone, Copy, PartialEq)]
pub struct Changed<T> {
    pub before: T,
    pub after: T,
}

#[derive(Clone, Copy, PartialEq)]
pub struct Standing {
    pub score: Option<Points>,
    pub status: Status,
}

pub enum StudentChange {
    Joined { id: String, standing: Standing },
    Left { id: String, standing: Standing },
    Moved(Box<MarkChange>),
}

/// A student who is in both sets of results.
pub struct MarkChange {
    pub id: String,
    pub standing: Changed<Standing>,
    pub has_new_files: bool,
    pub has_new_rubric: bool,
    pub problems: Vec<ProblemChange>,
    pub late_penalty: Option<Changed<Points>>,
    pub adjustment: Option<Changed<Option<Adjustment>>>,
    /// What it costs. `None` on a side that has no mend.
    pub mend: Option<Changed<Option<Points>>>,
    /// On the submission as a whole.
    pub new_flags: Vec<Flag>,
    /// The grader's own failure, in the later results.
    pub error: Option<SafeText>,
}

pub enum ProblemChange {
    Added { id: String, score: Option<Points> },
    Dropped { id: String, score: Option<Points> },
    Moved { id: String, score: Changed<Option<Points>>, reasons: Vec<ChangeReason> },
}

pub enum ChangeReason {
    RulingGiven(Ruling),
    RulingRemoved(Ruling),
    /// The ruling's points stand, so the score hides that the automatic one moved.
    MovedUnderRuling {
        ruling: Ruling,
        automatic: Changed<Option<Points>>,
    },
    Item(ItemChange),
    Group {
        title: String,
        change: GroupChange,
    },
    Deducted {
        rule: RuleKind,
        points: Changed<Points>,
    },
    NewFlag(Flag),
    /// What forgiving a kind of flag costs. `None` where it is not forgiven.
    Settled {
        kind: FlagKind,
        cost: Option<Points>,
    },
}

pub enum GroupChange {
    Added(CasesPassed),
    Dropped,
    Passes(Changed<CasesPassed>),
    Worth(Changed<Points>),
    Earns(Changed<Option<Points>>),
}

#[derive(Clone, Copy, PartialEq)]
pub struct CasesPassed {
    pub passed: usize,
    pub cases: usize,
}

impl MarkChange {
    /// Negative for a loss. No score counts as 0.
    pub fn gain(&self) -> Points {
        let Changed { before, after } = self.standing;
        after.score.unwrap_or_default() - before.score.unwrap_or_default()
    }
}

/// Decreases, then increases, then the rest. Within each, the largest is first.
pub fn between(before: &Results, after: &Results) -> Vec<StudentChange> {
    let has_new_rubric = before.rubric_sha256 != after.rubric_sha256;
    let (earlier, later) = (before.by_id(), after.by_id());
    let ids: BTreeSet<&str> = earlier.keys().chain(later.keys()).copied().collect();
    let mut changes = Vec::new();
    for id in ids {
        if let Some(new) = later.get(id) {
            match earlier.get(id) {
                Some(old) => {
                    let moved = mark_change(old, new, has_new_rubric).map(Box::new);
                    changes.extend(moved.map(StudentChange::Moved));
                }
                None => {
                    changes.push(StudentChange::Joined { id: id.into(), standing: standing(new) })
                }
            }
        } else if let Some(old) = earlier.get(id) {
            changes.push(StudentChange::Left { id: id.into(), standing: standing(old) });
        }
    }
    changes.sort_by_key(place_in_list);
    changes
}

#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum PlaceInList {
    Decrease(Reverse<i64>),
    Increase(Reverse<i64>),
    Neither,
}

fn place_in_list(change: &StudentChange) -> PlaceInList {
    let StudentChange::Moved(change) = change else { return PlaceInList::Neither };
    match change.gain().hundredths() {
        0 => PlaceInList::Neither,
        gain @ 1.. => PlaceInList::Increase(Reverse(gain)),
        loss => PlaceInList::Decrease(Reverse(-loss)),
    }
}

/// `None` when the two are equal.
fn changed<T: PartialEq>(before: T, after: T) -> Option<Changed<T>> {
    if before == after { None } else { Some(Changed { before, after }) }
}

fn standing(result: &SubmissionResult) -> Standing {
    Standing { score: result.score, status: result.status }
}

fn late_penalty(result: &SubmissionResult) -> Points {
    result.late.as_ref().map_or(Points::ZERO, |late| late.penalty)
}

fn mend_cost(result: &SubmissionResult) -> Option<Points> {
    result.mend.as_ref().map(|mend| mend.deduction)
}

fn mark_change(
    old: &SubmissionResult,
    new: &SubmissionResult,
    has_new_rubric: bool,
) -> Option<MarkChange> {
    if old == new {
        return None;
    }
    let change = MarkChange {
        id: new.id.clone(),
        standing: Changed { before: standing(old), after: standing(new) },
        has_new_files: !old.has_same_work(new),
        has_new_rubric,
        problems: problem_changes(&old.problems, &new.problems),
        late_penalty: changed(late_penalty(old), late_penalty(new)),
        adjustment: changed(old.adjustment.clone(), new.adjustment.clone()),
        mend: changed(mend_cost(old), mend_cost(new)),
        new_flags: new_flags(&old.flags, &new.flags),
        error: new.error.clone(),
    };
    // New files that earn the same mark are no news.
    let is_news = change.standing.before != change.standing.after
        || !change.problems.is_empty()
        || change.late_penalty.is_some()
        || change.adjustment.is_some()
        || change.mend.is_some()
        || !change.new_flags.is_empty();
    if is_news { Some(change) } else { None }
}

fn problem_changes(before: &[ProblemResult], after: &[ProblemResult]) -> Vec<ProblemChange> {
    let mut changes = Vec::new();
    for new in after {
        let id = new.id.clone();
        let Some(old) = before.iter().find(|old| old.id == id) else {
            changes.push(ProblemChange::Added { id, score: new.score });
            continue;
        };
        let reasons = reasons(old, new);
        if old.score != new.score || !reasons.is_empty() {
            let score = Changed { before: old.score, after: new.score };
            changes.push(ProblemChange::Moved { id, score, reasons });
        }
    }
    for old in before {
        if !after.iter().any(|new| new.id == old.id) {
            changes.push(ProblemChange::Dropped { id: old.id.clone(), score: old.score });
        }
    }
    changes
}

fn reasons(old: &ProblemResult, new: &ProblemResult) -> Vec<ChangeReason> {
    let mut reasons = Vec::new();
    reasons.extend(ruling_change(old, new));
    let items = item_changes::between(old.ruling.as_ref(), new.ruling.as_ref());
    reasons.extend(items.into_iter().map(ChangeReason::Item));
    if old.automatic != new.automatic {
        reasons.extend(group_changes(&old.groups, &new.groups));
        reasons.extend(deduction_changes(old, new));
        reasons.extend(settlement_changes(old, new));
    }
    for flag in new_flags(&old.flags, &new.flags) {
        reasons.push(ChangeReason::NewFlag(flag));
    }
    reasons
}

fn ruling_change(old: &ProblemResult, new: &ProblemResult) -> Option<ChangeReason> {
    let [earlier, later] =
        [old, new].map(|own| own.ruling.as_ref().filter(|ruling| !ruling.has_only_items()));
    let Some(ruling) = later.cloned() else {
        return earlier.cloned().map(ChangeReason::RulingRemoved);
    };
    // A regrade can drop a ruling's points or make it stale, and it is still the same mark.
    if !earlier.is_some_and(|was| was.date == ruling.date && was.reason == ruling.reason) {
        return Some(ChangeReason::RulingGiven(ruling));
    }
    match changed(old.automatic, new.automatic) {
        Some(automatic) if ruling.given_score().is_some() => {
            Some(ChangeReason::MovedUnderRuling { ruling, automatic })
        }
        _ => None,
    }
}

fn group_changes(before: &[GroupResult], after: &[GroupResult]) -> Vec<ChangeReason> {
    let mut reasons = Vec::new();
    for new in after {
        if let Some(change) = group_change(before.iter().find(|old| old.id == new.id), new) {
            reasons.push(ChangeReason::Group { title: new.title.clone(), change });
        }
    }
    for old in before {
        if !after.iter().any(|new| new.id == old.id) {
            let title = old.title.clone();
            reasons.push(ChangeReason::Group { title, change: GroupChange::Dropped });
        }
    }
    reasons
}

/// Only the first difference, which explains those after it.
fn group_change(old: Option<&GroupResult>, new: &GroupResult) -> Option<GroupChange> {
    let Some(old) = old else { return Some(GroupChange::Added(cases_passed(new))) };
    if let Some(passes) = changed(cases_passed(old), cases_passed(new)) {
        return Some(GroupChange::Passes(passes));
    }
    if let Some(worth) = changed(old.max, new.max) {
        return Some(GroupChange::Worth(worth));
    }
    changed(old.score, new.score).map(GroupChange::Earns)
}

fn cases_passed(group: &GroupResult) -> CasesPassed {
    CasesPassed { passed: group.passed, cases: group.cases }
}

fn deduction_changes(old: &ProblemResult, new: &ProblemResult) -> Vec<ChangeReason> {
    let deductions = old.deductions.iter().chain(&new.deductions);
    let rules: BTreeSet<RuleKind> = deductions.map(|deduction| deduction.rule).collect();
    let mut reasons = Vec::new();
    for rule in rules {
        if let Some(points) = changed(deducted(old, rule), deducted(new, rule)) {
            reasons.push(ChangeReason::Deducted { rule, points });
        }
    }
    reasons
}

fn deducted(problem: &ProblemResult, rule: RuleKind) -> Points {
    let deductions = problem.deductions.iter().filter(|deduction| deduction.rule == rule);
    deductions.map(|deduction| deduction.points).sum()
}

fn settlement_changes(old: &ProblemResult, new: &ProblemResult) -> Vec<ChangeReason> {
    let cost_in = |problem: &ProblemResult, kind| {
        problem.settled.iter().filter(|own| own.flag.kind == kind).find_map(|own| own.cost)
    };
    let changes =
        FlagKind::FORGIVABLE.into_iter().filter(|kind| cost_in(old, *kind) != cost_in(new, *kind));
    changes.map(|kind| ChangeReason::Settled { kind, cost: cost_in(new, kind) }).collect()
}

/// The flags of a kind that was not there before.
fn new_flags(before: &[Flag], after: &[Flag]) -> Vec<Flag> {
    let mut flags = after.to_vec();
    flags.retain(|flag| before.iter().all(|old| old.kind != flag.kind));
    flags
}
