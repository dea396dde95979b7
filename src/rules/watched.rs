//! The steps that the rule `recursion` goes by, sorted by the function that they grade.

use crate::groups::ProblemRun;
use crate::limits::Limits;
use crate::locate::LocatedSubmission;
use crate::observation::{Observation, Outcome, Reentry};
use crate::rubric::{Step, Target};
use crate::run::Visibility;
use std::collections::BTreeMap;

/// Each is looked for in every step, and a reply can name any number.
const MOST_FUNCTIONS: usize = 200;

/// A step that was taken with probes in place.
pub struct WatchedStep<'a> {
    pub target: &'a Target,
    pub limits: &'a Limits,
    pub step: &'a Step,
    pub visibility: Visibility,
    pub seen: &'a Observation,
    pub passed: bool,
}

impl WatchedStep<'_> {
    /// Whether it came to an ordinary end, right or wrong.
    pub fn answered(&self) -> bool {
        match self.seen.outcome {
            Outcome::Exited { .. } => self.step.action.program().is_some(),
            _ => self.passed || self.seen.value().is_some(),
        }
    }

    /// A run that was stopped from outside reports nothing, whatever it was doing.
    pub fn could_report(&self) -> bool {
        self.answered()
            || matches!(self.seen.outcome, Outcome::Threw { .. } | Outcome::Exited { .. })
    }

    pub fn reentered_any(&self, keys: &[String]) -> bool {
        self.seen.reentered.iter().any(|reentry| keys.contains(&reentry.key))
    }
}

/// No list is empty. Steps that call none of the student's functions by name share one. Where a
/// function is graded, what `main` does on its own does not count.
pub fn steps_by_function<'a>(
    run: &'a ProblemRun,
    code: &LocatedSubmission,
) -> Vec<Vec<WatchedStep<'a>>> {
    let has_calls = run.cases().any(|own| !own.case.runs_program());
    let mut lists = BTreeMap::<_, Vec<_>>::new();
    for group in run.groups.iter().filter(|own| own.group.repeats().is_none()) {
        let target = &group.group.target;
        let definition = code.code_of(target).and_then(|located| located.definition.as_ref());
        let function = definition.zip(target.function.as_ref()).map(|(at, own)| (at, &own.name));
        for own in &group.cases {
            if (has_calls && own.case.runs_program()) || own.verdict.obstacle().is_some() {
                continue;
            }
            for (step, seen) in own.steps() {
                lists.entry(function).or_default().push(WatchedStep {
                    target,
                    limits: &own.case.limits,
                    step,
                    visibility: Visibility::of(group.group),
                    seen,
                    passed: own.verdict.passed(),
                });
            }
        }
    }
    lists.into_values().collect()
}

/// Each once, in the order of the text.
pub fn reentered_functions<'a>(steps: &[WatchedStep<'a>]) -> Vec<&'a Reentry> {
    let mut functions = BTreeMap::new();
    for reentry in steps.iter().flat_map(|step| &step.seen.reentered) {
        functions.insert((&reentry.at, &reentry.key), reentry);
    }
    functions.into_values().take(MOST_FUNCTIONS).collect()
}
