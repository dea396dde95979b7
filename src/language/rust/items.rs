//! What a Rust file declares.

use super::syntax::SYNTAX;
use crate::file_name::FileName;
use crate::language::source::{Definition, Outline, Source};
use crate::syntax::{self, ScopeKind, children, text_of};
use regex::Regex;
use std::collections::BTreeSet;
use std::sync::LazyLock;
use tree_sitter::{Node, Tree};

/// A function is found by its first words too, so that a syntax error cannot hide it.
static FUNCTION: LazyLock<Option<Regex>> =
    LazyLock::new(|| Regex::new(r"^\s*(?:pub\s+)?fn\s+(\w+)").ok());
pub const PRIMITIVES: [&str; 14] = [
    "i8", "i16", "i32", "i64", "i128", "isize", "u8", "u16", "u32", "u64", "u128", "usize", "f32",
    "f64",
];
const BUILT_IN: [&str; 9] = ["", "std", "core", "alloc", "crate", "self", "super", "char", "str"];

/// A file with its tree.
pub struct Parsed<'a> {
    pub text: &'a str,
    tree: Option<Tree>,
}

/// A function that code outside it can name.
pub struct Item<'a> {
    pub node: Node<'a>,
    /// The modules around it in this file, outermost first.
    pub modules: Vec<&'a str>,
    /// The `impl` block that holds it.
    pub owner: Option<Node<'a>>,
}

impl<'a> Parsed<'a> {
    pub fn new(text: &'a str) -> Self {
        Self { text, tree: SYNTAX.parse(text) }
    }

    pub fn field(&self, node: Node, name: &str) -> &'a str {
        node.child_by_field_name(name).map_or("", |child| text_of(child, self.text))
    }

    pub fn all(&self, kind: &'static str) -> impl Iterator<Item = Node<'_>> {
        let roots = self.tree.iter().map(Tree::root_node);
        roots.flat_map(syntax::descendants).filter(move |node| node.kind() == kind)
    }

    pub fn is_clean(&self) -> bool {
        self.tree.as_ref().is_some_and(|tree| !tree.root_node().has_error())
    }

    /// Each `mod name;` at the top of the file.
    pub fn file_modules(&self) -> Vec<Node<'_>> {
        let top = self.tree.iter().flat_map(|tree| children(tree.root_node()));
        top.filter(|n| n.kind() == "mod_item" && n.child_by_field_name("body").is_none()).collect()
    }

    /// The least deeply nested function of this name.
    pub fn function(&self, name: &str) -> Option<Item<'_>> {
        let named = self.all("function_item").filter(|node| self.field(*node, "name") == name);
        let items = named.filter_map(|node| self.item(node));
        items.min_by_key(|item| (item.modules.len(), item.owner.is_some()))
    }

    pub fn main(&self) -> Option<Node<'_>> {
        let is_top = |item: &Item| item.modules.is_empty() && item.owner.is_none();
        self.function("main").filter(is_top).map(|item| item.node)
    }

    fn item<'t>(&'t self, node: Node<'t>) -> Option<Item<'t>> {
        let mut item = Item { node, modules: Vec::new(), owner: None };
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

/// The name of the module that a file is.
pub fn module_of(path: &str) -> String {
    match FileName::new(path).module() {
        "mod" => path.rsplit('/').nth(1).unwrap_or("mod").to_lowercase(),
        name => name.to_lowercase(),
    }
}

/// The crates that a file names, apart from the standard ones. One may be its package's library.
pub fn other_crates(text: &str) -> BTreeSet<String> {
    let facts = SYNTAX.facts(text);
    let imported =
        facts.imports.iter().filter(|import| import.path.len() > 1 || import.binds.is_none());
    let used = facts.scopes.iter().flat_map(|scope| &scope.uses).filter(|used| used.path.len() > 1);
    let paths = imported.map(|import| &import.path).chain(used.map(|used| &used.path));
    let is_known = |name: &str| {
        BUILT_IN.contains(&name)
            || PRIMITIVES.contains(&name)
            || !name.chars().all(|c| c.is_ascii_lowercase() || c.is_ascii_digit() || c == '_')
            || facts
                .scopes
                .iter()
                .any(|scope| scope.kind == ScopeKind::Module && scope.name == name)
            || facts.imports.iter().flat_map(|i| &i.binds).any(|(bound, _)| bound == name)
    };
    paths.filter_map(|path| path.first()).filter(|name| !is_known(name)).cloned().collect()
}

/// A module that stands alone is built alone. One that reaches into its crate needs the crate.
pub fn outline(source: &Source) -> Outline {
    let (parsed, facts) = (Parsed::new(&source.text), SYNTAX.facts(&source.text));
    let mut functions: Vec<_> =
        facts.functions().map(|f| Definition::new(&f.name, f.line)).collect();
    if !parsed.is_clean() {
        functions.extend(source.text.lines().zip(1..).filter_map(|(text, line)| {
            Some(Definition::new(&FUNCTION.as_ref()?.captures(text)?[1], line))
        }));
    }
    let own = module_of(&source.path);
    let declared =
        parsed.file_modules().into_iter().map(|n| parsed.field(n, "name").to_lowercase());
    let mut uses: BTreeSet<String> = declared.collect();
    let mut provides: BTreeSet<_> = uses.iter().map(|name| format!("parent of {name}")).collect();
    let paths = facts.scopes.iter().flat_map(|scope| &scope.uses).map(|used| &used.path);
    let mut paths = paths.chain(facts.imports.iter().map(|import| &import.path));
    let reaches_up = paths.any(|path| path.first().is_some_and(|p| p == "crate" || p == "super"));
    if reaches_up || !uses.is_empty() {
        uses.insert(format!("parent of {own}"));
    }
    if !other_crates(&source.text).is_empty() {
        uses.insert("lib".to_owned());
    }
    provides.insert(own);
    Outline {
        modules: None,
        has_main: functions.iter().any(|function| function.name == "main"),
        unmistakable: parsed.is_clean() && !functions.is_empty(),
        functions,
        provides,
        uses,
    }
}
