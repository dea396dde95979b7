//! Which parts of a reference a problem's cases can run, judged by the names that each part uses.
//!
//! It errs towards too much. What no problem reaches, such as templates and the reference's own
//! tests, is not mutated.

use crate::graph;
use crate::rubric::{Action, Problem};
use crate::syntax::descendants;
use crate::syntax::mutation::{MAIN, MutationRules, Runs};
use crate::text::fold;
use std::collections::BTreeSet;
use std::ops::Range;
use tree_sitter::Node;

/// A stretch of a file that does not run just because the file is loaded.
pub struct Part {
    /// What must be named for it to run. `None` for code that no case runs at all.
    pub name: Option<String>,
    pub range: Range<usize>,
}

/// A file, cut into parts and the loose code between them.
pub struct FileParts<'a> {
    text: &'a str,
    pub parts: Vec<Part>,
}

impl<'a> FileParts<'a> {
    pub fn new(rules: &MutationRules, root: Node, text: &'a str) -> Self {
        let mut parts: Vec<Part> = Vec::new();
        for node in descendants(root).skip(1) {
            if parts.last().is_some_and(|part| part.range.contains(&node.start_byte())) {
                continue;
            }
            let runs = if node.kind().ends_with("comment") {
                Runs::Never
            } else {
                (rules.runs)(node, text)
            };
            let name = match runs {
                Runs::WithItsSurroundings => continue,
                Runs::WhenNamed(name) => Some(name.to_owned()),
                Runs::Never => None,
            };
            parts.push(Part { name, range: node.byte_range() });
        }
        Self { text, parts }
    }

    pub fn part_at(&self, offset: usize) -> Option<&Part> {
        self.parts.iter().find(|part| part.range.contains(&offset))
    }

    /// What lies between the parts, and so runs whenever the file is loaded.
    fn loose_text(&self) -> Vec<&'a str> {
        let (mut loose, mut start) = (Vec::new(), 0);
        for part in &self.parts {
            loose.push(&self.text[start..part.range.start]);
            start = part.range.end;
        }
        loose.push(&self.text[start..]);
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
    pub fn new(problem: &Problem, rules: &MutationRules, files: &[&FileParts]) -> Self {
        let mut roots: Vec<&str> = files.iter().flat_map(|file| file.loose_text()).collect();
        let (mut graded, mut helpers) = (Vec::new(), Vec::new());
        for group in problem.groups() {
            if let Some(function) = &group.target.function {
                // The reference may spell the function in its own language's way.
                let defined = files.iter().flat_map(|file| &file.parts).flat_map(|part| &part.name);
                graded.extend(defined.filter(|name| fold(name) == fold(&function.name)).cloned());
            }
            for step in group.cases().iter().flat_map(|case| &case.steps) {
                match &step.action {
                    Action::Call(_) => {}
                    Action::Expression(text) => roots.push(text),
                    Action::Program(_) => roots.push(MAIN),
                }
            }
            helpers.extend(group.target.helpers.iter().map(|helper| helper.text.as_str()));
        }
        roots.extend(graded.iter().map(String::as_str));
        let by_cases = names_reached(&roots, rules, files);
        Self { graded, by_cases, by_helpers: names_reached(&helpers, rules, files) }
    }

    /// How the problem runs this part, or the code between parts, if it does at all.
    pub fn remoteness(&self, part: Option<&Part>) -> Option<Remoteness> {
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

/// The words of these texts, and of every part that they name, directly or not.
fn names_reached(texts: &[&str], rules: &MutationRules, files: &[&FileParts]) -> BTreeSet<String> {
    graph::reachable(texts.iter().flat_map(|text| words(text, rules)), |name| {
        let mut used = Vec::new();
        for file in files {
            for part in file.parts.iter().filter(|part| part.name.as_ref() == Some(name)) {
                used.extend(words(&file.text[part.range.clone()], rules));
            }
        }
        used
    })
}

fn words(text: &str, rules: &MutationRules) -> Vec<String> {
    let words = text.split(|c| !(rules.is_name_character)(c));
    words.filter(|word| !word.is_empty()).map(str::to_owned).collect()
}
