//! The places in a file that decide what becomes of a call's result.

use super::tree::{children, descendants, line_of, text_of};
use std::collections::BTreeSet;
use std::ops::{Range, RangeInclusive};
use tree_sitter::{Node, Tree};

const DIVISIONS: [&str; 9] =
    ["/", "//", "%", ">>", "divide", "mod", "quotient", "remainder", "modulo"];

pub struct FlowRules {
    pub landmark: fn(Node, &str) -> Option<LandmarkKind>,
    /// The library's functions that read input or print.
    pub console_words: &'static [&'static str],
    /// The library's functions that are given a function, and do not call it over and over.
    pub calls_once: &'static [&'static str],
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum LandmarkKind {
    Arithmetic,
    /// An item is taken from a table.
    Lookup,
    Return,
    /// After so many leading parts, only one of the others runs.
    Choice {
        leading: usize,
    },
    /// Its code runs when something else asks, as a lambda's does.
    Deferred,
}

pub struct Landmark {
    pub kind: LandmarkKind,
    pub span: Range<usize>,
    pub lines: RangeInclusive<u32>,
    /// The operands of arithmetic, or the branches of a choice.
    pub parts: Vec<Range<usize>>,
    /// Whether it is arithmetic that takes a quotient or a remainder.
    pub divides: bool,
}

impl LandmarkKind {
    /// For a node with an `operator` between two operands. Adding words to a value is no arithmetic.
    pub fn of_infix(node: Node, text: &str) -> Option<Self> {
        let operator = text_of(node.child_by_field_name("operator")?, text);
        let computes = match operator.trim_end_matches('=') {
            "+" => {
                let left = node.named_child(0).filter(|left| left.kind() == node.kind());
                let mut operands = [node].into_iter().chain(left).flat_map(children);
                !operands.any(|operand| operand.kind().starts_with("string"))
            }
            "%" => !node.named_child(0)?.kind().starts_with("string"),
            other => matches!(other, "-" | "*" | "/" | "//" | "**" | "<<" | ">>"),
        };
        computes.then_some(Self::Arithmetic)
    }
}

/// In the order in which they start. Arithmetic that only finds a place in a table is left out, and
/// so is adding to the end of a variable that was set to a string or a list.
pub fn find(tree: &Tree, text: &str, rules: &FlowRules) -> Vec<Landmark> {
    let mut found = Vec::new();
    let mut lookup_to = 0;
    let mut sequences = BTreeSet::new();
    for node in descendants(tree.root_node()).filter(Node::is_named) {
        match assigned(node, text) {
            Some((name, "string" | "string_literal" | "list")) => sequences.insert(name),
            Some((name, kind)) if kind.contains("integer") => sequences.remove(name),
            _ => false,
        };
        let operator = || operator_of(node, text);
        let is_sequence = |first| sequences.contains(text_of(first, text));
        let Some(kind) = (rules.landmark)(node, text) else { continue };
        let parts = match kind {
            LandmarkKind::Lookup => {
                lookup_to = lookup_to.max(node.end_byte());
                continue;
            }
            LandmarkKind::Arithmetic if node.end_byte() <= lookup_to => continue,
            LandmarkKind::Arithmetic
                if operator() == "+" && node.named_child(0).is_some_and(is_sequence) =>
            {
                continue;
            }
            LandmarkKind::Arithmetic => children(node),
            LandmarkKind::Choice { leading } => children(node).into_iter().skip(leading).collect(),
            LandmarkKind::Return | LandmarkKind::Deferred => Vec::new(),
        };
        let last_line = u32::try_from(node.end_position().row + 1).unwrap_or(u32::MAX);
        found.push(Landmark {
            kind,
            span: node.byte_range(),
            lines: line_of(node)..=last_line,
            parts: parts.iter().map(Node::byte_range).collect(),
            divides: kind == LandmarkKind::Arithmetic && DIVISIONS.contains(&operator()),
        });
    }
    found
}

fn operator_of<'a>(node: Node, text: &'a str) -> &'a str {
    let named = ["operator", "name"].into_iter().find_map(|field| node.child_by_field_name(field));
    let operator = named.or_else(|| node.named_child(0));
    operator.map_or("", |operator| text_of(operator, text).trim_end_matches('='))
}

/// The variable that a statement or declaration sets, and the kind of node that it is set to.
fn assigned<'a>(node: Node<'a>, text: &'a str) -> Option<(&'a str, &'a str)> {
    let [name, value] = match node.kind() {
        "assignment" => ["left", "right"],
        "variable_declarator" => ["name", "value"],
        _ => return None,
    };
    Some((text_of(node.child_by_field_name(name)?, text), node.child_by_field_name(value)?.kind()))
}
