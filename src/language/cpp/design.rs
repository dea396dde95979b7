//! What a class's declaration says of its design: its fields and its bases.

use super::declarator::{Declarator, operator_sign, specifier};
use crate::syntax::{ClassForm, FactReader, FieldAccess, children};
use tree_sitter::Node;

/// Of the class that is the current scope.
pub(super) fn note<'t>(reader: &mut FactReader<'t>, class: Node<'t>, body: Node<'t>) {
    let is_open = class.kind() != "class_specifier";
    note_bases(reader, class, is_open);
    reader.current().design.is_private = reader.is_marked(class);
    let mut access = if is_open { FieldAccess::Open } else { FieldAccess::Private };
    let (mut has_methods, mut is_abstract) = (false, false);
    let mut members = children(body);
    members.reverse();
    while let Some(member) = members.pop() {
        match member.kind() {
            "access_specifier" => {
                access = match reader.text(member).trim_end_matches([':', ' ']) {
                    "public" => FieldAccess::Open,
                    "protected" => FieldAccess::Protected,
                    _ => FieldAccess::Private,
                }
            }
            "field_declaration" | "function_definition" | "declaration" => {
                let inner = member.child_by_field_name("type");
                if let Some(inner) = inner.filter(|_| access != FieldAccess::Open) {
                    reader.mark(inner);
                }
                let is_method = note_member(reader, member, access);
                has_methods |= is_method;
                is_abstract |= is_method && is_pure(reader.text(member));
            }
            kind if kind == "template_declaration" || kind.starts_with("preproc_") => {
                members.extend(children(member).into_iter().rev());
            }
            _ if access != FieldAccess::Open => reader.mark(member),
            _ => {}
        }
    }
    reader.current().design.form = match (is_abstract, is_open && !has_methods) {
        (true, _) => ClassForm::Abstract,
        // A struct with no more than constructors and operators is plain data, as a node is.
        (false, true) => ClassForm::Record,
        (false, false) => ClassForm::Concrete,
    };
}

/// Notes the fields that it declares, and says whether it declares a method with a name.
fn note_member<'t>(reader: &mut FactReader<'t>, member: Node<'t>, access: FieldAccess) -> bool {
    let text = reader.whole_text();
    let has = |word| specifier(member, word, text).is_some();
    let is_constant = has("constexpr") || (has("static") && has("const"));
    let mut is_method = false;
    for written in member.children_by_field_name("declarator", &mut member.walk()) {
        let declarator = Declarator::read(written, text);
        if declarator.parameters.is_some() {
            if is_pure(reader.text(member)) && member.kind() != "function_definition" {
                reader.current().design.promised.push(declarator.last().to_owned());
            }
            is_method |= is_pure(reader.text(member))
                || (member.child_by_field_name("type").is_some()
                    && operator_sign(declarator.last()).is_none());
        } else if !is_constant {
            reader.note_field(declarator.last(), access, declarator.name);
        }
    }
    is_method
}

fn is_pure(method: &str) -> bool {
    let before_zero = method.trim_end_matches([';', ' ']).strip_suffix('0');
    before_zero.is_some_and(|rest| rest.trim_end().ends_with('='))
}

/// Only a public base counts: nothing outside the class can use it as one of the others.
fn note_bases<'t>(reader: &mut FactReader<'t>, class: Node<'t>, is_open: bool) {
    let clause = children(class).into_iter().find(|part| part.kind() == "base_class_clause");
    let mut is_public = is_open;
    for part in clause.map(children).unwrap_or_default() {
        match (part.kind(), reader.text(part)) {
            ("access_specifier", word) => is_public = word == "public",
            (_, "virtual") => {}
            (_, base) => {
                if std::mem::replace(&mut is_public, is_open) {
                    reader.note_base(base);
                }
            }
        }
    }
}

/// All that a well-known class of the standard library inherits from.
pub(super) fn library_bases(class: &str) -> Option<&'static [&'static str]> {
    match class {
        "invalid_argument" | "out_of_range" | "domain_error" | "length_error" => {
            Some(&["logic_error", "exception"])
        }
        "range_error" | "overflow_error" | "underflow_error" => {
            Some(&["runtime_error", "exception"])
        }
        "logic_error" | "runtime_error" | "bad_alloc" | "bad_cast" => Some(&["exception"]),
        "exception" | "iterator" | "vector" | "string" | "enable_shared_from_this" => Some(&[]),
        _ => None,
    }
}
