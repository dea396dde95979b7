//! Which parts of a reference a problem's cases can run, judged by the names that each part uses.
//!
//! It errs towards too much. What no problem reaches, such as templates and the reference's own
//! tests, is not mutated.

use crate::language::locate::fold;
use crate::rubric::{Call, CallCheck, Check, Problem};
use crate::syntax::{Dialect, children, descendants, text_of};
use std::collections::BTreeSet;
use std::ops::Range;
use tree_sitter::Node;

const MAIN: &str = "main";

/// A stretch of a file that runs only when something names it.
pub struct Part {
    /// `None` for code that no case runs at all.
    pub name: Option<String>,
    pub range: Range<usize>,
}

pub struct Outline<'a> {
    pub text: &'a str,
    pub parts: Vec<Part>,
}

impl<'a> Outline<'a> {
    pub fn new(dialect: Dialect, root: Node, text: &'a str) -> Self {
        let mut parts: Vec<Part> = Vec::new();
        for node in descendants(root).skip(1) {
            let is_inside =
                parts.last().is_some_and(|part| part.range.contains(&node.start_byte()));
            if !is_inside && let Some(name) = part_name(dialect, node, text) {
                parts.push(Part { name: name.map(str::to_owned), range: node.byte_range() });
            }
        }
        Self { text, parts }
    }

    pub fn part_at(&self, offset: usize) -> Option<&Part> {
        self.parts.iter().find(|part| part.range.contains(&offset))
    }

    /// What lies between the parts, and so runs whenever the file is loaded.
    fn loose_text(&self) -> impl Iterator<Item = &'a str> {
        let starts = [0].into_iter().chain(self.parts.iter().map(|part| part.range.end));
        let ends = self.parts.iter().map(|part| part.range.start).chain([self.text.len()]);
        starts.zip(ends).map(|(start, end)| &self.text[start..end])
    }
}

/// `Some` where the node is a part.
fn part_name<'a>(dialect: Dialect, node: Node, text: &'a str) -> Option<Option<&'a str>> {
    let field = |name| node.child_by_field_name(name);
    let name = field("name").map(|name| text_of(name, text));
    match (dialect, node.kind()) {
        (Dialect::Racket, _) => Some(racket_definition(node, text)),
        (Dialect::Python, "if_statement") => {
            text_of(field("condition")?, text).contains("__name__").then_some(Some(MAIN))
        }
        (Dialect::Python, "assert_statement") | (Dialect::Rust, "attribute_item") => Some(None),
        (Dialect::Rust, "mod_item") => {
            text_of(node.prev_named_sibling()?, text).contains("test").then_some(None)
        }
        // The language calls these without naming them.
        (Dialect::Python, "function_definition") if name?.starts_with("__") => None,
        (Dialect::Java, "method_declaration") if text_of(node, text).starts_with("@Override") => {
            None
        }
        (Dialect::Rust, "function_item") if is_in_trait_impl(node) => None,
        (Dialect::C, "function_definition") => {
            let name = descendants(field("declarator")?).find(|node| node.kind() == "identifier");
            Some(Some(text_of(name?, text)))
        }
        (Dialect::C, "declaration") => {
            descendants(node).any(|node| node.kind() == "function_declarator").then_some(None)
        }
        (_, "function_definition" | "method_declaration" | "function_item") => Some(name),
        (_, kind) if kind.ends_with("comment") => Some(None),
        _ => None,
    }
}

fn is_in_trait_impl(function: Node) -> bool {
    let owner = function.parent().and_then(|body| body.parent());
    owner.is_some_and(|owner| owner.child_by_field_name("trait").is_some())
}

fn racket_definition<'a>(form: Node, text: &'a str) -> Option<&'a str> {
    let [keyword, head, ..] = children(form)[..] else { return None };
    let name = descendants(head).find(|node| node.kind() == "symbol")?;
    matches!(text_of(keyword, text), "define" | "define/contract").then(|| text_of(name, text))
}

/// The names that a problem's cases can reach in some files.
pub struct Reach {
    graded: Vec<String>,
    by_cases: BTreeSet<String>,
    by_helpers: BTreeSet<String>,
}

impl Reach {
    pub fn new(problem: &Problem, dialect: Dialect, files: &[&Outline]) -> Self {
        let mut roots: Vec<&str> = files.iter().flat_map(|file| file.loose_text()).collect();
        let (mut graded, mut helpers) = (Vec::new(), Vec::new());
        for group in &problem.groups {
            // The reference may spell the function in its own language's way.
            let function = group.target.function.as_ref().map(|function| fold(&function.name));
            let defined = files.iter().flat_map(|file| &file.parts).flat_map(|part| &part.name);
            graded.extend(defined.filter(|name| Some(fold(name)) == function).cloned());
            roots.extend(group.cases.iter().filter_map(|case| match &case.check {
                Check::Call(CallCheck { call: Call::Expression(text), .. }) => Some(text.as_str()),
                Check::Call(_) => None,
                Check::Program(_) => Some(MAIN),
            }));
            helpers.extend(group.target.helpers.iter().map(|helper| helper.text.as_str()));
        }
        roots.extend(graded.iter().map(String::as_str));
        let by_cases = names(roots, dialect, files);
        Self { graded, by_cases, by_helpers: names(helpers, dialect, files) }
    }

    /// How indirectly the problem runs this part, or the code between parts, if it does at all.
    pub fn remoteness(&self, part: Option<&Part>) -> Option<usize> {
        let Some(part) = part else { return Some(0) };
        let name = part.name.as_ref()?;
        let ways = [
            self.graded.contains(name),
            self.by_cases.contains(name),
            self.by_helpers.contains(name),
        ];
        ways.iter().position(|reaches| *reaches)
    }
}

fn names<'a>(
    mut unread: Vec<&'a str>,
    dialect: Dialect,
    files: &[&Outline<'a>],
) -> BTreeSet<String> {
    let mut reached = BTreeSet::new();
    while let Some(text) = unread.pop() {
        for word in words(dialect, text) {
            if !reached.contains(&word) {
                for file in files {
                    let named = file.parts.iter().filter(|part| part.name.as_ref() == Some(&word));
                    unread.extend(named.map(|part| &file.text[part.range.clone()]));
                }
                reached.insert(word);
            }
        }
    }
    reached
}

fn words(dialect: Dialect, text: &str) -> impl Iterator<Item = String> {
    let is_gap = move |c: char| match dialect {
        Dialect::Racket => c.is_whitespace() || "()[]{}'`,\";".contains(c),
        _ => !c.is_alphanumeric() && c != '_',
    };
    text.split(is_gap).filter(|word| !word.is_empty()).map(str::to_owned)
}
