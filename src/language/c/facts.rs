//! Facts from a C tree. A macro counts as a function, and its body is read word by word.

use crate::syntax::{FactReader, ScopeKind, children, descendants};
use lazy_regex::regex;
use std::collections::BTreeSet;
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
        "preproc_def" | "preproc_function_def" => define_macro(reader, node),
        "preproc_include" => {
            let header = reader.field(node, "path").trim_matches(['<', '>', '"']);
            reader.import(header.split('/').map(str::to_owned).collect(), None, node);
        }
        "preproc_if" if reader.field(node, "condition") == "0" => {
            reader.queue_fields(node, &["alternative"]);
        }
        // `do { ... } while (0)` runs once, and is no loop.
        "do_statement" if reader.field(node, "condition").trim_matches(['(', ')', ' ']) == "0" => {
            reader.queue_children(node);
        }
        kind @ ("for_statement" | "while_statement" | "do_statement") => {
            reader.note_loop(&format!("a {} loop", kind.trim_end_matches("_statement")), node);
            reader.queue_children(node);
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
        _ => reader.queue_children(node),
    }
}

fn declared_name<'t>(reader: &FactReader<'t>, declarator: Node) -> &'t str {
    descendants(declarator).find(|part| part.kind() == "identifier").map_or("", |n| reader.text(n))
}

fn is_prototype(declarator: Node) -> bool {
    let before_name = descendants(declarator).take_while(|part| part.kind() != "identifier");
    before_name.last().is_some_and(|holder| holder.kind() == "function_declarator")
}

fn note_backward_jumps<'t>(reader: &mut FactReader<'t>, function: Node<'t>) {
    let mut labels = BTreeSet::new();
    for node in reader.walk(function) {
        match node.kind() {
            "labeled_statement" => {
                labels.insert(reader.field(node, "label"));
            }
            "goto_statement" if labels.contains(reader.field(node, "label")) => {
                reader.note_loop("a goto that jumps back", node);
            }
            _ => {}
        }
    }
}

fn define_macro<'t>(reader: &mut FactReader<'t>, node: Node<'t>) {
    reader.define(ScopeKind::Value, reader.field(node, "name"), node);
    let parameters = node.child_by_field_name("parameters").map(children).unwrap_or_default();
    for parameter in parameters {
        reader.bind(reader.text(parameter));
    }
    let words = regex!(
        r#"(?x)
          "(?:\\.|[^"\\])*" | '(?:\\.|[^'\\])*' | //.*  # passed over
        | \\[\\"']                                    # opens no literal
        | while\s*\(\s*(?:0|false)\s*\)               # no loop
        | (?:\.|->)\s*\w+                             # a member
        | \b([A-Za-z_]\w*)\s*(\()?                    # a name, and whether it is called
        "#
    );
    let body = reader.field(node, "value");
    for word in words.captures_iter(body) {
        match word.get(1).map(|name| name.as_str()) {
            Some(name @ ("for" | "while")) => reader.note_loop(&format!("a {name} loop"), node),
            Some(name) => reader.note(vec![name.to_owned()], word.get(2).is_some(), node),
            None => {}
        }
    }
}
