//! The rule `recursion`, decided from what ran.
//!
//! Drivers report the functions that were re-entered. The source says whether a helper among them
//! gives the answer. Steps are then taken again with each re-entry cut short, which changes the
//! answers if the recursion is real.

use super::call_map::CallMap;
use super::finding::{Remark, RuleFinding};
use super::leaning::{self, HelperRole};
use super::watched::{self, WatchedStep};
use crate::error::Result;
use crate::groups::{ProblemRun, abridged};
use crate::language::Capability;
use crate::locate::{Located, LocatedSubmission};
use crate::observation::Reentry;
use crate::results::Location;
use crate::rubric::Requirement;
use crate::run::{Runner, Stimulus};
use crate::text::{SafeText, fold};
use crate::value::Signature;
use std::sync::Arc;

const MOST_NAMED: usize = 4;
const LONGEST_NAME: usize = 100;
/// Recursion in fewer than one of this many right answers is more likely a special case.
const RAREST: usize = 10;

/// Each function that a group names must keep the rule, unless it is a part of one that does.
pub fn check(_: &Requirement, run: &ProblemRun, runner: &mut Runner) -> Result<RuleFinding> {
    let code = Arc::clone(runner.code());
    let (mut keeping, mut others) = (Vec::new(), Vec::new());
    for steps in watched::steps_by_function(run, &code) {
        let Some(located) = code.code_of(steps[0].target) else { continue };
        match check_function(runner, located, &steps)? {
            RuleFinding::Silent => {}
            finding @ RuleFinding::Kept(_) => keeping.push((finding, steps)),
            finding => others.push((finding, steps)),
        }
    }
    others.retain(|(_, part)| !keeping.iter().any(|(_, whole)| is_part_of(&code, part, whole)));
    others.sort_by_key(|(finding, _)| !matches!(finding, RuleFinding::Broken(_)));
    let worst = others.into_iter().chain(keeping).next();
    Ok(worst.map_or(RuleFinding::Silent, |(finding, _)| finding))
}

/// Whether one graded function calls another, as a merge sort does its `merge`.
fn is_part_of(code: &LocatedSubmission, part: &[WatchedStep], whole: &[WatchedStep]) -> bool {
    let map = code.code_of(whole[0].target).and_then(|located| CallMap::read(located, whole));
    let Some((map, function)) = map.zip(part[0].target.function.as_ref()) else { return false };
    let mut called = map.calls.keys().flat_map(|id| map.callees(*id));
    let name = fold(&function.name);
    called.any(|id| !map.roots.contains(&id) && fold(&map.program.scope(id).name) == name)
}

fn check_function(
    runner: &mut Runner,
    located: &Located,
    steps: &[WatchedStep],
) -> Result<RuleFinding> {
    let functions = watched::reentered_functions(steps);
    if functions.is_empty() {
        return Ok(without_reentry(located, steps));
    }
    // With no right answer there are no points to be wrong about.
    if !steps.iter().any(|step| step.passed) {
        return Ok(kept(&functions));
    }
    let graded = steps[0].target.function.as_ref();
    let (own, helpers): (Vec<&Reentry>, Vec<_>) =
        functions.iter().partition(|own| graded.is_some_and(|graded| is_itself(own, graded)));
    let mut doubt = None;
    if !own.is_empty() {
        doubt = doubt_from_cutting(runner, &own, steps)?;
    }
    // It may call itself only to turn a negative number round, and leave the rest to a helper.
    if own.is_empty() || (doubt.is_some() && !helpers.is_empty()) {
        doubt = doubt_of_helpers(runner, located, &helpers, steps)?;
    }
    Ok(doubt.map_or_else(|| kept(&functions), RuleFinding::Doubtful))
}

fn is_itself(function: &Reentry, graded: &Signature) -> bool {
    fold(&function.name) == fold(&graded.name)
        && function.takes.is_none_or(|takes| takes == graded.parameters.len())
}

fn doubt_of_helpers(
    runner: &mut Runner,
    located: &Located,
    helpers: &[&Reentry],
    steps: &[WatchedStep],
) -> Result<Option<Remark>> {
    let map = CallMap::read(located, steps);
    match map.map_or(HelperRole::Unknown, |map| leaning::role_of(&map, helpers)) {
        HelperRole::GivesAnswer(solvers) => doubt_from_cutting(runner, &solvers, steps),
        HelperRole::IsLeanedOn { what, at } => {
            let what = SafeText::line(&what, LONGEST_NAME);
            let closing = format!(", but {what} ({at}) may be what solves the problem.");
            let mut remark = naming(helpers, &closing);
            remark.at.push(at);
            Ok(Some(remark))
        }
        HelperRole::Unknown => {
            Ok(Some(doubting(helpers, "but the code that calls it could not be read")))
        }
    }
}

fn doubt_from_cutting(
    runner: &mut Runner,
    solvers: &[&Reentry],
    steps: &[WatchedStep],
) -> Result<Option<Remark>> {
    let cut: Vec<String> = solvers.iter().map(|function| function.key.clone()).collect();
    let mut recursive: Vec<&WatchedStep> = steps.iter().filter(|step| step.answered()).collect();
    let right_answers = recursive.iter().filter(|step| step.passed).count();
    recursive.retain(|step| step.reentered_any(&cut));
    // It recurses only where it then fails, as when the base case is right and the rest is not.
    if recursive.is_empty() && steps.iter().any(|step| !step.passed) {
        return Ok(None);
    }
    if recursive.len() * RAREST < right_answers {
        return Ok(Some(doubting(solvers, "but in very few of the cases")));
    }
    for step in recursive {
        let stimulus = Stimulus { cut: &cut, ..Stimulus::of(step.step, step.visibility) };
        if !abridged(runner.observe(step.target, &stimulus, step.limits)?).answers_like(step.seen) {
            return Ok(None);
        }
    }
    Ok(Some(doubting(solvers, "but every answer is the same without it")))
}

fn without_reentry(located: &Located, steps: &[WatchedStep]) -> RuleFinding {
    if !steps.iter().any(WatchedStep::answered) {
        return RuleFinding::Silent;
    }
    if !located.language.can(Capability::WatchRecursion)
        || steps.iter().any(|step| step.seen.untraced)
    {
        let reason = "This code could not be watched for recursion, so a person must look.";
        return RuleFinding::Doubtful(Remark::new(reason));
    }
    let reporting = steps.iter().filter(|step| step.could_report()).count();
    if reporting * 2 <= steps.len() && steps.iter().any(|step| step.passed) {
        return RuleFinding::Doubtful(Remark::new(
            "No recursion was seen, but most cases did not finish.",
        ));
    }
    if let Some(at) = CallMap::read(located, steps).and_then(|map| map.deferred_way_back()) {
        let reason = format!(
            "A call at {at} leads back to its own function, but is put off until later, \
             so it could not be watched for recursion."
        );
        return RuleFinding::Doubtful(Remark { reason: reason.into(), at: vec![at] });
    }
    let function = steps[0].target.function.as_ref();
    let Some((function, at)) = function.zip(located.definition.as_ref()) else {
        let reason = "No recursion ran: no function ever reached itself.";
        return RuleFinding::Broken(Remark::new(reason));
    };
    let function = (located.language.spec.conventions.spell_function)(&function.name);
    let reason =
        format!("No recursion ran: {function} ({at}) never reached itself, nor did a helper.");
    RuleFinding::Broken(Remark { reason: reason.into(), at: vec![at.clone()] })
}

fn kept(functions: &[&Reentry]) -> RuleFinding {
    RuleFinding::Kept(naming(functions, "."))
}

fn doubting(functions: &[&Reentry], doubt: &str) -> Remark {
    naming(functions, &format!(", {doubt}. It may not be the solution."))
}

/// A sentence with the functions' names and places in its middle.
fn naming(functions: &[&Reentry], closing: &str) -> Remark {
    let (mut names, mut places) = (Vec::new(), Vec::new());
    for function in functions.iter().take(MOST_NAMED) {
        let name = SafeText::line(&function.name, LONGEST_NAME);
        match function.at.as_ref().map(Location::bounded) {
            Some(at) => {
                names.push(format!("{name} ({at})"));
                places.push(at);
            }
            None => names.push(name.into()),
        }
    }
    Remark { reason: format!("Recursion ran in {}{closing}", names.join(", ")).into(), at: places }
}
