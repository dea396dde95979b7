//! What the copy check makes of Java's syntax.

use crate::syntax::lexemes::{CopyRules, NodeRole};
use tree_sitter::Node;

pub const RULES: CopyRules = CopyRules {
    role,
    harmless_names: &[
        "String",
        "StringBuilder",
        "Integer",
        "Double",
        "List",
        "ArrayList",
        "Map",
        "HashMap",
        "Set",
        "HashSet",
        "Math",
    ],
    ..CopyRules::PLAIN
};

fn role<'a>(node: Node, parent: Node, text: &'a str) -> NodeRole<'a> {
    let declare = |declarator: Option<Node>| {
        NodeRole::write_to(declarator.and_then(|it| it.child_by_field_name("name")), true, text)
    };
    match node.kind() {
        "import_declaration" | "package_declaration" | "modifiers" | "throws" => NodeRole::Ignored,
        "method_declaration" | "constructor_declaration" => NodeRole::Function,
        "class_declaration"
        | "interface_declaration"
        | "enum_declaration"
        | "record_declaration" => NodeRole::Class,
        "local_variable_declaration" | "field_declaration" => {
            declare(NodeRole::sole_declarator(node))
        }
        "variable_declarator" if parent.kind() != "spread_parameter" => declare(Some(node)),
        // `this.size` is `size`.
        "this" | "." if is_own_member(parent) => NodeRole::Ignored,
        _ => NodeRole::usual(node, parent, text),
    }
}

fn is_own_member(access: Node) -> bool {
    access.child_by_field_name("object").is_some_and(|object| object.kind() == "this")
}
