//! Whether a student's answers are those of a known-wrong solution.

use super::solution::RunningSolution;
use crate::groups::{CaseRun, ProblemRun, Verdict, run_problem};
use crate::judge::{Matcher, output};
use crate::observation::{Observation, Outcome};
use crate::results::{Cause, GroupResult};
use crate::rubric::{Compare, Comparison, Problem, Step};
use crate::text::SafeText;
use crate::value::Value;

/// A student must repeat one in this many of the solution's mistakes, so that one lucky match is
/// not enough.
const FEWEST_REPEATED: usize = 3;

/// What a known-wrong solution did with each group of one problem.
pub struct KnownAnswers {
    groups: Vec<Vec<CaseRun>>,
}

/// Where a student first goes wrong as the solution does.
pub struct SharedMistake {
    group: usize,
    cause: Cause,
}

impl SharedMistake {
    /// Puts the hint beside the failure that it explains.
    pub fn explain(&self, hint: &SafeText, groups: &mut [GroupResult]) {
        let mut failures = groups.get_mut(self.group).into_iter().flat_map(|own| &mut own.failures);
        if let Some(failure) = failures.find(|failure| failure.cause == self.cause) {
            failure.advice.push(hint.clone());
        }
    }
}

impl KnownAnswers {
    pub fn of(solution: &RunningSolution, problem: &Problem) -> Option<Self> {
        let run = run_problem(&mut solution.runner(), problem).ok()?;
        Some(Self { groups: run.groups.into_iter().map(|group| group.cases).collect() })
    }

    /// In the groups where the solution goes wrong, no answer of the student's may differ from it.
    /// Their code may be too slow or crash on some cases, which is no answer.
    pub fn shared_by(&self, student: &ProblemRun) -> Option<SharedMistake> {
        let (mut mistakes, mut repeated, mut first) = (0, 0, None);
        for (group, (known_cases, their_group)) in
            self.groups.iter().zip(&student.groups).enumerate()
        {
            if !known_cases.iter().any(|known| known.verdict.is_wrong_answer()) {
                continue;
            }
            for (known, theirs) in known_cases.iter().zip(their_group.verdicts()) {
                if known.verdict.is_wrong_answer() {
                    mistakes += 1;
                    if is_same_mistake(known, theirs) {
                        repeated += 1;
                        first =
                            first.or(theirs.cause().map(|cause| SharedMistake { group, cause }));
                    } else if theirs.passed() || theirs.is_mismatch() {
                        return None;
                    }
                } else if known.verdict.passed() && theirs.is_mismatch() {
                    return None;
                }
            }
        }
        first.filter(|_| repeated * FEWEST_REPEATED >= mistakes)
    }
}

fn is_same_mistake(known: &CaseRun, theirs: &Verdict) -> bool {
    let (Some((step, _)), Some(known_seen), Some(their_seen)) =
        (known.steps().last(), known.verdict.deciding(), theirs.deciding())
    else {
        return false;
    };
    known.verdict.cause() == theirs.cause()
        && known.verdict.observations.len() == theirs.observations.len()
        && known.verdict.failed_script_step == theirs.failed_script_step
        && are_alike(step, known_seen, their_seen, theirs.cause() == Some(Cause::WrongOutput))
}

fn are_alike(
    step: &Step,
    known: &Observation,
    theirs: &Observation,
    is_output_wrong: bool,
) -> bool {
    if let Outcome::Threw { types: known_types, .. } = &known.outcome
        && let Outcome::Threw { types: their_types, .. } = &theirs.outcome
    {
        return known_types.first() == their_types.first();
    }
    if step.action.program().is_some() || is_output_wrong {
        let by_words =
            Comparison { output: Compare::Tokens { ignore_case: true }, ..Comparison::default() };
        return output::matches(&by_words, &known.stdout, &theirs.stdout)
            && output::matches(&by_words, &known.stderr, &theirs.stderr)
            && (&known.written, &known.stdout_bytes) == (&theirs.written, &theirs.stdout_bytes);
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
