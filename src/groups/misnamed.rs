//! Looks for a slip in the name of a class, member or function that a scenario or a test found missing.

use crate::language::{Language, Likeness, Script, Source, WantedName};
use crate::locate::{Located, LocatedSubmission};
use crate::observation::{Observation, Obstacle, Outcome};
use crate::results::Location;
use crate::rubric::{Group, Problem, Rubric, Target};
use crate::run::{Engine, Runner};
use crate::syntax::{ParseBudget, ScopeKind};
use crate::value::Conventions;
use heck::ToSnakeCase;
use lazy_regex::regex;
use std::cell::OnceCell;
use std::collections::HashSet;
use std::sync::Arc;

/// Something that the student named.
struct OwnName {
    name: String,
    is_variable: bool,
    at: Location,
}

/// What a target's files define, apart from what the rubric itself asks for. Read on first need.
pub struct OwnNames {
    engine: Arc<Engine>,
    code: Arc<LocatedSubmission>,
    target: Target,
    names: OnceCell<Vec<OwnName>>,
    in_rubric: OnceCell<HashSet<String>>,
}

impl OwnNames {
    pub fn of(runner: &Runner, group: &Group) -> Self {
        Self {
            engine: Arc::clone(runner.engine()),
            code: Arc::clone(runner.code()),
            target: group.target.clone(),
            names: OnceCell::new(),
            in_rubric: OnceCell::new(),
        }
    }

    fn names(&self) -> &[OwnName] {
        self.names
            .get_or_init(|| self.code.code_of(&self.target).map(own_names).unwrap_or_default())
    }

    pub fn has(&self, name: &str) -> bool {
        self.names().iter().any(|own| own.name == name)
    }

    pub fn has_callable(&self, name: &str) -> bool {
        self.callable(name).is_some()
    }

    /// A constructor goes by `new`, which in a test's line comes before the name that says more.
    fn callable(&self, name: &str) -> Option<&OwnName> {
        self.names().iter().find(|own| !own.is_variable && own.name == name && name != "new")
    }

    /// The observation of a test as a near miss, if that is why it failed.
    pub fn near_miss_in_test(&self, seen: &Observation) -> Option<Observation> {
        let wanted = seen.lacks.as_ref().or_else(|| seen.obstacle()?.lacks.as_ref())?;
        let near_miss = self.near_miss(wanted, seen.shown.as_deref().unwrap_or_default())?;
        Some(Observation { outcome: Outcome::Blocked(near_miss), ..seen.clone() })
    }

    /// The last of the student's functions that a line of a test calls, and where they define it.
    pub fn last_called_in(&self, line: &str) -> Option<(&str, &Location)> {
        let tokens = regex!(r#""(?:\\.|[^"\\])*"|'(?:\\.|[^'\\()])*'|[\w?!-]+"#).find_iter(line);
        let last = tokens.filter_map(|token| self.callable(token.as_str())).last();
        last.map(|own| (&*own.name, &own.at))
    }

    /// `line` is the code that asked for the name.
    fn near_miss(&self, wanted: &str, line: &str) -> Option<Obstacle> {
        // `operator+` is no slip for `operator==`.
        if regex!(r"^operator\W").is_match(wanted) {
            return None;
        }
        let language = &self.code.code_of(&self.target)?.language;
        let taken = self.in_rubric.get_or_init(|| names_in_rubric(&self.engine.rubric, language));
        let is_called = line.contains(&format!("{wanted}("));
        let mut names: Vec<&OwnName> = self.names().iter().collect();
        names.retain(|own| {
            !(own.name == wanted || taken.contains(&own.name) || (is_called && own.is_variable))
        });

        let styled: Vec<String> = names.iter().map(|own| own.name.to_snake_case()).collect();
        let styled: Vec<&str> = styled.iter().map(String::as_str).collect();
        let closest = Likeness::Strict.closest(&wanted.to_snake_case(), &styled)?;
        let own = names[styled.iter().position(|own| *own == closest)?];
        Some(WantedName::new(wanted, &Conventions::PLAIN).misnamed(own.at.clone(), &own.name))
    }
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
    let line = &script.steps.get(position)?.code;
    let near_miss = OwnNames::of(runner, group).near_miss(wanted, line)?;
    Some(Observation {
        outcome: Outcome::Blocked(Obstacle { step: Some(position), ..near_miss }),
        script_steps: seen.script_steps.iter().take(position).cloned().collect(),
        ..seen.clone()
    })
}

/// A function, class or member that some scenario or test uses is meant as it stands.
fn names_in_rubric(rubric: &Rubric, language: &Language) -> HashSet<String> {
    let groups = || rubric.problems.iter().flat_map(Problem::groups);
    let steps = groups().flat_map(|it| it.cases_in(&language.name)).flat_map(|case| &case.steps);
    let steps = steps.filter_map(|step| step.action.script()).flat_map(|script| &script.steps);
    let tests = groups().filter_map(Group::suite).flat_map(|suite| &suite.code.sources);
    let tests: Vec<String> = tests.map(|file| language.code_in_tests(file)).collect();
    let used = regex!(r"(?:\.|->|::)(\w+)|(\w+)[(<]|\(([\w?!*<>=-]+)[\s)]| (\w+(?:-\w+)+[?!]?)");
    let found =
        steps.map(|step| &step.code).chain(&tests).flat_map(|code| used.captures_iter(code));
    found.map(|found| found.extract::<1>().1[0]).chain(["main"]).map(str::to_owned).collect()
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
