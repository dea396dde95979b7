//! A problem, and who marks it.

use super::domain::Domain;
use super::group::Group;
use super::settlements::Settlements;
use super::target::Target;
use crate::language::Linter;
use crate::limits::Limits;
use crate::points::Points;
use crate::results::{MarkingItem, RuleKind};
use crate::rubric::layout::StdinLayout;
use crate::text::SafeText;
use std::collections::BTreeMap;
use std::path::PathBuf;

#[derive(Debug, Clone)]
pub struct Problem {
    pub id: String,
    pub title: String,
    pub points: Points,
    /// Extra credit, outside the rubric's `total`.
    pub is_extra: bool,
    /// The problem's own `module`, `function` and `helpers`.
    pub target: Target,
    pub limits: Limits,
    pub marking: Marking,
    /// The rubric's, with its own laid over them.
    pub settle: Settlements,
    pub items: Vec<MarkingItem>,
}

#[derive(Debug, Clone)]
pub enum Marking {
    /// Groups of cases earn the points, and rules take some away. With no groups, all are earned.
    Automatic(AutomaticMarking),
    /// A person gives the mark.
    Manual(ManualMarking),
}

#[derive(Debug, Clone)]
pub struct AutomaticMarking {
    pub groups: Vec<Group>,
    pub rules: Vec<Requirement>,
    pub hints: Vec<Hint>,
    pub inputs: DeclaredInputs,
}

/// What to put before the person who marks a problem.
#[derive(Debug, Clone)]
pub struct ManualMarking {
    /// What earns the points.
    pub guide: String,
    /// Patterns for comments to cut out.
    pub comments: Vec<regex::Regex>,
    /// Patterns for definitions to cut out.
    pub definitions: Vec<regex::Regex>,
    /// Run and show the student's own tests that use this function.
    pub tests: Option<String>,
    /// What items are added to, where that is not the problem's points.
    pub start: Option<Points>,
}

/// A rule, and what breaking it costs.
#[derive(Debug, Clone)]
pub struct Requirement {
    pub rule: RuleKind,
    /// What is forbidden or required, for the rules that take `names`.
    pub names: Vec<String>,
    pub deduct: Points,
    /// Present for the rule `lint`.
    pub lint: Option<LintRule>,
}

#[derive(Debug, Clone)]
pub struct LintRule {
    pub linter: Linter,
    /// What a finding costs. Without it, the first costs the rule's `deduct`.
    pub each: Option<Points>,
    /// Those whose files it is run on.
    pub languages: Vec<String>,
    /// The files and folders that its command names after `{rubric}/`, as they are written there.
    pub named: Vec<String>,
}

/// One of the `names` of the rule `implements`: `Shape`, or `Circle: Shape`.
pub struct Inheritance<'a> {
    pub class: Option<&'a str>,
    pub base: &'a str,
}

impl<'a> Inheritance<'a> {
    /// Packages and type arguments are dropped.
    pub fn read(written: &'a str) -> Option<Self> {
        let (_, class, base) = lazy_regex::regex_captures!(
            r"^\s*(?:(?:\w+(?:\.|::))*(\w+)(?:<.*?>)?\s*(?::|\simplements\s|\sextends\s)\s*)??(?:\w+(?:\.|::))*(\w+)(?:<.*>|\[.*\])?\s*$",
            written
        )?;
        Some(Self { class: Some(class).filter(|name| !name.is_empty()), base })
    }
}

/// A known-wrong solution, and what to tell a student who answers as it does.
#[derive(Debug, Clone)]
pub struct Hint {
    pub solution: PathBuf,
    pub message: SafeText,
}

/// The inputs that a problem admits, from which cases are generated and failures are shrunk.
#[derive(Debug, Clone)]
pub struct DeclaredInputs {
    /// By their names in `function` or in `stdin`.
    pub domains: BTreeMap<String, Domain>,
    /// How they are written out for a program.
    pub stdin: Option<StdinLayout>,
}

impl Problem {
    pub fn automatic(&self) -> Option<&AutomaticMarking> {
        match &self.marking {
            Marking::Automatic(automatic) => Some(automatic),
            Marking::Manual(_) => None,
        }
    }

    pub fn groups(&self) -> &[Group] {
        self.automatic().map_or(&[], |automatic| &automatic.groups)
    }

    pub fn rules(&self) -> &[Requirement] {
        self.automatic().map_or(&[], |automatic| &automatic.rules)
    }

    pub fn is_of_rules_alone(&self) -> bool {
        self.automatic().is_some_and(|automatic| automatic.groups.is_empty())
    }

    pub fn hints(&self) -> &[Hint] {
        self.automatic().map_or(&[], |automatic| &automatic.hints)
    }
}
