//! What the two grammars have in common.

use crate::syntax::{FactReader, LandmarkKind, ScopeKind, children};
use lazy_regex::regex;
use std::collections::BTreeSet;
use tree_sitter::Node;

/// Reads directives and loops, and looks inside any other node.
pub fn read_common<'t>(reader: &mut FactReader<'t>, node: Node<'t>) {
    match node.kind() {
        "preproc_def" | "preproc_function_def" => define_macro(reader, node),
        "preproc_include" => {
            let header = reader.field(node, "path").trim_matches(['<', '>', '"']);
            reader.import(header.split('/').map(str::to_owned).collect(), None, node);
        }
        "preproc_if" if reader.field(node, "condition") == "0" => {
            reader.queue_fields(node, &["alternative"]);
        }
        // `do { ... } while (0)` runs once, and is no loop.
        "do_statement"
            if matches!(
                reader.field(node, "condition").trim_matches(['(', ')', ' ']),
                "0" | "false"
            ) =>
        {
            reader.queue_children(node);
        }
        kind @ ("for_statement" | "while_statement" | "do_statement") => {
            reader.note_loop(&format!("a {} loop", kind.trim_end_matches("_statement")), node);
            reader.queue_children(node);
        }
        _ => reader.queue_children(node),
    }
}

pub fn note_backward_jumps<'t>(reader: &mut FactReader<'t>, function: Node<'t>) {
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

/// `sys` and `time` for `<sys/time.h>`, `sys/time.h` or `sys/time`.
pub fn split_header(name: &str) -> Vec<String> {
    let parts = name.trim_matches(['<', '>', '"']).trim_end_matches(".h").split('/');
    parts.filter(|part| !part.is_empty()).map(str::to_owned).collect()
}

pub fn landmark(node: Node, text: &str) -> Option<LandmarkKind> {
    match node.kind() {
        "binary_expression" | "assignment_expression" => LandmarkKind::of_infix(node, text),
        "subscript_expression" | "pointer_expression" => Some(LandmarkKind::Lookup),
        "return_statement" => Some(LandmarkKind::Return),
        "if_statement" | "conditional_expression" => Some(LandmarkKind::Choice { leading: 1 }),
        "lambda_expression" => Some(LandmarkKind::Deferred),
        _ => None,
    }
}
