//! Holds what a rubric asks for against what each of its languages can do.
//!
//! A case that a language could never run is refused where it is read. What is found here still
//! loads, since an earlier release accepted it and grading can go on, but its author should know.

use super::model::assignment::Rubric;
use super::model::case::ExpectedEnding;
use super::model::group::Group;
use super::model::problem::{Marking, Problem};
use super::uses::product_for;
use crate::language::{Capability, Language, Product};
use crate::results::RuleKind;
use std::collections::BTreeSet;

const ASKS_A_PERSON: &str = "a person will be asked";

/// Something that a problem asks of every language.
struct Demand {
    capability: Capability,
    /// Completes "LANGUAGE cannot".
    what: String,
    consequence: &'static str,
}

/// A sentence for each thing that the rubric asks of a language that lacks it.
pub fn warnings(rubric: &Rubric) -> Vec<String> {
    let mut warnings = Vec::new();
    for problem in &rubric.problems {
        for Demand { capability, what, consequence } in demands(problem) {
            for language in &rubric.languages {
                if !language.can(capability) {
                    warnings.push(format!(
                        "problem `{}`: {} cannot {what}, so {consequence}",
                        problem.id, language.name
                    ));
                }
            }
        }
        warnings.extend(unwatched_groups(problem));
    }
    for language in &rubric.languages {
        warnings.extend(ignored_settings(rubric, language));
    }
    warnings
}

impl Group {
    /// Whether it has cases of its own that can be run again under the sanitizers. A student's pack
    /// cannot tell of a group that it withholds.
    pub fn can_be_sanitized(&self) -> bool {
        self.suite().is_none() && self.student_tests().is_none() && self.repeats().is_none()
    }
}

fn unwatched_groups(problem: &Problem) -> Option<String> {
    let mut rules = problem.rules().iter().map(|required| required.rule);
    let rule = rules.find(|rule| needed_for(*rule) == Some(Capability::Sanitize))?;
    let groups = problem.groups();
    let what = if groups.iter().any(Group::can_be_sanitized) {
        let other = groups.iter().find(|it| !it.can_be_sanitized() && it.repeats().is_none())?;
        format!("group `{}` is not held to it", other.id)
    } else {
        ASKS_A_PERSON.to_owned()
    };
    Some(format!(
        "problem `{}`: the rule `{rule}` watches only calls, programs and scenarios, so {what}",
        problem.id
    ))
}

/// Limits are inherited by every problem, so each is named once for the whole rubric.
fn ignored_settings(rubric: &Rubric, language: &Language) -> Vec<String> {
    let name = &language.name;
    let cases = rubric.problems.iter().flat_map(Problem::groups).flat_map(Group::cases);
    let limits = cases.map(|case| &case.limits);
    let mut warnings = Vec::new();
    if !language.can(Capability::CountSteps) && limits.clone().any(|own| own.sets_steps()) {
        warnings.push(format!(
            "the limit `steps` cannot be counted in full in {name}, so `cpu` decides what is too slow"
        ));
    }
    let depths: BTreeSet<u32> =
        limits.filter(|own| own.sets_depth()).map(|own| own.depth).collect();
    warnings.extend(depths.into_iter().find_map(|depth| depth_warning(language, depth)));
    if language.flags.is_some() && !language.can(Capability::TakeFlags) {
        warnings.push(format!("{name} takes no `flags`, so they have no effect"));
    }
    warnings
}

fn depth_warning(language: &Language, depth: u32) -> Option<String> {
    let name = &language.name;
    let range = language.spec.capabilities.iter().find_map(|capability| match capability {
        Capability::LimitDepth { least, most } => Some((*least, *most)),
        _ => None,
    });
    let why = match range {
        None => format!("cannot be counted in {name}, so its own stack decides what is too deep"),
        Some((least, _)) if depth < least => {
            format!("is not exact below {least} in {name}, so deeper calls may pass")
        }
        Some((_, most)) if depth > most => format!("cannot be raised past {most} in {name}"),
        Some(_) => return None,
    };
    Some(format!("the limit `depth` {why}"))
}

fn demands(problem: &Problem) -> Vec<Demand> {
    let mut demands = Vec::new();
    match &problem.marking {
        Marking::Manual(manual) if manual.tests.is_some() => demands.push(Demand {
            capability: Capability::OwnTests,
            what: "run a student's own `tests`".to_owned(),
            consequence: "the marker will see no results",
        }),
        Marking::Manual(_) => {}
        Marking::Automatic(automatic) => {
            if automatic.groups.iter().any(makes_calls) {
                demands.push(Demand {
                    capability: Capability::Calls,
                    what: "have its functions called".to_owned(),
                    consequence: ASKS_A_PERSON,
                });
            }
            if automatic.groups.iter().any(expects_exception) {
                demands.push(Demand {
                    capability: Capability::Throw,
                    what: "throw an exception".to_owned(),
                    consequence: "no case with `throws` can pass",
                });
            }
            for required in &automatic.rules {
                demands.extend(needed_for(required.rule).map(|capability| Demand {
                    capability,
                    what: format!("be held to the rule `{}`", required.rule),
                    consequence: ASKS_A_PERSON,
                }));
            }
        }
    }
    demands
}

fn makes_calls(group: &Group) -> bool {
    group.steps().any(|step| product_for(&step.action) == Product::Calls)
}

fn expects_exception(group: &Group) -> bool {
    group.steps().any(|step| matches!(step.expected.ending, ExpectedEnding::Throws(_)))
}

fn needed_for(rule: RuleKind) -> Option<Capability> {
    Some(match rule {
        RuleKind::Lint => return None,
        RuleKind::MemorySafe | RuleKind::NoLeaks => Capability::Sanitize,
        RuleKind::Recursion => Capability::WatchRecursion,
        RuleKind::NoRecursion
        | RuleKind::NoLoops
        | RuleKind::NoCalls
        | RuleKind::NoImports
        | RuleKind::PrivateFields
        | RuleKind::Implements => Capability::ReadSyntax,
    })
}
