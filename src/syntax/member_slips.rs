//! The mistakes that are made in constructors, methods and linked structures, which only a
//! scenario can show: a lost call, the wrong field, or a result that is never given.

use super::infix_kinds::InfixKinds;
use super::tree::{children, descendants, text_of};
use std::collections::BTreeMap;
use tree_sitter::Node;

const CALLS: [&str; 4] =
    ["call", "call_expression", "method_invocation", "object_creation_expression"];
const RAISINGS: [&str; 2] = ["throw_statement", "raise_statement"];
const VARIABLES: [&str; 4] = ["identifier", "attribute", "field_access", "field_expression"];
/// Methods that give back something very like their object, so that it is easy to forget them.
const COPIES: [&str; 9] =
    ["copy", "clone", "strip", "trim", "lower", "upper", "toLowerCase", "toUpperCase", "abs"];

/// Each set of fields that one class or structure declares with one type.
pub fn alike_fields(root: Node, text: &str) -> Vec<Vec<String>> {
    let mut sets = Vec::new();
    for body in descendants(root).filter(|node| node.child_count() > 0) {
        let mut by_type = BTreeMap::<_, Vec<_>>::new();
        for field in children(body).into_iter().filter(|own| own.kind() == "field_declaration") {
            let Some(kind) = field.child_by_field_name("type") else { continue };
            let mut declarators: Vec<_> =
                field.children_by_field_name("declarator", &mut field.walk()).collect();
            declarators.extend(field.child_by_field_name("name"));
            declarators.retain(|own| descendants(*own).all(|it| it.kind() != "parameter_list"));
            for declarator in declarators {
                let name = descendants(declarator).find(|own| own.kind().ends_with("identifier"));
                let names = by_type.entry((text_of(kind, text), declarator.kind())).or_default();
                names.extend(name.map(|name| text_of(name, text).to_owned()));
            }
        }
        sets.extend(by_type.into_values().filter(|names| names.len() > 1));
    }
    sets
}

/// The next field of each set, where a node uses a field or a parameter that is named after one.
pub fn other_fields(node: Node, text: &str, sets: &[Vec<String>]) -> Vec<String> {
    let is_declared = |up: Node| {
        let declares = |field| up.child_by_field_name(field) == Some(node);
        declares("name") || declares("declarator")
    };
    if !matches!(node.kind(), "identifier" | "field_identifier")
        || node.parent().is_none_or(is_declared)
    {
        return Vec::new();
    }
    let next_in = |names: &Vec<String>| {
        let position = names.iter().position(|name| name == text_of(node, text))?;
        Some(names[(position + 1) % names.len()].clone())
    };
    sets.iter().filter_map(next_in).collect()
}

/// For the languages with infix operators.
pub fn infix_member_slips(node: Node, text: &str, kinds: &InfixKinds) -> Vec<String> {
    let Some(parent) = node.parent() else { return Vec::new() };
    match node.kind() {
        "explicit_constructor_invocation" => vec![kinds.empty_statement.to_owned()],
        kind if RAISINGS.contains(&kind) => vec![kinds.empty_statement.to_owned()],
        // `size(0)` is the same as `size()`.
        "argument_list" if parent.kind() == "field_initializer" => {
            let is_blank =
                matches!(text_of(node, text), "(0)" | "(nullptr)" | "(NULL)" | "(false)");
            Vec::from_iter((!is_blank).then(|| "()".to_owned()))
        }
        kind if CALLS.contains(&kind) => {
            let is_used = parent.kind() != "expression_statement";
            let kept =
                without_call(node, text).filter(|_| is_used && !RAISINGS.contains(&parent.kind()));
            Vec::from_iter(kept.map(|kept| format!("({})", text_of(kept, text))))
        }
        kind if VARIABLES.contains(&kind) && parent.kind() == "return_statement" => {
            kinds.blank_values.iter().map(|blank| (*blank).to_owned()).collect()
        }
        _ => Vec::new(),
    }
}

/// What is left when a call is forgotten: `x`, of `abs(x)` or `x.copy()`.
fn without_call<'t>(call: Node<'t>, text: &str) -> Option<Node<'t>> {
    let callee = call.child_by_field_name("function").unwrap_or(call);
    let part = |fields: &[&str]| fields.iter().find_map(|field| callee.child_by_field_name(field));
    let object = part(&["object", "value", "argument"]);
    match children(call.child_by_field_name("arguments")?)[..] {
        [] => {
            let method = part(&["name", "attribute", "field"])?;
            object.filter(|_| COPIES.contains(&text_of(method, text)))
        }
        [argument] => {
            let is_class = |node: Node| text_of(node, text).starts_with(char::is_uppercase);
            // A container that is made from another is a copy, and any other object is not.
            let makes_object = part(&["type"])
                .map_or(object.is_none() && callee != call && is_class(callee), |made| {
                    made.kind() != "generic_type"
                });
            let is_fixed =
                argument.kind().contains("literal") || argument.kind().contains("sizeof");
            (object.is_none_or(is_class) && !makes_object && !is_fixed).then_some(argument)
        }
        _ => None,
    }
}
