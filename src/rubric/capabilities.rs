//! Holds what a rubric asks for against what each of its languages can do.
//!
//! A case that a language could never run is refused where it is read. What is found here still
//! loads, since grading goes on with a flag or another limit, but its author should know.

use super::model::assignment::Rubric;
use super::model::group::Group;
use super::model::problem::{Marking, Problem};
use super::uses::product_for;
use crate::language::{Capability, Product};
use crate::limits::Limits;
use crate::results::RuleKind;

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
    }
    // A rubric in several languages may well set `steps` for just those that count them.
    let languages = &rubric.languages;
    let counts_steps = languages.iter().any(|language| language.can(Capability::CountSteps));
    if !counts_steps && rubric.problems.iter().any(sets_steps) {
        let names: Vec<&str> = languages.iter().map(|language| language.name.as_str()).collect();
        warnings.push(format!(
            "the limit `steps` cannot be counted in full in {}, so `cpu` decides what is too slow",
            names.join(" or ")
        ));
    }
    warnings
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
            for required in &automatic.rules {
                demands.push(Demand {
                    capability: needed_for(required.rule),
                    what: format!("be held to the rule `{}`", required.rule),
                    consequence: ASKS_A_PERSON,
                });
            }
        }
    }
    demands
}

fn makes_calls(group: &Group) -> bool {
    group.steps().any(|step| product_for(&step.action) == Product::Calls)
}

fn needed_for(rule: RuleKind) -> Capability {
    match rule {
        RuleKind::Recursion => Capability::WatchRecursion,
        RuleKind::NoRecursion | RuleKind::NoLoops | RuleKind::NoCalls | RuleKind::NoImports => {
            Capability::ReadSyntax
        }
    }
}

fn sets_steps(problem: &Problem) -> bool {
    let mut cases = problem.groups().iter().flat_map(Group::cases);
    cases.any(|case| case.limits.steps != Limits::default().steps)
}
