//! What the copy check makes of the two languages' syntax.

use crate::syntax::lexemes::{CopyRules, NodeRole};
use crate::syntax::text_of;
use tree_sitter::Node;

pub const RULES: CopyRules = CopyRules {
    role,
    harmless_names: &["string", "vector", "map", "set", "size_t"],
    ..CopyRules::PLAIN
};

fn role<'a>(node: Node, parent: Node, text: &'a str) -> NodeRole<'a> {
    let field = |node: Node, name| node.child_by_field_name(name).map(|it| text_of(it, text));
    match node.kind() {
        "preproc_include"
        | "preproc_call"
        | "using_declaration"
        | "storage_class_specifier"
        | "type_qualifier"
        | "access_specifier"
        | "virtual_specifier" => NodeRole::Ignored,
        ":" if parent.kind() == "field_declaration_list" => NodeRole::Ignored,
        "(" | ")" if parent.kind() == "condition_clause" => NodeRole::Ignored,
        // `std::cout` is `cout`, and `this->size` is `size`.
        "namespace_identifier" | "::" if field(parent, "scope") == Some("std") => NodeRole::Ignored,
        "this" | "->" if field(parent, "argument") == Some("this") => NodeRole::Ignored,
        "preproc_arg" => NodeRole::Unsplit,
        "preproc_if"
            if field(node, "condition") == Some("0") && field(node, "alternative").is_none() =>
        {
            NodeRole::NeverRuns
        }
        "function_definition" => NodeRole::Function,
        "class_specifier" | "struct_specifier" if field(node, "body").is_some() => NodeRole::Class,
        "declaration" | "field_declaration" => match NodeRole::sole_declarator(node) {
            Some(declarator) => declared(declarator, parent, text),
            None => NodeRole::Plain,
        },
        "init_declarator" => declared(node, parent, text),
        _ => NodeRole::usual(node, parent, text),
    }
}

fn declared<'a>(mut declarator: Node, parent: Node, text: &'a str) -> NodeRole<'a> {
    while let Some(inner) = declarator.child_by_field_name("declarator") {
        // Putting functions in another order calls for other prototypes. Within a function,
        // `vector<int> seen(size);` only looks like one.
        if declarator.kind() == "function_declarator" && parent.kind() != "compound_statement" {
            return NodeRole::Ignored;
        }
        declarator = inner;
    }
    NodeRole::write_to(Some(declarator), true, text)
}
