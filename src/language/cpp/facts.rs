//! Facts from a C++ tree. A member that is defined outside its class lies in a scope of the class's
//! name, and a constructor is called `new`.

use super::declarator::{Declarator, lambda_and_name, operator_sign, parameters_of};
use super::design;
use crate::language::c_family::syntax::{note_backward_jumps, read_common};
use crate::syntax::{FactReader, ScopeKind, children};
use std::collections::BTreeSet;
use tree_sitter::Node;

/// Of one prototype, each of which gets a scope.
const MOST_DEFAULTS: usize = 4;

pub(super) fn read<'t>(reader: &mut FactReader<'t>, node: Node<'t>) {
    if let Some((name, lambda)) = lambda_and_name(node) {
        let name = Declarator::read(name, reader.whole_text());
        return define_lambda(reader, name.last(), node, lambda);
    }
    match node.kind() {
        "translation_unit" => {
            // An argument's type is enough to find a function of the library's, with no `using`.
            reader.import(vec!["std".to_owned()], None, node);
            mark_passed_functions(reader, node);
            reader.queue_children(node);
        }
        "namespace_definition" => reader.queue_fields(node, &["body"]),
        "class_specifier" | "struct_specifier" | "union_specifier" => read_class(reader, node),
        "function_definition" => read_function(reader, node),
        "declaration" | "field_declaration" => read_declaration(reader, node),
        "init_declarator" => read_initialised(reader, node),
        "lambda_expression" => read_lambda(reader, node),
        "parameter_declaration" | "optional_parameter_declaration" => {
            bind_declared(reader, node.child_by_field_name("declarator"));
            reader.queue_fields(node, &["type", "default_value"]);
        }
        "for_range_loop" => {
            reader.note_loop("a for loop", node);
            bind_declared(reader, node.child_by_field_name("declarator"));
            reader.queue_fields(node, &["type", "right", "body"]);
        }
        "call_expression" => read_call(reader, node),
        "identifier" | "type_identifier" | "qualified_identifier" | "field_expression" => {
            let path = path_of(reader, node);
            let is_passed = reader.is_marked(node) && !is_local(reader, &path);
            reader.note(path, is_passed, node);
        }
        "using_declaration" => {}
        _ => read_common(reader, node),
    }
}

/// A function that is an argument, or the value of a variable, is as good as called.
fn mark_passed_functions<'t>(reader: &mut FactReader<'t>, root: Node<'t>) {
    let (mut functions, mut values) = (BTreeSet::new(), Vec::new());
    for node in reader.walk(root) {
        match node.kind() {
            "function_definition" => functions.extend(declared(reader, node).map(|it| it.path)),
            "argument_list" => values.extend(children(node)),
            "init_declarator" => values.extend(node.child_by_field_name("value")),
            "pointer_expression" => values.extend(node.child_by_field_name("argument")),
            _ => {}
        }
    }
    for value in values.into_iter().filter(|value| value.kind() == "identifier") {
        if functions.contains(&vec![reader.text(value).to_owned()]) {
            reader.mark(value);
        }
    }
}

fn declared<'t>(reader: &FactReader<'t>, node: Node<'t>) -> Option<Declarator<'t>> {
    Some(Declarator::read(node.child_by_field_name("declarator")?, reader.whole_text()))
}

fn bind_declared<'t>(reader: &mut FactReader<'t>, declarator: Option<Node<'t>>) {
    let Some(declarator) = declarator else { return };
    reader.bind(Declarator::read(declarator, reader.whole_text()).last());
    if reader.text(declarator).trim_start_matches(['&', ' ']).starts_with('[') {
        reader.bind_all(Some(declarator));
    }
}

fn is_local(reader: &mut FactReader, path: &[String]) -> bool {
    matches!(path, [name] if reader.current().locals.contains(name))
}

fn read_class<'t>(reader: &mut FactReader<'t>, node: Node<'t>) {
    let name = node.child_by_field_name("name");
    let Some(body) = node.child_by_field_name("body") else { return reader.queue_children(node) };
    let name = name.map(|own| Declarator::read(own, reader.whole_text()));
    reader.define(ScopeKind::Class, name.as_ref().map_or("", Declarator::last), node);
    design::note(reader, node, body);
    for part in children(node).into_iter().filter(|part| part.kind() == "base_class_clause") {
        reader.queue(part);
    }
    reader.queue(body);
}

/// The name that a member of the class at hand goes by.
fn member_name<'n>(reader: &mut FactReader, name: &'n str) -> &'n str {
    let class = reader.current();
    if class.kind == ScopeKind::Class && class.name == name { "new" } else { name }
}

fn note_implied(reader: &mut FactReader, name: &str) {
    match operator_sign(name) {
        // A conversion shows no sign, and the library is often the one to call an object.
        Some("" | "()") => reader.imply(&[]),
        Some("[]") => reader.imply(&["["]),
        Some("<") => reader.imply(&["<", "sort"]),
        Some(sign @ ("*" | "++" | "!=")) => reader.imply(&[sign, "for"]),
        Some(sign) => reader.imply(&[sign]),
        None if name == "new" || name.starts_with('~') => reader.imply(&[]),
        None if matches!(name, "begin" | "end") => reader.imply(&["for"]),
        None => {}
    }
}

fn read_function<'t>(reader: &mut FactReader<'t>, node: Node<'t>) {
    let Some(declarator) = declared(reader, node) else { return };
    if let [.., class, _] = &declarator.path[..] {
        reader.define(ScopeKind::Class, class, node);
    }
    let name = member_name(reader, declarator.last());
    reader.define(ScopeKind::Function, name, node);
    note_implied(reader, name);
    if let Some(list) = declarator.parameters {
        let parameters = parameters_of(list, reader.whole_text());
        let is_fixed = !reader.text(list).contains("...")
            && parameters.iter().all(|parameter| !parameter.has_default);
        reader.current().arity = is_fixed.then_some(parameters.len());
        reader.queue(list);
    }
    note_backward_jumps(reader, node);
    let written = node.child_by_field_name("declarator");
    for part in children(node).into_iter().filter(|part| Some(*part) != written) {
        reader.queue(part);
    }
}

fn read_declaration<'t>(reader: &mut FactReader<'t>, node: Node<'t>) {
    reader.queue_fields(node, &["type", "value", "default_value"]);
    let outer = reader.place();
    for written in node.children_by_field_name("declarator", &mut node.walk()) {
        let declarator = Declarator::read(written, reader.whole_text());
        match declarator.parameters {
            _ if written.kind() == "init_declarator" => reader.queue(written),
            // In a function, `list<int> items(count);` reads like a prototype.
            list if reader.in_function() => {
                bind_declared(reader, Some(written));
                list.into_iter().flat_map(children).for_each(|own| read_as_argument(reader, own));
            }
            Some(list) => {
                let name = member_name(reader, declarator.last());
                define_shorter_forms(reader, name, list, node);
            }
            None => reader.define(ScopeKind::Value, declarator.last(), node),
        }
        reader.return_to(outer);
    }
}

/// `count` or `size(items)`, which the grammar took for a parameter.
fn read_as_argument<'t>(reader: &mut FactReader<'t>, parameter: Node<'t>) {
    let Some(kind) = parameter.child_by_field_name("type") else { return };
    let declarator = parameter.child_by_field_name("declarator");
    if declarator.is_some_and(|own| reader.text(own).starts_with('(')) {
        let path = path_of(reader, kind);
        reader.note(path, true, parameter);
    } else {
        reader.queue(kind);
    }
}

/// A prototype with default arguments is, for each shorter call, a function that makes the full one.
fn define_shorter_forms<'t>(reader: &mut FactReader<'t>, name: &str, list: Node, node: Node) {
    let parameters = parameters_of(list, reader.whole_text());
    let defaults = parameters.iter().filter(|parameter| parameter.has_default).count();
    let outer = reader.place();
    for left_out in 1..=defaults.min(MOST_DEFAULTS) {
        reader.define(ScopeKind::Function, name, node);
        reader.current().arity = Some(parameters.len() - left_out);
        note_call(reader, vec![name.to_owned()], node, parameters.len());
        reader.return_to(outer);
    }
}

fn read_initialised<'t>(reader: &mut FactReader<'t>, node: Node<'t>) {
    let Some(declarator) = declared(reader, node) else { return };
    if reader.in_function() {
        bind_declared(reader, node.child_by_field_name("declarator"));
    } else {
        reader.define(ScopeKind::Value, declarator.last(), node);
    }
    reader.queue_fields(node, &["value"]);
}

/// A lambda with a name is a function, which may call itself.
fn define_lambda<'t>(reader: &mut FactReader<'t>, name: &str, node: Node<'t>, lambda: Node<'t>) {
    reader.current().locals.remove(name);
    reader.define(ScopeKind::Function, name, node);
    reader.queue(lambda);
}

fn read_lambda<'t>(reader: &mut FactReader<'t>, node: Node<'t>) {
    if let Some(declarator) = node.child_by_field_name("declarator") {
        reader.queue_fields(declarator, &["parameters"]);
    }
    reader.queue_fields(node, &["body"]);
}

fn read_call<'t>(reader: &mut FactReader<'t>, node: Node<'t>) {
    let Some(function) = node.child_by_field_name("function") else { return };
    let path = path_of(reader, function);
    let given = node.child_by_field_name("arguments").map_or(0, |list| children(list).len());
    if !is_local(reader, &path) {
        // It may be a class, which is not found among the functions.
        if let [name] = &path[..]
            && name.starts_with(char::is_uppercase)
        {
            reader.note(path.clone(), false, function);
        }
        note_call(reader, path, node, given);
    }
    reader.queue_fields(node, &["arguments"]);
}

fn note_call(reader: &mut FactReader, path: Vec<String>, node: Node, given: usize) {
    reader.note(path, true, node);
    if let Some(noted) = reader.current().uses.last_mut() {
        noted.arguments = Some(given);
    }
}

/// `a.b`, `a->b` or `a::b`. Whatever else stands first is queued, and is an empty name.
fn path_of<'t>(reader: &mut FactReader<'t>, mut node: Node<'t>) -> Vec<String> {
    let text = reader.whole_text();
    let mut members = Vec::new();
    while node.kind() == "field_expression"
        && let Some(object) = node.child_by_field_name("argument")
    {
        let field = node.child_by_field_name("field").map(|own| Declarator::read(own, text));
        members.push(field.as_ref().map_or("", Declarator::last).to_owned());
        node = object;
    }
    let mut path = match node.kind() {
        "this" => vec!["this".to_owned()],
        "identifier" | "type_identifier" | "qualified_identifier" | "template_function" => {
            let mut inner = node;
            while let Some(next) = inner.child_by_field_name("name") {
                reader.queue_fields(inner, &["arguments"]);
                inner = next;
            }
            Declarator::read(node, text).path
        }
        _ => {
            reader.queue(node);
            vec![String::new()]
        }
    };
    if path.first().is_some_and(|first| first == "std") {
        path.retain(|part| part != "ranges");
    }
    path.extend(members.into_iter().rev());
    path
}
