//! Rust's grammar, and what the rules, the marker's excerpts and `audit` need to know of it.

use super::{copying, design, facts};
use crate::syntax::mutation::{InfixKinds, MutationRules, Runs};
use crate::syntax::remedies::RemedyRules;
use crate::syntax::{FlowRules, LandmarkKind, NameRules, PassageRules, Syntax, text_of};
use tree_sitter::Node;

pub static SYNTAX: Syntax = Syntax {
    grammar: || tree_sitter_rust::LANGUAGE.into(),
    highlights: tree_sitter_rust::HIGHLIGHTS_QUERY,
    read_node: facts::read,
    copying: copying::RULES,
    flow: FlowRules {
        landmark,
        console_words: &["print", "println", "writeln", "read_line"],
        calls_once: &["with", "with_borrow_mut", "or_insert_with", "unwrap_or_else", "spawn"],
    },
    names: NameRules {
        libraries_need_no_import: true,
        self_words: &["self", "Self"],
        root_words: &["crate", "super"],
        folder_module: Some("mod"),
        is_in_library: NameRules::contains_library,
        has_classes: true,
        library_bases: design::library_bases,
        library_interfaces: design::INTERFACES,
        follows_signs_from_functions: false,
        ..NameRules::PLAIN
    },
    passages: PassageRules {
        containers: &["impl_item", "mod_item"],
        is_preamble: |node, _| {
            node.kind() == "use_declaration" || node.kind().contains("attribute")
        },
        ..PassageRules::PLAIN
    },
    mutation: MutationRules {
        slips: |mutator, node| mutator.infix_slips(node, &INFIX),
        runs,
        ..MutationRules::BRACES
    },
    remedies: RemedyRules {
        terminator: Some(";"),
        terminator_signs: &["`;`", "expected `()`"],
        unknown_name: Some(r"(?:cannot find|undeclared|unresolved|no method named)[^`\n]*`(\w+)`"),
        imports: &[
            ("use std::collections::*;", "(Hash|BTree)(Map|Set)|VecDeque|BinaryHeap|LinkedList"),
            ("use std::cmp::*;", "Ordering|Reverse|min|max"),
            ("use std::io::prelude::*;", "flush|lines|read_line|read_to_string|write_all"),
            ("use std::io;", "io"),
            ("use std::cmp;", "cmp"),
            ("use std::fmt;", "fmt"),
            ("use std::fs;", "fs"),
            ("use std::env;", "env"),
            ("use std::rc::Rc;", "Rc"),
            ("use std::cell::*;", "(Ref)?Cell"),
        ],
        precedes_imports: |node| node.kind() == "inner_attribute_item",
        ..RemedyRules::PLAIN
    },
};

const INFIX: InfixKinds = InfixKinds {
    operations: &["binary_expression", "compound_assignment_expr", "range_expression"],
    conditionals: &["if_expression"],
    ..InfixKinds::BRACES
};

fn runs<'a>(node: Node, text: &'a str) -> Runs<'a> {
    match node.kind() {
        "attribute_item" => Runs::Never,
        "mod_item" if is_under_test_attribute(node, text) => Runs::Never,
        // The language calls `drop`, `fmt` and operators without their being named.
        "function_item" if !is_in_trait_impl(node) => Runs::by_name_of(node, text),
        _ => Runs::WithItsSurroundings,
    }
}

fn is_under_test_attribute(module: Node, text: &str) -> bool {
    module.prev_named_sibling().is_some_and(|above| text_of(above, text).contains("test"))
}

fn is_in_trait_impl(function: Node) -> bool {
    let owner = function.parent().and_then(|body| body.parent());
    owner.is_some_and(|owner| owner.child_by_field_name("trait").is_some())
}

fn landmark(node: Node, text: &str) -> Option<LandmarkKind> {
    match node.kind() {
        "binary_expression" | "compound_assignment_expr" => LandmarkKind::of_infix(node, text),
        // What a macro is given is only tokens.
        "token_tree" => {
            let tokens: Vec<_> = node.children(&mut node.walk()).collect();
            let computes =
                |pair: &[Node]| pair[0].is_named() && matches!(pair[1].kind(), "*" | "/");
            tokens.windows(2).any(computes).then_some(LandmarkKind::Arithmetic)
        }
        "index_expression" => Some(LandmarkKind::Lookup),
        "return_expression" => Some(LandmarkKind::Return),
        "if_expression" => Some(LandmarkKind::Choice { leading: 1 }),
        "match_block" => Some(LandmarkKind::Choice { leading: 0 }),
        "closure_expression" => Some(LandmarkKind::Deferred),
        _ => None,
    }
}
