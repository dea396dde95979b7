//! What one case should expect, given what every reference does.

use crate::coach::answered;
use crate::error::Result;
use crate::groups::run_case;
use crate::judge::short_type_name;
use crate::observation::{Observation, Outcome};
use crate::rubric::{
    Action, ArgumentAfter, Case, Compare, ExpectedEnding, Group, Marking, Pattern, Rubric, Step,
};
use crate::run::{Runner, Stimulus};
use crate::value::Type;
use std::sync::Arc;

const WRITE_BY_HAND: &str =
    "write by hand what it expects: no single answer of the reference's can stand for it";

pub struct Reference {
    pub name: String,
    pub runner: Runner,
}

pub enum Settled {
    Stands,
    Becomes(Box<Step>),
    Trouble(String),
    /// Trouble that every other case of the group would repeat.
    Blocked(String),
}

/// How some reference fails a case.
struct Objection {
    why: String,
    /// Its code could not be run at all.
    is_blocked: bool,
}

/// A function that returns nothing is judged by its arguments. Where a case says nothing of them,
/// this expects them unchanged, so that any change shows and is written down.
pub fn watching_void_calls(rubric: &Rubric) -> Rubric {
    let mut rubric = rubric.clone();
    for problem in &mut rubric.problems {
        let Marking::Automatic(automatic) = &mut problem.marking else { continue };
        for group in &mut automatic.groups {
            if group.target.function.as_ref().is_some_and(|function| function.returns == Type::Void)
            {
                group.cases_mut().flat_map(|case| &mut case.steps).for_each(watch_arguments);
            }
        }
    }
    rubric
}

fn watch_arguments(step: &mut Step) {
    if step.expected.returns().is_some() && step.expected.after.is_empty() {
        for (position, value) in step.action.arguments().iter().cloned().enumerate() {
            step.expected.after.push(ArgumentAfter { position, value });
        }
    }
}

pub fn settle(references: &mut [Reference], group: &Group, case: &Case) -> Result<Settled> {
    let objection = first_objection(references, group, case)?;
    let is_unblessed = case.steps.iter().any(|step| step.expected.is_unblessed());
    let why = match objection {
        None if !is_unblessed => return Ok(Settled::Stands),
        Some(Objection { why, is_blocked: true }) => return Ok(Settled::Blocked(why)),
        Some(Objection { why, .. }) => why,
        None => WRITE_BY_HAND.to_owned(),
    };
    let Some(step) = rewritable_step(case, group) else { return Ok(Settled::Trouble(why)) };
    let stimulus = Stimulus::of(&step.action);
    let mut seen = Vec::new();
    for reference in references.iter_mut() {
        seen.push(reference.runner.observe(&group.target, &stimulus, &case.limits)?);
    }
    let Some(new) = all_throwing(step, &seen).or_else(|| answered(step, seen.first()?)) else {
        return Ok(Settled::Trouble(why));
    };
    if let Some(Objection { why, .. }) =
        first_objection(references, group, &case.with_step(new.clone()))?
    {
        return Ok(Settled::Trouble(format!("the references disagree. {why}")));
    }
    let reseeded = Stimulus { seed: Stimulus::FIRST_SEED + 1, ..stimulus };
    if !references[0].runner.observe(&group.target, &reseeded, &case.limits)?.answers_like(&seen[0])
    {
        let why = "the reference's answer is random. Expect a pattern, with `varies`";
        return Ok(Settled::Trouble(why.to_owned()));
    }
    Ok(Settled::Becomes(Box::new(new)))
}

fn first_objection(
    references: &mut [Reference],
    group: &Group,
    case: &Case,
) -> Result<Option<Objection>> {
    for reference in references {
        let verdict = run_case(&mut reference.runner, group, case)?;
        if let Some(failure) = verdict.failure() {
            let why = format!("In {}, {}", reference.name, failure.message);
            return Ok(Some(Objection { why, is_blocked: verdict.obstacle().is_some() }));
        }
    }
    Ok(None)
}

/// The step whose expectation the reference's answer may replace. A pattern says more than any one
/// answer, so it is never replaced by one.
fn rewritable_step<'a>(case: &'a Case, group: &Group) -> Option<&'a Step> {
    let step = case.only_step()?;
    let is_pattern = match step.expected.returns() {
        Some(pattern) => !matches!(pattern, Pattern::Equal(_) | Pattern::Anything),
        None => step.expected.output.is_some() && group.comparison.output == Compare::Regex,
    };
    if is_pattern || case.varies.is_some() || group.source().is_none() { None } else { Some(step) }
}

/// Each language has its own name for an exception, so all of them are accepted.
fn all_throwing(step: &Step, seen: &[Arc<Observation>]) -> Option<Step> {
    if matches!(step.action, Action::Program(_)) {
        return None;
    }
    let mut names = Vec::new();
    for observation in seen {
        let Outcome::Threw { types, .. } = &observation.outcome else { return None };
        let name = short_type_name(types.first()?).to_owned();
        if !names.contains(&name) {
            names.push(name);
        }
    }
    Some(Step::call(step.action.clone(), ExpectedEnding::Throws(names)))
}
