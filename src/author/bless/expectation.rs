//! What one case should expect, given what every reference does. It knows nothing of case files.
//!
//! An answer is accepted only if every reference passes the case with it, and another seed gives
//! the same.

use crate::coach::answered;
use crate::error::Result;
use crate::groups::run_alone;
use crate::judge::short_type_name;
use crate::limits::Limits;
use crate::observation::{Observation, Outcome};
use crate::rubric::{
    Action, ArgumentAfter, Case, Compare, ExpectedEnding, Group, Marking, Pattern, Rubric, Step,
};
use crate::run::{Runner, Stimulus, Visibility};
use crate::value::Type;

const WRITE_BY_HAND: &str =
    "write by hand what it expects: no single answer of the reference's can stand for it";
const IS_RANDOM: &str = "the reference's answer is random. Expect a pattern, with `varies`";

pub struct ReferenceRunner {
    pub name: String,
    pub runner: Runner,
}

pub enum CaseUpdate {
    /// Every reference passes the case as it is.
    Keep,
    Replace(Box<Step>),
    /// No answer can be written down, for this reason.
    RefuseCase(String),
    /// For a reason that every other case of the group would repeat, such as a compiler's error.
    RefuseGroup(String),
}

/// How some reference fails a case.
struct ReferenceFailure {
    why: String,
    could_not_run: bool,
}

/// The rubric that the references are run by.
///
/// A function that returns nothing is judged by its arguments. Where a case says nothing of them,
/// this expects them unchanged, so that any change shows and is written down. An answer may be of
/// any size, since its case will make room for it once it is written.
pub fn rubric_to_run(rubric: &Rubric) -> Rubric {
    let mut rubric = rubric.clone();
    for problem in &mut rubric.problems {
        let Marking::Automatic(automatic) = &mut problem.marking else { continue };
        for group in &mut automatic.groups {
            let function = group.target.function.as_ref();
            let is_void = function.is_some_and(|function| function.returns == Type::Void);
            for case in group.cases_mut() {
                case.limits.answer_kb = Limits::MOST_ANSWER_KB;
                if is_void {
                    case.steps.iter_mut().for_each(watch_arguments);
                }
            }
        }
    }
    rubric
}

fn watch_arguments(step: &mut Step) {
    if step.expected.returns().is_some() && step.expected.after.is_empty() {
        for (position, value) in step.action.arguments().iter().enumerate() {
            step.expected.after.push(ArgumentAfter { position, value: value.clone() });
        }
    }
}

pub fn decide(
    references: &mut [ReferenceRunner],
    group: &Group,
    case: &Case,
) -> Result<CaseUpdate> {
    let is_unblessed = case.steps.iter().any(|step| step.expected.is_unblessed());
    // What to say if it turns out that no answer can be written.
    let why = match first_failure(references, group, case)? {
        Some(failure) if failure.could_not_run => return Ok(CaseUpdate::RefuseGroup(failure.why)),
        Some(failure) => failure.why,
        None if is_unblessed => WRITE_BY_HAND.to_owned(),
        None => return Ok(CaseUpdate::Keep),
    };
    let Some(step) = rewritable_step(case, group) else { return Ok(CaseUpdate::RefuseCase(why)) };

    let stimulus = Stimulus::of(step, Visibility::of(group));
    let mut seen = Vec::new();
    for reference in references.iter_mut() {
        seen.push(reference.runner.observe(&group.target, &stimulus, &case.limits)?);
    }
    let Some(new) = expecting_what_was_seen(step, &seen) else {
        return Ok(CaseUpdate::RefuseCase(why));
    };
    if let Some(failure) = first_failure(references, group, &case.with_step(new.clone()))? {
        return Ok(CaseUpdate::RefuseCase(format!("the references disagree. {}", failure.why)));
    }
    // Random numbers are seeded, so such an answer would repeat for the reference and nobody else.
    if let Some(reference) = references.first_mut()
        && let Some(usual) = seen.first()
    {
        let reseeded = Stimulus { seed: Stimulus::FIRST_SEED + 1, ..stimulus };
        if !reference.runner.observe(&group.target, &reseeded, &case.limits)?.answers_like(usual) {
            return Ok(CaseUpdate::RefuseCase(IS_RANDOM.to_owned()));
        }
    }
    Ok(CaseUpdate::Replace(Box::new(new)))
}

fn first_failure(
    references: &mut [ReferenceRunner],
    group: &Group,
    case: &Case,
) -> Result<Option<ReferenceFailure>> {
    for reference in references {
        let verdict = run_alone(&mut reference.runner, group, case, Visibility::of(group))?;
        if let Some(failure) = verdict.failure() {
            let why = format!("In {}, {}", reference.name, failure.message);
            return Ok(Some(ReferenceFailure { why, could_not_run: verdict.obstacle().is_some() }));
        }
    }
    Ok(None)
}

/// The step whose expectation the reference's answer may replace.
fn rewritable_step<'a>(case: &'a Case, group: &Group) -> Option<&'a Step> {
    let step = case.only_step()?;
    // A pattern says more than any one answer, so it is never replaced by one.
    let has_pattern = match step.expected.returns() {
        Some(pattern) => !matches!(pattern, Pattern::Equal(_) | Pattern::Anything),
        None => step.expected.output.is_some() && group.comparison.output == Compare::Regex,
    };
    let has_file = group.source().is_some();
    if has_file && !has_pattern && case.varies.is_none() { Some(step) } else { None }
}

/// `seen` has an observation for each reference.
fn expecting_what_was_seen(step: &Step, seen: &[Observation]) -> Option<Step> {
    // A program that throws has crashed, which no case can expect.
    let is_call = !matches!(step.action, Action::Program(_));
    if is_call && let Some(names) = exceptions_if_all_threw(seen) {
        return Some(Step::call(step.action.clone(), ExpectedEnding::Throws(names)));
    }
    answered(step, seen.first()?)
}

/// Each language has its own name for an exception, so all of them are accepted.
fn exceptions_if_all_threw(seen: &[Observation]) -> Option<Vec<String>> {
    let mut names = Vec::new();
    for observation in seen {
        let Outcome::Threw { types, .. } = &observation.outcome else { return None };
        let name = short_type_name(types.first()?).to_owned();
        if !names.contains(&name) {
            names.push(name);
        }
    }
    Some(names)
}
