//! Python's grammar, and what the rules, the marker's excerpts and `audit` need to know of it.

use super::{copying, design, facts, remedies};
use crate::syntax::mutation::{InfixKinds, MAIN, MutationRules, Runs};
use crate::syntax::{
    FlowRules, LandmarkKind, NameRules, PassageRules, Syntax, infix_member_slips, text_of,
};
use tree_sitter::Node;

pub static SYNTAX: Syntax = Syntax {
    grammar: || tree_sitter_python::LANGUAGE.into(),
    highlights: tree_sitter_python::HIGHLIGHTS_QUERY,
    read_node: facts::read,
    copying: copying::RULES,
    flow: FlowRules {
        landmark,
        console_words: &["print", "write", "input", "readline"],
        calls_once: &["Thread", "partial", "cache", "lru_cache"],
    },
    names: NameRules {
        assigns_in_order: true,
        self_words: &["self", "cls"],
        folder_module: Some("__init__"),
        has_classes: true,
        library_bases: design::library_bases,
        library_interfaces: design::INTERFACES,
        follows_signs_from_functions: false,
        ..NameRules::PLAIN
    },
    passages: PassageRules {
        containers: &["class_definition"],
        is_preamble: |node, _| node.kind().contains("import"),
        is_documentation: is_docstring,
        ..PassageRules::PLAIN
    },
    mutation: MutationRules {
        true_literal: "True",
        false_literal: "False",
        body_returning: |literal| format!("return {literal}"),
        slips: |mutator, node| mutator.infix_slips(node, &INFIX),
        member_slips: |node, text| infix_member_slips(node, text, &INFIX),
        runs,
        ..MutationRules::BRACES
    },
    remedies: remedies::RULES,
};

const INFIX: InfixKinds = InfixKinds {
    operations: &[
        "binary_operator",
        "boolean_operator",
        "comparison_operator",
        "augmented_assignment",
    ],
    negations: &["not_operator", "unary_operator"],
    conditionals: &["if_statement", "elif_clause"],
    empty_statement: "pass",
    blank_values: &["None"],
};

fn is_docstring(node: Node) -> bool {
    node.kind() == "expression_statement"
        && node.named_child(0).is_some_and(|child| child.kind() == "string")
}

fn runs<'a>(node: Node, text: &'a str) -> Runs<'a> {
    let field = |name| node.child_by_field_name(name).map_or("", |child| text_of(child, text));
    match node.kind() {
        "if_statement" if field("condition").contains("__name__") => Runs::WhenNamed(MAIN),
        "assert_statement" => Runs::Never,
        // Python calls `__init__` and its like without their being named.
        "function_definition" if !field("name").starts_with("__") => Runs::by_name_of(node, text),
        _ => Runs::WithItsSurroundings,
    }
}

fn landmark(node: Node, text: &str) -> Option<LandmarkKind> {
    match node.kind() {
        "binary_operator" | "augmented_assignment" => LandmarkKind::of_infix(node, text),
        "subscript" => Some(LandmarkKind::Lookup),
        "return_statement" => Some(LandmarkKind::Return),
        "if_statement" => Some(LandmarkKind::Choice { leading: 1 }),
        "lambda" | "generator_expression" => Some(LandmarkKind::Deferred),
        _ => None,
    }
}
