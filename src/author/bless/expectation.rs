//! What one call or run of a program should expect, given what every reference does.
//!
//! An answer is accepted only if every reference passes the case with it, and with another seed too.

use super::outputs;
use super::references::{ReferenceRunner, fails_with_another_seed, first_failure};
use crate::coach::answered;
use crate::error::Result;
use crate::judge::short_type_name;
use crate::limits::Limits;
use crate::observation::{Observation, Outcome};
use crate::rubric::{
    ArgumentAfter, Case, Compare, ExitCode, ExpectedEnding, ExpectedOutput, FileContent, Group,
    GroupKind, Marking, Pattern, Rubric, Step, is_case_file,
};
use crate::run::{Stimulus, Visibility};
use crate::value::{Type, Value};

const WRITE_BY_HAND: &str =
    "write by hand what it expects: no single answer of the reference's can stand for it";
pub const IS_RANDOM: &str =
    "the reference's answer is random. Give `draws`, or expect a pattern with `varies` or `seeds`";

pub enum CaseUpdate {
    /// Every reference passes the case as it is.
    Keep,
    /// Likewise, but they print or write something that cannot be recorded, for this reason.
    KeepWithout(String),
    Replace(Box<Step>),
    /// No answer can be written down, for this reason.
    RefuseCase(String),
    /// For a reason that every other case of the group would repeat, such as a compiler's error.
    RefuseGroup(String),
}

/// The rubric that the references are run by.
///
/// A function that returns nothing is judged by its arguments. Where a case says nothing of them,
/// this expects them unchanged, so that any change shows and is written down. Likewise a case that
/// is new, or expects nothing, is explored for what it prints and writes. An answer may be of any
/// size, since its case will make room for it once it is written.
pub fn rubric_to_run(rubric: &Rubric) -> Rubric {
    let mut rubric = rubric.clone();
    for problem in &mut rubric.problems {
        let Marking::Automatic(automatic) = &mut problem.marking else { continue };
        for group in &mut automatic.groups {
            let function = group.target.function.as_ref();
            let is_void = function.is_some_and(|function| function.returns == Type::Void);
            let can_explore = can_record_output(group);
            for case in group.cases_mut() {
                case.limits.answer_kb = Limits::MOST_ANSWER_KB;
                for step in &mut case.steps {
                    if can_explore && case.varies.is_none() && is_open(step, is_void) {
                        outputs::explore(step);
                    }
                    if is_void {
                        watch_arguments(step);
                    }
                }
            }
        }
    }
    rubric
}

fn can_record_output(group: &Group) -> bool {
    matches!(group.kind, GroupKind::Listed { .. }) && group.comparison.output != Compare::Regex
}

fn is_open(step: &Step, is_void: bool) -> bool {
    let is_new = step.expected.is_unblessed() && step.expected.writes.is_empty();
    is_new || outputs::is_explored(step) || outputs::expects_nothing(step, is_void)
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
    match first_failure(&mut *references, group, case)? {
        Some(failure) if failure.could_not_run => Ok(CaseUpdate::RefuseGroup(failure.why)),
        Some(failure) => answer(references, group, case, failure.why),
        None if is_unblessed => answer(references, group, case, WRITE_BY_HAND.to_owned()),
        None if has_more_to_record(references, group, case)? => {
            Ok(match answer(references, group, case, WRITE_BY_HAND.to_owned())? {
                CaseUpdate::RefuseCase(why) => CaseUpdate::KeepWithout(why),
                update => update,
            })
        }
        None => Ok(CaseUpdate::Keep),
    }
}

/// `why` is what to say if it turns out that no answer can be written.
fn answer(
    references: &mut [ReferenceRunner],
    group: &Group,
    case: &Case,
    why: String,
) -> Result<CaseUpdate> {
    let Some(step) = rewritable_step(case, group) else { return Ok(CaseUpdate::RefuseCase(why)) };
    let Some(new) = expecting_what_is_seen(references, group, case, step)? else {
        return Ok(CaseUpdate::RefuseCase(why));
    };
    let new_case = case.with_step(new.clone());
    let with_one_seed = Case { seeds: None, ..new_case.clone() };
    for (position, reference) in references.iter_mut().enumerate() {
        if let Some(failure) = first_failure([reference], group, &with_one_seed)? {
            let start = if position > 0 { "the references disagree. " } else { "" };
            return Ok(CaseUpdate::RefuseCase(format!("{start}{}", failure.why)));
        }
    }
    if let Some(first) = references.first_mut()
        && fails_with_another_seed(first, group, &new_case)?
    {
        return Ok(CaseUpdate::RefuseCase(IS_RANDOM.to_owned()));
    }
    Ok(CaseUpdate::Replace(Box::new(new)))
}

/// A remark on a case that is kept as it is.
pub fn unjudged(
    references: &mut [ReferenceRunner],
    group: &Group,
    case: &Case,
) -> Result<Option<String>> {
    let Some(step) = case.only_step().filter(|_| can_record_output(group)) else { return Ok(None) };
    let mut explored = step.clone();
    outputs::explore(&mut explored);
    Ok(outputs::unjudged(step, &observe(references, group, case, &explored)?))
}

fn observe(
    references: &mut [ReferenceRunner],
    group: &Group,
    case: &Case,
    step: &Step,
) -> Result<Vec<Observation>> {
    let stimulus = Stimulus::of(step, Visibility::of(group));
    let runners = references.iter_mut().map(|reference| &mut reference.runner);
    runners.map(|runner| runner.observe(&group.target, &stimulus, &case.limits)).collect()
}

fn has_more_to_record(
    references: &mut [ReferenceRunner],
    group: &Group,
    case: &Case,
) -> Result<bool> {
    let Some(step) = case.only_step().filter(|step| outputs::is_explored(step)) else {
        return Ok(false);
    };
    let seen = observe(references, group, case, step)?;
    Ok(!outputs::written_by_all(&seen).is_empty() || gains_stdout(step, &seen))
}

fn gains_stdout(step: &Step, seen: &[Observation]) -> bool {
    step.setting.keeps_stdout && step.expected.output.is_none() && outputs::all_print(seen)
}

/// The step whose expectation the reference's answer may replace.
fn rewritable_step<'a>(case: &'a Case, group: &Group) -> Option<&'a Step> {
    let step = case.only_step()?;
    // A regular expression says more than any one answer, so it is never replaced by one.
    let has_regex = group.comparison.output == Compare::Regex
        && (step.expected.outputs().next().is_some() || outputs::is_explored(step));
    let has_file = group.source().is_some();
    if has_file && !has_regex && case.varies.is_none() { Some(step) } else { None }
}

fn expecting_what_is_seen(
    references: &mut [ReferenceRunner],
    group: &Group,
    case: &Case,
    step: &Step,
) -> Result<Option<Step>> {
    let mut as_text = step.clone();
    as_text.setting.has_binary_stdout = false;
    let seen = observe(references, group, case, &as_text)?;
    let Some(mut new) = expecting(&as_text, &seen) else { return Ok(None) };
    if let Some(ExpectedOutput::Text(printed)) = &new.expected.output
        && step.action.program().is_some()
        && outputs::may_be_binary(printed)
    {
        let mut as_bytes = as_text;
        as_bytes.setting.has_binary_stdout = true;
        let is_in_folder = !group.source().is_some_and(is_case_file);
        let content_of = if is_in_folder { FileContent::of_folder_file } else { FileContent::of };
        let seen = observe(references, group, case, &as_bytes)?;
        if let Some(bytes) = seen.first().and_then(|first| first.stdout_bytes.as_ref()) {
            new.expected.output = Some(outputs::as_expected(&bytes.0, content_of));
        }
    }
    new.keep_what_is_judged();
    Ok(Some(new))
}

/// `seen` has an observation for each reference.
fn expecting(step: &Step, seen: &[Observation]) -> Option<Step> {
    let mut first = seen.first()?.clone();
    // A program that throws has crashed, which no case can expect.
    let thrown = exceptions_if_all_threw(seen).filter(|_| step.action.program().is_none());
    if thrown.is_some() {
        first.outcome = Outcome::Returned { value: Value::Null };
    }
    let mut new = answered(step, &first)?;
    if let Some(names) = thrown {
        new.expected.ending = ExpectedEnding::Throws(names);
        new.expected.after.clear();
    }
    // Like a regular expression, these are kept, and the reference must then pass them.
    if let ExpectedEnding::Exits(ExitCode::Nonzero)
    | ExpectedEnding::Returns(Pattern::Between(..) | Pattern::OneOf(_) | Pattern::Items(_)) =
        step.expected.ending
    {
        new.expected.ending = step.expected.ending.clone();
    }
    new.expected.writes = outputs::expected_files(step, seen)?;
    if gains_stdout(step, seen) {
        new.expected.output = Some(ExpectedOutput::Text(first.stdout));
    }
    Some(new)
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
