//! Turns a problem's `require` list into deductions, flags and evidence.

use crate::error::Result;
use crate::judge::case::Verdict;
use crate::judge::forbid::breaches;
use crate::judge::recursion::{self, Recursion};
use crate::results::{Deduction, Evidence, Flag, FlagKind, ProblemResult, RuleKind};
use crate::rubric::{Requirement, Rule};
use crate::run::{Session, Site};
use crate::text::SafeText;

const MOST_NAMED: usize = 4;

pub fn apply(
    session: &mut Session,
    index: usize,
    verdicts: &[Vec<Verdict>],
    result: &mut ProblemResult,
) -> Result<()> {
    let problem = &session.rubric().problems[index];
    for required in &problem.rules {
        if required.rule == Rule::Recursion {
            match recursion::judge(session, index, problem, verdicts)? {
                Recursion::Unseen => {}
                Recursion::Met(Flag { reason, at, .. }) => {
                    result.evidence.push(Evidence { rule: RuleKind::Recursion, reason, at })
                }
                Recursion::Doubtful(flag) => result.flags.push(flag),
                Recursion::Absent(finding) => deduct(required, finding, result),
            }
        } else if verdicts
            .iter()
            .flatten()
            .any(|verdict| verdict.observation.is_some() && verdict.obstacle().is_none())
        {
            forbid(session, index, required, result);
        }
    }
    Ok(())
}

fn forbid(session: &Session, index: usize, required: &Requirement, result: &mut ProblemResult) {
    let problem = &session.rubric().problems[index];
    let mut sites = (0..problem.groups.len()).map(|group| Site { problem: index, group });
    let Some(located) = sites.find_map(|site| session.located(site)) else { return };
    let function = problem.target.function.as_ref().map(|function| function.name.as_str());
    let found = breaches(&required.rule, &*located.language, &located.plan.sources, function);
    let rule = FlagKind::Rule(required.rule.kind());
    if !found.found.is_empty() {
        let named = found.found.iter().take(MOST_NAMED);
        let list: Vec<_> = named.clone().map(|(what, at)| format!("{what} ({at})")).collect();
        let reason = SafeText::line(&format!("Not allowed here: {}.", list.join(", ")), 1000);
        deduct(
            required,
            Flag { at: named.map(|(_, at)| at.clone()).collect(), ..Flag::new(rule, reason) },
            result,
        );
    } else if !found.unreadable.is_empty() {
        let reason =
            format!("The rule {rule} could not be checked: {}.", found.unreadable.join("; "));
        result.flags.push(Flag::new(rule, SafeText::line(&reason, 1000)));
    }
}

fn deduct(required: &Requirement, Flag { reason, at, .. }: Flag, result: &mut ProblemResult) {
    result.deductions.push(Deduction {
        rule: required.rule.kind(),
        points: required.deduct,
        reason,
        at,
    });
}
