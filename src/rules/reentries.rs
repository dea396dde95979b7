//! Whether one function keeps the rule `recursion`.
//!
//! Drivers report the functions that were re-entered. The source says whether a helper among them
//! gives the answer. Steps are then taken again with each re-entry cut short, which changes the
//! answers if the recursion is real.

use super::call_map::CallMap;
use super::finding::{Remark, RuleFinding};
use super::leaning::{self, HelperRole};
use super::named_recursion::NamedFunction;
use super::watched::WatchedStep;
use crate::error::Result;
use crate::groups::abridged;
use crate::language::Capability;
use crate::locate::Located;
use crate::observation::Reentry;
use crate::results::Location;
use crate::run::{Runner, Stimulus};
use crate::text::{SafeText, fold};
use crate::value::Signature;

pub const MOST_NAMED: usize = 4;
pub const LONGEST_NAME: usize = 100;
/// Recursion in fewer than one of this many right answers is more likely a special case.
const RAREST: usize = 10;
pub const UNWATCHED: &str = "This code could not be watched for recursion, so a person must look.";

/// Some steps, and the function of theirs that must recurse.
pub struct RecursionSubject<'a> {
    pub located: &'a Located,
    pub steps: &'a [WatchedStep<'a>],
    /// The re-entered functions that count for it.
    pub functions: Vec<&'a Reentry>,
    /// Where the rule names it.
    pub named: Option<NamedFunction<'a>>,
    /// Whether every case of the problem passed.
    pub is_all_right: bool,
}

pub fn check_function(runner: &mut Runner, subject: &RecursionSubject) -> Result<RuleFinding> {
    let RecursionSubject { steps, functions, named, .. } = subject;
    if functions.is_empty() {
        return Ok(without_reentry(subject));
    }
    // With no right answer there are no points to be wrong about.
    if !steps.iter().any(|step| step.passed) {
        return Ok(kept(functions));
    }
    let (own, helpers): (Vec<&Reentry>, Vec<_>) = functions.iter().partition(|own| match named {
        Some(named) => fold(&own.name) == fold(named.name()),
        None => subject.graded().is_some_and(|graded| is_itself(own, graded)),
    });
    let mut doubt = None;
    if !own.is_empty() {
        doubt = doubt_from_cutting(runner, &own, subject)?;
    }
    // It may call itself only to turn a negative number round, and leave the rest to a helper.
    if own.is_empty() || (doubt.is_some() && !helpers.is_empty()) {
        doubt = doubt_of_helpers(runner, &helpers, subject)?;
    }
    Ok(doubt.map_or_else(|| kept(functions), RuleFinding::Doubtful))
}

impl RecursionSubject<'_> {
    fn graded(&self) -> Option<&Signature> {
        self.steps[0].target.function.as_ref().filter(|_| !self.steps[0].is_scenario())
    }

    /// `None` if the code cannot be read.
    fn by_map<T>(&self, ask: impl FnOnce(&CallMap) -> T) -> Option<T> {
        match &self.named {
            Some(named) => Some(ask(&named.map)),
            None => CallMap::read(self.located, self.steps).as_ref().map(ask),
        }
    }
}

fn is_itself(function: &Reentry, graded: &Signature) -> bool {
    fold(&function.name) == fold(&graded.name)
        && function.takes.is_none_or(|takes| takes == graded.parameters.len())
}

fn doubt_of_helpers(
    runner: &mut Runner,
    helpers: &[&Reentry],
    subject: &RecursionSubject,
) -> Result<Option<Remark>> {
    match subject.by_map(|map| leaning::role_of(map, helpers)).unwrap_or(HelperRole::Unknown) {
        HelperRole::GivesAnswer(solvers) => doubt_from_cutting(runner, &solvers, subject),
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
    RecursionSubject { steps, named, .. }: &RecursionSubject,
) -> Result<Option<Remark>> {
    let cut: Vec<String> = solvers.iter().map(|function| function.key.clone()).collect();
    let mut recursive: Vec<&WatchedStep> = steps.iter().filter(|step| step.answered()).collect();
    let right_answers = recursive.iter().filter(|step| step.passed).count();
    recursive.retain(|step| step.reentered_any(&cut));
    // It recurses only where it then fails, as when the base case is right and the rest is not.
    if recursive.is_empty() && steps.iter().any(|step| !step.passed) {
        return Ok(None);
    }
    // Most of a class's scenarios may be about its other methods.
    let is_only_subject = named.is_none() && !steps[0].is_scenario();
    if is_only_subject && recursive.len() * RAREST < right_answers {
        return Ok(Some(doubting(solvers, "but in very few of the cases")));
    }
    if named.as_ref().is_some_and(NamedFunction::frees_memory) {
        return Ok(None);
    }
    for step in recursive {
        let stimulus = Stimulus { cut: &cut, ..Stimulus::of(step.step, step.visibility) };
        if !abridged(runner.observe(step.target, &stimulus, step.limits)?).answers_like(step.seen) {
            return Ok(None);
        }
    }
    Ok(Some(doubting(solvers, "but every answer is the same without it")))
}

fn without_reentry(subject: &RecursionSubject) -> RuleFinding {
    let RecursionSubject { located, steps, named, .. } = subject;
    if !steps.iter().any(WatchedStep::answered) {
        return RuleFinding::Silent;
    }
    if !located.language.can(Capability::WatchRecursion)
        || steps.iter().any(|step| step.seen.untraced)
    {
        return RuleFinding::Doubtful(Remark::new(UNWATCHED));
    }
    let reporting = steps.iter().filter(|step| step.could_report()).count();
    if reporting * 2 <= steps.len() && steps.iter().any(|step| step.passed) {
        return RuleFinding::Doubtful(Remark::new(
            "No recursion was seen, but most cases did not finish.",
        ));
    }
    if let Some(at) = subject.by_map(|map| map.deferred_way_back()).flatten() {
        let reason = format!(
            "A call at {at} leads back to its own function, but is put off until later, \
             so it could not be watched for recursion."
        );
        return RuleFinding::Doubtful(Remark { reason: reason.into(), at: vec![at] });
    }
    if let Some(stray) = named.as_ref().and_then(|named| named.stray) {
        return RuleFinding::Doubtful(doubting(&[stray], "but what calls it could not be told"));
    }
    // A scenario that fails early, or does not compile, never comes to its later calls.
    let way_back = |map: &CallMap| {
        let mut own = map.ways_back().filter(|(from, _)| !map.code.is_provided(*from));
        own.next().map(|(from, site)| map.place(from, site.line))
    };
    if steps[0].is_scenario()
        && !subject.is_all_right
        && let Some(at) = subject.by_map(way_back).flatten()
    {
        let reason = format!(
            "No recursion ran, but the call at {at} may be recursive, and the failing cases may \
             have stopped before it."
        );
        return RuleFinding::Doubtful(Remark { reason: reason.into(), at: vec![at] });
    }
    let (function, at) = match (named, subject.graded().zip(located.definition.clone())) {
        (Some(named), _) => (named.name().to_owned(), named.place()),
        (None, Some((function, at))) => {
            ((located.language.spec.conventions.spell_function)(&function.name), at)
        }
        (None, None) => {
            let reason = "No recursion ran: no function ever reached itself.";
            return RuleFinding::Broken(Remark::new(reason));
        }
    };
    let reason =
        format!("No recursion ran: {function} ({at}) never reached itself, nor did a helper.");
    RuleFinding::Broken(Remark { reason: reason.into(), at: vec![at] })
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
