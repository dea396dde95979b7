//! Java's grammar, and what the rules, the marker's excerpts and `audit` need to know of it.

use super::{copying, design, facts, remedies};
use crate::syntax::mutation::{InfixKinds, MutationRules, Runs};
use crate::syntax::{
    FlowRules, LandmarkKind, NameRules, PassageRules, Syntax, infix_member_slips, text_of,
};
use tree_sitter::Node;

pub static SYNTAX: Syntax = Syntax {
    grammar: || tree_sitter_java::LANGUAGE.into(),
    highlights: tree_sitter_java::HIGHLIGHTS_QUERY,
    read_node: facts::read,
    copying: copying::RULES,
    flow: FlowRules {
        landmark,
        console_words: &[
            "print", "println", "printf", "next", "nextInt", "nextLine", "readLine", "readln",
        ],
        calls_once: &["computeIfAbsent", "orElseGet", "Thread"],
    },
    names: NameRules {
        methods_are_apart: true,
        methods_see_members: true,
        files_share_names: true,
        libraries_need_no_import: true,
        self_words: &["this"],
        root_words: &["super"],
        is_in_library: NameRules::contains_library,
        has_classes: true,
        library_bases: design::library_bases,
        library_interfaces: design::INTERFACES,
        follows_signs_from_functions: false,
        ..NameRules::PLAIN
    },
    passages: PassageRules {
        containers: &["class_declaration"],
        is_preamble: |node, _| matches!(node.kind(), "import_declaration" | "package_declaration"),
        ..PassageRules::PLAIN
    },
    mutation: MutationRules {
        member_slips: |node, text| infix_member_slips(node, text, &INFIX),
        runs,
        ..MutationRules::BRACES
    },
    remedies: remedies::RULES,
};

const INFIX: InfixKinds = InfixKinds { blank_values: &["0", "null"], ..InfixKinds::BRACES };

fn runs<'a>(node: Node, text: &'a str) -> Runs<'a> {
    // The library calls an override, such as `toString`, without the student naming it.
    if node.kind() == "method_declaration" && !text_of(node, text).starts_with("@Override") {
        Runs::by_name_of(node, text)
    } else {
        Runs::WithItsSurroundings
    }
}

fn landmark(node: Node, text: &str) -> Option<LandmarkKind> {
    match node.kind() {
        "binary_expression" | "assignment_expression" => LandmarkKind::of_infix(node, text),
        "method_invocation" => match text_of(node.child_by_field_name("name")?, text) {
            // The operators of BigInteger and BigDecimal.
            "subtract" | "multiply" | "divide" | "mod" | "pow" => Some(LandmarkKind::Arithmetic),
            "charAt" | "get" | "substring" => Some(LandmarkKind::Lookup),
            _ => None,
        },
        "array_access" => Some(LandmarkKind::Lookup),
        "return_statement" => Some(LandmarkKind::Return),
        "if_statement" | "ternary_expression" => Some(LandmarkKind::Choice { leading: 1 }),
        "switch_block" => Some(LandmarkKind::Choice { leading: 0 }),
        "lambda_expression" | "method_reference" => Some(LandmarkKind::Deferred),
        _ => None,
    }
}
