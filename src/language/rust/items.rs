//! Finds the functions and modules in a Rust file's tree.

use super::syntax::SYNTAX;
use crate::file_name::FileName;
use crate::syntax::{Facts, ParseBudget, ParseLimit, children, descendants, text_of};
use tree_sitter::{Node, Tree};

pub const NUMBER_TYPES: [&str; 14] = [
    "i8", "i16", "i32", "i64", "i128", "isize", "u8", "u16", "u32", "u64", "u128", "usize", "f32",
    "f64",
];

/// A scenario sees no item that lies in more modules of one file.
const DEEPEST_MODULE: usize = 20;

/// A file with its tree.
pub struct ParsedFile<'a> {
    pub text: &'a str,
    tree: Result<Tree, ParseLimit>,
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
    /// The least is the one that is meant.
    fn rank(&self) -> (usize, bool) {
        (self.modules.len(), self.owner.is_some())
    }

    /// The first place after it where a free function can stand.
    pub fn end_byte(&self) -> usize {
        self.owner.unwrap_or(self.node).end_byte()
    }
}

impl<'a> ParsedFile<'a> {
    pub fn new(text: &'a str, budget: &mut ParseBudget) -> Self {
        Self { text, tree: SYNTAX.parse_within(text, budget) }
    }

    /// Why it has no tree.
    pub fn limit(&self) -> Option<ParseLimit> {
        self.tree.as_ref().err().copied()
    }

    pub fn facts(&self, budget: &mut ParseBudget) -> Result<Facts, ParseLimit> {
        SYNTAX.facts_of(self.tree.as_ref().map_err(|limit| *limit)?, self.text, budget)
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

    pub fn nodes(&self) -> impl Iterator<Item = Node<'_>> {
        self.tree.iter().map(Tree::root_node).flat_map(descendants)
    }

    pub fn all(&self, kind: &'static str) -> impl Iterator<Item = Node<'_>> {
        self.nodes().filter(move |node| node.kind() == kind)
    }

    pub fn is_clean(&self) -> bool {
        self.tree.as_ref().is_ok_and(|tree| !tree.root_node().has_error())
    }

    /// Each `mod name;` at the top of the file.
    pub fn file_modules(&self) -> Vec<Node<'_>> {
        let Ok(tree) = &self.tree else { return Vec::new() };
        let mut top = children(tree.root_node());
        top.retain(|node| node.kind() == "mod_item" && node.child_by_field_name("body").is_none());
        top
    }

    /// Each item that stands in a module, after the modules around it in this file. They are in the
    /// order of the text, and none is from a module that is only sometimes compiled.
    pub fn module_items(&self) -> Vec<(Vec<&'a str>, Node<'_>)> {
        let top = self.tree.iter().flat_map(|tree| children(tree.root_node()));
        let mut waiting: Vec<_> = top.map(|item| (Vec::new(), item)).rev().collect();
        let mut items = Vec::new();
        while let Some((modules, item)) = waiting.pop() {
            if item.kind() == "mod_item"
                && modules.len() < DEEPEST_MODULE
                && !is_conditional(self, item)
                && let Some(body) = item.child_by_field_name("body")
            {
                let inner = [&modules[..], &[self.field(item, "name")]].concat();
                waiting.extend(children(body).into_iter().rev().map(|it| (inner.clone(), it)));
            }
            items.push((modules, item));
        }
        items
    }

    /// The text of each `#[...]` before an item.
    pub fn attributes(&self, item: Node<'_>) -> impl Iterator<Item = &'a str> {
        let before = std::iter::successors(item.prev_named_sibling(), Node::prev_named_sibling);
        let attached = before.take_while(|node| node.kind() == "attribute_item" || node.is_extra());
        attached.filter(|node| !node.is_extra()).map(|node| self.text_of(node))
    }

    /// The least deeply nested function of this name, but for those in a function or a trait.
    pub fn function(&self, name: &str) -> Option<FunctionItem<'_>> {
        let mut best: Option<FunctionItem> = None;
        let mut modules = Vec::new();
        // Each with the number of modules around it, and the `impl` block that holds it.
        let mut waiting = vec![(self.tree.as_ref().ok()?.root_node(), 0, None)];
        while let Some((node, depth, mut owner)) = waiting.pop() {
            modules.truncate(depth);
            if best.as_ref().is_some_and(|best| best.rank() <= (depth, owner.is_some())) {
                continue;
            }
            match node.kind() {
                "function_item" if self.field(node, "name") == name => {
                    best = Some(FunctionItem { node, modules: modules.clone(), owner });
                    continue;
                }
                "mod_item" => modules.push(self.field(node, "name")),
                "impl_item" => owner = owner.or(Some(node)),
                "declaration_list" | "source_file" => {}
                _ => continue,
            }
            waiting
                .extend(children(node).into_iter().rev().map(|part| (part, modules.len(), owner)));
        }
        best
    }

    pub fn main(&self) -> Option<Node<'_>> {
        let main = self.function("main")?;
        (main.modules.is_empty() && main.owner.is_none()).then_some(main.node)
    }
}

pub fn is_conditional(file: &ParsedFile, item: Node) -> bool {
    file.attributes(item).any(|text| text.contains("cfg(") || text == "#[test]")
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
