//! What the copy check makes of Rust's syntax.

use crate::syntax::lexemes::{CopyRules, NodeRole};
use tree_sitter::Node;

pub const RULES: CopyRules = CopyRules {
    role,
    harmless_names: &["Vec", "String", "HashMap", "vec", "new", "from"],
    ..CopyRules::PLAIN
};

fn role<'a>(node: Node, parent: Node, text: &'a str) -> NodeRole<'a> {
    let field = |name| node.child_by_field_name(name);
    match node.kind() {
        "use_declaration"
        | "attribute_item"
        | "inner_attribute_item"
        | "visibility_modifier"
        | "mutable_specifier" => NodeRole::Ignored,
        "mod_item" if field("body").is_none() => NodeRole::Ignored,
        // A last expression is returned without the word.
        "return" => NodeRole::Ignored,
        _ if is_annotation(node, parent) => NodeRole::Ignored,
        "function_item" => NodeRole::Function,
        "struct_item" | "enum_item" | "impl_item" | "trait_item" | "mod_item" => NodeRole::Class,
        "let_declaration" => NodeRole::write_to(field("pattern"), true, text),
        "const_item" | "static_item" => NodeRole::write_to(field("name"), true, text),
        _ => NodeRole::usual(node, parent, text),
    }
}

/// The `: u32` of a `let`, which can mostly be left to the compiler.
fn is_annotation(node: Node, parent: Node) -> bool {
    parent.kind() == "let_declaration"
        && (node.kind() == ":" || parent.child_by_field_name("type") == Some(node))
}
