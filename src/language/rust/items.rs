//! Finds the functions and modules in a Rust file's tree.

use super::syntax::SYNTAX;
use crate::file_name::FileName;
use crate::syntax::{children, descendants, text_of};
use tree_sitter::{Node, Tree};

pub const NUMBER_TYPES: [&str; 14] = [
    "i8", "i16", "i32", "i64", "i128", "isize", "u8", "u16", "u32", "u64", "u128", "usize", "f32",
    "f64",
];

/// A file with its tree.
pub struct ParsedFile<'a> {
    pub text: &'a str,
    tree: Option<Tree>,
}

/// A function that code outside it can name.
pub struct FunctionItem<'a> {
    pub node: Node<'a>,
    /// The modules around it in this file, outermost first.
    pub modules: Vec<&'a str>,
    /// The `impl` block that holds it.
    pub owner: Option<Node<'a>>,
}

impl FunctionItem<'_> {
    /// The first place after it where a free function can stand.
    pub fn end_byte(&self) -> usize {
        self.owner.unwrap_or(self.node).end_byte()
    }
}

impl<'a> ParsedFile<'a> {
    pub fn new(text: &'a str) -> Self {
        Self { text, tree: SYNTAX.parse(text) }
    }

    pub fn text_of(&self, node: Node) -> &'a str {
        text_of(node, self.text)
    }

    /// Empty if the node has no such field.
    pub fn field(&self, node: Node, name: &str) -> &'a str {
        node.child_by_field_name(name).map_or("", |child| self.text_of(child))
    }

    /// Such as `const unsafe`.
    pub fn modifiers(&self, function: Node) -> &'a str {
        let found = children(function).into_iter().find(|part| part.kind() == "function_modifiers");
        found.map_or("", |modifiers| self.text_of(modifiers))
    }

    pub fn all(&self, kind: &'static str) -> impl Iterator<Item = Node<'_>> {
        let roots = self.tree.iter().map(Tree::root_node);
        roots.flat_map(descendants).filter(move |node| node.kind() == kind)
    }

    pub fn is_clean(&self) -> bool {
        self.tree.as_ref().is_some_and(|tree| !tree.root_node().has_error())
    }

    /// Each `mod name;` at the top of the file.
    pub fn file_modules(&self) -> Vec<Node<'_>> {
        let Some(tree) = &self.tree else { return Vec::new() };
        let mut top = children(tree.root_node());
        top.retain(|node| node.kind() == "mod_item" && node.child_by_field_name("body").is_none());
        top
    }

    /// The least deeply nested function of this name.
    pub fn function(&self, name: &str) -> Option<FunctionItem<'_>> {
        self.all("function_item")
            .filter(|node| self.field(*node, "name") == name)
            .filter_map(|node| self.item(node))
            .min_by_key(|item| (item.modules.len(), item.owner.is_some()))
    }

    pub fn main(&self) -> Option<Node<'_>> {
        let main = self.function("main")?;
        (main.modules.is_empty() && main.owner.is_none()).then_some(main.node)
    }

    /// `None` for a function inside another, or inside a trait.
    fn item<'t>(&'t self, node: Node<'t>) -> Option<FunctionItem<'t>> {
        let mut item = FunctionItem { node, modules: Vec::new(), owner: None };
        for holder in std::iter::successors(node.parent(), Node::parent) {
            match holder.kind() {
                "mod_item" => item.modules.insert(0, self.field(holder, "name")),
                "impl_item" => item.owner = Some(holder),
                "declaration_list" | "source_file" => {}
                _ => return None,
            }
        }
        Some(item)
    }
}

pub fn parameters(function: Node) -> Vec<Node> {
    let mut list = function.child_by_field_name("parameters").map(children).unwrap_or_default();
    list.retain(|parameter| parameter.kind() != "attribute_item");
    list
}

/// The name of the module that a file is, in lower case.
pub fn module_of(path: &str) -> String {
    let name = FileName::new(path);
    match name.imported_as(SYNTAX.names.folder_module) {
        // A `mod.rs` that was handed in without its folder.
        "" => name.module().to_lowercase(),
        module => module.to_lowercase(),
    }
}
