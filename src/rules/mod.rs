//! What a problem requires of the code beyond right answers.
//!
//! A rule is a file here with a function `check`, and an arm of [`RuleKind`]. It says only whether
//! it was kept; this file turns that into a deduction, a flag or evidence.

mod call_map;
mod entrance;
mod finding;
mod first_turn;
mod forbidden;
#[cfg(test)]
mod forbidden_tests;
mod graded;
mod implements;
mod judged_work;
mod leaning;
mod lint;
mod memory;
mod named_recursion;
mod no_calls;
mod no_imports;
mod no_loops;
mod no_recursion;
#[cfg(test)]
mod object_tests;
mod own_work;
mod parsed_code;
mod private_fields;
mod reach;
mod recursion;
mod reentries;
#[cfg(test)]
mod trial;
mod watched;

use crate::error::Result;
use crate::groups::ProblemRun;
use crate::observation::{Obstacle, ObstacleKind};
use crate::results::{Deduction, Evidence, Findings, Flag, FlagKind, ProblemResult, RuleKind};
use crate::rubric::Requirement;
use crate::run::Runner;
use finding::{Remark, RuleFinding};

/// The one signature of a rule. It may run more code through the runner.
type CheckRule = fn(&Requirement, &ProblemRun, &mut Runner) -> Result<RuleFinding>;

/// What a rule draws its words from.
enum RuleBasis {
    /// The source alone, so they tell of no case.
    Source,
    /// What the code was seen to do.
    Observations,
}

fn check_for(rule: RuleKind) -> (CheckRule, RuleBasis) {
    match rule {
        RuleKind::Recursion => (recursion::check, RuleBasis::Observations),
        RuleKind::NoRecursion => (no_recursion::check, RuleBasis::Source),
        RuleKind::NoLoops => (no_loops::check, RuleBasis::Source),
        RuleKind::NoCalls => (no_calls::check, RuleBasis::Source),
        RuleKind::NoImports => (no_imports::check, RuleBasis::Source),
        RuleKind::PrivateFields => (private_fields::check, RuleBasis::Source),
        RuleKind::Implements => (implements::check, RuleBasis::Source),
        RuleKind::Lint => (lint::check, RuleBasis::Source),
        RuleKind::MemorySafe | RuleKind::NoLeaks => (memory::check, RuleBasis::Observations),
    }
}

/// Checks each of the problem's rules, and adds what they find to its result. Where that keeps
/// the visible cases' findings apart, it adds to those too. Gives whether the problem can be scored.
pub fn apply(run: &ProblemRun, runner: &mut Runner, result: &mut ProblemResult) -> Result<bool> {
    let mut whole = Findings::default();
    let mut rules = run.problem.rules();
    // With no group, nothing else tells of a doubt about which file was meant.
    let located = runner.code().code_of(&run.problem.target).filter(|_| run.groups.is_empty());
    whole.flags.extend(located.iter().flat_map(|own| own.flags.clone()));
    if run.problem.is_of_rules_alone()
        && let Some(first) = rules.first()
        && let Some(Obstacle { kind, message, .. }) = judged_work::lack_of_work(run.problem, runner)
    {
        let remark = Remark::new(message);
        let finding = match kind {
            ObstacleKind::Undecided => RuleFinding::Undecided(remark),
            _ => RuleFinding::Charged(run.problem.points, remark),
        };
        add(&mut whole, first, finding);
        rules = &[];
    }
    for required in rules {
        let (check, basis) = check_for(required.rule);
        let finding = check(required, run, runner)?;
        add(&mut whole, required, finding.clone());
        let Some(visible) = &mut result.visible else { continue };
        let of_visible_cases = match basis {
            RuleBasis::Source => finding,
            RuleBasis::Observations => check(required, &run.without_hidden_cases(), runner)?,
        };
        add(visible, required, of_visible_cases);
    }
    let is_decided = whole.flags.iter().all(|flag| flag.kind != FlagKind::Undecided);
    result.deductions.extend(whole.deductions);
    result.flags.extend(whole.flags);
    result.evidence.extend(whole.evidence);
    Ok(is_decided)
}

fn add(findings: &mut Findings, required: &Requirement, finding: RuleFinding) {
    let rule = required.rule;
    match finding {
        RuleFinding::Silent => {}
        RuleFinding::Kept(Remark { reason, at }) => {
            findings.evidence.push(Evidence { rule, reason, at })
        }
        RuleFinding::Doubtful(Remark { reason, at }) => {
            findings.flags.push(Flag::new(FlagKind::Rule(rule), reason).with_places(at));
        }
        RuleFinding::Broken(Remark { reason, at }) => {
            findings.deductions.push(Deduction { rule, points: required.deduct, reason, at });
        }
        RuleFinding::Charged(points, Remark { reason, at }) => {
            findings.deductions.push(Deduction { rule, points, reason, at });
        }
        RuleFinding::Undecided(Remark { reason, at }) => {
            findings.flags.push(Flag::new(FlagKind::Undecided, reason).with_places(at));
        }
    }
}
