//! The rules `memory-safe` and `no-leaks`. Each case is run again in a build with sanitizers.

use super::finding::{Remark, RuleFinding};
use crate::error::Result;
use crate::groups::{CaseRun, GroupRun, ProblemRun};
use crate::language::{Capability, LeakCount, RunFinding, WatchedRun};
use crate::observation::Outcome;
use crate::results::RuleKind;
use crate::rubric::{Group, Requirement};
use crate::run::{Patience, Runner, Stimulus, Visibility};
use crate::text::count;

const MOST_PLACES: usize = 3;
const MOST_SEEDS: u32 = 10;
/// Each may take many times a case's limit.
const MOST_UNFINISHED: usize = 2;

/// What the sanitized runs have shown about one rule.
struct MemoryTally {
    rule: RuleKind,
    /// Whether `memory-safe` answers for a case that a fault stops.
    has_rule_for_faults: bool,
    breaches: Vec<RunFinding>,
    doubt: Option<RunFinding>,
    clean_cases: usize,
    unfinished: usize,
}

pub fn check(required: &Requirement, run: &ProblemRun, runner: &mut Runner) -> Result<RuleFinding> {
    let rule = required.rule;
    if !run.problem.groups().iter().any(Group::can_be_sanitized) {
        let has_code = run.groups.is_empty() || run.verdicts().any(|verdict| verdict.ran_code());
        let reason = format!(
            "The rule `{rule}` was not checked: only calls, programs and scenarios are run with the sanitizers."
        );
        return Ok(if has_code { doubt(reason, None) } else { RuleFinding::Silent });
    }
    let mut tally = MemoryTally {
        rule,
        has_rule_for_faults: run.problem.rules().iter().any(|it| it.rule == RuleKind::MemorySafe),
        breaches: Vec::new(),
        doubt: None,
        clean_cases: 0,
        unfinished: 0,
    };
    for (group, case) in cases_in_order(run) {
        let Some(located) = runner.code().code_of(&group.target) else { continue };
        if !located.language.can(Capability::Sanitize) {
            let reason =
                format!("The rule `{rule}` cannot be checked in {}.", located.language.name);
            return Ok(doubt(reason, None));
        }
        if tally.breaches.len() >= MOST_PLACES {
            break;
        }
        tally.watch(runner, group, case)?;
    }
    Ok(tally.finding())
}

/// The visible ones first, and of those the smallest, whose facts are the easiest to follow.
fn cases_in_order<'a>(run: &'a ProblemRun) -> Vec<(&'a Group, &'a CaseRun)> {
    let mut cases = Vec::new();
    for GroupRun { group, cases: own, .. } in &run.groups {
        let ran = own.iter().filter(|case| group.can_be_sanitized() && case.verdict.ran_code());
        cases.extend(ran.map(|case| (*group, case)));
    }
    cases.sort_by(|(one, first), (other, second)| {
        one.hidden.cmp(&other.hidden).then(first.verdict.size.total_cmp(&second.verdict.size))
    });
    cases
}

impl MemoryTally {
    fn watch(&mut self, runner: &mut Runner, group: &Group, own: &CaseRun) -> Result<()> {
        let seeds = own.case.seeds.max(own.case.varies).unwrap_or(1).clamp(1, MOST_SEEDS);
        let mut is_clean = true;
        for (step, seen) in own.steps() {
            let has_ended = seen.has_answered() || matches!(seen.outcome, Outcome::Crashed { .. });
            let patience = if has_ended { Patience::Long } else { Patience::Usual };
            // A case that passed a limit has lost its points, and is watched only as far as it goes.
            if !has_ended && self.rule == RuleKind::NoLeaks {
                return Ok(());
            }
            for seed in (Stimulus::FIRST_SEED..).take(if has_ended { seeds as usize } else { 1 }) {
                if self.unfinished >= MOST_UNFINISHED {
                    return Ok(());
                }
                let stimulus = Stimulus { seed, ..Stimulus::of(step, Visibility::of(group)) };
                let run = runner.watch(&group.target, &stimulus, &own.case.limits, patience)?;
                is_clean &= self.add(run, seen.has_answered(), own.verdict.passed());
            }
        }
        self.clean_cases += usize::from(is_clean);
        Ok(())
    }

    /// Says whether the run kept the rule. The two facts are about the ordinary build's run.
    fn add(&mut self, run: WatchedRun, had_answered: bool, had_passed: bool) -> bool {
        let is_about_leaks = self.rule == RuleKind::NoLeaks;
        let doubt = match run {
            WatchedRun::Ended(_) if !is_about_leaks => return true,
            WatchedRun::Ended(_) if !had_answered => None,
            WatchedRun::Ended(LeakCount::Certain(leaks)) => {
                let is_clean = leaks.is_empty();
                leaks.into_iter().for_each(|leak| self.add_breach(leak));
                return is_clean;
            }
            WatchedRun::Ended(LeakCount::Uncertain(why)) => Some(why),
            WatchedRun::Misused(fault) if is_about_leaks => {
                Some(fault).filter(|_| had_answered && !self.has_rule_for_faults)
            }
            WatchedRun::Misused(fault) if fault.at.is_some() => {
                self.add_breach(fault);
                None
            }
            // As where a scenario follows a null pointer that it was given, and so fails anyway.
            WatchedRun::Misused(fault) => Some(fault).filter(|_| had_answered),
            WatchedRun::Aborted(why) => Some(why).filter(|_| had_passed),
            WatchedRun::Unfinished(why) => {
                self.unfinished += usize::from(had_answered);
                Some(why).filter(|_| had_answered)
            }
        };
        self.doubt = self.doubt.take().or(doubt);
        false
    }

    fn add_breach(&mut self, breach: RunFinding) {
        let is_new = self.breaches.iter().all(|known| known.at != breach.at);
        if is_new && self.breaches.len() < MOST_PLACES {
            self.breaches.push(breach);
        }
    }

    fn finding(self) -> RuleFinding {
        if !self.breaches.is_empty() {
            let sentences: Vec<String> = self.breaches.iter().map(RunFinding::sentence).collect();
            let at = self.breaches.into_iter().filter_map(|breach| breach.at).collect();
            return RuleFinding::Broken(Remark { reason: sentences.join("\n").into(), at });
        }
        if let Some(why) = &self.doubt {
            let opening = format!("The sanitizers could not settle the rule `{}`.", self.rule);
            return doubt(format!("{opening} {}", why.sentence()), Some(why));
        }
        if self.clean_cases == 0 {
            return RuleFinding::Silent;
        }
        let what = if self.rule == RuleKind::NoLeaks { "leak" } else { "bad use of memory" };
        RuleFinding::Kept(Remark::new(format!(
            "No {what} was seen in {}.",
            count(self.clean_cases, "case")
        )))
    }
}

fn doubt(reason: String, why: Option<&RunFinding>) -> RuleFinding {
    let at = why.and_then(|why| why.at.clone()).into_iter().collect();
    RuleFinding::Doubtful(Remark { reason: reason.into(), at })
}
