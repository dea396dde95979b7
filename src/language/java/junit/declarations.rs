//! The classes and methods of a file of tests, as its syntax tree has them.

use crate::language::java::syntax::SYNTAX;
use crate::language::java::tokens::package_of;
use crate::syntax::{children, descendants, line_of, text_of};
use std::ops::Range;
use tree_sitter::Node;

/// A class that has a name, and is in no method.
pub struct DeclaredClass {
    /// The classes round it from the outermost, and then its own.
    pub names: Vec<String>,
    pub span: Range<usize>,
    /// Each with its line.
    pub methods: Vec<(String, u32)>,
}

/// In the order of the text.
pub fn classes_in(text: &str) -> Vec<DeclaredClass> {
    let Some(tree) = SYNTAX.parse(text) else { return Vec::new() };
    let outermost = children(tree.root_node()).into_iter().rev().filter(|node| is_class(*node));
    let mut waiting: Vec<(Node, Vec<String>)> = outermost.map(|it| (it, Vec::new())).collect();
    let mut classes = Vec::new();
    while let Some((class, mut names)) = waiting.pop() {
        names.push(name_of(class, text).to_owned());
        let members = members_of(class);
        let inner = members.iter().rev().filter(|member| is_class(**member));
        waiting.extend(inner.map(|inner| (*inner, names.clone())));
        let methods = members.iter().filter(|member| member.kind() == "method_declaration");
        let named = methods.filter_map(|method| method.child_by_field_name("name"));
        let methods = named.map(|name| (text_of(name, text).to_owned(), line_of(name))).collect();
        classes.push(DeclaredClass { names, span: class.byte_range(), methods });
    }
    classes
}

/// `bank.Account` for `Account`, as the JVM names a class of this file.
pub fn full_name(text: &str, name: &str) -> String {
    format!("{}.{name}", package_of(text)).trim_start_matches('.').to_owned()
}

pub fn is_class(node: Node) -> bool {
    let kind = node.kind().strip_suffix("_declaration");
    matches!(kind, Some("class" | "interface" | "enum" | "record" | "annotation_type"))
}

pub fn members_of(class: Node<'_>) -> Vec<Node<'_>> {
    let mut members = class.child_by_field_name("body").map(children).unwrap_or_default();
    let after_constants = members.iter().find(|node| node.kind() == "enum_body_declarations");
    members.extend(after_constants.copied().map(children).unwrap_or_default());
    members
}

pub fn name_of<'a>(node: Node, text: &'a str) -> &'a str {
    node.child_by_field_name("name").map_or("", |name| text_of(name, text))
}

/// Their simple names.
pub fn annotations_of<'a>(member: Node, text: &'a str) -> impl Iterator<Item = &'a str> {
    let modifiers = member.child(0).filter(|first| first.kind() == "modifiers");
    let all = modifiers.map(children).unwrap_or_default().into_iter();
    all.filter_map(|node| name_of(node, text).rsplit('.').next())
}

/// Whether a class seems to have tests of its own.
pub fn has_tests(class: Node, text: &str) -> bool {
    descendants(class).filter(|node| node.kind() == "method_declaration").any(|method| {
        name_of(method, text).starts_with("test")
            || annotations_of(method, text).any(|name| name.contains("Test"))
    })
}

/// Every line stays where it was. Of two spans that overlap, the one that opens first is replaced,
/// or else the longer.
pub fn with_replaced(text: &str, mut changes: Vec<(Range<usize>, String)>) -> String {
    changes.sort_by_key(|(span, _)| (span.start, std::cmp::Reverse(span.end)));
    let (mut changed, mut copied) = (String::new(), 0);
    for (span, new) in changes {
        if let Some((before, old)) = text.get(copied..span.start).zip(text.get(span.clone())) {
            changed.extend([before, &new]);
            changed.extend(old.matches('\n'));
            copied = span.end;
        }
    }
    changed + &text[copied..]
}
