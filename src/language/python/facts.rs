//! Reads from a Python syntax tree what each scope defines, binds, calls and imports.

use super::design;
use crate::syntax::{FactReader, ScopeKind, children, split_path};
use std::collections::BTreeSet;
use tree_sitter::Node;

/// The kind of node that `a.b` is, and its two fields.
const ATTRIBUTE: [&str; 3] = ["attribute", "object", "attribute"];

pub(super) fn read<'t>(reader: &mut FactReader<'t>, node: Node<'t>) {
    match node.kind() {
        "decorated_definition" => {
            if let Some(definition) = node.child_by_field_name("definition") {
                read(reader, definition);
                design::note_decorators(reader, node);
            }
            for part in children(node) {
                if part.kind() == "decorator" {
                    reader.queue(part);
                }
            }
        }
        "function_definition" => {
            reader.define(ScopeKind::Function, reader.field(node, "name"), node);
            design::note_function(reader);
            reader.queue_fields(node, &["parameters", "body"]);
        }
        "class_definition" => {
            let is_local = reader.in_function();
            reader.define(ScopeKind::Class, reader.field(node, "name"), node);
            design::note_class(reader, node, is_local);
            reader.queue_fields(node, &["superclasses", "body"]);
        }
        "parameters" | "lambda_parameters" => parameters(reader, node),
        // One inside another has been looked through with it.
        "lambda" if !reader.is_marked(node) => {
            for inner in reader.walk(node).skip(1).filter(|part| part.kind() == "lambda") {
                reader.mark(inner);
            }
            let names = called_names(reader, node);
            reader.current().in_lambdas.extend(names.into_iter().map(str::to_owned));
            reader.queue_children(node);
        }
        "assignment" => assignment(reader, node),
        "named_expression" => {
            reader.bind(reader.field(node, "name"));
            reader.queue_fields(node, &["value"]);
        }
        "as_pattern_target" => reader.bind_all(Some(node)),
        "for_statement" | "for_in_clause" => {
            if node.kind() == "for_statement" {
                reader.note_loop("a for loop", node);
            }
            reader.bind_all(node.child_by_field_name("left"));
            reader.queue_fields(node, &["right", "body", "alternative"]);
        }
        kind if kind.ends_with("_comprehension") || kind == "generator_expression" => {
            let first = children(node).into_iter().find(|part| part.kind() == "for_in_clause");
            let source = first.and_then(|clause| clause.child_by_field_name("right"));
            reader.note_loop_over("a comprehension", node, source);
            reader.queue_children(node);
        }
        "while_statement" => {
            reader.note_loop("a while loop", node);
            reader.queue_children(node);
        }
        "call" => call(reader, node),
        "attribute" | "identifier" => {
            let path = reader.dotted(node, ATTRIBUTE);
            reader.note(path, false, node);
        }
        "keyword_argument" => reader.queue_fields(node, &["value"]),
        "import_statement" | "import_from_statement" => import(reader, node),
        // A type hint runs nothing.
        "type" | "global_statement" | "nonlocal_statement" => {}
        _ => reader.queue_children(node),
    }
}

fn parameters<'t>(reader: &mut FactReader<'t>, node: Node<'t>) {
    for parameter in children(node) {
        reader.bind_all(parameter.named_child(0).or(Some(parameter)));
        reader.queue_fields(parameter, &["value"]);
    }
}

fn assignment<'t>(reader: &mut FactReader<'t>, node: Node<'t>) {
    let Some(left) = node.child_by_field_name("left") else { return };
    design::note_assignment(reader, node, left);
    let is_lambda = node.child_by_field_name("right").is_some_and(|right| right.kind() == "lambda");
    match left.kind() {
        "identifier" if is_lambda => reader.define(ScopeKind::Function, reader.text(left), node),
        "identifier" if !reader.in_function() => {
            reader.define(ScopeKind::Value, reader.text(left), node)
        }
        "subscript" | "attribute" => reader.queue(left),
        // The calls in `min, max = min(xs), max(xs)` are not of the new variables.
        _ if !reader.in_function() => {
            let called = called_names(reader, node);
            for name in reader.walk(left).filter(|part| part.kind() == "identifier") {
                if !called.contains(reader.text(name)) {
                    reader.bind(reader.text(name));
                }
            }
        }
        _ => reader.bind_all(Some(left)),
    }
    reader.queue_fields(node, &["right"]);
}

fn called_names<'t>(reader: &FactReader<'t>, node: Node<'t>) -> BTreeSet<&'t str> {
    let calls = reader.walk(node).filter(|part| part.kind() == "call");
    let functions = calls.filter_map(|call| call.child_by_field_name("function"));
    functions.filter(|name| name.kind() == "identifier").map(|name| reader.text(name)).collect()
}

fn call<'t>(reader: &mut FactReader<'t>, node: Node<'t>) {
    let Some(function) = node.child_by_field_name("function") else { return };
    let path = reader.dotted(function, ATTRIBUTE);
    if path.last().is_some_and(|name| name == "__import__" || name == "import_module") {
        let first = node.child_by_field_name("arguments").and_then(|list| list.named_child(0));
        if let Some(name) = first.filter(|argument| argument.kind() == "string") {
            reader.import(split_path(reader.text(name).trim_matches(['"', '\''])), None, node);
        }
    }
    reader.note(path, true, node);
    reader.queue_fields(node, &["arguments"]);
}

fn import<'t>(reader: &mut FactReader<'t>, node: Node<'t>) {
    let from = split_path(reader.field(node, "module_name"));
    if children(node).iter().any(|part| part.kind() == "wildcard_import") {
        return reader.import(from, None, node);
    }
    for name in node.children_by_field_name("name", &mut node.walk()) {
        if !reader.spend_on(&from) {
            return;
        }
        let alias = name.child_by_field_name("alias").map(|alias| reader.text(alias));
        let written = split_path(reader.text(name.child_by_field_name("name").unwrap_or(name)));
        let path = [from.clone(), written.clone()].concat();
        match written.first() {
            // `import a.b` brings in `a`.
            Some(first) if alias.is_none() && from.is_empty() => {
                reader.import(path, Some((first.clone(), vec![first.clone()])), node);
            }
            _ => reader.import_as(path, alias, node),
        }
    }
}
