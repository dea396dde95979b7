//! What a problem requires of the code beyond right answers.
//!
//! A rule is a file here with a function `check`, and an arm of [`RuleKind`]. It says only whether
//! it was kept; this file turns that into a deduction, a flag or evidence.

mod finding;
mod forbidden;
#[cfg(test)]
mod forbidden_tests;
mod formulas;
mod no_calls;
mod no_imports;
mod no_loops;
mod no_recursion;
mod recursion;

use crate::error::Result;
use crate::groups::ProblemRun;
use crate::results::{Deduction, Evidence, Flag, FlagKind, ProblemResult, RuleKind};
use crate::rubric::Requirement;
use crate::run::Runner;
use finding::{Remark, RuleFinding};

/// The one signature of a rule. It may run more code through the runner.
type CheckRule = fn(&Requirement, &ProblemRun, &mut Runner) -> Result<RuleFinding>;

fn check_for(rule: RuleKind) -> CheckRule {
    match rule {
        RuleKind::Recursion => recursion::check,
        RuleKind::NoRecursion => no_recursion::check,
        RuleKind::NoLoops => no_loops::check,
        RuleKind::NoCalls => no_calls::check,
        RuleKind::NoImports => no_imports::check,
    }
}

/// Checks each of the problem's rules, and adds what they find to its result.
pub fn apply(run: &ProblemRun, runner: &mut Runner, result: &mut ProblemResult) -> Result<()> {
    for required in run.problem.rules() {
        let rule = required.rule;
        match check_for(rule)(required, run, runner)? {
            RuleFinding::Silent => {}
            RuleFinding::Kept(Remark { reason, at }) => {
                result.evidence.push(Evidence { rule, reason, at })
            }
            RuleFinding::Doubtful(Remark { reason, at }) => {
                result.flags.push(Flag { kind: FlagKind::Rule(rule), reason, at });
            }
            RuleFinding::Broken(Remark { reason, at }) => {
                result.deductions.push(Deduction { rule, points: required.deduct, reason, at });
            }
        }
    }
    Ok(())
}
