//! Takes hidden cases out of what was found about a problem. This is the one place that does so.
//!
//! The whole run decides which deductions, flags and evidence there are, as it decides the mark.
//! Their words and places come only from `ProblemResult::visible`, which no hidden case went into.

use crate::points::Points;
use crate::results::{
    Deduction, Evidence, Findings, Flag, FlagKind, ProblemResult, RuleKind, SettledFlag,
};

pub const WITHHELD: &str = "A person will look at this.";
const UNTOLD: &str = "This is about a hidden case.";

pub fn findings_for_student(problem: &ProblemResult) -> Findings {
    if !problem.has_hidden_group() {
        return Findings {
            deductions: problem.deductions.clone(),
            flags: problem.flags.clone(),
            evidence: problem.evidence.clone(),
            hints: problem.hints.clone(),
        };
    }
    let visible = problem.visible.clone().unwrap_or_else(|| without_record(problem));
    Findings {
        deductions: problem.deductions.iter().map(|whole| deduction(whole, &visible)).collect(),
        flags: flags(&problem.flags, &visible),
        evidence: problem.evidence.iter().map(|whole| evidence(whole, &visible)).collect(),
        hints: visible.hints,
    }
}

pub fn settled_for_student(problem: &ProblemResult) -> Vec<SettledFlag> {
    let Some(visible) = &problem.visible else { return problem.settled.clone() };
    let mut shown: Vec<SettledFlag> = Vec::new();
    for SettledFlag { flag: whole, cost } in &problem.settled {
        if shown.iter().all(|earlier| earlier.flag.kind != whole.kind) {
            let flags = of_visible_cases(whole, visible, UNTOLD).into_iter();
            // The cost is taken off once.
            let costs = [*cost].into_iter().chain(std::iter::repeat(cost.map(|_| Points::ZERO)));
            shown.extend(flags.zip(costs).map(|(flag, cost)| SettledFlag { flag, cost }));
        }
    }
    shown
}

/// A problem may have one rule twice, as for two linters.
fn deduction(whole: &Deduction, visible: &Findings) -> Deduction {
    let &Deduction { rule, points, .. } = whole;
    let alike = visible.deductions.iter().filter(|own| own.rule == rule);
    match alike.min_by_key(|own| *own != whole) {
        Some(own) => Deduction { points, ..own.clone() },
        None => {
            let reason = format!("The rule `{rule}` was broken.").into();
            Deduction { rule, points, reason, at: Vec::new() }
        }
    }
}

fn evidence(whole: &Evidence, visible: &Findings) -> Evidence {
    let rule = whole.rule;
    let alike = visible.evidence.iter().filter(|own| own.rule == rule);
    alike.min_by_key(|own| *own != whole).cloned().unwrap_or_else(|| Evidence {
        rule,
        reason: format!("The rule `{rule}` was kept.").into(),
        at: Vec::new(),
    })
}

fn flags(raised: &[Flag], visible: &Findings) -> Vec<Flag> {
    let mut shown: Vec<Flag> = Vec::new();
    for whole in raised {
        if shown.iter().all(|earlier| earlier.kind != whole.kind) {
            shown.extend(of_visible_cases(whole, visible, WITHHELD));
        }
    }
    shown
}

/// The visible cases' flags of this one's kind, or else one that says only `otherwise`.
fn of_visible_cases(whole: &Flag, visible: &Findings, otherwise: &str) -> Vec<Flag> {
    let mut flags = visible.flags.clone();
    flags.retain(|own| own.kind == whole.kind);
    if flags.is_empty() {
        flags.push(Flag::new(whole.kind, otherwise));
    }
    flags.into_iter().map(|own| Flag { suggested: whole.suggested, ..own }).collect()
}

/// Results of fairmark 0.1 have no `visible`. Their deductions come from the source alone, and
/// only three kinds of their flags can retell a case.
fn without_record(problem: &ProblemResult) -> Findings {
    let shown_groups = || problem.groups.iter().filter(|group| !group.hidden);
    let mut flags = problem.flags.clone();
    flags.retain(|flag| match flag.kind {
        FlagKind::NearMiss | FlagKind::Undecided | FlagKind::Rule(RuleKind::Recursion) => {
            let mut failures = shown_groups().flat_map(|group| &group.failures);
            failures.any(|failure| failure.message == flag.reason)
        }
        _ => true,
    });
    Findings { deductions: problem.deductions.clone(), flags, ..Findings::default() }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::results::{Cause, Failure, GroupResult, Location};

    const RULE: RuleKind = RuleKind::Recursion;

    fn group(hidden: bool, message: &str) -> GroupResult {
        let failures = vec![Failure::new(Cause::Undecided, message)];
        GroupResult { hidden, failures, ..GroupResult::default() }
    }

    fn reasons(found: &Findings) -> Vec<&str> {
        found.flags.iter().map(|flag| flag.reason.as_str()).collect()
    }

    #[test]
    fn words_and_places_come_only_from_the_visible_cases() {
        let at = vec![Location::new("777.py", 777)];
        let secret = |kind| Flag::new(kind, "f(777)").with_places(at.clone());
        let (reason, points) = ("f(777)", Points::ZERO);
        let visible = [(FlagKind::NearMiss, "f(1)"), (FlagKind::Slow, "Not raised after all")];
        let found = findings_for_student(&ProblemResult {
            groups: vec![group(true, "f(777)")],
            flags: [FlagKind::Undecided, FlagKind::NearMiss, FlagKind::Undecided]
                .map(secret)
                .into(),
            deductions: vec![Deduction {
                rule: RULE,
                points,
                reason: reason.into(),
                at: at.clone(),
            }],
            evidence: vec![Evidence { rule: RULE, reason: reason.into(), at: at.clone() }],
            hints: vec![reason.into()],
            visible: Some(Findings {
                flags: visible.map(|(kind, reason)| Flag::new(kind, reason)).into(),
                ..Findings::default()
            }),
            ..ProblemResult::default()
        });
        assert!(!format!("{found:?}").contains("777"), "{found:?}");
        assert_eq!(reasons(&found), [WITHHELD, "f(1)"]);
        assert_eq!((found.deductions.len(), found.evidence.len()), (1, 1));
    }

    #[test]
    fn a_stored_result_with_no_record_keeps_what_cannot_tell_of_a_hidden_case() {
        let reason = "No recursion ran".into();
        let stored = ProblemResult {
            groups: vec![group(false, "f(1) hung"), group(true, "g takes 777")],
            flags: vec![
                Flag::new(FlagKind::Undecided, "f(1) hung"),
                Flag::new(FlagKind::NearMiss, "g takes 777"),
                Flag::new(FlagKind::Candidates, "a.py or b.py"),
            ],
            deductions: vec![Deduction { rule: RULE, points: Points::ZERO, reason, at: vec![] }],
            ..ProblemResult::default()
        };
        let found = findings_for_student(&stored);
        assert_eq!(reasons(&found), ["f(1) hung", WITHHELD, "a.py or b.py"]);
        assert_eq!(found.deductions, stored.deductions);
    }
}
