//! Facts from a Java tree.

use super::design;
use crate::syntax::{FactReader, ScopeKind, children, split_path};
use tree_sitter::Node;

/// The kind of node for `a.b`, and the fields that hold its two sides.
const FIELD: [&str; 3] = ["field_access", "object", "field"];

pub(super) fn read<'t>(reader: &mut FactReader<'t>, node: Node<'t>) {
    match node.kind() {
        "class_declaration"
        | "interface_declaration"
        | "enum_declaration"
        | "record_declaration" => {
            let is_local = reader.in_function();
            reader.define(ScopeKind::Class, reader.field(node, "name"), node);
            design::note_class(reader, node, is_local);
            reader.queue_fields(node, &["superclass", "parameters", "body"]);
        }
        "method_declaration" => {
            read_function(reader, node, reader.field(node, "name"));
            design::note_method(reader, node);
        }
        "constructor_declaration" | "compact_constructor_declaration" => {
            read_function(reader, node, "new");
        }
        "variable_declarator" | "formal_parameter" | "catch_formal_parameter" => {
            if reader.in_function() {
                reader.bind(reader.field(node, "name"));
            } else {
                reader.define(ScopeKind::Value, reader.field(node, "name"), node);
            }
            reader.queue_fields(node, &["type", "value"]);
        }
        "lambda_expression" => {
            reader.bind_all(node.child_by_field_name("parameters"));
            reader.queue_fields(node, &["body"]);
        }
        "enhanced_for_statement" => {
            reader.note_loop("a for loop", node);
            reader.bind(reader.field(node, "name"));
            reader.queue_fields(node, &["value", "body"]);
        }
        kind @ ("for_statement" | "while_statement" | "do_statement") => {
            reader.note_loop(&format!("a {} loop", kind.trim_end_matches("_statement")), node);
            reader.queue_children(node);
        }
        "method_invocation" => read_invocation(reader, node),
        "method_reference" => {
            let Some(owner) = node.named_child(0) else { return };
            let mut path = reader.dotted(owner, FIELD);
            path.extend(reader.text(node).rsplit("::").next().map(|name| name.trim().to_owned()));
            reader.note(path, true, node);
        }
        "object_creation_expression" => {
            let class = reader.field(node, "type").split('<').next().unwrap_or_default();
            reader.note([split_path(class), vec!["new".to_owned()]].concat(), true, node);
            reader.queue_children(node);
        }
        "explicit_constructor_invocation" if reader.field(node, "constructor") == "this" => {
            let class = reader.class().map(|class| class.name.clone()).unwrap_or_default();
            note_call(reader, vec![class, "new".to_owned()], node, node);
        }
        "field_access" | "identifier" => {
            let path = reader.dotted(node, FIELD);
            reader.note(path, false, node);
        }
        "type_identifier" | "scoped_type_identifier" => {
            reader.note(split_path(reader.text(node)), false, node);
        }
        "import_declaration" => match children(node)[..] {
            [name] => reader.import_as(split_path(reader.text(name)), None, node),
            // What follows the name is a `*`.
            [name, ..] => reader.import(split_path(reader.text(name)), None, node),
            [] => {}
        },
        "package_declaration" | "modifiers" => {}
        _ => reader.queue_children(node),
    }
}

fn read_function<'t>(reader: &mut FactReader<'t>, node: Node<'t>, name: &str) {
    // A method of an anonymous class is there to be called, by code that may be the library's.
    if reader.in_function() {
        reader.note(vec![name.to_owned()], true, node);
    }
    reader.define(ScopeKind::Function, name, node);
    let parameters = node.child_by_field_name("parameters").map(children).unwrap_or_default();
    let is_fixed = parameters.iter().all(|parameter| parameter.kind() != "spread_parameter");
    reader.current().arity = is_fixed.then_some(parameters.len());
    reader.queue_fields(node, &["parameters", "body"]);
}

fn read_invocation<'t>(reader: &mut FactReader<'t>, node: Node<'t>) {
    let object = node.child_by_field_name("object");
    let mut path = object.map(|object| reader.dotted(object, FIELD)).unwrap_or_default();
    path.push(reader.field(node, "name").to_owned());
    note_call(reader, path, node, node.child_by_field_name("name").unwrap_or(node));
}

fn note_call<'t>(reader: &mut FactReader<'t>, path: Vec<String>, node: Node<'t>, name: Node) {
    reader.note(path, true, name);
    if let Some(noted) = reader.current().uses.last_mut() {
        noted.span = node.byte_range();
        noted.arguments = node.child_by_field_name("arguments").map(|list| children(list).len());
    }
    reader.queue_fields(node, &["arguments"]);
}
