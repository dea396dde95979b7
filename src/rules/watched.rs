//! The steps that the rule `recursion` goes by, sorted by the function that they grade.

use crate::groups::ProblemRun;
use crate::language::TestSuite;
use crate::limits::Limits;
use crate::locate::{Located, LocatedSubmission};
use crate::observation::{Observation, Outcome, Reentry};
use crate::results::Location;
use crate::rubric::{Step, Target};
use crate::run::Visibility;
use std::collections::BTreeMap;

/// Each is looked for in every step, and a reply can name any number.
const MOST_FUNCTIONS: usize = 200;

/// A step that was taken with probes in place.
#[derive(Clone, Copy)]
pub struct WatchedStep<'a> {
    pub target: &'a Target,
    pub suite: Option<&'a TestSuite>,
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
            Outcome::Failed { .. } => true,
            _ => self.passed || self.seen.value().is_some(),
        }
    }

    /// A run that was stopped from outside reports nothing, whatever it was doing.
    pub fn could_report(&self) -> bool {
        self.answered()
            || matches!(self.seen.outcome, Outcome::Threw { .. } | Outcome::Exited { .. })
    }

    /// A test of a suite is taken for one.
    pub fn is_scenario(&self) -> bool {
        self.step.action.script().is_some() || self.suite.is_some()
    }

    pub fn reentered_any(&self, keys: &[String]) -> bool {
        self.seen.reentered.iter().any(|reentry| keys.contains(&reentry.key))
    }
}

/// No list is empty. Steps that call none of the student's functions by name share one, and so do
/// a target's scenarios. Where a function is graded, what `main` does on its own does not count.
pub fn steps_by_function<'a>(
    run: &'a ProblemRun,
    code: &LocatedSubmission,
) -> Vec<Vec<WatchedStep<'a>>> {
    let has_calls = run.cases().any(|own| !own.case.runs_program() && !own.case.steps.is_empty());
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
                let suite = group.group.suite().map(|own| &*own.code);
                let is_scripted = step.action.script().is_some() || suite.is_some();
                let scenarios = is_scripted.then_some(target.id);
                lists
                    .entry((scenarios, function.filter(|_| scenarios.is_none())))
                    .or_default()
                    .push(WatchedStep {
                        target,
                        suite,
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

/// The student's own, each once, in the order of the text.
pub fn reentered_functions<'a>(located: &Located, steps: &[WatchedStep<'a>]) -> Vec<&'a Reentry> {
    let is_provided = |at: &Location| {
        let mut provided = located.sources.iter().filter(|source| source.is_provided);
        provided.any(|source| Location::new(&source.path, at.line) == at.bounded())
    };
    let mut functions = BTreeMap::new();
    for reentry in steps.iter().flat_map(|step| &step.seen.reentered) {
        functions.insert((&reentry.at, &reentry.key), reentry);
    }
    functions.retain(|(at, _), _| !at.as_ref().is_some_and(is_provided));
    functions.into_values().take(MOST_FUNCTIONS).collect()
}
