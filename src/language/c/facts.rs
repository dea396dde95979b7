//! Facts from a C tree. A macro counts as a function, and its body is read word by word.

use crate::language::c_family::syntax::{note_backward_jumps, read_common};
use crate::syntax::{FactReader, ScopeKind, descendants};
use tree_sitter::Node;

pub(super) fn read<'t>(reader: &mut FactReader<'t>, node: Node<'t>) {
    match node.kind() {
        "function_definition" => {
            let Some(declarator) = node.child_by_field_name("declarator") else { return };
            reader.define(ScopeKind::Function, declared_name(reader, declarator), node);
            for list in reader.walk(declarator).filter(|part| part.kind() == "parameter_list") {
                reader.bind_all(Some(list));
            }
            note_backward_jumps(reader, node);
            reader.queue_fields(node, &["body"]);
        }
        "declaration" => {
            for declarator in node.children_by_field_name("declarator", &mut node.walk()) {
                reader.queue(declarator);
                // A global with a value gets a scope of its own, below.
                let is_variable = reader.in_function() || declarator.kind() != "init_declarator";
                if is_variable && !is_prototype(declarator) {
                    reader.bind(declared_name(reader, declarator));
                }
            }
        }
        "init_declarator" => {
            if !reader.in_function() {
                reader.define(ScopeKind::Value, declared_name(reader, node), node);
            }
            reader.queue_fields(node, &["value"]);
        }
        "call_expression" => match node.child_by_field_name("function") {
            Some(function) if function.kind() == "identifier" => {
                reader.note(vec![reader.text(function).to_owned()], true, node);
                reader.queue_fields(node, &["arguments"]);
            }
            _ => reader.queue_children(node),
        },
        "identifier" => reader.mention(node),
        "function_declarator" => {}
        _ => read_common(reader, node),
    }
}

fn declared_name<'t>(reader: &FactReader<'t>, declarator: Node) -> &'t str {
    descendants(declarator).find(|part| part.kind() == "identifier").map_or("", |n| reader.text(n))
}

fn is_prototype(declarator: Node) -> bool {
    let before_name = descendants(declarator).take_while(|part| part.kind() != "identifier");
    before_name.last().is_some_and(|holder| holder.kind() == "function_declarator")
}
