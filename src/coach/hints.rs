//! Whether a student's answers are those of a known-wrong solution.

use super::solution::RunningSolution;
use crate::groups::{CaseRun, ProblemRun, Verdict, run_problem};
use crate::judge::{Matcher, output};
use crate::observation::{Observation, Outcome};
use crate::rubric::{Compare, Comparison, Problem, Step};
use crate::value::Value;

/// A student must repeat one in this many of the solution's mistakes, so that one lucky match is
/// not enough.
const FEWEST_REPEATED: usize = 3;

/// What a known-wrong solution did with each group of one problem.
pub struct KnownAnswers {
    groups: Vec<Vec<CaseRun>>,
}

impl KnownAnswers {
    pub fn of(solution: &RunningSolution, problem: &Problem) -> Option<Self> {
        let run = run_problem(&mut solution.runner(), problem).ok()?;
        Some(Self { groups: run.groups.into_iter().map(|group| group.cases).collect() })
    }

    /// In the groups where the solution goes wrong, no answer of the student's may differ from it.
    /// Their code may be too slow or crash on some cases, which is no answer.
    pub fn are_shared_by(&self, student: &ProblemRun) -> bool {
        let (mut mistakes, mut repeated) = (0, 0);
        for (known_cases, their_group) in self.groups.iter().zip(&student.groups) {
            if !known_cases.iter().any(|known| known.verdict.is_wrong_answer()) {
                continue;
            }
            for (known, theirs) in known_cases.iter().zip(their_group.verdicts()) {
                if known.verdict.is_wrong_answer() {
                    mistakes += 1;
                    if is_same_mistake(known, theirs) {
                        repeated += 1;
                    } else if theirs.passed() || theirs.is_mismatch() {
                        return false;
                    }
                } else if known.verdict.passed() && theirs.is_mismatch() {
                    return false;
                }
            }
        }
        repeated > 0 && repeated * FEWEST_REPEATED >= mistakes
    }
}

fn is_same_mistake(known: &CaseRun, theirs: &Verdict) -> bool {
    let Some(((step, known_seen), their_seen)) = known.steps().last().zip(theirs.observation())
    else {
        return false;
    };
    known.verdict.cause() == theirs.cause()
        && known.verdict.observations.len() == theirs.observations.len()
        && are_alike(step, known_seen, their_seen)
}

fn are_alike(step: &Step, known: &Observation, theirs: &Observation) -> bool {
    if let Outcome::Threw { types: known_types, .. } = &known.outcome
        && let Outcome::Threw { types: their_types, .. } = &theirs.outcome
    {
        return known_types.first() == their_types.first();
    }
    if step.action.program().is_some() {
        let by_words =
            Comparison { output: Compare::Tokens { ignore_case: true }, ..Comparison::default() };
        return output::matches(&by_words, &known.stdout, &theirs.stdout);
    }
    // The causes are the same, and a crash or an overflow has no more to compare.
    let Some((known_value, their_value)) = known.value().zip(theirs.value()) else { return true };
    let mut watched = step.expected.after.iter().map(|after| after.position);
    (known_value == their_value || Matcher::plain(None).equal(known_value, their_value))
        && watched.all(|position| argument(known, position) == argument(theirs, position))
}

fn argument(seen: &Observation, position: usize) -> Option<&Value> {
    seen.args.as_ref()?.get(position)
}
