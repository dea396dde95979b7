//! What one case should expect, given what every reference does.

use crate::coach::answer::answered;
use crate::error::Result;
use crate::judge::case::{Verdict, judge_case};
use crate::judge::mishap;
use crate::rubric::*;
use crate::run::{Observation, Outcome, Session, Site, Stimulus};
use crate::value::Type;
use std::sync::Arc;

pub struct Reference<'a> {
    pub name: String,
    pub session: Session<'a>,
}

pub enum Settled {
    Stands,
    Becomes(Box<Case>),
    Trouble(String),
    /// Trouble that every other case of the group would repeat.
    Blocked(String),
}

/// A function that returns nothing is judged by its arguments. Where a case says nothing of them,
/// this expects them unchanged, so that any change shows and is written down.
pub fn watching_void_calls(rubric: &Rubric) -> Rubric {
    let mut rubric = rubric.clone();
    let groups = rubric.problems.iter_mut().flat_map(|problem| &mut problem.groups);
    let is_void = |group: &&mut Group| {
        group.target.function.as_ref().is_some_and(|f| f.returns == Type::Void)
    };
    for case in groups.filter(is_void).flat_map(|group| &mut group.cases) {
        if let Check::Call(CallCheck {
            call: Call::Arguments(arguments),
            expect: Expect::Returns(_),
            after,
            ..
        }) = &mut case.check
            && after.is_empty()
        {
            after.extend(arguments.iter().cloned().enumerate());
        }
    }
    rubric
}

pub fn settle(
    references: &mut [Reference],
    site: Site,
    group: &Group,
    case: &Case,
) -> Result<Settled> {
    let objection = first_objection(references, site, group, case)?;
    match objection {
        None if !is_unblessed(case) => return Ok(Settled::Stands),
        Some((why, verdict)) if verdict.obstacle().is_some() => return Ok(Settled::Blocked(why)),
        Some((why, _)) if group.source.is_none() || is_by_hand(case, group) => {
            return Ok(Settled::Trouble(why));
        }
        _ => {}
    }
    let mut seen = Vec::new();
    for reference in references.iter_mut() {
        seen.push(reference.session.observe(site, &Stimulus::from(&case.check), &case.limits)?);
    }
    let new = all_throwing(case, &seen).or_else(|| answered(case, seen.first()?));
    let Some(new) = new.filter(|_| !is_by_hand(case, group)) else {
        let why =
            "write by hand what it expects: no single answer of the reference's can stand for it";
        return Ok(Settled::Trouble(objection.map_or(why.to_owned(), |(why, _)| why)));
    };
    if let Some((why, _)) = first_objection(references, site, group, &new)? {
        return Ok(Settled::Trouble(format!("the references disagree. {why}")));
    }
    if is_random(&mut references[0].session, site, case, &seen[0])? {
        let why = "the reference's answer is random. Expect a pattern, with `varies`";
        return Ok(Settled::Trouble(why.to_owned()));
    }
    Ok(Settled::Becomes(Box::new(new)))
}

fn first_objection(
    references: &mut [Reference],
    site: Site,
    group: &Group,
    case: &Case,
) -> Result<Option<(String, Verdict)>> {
    for reference in references {
        let verdict = judge_case(&mut reference.session, site, group, case)?;
        if let Some(failure) = verdict.failure() {
            return Ok(Some((format!("In {}, {}", reference.name, failure.message), verdict)));
        }
    }
    Ok(None)
}

fn is_unblessed(case: &Case) -> bool {
    matches!(
        case.check,
        Check::Call(CallCheck { expect: Expect::Unblessed, .. })
            | Check::Program(ProgramCheck { output: Output::Unblessed, .. })
    )
}

/// A pattern says more than any one answer, so it is never replaced by one.
fn is_by_hand(case: &Case, group: &Group) -> bool {
    match &case.check {
        Check::Call(CallCheck { varies: Some(_), .. }) => true,
        Check::Call(CallCheck { expect: Expect::Returns(pattern), .. }) => {
            !matches!(pattern, Pattern::Equal(_) | Pattern::Anything)
        }
        Check::Call(_) => false,
        Check::Program(_) => group.compare == Compare::Regex,
    }
}

/// Each language has its own name for an exception, so all of them are accepted.
fn all_throwing(case: &Case, seen: &[Arc<Observation>]) -> Option<Case> {
    let Check::Call(check) = &case.check else { return None };
    let mut names = Vec::new();
    for observation in seen {
        let Outcome::Threw { types, .. } = &observation.outcome else { return None };
        let name = mishap::short_name(types.first()?).to_owned();
        if !names.contains(&name) {
            names.push(name);
        }
    }
    let check = CallCheck { expect: Expect::Throws(names), after: Vec::new(), ..check.clone() };
    Some(Case { check: Check::Call(check), ..case.clone() })
}

fn is_random(session: &mut Session, site: Site, case: &Case, first: &Observation) -> Result<bool> {
    let stimulus = Stimulus { seed: 2, ..Stimulus::from(&case.check) };
    Ok(!session.observe(site, &stimulus, &case.limits)?.answers_like(first))
}
