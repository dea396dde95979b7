//! Facts from a Rust tree. What a macro is given is only tokens, and is read as such.

use super::design;
use crate::syntax::{FactReader, ScopeKind, children, split_path};
use tree_sitter::Node;

pub(super) fn read<'t>(reader: &mut FactReader<'t>, node: Node<'t>) {
    match node.kind() {
        "function_item" => {
            let signs = design::signs_of_trait(reader.current());
            define(reader, ScopeKind::Function, node, &["parameters", "body"]);
            signs.into_iter().for_each(|signs| reader.imply(signs));
        }
        "mod_item" if node.child_by_field_name("body").is_some() => {
            define(reader, ScopeKind::Module, node, &["body"]);
        }
        "mod_item" => reader.import_as(split_path(reader.field(node, "name")), None, node),
        "struct_item" | "enum_item" | "trait_item" => {
            define(reader, ScopeKind::Class, node, &["body"]);
            design::note_type(reader, node);
        }
        "const_item" | "static_item" => define(reader, ScopeKind::Value, node, &["value"]),
        "macro_definition" => {
            reader.define(ScopeKind::Value, reader.field(node, "name"), node);
            for rule in children(node) {
                reader.queue_fields(rule, &["right"]);
            }
        }
        "impl_item" => {
            let name = path_of(reader.field(node, "type")).pop().unwrap_or_default();
            // What is implemented for `&'a List` belongs to `List`.
            let name = name.rsplit([' ', '&']).next().unwrap_or_default();
            reader.define(ScopeKind::Class, name, node);
            reader.note_base(reader.field(node, "trait"));
            reader.queue_fields(node, &["body"]);
        }
        "let_declaration" | "let_condition" | "parameter" | "match_arm" => {
            reader.bind_all(node.child_by_field_name("pattern"));
            reader.queue_fields(node, &["type", "value", "alternative"]);
            // A match arm's `if` guard is part of its pattern.
            if let Some(pattern) = node.child_by_field_name("pattern") {
                reader.queue_fields(pattern, &["condition"]);
            }
        }
        "closure_parameters" => reader.bind_all(Some(node)),
        kind @ ("for_expression" | "while_expression" | "loop_expression") => {
            note_loop(reader, kind.trim_end_matches("_expression"), node);
            reader.bind_all(node.child_by_field_name("pattern"));
            reader.queue_fields(node, &["value", "condition", "body"]);
        }
        "call_expression" => read_call(reader, node),
        "identifier" | "scoped_identifier" | "type_identifier" | "scoped_type_identifier" => {
            reader.note(path_of(reader.text(node)), false, node);
        }
        "macro_invocation" => {
            reader.note(path_of(reader.field(node, "macro")), true, node);
            for tokens in children(node).into_iter().skip(1) {
                reader.queue(tokens);
            }
        }
        "token_tree" | "token_repetition" => read_tokens(reader, node),
        "use_declaration" => read_use(reader, node),
        "attribute_item" | "inner_attribute_item" => {}
        _ => queue_all_but_tests(reader, node),
    }
}

fn queue_all_but_tests<'t>(reader: &mut FactReader<'t>, node: Node<'t>) {
    let (mut before, mut derived) = ("", Vec::new());
    for child in node.named_children(&mut node.walk()) {
        match child.kind() {
            "attribute_item" => derived.extend(design::derived_traits(reader.text(child))),
            kind if kind.ends_with("comment") => {}
            _ => reader.leave_words(child, std::mem::take(&mut derived)),
        }
        let is_test = matches!(child.kind(), "mod_item" | "function_item")
            && matches!(before, "#[cfg(test)]" | "#[test]");
        if !is_test && !child.kind().ends_with("comment") {
            reader.queue(child);
        }
        before = reader.text(child);
    }
}

fn define<'t>(reader: &mut FactReader<'t>, kind: ScopeKind, node: Node<'t>, fields: &[&str]) {
    reader.define(kind, reader.field(node, "name"), node);
    reader.queue_fields(node, fields);
}

fn note_loop(reader: &mut FactReader, keyword: &str, node: Node) {
    match keyword {
        "loop" => reader.note_loop("a loop", node),
        _ => reader.note_loop(&format!("a {keyword} loop"), node),
    }
}

/// The names of a path, without its type arguments.
fn path_of(text: &str) -> Vec<String> {
    let mut depth = 0_i32;
    let mut outside = String::new();
    for character in text.chars() {
        match character {
            '<' => depth += 1,
            '>' => depth -= 1,
            _ if depth == 0 => outside.push(character),
            _ => {}
        }
    }
    split_path(&outside)
}

fn read_call<'t>(reader: &mut FactReader<'t>, node: Node<'t>) {
    let Some(mut function) = node.child_by_field_name("function") else { return };
    if function.kind() == "generic_function" {
        function = function.child_by_field_name("function").unwrap_or(function);
    }
    match function.kind() {
        "identifier" | "scoped_identifier" => {
            reader.note(path_of(reader.text(function)), true, node);
        }
        "field_expression" => {
            // An empty first name stands for a value whose type is not known.
            let receiver = if reader.field(function, "value") == "self" { "Self" } else { "" };
            let name = function.child_by_field_name("field").unwrap_or(function);
            reader.note(vec![receiver.to_owned(), reader.text(name).to_owned()], true, name);
            if let Some(noted) = reader.current().uses.last_mut() {
                noted.span = node.byte_range();
            }
            reader.queue_fields(function, &["value"]);
        }
        _ => reader.queue(function),
    }
    reader.queue_fields(node, &["arguments"]);
}

/// Gathers names into paths, as the parser would outside a macro.
fn read_tokens<'t>(reader: &mut FactReader<'t>, tree: Node<'t>) {
    let tokens: Vec<_> = tree.children(&mut tree.walk()).collect();
    let text = |reader: &FactReader<'t>, at: usize| tokens.get(at).map_or("", |t| reader.text(*t));
    let mut path: Vec<String> = Vec::new();
    for (at, &token) in tokens.iter().enumerate() {
        match (token.kind(), reader.text(token)) {
            ("token_tree" | "token_repetition", _) => reader.queue(token),
            (_, keyword @ ("for" | "while" | "loop")) => note_loop(reader, keyword, token),
            (_, ".") => {
                let on_self = text(reader, at.wrapping_sub(1)) == "self";
                path = vec![if on_self { "Self" } else { "" }.to_owned()];
            }
            (_, "::") => {}
            ("identifier" | "primitive_type", name) => {
                path.push(name.to_owned());
                let next = text(reader, at + 1);
                let called = next.starts_with('(') || next == "!";
                // A name after a dot is a field unless it is called.
                if next != "::" && (called || path.first().is_some_and(|p| !p.is_empty())) {
                    reader.note(std::mem::take(&mut path), called, token);
                }
            }
            _ => path.clear(),
        }
    }
}

/// A part of a `use` that is still to be read, with the names that stand before it.
struct UseBranch<'t> {
    prefix: Vec<String>,
    tree: Node<'t>,
}

impl UseBranch<'_> {
    fn path(&self, rest: &str) -> Vec<String> {
        let mut path = self.prefix.clone();
        path.extend(split_path(rest).into_iter().filter(|name| name != "self" && name != "*"));
        path
    }
}

fn read_use<'t>(reader: &mut FactReader<'t>, node: Node<'t>) {
    let Some(tree) = node.child_by_field_name("argument") else { return };
    let mut waiting = vec![UseBranch { prefix: Vec::new(), tree }];
    while let Some(branch) = waiting.pop() {
        let tree = branch.tree;
        match tree.kind() {
            "use_list" => {
                for item in children(tree) {
                    if !reader.spend_on(&branch.prefix) {
                        return;
                    }
                    waiting.push(UseBranch { prefix: branch.path(""), tree: item });
                }
            }
            "scoped_use_list" => {
                if let Some(list) = tree.child_by_field_name("list") {
                    let prefix = branch.path(reader.field(tree, "path"));
                    waiting.push(UseBranch { prefix, tree: list });
                }
            }
            "use_as_clause" => {
                let alias = reader.field(tree, "alias");
                reader.import_as(branch.path(reader.field(tree, "path")), Some(alias), tree);
            }
            "use_wildcard" => reader.import(branch.path(reader.text(tree)), None, tree),
            _ => reader.import_as(branch.path(reader.text(tree)), None, tree),
        }
    }
}
