//! What a C++ file defines and declares outside its functions, as it was written.

use super::declarator::{
    CppParameter, Declarator, field, lambda_and_name, parameters_of, specifier,
};
use super::includes::{self, IncludeLine};
use crate::syntax::{ParseBudget, ParseLimit, Syntax, children, descendants, line_of};
use lazy_regex::{regex, regex_is_match};
use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;
use tree_sitter::Node;

/// Namespaces and classes inside more than this many others are not looked into.
const MOST_OWNERS: usize = 16;
const LONGEST_OWNER: usize = 200;

#[derive(Default)]
pub struct Declarations {
    /// Whether it was parsed with no error.
    pub is_clean: bool,
    pub has_main: bool,
    pub unparsed: Option<ParseLimit>,
    pub parse_steps: usize,
    pub includes: Vec<IncludeLine>,
    /// Both definitions and prototypes.
    pub functions: Vec<CppFunction>,
    /// The types, functions, variables and constants outside its classes.
    pub names: BTreeMap<String, OuterName>,
    /// The constants of all its enumerations.
    pub enumerators: BTreeSet<String>,
    pub macros: BTreeSet<String>,
    /// The lambdas that have a name, wherever they are.
    pub lambdas: Vec<CppFunction>,
    /// As `owner::name`.
    pub variables: BTreeSet<String>,
    /// Likewise, those that it announces with `extern` or as a static member.
    pub announced: BTreeSet<String>,
}

pub struct OuterName {
    pub namespaces: Vec<String>,
    /// It has more than a prototype or an `extern`.
    pub is_defined: bool,
}

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum CppResult {
    /// As with a constructor, too.
    Nothing,
    Pointer,
    Value,
    /// A reference, or a type that the compiler infers.
    #[default]
    Other,
}

#[derive(Default)]
pub struct CppFunction {
    pub name: String,
    /// The namespaces and classes that it is written in or qualified by, from the outermost.
    pub owners: Vec<String>,
    pub line: u32,
    pub name_start: usize,
    /// Its bytes up to the end of its parameters.
    pub header: Range<usize>,
    pub body: Option<Range<usize>>,
    pub parameters: Vec<CppParameter>,
    pub is_in_class: bool,
    pub is_template: bool,
    pub is_static: bool,
    pub result: CppResult,
    /// Where that keyword is.
    pub constexpr: Option<Range<usize>>,
}

#[derive(Clone, Default)]
struct Surroundings {
    owners: Vec<String>,
    /// How many of the last owners are classes.
    classes: usize,
    is_template: bool,
}

impl CppFunction {
    pub fn owner(&self) -> &str {
        self.owners.last().map_or("", String::as_str)
    }

    pub fn is_main(&self) -> bool {
        self.name == "main" && self.owners.is_empty() && self.body.is_some()
    }
}

impl Declarations {
    pub fn read(text: &str, syntax: &Syntax) -> Self {
        let mut budget = ParseBudget::default();
        let mut found = Self { includes: includes::lines_of(text), ..Self::default() };
        match syntax.parse_within(text, &mut budget) {
            Ok(tree) => {
                found.is_clean = !tree.root_node().has_error();
                found.read_tree(tree.root_node(), text);
                let nodes = descendants(tree.root_node());
                found.lambdas = nodes.filter_map(|node| named_lambda(node, text)).collect();
            }
            Err(limit) => found.unparsed = Some(limit),
        }
        let may_hide_main =
            !found.is_clean && regex_is_match!(r"(?m)^\s*(int|void)\s+main\s*\(", text);
        found.has_main = may_hide_main || found.functions.iter().any(CppFunction::is_main);
        found.parse_steps = budget.spent();
        found
    }

    pub fn definitions(&self) -> impl Iterator<Item = &CppFunction> {
        self.functions.iter().filter(|function| function.body.is_some())
    }

    fn read_tree(&mut self, root: Node, text: &str) {
        let mut waiting = vec![(root, Surroundings::default())];
        while let Some((node, mut around)) = waiting.pop() {
            let mut parts = children(node);
            match node.kind() {
                "preproc_def" | "preproc_function_def" => {
                    self.macros.insert(field(node, "name", text).to_owned());
                    continue;
                }
                "enumerator" => {
                    let name = field(node, "name", text);
                    self.enumerators.insert(name.to_owned());
                    around.owners.pop();
                    around.classes = around.classes.saturating_sub(1);
                    self.note_name(name, true, &around);
                    continue;
                }
                "preproc_if" if field(node, "condition", text) == "0" => {
                    parts = Vec::from_iter(node.child_by_field_name("alternative"));
                }
                "function_definition" | "declaration" | "field_declaration" | "type_definition" => {
                    self.read_declaration(node, &around, text);
                    parts = Vec::from_iter(node.child_by_field_name("type"));
                }
                "namespace_definition" => {
                    let names = regex!(r"\w+").find_iter(field(node, "name", text));
                    around.owners.extend(names.map(|word| word.as_str().to_owned()));
                }
                "class_specifier" | "struct_specifier" | "union_specifier" | "enum_specifier"
                | "alias_declaration" => {
                    let body = node.child_by_field_name("body");
                    let name = node.child_by_field_name("name");
                    let name = name.map(|own| Declarator::read(own, text).last().to_owned());
                    let name = name.unwrap_or_default();
                    if body.is_some() || node.kind() == "alias_declaration" {
                        self.note_name(&name, true, &around);
                    }
                    around.owners.push(name);
                    around.classes += 1;
                    parts = Vec::from_iter(body);
                }
                "friend_declaration" => {
                    around.owners.truncate(around.owners.len() - around.classes);
                    around.classes = 0;
                }
                "template_declaration" => around.is_template = true,
                "translation_unit"
                | "declaration_list"
                | "field_declaration_list"
                | "enumerator_list"
                | "linkage_specification"
                | "ERROR" => {}
                kind if kind.starts_with("preproc_if") || kind.starts_with("preproc_el") => {}
                _ => continue,
            }
            if around.owners.len() <= MOST_OWNERS
                && around.owners.iter().all(|owner| owner.len() <= LONGEST_OWNER)
            {
                waiting.extend(parts.into_iter().rev().map(|part| (part, around.clone())));
            }
        }
    }

    fn note_name(&mut self, name: &str, is_defined: bool, around: &Surroundings) {
        if around.classes == 0 && !name.is_empty() {
            let new = || OuterName { namespaces: around.owners.clone(), is_defined };
            self.names.entry(name.to_owned()).or_insert_with(new).is_defined |= is_defined;
        }
    }

    fn read_declaration(&mut self, node: Node, around: &Surroundings, text: &str) {
        let is_static = specifier(node, "static", text).is_some();
        let is_extern = specifier(node, "extern", text).is_some();
        for written in node.children_by_field_name("declarator", &mut node.walk()) {
            let declarator = Declarator::read(written, text);
            let result = result_of(node, &declarator, text);
            let Declarator { mut path, name: name_node, parameters, .. } = declarator;
            let name = path.pop().unwrap_or_default();
            if path.is_empty() {
                let is_promise =
                    is_extern || (parameters.is_some() && node.kind() == "declaration");
                self.note_name(&name, !is_promise, around);
            }
            if node.kind() == "type_definition" || path.len() > MOST_OWNERS {
                continue;
            }
            let owners = [around.owners.clone(), path].concat();
            if let Some(list) = parameters {
                let body = node.child_by_field_name("body");
                // `= default` is a definition with no body.
                let is_defined = node.kind() == "function_definition";
                let parameters = parameters_of(list, text);
                self.functions.push(CppFunction {
                    name,
                    owners,
                    line: line_of(name_node),
                    name_start: name_node.start_byte(),
                    header: node.start_byte()..list.end_byte(),
                    body: is_defined.then(|| body.unwrap_or(node).byte_range()),
                    is_in_class: around.classes > 0,
                    is_template: around.is_template
                        || descendants(list).any(|part| part.kind() == "auto"),
                    parameters,
                    is_static,
                    result,
                    constexpr: specifier(node, "constexpr", text).map(|word| word.byte_range()),
                });
            } else {
                let key = format!("{}::{name}", owners.last().map_or("", String::as_str));
                if is_extern || (is_static && around.classes > 0) {
                    self.announced.insert(key);
                } else if around.classes == 0 && !is_static {
                    self.variables.insert(key);
                }
            }
        }
    }
}

fn result_of(declaration: Node, declarator: &Declarator, text: &str) -> CppResult {
    match field(declaration, "type", text) {
        _ if declarator.is_reference || declarator.name.kind() == "operator_cast" => {
            CppResult::Other
        }
        _ if declarator.is_pointer => CppResult::Pointer,
        "" | "void" => CppResult::Nothing,
        "auto" | "decltype(auto)" => CppResult::Other,
        _ => CppResult::Value,
    }
}

fn named_lambda(node: Node, text: &str) -> Option<CppFunction> {
    let (name, lambda) = lambda_and_name(node)?;
    let name = Declarator::read(name, text);
    Some(CppFunction {
        name: name.last().to_owned(),
        line: line_of(node),
        name_start: name.name.start_byte(),
        body: Some(lambda.child_by_field_name("body")?.byte_range()),
        ..CppFunction::default()
    })
}
