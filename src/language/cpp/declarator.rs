//! Reads the parts of one declaration: its name, its parameters and its specifiers.

use crate::syntax::{children, text_of};
use tree_sitter::Node;

#[derive(Default)]
pub struct CppParameter {
    pub name: String,
    /// Its type without the declarator, such as `std::vector<int>`.
    pub kind: String,
    /// Whether it is written as a pointer or as an array.
    pub is_pointer: bool,
    pub is_reference: bool,
    pub is_const: bool,
    pub has_default: bool,
}

/// A declarator without the pointers, references and brackets round its name.
pub struct Declarator<'t> {
    /// `a::b<T>::c` as `a`, `b` and `c`. Never empty.
    pub path: Vec<String>,
    pub name: Node<'t>,
    /// Present for a function.
    pub parameters: Option<Node<'t>>,
    pub is_pointer: bool,
    pub is_reference: bool,
}

impl<'t> Declarator<'t> {
    pub fn read(mut node: Node<'t>, text: &str) -> Self {
        let (mut path, mut parameters, mut is_pointer) = (Vec::new(), None, false);
        let mut is_reference = false;
        loop {
            let inner = match node.kind() {
                "qualified_identifier" => {
                    let scope = node.child_by_field_name("scope");
                    let bare = scope.map(|own| own.child_by_field_name("name").unwrap_or(own));
                    path.extend(bare.map(|own| text_of(own, text).to_owned()));
                    node.child_by_field_name("name")
                }
                "template_function" | "template_method" | "template_type" => {
                    node.child_by_field_name("name")
                }
                "operator_cast" => {
                    let inner = node.child_by_field_name("declarator");
                    parameters = inner.and_then(|own| Self::read(own, text).parameters);
                    None
                }
                kind if kind.ends_with("function_declarator") => {
                    parameters = node.child_by_field_name("parameters");
                    node.child_by_field_name("declarator")
                }
                kind if kind.ends_with("declarator") => {
                    if kind.contains("pointer") || kind.contains("array") {
                        // What lay outside it was the type that it points to.
                        (parameters, is_pointer) = (None, true);
                    }
                    is_reference |= kind.contains("reference");
                    let is_sized = kind.contains("array");
                    let last = children(node).pop().filter(|_| !is_sized);
                    node.child_by_field_name("declarator").or(last)
                }
                _ => None,
            };
            let Some(inner) = inner else { break };
            node = inner;
        }
        let written = text_of(node, text);
        let name = match node.kind() {
            "operator_cast" => written.split('(').next().unwrap_or_default().trim().to_owned(),
            "operator_name" | "destructor_name" => written.split_whitespace().collect(),
            kind if kind.ends_with("identifier") => written.to_owned(),
            _ => String::new(),
        };
        path.push(name);
        Self { path, name: node, parameters, is_pointer, is_reference }
    }

    pub fn last(&self) -> &str {
        self.path.last().map_or("", String::as_str)
    }
}

pub fn parameters_of(list: Node, text: &str) -> Vec<CppParameter> {
    let mut parameters = Vec::new();
    for node in children(list) {
        let declarator = node.child_by_field_name("declarator");
        let declarator = declarator.map(|own| Declarator::read(own, text));
        let kind = node.child_by_field_name("type").map_or("", |own| text_of(own, text));
        if kind != "void" || declarator.is_some() {
            parameters.push(CppParameter {
                name: declarator.as_ref().map_or("", Declarator::last).to_owned(),
                kind: kind.to_owned(),
                is_pointer: declarator.as_ref().is_some_and(|own| own.is_pointer),
                is_reference: declarator.is_some_and(|own| own.is_reference),
                is_const: specifier(node, "const", text).is_some(),
                has_default: node.kind() == "optional_parameter_declaration",
            });
        }
    }
    parameters
}

/// Whether a declaration has a word such as `static` among its own specifiers.
pub fn specifier<'t>(declaration: Node<'t>, word: &str, text: &str) -> Option<Node<'t>> {
    let mut cursor = declaration.walk();
    let mut parts = declaration.children(&mut cursor);
    parts.find(|part| text_of(*part, text) == word)
}

pub fn field<'a>(node: Node, name: &str, text: &'a str) -> &'a str {
    node.child_by_field_name(name).map_or("", |child| text_of(child, text))
}

/// The two sides of `auto f = [] {}` or `f = [] {}`, the name first.
pub fn lambda_and_name(node: Node<'_>) -> Option<(Node<'_>, Node<'_>)> {
    let [name, value] = match node.kind() {
        "init_declarator" => ["declarator", "value"],
        "assignment_expression" => ["left", "right"],
        _ => return None,
    };
    let lambda = node.child_by_field_name(value).filter(|own| own.kind() == "lambda_expression")?;
    Some((node.child_by_field_name(name)?, lambda))
}

/// `+` for `operator+`. Empty for a conversion, which has no sign.
pub fn operator_sign(name: &str) -> Option<&str> {
    let is_word = |c: char| c.is_alphanumeric() || c == '_';
    let rest = name.strip_prefix("operator").filter(|rest| !rest.starts_with(is_word))?;
    Some(if rest.starts_with(' ') { "" } else { rest })
}
