//! Makes one result of a problem and its copies: which flags are open and what each suggests,
//! which the rubric answers, and the score that follows.

use super::copies::GradedCopy;
use super::forgiving;
use super::scores::Opinions;
use crate::grade::problem::GradedProblem;
use crate::observation::ObstacleKind;
use crate::points::Points;
use crate::results::{Findings, Flag, FlagKind, ProblemResult, SettledFlag, SubmissionResult};
use crate::rubric::{Settlement, Settlements};
use crate::score;
use std::collections::{BTreeSet, HashSet};

/// A flag of the student's own code, or of a copy.
struct RaisedFlag {
    flag: Flag,
    /// How many mends it takes to get to the code that it is about.
    mends: usize,
    /// Whether there is a score for forgiving it.
    has_opinion: bool,
}

pub fn settle_problem(original: GradedProblem, mut copies: Vec<GradedCopy>) -> ProblemResult {
    if original.result.flags.is_empty() && copies.is_empty() {
        return original.result;
    }
    let settle = &original.run.problem.settle;
    let is_accepted = |copy: &GradedCopy| settle.of(copy.mended.kind) == Some(Settlement::Accept);
    // What lies beyond a loss that stands is of no account.
    let accepted = copies.iter().position(is_accepted).map(|first| copies.split_off(first));
    let mut opinions =
        Opinions { original: &original, copies: &copies, priced: Vec::new(), settle };
    for raised in raised_flags(&opinions, 0) {
        let kind = raised.flag.kind;
        if raised.has_opinion
            && settle.of(kind).is_some_and(|own| own != Settlement::Accept)
            && !opinions.priced.contains(&kind)
        {
            opinions.priced.push(kind);
        }
    }
    let best = opinions.best(&[]);
    let adopted = opinions.copies_reached(&best.forgiven);

    let mut result = feedback(&opinions, adopted);
    if !best.forgiven.is_empty() {
        let marked = opinions.version(&best.forgiven);
        let mut free = best.forgiven.clone();
        free.retain(|kind| settle.of(*kind) == Some(Settlement::Forgive { cost: Points::ZERO }));
        show_working(&mut result, marked, &best.forgiven, &free);
    }
    let mut raised = raised_flags(&opinions, adopted);
    if let Some(first) = accepted.iter().flatten().next() {
        add_new(&mut raised, first.mended.clone(), copies.len(), false);
        tell_student(&mut result, first, std::slice::from_ref(&first.mended));
    }
    let (mut open, mut charged) = (Vec::new(), BTreeSet::new());
    for own in raised {
        let kind = own.flag.kind;
        let cost = match settle.of(kind) {
            Some(Settlement::Forgive { cost }) if own.has_opinion => {
                let is_forgiven = best.forgiven.contains(&kind);
                let is_charged = is_forgiven && charged.insert(settle.key_for(kind));
                is_forgiven.then_some(if is_charged { cost } else { Points::ZERO })
            }
            Some(Settlement::Accept) => None,
            _ => {
                open.push(own);
                continue;
            }
        };
        result.settled.push(SettledFlag { flag: own.flag, cost });
    }
    (result.automatic, result.score) = (best.points, best.points);
    suggest(&opinions, open, &mut result);
    result
}

/// The cases and rules of the code that the score comes from, with no flags yet.
fn feedback(opinions: &Opinions, adopted: usize) -> ProblemResult {
    let told = opinions.copies[..adopted].iter().rfind(|copy| !copy.follows_hidden_case);
    let mut result = told.map_or(opinions.original, |copy| &copy.graded).result.clone();
    result.flags.clear();
    for (earlier, copy) in opinions.copies.iter().enumerate() {
        tell_student(&mut result, copy, std::slice::from_ref(&copy.mended));
        if let Some(Findings { flags, .. }) = &copy.graded.result.visible
            && earlier >= adopted
        {
            tell_student(&mut result, copy, &Vec::from_iter(flags.iter().map(of_copy)));
        }
    }
    result
}

/// Makes the groups and deductions those that the score is the sum of, before what forgiving costs.
/// A case that is forgiven for `free` is shown as passed.
fn show_working(
    result: &mut ProblemResult,
    marked: &GradedProblem,
    forgiven: &[FlagKind],
    free: &[FlagKind],
) {
    result.deductions.clone_from(&marked.result.deductions);
    result.evidence.clone_from(&marked.result.evidence);
    let shares =
        forgiving::shares(marked, forgiven).into_iter().zip(forgiving::shares(marked, free));
    let parts = marked.result.groups.iter().zip(&marked.run.groups).zip(shares);
    for (group, ((own, run), shares)) in result.groups.iter_mut().zip(parts) {
        if group.hidden {
            group.clone_from(own);
        }
        let [earned, for_free] =
            [shares.0, shares.1].map(|share| Some(score::points(&[share?], Points::ZERO)));
        if group.passed == own.passed {
            let excused = forgiving::forgiven_cases(marked, run, free);
            let stories: HashSet<_> =
                excused.iter().filter_map(|it| Some(&it.failure()?.message)).collect();
            group.failures.retain(|failure| !stories.contains(&failure.message));
            group.passed += excused.len();
            group.score = for_free.or(group.score);
        }
        if let Some(earned) = earned.filter(|_| earned != group.score) {
            group.score = Some(earned);
            let note = format!("With what is forgiven, this earns {earned} / {}.", group.max);
            group.notes.push(note.into());
        }
    }
}

/// Adds to the words that a student gets where some cases are hidden.
fn tell_student(result: &mut ProblemResult, copy: &GradedCopy, flags: &[Flag]) {
    let Some(visible) = result.visible.as_mut().filter(|_| !copy.follows_hidden_case) else {
        return;
    };
    for flag in flags {
        if visible.flags.iter().all(|known| known.kind != flag.kind) {
            visible.flags.push(flag.clone());
        }
    }
}

/// Every mend, the flags of the code that the score comes from, and what later copies add.
fn raised_flags(opinions: &Opinions, adopted: usize) -> Vec<RaisedFlag> {
    let mut raised = Vec::new();
    for (mends, copy) in opinions.copies.iter().enumerate() {
        add_new(&mut raised, copy.mended.clone(), mends, true);
    }
    let versions =
        [opinions.original].into_iter().chain(opinions.copies.iter().map(|copy| &copy.graded));
    for (mends, graded) in versions.enumerate().skip(adopted) {
        let is_unmended = mends == opinions.copies.len()
            && graded
                .run
                .verdicts()
                .any(|verdict| verdict.obstacle() == Some(ObstacleKind::NearMiss));
        for flag in &graded.result.flags {
            let lacks_mend = flag.kind == FlagKind::NearMiss && is_unmended;
            let is_known = raised.iter().any(|own| {
                own.flag == *flag || (mends > adopted && own.flag.kind == flag.kind && !lacks_mend)
            });
            if !is_known {
                let flag = if mends > adopted { of_copy(flag) } else { flag.clone() };
                let has_opinion = FlagKind::FORGIVABLE.contains(&flag.kind) && !lacks_mend;
                raised.push(RaisedFlag { flag, mends, has_opinion });
            }
        }
    }
    raised
}

fn add_new(raised: &mut Vec<RaisedFlag>, flag: Flag, mends: usize, has_opinion: bool) {
    if raised.iter().all(|own| own.flag != flag) {
        raised.push(RaisedFlag { flag, mends, has_opinion });
    }
}

fn of_copy(flag: &Flag) -> Flag {
    Flag { reason: format!("With that put right: {}", flag.reason).into(), ..flag.clone() }
}

/// Gives each open flag its score, and drops those that could not change the mark.
fn suggest(opinions: &Opinions, open: Vec<RaisedFlag>, result: &mut ProblemResult) {
    let forgivable = open.iter().filter(|own| own.has_opinion);
    let all: Vec<FlagKind> = forgivable.map(|own| own.flag.kind).collect();
    let with_all = opinions.best(&all).points;
    let mend_kinds: Vec<FlagKind> = opinions.copies.iter().map(|copy| copy.mended.kind).collect();
    for RaisedFlag { mut flag, mends, has_opinion } in open {
        let is_mend = mend_kinds.contains(&flag.kind);
        if has_opinion && (is_mend || flag.kind != FlagKind::NearMiss) {
            let mut needed = mend_kinds[..mends].to_vec();
            needed.retain(|kind| all.contains(kind));
            needed.push(flag.kind);
            flag.suggested = opinions.best(&needed).points;
            let others: Vec<FlagKind> =
                all.iter().copied().filter(|kind| *kind != flag.kind).collect();
            let changes_nothing = with_all.is_some() && opinions.best(&others).points == with_all;
            if changes_nothing && !is_mend {
                continue;
            }
        }
        result.flags.push(flag);
    }
    if result.flags.iter().any(|flag| flag.suggested.is_some()) {
        result.suggested = with_all;
    }
}

/// Takes the flags on the submission as a whole that the rubric accepts out of a person's way.
pub fn settle_whole(settle: &Settlements, result: &mut SubmissionResult) {
    let accepted = result.flags.extract_if(.., |flag| settle.of(flag.kind).is_some());
    result.settled.extend(accepted.map(|flag| SettledFlag { flag, cost: None }));
}
