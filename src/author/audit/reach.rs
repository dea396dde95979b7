//! Which parts of a reference a problem's cases can run, judged by the names that each part uses.
//!
//! It errs towards too much. What no problem reaches, such as templates and the reference's own
//! tests, is not mutated: no case could catch a mistake there.

use crate::graph;
use crate::language::Source;
use crate::rubric::{Action, Problem};
use crate::syntax::mutation::{MAIN, MutationRules, Runs};
use crate::syntax::{ParseBudget, Syntax, descendants};
use crate::text::fold;
use std::collections::BTreeSet;
use std::ops::Range;
use std::sync::Arc;
use tree_sitter::Tree;

/// A stretch of a file that does not run just because the file is loaded, such as a function.
pub struct CodePart {
    /// What must be named for it to run. `None` for code that no case runs at all.
    pub name: Option<String>,
    pub range: Range<usize>,
}

/// A file, cut into parts and the loose code between them.
pub struct FileParts {
    source: Arc<Source>,
    /// In the order of the text. None lies inside another.
    pub parts: Vec<CodePart>,
    /// The methods that run without being named, such as `toString`.
    unnamed: Vec<String>,
}

impl FileParts {
    pub fn new(syntax: &Syntax, tree: &Tree, source: &Arc<Source>) -> Self {
        let (rules, root) = (&syntax.mutation, tree.root_node());
        let mut parts: Vec<CodePart> = Vec::new();
        // The first is the root itself.
        for node in descendants(root).skip(1) {
            if parts.last().is_some_and(|part| part.range.contains(&node.start_byte())) {
                continue;
            }
            // A name in a comment must not make a function look used.
            let is_comment = node.kind().ends_with("comment");
            let runs = if is_comment { Runs::Never } else { (rules.runs)(node, &source.text) };
            let name = match runs {
                Runs::WithItsSurroundings => continue,
                Runs::WhenNamed(name) => Some(name.to_owned()),
                Runs::Never => None,
            };
            parts.push(CodePart { name, range: node.byte_range() });
        }
        let facts = syntax.facts_of(tree, &source.text, &mut ParseBudget::default());
        let scopes = facts.into_iter().flat_map(|facts| facts.scopes);
        let unnamed = scopes.filter(|scope| scope.implied_by.is_some()).map(|scope| scope.name);
        Self { source: Arc::clone(source), parts, unnamed: unnamed.collect() }
    }

    /// `None` in the loose code.
    pub fn part_at(&self, offset: usize) -> Option<&CodePart> {
        self.parts.iter().find(|part| part.range.contains(&offset))
    }

    /// The reference may spell a rubric's function in its own language's way.
    pub fn definitions_of(&self, function: &str) -> impl Iterator<Item = &CodePart> {
        let wanted = Some(fold(function));
        self.parts.iter().filter(move |part| part.name.as_deref().map(fold) == wanted)
    }

    /// What lies between the parts, and so runs whenever the file is loaded.
    fn loose_code(&self) -> Vec<&str> {
        let text = &self.source.text;
        let mut loose = Vec::new();
        let mut start = 0;
        for part in &self.parts {
            loose.push(&text[start..part.range.start]);
            start = part.range.end;
        }
        loose.push(&text[start..]);
        loose
    }
}

/// How directly a problem runs some code, from most to least.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Remoteness {
    /// It is the graded function, or runs when its file is loaded.
    Direct,
    ThroughCases,
    ThroughHelpers,
}

/// The names that a problem's cases can reach in some files.
pub struct Reach {
    graded: Vec<String>,
    by_cases: BTreeSet<String>,
    by_helpers: BTreeSet<String>,
}

impl Reach {
    pub fn new(
        problem: &Problem,
        language: &str,
        rules: &MutationRules,
        files: &[&FileParts],
    ) -> Self {
        let graded = graded_names(problem, files);
        let mut run_by_cases: Vec<&str> = graded.iter().map(String::as_str).collect();
        for file in files {
            run_by_cases.extend(file.loose_code());
        }
        let (mut helpers, mut preambles) = (Vec::new(), BTreeSet::new());
        for group in problem.groups() {
            for step in group.cases_in(language).iter().flat_map(|case| &case.steps) {
                match &step.action {
                    Action::Call(_) | Action::Test(_) => {}
                    Action::Scenario(script) => {
                        preambles.insert(&*script.preamble);
                        run_by_cases.extend(script.steps.iter().map(|step| step.code.as_str()));
                    }
                    Action::Expression(text) => run_by_cases.push(text),
                    Action::Program(_) => run_by_cases.push(MAIN),
                }
            }
            let tests = group.suite().into_iter().flat_map(|suite| &suite.code.sources);
            run_by_cases.extend(tests.map(|file| file.text.as_str()));
            helpers.extend(group.target.helpers.iter().map(|helper| helper.text.as_str()));
        }
        if names_its_own_calls(problem) {
            run_by_cases.extend(preambles);
            run_by_cases.extend(files.iter().flat_map(|file| &file.unnamed).map(String::as_str));
        }
        let by_cases = names_reached(&run_by_cases, rules, files);
        let by_helpers = names_reached(&helpers, rules, files);
        Self { graded, by_cases, by_helpers }
    }

    /// How the problem runs this part, or with `None` the loose code, if it does at all.
    pub fn remoteness(&self, part: Option<&CodePart>) -> Option<Remoteness> {
        let Some(part) = part else { return Some(Remoteness::Direct) };
        let name = part.name.as_ref()?;
        if self.graded.contains(name) {
            Some(Remoteness::Direct)
        } else if self.by_cases.contains(name) {
            Some(Remoteness::ThroughCases)
        } else if self.by_helpers.contains(name) {
            Some(Remoteness::ThroughHelpers)
        } else {
            None
        }
    }
}

/// Scenarios and tests may use any class and member.
pub fn names_its_own_calls(problem: &Problem) -> bool {
    has_scenarios(problem) || problem.groups().iter().any(|group| group.suite().is_some())
}

pub fn has_scenarios(problem: &Problem) -> bool {
    problem.groups().iter().any(|group| !group.scenario_files().is_empty())
}

/// The functions that the problem's groups name, as the files spell them.
fn graded_names(problem: &Problem, files: &[&FileParts]) -> Vec<String> {
    let mut names = Vec::new();
    for group in problem.groups() {
        let Some(function) = &group.target.function else { continue };
        for file in files {
            names.extend(file.definitions_of(&function.name).filter_map(|part| part.name.clone()));
        }
    }
    names
}

/// The words of these texts, and of every part that they name, directly or not.
fn names_reached(texts: &[&str], rules: &MutationRules, files: &[&FileParts]) -> BTreeSet<String> {
    let mut starts = Vec::new();
    for text in texts {
        starts.extend(words(text, rules));
    }
    graph::reachable(starts, |name| names_used_by(name, rules, files))
}

fn names_used_by(name: &str, rules: &MutationRules, files: &[&FileParts]) -> Vec<String> {
    let mut used = Vec::new();
    for file in files {
        for part in &file.parts {
            if part.name.as_deref() == Some(name) {
                used.extend(words(&file.source.text[part.range.clone()], rules));
            }
        }
    }
    used
}

fn words(text: &str, rules: &MutationRules) -> Vec<String> {
    let words = text.split(|c| !(rules.is_name_character)(c));
    words.filter(|word| !word.is_empty()).map(str::to_owned).collect()
}
