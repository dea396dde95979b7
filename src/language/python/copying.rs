//! What the copy check makes of Python's syntax.

use crate::syntax::lexemes::{CopyRules, NodeRole};
use crate::syntax::text_of;
use tree_sitter::Node;

pub const RULES: CopyRules = CopyRules {
    role,
    harmless_names: &["range", "len", "list", "dict", "set", "tuple", "int", "float", "str", "abs"],
    ..CopyRules::PLAIN
};

fn role<'a>(node: Node, parent: Node, text: &'a str) -> NodeRole<'a> {
    let is_empty = |items| matches!(text_of(items, text), "range(0)" | "[]" | "()");
    match node.kind() {
        "import_statement"
        | "import_from_statement"
        | "future_import_statement"
        | "pass_statement"
        | "line_continuation"
        | "string_start"
        | "string_end" => NodeRole::Ignored,
        // Annotations change nothing that a program does.
        "type" | "->" | ":" => NodeRole::Ignored,
        "for_statement" if node.child_by_field_name("right").is_some_and(is_empty) => {
            NodeRole::NeverRuns
        }
        "function_definition" => NodeRole::Function,
        "class_definition" => NodeRole::Class,
        "expression_statement" if node.named_child(0).is_some_and(|it| it.kind() == "string") => {
            NodeRole::Comment
        }
        _ => NodeRole::usual(node, parent, text),
    }
}
