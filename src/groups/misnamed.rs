//! Looks for a slip in the name of a class, member or function that a scenario found missing.

use crate::language::{Likeness, Script, Source, WantedName};
use crate::locate::Located;
use crate::observation::{Observation, Obstacle, Outcome};
use crate::results::Location;
use crate::rubric::{Group, Problem};
use crate::run::Runner;
use crate::syntax::{ParseBudget, ScopeKind};
use crate::value::Conventions;
use heck::ToSnakeCase;
use lazy_regex::regex;
use std::collections::HashSet;

/// Something that the student named.
struct OwnName {
    name: String,
    is_variable: bool,
    at: Location,
}

/// The observation with a near miss at the step that failed, if that is why it did.
pub fn as_near_miss(
    runner: &Runner,
    group: &Group,
    script: &Script,
    (seen, position): (&Observation, usize),
) -> Option<Observation> {
    let wanted = match seen.script_steps.get(position) {
        Some(step) => step.lacks.as_ref()?,
        None => seen.obstacle()?.lacks.as_ref()?,
    };
    // `operator+` is no slip for `operator==`.
    if regex!(r"^operator\W").is_match(wanted) {
        return None;
    }
    let located = runner.code().code_of(&group.target)?;
    let is_called = script.steps.get(position)?.code.contains(&format!("{wanted}("));
    let mut names = own_names(located);
    let mut taken = names_in_rubric(runner, &located.language.name);
    taken.insert(wanted);
    names.retain(|own| !(taken.contains(own.name.as_str()) || (is_called && own.is_variable)));

    let styled: Vec<String> = names.iter().map(|own| own.name.to_snake_case()).collect();
    let styled: Vec<&str> = styled.iter().map(String::as_str).collect();
    let closest = Likeness::Strict.closest(&wanted.to_snake_case(), &styled)?;
    let own = &names[styled.iter().position(|own| *own == closest)?];
    let near_miss =
        WantedName::new(wanted, &Conventions::PLAIN).misnamed(own.at.clone(), &own.name);
    Some(Observation {
        outcome: Outcome::Blocked(Obstacle { step: Some(position), ..near_miss }),
        script_steps: seen.script_steps.iter().take(position).cloned().collect(),
        ..seen.clone()
    })
}

/// A function, class or member that some scenario uses is meant as it stands.
fn names_in_rubric<'a>(runner: &'a Runner, language: &str) -> HashSet<&'a str> {
    let groups = runner.engine().rubric.problems.iter().flat_map(Problem::groups);
    let steps = groups.flat_map(|group| group.cases_in(language)).flat_map(|case| &case.steps);
    let steps = steps.filter_map(|step| step.action.script()).flat_map(|script| &script.steps);
    let used = regex!(r"(?:\.|->|::)(\w+)|(\w+)[(<]|\(([\w?!*<>=-]+)[\s)]| (\w+(?:-\w+)+[?!]?)");
    let found = steps.flat_map(|step| used.captures_iter(&step.code));
    found.map(|found| found.extract::<1>().1[0]).chain(["main"]).collect()
}

fn own_names(located: &Located) -> Vec<OwnName> {
    let mut budget = ParseBudget::default();
    let mut names = Vec::new();
    for source in located.sources.iter().filter(|source| !source.is_provided) {
        let Source { path, text, .. } = &**source;
        let facts = located.language.spec.syntax.and_then(|own| own.facts(text, &mut budget).ok());
        let mut add = |name: &str, is_variable, line| {
            names.push(OwnName {
                name: name.to_owned(),
                is_variable,
                at: Location::new(path, line),
            });
        };
        for scope in facts.iter().flat_map(|facts| facts.scopes.iter().skip(1)) {
            add(&scope.name, scope.kind == ScopeKind::Value, scope.line);
            scope.design.fields.iter().for_each(|field| add(&field.name, true, field.line));
        }
        // The outline also has what a macro defines, as a method may be.
        let outline = (located.language.spec.outline)(source);
        let scopes = facts.iter().flat_map(|facts| &facts.scopes);
        let known: HashSet<&str> = scopes.map(|scope| scope.name.as_str()).collect();
        let others = outline.functions.iter().filter(|own| !known.contains(own.name.as_str()));
        others.for_each(|own| add(&own.name, false, own.line));
    }
    // A function comes before a variable that is as like.
    names.sort_by_key(|own| own.is_variable);
    names
}
