//! Whether a student's answers are those of a known-wrong solution.

use super::Oracle;
use super::search::is_wrong_answer;
use crate::judge::case::Verdict;
use crate::judge::group::judge_group;
use crate::judge::output;
use crate::judge::values::Matcher;
use crate::results::Cause;
use crate::rubric::{Check, Compare, Problem};
use crate::run::{Observation, Site};
use crate::value::Notation;

/// A known-wrong solution's verdicts, by group and case.
#[derive(Default)]
pub struct Answers(Vec<Vec<Verdict>>);

impl Answers {
    pub fn of(solution: Option<Oracle>, problem: usize) -> Option<Self> {
        let judged = solution?.ask(move |session| {
            let mut verdicts = Vec::new();
            for (at, group) in session.rubric().problems[problem].groups.iter().enumerate() {
                verdicts.push(judge_group(session, Site { problem, group: at }, group, &verdicts)?);
            }
            Ok(verdicts)
        });
        judged.ok().map(Self)
    }

    /// In the groups where the solution goes wrong, no answer of the student's may differ from it.
    /// Their code may be too slow or crash on some cases, but it must repeat a third of the
    /// solution's mistakes, so that one lucky match is not enough.
    pub fn are_shared(&self, problem: &Problem, student: &[Vec<Verdict>]) -> bool {
        let (mut mistakes, mut repeated) = (0, 0);
        for ((group, known), theirs) in problem.groups.iter().zip(&self.0).zip(student) {
            if !known.iter().any(is_wrong_answer) {
                continue;
            }
            for ((case, known), theirs) in group.cases.iter().zip(known).zip(theirs) {
                let is_mistake = is_wrong_answer(known);
                let is_same = match (&known.observation, &theirs.observation) {
                    _ if !is_mistake => theirs.passed(),
                    (Some(a), Some(b)) => {
                        known.cause() == theirs.cause() && are_alike(&case.check, a, b)
                    }
                    _ => false,
                };
                if !is_same && has_answered(theirs) && (is_mistake || known.passed()) {
                    return false;
                }
                mistakes += usize::from(is_mistake);
                repeated += usize::from(is_mistake && is_same);
            }
        }
        repeated > 0 && repeated * 3 >= mistakes
    }
}

fn has_answered(verdict: &Verdict) -> bool {
    use Cause::{WrongArgument, WrongExitCode, WrongOutput, WrongValue};
    verdict.passed()
        || matches!(verdict.cause(), Some(WrongValue | WrongOutput | WrongArgument | WrongExitCode))
}

fn are_alike(check: &Check, known: &Observation, theirs: &Observation) -> bool {
    use crate::run::Outcome::{Returned, Threw};
    let matcher = Matcher { tolerance: None, notation: Notation::Plain };
    match (check, &known.outcome, &theirs.outcome) {
        (_, Threw { types: a, .. }, Threw { types: b, .. }) => a.first() == b.first(),
        (Check::Call(check), Returned { value: a }, Returned { value: b }) => {
            let argument = |seen: &Observation, at: usize| seen.args.as_ref()?.get(at).cloned();
            (a == b || matcher.equal(a, b))
                && check.after.iter().all(|(at, _)| argument(known, *at) == argument(theirs, *at))
        }
        (Check::Call(_), ..) => true,
        (Check::Program(_), ..) => {
            let words = Compare::Tokens { ignore_case: true };
            output::matches(&words, None, &known.stdout, &theirs.stdout)
        }
    }
}
